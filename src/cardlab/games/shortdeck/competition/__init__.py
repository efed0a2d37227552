"""The competition's protocol, from both ends."""
