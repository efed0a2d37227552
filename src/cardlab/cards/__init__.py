"""Decks of cards with properties, and what common games ask of them: tricks, sets and runs."""
