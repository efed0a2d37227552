"""Model files made without training."""

import numpy as np
import safetensors.numpy

import cardlab
from cardlab.formats.model_file import metadata
from cardlab.formats.provenance import Provenance
from cardlab.nn.encoder import Batch, Encoder
from cardlab.nn.network import layer_shapes


def tensors_for(game, widths=(8, 4, 4, 4), seed=None):
    """Return weights that are all 0 or, with a seed, random."""
    encoder, rng = Encoder(game), np.random.default_rng(seed)
    tensors, guesses = {}, encoder.hidden_size * (len(widths) > 4)
    for name, shape in layer_shapes(
        encoder.view_size, encoder.action_size, widths, guesses
    ).items():
        for part, size in (("weight", shape), ("bias", shape[:1])):
            numbers = np.zeros(size) if seed is None else rng.normal(0, 0.3, size)
            tensors[f"{name}.{part}"] = numbers.astype(np.float32)
    return tensors


def write_model(path, game, tensors=None, bot="search", params=None, layout=None, temperature=0.0):
    tensors = tensors_for(game, seed=0) if tensors is None else tensors
    origin = Provenance.of(game, f"cardlab train {game.name} --generations 1")
    about = metadata(origin, bot, params or {}, layout or Encoder(game).layout, 1.0, temperature)
    safetensors.numpy.save_file(tensors, path, about)
    return path


def views_of(game, count, seed=0):
    """Yield views of the seat to move, from play that is random among a network's choices."""
    encoder, rng, deal = Encoder(game), cardlab.Rng(seed), 0
    state = game.start(seed)
    for _ in range(count):
        view = state.view(state.to_move())
        yield view
        wild = rng.random() < 0.1
        state.apply(rng.choice(view.legal_actions() if wild else encoder.actions(view)))
        if state.is_over():
            deal += 1
            state = game.start(seed, deal)


def rows_of(encoder, view):
    """Return the features of a view, and then those of each action, as dense arrays."""
    batch, actions = Batch(), encoder.actions(view)
    encoder.add_view(view, batch)
    for action in actions:
        encoder.add_action(view, action, batch)
    rows = [np.zeros(encoder.view_size), *(np.zeros(encoder.action_size) for _ in actions)]
    start = 0
    for row, mark in zip(rows, batch.ends.to_list(), strict=True):
        for at in range(start, mark >> 1):
            assert batch.row.indices[at] >= 0
            row[batch.row.indices[at]] += batch.row.values[at]
        start = mark >> 1
    return rows
