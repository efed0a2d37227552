"""Short Deck at the web table."""
