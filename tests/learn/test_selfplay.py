import math
from pathlib import Path

import numpy as np
import pytest
from guessing import CARDS, HIGHER, Guessing, OwnCard
from model_files import tensors_for, write_model

import cardlab
from cardlab import Card, Game, State, Zone
from cardlab.formats.model_file import ModelFile
from cardlab.learn import experience
from cardlab.learn.schedule import LearningSchedule
from cardlab.learn.selfplay import GUESSES
from cardlab.loading.bot_specs import parse_spec
from cardlab.nn.encoder import Encoder
from cardlab.nn.inference import Inference

pytestmark = pytest.mark.usefixtures("here")


class Plain(Guessing):
    features = OwnCard


class Countdown(State):
    """Seats may play on or stop. Nobody ever scores, and only stopping ends it."""

    def start_round(self):
        pass

    def actions(self):
        return [0, 1]

    def play(self, action):
        self.turn = 1 - self.turn
        if action and not self.game.endless:
            self.finish([0, 0])


class Pointless(Game):
    name, state, objective, teams, endless = "pointless", Countdown, "payoff", ((0, 1),), False

    def cards(self):
        return [Card("A")]

    def zones(self):
        return [Zone("deck")]


def play(game, positions, tensors=None, bot="search"):
    path = write_model("m.safetensors", game, tensors or tensors_for(game), temperature=1.0)
    model, spec = ModelFile.read(Path(path)), parse_spec(game, bot, bare=True)
    return experience.play(game, spec, model, LearningSchedule(0, 2), 0, positions)


def test_a_moves_advantage_is_what_it_really_earns():
    played = play(Plain(), 12_000)
    cards = played.rows.indices[::3]  # a view and its two actions have a feature each
    guesses = played.rows.indices[np.arange(0, len(played.rows.indices), 3) + 1 + played.chosen]
    assert (played.chances == 0.5).all()
    for card in (0, 3, CARDS - 1):
        means = [
            played.advantages[(cards == card) & own].mean()
            for own in (guesses == HIGHER, guesses != HIGHER)
        ]
        assert means[0] - means[1] == pytest.approx(2 * card / (CARDS - 1) - 1, abs=0.12)


def test_a_view_is_taught_its_own_seats_result_for_the_round():
    played = play(cardlab.load_game("gambit"), 1, bot="hard")
    assert (played.stretches, played.games) == (2, 1)
    assert 16 <= len(played.results) <= 50  # one round, not three
    assert played.results[0] != 0
    assert set(played.results) == {played.results[0], -played.results[0]}


def test_where_all_games_end_alike_lasting_longer_counts_as_a_gain():
    played = play(Pointless(), 2000)
    stops = played.chosen == 1
    assert played.advantages[~stops].mean() > played.advantages[stops].mean()


def test_a_game_that_never_ends_is_given_up_at_its_move_limit():
    game = type("Endless", (Pointless,), {"endless": True, "move_limit": 50})()
    played = play(game, 200)
    assert (played.games, len(played.results)) == (5, 5 * 49)


