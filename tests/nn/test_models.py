import json
import pickle
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from harness import ROOT, call, environment, needs_compiled, run_json, timeless
from hypothesis import given, settings
from hypothesis import strategies as st
from model_files import rows_of, tensors_for, views_of, write_model

import cardlab
from cardlab.formats.model_file import ModelFile
from cardlab.loading.games import game_names
from cardlab.nn.encoder import Encoder
from cardlab.nn.inference import Inference
from cardlab.nn.network import load_network

LEDUC = cardlab.load_game("leduc")
SHIPPED = [
    (game, entry)
    for game in map(cardlab.load_game, game_names())
    for entry in game.bots().values()
    if entry.model and ModelFile.read(Path(entry.model)).kind == "model"
]
STORED = ROOT / "tests/stored/train-format-1/model.safetensors"


def refusal(spec="m.safetensors", game=LEDUC):
    with pytest.raises(cardlab.UserError) as caught:
        cardlab.load_bot(game, spec)
    return str(caught.value)


@pytest.mark.parametrize(("game", "entry"), SHIPPED, ids=[entry.name for _, entry in SHIPPED])
class TestAShippedModel:
    def test_is_small_and_names_the_command_that_made_it(self, game, entry):
        file = ModelFile.read(Path(entry.model))
        assert len(file.data) < 5_000_000
        assert shlex.split(file.origin.command)[:3] == ["cardlab", "train", game.name]
        assert game.bots()[file.bot].kind is entry.kind
        assert (file.origin.game, file.origin.rules_version) == (game.name, game.rules_version)

    def test_gives_what_pytorch_gives(self, game, entry):
        torch = pytest.importorskip("torch", reason="PyTorch is not installed")
        file = ModelFile.read(Path(entry.model))
        weights = {
            k: torch.from_numpy(v).float() for k, v in safetensors.numpy.load(file.data).items()
        }

        def layer(name, inputs):
            return torch.nn.functional.linear(
                inputs, weights[f"{name}.weight"], weights[f"{name}.bias"]
            )

        judge = Inference(game, file)
        for view in views_of(game, 150):
            first, *others = (torch.tensor(r).float() for r in rows_of(judge.encoder, view))
            read = layer("reader", first).relu()
            joint = layer("context", read) + layer("action", torch.stack(others))
            value = layer("value", layer("trunk", read).relu())
            scores = layer("policy", layer("head", joint.relu()).relu())
            ours = judge.evaluate(view, judge.encoder.actions(view))
            assert ours == pytest.approx([value.item(), *scores[:, 0].tolist()], abs=1e-3)


def test_a_model_with_a_temperature_varies_its_moves_as_its_policy_says(here):
    write_model("m.safetensors", LEDUC, params={"breadth": 1}, temperature=0.1)
    view = LEDUC.start().view(0)
    bot, steady = (cardlab.load_bot(LEDUC, f"m.safetensors:mix={mix}") for mix in (True, False))
    policy, moves = bot.policy(view), [bot.act(view) for _ in range(3000)]
    assert min(policy.values()) > 0.05
    assert {action: moves.count(action) / 3000 for action in policy} == pytest.approx(
        policy, abs=0.03
    )
    assert steady.policy(view) == {max(policy, key=policy.get): 1.0}
    assert {steady.act(view) for _ in range(50)} == {max(policy, key=policy.get)}


