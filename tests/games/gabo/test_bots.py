"""What each of Gabo's bots does, mostly in positions small enough to work out by hand."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from statistics import NormalDist, fmean, pvariance
from typing import Any

import pytest
from gabo_scenes import Scene

import cardlab

TUNED = ("swap_delta", "p_critical", "p_risky", "speculation", "hands_delta", "give")
DUEL = (0.6, 0.18, 0.08, 0.22, 4.0, 5)
HAMMER = (1.57, 0.13, 0.13, 0.27, 3.5, 2)
EDGE = (2.41, 0.06, 0.05, 0.19, 2.6, 1.7)
FAMILY = {
    "duel": (DUEL, ()),
    "echo": (DUEL, ("tracker",)),
    "forge": ((1.20, 0.21, 0.10, 0.22, 4.9, 3.5), ()),
    "hammer": (HAMMER, ()),
    "apex": (HAMMER, ("tracker",)),
    "edge": (EDGE, ()),
    "spire": (EDGE, ("tracker",)),
    "vortex": (HAMMER, ("tracker", "finisher")),
}
HABITS = ("alwaysdraw", "discardonly", "matchhunter", "greedygabo", "nevergabo", "peekhoarder")
ROSTER = ("random", "beginner", "heuristic", "belief", "belief+", "cyclone", *HABITS, *FAMILY)

VALUES = [*range(1, 13)] * 4 + [13, 13, 0, 0, 0, 0]


def unseen(*seen: int) -> list[int]:
    """Return the values of the pack, less those seen."""
    return list((Counter(VALUES) - Counter(seen)).elements())


def params(name: str) -> dict[str, Any]:
    return dict(cardlab.load_bot(cardlab.load_game("gabo"), name).params)


def decisions(name: str, games: int = 2) -> Iterator[tuple[set[str], str]]:
    """Yield the choices and the choice of a bot, each time that it moves against Heuristic."""
    game = cardlab.load_game("gabo", max_rounds=3)
    bots = [cardlab.load_bot(game, name), cardlab.load_bot(game, "heuristic")]
    for deal in range(games):
        state = game.start(1, deal)
        while not state.is_over():
            seat = state.to_move()
            action = bots[seat].act(state.view(seat))
            if seat == 0:
                yield set(map(game.action_name, state.legal_actions())), game.action_name(action)
            state.apply(action)


@pytest.mark.parametrize("name", FAMILY)
def test_the_family_has_the_published_parameters(name: str) -> None:
    values, parts = FAMILY[name]
    expected = dict(zip(TUNED, values, strict=True))
    expected |= {part: part in parts for part in ("tracker", "finisher")}
    expected |= {"tracker_value": 2.5, "counts": True, "swaps": True, "weighs_call": True}
    assert params(name).items() >= expected.items()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("belief", {"swap_delta": 1.0, "give": 7, "speculation": 0.32}),
        ("heuristic", {"swap_delta": 1.0, "give": 7}),
        ("belief+", {"swap_delta": 0.8, "give": 6, "speculation": 0.27, "hands_delta": 5}),
        ("beginner", {"swap_delta": 1.0, "give": 7, "counts": False, "forget": 0.1, "miss": 0.5}),
    ],
)
def test_the_early_bots_have_the_published_parameters(name: str, expected: dict[str, Any]) -> None:
    assert params(name).items() >= (expected | {"tracker": False, "finisher": False}).items()


@pytest.mark.parametrize(
    ("bot", "card", "worth_it"),
    [("belief", "7s", True), ("belief", "8s", False), ("duel", "8s", True), ("edge", "7s", False)],
)
def test_a_card_replaces_the_worst_if_it_gains_more_than_swap_delta(
    bot: str, card: str, worth_it: bool
) -> None:
    assert Scene("2c 9c", "3d 4d", pile=card).choice(bot) == (
        "take into slot 1" if worth_it else "draw"
    )
    assert Scene("2c 9c", "3d 4d", deck=card).play("draw").choice(bot) == (
        "keep in slot 1" if worth_it else "discard"
    )


def test_belief_counts_the_unseen_cards_where_heuristic_takes_each_for_7() -> None:
    scene = Scene("Ac 2c Qc", "3d 4d 5d", pile="4s")
    gain = fmean(unseen(1, 2, 4)) - 4
    for bot, limit in (("belief", gain), ("heuristic", 3)):
        assert scene.choice(f"{bot}:swap_delta={limit - 0.01}") == "take into slot 2"
        assert scene.choice(f"{bot}:swap_delta={limit + 0.01}") == "draw"


@pytest.mark.parametrize("bot", ["heuristic", "belief", "apex"])
@pytest.mark.parametrize(("card", "spot"), [("7s", "seat 0 slot 2"), ("9s", "seat 1 slot 0")])
def test_a_look_goes_to_the_first_unseen_slot(bot: str, card: str, spot: str) -> None:
    scene = Scene("Ac 2c 3c 4c", "Ad 2d 3d 4d", deck=card).play("draw", "discard")
    assert scene.choice(bot) == f"look at {spot}"


@pytest.mark.parametrize("bot", ["heuristic", "belief"])
@pytest.mark.parametrize("card", ["Js", "Ks"])
def test_belief_and_heuristic_use_only_the_looks(bot: str, card: str) -> None:
    scene = Scene("Qc Qd", "Ad 2d", deck=card).play("draw", "discard")
    assert scene.choice(bot) == "pass"
    assert scene.choice("belief+").startswith("swap")


@pytest.mark.parametrize(
    ("worst", "choice"), [("4c", "swap slot 1 with seat 1 slot 1"), ("3c", "")]
)
def test_a_jack_swaps_the_highest_card_for_an_opponents_lowest(worst: str, choice: str) -> None:
    scene = Scene(f"Ac {worst}", "9d Td", deck="2s Js").idle().play("take into slot 1").pass_on()
    assert scene.play("draw", "discard").choice("hammer") == (choice or "pass")


def test_hands_are_swapped_for_a_gain_over_hands_delta() -> None:
    scene = Scene("9c 8c", "Ad 2d", deck="Ks").play("draw", "discard")
    gain = 17 - 2 * fmean(unseen(9, 8, 6, 13))
    assert scene.choice(f"hammer:hands_delta={gain - 0.01}") == "swap hands with seat 1"
    assert scene.choice(f"hammer:hands_delta={gain + 0.01}") == "pass"


@pytest.mark.parametrize("bot", ["heuristic", "belief", "belief+"])
def test_the_early_bots_call_on_their_total_alone(bot: str) -> None:
    def against_a_known_joker(card: str) -> str:
        scene = Scene(card, "Qd", deck="Jo").idle().play("take into slot 0").pass_on()
        return scene.choice(bot)

    assert [against_a_known_joker("5c"), against_a_known_joker("6c")] == ["call gabo", "draw"]


def test_a_call_with_every_card_known_is_weighed_against_p_critical() -> None:
    scene = Scene("2c 3c", "Ad 2d")
    values = unseen(2, 3, 6)
    risk = NormalDist().cdf(-(2 * fmean(values) - 5) / math.sqrt(2 * pvariance(values)))
    assert scene.choice(f"duel:p_critical={risk * 1.01},p_risky=0") == "call gabo"
    assert scene.choice(f"duel:p_critical={risk * 0.99},p_risky=1") == "draw"


def test_a_call_with_a_card_unseen_is_weighed_against_p_risky() -> None:
    scene = Scene("Ac Qc", "Ad 2d", peeks=1, call_threshold=8)
    values = unseen(1, 6)
    risk = NormalDist().cdf(-(fmean(values) - 1) / math.sqrt(3 * pvariance(values)))
    assert scene.choice(f"duel:p_risky={risk * 1.01},p_critical=0") == "call gabo"
    assert scene.choice(f"duel:p_risky={risk * 0.99},p_critical=1") != "call gabo"


def test_each_opponent_adds_to_the_risk_of_a_call() -> None:
    scene = Scene("2c", "Ad", "Ah")
    values = unseen(2, 6)
    safe = NormalDist().cdf((fmean(values) - 2) / math.sqrt(pvariance(values)))
    assert scene.choice(f"duel:p_critical={(1 - safe**2) * 1.01}") == "call gabo"
    assert scene.choice(f"duel:p_critical={(1 - safe**2) * 0.99}") == "draw"


@pytest.mark.parametrize(("theirs", "choice"), [("4s", "call gabo"), ("3s", "draw")])
def test_with_nothing_unseen_a_call_needs_a_strict_lead(theirs: str, choice: str) -> None:
    scene = Scene("3c", "Qd", deck=theirs).idle().play("take into slot 0").pass_on()
    assert scene.choice("duel:p_critical=0.99") == choice


def test_no_lead_is_worth_a_call_above_the_threshold() -> None:
    assert Scene("Ac Ad 2c 2d", "Qc Qd Qh Qs", peeks=4).choice("duel:p_critical=1") == "draw"


def test_a_known_match_is_claimed_wherever_it_lies() -> None:
    own = Scene("2c 5c", "3d 4d", deck="5s").play("draw", "discard")
    theirs = Scene("2c 3c", "3d 4d", deck="5d 5s").idle().play("take into slot 1").pass_on()
    theirs.play("draw", "discard")
    for bot in ("heuristic", "apex"):
        assert own.choice(bot) == "claim seat 0 slot 1"
        assert theirs.choice(bot) == "claim seat 1 slot 1"


@pytest.mark.parametrize(("card", "left"), [("5s", 3), ("Kh", 3), ("Jo", 1)])
def test_a_guess_needs_a_chance_over_speculation(card: str, left: int) -> None:
    scene = Scene("2c 3c 4c", "2d 3d 4d", deck=card).play("draw", "discard")
    chance = left / (54 - 4)
    assert scene.choice(f"belief:speculation={chance - 0.001}") == "claim seat 0 slot 2"
    assert scene.choice(f"belief:speculation={chance + 0.001}") == "pass"


def test_heuristic_never_guesses_however_good_the_odds() -> None:
    scene = Scene("2c 5c", "5d 5h", peeks=1)
    five = scene.game.card("5s")
    scene.top += [*(card for card in scene.game.deck() if card not in (*scene.top, five)), five]
    scene.restart(0).idle(48).play("draw", "discard")
    assert [scene.choice("belief"), scene.choice("heuristic")] == ["claim seat 0 slot 1", "pass"]


def giving(own: str, theirs: str) -> Scene:
    scene = Scene(own, theirs, deck="5s", peeks=len(own.split()))
    return scene.play("draw", "discard", "claim seat 1 slot 0", "pass")


@pytest.mark.parametrize(
    ("bot", "own", "theirs", "choice"),
    [
        ("belief", "Ac 8c 2c", "5d 9d 9h", "give slot 1"),
        ("belief", "Ac 7c 2c", "5d 9d 9h", "pass"),
        ("apex", "Ac 3c 2c", "5d 9d 9h", "give slot 1"),
        ("belief", "Jo", "5d", "give slot 0"),
        ("apex", "Ac 2c", "5d 9d", "pass"),
        ("vortex", "Ac 2c", "5d 9d", "give slot 1"),
        ("vortex", "Ac 2c Ad", "5d 9d 9h", "pass"),
    ],
)
def test_the_worst_card_is_given_if_dear_or_to_stop_or_make_an_empty_hand(
    bot: str, own: str, theirs: str, choice: str
) -> None:
    assert giving(own, theirs).choice(bot) == choice


def after_an_opponent_keeps(own: str, deck: str) -> Scene:
    scene = Scene(own, "9d Td", "9h Th", deck=f"2s Qh {deck}").idle()
    return scene.play("draw", "keep in slot 1").pass_on()


def test_the_tracker_expects_a_kept_card_to_be_worth_two_and_a_half() -> None:
    scene = after_an_opponent_keeps("Ac 5c", "3s Js").idle().play("draw", "discard")
    assert scene.choice("apex:swap_delta=2.49") == "swap slot 1 with seat 1 slot 1"
    assert scene.choice("apex:swap_delta=2.51") == scene.choice("hammer") == "pass"


def test_the_trackers_mark_follows_a_swap() -> None:
    scene = after_an_opponent_keeps("Ac 5c", "Jc Js")
    scene.play("draw", "discard", "swap slot 0 with seat 1 slot 1").pass_on()
    assert scene.play("draw", "discard").choice("apex") == "swap slot 1 with seat 2 slot 0"


def test_the_tracker_believes_a_card_once_it_has_seen_it() -> None:
    scene = after_an_opponent_keeps("Ac 5c", "3s 4s Js")
    scene.play("draw", "discard", "claim seat 1 slot 1").pass_on()
    assert scene.play("draw", "discard").choice("apex") == "pass"


def test_the_tracker_moves_the_mean_of_a_call_but_not_its_variance() -> None:
    scene = Scene("Ac", "9d", deck="2s").idle().play("draw", "keep in slot 0").pass_on()
    risk = NormalDist().cdf(-(2.5 - 1) / math.sqrt(pvariance(unseen(1, 6, 2, 9))))
    assert scene.choice(f"apex:p_critical={risk * 1.01}") == "call gabo"
    assert scene.choice(f"apex:p_critical={risk * 0.99}") == "draw"


def test_beginner_misses_half_its_matches() -> None:
    scene = Scene("2c 5c", "3d 4d", deck="5s").play("draw", "discard")
    bot = cardlab.load_bot(scene.game, "beginner")
    assert 450 < sum(scene.choice(bot) == "pass" for _ in range(1000)) < 550


@pytest.mark.parametrize(("turns", "low", "high"), [(1, 70, 130), (5, 360, 460)])
def test_beginner_forgets_a_card_one_turn_in_ten(turns: int, low: int, high: int) -> None:
    scene = Scene("Ac", "9d", deck="Qs", pile="Qh")
    views = [scene.state.view(0)] + [scene.idle(2).state.view(0) for _ in range(turns - 1)]
    forgot = 0
    for seed in range(1000):
        bot = cardlab.load_bot(scene.game, "beginner", seed=seed)
        last = [bot.act(view) for view in views][-1]
        forgot += scene.game.action_name(last) != "call gabo"
    assert low < forgot < high


def forgetful(scene: Scene) -> cardlab.Bot:
    """Return a Beginner that has just started its turn, and so forgotten every card."""
    bot = cardlab.load_bot(scene.game, "beginner:forget=1,miss=0")
    scene.choice(bot)
    return bot


@pytest.mark.parametrize(("look", "choice"), [(0, "claim seat 0 slot 0"), (1, "pass")])
def test_beginner_knows_a_forgotten_card_once_it_looks_again(look: int, choice: str) -> None:
    scene = Scene("7c 2c", "3d 4d", deck="7s")
    bot = forgetful(scene)
    assert scene.play("draw", "discard", f"look at seat 0 slot {look}").choice(bot) == choice


@pytest.mark.parametrize(
    ("cards", "use"),
    [
        (("Jc", "Js"), "swap slot 0 with seat 1 slot 1"),
        (("Kd", "Ks"), "swap hands with seat 1"),
    ],
)
def test_a_swap_does_not_remind_beginner_of_a_card(cards: tuple[str, str], use: str) -> None:
    scene = Scene(f"{cards[0]} 2c", "3d 4d", deck=cards[1])
    bot = forgetful(scene)
    assert scene.play("draw", "discard", use).choice(bot) == "pass"
    assert scene.choice("heuristic").startswith("claim seat 1")


def test_an_opponents_look_does_not_remind_beginner_of_a_card() -> None:
    scene = Scene("9c 2c", "3d 4d", deck="As 9s")
    bot = forgetful(scene)
    scene.idle().play("draw", "discard", "look at seat 0 slot 0", "pass")
    assert [scene.choice(bot), scene.choice("heuristic")] == ["pass", "claim seat 0 slot 0"]


def test_beginner_starts_each_round_with_nothing_forgotten() -> None:
    scene = Scene("5c 2c", "3d 4d", deck="5s", max_rounds=2)
    scene.state = scene.game.start(decks={0: scene.top, 1: scene.top})
    bot = forgetful(scene)
    scene.play("call gabo").idle().play("draw", "discard", "pass")
    assert scene.choice(bot) == "claim seat 0 slot 0"


def test_beginner_starts_each_game_with_nothing_forgotten() -> None:
    scene = Scene("5c 2c", "3d 4d", deck="5s")
    bot = forgetful(scene)
    bot.on_end(scene.play("call gabo").idle().state.view(0))
    assert scene.restart(0).play("draw", "discard").choice(bot) == "claim seat 0 slot 0"


def test_always_draw_draws_and_keeps() -> None:
    turns = [choice for legal, choice in decisions("alwaysdraw") if legal & {"draw", "discard"}]
    assert {choice.split()[0] for choice in turns} == {"draw", "keep"}


def test_discard_only_always_takes() -> None:
    turns = [choice for legal, choice in decisions("discardonly") if "draw" in legal]
    assert {choice.split()[0] for choice in turns} == {"take"}


def test_match_hunter_claims_in_every_window() -> None:
    windows = [c for legal, c in decisions("matchhunter") if any("claim" in a for a in legal)]
    assert {choice.split()[0] for choice in windows} == {"claim"}
    all_known = Scene("2c", deck="5s").play("draw", "discard")
    assert all_known.choice("matchhunter") == "claim seat 0 slot 0"


def test_greedy_gabo_calls_far_above_the_threshold() -> None:
    assert Scene("6c 8c", "3d 4d").choice("greedygabo") == "call gabo"


def test_never_gabo_does_not_call_on_a_perfect_hand() -> None:
    assert Scene("Jo Jo", "3d 4d").choice("nevergabo") == "draw"


@pytest.mark.parametrize("card", ["6h", "7s", "8s", "9s", "Ts", "Js"])
def test_peek_hoarder_discards_every_seven_to_ten(card: str) -> None:
    scene = Scene("Kc 2c", "3d 4d", deck=card).play("draw")
    assert scene.choice("heuristic") == "keep in slot 0"
    assert scene.choice("peekhoarder") == ("discard" if card[0] in "789T" else "keep in slot 0")


ODD_SETTINGS = [
    {"players": 2, "hand": 1, "peeks": 0, "empty_hand_wins": False, "seeded_discard": False},
    {"players": 3, "hand": 2, "empty_hand_wins": False, "permanent_holes": False},
    {"players": 4, "hand": 12, "peeks": 12, "red_king": -25, "joker": 50},
    {"players": 5, "hand": 10, "peeks": 0, "call_threshold": 1000},
    {"players": 1, "hand": 1, "peeks": 1, "empty_hand_wins": False, "call_threshold": -50},
    {"players": 6, "hand": 8, "max_turns": 1, "target": 1},
]


@pytest.mark.slow
@pytest.mark.parametrize("settings", [*({"players": n} for n in range(1, 7)), *ODD_SETTINGS])
def test_every_bot_plays_without_error(settings: dict[str, Any]) -> None:
    size = {"max_rounds": 4} if cardlab.COMPILED else {"max_rounds": 2, "max_turns": 4}
    game = cardlab.load_game("gabo", **size | settings)
    for name in ROSTER:
        lineup = (name, "random", "apex")[: game.seats]
        for bots in {lineup, (name,)} if cardlab.COMPILED else {lineup}:
            result = cardlab.match(game, *bots, games=20 if cardlab.COMPILED else 1, workers=1)
            assert not any(result.errors), bots


@pytest.mark.slow
@pytest.mark.skipif(not cardlab.COMPILED, reason="plays 175,000 moves")
def test_apex_against_itself_resembles_an_independent_build_of_the_rules() -> None:
    game = cardlab.load_game("gabo")
    bot = cardlab.load_bot(game, "apex")
    games, moves, full_length = 100, 0, 0
    endings: Counter[str] = Counter()
    for deal in range(games):
        state = game.start(1, deal)
        while not state.is_over():
            number = state.round
            view = state.view(state.to_move())
            state.apply(bot.act(view))
            if state.is_over() or state.round > number:
                endings[ending(state, view.caller)] += 1
        moves += len(state.moves())
        full_length += state.round == 29
    rounds = endings.total()
    calls = endings["good call"] + endings["failed call"]
    assert rounds / games == pytest.approx(28, abs=2)
    assert moves / games == pytest.approx(1750, rel=0.15)
    assert calls / rounds == pytest.approx(0.94, abs=0.04)
    assert endings["good call"] / calls == pytest.approx(0.87, abs=0.05)
    assert endings["empty hand"] / rounds == pytest.approx(0.05, abs=0.03)
    assert full_length / games == pytest.approx(0.75, abs=0.17)


def ending(state: cardlab.State, caller: int) -> str:
    """Return how the round that has just been scored ended."""
    view = state.view(0)
    events = view.events() if state.is_over() else view.closing_events()
    if any(event.kind == "emptied_hand" for event in events):
        return "empty hand"
    if caller < 0:
        return "limit"
    points = [event.value for event in events if event.kind == "scored"]
    return "good call" if points[caller] == -10 else "failed call"


def test_a_bot_that_forgets_public_cards_misses_a_match_that_it_saw_taken() -> None:
    scene = Scene("9c Tc", "Qd Jd", pile="3s", deck="3h").play("take into slot 0").pass_on()
    scene.play("draw", "discard")
    choices = {}
    while "pass" in scene.legal():
        choices[scene.state.to_move()] = scene.choice("apex"), scene.choice("apex:public=false")
        scene.play("pass")
    claim = "claim seat 0 slot 0"
    assert choices == {0: (claim, claim), 1: (claim, "pass")}
