import itertools

import pytest

import cardlab
from cardlab.extensions.move_values import FinishedGame
from cardlab.solver.values import tree_valuer

LEDUC = cardlab.load_game("leduc")


class Leaning(cardlab.Bot):
    """Raises more with a higher card."""

    def chances(self, view):
        weights = [1 + action * view.cards("hand")[0] for action in view.legal_actions()]
        return {a: w / sum(weights) for a, w in zip(view.legal_actions(), weights, strict=True)}

    def act(self, view):
        luck = self.rng.random()
        return next(a for a, chance in self.chances(view).items() if (luck := luck - chance) < 0)


class Telling(Leaning):
    policy = Leaning.chances


class Lying(Leaning):
    def policy(self, view):
        return {view.legal_actions()[-1]: 1.0}


def expectations(kind):
    """Return the exact mean payoff against random, and the exact mean of its corrected estimate."""
    bot, other, valuer = (
        *(cardlab.load_bot(LEDUC, b) for b in (kind, "random")),
        tree_valuer(LEDUC),
    )

    def walk(seat, deck, state, actions, policies):
        if state.is_over():
            game = FinishedGame(LEDUC.start(decks={0: deck}), actions, policies, [])
            return (1 - 2 * seat) * complex(state.payoffs()[0], valuer.gain(game))
        view, total = state.view(state.turn), 0
        own = state.turn == seat
        told = (bot if own else other).policy(view)
        for action, chance in (bot.chances(view) if own else told).items():
            after = state.copy()
            after.apply(action)
            total += chance * walk(seat, deck, after, [*actions, action], [*policies, told])
        return total

    decks = [list(deck) for deck in itertools.permutations(range(6), 3)]
    total = sum(
        walk(s, deck, LEDUC.start(decks={0: deck}), [], []) for s in (0, 1) for deck in decks
    )
    return total.real / (2 * len(decks)), total.imag / (2 * len(decks))


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "unbiased"), [(Leaning, True), (Telling, True), (Lying, False)])
def test_on_leduc_the_estimate_is_exactly_unbiased_unless_a_policy_is_false(kind, unbiased):
    truth, estimate = expectations(kind)
    assert (estimate == pytest.approx(truth, abs=1e-9)) == unbiased


@pytest.mark.slow
def test_a_match_shows_it_beside_the_raw_result_and_a_policy_tightens_it():
    truth = expectations(Leaning)[0]
    raw = cardlab.match(LEDUC, Telling, "random", games=3000, workers=1)
    silent, told = (
        cardlab.match(LEDUC, kind, "random", games=3000, reduce_variance=True, workers=1)
        for kind in (Leaning, Telling)
    )
    assert (raw.corrected, raw.mean_payoff) == (None, told.mean_payoff)
    assert told.summary.startswith(raw.summary + "; with less luck")
    low, high = told.corrected.mean_payoff_ci
    assert abs(told.corrected.mean_payoff - truth) < high - low < truth / 2  # four standard errors
    assert told.corrected.variance_ratio < silent.corrected.variance_ratio < 0.8


class KittyState(cardlab.State):
    """A seat bets on the colour of a card that nobody sees."""

    def start_round(self):
        self.table.deal(0, 1)

    def actions(self):
        return [0, 1]

    def play(self, action):
        won = (1 - 2 * self.turn) * action * (3 if self.table.cards(1)[0] else -9)
        self.finish([won, -won])


class Kitty(cardlab.Game):
    name, state = "kitty", KittyState

    def cards(self):
        return cardlab.french_cards("234", "s")

    def zones(self):
        return [cardlab.Zone("deck"), cardlab.Zone("kitty")]


def test_a_card_that_neither_seat_sees_is_valued_as_it_lies():
    class Bettor(cardlab.Bot):
        def act(self, view):
            return 1

    class Passer(cardlab.Bot):
        def act(self, view):
            return 0

    result = cardlab.match(Kitty(), Bettor, Passer, games=400, reduce_variance=True, workers=1)
    assert result.corrected.mean_payoff == pytest.approx(result.mean_payoff)


def test_a_faulty_policy_stops_the_run_and_is_no_forfeit():
    class Rounded(Leaning):
        def policy(self, view):
            return dict.fromkeys(view.legal_actions(), 0.33)

    with pytest.raises(cardlab.UserError, match=r"^Rounded\.policy must give"):
        cardlab.match(LEDUC, Rounded, "random", games=10, reduce_variance=True, workers=1)


def test_a_block_with_an_error_keeps_its_raw_payoffs():
    class Shaky(cardlab.Bot):
        def act(self, view):
            return 1 // view.cards("hand")[0] and 1

    result = cardlab.match(LEDUC, Shaky, "random", games=200, reduce_variance=True, workers=1)
    assert result.errors[0] > 0
    assert result.corrected.mean_payoff == result.mean_payoff


@pytest.mark.slow
def test_a_large_game_is_refused_and_a_raw_run_is_not_resumed_with_it(here):
    with pytest.raises(cardlab.UserError, match="without --reduce-variance"):
        cardlab.match("gabo", "apex", "duel", reduce_variance=True)
    cardlab.match(LEDUC, "random", games=10, workers=1, out="run")
    with pytest.raises(cardlab.UserError, match="reduce-variance=false"):
        cardlab.match(LEDUC, "random", games=10, reduce_variance=True, out="run")
