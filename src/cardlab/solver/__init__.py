"""Equilibria and best responses of two-seat zero-sum games."""
