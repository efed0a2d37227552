"""The designer's loop: a game's files may be edited while the server runs."""
