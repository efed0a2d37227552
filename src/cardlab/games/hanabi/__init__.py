"""Hanabi, a cooperative game in which each player sees every hand but their own."""
