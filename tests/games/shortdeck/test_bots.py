import itertools

import pytest
from harness import needs_compiled
from shortdeck_helpers import CALL, FOLD, GAME, HALF, HOLDEM, POT, played

import cardlab
from cardlab.games.shortdeck.bots.generated import Style
from cardlab.games.shortdeck.bots.pacing import Pacer
from cardlab.games.shortdeck.bots.situation import UNRAISED

FAMILIES = {family.name: family for family in GAME.field}
BASIC = "random", "station", "always-half", "always-pot"


def meet(bot, opponent, hands, game=GAME):
    """Play `bot` in seat 0, and yield each view that it is given, with its action."""
    other = cardlab.load_bot(game, opponent, 1) if isinstance(opponent, str) else opponent
    for deal in range(hands):
        state = game.start("meet", deal)
        while not state.is_over():
            view = state.view(state.to_move())
            action = (other if view.seat else bot).act(view)
            yield view, action
            state.apply(action)
        bot.on_end(state.parting_view(0))
        other.on_end(state.parting_view(1))


def k_facing_a_pot_bet(bot):
    bot.act(played(GAME.start(), CALL, CALL, POT).view(0))
    return bot.notes()["k"]


def verdict(*bots):
    return cardlab.match(GAME, *bots, seed="exam", workers=1).contest.first_matches[0].verdict


def test_the_zoo_has_its_four_families():
    assert [(f.name, f.weight, f.held_out) for f in GAME.field] == [
        ("generated", 0.25, False),
        ("basic", 0.2, False),
        ("exam", 0.5, True),
        ("exploiter", 0.05, True),
    ]
    styles = [Style(number) for number in range(1, 17)]
    assert 0 < sum(style.shoves for style in styles) < 8
    assert max(s.looseness for s in styles) - min(s.looseness for s in styles) > 0.5


@pytest.mark.slow
@needs_compiled
def test_every_exam_bot_beats_random_and_half_of_them_every_basic_bot():
    exam = FAMILIES["exam"].bots
    assert len(exam) >= 8
    assert {verdict(bot, "random") for bot in exam} == {"win"}
    sound = (bot for bot in exam if all(verdict(bot, other) == "win" for other in BASIC[1:]))
    assert len(list(itertools.islice(sound, 5))) == 5


