"""What happens around a game: invitations, seats, rematches and each player's list of tables."""
