"""Gallery Gambit at the web table."""
