"""The tree knows a situation by a hash, which must split views just as their keys do."""

import pytest
from search_games import Lock, LockState
from toy_games import Auction

import cardlab


@pytest.mark.parametrize(
    "game",
    [
        cardlab.load_game("kuhn"),
        cardlab.load_game("leduc"),
        cardlab.load_game("gabo", hand=1, peeks=0, seeded_discard=False, max_rounds=3, max_turns=1),
        Auction(players=2, rounds=2),
    ],
    ids=lambda game: game.name,
)
def test_views_share_a_hash_just_when_they_share_a_key(game):
    pairs, views, rng = set(), 0, cardlab.Rng(0)
    for deal in range(150):
        state = game.start(0, deal)
        while not state.is_over():
            for view in map(state.view, range(game.seats)):
                pairs.add((view.key(), view.key_hash()))
                views += 1
            state.apply(rng.choice(state.legal_actions()))
    keys, hashes = zip(*pairs, strict=True)
    assert len(set(keys)) == len(set(hashes)) == len(pairs) < views
    assert 0 <= min(hashes) <= max(hashes) < 2**63


def test_a_hash_that_leaves_out_too_much_is_reported():
    class Shifty(LockState):
        def venture(self, moves):
            self.only = self.chance.below(2)
            super().venture(moves)

        def actions(self):
            return [self.only] if self.line else [0, 1]

    class Careless(Shifty):
        def hash_public(self):
            return 0

    def search(rules):
        game = type("Lock", (Lock,), {"state": rules})()
        cardlab.load_bot(game, "ismcts").act(game.start().view(0))

    search(Shifty)
    with pytest.raises(cardlab.RulesError, match="hash_public is the same for two situations"):
        search(Careless)
