"""Short Deck's bots: SALZ and the Zoo."""
