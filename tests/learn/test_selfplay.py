import numpy as np
import pytest
from guessing import CARDS, HIGHER, Guessing, OwnCard
from model_files import rows_of, tensors_for, views_of, write_model

import cardlab
from cardlab.formats.model_file import ModelFile
from cardlab.learn import experience
from cardlab.loading.bot_specs import parse_spec
from cardlab.nn.encoder import Encoder
from cardlab.nn.inference import Inference


class Plain(Guessing):
    features = OwnCard


@pytest.mark.slow
@pytest.mark.parametrize("with_model", [False, True])
def test_moves_are_compared_by_what_they_really_earn(here, with_model):
    game = Plain()
    path = write_model(here / "m.safetensors", game, tensors_for(game))
    model = ModelFile.read(path) if with_model else None
    played = experience.play(game, parse_spec(game, "search"), model, 0, 20_000)
    firsts = np.flatnonzero(played.of_action)[::2]
    cards, higher_first = played.indices[firsts - 1], played.indices[firsts] == HIGHER
    gains = (played.targets[firsts] - played.targets[firsts + 1]) * np.where(higher_first, 1, -1)
    for card in range(CARDS):
        higher = card / (CARDS - 1)
        assert gains[cards == card].mean() == pytest.approx(2 * higher - 1, abs=0.15)


def test_a_view_is_taught_its_own_seats_result_for_the_round():
    game = cardlab.load_game("gambit")
    played = experience.play(game, parse_spec(game, "hard"), None, 0, 1)
    results = played.results[~played.of_action & (played.weights > 0)]
    assert 16 <= len(results) <= 22  # one round, not three
    assert results[0] != 0
    assert results[:16].tolist() == [results[0], -results[0]] * 8


@pytest.mark.slow
def test_the_trained_network_and_the_one_that_plays_are_the_same(here):
    import torch
    from scipy.sparse import csr_array

    from cardlab.learn.net import Net, scaled

    game = cardlab.load_game("gabo")
    encoder = Encoder(game)
    torch.manual_seed(0)
    net = Net(encoder.view_size, encoder.action_size, 24)
    tensors = {name: t.numpy() for name, t in scaled(net.state_dict(), 3, 20, 50).items()}
    judge = Inference(game, ModelFile.read(write_model(here / "m.safetensors", game, tensors)))
    for view in views_of(game, 100):
        first, *others = rows_of(encoder, view)
        rows = (csr_array(np.array(part, np.float32)) for part in ([first], others))
        value, scores = net(*rows, torch.zeros(len(others), dtype=torch.long))
        expected = [3 + 20 * value.item(), *(50 * scores).tolist()]
        assert judge.evaluate(view, judge.encoder.actions(view)) == pytest.approx(
            expected, abs=1e-4
        )


def test_the_sparse_layer_has_the_gradient_of_a_dense_one():
    import torch
    from scipy.sparse import csr_array

    from cardlab.learn.sparse import SparseLinear

    # A feature that is added to twice stands twice in its row, and the last row is empty.
    rows = csr_array(
        (np.float32([1, 2, 3, -1]), np.int32([4, 4, 0, 2]), np.int32([0, 3, 4, 4])), (3, 6)
    )
    layer = SparseLinear(6, 5)
    sparse = torch.autograd.grad(layer(rows).square().sum(), layer.weight)
    dense = torch.from_numpy(rows.toarray()) @ layer.weight + layer.bias
    torch.testing.assert_close(sparse, torch.autograd.grad(dense.square().sum(), layer.weight))
