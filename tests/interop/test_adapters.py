import copy
import pickle
import random
import sys

import numpy as np
import pytest
from harness import ROOT
from toy_games import Auction

import cardlab
from cardlab.formats.view_text import view_from
from cardlab.interop import open_spiel_game, pettingzoo_env
from cardlab.interop._observations import Observations
from cardlab.loading.games import game_names

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
checks = pytest.importorskip("pettingzoo.test", reason="PettingZoo is not installed")

GAMES = [
    *map(cardlab.load_game, game_names()),
    cardlab.load_game("gabo", players=1, max_rounds=2),
    cardlab.load_game("gabo", players=6, max_rounds=1),
    Auction(),
    *map(cardlab.load_game, sorted((ROOT / "examples").glob("*.py"))),
]
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.name}-{game.seats}")

USERS_GAME = """
from cardlab import Card, Game, State, Zone

class Rules(State):
    def start_round(self):
        self.table.deal(0, self.table.zone("hand", 0))

    def actions(self):
        return [1, 0]

    def play(self, action):
        if action:
            self.finish([2, 1])

class Dawdle(Game):
    name, state, move_limit = "dawdle", Rules, 5

    def cards(self):
        return [Card("a"), Card("b")]

    def zones(self):
        return [Zone("deck"), Zone("hand", seen_by="owner")]
"""


@every_game
def test_pettingzoos_render_test_passes(game, capsys):
    checks.render_test(lambda render_mode: pettingzoo_env(game, render_mode=render_mode))
    assert "seat 0's view" in capsys.readouterr().out  # which only the human mode prints


def dealt(game, seed):
    state = game.new_initial_state()
    for outcome in (*seed.to_bytes(4), 0):
        state.apply_action(outcome)
    return state


@every_game
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # at the end, it is
def test_pettingzoos_own_tests_pass(game):
    checks.api_test(pettingzoo_env(game), num_cycles=300)
    checks.seed_test(lambda: pettingzoo_env(game), num_cycles=30)


@pytest.mark.slow
@every_game
def test_open_spiels_own_test_passes_with_serialization(game):
    pyspiel.random_sim_test(open_spiel_game(game), 2, serialize=True, verbose=False)


@every_game
def test_both_play_the_game_that_the_seed_deals(game):
    env, spiel, state = pettingzoo_env(game), dealt(open_spiel_game(game), 7), game.start(7)
    env.reset(seed=7)
    rng, rewards = random.Random(0), {}
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        assert over == state.is_over() == spiel.is_terminal()
        if over:
            rewards[agent] = reward
            env.step(None)
            continue
        legal = sorted(state.legal_actions())
        assert agent == f"player_{state.to_move()}" == f"player_{spiel.current_player()}"
        assert np.flatnonzero(seen["action_mask"]).tolist() == spiel.legal_actions() == legal
        action = rng.choice(legal)
        for apply in (env.step, spiel.apply_action, state.apply):
            apply(np.int32(action))
    assert [rewards[agent] for agent in env.possible_agents] == spiel.returns() == state.payoffs()


def observations_that_tell_unseen_cards(game):
    """Count the observations that change when the cards that their seat has not seen do."""
    env, spiel = pettingzoo_env(game).unwrapped, dealt(open_spiel_game(game), 3)
    env.reset(seed=3)
    rng, leaks = cardlab.Rng(0), 0

    def observe(state, seat):
        env._state = spiel.progress.state = state
        seen = env.observe(f"player_{seat}")
        vectors = seen["observation"], seen["action_mask"], np.array(spiel.observation_tensor(seat))
        return [vector.tobytes() for vector in vectors], spiel.observation_string(seat)

    state = game.start(3)
    for _ in range(12):
        for seat in range(game.seats):
            leaks += observe(state, seat) != observe(state.view(seat).imagine(rng), seat)
        if not state.is_over():
            state.apply(rng.choice(state.legal_actions()))
    return leaks


@every_game
def test_an_observation_does_not_depend_on_cards_that_the_seat_has_not_seen(game):
    assert observations_that_tell_unseen_cards(game) == 0


