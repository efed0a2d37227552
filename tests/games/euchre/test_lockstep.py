import pytest
from open_spiel_lockstep import Lockstep, game_count, play_games

import cardlab

pytestmark = pytest.mark.slow

TABLES = [["random"] * 4, ["steady"] * 4, ["steady"] * 4, ["steady", "random"] * 2]
WEST = 3
THEIR_NUMBERS = {
    "pass": 24,
    "clubs": 25,
    "diamonds": 26,
    "hearts": 27,
    "spades": 28,
    "go alone": 29,
    "keep partner": 30,
}


class EuchreLockstep(Lockstep):
    """Both number the cards by rank, and then by suit in alphabetical order."""

    def chance_outcomes(self):
        hands = [self.ours.cards("hand", seat) for seat in (WEST, 0, 1, 2)]  # the dealer's first
        return [WEST, *(hand[at] for at in range(5) for hand in hands), self.deck[20]]

    def steps(self, action):
        if action.kind == "order up":
            return [THEIR_NUMBERS["clubs"] + self.deck[20] % 4]
        if action.kind in ("play", "discard"):
            return [action.card]
        return [THEIR_NUMBERS[action.suit if action.kind == "call" else action.kind]]

    def occurred(self):
        state = self.ours
        if state.maker is None:
            return ["passed out"]
        made = state.tricks[state.maker % 2]
        result = "euchre" if made < 3 else "march" if made == 5 else "point"
        sides = [(seat - state.maker) % 2 for seat in state.sitting_out]
        return [
            "lone " * (0 in sides) + result + " against a lone defender" * (1 in sides),
            *["stuck dealer"] * (state.passes == 7 and self.game.settings["stick_the_dealer"]),
        ]


def compare(games, theirs, **ours):
    game = cardlab.load_game("euchre", **ours)
    return play_games(EuchreLockstep, game, "euchre", theirs, TABLES, game_count(games))


RESULTS = {lone + result for lone in ("", "lone ") for result in ("point", "march", "euchre")}


def test_the_default_rules_agree_with_open_spiel():
    assert set(compare(400, {})) == {*RESULTS, "stuck dealer"}


def test_a_dealer_who_may_pass_agrees_with_open_spiel():
    counts = compare(400, {"stick_the_dealer": False}, stick_the_dealer=False)
    assert set(counts) >= {*RESULTS, "passed out"}


def test_a_lone_defender_agrees_with_open_spiel():
    counts = compare(600, {"allow_lone_defender": True}, lone_defender=True)
    assert set(counts) >= {result + " against a lone defender" for result in RESULTS}
