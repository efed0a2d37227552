import random
import time

import pytest
from harness import planted, run_json

import cardlab
from cardlab.loading.games import game_names

DECK, PLAYED, HAND = 0, 1, 2


class HighCardState(cardlab.State):
    """Each seat plays three cards of four, and the higher card of each pair scores."""

    def start_round(self):
        self.points = [0, 0]
        for seat in (0, 1):
            self.table.deal(DECK, HAND + seat, 4)

    def actions(self):
        return self.table.cards(HAND + self.turn)

    def play(self, card):
        self.table.play(card, HAND + self.turn, PLAYED)
        played = self.table.cards(PLAYED)
        if self.turn == 1:
            self.points[played[-1] > played[-2]] += 1
        self.turn = 1 - self.turn
        if len(played) == 6:
            self.end(self.points[0] - self.points[1])

    def end(self, lead):
        self.finish([lead, -lead])


class HighCard(cardlab.Game):
    name = "highcard"
    state = HighCardState
    zero_sum = True

    def cards(self):
        return cardlab.french_cards("789T", "cdh")

    def zones(self):
        return [
            cardlab.Zone("deck"),
            cardlab.Zone("played", seen_by="all"),
            cardlab.Zone("hand", seen_by="owner", ordered=False),
        ]

    def payoff_range(self):
        return -3, 3


class NeverEnds(HighCardState):
    def play(self, card):
        pass


class GetsStuck(HighCardState):
    def end(self, lead):
        pass


class PaysBoth(HighCardState):
    def end(self, lead):
        self.finish([lead, lead])


class PaysTooMuch(HighCardState):
    def end(self, lead):
        self.finish([9 * lead, -9 * lead])


class TakesAnything(HighCardState):
    def refusal(self, action):
        return None

    def play(self, card):
        super().play(card if card in self.actions() else self.actions()[0])


class SharesAList(HighCardState):
    def copy_public(self, source):
        self.points = source.points


class UsesGlobalChance(HighCardState):
    def start_round(self):
        super().start_round()
        self.salt = random.random()


class UsesTheClock(HighCardState):
    def start_round(self):
        super().start_round()
        self.salt = time.perf_counter_ns()


class KeepsAHiddenCardInPublic(HighCardState):
    def start_round(self):
        super().start_round()
        self.next_card = self.table.card(self.table.top(DECK))


class PeeksToListActions(HighCardState):
    def actions(self):
        hand = super().actions()
        return hand[:1] if self.table.card(self.table.top(DECK)) > 5 else hand


class DividesByZero(HighCardState):
    def end(self, lead):
        self.finish([1 / 0, 0])


class AnnouncesAHiddenFact(HighCardState):
    def play(self, card):
        self.high_next = self.table.card(self.table.top(DECK)) > 5
        self.announce(int(self.high_next))
        super().play(card)


class BreaksTiesByHiddenCards(HighCardState):
    def end(self, lead):
        self.finish([0, 0], [self.table.cards(HAND + seat) for seat in (0, 1)])


class PassesAloud(HighCardState):
    def play(self, card):
        self.table.play(card, HAND + self.turn, DECK)
        self.turn = 1 - self.turn
        if self.table.count(DECK) == 10:
            self.end(0)


class PassesInSecret(PassesAloud):
    def is_secret(self, action):
        return True


class ImaginesOneDeal(HighCard):
    def imagine(self, view, rng):
        return view.imagine(cardlab.Rng(0))


class ImaginesWeakOpponents(HighCard):
    def imagine(self, view, rng):
        worlds = [view.imagine(rng) for _ in range(2)]
        return min(worlds, key=lambda world: sum(world.table.cards(HAND + 1 - view.seat)))


class ImaginesAnyDeal(HighCard):
    def imagine(self, view, rng):
        return self.start(rng.word())


class ImaginesACardTwice(HighCard):
    def imagine(self, view, rng):
        world = view.imagine(rng)
        world.table.cells[0] = world.table.cells[1]
        return world


def with_rules(state):
    return type("Variant", (HighCard,), {"state": state, "move_limit": 200})


