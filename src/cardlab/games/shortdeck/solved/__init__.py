"""Short Deck near equilibrium: its abstraction, and all that is built on a strategy over it."""