def test_an_observation_of_the_true_state_would_be_caught(monkeypatch):
    def peek(env, agent):
        return {
            "observation": env._observations.vector(view_from(env._state, None)),
            "action_mask": mask,
        }

    mask, game = np.zeros(1), cardlab.load_game("leduc")
    monkeypatch.setattr(type(pettingzoo_env(game).unwrapped), "observe", peek)
    assert observations_that_tell_unseen_cards(game) > 0


def test_kuhn_poker_has_its_twelve_situations():
    game, texts, vectors = open_spiel_game("kuhn"), set(), set()
    waiting = [dealt(game, seed) for seed in range(30)]
    while waiting:
        state = waiting.pop()
        if not state.is_terminal():
            texts.add(state.information_state_string())
            vectors.add(tuple(state.observation_tensor()))
            waiting += map(state.child, state.legal_actions())
    assert len(texts) == len(vectors) == 12


def test_an_information_state_recalls_a_round_that_the_view_has_dropped():
    game = open_spiel_game(Auction(players=2))
    states = dealt(game, 1), dealt(game, 1)
    for state, losing_bid in zip(states, (0, 1), strict=True):
        state.apply_action(losing_bid)
        state.apply_action(2)
    assert len({state.observation_string(0) for state in states}) == 1
    assert len({state.information_state_string(0) for state in states}) == 2
    assert len({state.information_state_string(1) for state in states}) == 1


def test_the_vector_tells_which_slot_holds_a_card():
    game = cardlab.load_game("gabo", peeks=4)
    observations = Observations(game)
    views = [game.start(0, 1, decks={0: top}).view(0) for top in ([0, 4, 8, 12], [0, 8, 4, 12])]
    assert not np.array_equal(*map(observations.vector, views))


def test_a_reset_without_a_seed_goes_on_to_the_next_deal():
    env, game = pettingzoo_env("shortdeck", render_mode="ansi"), cardlab.load_game("shortdeck")
    env.reset(seed=5)
    env.reset()
    state = game.start(5, 1)
    assert env.agent_selection == "player_1"
    assert " ".join(map(game.card_name, state.view(1).cards("hand"))) in env.render()
    assert env.render().count("??") == 5


def test_an_illegal_action_is_refused_and_a_copy_plays_on_by_itself():
    env = pettingzoo_env("leduc")
    env.reset(seed=1)
    with pytest.raises(cardlab.IllegalAction, match="nothing is owed"):
        env.step(0)
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        twin.step(1)
        assert (env.agent_selection, twin.agent_selection) == ("player_0", "player_1")


def test_a_users_file_serializes_and_is_cut_off_at_its_move_limit(tmp_path):
    path = tmp_path / "dawdle.py"
    path.write_text(USERS_GAME)
    game, env = pickle.loads(pickle.dumps(open_spiel_game(path))), pettingzoo_env(path)
    _, state = pyspiel.deserialize_game_and_state(
        pyspiel.serialize_game_and_state(game, dealt(game, 9))
    )
    assert state.child(1).returns() == [2, 1]
    env.reset()
    for _ in range(5):
        assert not any(env.truncations.values())
        env.step(0)
        state.apply_action(0)
    assert all(env.truncations.values())
    with pytest.raises(cardlab.RulesError, match="not ended after 5 moves"):
        state.apply_action(0)


def test_too_small_an_action_count_is_named(monkeypatch):
    monkeypatch.setattr(Auction, "action_count", lambda game: 2)
    env = pettingzoo_env(Auction())
    env.reset()
    with pytest.raises(cardlab.RulesError, match=r"action 2 is legal.*action_count"):
        env.last()


@pytest.mark.parametrize(
    ("adapt", "library", "module"),
    [(pettingzoo_env, "gymnasium", "_pettingzoo"), (open_spiel_game, "pyspiel", "_open_spiel")],
)
def test_a_missing_library_names_the_extra(adapt, library, module, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"cardlab.interop.{module}", raising=False)
    with pytest.raises(cardlab.UserError, match=r"pip install '\.\[interop\]'"):
        adapt("kuhn")
