"""Read a stored run's games again, to replay them or to write them in other formats."""