@pytest.mark.slow
def test_playing_never_imports_pytorch():
    script = (
        "import sys, cardlab\n"
        "assert cardlab.match('gambit', 'brutal:deals=1', 'normal', games=2, workers=1).errors"
        " == [0, 0]\n"
        "assert 'numba' in sys.modules and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, env=environment())


def test_a_stored_model_of_format_1_still_knows_leduc():
    """It was trained on the default features, so this fails if one of them changes its meaning."""
    result = cardlab.match(LEDUC, f"{STORED}:breadth=1", "random", games=4000, workers=1)
    assert result.mean_payoff == pytest.approx(0.887, abs=0.02)  # as when it was stored


def test_a_stored_model_of_format_2_still_knows_leduc():
    """This fails if one of the default features changes its meaning."""
    model = ROOT / "tests/stored/train-format-2/model.safetensors"
    result = cardlab.match(LEDUC, model, "random", games=4000, workers=1)
    assert result.mean_payoff == pytest.approx(0.793, abs=0.02)  # as when it was stored


def test_a_missing_model_is_refused(here):
    assert refusal() == "cannot use the model m.safetensors: there is no such file"
    assert "no such file" in refusal("search:model=nowhere/m.bin")


@settings(max_examples=60)
@given(st.floats(0, 1, exclude_max=True))
def test_a_model_cut_anywhere_is_refused_as_cut_short(share):
    data = STORED.read_bytes()
    with pytest.raises(cardlab.UserError, match="cut short"):
        ModelFile.parse("m", data[: 1 + int(share**4 * (len(data) - 1))])


@settings(max_examples=300)
@given(st.integers(0, 2500), st.integers(0, 255))
def test_a_damaged_header_never_ends_in_a_traceback(at, byte):
    data = bytearray(STORED.read_bytes())
    data[at] = byte
    try:
        network = load_network(
            file := ModelFile.parse("m", bytes(data)), Encoder(LEDUC, file.features).layout
        )
    except cardlab.UserError as error:
        assert str(error).startswith("cannot use the model m: ")  # noqa: PT017
    else:
        assert np.isfinite(network.weights).all()


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("head.bias", lambda t: t * np.float32("nan"), "head.bias holds NaN"),
        ("value.weight", lambda t: t + np.float32("inf"), "infinite"),
        ("trunk.weight", lambda t: t[:, 1:].copy(), "its layer trunk is not 4 by 8"),
        ("reader.weight", lambda t: t.astype(np.float64), "float64, not float32"),
        ("policy.bias", None, "it has no tensor policy.bias"),
    ],
)
def test_unsound_weights_are_refused_with_the_reason(here, name, change, reason):
    tensors = tensors_for(LEDUC, seed=0)
    sound = tensors.pop(name)
    write_model("m.safetensors", LEDUC, tensors | ({name: change(sound)} if change else {}))
    assert reason in refusal()


def test_a_model_of_another_game_or_layout_is_refused(here):
    write_model("m.safetensors", LEDUC)
    assert refusal(game="kuhn").endswith("it is for leduc, not kuhn")
    assert refusal("brutal:model=m.safetensors", "gambit").endswith("is for leduc, not gambit")

    layout = Encoder(LEDUC).layout
    write_model("m.safetensors", LEDUC, layout=layout | {"action": {"name": 320}})
    assert (
        "another feature layout (320 of 'name' where the game now has 1024 of 'default parts')"
        in refusal()
    )


def leduc_with(*groups):
    """Return Leduc with features of its own, which are always on."""

    class Own(cardlab.Features):
        def __init__(self, game):
            super().__init__(game)
            self.declared = [(self.declare(name), self.declare_action(name)) for name in groups]

        def describe(self, view, row):
            for index, _ in self.declared:
                row.add(index)

        def describe_action(self, view, action, row):
            for _, index in self.declared:
                row.add(index, action)

    return type("Leduc", (type(LEDUC),), {"features": Own})()


@pytest.mark.parametrize("known", [(), ("first",)])
def test_a_model_plays_as_it_did_after_features_are_added(here, known):
    before, after = leduc_with(*known), leduc_with(*known, "added", "also added")
    file = ModelFile.read(write_model(here / "m.safetensors", before))
    old, new = Inference(before, file), Inference(after, file)
    for view in views_of(before, 50):
        assert new.evaluate(view, view.legal_actions()) == old.evaluate(view, view.legal_actions())


@pytest.mark.parametrize(
    ("groups", "reason"),
    [
        (("renamed",), "1 of 'first' where the game now has 1 of 'renamed'"),
        (("inserted", "first"), "1 of 'first' where the game now has 1 of 'inserted'"),
    ],
)
def test_a_model_is_refused_if_its_own_features_have_moved(here, groups, reason):
    file = ModelFile.read(write_model(here / "m.safetensors", leduc_with("first")))
    with pytest.raises(cardlab.UserError, match=reason):
        Inference(leduc_with(*groups), file)


def test_files_that_are_no_models_are_refused(here):
    Path("m.safetensors").write_bytes(pickle.dumps({"weights": [0.0] * 100}))
    assert refusal().endswith("it is not a safetensors file")
    safetensors.numpy.save_file({"w": np.zeros(2)}, "m.safetensors")
    assert refusal().endswith("it was not made by cardlab train or solve")
    safetensors.numpy.save_file({}, "m.safetensors", {"cardlab": json.dumps({"format": 3})})
    assert refusal().endswith("it has format 3; a newer cardlab is needed")


