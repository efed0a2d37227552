"""What `search` and `ismcts` choose, with no guide."""

import pytest
from game_trees import play_line
from harness import needs_compiled
from hypothesis import given, settings
from hypothesis import strategies as st
from search_games import SETTLE, VENTURE, Guess, Lock, LongShot, Lottery, Trap
from toy_games import Auction

import cardlab

both = pytest.mark.parametrize("bot", ["search", "ismcts"])


def choices(game, spec, state=None, seeds=8):
    """Return the actions that a bot takes, over several of its random streams."""
    state = state or game.start()
    view = state.view(state.to_move())
    return {cardlab.load_bot(game, spec, seed).act(view) for seed in range(seeds)}


@both
@pytest.mark.parametrize(("cards", "answer"), [("J K", "bet"), ("Q J", "pass")])
def test_a_king_calls_a_bet_and_a_jack_folds(bot, cards, answer):
    game = cardlab.load_game("kuhn")
    state = play_line(game, cards, "bet")
    assert set(map(game.action_name, choices(game, bot, state))) == {answer}


@both
def test_moves_meet_the_same_deals_and_the_same_luck(bot):
    assert choices(Lottery(), f"{bot}:simulations=4", seeds=30) == {VENTURE}


@both
def test_it_plays_for_the_objective_of_the_game(bot):
    class ForWins(LongShot):
        objective = "wins"

    assert choices(LongShot(), bot) == {VENTURE}
    assert choices(ForWins(), bot) == {SETTLE}


def test_only_the_tree_finds_a_plan_of_two_moves():
    assert choices(Lock(sure=0.2), "search:simulations=600", seeds=3) == {SETTLE}
    assert choices(Lock(sure=0.2), "ismcts:simulations=600", seeds=3) == {VENTURE}


def test_only_the_tree_expects_an_opponent_to_reply_well():
    assert choices(Trap(), "search") == {VENTURE}
    assert choices(Trap(), "ismcts") == {SETTLE}


def test_later_moves_in_the_tree_see_no_hidden_card_unless_told_to():
    game, spec = Guess(sure=0.4), "ismcts:simulations=2000"
    assert choices(game, spec, seeds=2) == {SETTLE}
    assert choices(game, f"{spec},perfect_info=true", seeds=2) == {VENTURE}


@both
def test_the_choice_does_not_depend_on_hidden_cards(bot):
    game = cardlab.load_game("leduc")
    states = [game.start(decks={0: [2, theirs]}) for theirs in (0, 3, 5)]
    for seed in range(20):
        bots = [cardlab.load_bot(game, f"{bot}:simulations=6", seed) for _ in states]
        assert len({b.act(state.view(0)) for b, state in zip(bots, states, strict=True)}) == 1


@needs_compiled
@both
def test_it_beats_random_at_leduc(bot):
    result = cardlab.match("leduc", f"{bot}:simulations=60", "random", games=400, workers=1)
    assert result.mean_payoff_ci[0] > 0


GAMES = [
    Auction(rounds=2),
    cardlab.load_game("leduc"),
    cardlab.load_game("gabo", players=1, max_rounds=1, max_turns=3),
    cardlab.load_game("gabo", players=3, max_rounds=2, max_turns=1),
    cardlab.load_game("gabo", players=6, hand=8, max_rounds=1, max_turns=1),  # reshuffles at once
]


@settings(max_examples=25)
@given(
    game=st.sampled_from(GAMES),
    bot=st.sampled_from(["search", "ismcts"]),
    simulations=st.integers(1, 5),
    switches=st.dictionaries(
        st.sampled_from(["shortlist", "stop", "belief", "perfect_info"]), st.booleans()
    ),
    seed=st.integers(0, 1000),
)
def test_it_plays_legally_and_leaves_its_view_alone(game, bot, simulations, switches, seed):
    chosen = "".join(f",{name}={value}" for name, value in switches.items())
    searcher = cardlab.load_bot(game, f"{bot}:simulations={simulations},swaps=5{chosen}", seed)
    state, rng = game.start(seed), cardlab.Rng(seed)
    while not state.is_over():
        view = state.view(state.to_move())
        if view.seat == seed % game.seats:
            before = view.to_json()
            state.apply(searcher.act(view))
            assert view.to_json() == before
        else:
            state.apply(rng.choice(view.legal_actions()))
