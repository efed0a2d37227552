from collections import Counter

import gambit_reference as reference
import pytest
from gambit_scenes import Scene, drawn_into, positions
from harness import SOURCE, needs_compiled, run_json, timeless

import cardlab
from cardlab.games.gambit import actions
from cardlab.games.gambit.scorer import ActionScorer

CLOSE = 1e-4  # a Draw's mean is rounded down to 1/65,536 of a point


def views(game, seed, games=1):
    return (state.view(state.to_move()) for state in positions(game, seed, games))


def scores_of(scorer, view):
    return [(scorer.actions[at], scorer.scores[at]) for at in range(scorer.score_all(view))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({}, {}),
        ({"players": 4}, {}),
        ({"players": 3, "jokers": 4, "gambits": 2}, {"joker": 3, "battle": 0.25}),
        ({"hand": 5, "market": 2}, {"promise": 0.75, "gambit_cost": 0.5}),
        ({"hand": 0, "jokers": 0, "round_ends_on": "any"}, {}),
    ],
    ids=str,
)
def test_every_legal_action_is_scored_as_normal_is_described(settings, weights):
    game = cardlab.load_game("gambit", **settings)
    scorer = ActionScorer(game, weights)
    for view in views(game, 1):
        plain = reference.PlainNormal(view, **weights)
        scored = scores_of(scorer, view)
        assert sorted(action for action, _ in scored) == sorted(view.legal_actions())
        for action, score in scored:
            assert abs(score - plain.score(game.action_name(action))) < CLOSE


def test_a_seat_that_is_not_to_move_has_nothing_to_score():
    game = cardlab.load_game("gambit")
    assert scores_of(ActionScorer(game), game.start().view(1)) == []


def test_normal_takes_the_best_draft_or_draw_unless_a_gambit_is_better():
    game = cardlab.load_game("gambit")
    scorer, bot = ActionScorer(game), cardlab.load_bot(game, "normal:draw_gap=100")
    for view in views(game, 2, 4):
        scores = dict(scores_of(scorer, view))
        plain = [score for one, score in scores.items() if actions.kind_of(one) != actions.GAMBIT]
        assert scores[bot.act(view)] >= max(plain)


def test_normals_short_cuts_seldom_cost_it_anything():
    game = cardlab.load_game("gambit")
    scorer, bot, lost = ActionScorer(game), cardlab.load_bot(game, "normal"), []
    for view in views(game, 3, 6):
        scores = dict(scores_of(scorer, view))
        lost.append(max(scores.values()) - scores[bot.act(view)])
    assert sum(map(bool, lost)) < 0.1 * len(lost)
    assert sum(lost) < 0.03 * len(lost)


def test_normal_draws_when_the_market_is_of_no_use():
    assert Scene("Ac", "Ad", market="Qd Th 8s 6d").choice("normal") == "draw"


def test_normal_makes_a_gambit_that_is_worth_its_cost():
    scene = drawn_into("Ac 7d | Qh", "Kc Kd | Qs", market="Ad 6s 9s 9c")
    assert scene.choice("normal") == "gambit 7d in A for Ad"
    assert not scene.choice("normal:gambit_cost=10").startswith("gambit")


def test_greedy_adds_the_most_set_points_now():
    game = cardlab.load_game("gambit", players=3, jokers=4)
    bot = cardlab.load_bot(game, "greedy")
    for view in views(game, 4, 2):
        plain = reference.PlainNormal(view, joker=0, battle=0, promise=0)
        moves = [game.action_name(action) for action in view.legal_actions()]
        points = {m: plain.score(m) for m in moves if not m.startswith(("draw", "gambit"))}
        assert points[game.action_name(bot.act(view))] == max(points.values())


@pytest.mark.parametrize("name", ["greedy", "normal"])
def test_a_move_depends_on_the_view_alone(name):
    game = cardlab.load_game("gambit")
    used = cardlab.load_bot(game, name)
    for seed, view in enumerate(views(game, 5, 2)):
        assert used.act(view) == cardlab.load_bot(game, name, seed).act(view)


def test_the_guide_lists_the_best_moves_but_no_three_drafts_that_play_alike():
    game = cardlab.load_game("gambit")
    guide, scorer = game.guide(game), ActionScorer(game, {"battle": 0.15, "gambit_cost": 0})

    def sort_of(action):
        name = game.action_name(action)
        return name.partition(", ")[2] or name

    lengths = set()
    for view in views(game, 6):
        scores, listed = dict(scores_of(scorer, view)), guide.shortlist(view)
        sorts = Counter(map(sort_of, listed))
        assert len(set(listed)) == len(listed) <= 12
        assert len(listed) >= min(len(scores), 2)
        lengths.add(len(listed))
        assert max(sorts.values()) <= 2
        least = scores[listed[-1]]
        passed_over = [action for action in scores.keys() - listed if scores[action] > least]
        assert all(sorts[sort_of(action)] == 2 for action in passed_over)
    assert {4, 12} < lengths


@pytest.mark.parametrize("spec", ["hard:playout=normal:battle=0.3", "curator:depth=1"])
def test_playouts_can_be_played_with_every_card_shown(spec):
    game = cardlab.load_game("gambit")
    bot, view = cardlab.load_bot(game, f"{spec},perfect_info=true,deals=2"), game.start().view(0)
    assert bot.act(view) in view.legal_actions()


def test_the_guide_stops_at_the_rounds_end_with_its_margins():
    scene = drawn_into("Ac Ad", "Kc Qc", "9c 7d", round_ends_on="any", turns=5)
    guide, view = scene.game.guide(scene.game), scene.view()
    assert guide.stop(scene.play("draw").state, view) is None
    assert guide.stop(scene.play("play 7d to A").state, view) == [6 - 2, 4 - 3, 0 - 5]


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize(
    ("better", "worse", "games", "least"),
    [
        ("greedy", "random", 400, 0.97),
        ("normal", "greedy", 2000, 0.9),
        ("hard", "normal", 60, 0.65),
    ],
)
def test_each_bot_beats_the_one_below(better, worse, games, least):
    result = cardlab.match("gambit", better, worse, games=games, seed="test", workers=1).to_dict()
    assert result["errors"] == [0, 0]
    assert result["win_rate"] >= least


@pytest.mark.slow
@needs_compiled
def test_every_bot_of_the_field_plays_at_a_full_table():
    game = cardlab.load_game("gambit", players=4, round_ends_on="any")
    for spec in (spec for family in game.field for spec in family.bots):
        result = cardlab.match(game, spec, "greedy", games=4, workers=1).to_dict()
        assert not any(result["errors"]), spec


@pytest.mark.slow
@needs_compiled
def test_the_bots_play_the_same_compiled_and_interpreted():
    words = "match", "gambit", "hard:deals=1", "normal", "--games", 2, "--workers", 1
    words += "--set", "round_ends_on=any"
    assert timeless(run_json(*words)) == timeless(run_json(*words, source=SOURCE))
