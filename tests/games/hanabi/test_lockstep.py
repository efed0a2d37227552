import pytest
from open_spiel_lockstep import Lockstep, game_count, play_games

import cardlab
from cardlab.games.hanabi.rules import COLOURS, Discard, HanabiRules, Hint, Play

pytestmark = pytest.mark.slow


class Hanabi(Lockstep):
    def chance_outcomes(self):
        """OpenSpiel deals a hand at a time, and numbers the cards as we do."""
        seats = self.game.seats
        self.hand_size = len(self.ours.cards("hand", 0))
        dealt = seats * self.hand_size
        for seat in range(seats):
            yield from self.deck[seat:dealt:seats]
        yield from self.deck[dealt:]

    def steps(self, action):
        others, colours = self.game.seats - 1, self.game.settings["colours"]
        match action:
            case Discard(slot):
                return [slot]
            case Play(slot):
                return [self.hand_size + slot]
            case Hint(seat, clue):
                skipped = (seat - self.ours.turn) % self.game.seats - 1
                if clue in COLOURS:
                    return [2 * self.hand_size + skipped * colours + COLOURS.index(clue)]
                return [2 * self.hand_size + others * colours + skipped * 5 + clue - 1]

    def occurred(self):
        ours = self.ours
        happened = {
            "lost": not ours.lives,
            "deck ran out": not ours.last_turns,
            "perfect": ours.payoffs()[0] == self.game.payoff_range()[1],
            "misplayed and survived": 0 < ours.lives < self.game.settings["lives"],
        }
        return [name for name, did in happened.items() if did]


def compare(games, **settings):
    game = cardlab.load_game("hanabi", **settings)
    names = {"colours": "colors", "hints": "max_information_tokens", "lives": "max_life_tokens"}
    theirs = {names.get(name, name): value for name, value in settings.items()}
    mixed = ["random", *["conventional"] * (game.seats - 1)]
    tables = [["conventional"] * game.seats, ["random"] * game.seats, mixed]
    return play_games(Hanabi, game, "hanabi", theirs, tables, games)


def test_the_standard_game_agrees_with_open_spiel():
    counts = compare(game_count(90))
    assert set(counts) == {"lost", "deck ran out", "perfect", "misplayed and survived"}


@pytest.mark.parametrize(
    "settings",
    [{"players": 3}, {"players": 4}, {"players": 5}, {"colours": 3}, {"hints": 3, "lives": 1}],
    ids=str,
)
def test_each_variant_agrees_with_open_spiel(settings):
    counts = compare(max(game_count(0) // 50, 15), **settings)
    assert {"lost", "deck ran out"} <= set(counts)


def test_a_last_round_that_is_one_turn_short_is_caught(monkeypatch):
    start_round = HanabiRules.start_round

    def short(self):
        start_round(self)
        self.last_turns -= 1

    monkeypatch.setattr(HanabiRules, "start_round", short)
    with pytest.raises(AssertionError, match="only our game is over"):
        compare(15)
