"""Hearts, in which four players try not to take hearts or the queen of spades."""
