"""The command `balance`: what cards, seats, luck and rule settings do to a game."""
