"""The files that cardlab reads and writes: parameters, models and checkpoints."""