@needs_compiled
def test_the_exam_bots_differ_from_each_other_and_from_salz():
    views = [view for view, _ in meet(cardlab.load_bot(GAME, "bluffer"), "generated:style=4", 150)]
    bots = [cardlab.load_bot(GAME, name) for name in (*FAMILIES["exam"].bots, "salz")]
    choices = [[bot.act(view) for view in views] for bot in bots]
    for one, other in itertools.combinations(choices, 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > 0.1 * len(views)


@pytest.mark.slow
@pytest.mark.parametrize("game", [HOLDEM, GAME.with_settings(stack=9, raise_cap=1)], ids=repr)
def test_the_default_ladder_plays_legally_under_other_rules(game):
    names = [name for name, entry in game.bots().items() if entry.entrant and not entry.slow]
    assert "salz" in names
    assert "bedrock" not in names
    for name in names:
        assert cardlab.match(game, name, "random", games=60, workers=1).errors == [0, 0]


def test_habits_count_every_move_although_a_result_holds_no_betting():
    bot, truth = cardlab.load_bot(GAME, "exploiter"), {}
    for view, action in meet(bot, "random", 400):
        if view.seat == 1:
            raises = [e.kind for e in view.events() if e.kind.startswith("raise")]
            facing = (HALF if raises[-1] == "raise_half" else POT) if view.raises else UNRAISED
            truth[view.street, facing, action] = truth.get((view.street, facing, action), 0) + 1
    cells = itertools.product(range(4), (UNRAISED, HALF, POT), range(4))
    assert {cell: bot.habits.count(*cell) for cell in cells if bot.habits.count(*cell)} == truth


def test_k_falls_as_a_size_is_bet_more_often_and_starts_from_a_prior():
    found = {}
    for opponent, hands in ("station", 3), ("station", 200), ("bluffer", 200), ("always-pot", 200):
        bot = cardlab.load_bot(GAME, "salz:pin=false")
        found[None] = k_facing_a_pot_bet(bot)
        list(meet(bot, opponent, hands))
        found[opponent, hands] = k_facing_a_pot_bet(bot)
    assert (
        found["station", 200] > found[None] > found["bluffer", 200] > found["always-pot", 200] > 1
    )
    assert found["station", 3] < found["station", 200]


@pytest.mark.parametrize(
    ("spec", "pinned"), [("salz", True), ("salz:pin=false", False), ("salz:live_k=false", False)]
)
def test_an_over_bettor_is_pinned_once_it_is_confirmed(spec, pinned):
    bot = cardlab.load_bot(GAME, spec)
    list(meet(bot, "always-pot", 3))
    assert k_facing_a_pot_bet(bot) > 1
    list(meet(bot, "always-pot", 100))
    assert (k_facing_a_pot_bet(bot) == 1) == pinned


def test_without_best_of_k_every_bet_is_from_a_random_hand():
    assert k_facing_a_pot_bet(cardlab.load_bot(GAME, "salz:best_of_k=false")) == 1


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize("opponent", BASIC)
def test_salz_wins_its_match_against_each_basic_bot(opponent):
    result = cardlab.match(GAME, "salz", opponent, games=6000, seed="basic", workers=1)
    assert result.contest.wins == 3
    assert result.contest.mean >= (5 if opponent.startswith("always") else 1)


@pytest.mark.parametrize("cost", [2e-8, 1e-6])
@pytest.mark.parametrize("decisions", [1, 4, 9])
def test_the_pacer_spends_much_of_the_bank_and_never_all(cost, decisions):
    pacer, spent = Pacer(GAME.with_settings(time_bank=0.8)), 0.0
    for hand, _ in itertools.product(range(1000), range(decisions)):
        samples = pacer.samples(10**7, hand)
        seconds = 2e-6 + samples * cost + 0.05 * (hand == 500) / decisions  # with one stall
        pacer.spend(seconds, samples)
        spent += seconds
    assert 0.3 < spent < 0.6


@pytest.mark.slow
def test_pacing_is_what_keeps_a_greedy_salz_inside_its_bank():
    game = GAME.with_settings(clock=True, time_bank=0.2, hands=100)
    paced, greedy = (
        cardlab.match(game, f"salz:samples=1000000,pacing={on}", "station", workers=1)
        for on in (True, False)
    )
    assert (paced.errors, greedy.errors) == ([0, 0], [0, 0])
    assert paced.contest.bank_left[0] > 0 == greedy.contest.bank_left[0]


@pytest.mark.parametrize("name", ["salz", "bluffer", "exploiter", "pepper"])
def test_asking_for_a_policy_changes_nothing_in_play(name):
    left_alone = [action for _, action in meet(cardlab.load_bot(GAME, name), "chart", 60)]
    bot, asked = cardlab.load_bot(GAME, name), []
    for _, action in meet(bot, "chart", 60):
        policy = bot.policy(played(GAME.start(9, len(asked)), CALL, POT).view(len(asked) % 2))
        assert sum(policy.values()) == pytest.approx(1)
        asked.append(action)
    assert asked == left_alone


@needs_compiled
def test_the_exploiter_bluffs_a_folder_and_not_a_station():
    bluffs = {}
    for opponent in ("always-fold", "station"):
        bot = cardlab.load_bot(GAME, "exploiter")
        list(meet(bot, opponent, 300))
        views = [GAME.start(7, deal).view(0) for deal in range(0, 400, 2)]
        bluffs[opponent] = sum(bot.act(view) not in (FOLD, CALL) for view in views) / len(views)
    assert bluffs["always-fold"] > 0.95
    assert bluffs["station"] < 0.7
