"""Deals that fit what a seat knows."""
