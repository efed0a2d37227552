"""The command `champion`: make candidates by every method that suits, and rate the best."""
