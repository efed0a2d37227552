"""Speed and memory, beside whichever peers are installed."""
