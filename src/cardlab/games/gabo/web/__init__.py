"""Gabo at the web table."""
