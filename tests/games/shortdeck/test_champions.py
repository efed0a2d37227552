import shlex
import statistics
from pathlib import Path

import pytest
import safetensors.numpy
from harness import needs_compiled
from shortdeck_helpers import CALL, GAME, HOLDEM, POT, dealt, played

import cardlab
from cardlab.formats.model_file import ModelFile
from cardlab.games.shortdeck.roster import BEDROCK

pytestmark = needs_compiled


def departures(pepper, opponent, hands):
    other = cardlab.load_bot(GAME, opponent, 1)
    for deal in range(hands):
        state = GAME.start(opponent, deal)
        while not state.is_over():
            state.apply((pepper, other)[state.to_move()].act(state.view(state.to_move())))
        pepper.on_end(state.parting_view(0))
        yield pepper.departure


def test_the_shipped_strategy_is_small_and_names_its_command():
    file = ModelFile.read(BEDROCK)
    assert len(file.data) < 20_000_000
    assert shlex.split(file.origin.command)[:3] == ["cardlab", "solve", "shortdeck"]


def test_buckets_tell_a_draw_from_a_made_hand_of_the_same_equity():
    board, buckets, equities = "JhTh6c", [], []
    for hand in ("AhKh9c8d7s", "JcTd7c7d6s"):
        bot = cardlab.load_bot(GAME, "bedrock")
        bot.act(played(dealt("AcAdAsKcKd", hand, board), CALL, CALL).view(1))
        buckets.append(bot.notes()["bucket"])
        equities.append(GAME.equity(hand, board=board, samples=50_000).equity)
    centres, firsts = bot.blueprint.buckets[1:3]
    draw, made = (centres[firsts[9] + bucket] for bucket in buckets)
    assert abs(equities[0] - equities[1]) < 0.12
    assert made[3] > 2 * draw[3]  # present strength


def test_bedrock_never_folds_the_nuts_and_mixes_its_play():
    bot = cardlab.load_bot(GAME, "bedrock")
    state = played(dealt("AhKh6c7c8d", "6d7d8c9c9d", "QhJhTh6s7s"), *[CALL] * 6, POT)
    assert 0 not in bot.policy(state.view(0))
    assert sum(len(bot.policy(GAME.start(0, deal).view(0))) > 1 for deal in range(0, 200, 2)) > 20


@pytest.mark.slow
def test_bedrock_beats_salz_and_pepper_takes_more_from_a_station():
    assert cardlab.match(GAME, "bedrock", "salz", games=16_000, workers=1).verdict == "stronger"
    won = [cardlab.match(GAME, b, "station", workers=1).mean_payoff for b in ("bedrock", "pepper")]
    assert 1 < won[0] < won[1] - 3


def test_pepper_starts_as_bedrock():
    pepper, bedrock = (cardlab.load_bot(GAME, name) for name in ("pepper", "bedrock"))
    views = [played(GAME.start(0, deal), POT, CALL).view(1) for deal in range(0, 40, 2)]
    assert [pepper.policy(view) for view in views] == [bedrock.policy(view) for view in views]


def test_pepper_departs_on_evidence_and_returns_when_the_opponent_adapts():
    pepper = cardlab.load_bot(GAME, "pepper")
    assert statistics.fmean(departures(pepper, "bedrock", 300)) < 0.1
    assert list(departures(pepper, "always-pot", 300))[100:] == [1] * 200
    assert statistics.fmean(list(departures(pepper, "bedrock", 300))[50:]) < 0.1


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["station", "always-pot"])
def test_the_local_best_response_wins_clearly_from_a_naive_bot(bot):
    result = cardlab.exploit(GAME, bot, games=600, range=16, workers=1)
    assert (result.exact, result.range) == (False, 16)
    assert result.exploitability_ci[0] > 2


def test_a_bot_with_no_policy_cannot_be_measured():
    with pytest.raises(cardlab.UserError, match="give its class a policy method"):
        cardlab.exploit(GAME, "crasher")


@pytest.mark.slow
@pytest.mark.parametrize("game", [GAME, HOLDEM], ids=["by the strategy", "by checking down"])
def test_less_luck_agrees_with_a_long_raw_match(game):
    game, bots = game.with_settings(hands=200), ("always-half", "random")
    truth = cardlab.match(game, *bots, games=200_000, seed=1, workers=1).mean_payoff
    corrected = cardlab.match(game, *bots, games=800, reduce_variance=True, workers=1).corrected
    low, high = corrected.mean_payoff_ci
    assert abs(corrected.mean_payoff - truth) < (high - low) / 2 + 0.3 < truth
    assert corrected.variance_ratio < 0.8


def test_a_strategy_for_another_tree_or_cut_short_is_refused(here):
    with pytest.raises(
        cardlab.UserError, match=r"another tree \(stack=80, not 60\).*cardlab solve"
    ):
        cardlab.load_bot(GAME.with_settings(stack=60), "pepper")
    Path("s.safetensors").write_bytes(BEDROCK.read_bytes()[:100_000])
    with pytest.raises(cardlab.UserError, match=r"the strategy s\.safetensors: it is cut short"):
        cardlab.load_bot(GAME, "s.safetensors")


@pytest.mark.parametrize("name", ["tree.children", "tree.stages", "firsts", "starting", "policy"])
def test_a_damaged_strategy_never_reaches_a_kernel(here, name):
    with safetensors.safe_open(BEDROCK, "np") as file:
        tensors, about = safetensors.numpy.load_file(BEDROCK), file.metadata()
    tensors[name].reshape(-1)[1] = 200
    safetensors.numpy.save_file(tensors, "s.safetensors", about)
    with pytest.raises(cardlab.UserError, match="it is damaged"):
        cardlab.load_bot(GAME, "s.safetensors")