def test_the_belief_is_taught_the_true_hidden_cards():
    """In Kuhn poker the opponent holds one of two cards, and the deck has the other."""
    game = cardlab.load_game("kuhn")
    tensors = tensors_for(game)
    played, hidden = play(game, 600, tensors), Encoder(game).hidden_size
    assert len(played.guesses.lengths) == GUESSES * len(played.results)
    assert played.guesses.indices.max() < hidden
    firsts = np.cumsum(played.guesses.lengths) - played.guesses.lengths
    taught = np.flatnonzero(played.guesses.lengths)
    theirs, decks = (
        played.guesses.indices[firsts[taught]],
        played.guesses.indices[firsts[taught] + played.guesses.lengths[taught] // 2],
    )
    results = played.results[taught // GUESSES]
    assert set(theirs) == set(decks) == {0, 1, 2}
    assert (theirs != decks).all()
    assert (results[theirs == 2] < 2).all()  # nobody wins a showdown against the king
    assert (results[decks == 2] == 2).any()


@pytest.mark.slow
def test_the_trained_network_and_the_one_that_plays_are_the_same():
    import torch

    from cardlab.learn import losses
    from cardlab.learn.batches import TrainingBatches
    from cardlab.learn.net import Net, scaled
    from cardlab.nn.network import layer_shapes

    game = cardlab.load_game("euchre")
    encoder = Encoder(game)
    torch.manual_seed(0)
    net = Net(
        layer_shapes(encoder.view_size, encoder.action_size, (24, 9, 7, 5, 3), encoder.hidden_size),
        "cpu",
    )
    tensors = {name: t.numpy() for name, t in scaled(net.state_dict(), 3, 20, 200).items()}
    played = play(game, 300, tensors)
    batch = TrainingBatches(played, "cpu").take(np.arange(len(played.results))[::-1].copy())
    with torch.no_grad():
        _, logits, guesses = net(batch)
    chances = losses.log_chances(200 * logits, batch)[batch.chosen].exp()
    assert batch.chances.std() > 0.1
    torch.testing.assert_close(chances, batch.chances, atol=0.01, rtol=0)

    # The last position's view, and its guesses, by the kernel.
    inference = Inference(game, ModelFile.read(Path("m.safetensors")))
    own = inference.decision.batch
    for rows, count in ((batch.views, 1), (batch.guesses, GUESSES)):
        for start, end in zip(rows.starts[:count], rows.ends[:count], strict=True):
            for at in range(start, end):
                own.row.add(int(rows.indices[at]), float(rows.values[at]))
            own.close_row(rows is batch.guesses)
    value, *odds = inference.decision.run(True)
    assert math.isclose(value, 3 + 20 * net(batch).values[0].item(), abs_tol=0.02)
    assert any(odds)
    assert odds == pytest.approx(guesses[:GUESSES].tolist(), abs=1e-3)


def test_the_sparse_layer_has_the_gradient_of_a_dense_one():
    import torch

    from cardlab.learn.sparse import ChosenRows, SparseLinear

    # A feature that is added to twice stands twice in its row, and the last row is empty.
    indices, values = np.uint16([4, 4, 0, 1, 5, 2]), np.float32([1, 2, 3, 4, 5, -1])
    rows = ChosenRows(indices, values, np.array([0, 5, 6]), np.array([5, 6, 6]))
    dense = torch.tensor([[3.0, 4, 0, 0, 3, 5], [0, 0, -1, 0, 0, 0], [0] * 6])
    layer = SparseLinear(6, 5, 1.0)
    expected = torch.autograd.grad(
        (dense @ layer.weight + layer.bias).square().sum(), [*layer.parameters()]
    )
    layer(rows).square().sum().backward()
    torch.testing.assert_close((layer.weight.grad, layer.bias.grad), expected)


@pytest.mark.slow
def test_late_in_a_short_game_the_policy_is_held_near_its_average(monkeypatch):
    from cardlab.learn.batches import TrainingBatches
    from cardlab.learn.learner import Learner
    from cardlab.nn.network import layer_shapes

    game = Plain()
    played, encoder = play(game, 12_000), Encoder(game)
    played.advantages[played.chosen == 0] += 0.1
    batch = TrainingBatches(played, "cpu").take(np.arange(500))

    def preference():
        learner = Learner(
            layer_shapes(encoder.view_size, encoder.action_size, (32,) * 4), "", "cpu"
        )
        learner.stats.positions = 2_000_000
        for _ in range(4):
            learner.fit(played)
        return learner._net(batch).logits.view(-1, 2).diff().mean().neg().item()

    assert LearningSchedule(10**7, 12).anchor == LearningSchedule(10**5, 1).anchor == 0
    held = preference()
    monkeypatch.setattr(LearningSchedule, "anchor", 0)
    assert 0 < held < 0.8 * preference()
