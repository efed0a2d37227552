"""We differ from OpenSpiel on purpose in two rules, and the comparison allows for exactly those:
an upcard may not be discarded in the turn in which it was taken, and a tie is an undercut.

OpenSpiel also overlooks a few legal knocks, because it melds all eleven cards before it chooses the
discard. Its own `legal_discards` must confirm such a knock, and the game goes on without it.
"""

import pytest
from open_spiel_lockstep import Lockstep, game_count, play_games

import cardlab
from cardlab.games.gin import rules
from cardlab.games.gin.melds import DECK
from cardlab.games.gin.rules import Discard, Draw, Knock, LaysOff, Melds, Pass, Take, Wins

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
pytestmark = pytest.mark.slow

UTILS = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
THEIR = [UTILS.card_int(card.name) for card in DECK]
TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
TABLES = [
    ["melder", "melder"],
    ["random", "random"],
    ["melder:knock_at=0", "melder"],
    ["melder:knock_at=0", "melder:knock_at=0"],
    ["melder", "melder:knock_at=3"],
    ["random", "melder"],
]


class Gin(Lockstep):
    knocker = None
    tied = late_knock = overlooked = False

    def chance_outcomes(self):
        """OpenSpiel deals a hand at a time."""
        return [THEIR[card] for card in self.deck[:20:2] + self.deck[1:20:2] + self.deck[20:]]

    def steps(self, action):
        """At the end of the stock, OpenSpiel's knock includes taking the upcard."""
        match action:
            case Discard(card):
                return [THEIR[card]]
            case Knock(card):
                return [THEIR[card]] if self.ours.phase == "knock" else [KNOCK, THEIR[card]]
            case Take():
                return [KNOCK if self.ours.phase == "last offer" else TAKE]
        return [{Draw(): DRAW, Pass(): PASS}[action]]

    def overlooks_a_knock(self):
        ours, theirs = self.ours, self.theirs
        if ours.phase not in ("discard", "last offer") or KNOCK in theirs.legal_actions():
            return False
        if Take() not in (legal := ours.legal_actions()) and not isinstance(legal[-1], Knock):
            return False
        upcard = [theirs.upcard()] if ours.phase == "last offer" else []
        return bool(UTILS.legal_discards(theirs.hands()[ours.turn] + upcard, theirs.knock_card()))

    def next_steps(self, legal, taken):
        steps = self.with_discards_of_the_upcard(super().next_steps(legal, taken), legal, taken)
        return steps - {KNOCK} if self.overlooking else steps

    def with_discards_of_the_upcard(self, steps, legal, taken):
        ours = self.ours
        if ours.taken is None and ours.phase != "last offer":
            return steps
        assert ours.taken is None or not {Discard(ours.taken), Knock(ours.taken)} & set(legal)
        kept = [THEIR[card] for card in ours.cards("hand") if card != ours.taken]
        could_knock = UTILS.min_deadwood(kept) <= self.theirs.knock_card()
        if taken or ours.phase == "knock":
            return steps | {THEIR[ours.taken]} if could_knock else steps
        if ours.phase == "discard":
            steps.add(THEIR[ours.taken])
        return steps | {KNOCK} if could_knock else steps

    def apply(self, action):
        seat, self.overlooking = self.ours.turn, self.overlooks_a_knock()
        if self.overlooking:
            self.overlooked = True
            action = Pass() if self.ours.phase == "last offer" else Discard(action.card)
        self.late_knock |= self.ours.phase == "knock"
        super().apply(action)
        if isinstance(action, Knock):
            self.knocker = seat
            self.lay_down_the_knockers_melds()
            self.theirs = best_defence(self.theirs, 1 - seat)

    def announced(self, kind):
        return [
            event.value for event in self.ours.view(0).events() if isinstance(event.value, kind)
        ]

    def lay_down_the_knockers_melds(self):
        least = UTILS.min_deadwood(self.theirs.hands()[self.knocker])
        for melds in self.announced(Melds):
            cards = sorted(THEIR[card] for card in melds.cards)
            while melds.seat == self.knocker and cards:  # OpenSpiel's runs are of five at most
                size = 3 if len(cards) > 5 else 5
                meld, cards = cards[:size], cards[size:]
                self.theirs.apply_action_with_legality_check(FIRST_MELD + UTILS.meld_to_int(meld))
        self.theirs.apply_action_with_legality_check(PASS)
        assert self.theirs.deadwood()[self.knocker] == least

    def their_payoffs(self):
        first, second = self.theirs.deadwood()
        self.tied = self.knocker is not None and first == second != 0
        if not self.tied:
            return self.theirs.returns()
        assert self.theirs.returns() == [0, 0]
        bonus = self.game.settings["undercut_bonus"]
        return [-bonus if seat == self.knocker else bonus for seat in range(2)]

    def occurred(self):
        happened = {
            "lay-off": self.announced(LaysOff),
            "tie": self.tied,
            "knock that OpenSpiel overlooks": self.overlooked,
            "knock on the last upcard": self.late_knock,
            "stock ran out": self.knocker is None and self.ours.phase == "last offer",
            "stalemate": self.ours.takes == 50,
        }
        return [win.how for win in self.announced(Wins)] + [k for k, did in happened.items() if did]


def best_defence(state, seat):
    """Try every way that OpenSpiel allows to lay off and meld, and return the best ending."""
    if state.is_terminal():
        return state
    endings = [best_defence(state.child(action), seat) for action in state.legal_actions()]
    return min(endings, key=lambda ending: ending.deadwood()[seat])


def compare(games, tables=TABLES, **settings):
    theirs = {name.replace("knock_limit", "knock_card"): value for name, value in settings.items()}
    return play_games(Gin, cardlab.load_game("gin", **settings), "gin_rummy", theirs, tables, games)


def test_the_standard_game_agrees_with_open_spiel():
    counts = compare(game_count(300))
    assert {"knocking", "going gin", "undercutting", "lay-off", "tie", "stock ran out"} <= set(
        counts
    )


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"oklahoma": True}, {"knocking", "going gin", "undercutting"}),
        ({"knock_limit": 0}, {"going gin", "stock ran out"}),
        ({"gin_bonus": 20, "undercut_bonus": 10}, {"going gin", "undercutting"}),
    ],
    ids=["oklahoma", "gin only", "bonuses"],
)
def test_each_variant_agrees_with_open_spiel(settings, expected):
    assert expected <= set(compare(max(game_count(0) // 50, 60), **settings))


def test_the_rare_endings_agree_with_open_spiel(tmp_path):
    (path := tmp_path / "stubborn.py").write_text(STUBBORN_BOTS)
    counts = compare(20, [[f"{path}:Taker"] * 2, [f"{path}:Waiter"] * 2])
    assert {"stalemate", "knock on the last upcard"} <= set(counts)


STUBBORN_BOTS = """
from cardlab import Bot
from cardlab.games.gin.bots import Melder
from cardlab.games.gin.rules import Discard, Knock, Take

class Taker(Bot):
    def act(self, view):
        return Take() if Take() in view.legal_actions() else view.legal_actions()[0]

class Waiter(Melder):
    def act(self, view):
        action = super().act(view)
        if isinstance(action, Knock) and view.phase != "knock":
            return Discard(action.card)
        return action
"""


def test_rules_without_lay_offs_are_caught(monkeypatch):
    monkeypatch.setattr(rules, "lay_offs", lambda cards, melds: set())
    with pytest.raises(AssertionError, match="our payoffs are"):
        compare(60)
