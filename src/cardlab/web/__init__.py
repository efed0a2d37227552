"""The web table: people against bots and each other, in a browser."""
