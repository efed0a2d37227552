"""The features that every game has, read from its cards, table, events and attributes."""
