"""Euchre, in which two pairs bid for trumps and then play five tricks."""
