"""Gin Rummy, in which two players race to arrange their hands in sets and runs."""
