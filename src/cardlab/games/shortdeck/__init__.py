"""Short Deck poker: heads-up and pot-limit, as five-card Omaha or as hold'em."""
