"""Features, and networks that judge them without PyTorch."""