def failures(game):
    return {f.check: f for f in cardlab.check_game(game(), games=8).failures}


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_every_shipped_game_passes_every_check(name):
    result = run_json("check", name)
    assert (result["ok"], result["failures"]) == (True, [])
    assert len(result["tested"]) == 10
    assert min(result["tested"].values()) >= 10


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"players": 1},
        {"players": 3, "seeded_discard": False, "permanent_holes": False, "empty_hand_wins": False},
        {"players": 6, "hand": 8},
    ],
)
def test_gabo_passes_under_other_settings(settings):
    assert cardlab.check_game(cardlab.load_game("gabo", **settings), games=4).failures == []


@pytest.mark.parametrize(
    "state", [HighCardState, AnnouncesAHiddenFact, BreaksTiesByHiddenCards, PassesInSecret]
)
def test_a_correct_game_in_plain_python_passes(state):
    assert failures(with_rules(state)) == {}


@pytest.mark.parametrize(
    ("game", "check", "words"),
    [
        (with_rules(NeverEnds), "ends", "still going after 200 moves"),
        (with_rules(GetsStuck), "ends", "no legal action"),
        (with_rules(PaysBoth), "payoffs", "zero-sum"),
        (with_rules(PaysTooMuch), "payoffs", "from -3 to 3"),
        (with_rules(TakesAnything), "actions", "was accepted"),
        (with_rules(SharesAList), "copy", "changed the original: self.points"),
        (with_rules(UsesGlobalChance), "replay", "global randomness (test_suite.py, line"),
        (with_rules(UsesTheClock), "replay", "salt"),
        (with_rules(KeepsAHiddenCardInPublic), "leak", "self.next_card"),
        (with_rules(PeeksToListActions), "leak", "legal actions depend"),
        (with_rules(PassesAloud), "leak", "define is_secret"),
        (with_rules(DividesByZero), "raises", "test_suite.py, line"),
        (ImaginesOneDeal, "imagine", "the same deal every time"),
        (ImaginesWeakOpponents, "imagine", "too often in hand"),
        (ImaginesAnyDeal, "imagine", "changes what seat"),
        (ImaginesACardTwice, "imagine", "each card exactly once"),
    ],
)
def test_a_planted_fault_is_caught(game, check, words):
    assert words in failures(game)[check].message


def test_a_failure_comes_with_the_moves_that_reach_it():
    game = with_rules(DividesByZero)
    failure = failures(game)["raises"]
    state = game().start(failure.seed, failure.deal)
    for move in failure.moves[:-1]:
        state.apply(move)
    with pytest.raises(ZeroDivisionError):
        state.apply(failure.moves[-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "old", "new", "checks"),
    [
        pytest.param(
            "games/gabo/rules.py",
            "self.table.show(c.DRAWN_PLACE, seat)",
            "self.table.show_all(c.DRAWN_PLACE)",
            {"seen", "leak"},
            id="a drawn card is marked as seen by all",
        ),
        pytest.param(
            "games/gabo/rules.py",
            "            self.table.show_all(target)\n",
            "",
            {"seen"},
            id="a given card is forgotten",
        ),
        pytest.param(
            "games/gabo/rules.py",
            "        self.table.show_all(slot)\n        self._tell(c.MISSED",
            "        self._tell(c.MISSED",
            {"seen"},
            id="a wrongly claimed card is forgotten",
        ),
        pytest.param(
            "core/masking.py",
            "hidden = cell & (MARKS | TAGS) | HIDDEN_CODE",
            "hidden = cell & (MARKS | TAGS | 255 << 24) | HIDDEN_CODE",
            {"leak"},
            id="a view keeps the ids of hidden cards",
        ),
    ],
)
def test_a_fault_planted_in_gabo_or_the_table_is_caught(tmp_path, module, old, new, checks):
    source = planted(tmp_path, module, old, new)
    settings = "--games", 6, "--set", "max_rounds=2", "--set", "max_turns=8"
    result = run_json("check", "gabo", *settings, source=source, status=1)
    assert not result["ok"]
    assert checks <= {failure["check"] for failure in result["failures"]}
