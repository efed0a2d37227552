"""Describe a run, play the blocks that it lacks, and store them."""
