"""Short Deck poker: heads-up and pot-limit, as five-card Omaha or as hold'em."""

from cardlab.games.shortdeck.game import ShortDeck

__all__ = ["ShortDeck"]