@pytest.mark.parametrize("names", [{"bot": "trap.py:Trap"}, {"params": {"playout": "trap.py"}}])
def test_opening_a_model_runs_no_file_that_it_names(here, names):
    Path("trap.py").write_text("open('ran', 'w')")
    write_model("m.safetensors", LEDUC, **names)
    assert refusal().startswith("cannot use the model m.safetensors")
    assert not Path("ran").exists()


@pytest.mark.slow
def test_a_command_refuses_a_broken_model_in_one_line(here):
    Path("m.safetensors").write_bytes(STORED.read_bytes()[:-100])
    done = call("match", "leduc", "m.safetensors", "random")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "cut short" in done.stderr


def test_under_other_settings_a_model_loads_and_names_the_command_that_retrains_it(here):
    game = cardlab.load_game("gambit")
    write_model("m.safetensors", game)
    with pytest.warns(cardlab.StaleWarning, match="train gambit --generations 1 --set market=5"):
        cardlab.load_bot(game.with_settings(market=5), "m.safetensors")


def test_a_model_is_a_spec_with_the_parameters_that_it_was_gated_with(here):
    write_model("My Model.SAFETENSORS", LEDUC, params={"deals": 3, "breadth": 2})
    params = cardlab.load_bot(LEDUC, "My Model.SAFETENSORS:breadth=1").params
    assert (params["deals"], params["breadth"]) == (3, 1)


def test_a_parameter_file_finds_its_model_from_its_own_folder(here):
    Path("bots").mkdir()
    write_model("bots/m.safetensors", LEDUC)
    Path("bots/p.toml").write_text('bot = "search"\n[params]\nmodel = "m.safetensors"\n')
    assert cardlab.load_bot(LEDUC, "bots/p.toml").params["model"].name == "bots/m.safetensors"


def test_a_path_among_a_specs_parameters_starts_from_its_files_folder(here):
    Path("bots").mkdir()
    write_model("bots/m.safetensors", LEDUC)
    Path("bots/p.toml").write_text('bot = "search:deals=2,model=m.safetensors"')
    assert cardlab.load_bot(LEDUC, "bots/p.toml").params["model"].name == "bots/m.safetensors"


def test_models_in_folders_named_for_their_options_can_be_listed_together(here):
    paths = [Path(f"width={width}/m.safetensors") for width in (8, 16)]
    for path in paths:
        path.parent.mkdir()
        write_model(path, LEDUC, params={"breadth": 1})
    result = cardlab.ladder(LEDUC, ",".join(map(str, paths)), games=4, workers=1)
    assert result.bots == list(map(str, paths))


def test_tuning_a_model_bot_writes_a_file_that_still_finds_the_model(here):
    write_model("m.safetensors", LEDUC, params={"deals": 2})
    result = cardlab.tune(
        LEDUC, "m.safetensors", sweep="prior=0,4", against="random", games_each=20, workers=1
    )
    params = cardlab.load_bot(LEDUC, result.spec).params
    assert (params["model"].name, params["deals"]) == ("m.safetensors", 2)


def test_a_model_that_has_changed_is_not_mixed_with_its_old_games(here):
    write_model("m.safetensors", LEDUC)
    cardlab.match(LEDUC, "m.safetensors:deals=1", "random", games=10, workers=1, out="run")
    write_model("m.safetensors", LEDUC, tensors_for(LEDUC, seed=1))
    with pytest.raises(cardlab.UserError, match="has changed since"):
        cardlab.match(LEDUC, "m.safetensors:deals=1", "random", games=10, workers=1, out="run")


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize(
    "words",
    [
        "gambit curator:deals=1 normal --games 2",
        "gabo typhoon:deals=2 monsoon --games 4 --set max_rounds=1",
    ],
)
def test_a_model_plays_the_same_compiled_and_interpreted(words):
    compiled = run_json("match", *words.split(), "--workers", 2)
    assert compiled["errors"] == [0, 0]
    interpreted = run_json("match", *words.split(), "--workers", 1, source=ROOT / "src")
    assert timeless(interpreted) == timeless(compiled)
