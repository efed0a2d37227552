"""Play a block of deals: seats, schedules, the game loop and its referees."""
