"""What every game stands on: the table, states, views, bots and their declarations."""
