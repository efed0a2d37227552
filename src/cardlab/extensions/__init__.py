"""What a game may define for one of cardlab's other parts, beyond its rules."""
