"""The judge values a decision from what its seat knew, and from nothing else."""

import pytest
from numbered_tricks import Tricks

import cardlab
from cardlab.loading.bot_specs import parse_spec
from cardlab.reviewing.decision_kinds import kinds_of
from cardlab.reviewing.earlier_moves import earlier_moves, hidden_cards
from cardlab.reviewing.judge import Judge
from cardlab.reviewing.judging import PlayedGame, ReviewPlan, judge_games
from cardlab.reviewing.position import position_after

PASS, BET = 0, 1


class Honest(cardlab.Bot):
    """Bets, in Kuhn poker, with a king and nothing else."""

    def act(self, view):
        return int(view.cards("hand") == [self.game.card("K")])


class Bluffer(cardlab.Bot):
    def act(self, view):
        return BET


def judged_with(name, top, actions, seat, bot):
    """Return the judge's disagreements in a game whose deck starts with the cards `top`."""
    game = cardlab.load_game(name).with_settings()
    game.stacks_deck, game.top_cards = True, lambda *_: [game.card(card) for card in top.split()]
    spec = parse_spec(game, bot)
    plan = ReviewPlan(game, "0", None, spec, spec, spec, decisions_valued=9, block_deals=1)
    (judged,) = judge_games(plan, [PlayedGame(0, 0, (seat,), actions, frozenset())])
    return judged["disagreements"]


@pytest.mark.parametrize(
    ("name", "tops", "actions", "seat", "bot"),
    [
        ("leduc", ["Kh Ks Qh", "Js Ks Qh"], [1, 1, 2, 0], 1, "random"),
        pytest.param(
            "shortdeck",
            [
                "As Ah Ks Kh Qd 6c 7c 8c 9d Td Ac Ad 6h 7s Jc",
                "As Ah Ks Kh Qd Tc Th Js Qc Qh Ac Ad 6h 8s 9s",
            ],
            [1, 1, 2, 0],
            0,
            "bedrock",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_decision_is_valued_the_same_whatever_the_hidden_cards_are(
    name, tops, actions, seat, bot
):
    """The seat folds a strong hand. Only the check on the real cards may tell the deals apart."""
    first, second = (judged_with(name, top, actions, seat, bot) for top in tops)
    assert first[-1]["move"] == 3
    assert first[-1]["loss"] > 0
    real = [[each.pop("real_loss") for each in judged] for judged in (first, second)]
    assert first == second
    assert real[0] != real[1]


@pytest.mark.parametrize(("opponent", "least", "most"), [(Honest, 0.98, 1), (Bluffer, -1.3, -0.7)])
def test_a_bet_counts_as_evidence_of_the_hand_that_made_it(opponent, least, most):
    """A queen that folds loses 1. If it calls, it loses 2 to a king and wins 2 from a jack."""
    game = cardlab.load_game("kuhn")
    position = position_after(game.start(decks={0: [game.card("J"), game.card("Q")]}), [BET], 1)
    bots = [parse_spec(game, opponent)] * 2
    loss = Judge(game, bots, bots).loss(position, played=BET, better=PASS, deals=400, seed=0)
    assert least <= loss.mean <= most


@pytest.mark.parametrize(
    ("name", "bot"), [("leduc", "random"), ("euchre", "steady"), ("hanabi", "conventional")]
)
def test_given_the_true_cards_an_earlier_movers_view_is_the_one_that_it_had(name, bot):
    """In Euchre and Hanabi, cards have been played, drawn and shifted since."""
    game, rng, compared = cardlab.load_game(name), cardlab.Rng(0), 0
    player = cardlab.load_bot(game, bot)
    for deal in range(3):
        state, states, actions = game.start(0, deal), [], []
        while not state.is_over() and len(actions) < 16:
            seat = state.to_move()
            position = position_after(game.start(0, deal), actions, seat)
            zones = range(game.layout.zones)
            hidden = {zone: hidden_cards(position[-1], state, zone) for zone in zones}
            for move in earlier_moves(position, rng):
                then = states[position.index(move.view)]
                true, rebuilt = then.view(then.to_move()), move.movers_view(hidden, rng)
                assert move.action == actions[position.index(move.view)]
                if rebuilt is not None:
                    compared += 1
                    for place, _ in move.unseen:
                        assert rebuilt.table.card(place) == true.table.card(place)
            states.append(state.copy())
            actions.append(player.act(state.view(seat)))
            state.apply(actions[-1])
    assert compared >= 3


def kinds_met(game, deals=3):
    kinds, rng, met = kinds_of(game), cardlab.Rng(0), set()
    for deal in range(deals):
        state = game.start(0, deal)
        while not state.is_over():
            action = rng.choice(legal := state.legal_actions())
            met |= {kinds.kind(state.view(state.to_move()), action)} if len(legal) > 1 else set()
            state.apply(action)
    return met


def test_tricks_are_recognised_whether_or_not_they_are_cleared_away():
    tricks = {"leading to a trick", "following suit", "playing off suit"}
    assert kinds_met(cardlab.load_game("hearts"), 1) == {"pass", *tricks}
    assert kinds_met(Tricks(), 10) == tricks
    assert not tricks & kinds_met(cardlab.load_game("gin"), 1)


@pytest.mark.parametrize(
    ("actions", "kind"),
    [
        ([], "preflop, button, facing the blind"),
        ([1], "preflop, big blind, facing no bet"),
        ([2], "preflop, big blind, facing a half-pot bet"),
        ([1, 1, 3], "flop, button, facing a pot bet"),
        ([1, 1, 1, 1, 2, 3], "turn, big blind, facing a pot bet"),
    ],
)
def test_pokers_kinds_are_its_street_position_and_bet_faced(actions, kind):
    game = cardlab.load_game("shortdeck")
    state = game.start()
    for action in actions:
        state.apply(action)
    assert kinds_of(game).kind(state.view(state.to_move()), 1) == kind
