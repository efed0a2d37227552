"""A stored run's games, as a table of decisions or in a game's own format."""
