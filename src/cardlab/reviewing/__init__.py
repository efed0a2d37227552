"""Value a player's decisions from what it knew, and find where it loses most."""
