"""Self-play, training, and the gate between generations."""
