"""For a game's designer: a first file, a champion, and what a rule does."""
