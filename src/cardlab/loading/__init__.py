"""Turn the names that users type into games and bots."""
