import pytest
from open_spiel_lockstep import Lockstep, game_count, play_games

import cardlab
from cardlab.games.hearts.rules import DECK, Pass, ShootsMoon

pytestmark = pytest.mark.slow

TABLES = [["random"] * 4, ["cautious"] * 4, ["cautious", "cautious", "random", "cautious"]]
# Both number the cards by rank, and then by suit in alphabetical order.
HEARTS = {card for card in range(52) if card % 4 == 2}


class HeartsLockstep(Lockstep):
    """Our seats pick a card each, three times over. OpenSpiel's pick three each, in turn."""

    def chance_outcomes(self):
        self.passes, self.rare = [], set()
        passing = self.game.settings["passing"].replace("rotating", "left")
        return [["none", "left", "across", "right"].index(passing), *self.deck]

    def steps(self, action):
        return [action.card]

    def apply(self, action):
        if not isinstance(action, Pass):
            leading = not self.ours.cards("trick")
            if leading and not self.ours.hearts_broken and action.card in HEARTS:
                self.rare.add("forced heart lead")
            super().apply(action)
            return
        legal = {each.card for each in self.ours.legal_actions()}
        self.passes.append((self.ours.to_move(), legal, action.card))
        self.ours.apply(action)
        if len(self.passes) == 12:
            for seat, legal, card in sorted(self.passes, key=lambda made: made[0]):
                assert self.theirs.current_player() == seat
                assert set(self.theirs.legal_actions()) == legal
                self.theirs.apply_action(card)

    def their_payoffs(self):
        return [payoff - 26 for payoff in self.theirs.returns()]

    def occurred(self):
        if any(isinstance(event.value, ShootsMoon) for event in self.ours.view(0).events()):
            self.rare.add("moon")
            if DECK.card("Jd") not in self.ours.cards("won", self.ours.points.index(26)):
                self.rare.add("moon without the jack")
        return self.rare


def compare(games, theirs, **ours):
    game = cardlab.load_game("hearts", **ours)
    return play_games(HeartsLockstep, game, "hearts", theirs, TABLES, game_count(games))


def test_the_default_rules_agree_with_open_spiel():
    assert compare(300, {})["moon"]


@pytest.mark.parametrize(
    ("ours", "theirs", "rare"),
    [
        ({"passing": "right", "jack_bonus": True}, {"jd_bonus": True}, "moon without the jack"),
        ({"passing": "across", "queen_breaks": False}, {"qs_breaks_hearts": False}, "moon"),
        ({"passing": "none", "break_hearts": False}, {"must_break_hearts": False}, "moon"),
        ({"passing": "left", "safe_first_trick": False}, {"no_pts_on_first_trick": False}, "moon"),
    ],
)
def test_each_variant_agrees_with_open_spiel(ours, theirs, rare):
    assert compare(200, theirs, **ours)[rare]
