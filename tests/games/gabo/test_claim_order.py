"""The match window: its secrecy, the order of its claims, and what they win or cost."""

from __future__ import annotations

from collections import Counter

import pytest
from gabo_scenes import Scene

import cardlab
from cardlab.games.gabo.claim_order import bot_reaction_ms

FIVES = ("5c 2c 3c", "5d 2d 3d", "5h 2h 3h")


def window(*hands: str, deck: str = "5s 9c 9d", **settings: object) -> Scene:
    return Scene(*hands, deck=deck, **settings).play("draw", "discard")


def winners(scene: Scene, claims: list[tuple[str, int | None]], trials: int) -> Counter[int | None]:
    """Count who matches, when the seats make these claims in turn at these reaction times."""
    counts: Counter[int | None] = Counter()
    for seed in range(trials):
        scene.restart(seed).play("draw", "discard")
        for claim, ms in claims:
            scene.play(claim, ms=ms)
        counts[scene.heard(0, "matched")[0][1]] += 1
    return counts


def own_claims(*times: int | None) -> list[tuple[str, int | None]]:
    return [(f"claim seat {seat} slot 0", ms) for seat, ms in enumerate(times)]


def test_a_right_claim_discards_the_card_and_leaves_a_hole() -> None:
    scene = window(*FIVES).play("pass", "claim seat 1 slot 0", "pass")
    assert (scene.hand(1), scene.top_discard()) == ("- 2d 3d", "5d")
    assert "draw" in scene.legal()


@pytest.mark.parametrize(("held", "discarded"), [("Kd", "Kh"), ("Kc", "Kh"), ("Jo", "Jo")])
def test_kings_share_a_rank_and_so_do_jokers(held: str, discarded: str) -> None:
    assert window(f"{held} 2c", deck=discarded).play("claim seat 0 slot 0").hand(0) == "- 2c"


def test_a_joker_does_not_match_a_red_king_of_the_same_value() -> None:
    assert window("Jo 2c", deck="Kh 9c").play("claim seat 0 slot 0").hand(0) == "Jo 2c 9c"


def test_a_wrong_claim_shows_the_card_and_costs_an_unseen_one() -> None:
    scene = window(*FIVES).play("claim seat 1 slot 2", "pass", "pass")
    assert [scene.hand(0), scene.hand(1)] == ["5c 2c 3c 9c", "5d 2d 3d"]
    assert [scene.sees(0, 0), scene.sees(2, 1)] == ["5c 2c ? ?", "? ? 3d"]


def test_a_wrong_claim_costs_only_if_it_comes_before_the_right_one() -> None:
    scene = window(*FIVES).play("claim seat 0 slot 1", ms=900).play("claim seat 1 slot 0", ms=600)
    scene.play("claim seat 2 slot 1", ms=300)
    assert [scene.hand(seat) for seat in range(3)] == ["5c 2c 3c", "- 2d 3d", "5h 2h 3h 9c"]


@pytest.mark.parametrize(("permanent", "hand"), [(True, "- 2d 3d 3c"), (False, "3c 2d 3d")])
def test_a_gift_is_seen_by_all_and_fills_no_permanent_hole(permanent: bool, hand: str) -> None:
    scene = window(*FIVES, permanent_holes=permanent)
    scene.play("claim seat 1 slot 0", "pass", "pass", "give slot 2")
    assert [scene.hand(0), scene.hand(1)] == ["5c 2c -", hand]
    assert all("3c" in scene.sees(seat, 1) for seat in range(3))


@pytest.mark.parametrize(("permanent", "hand"), [(True, "- 2c 3c 9c"), (False, "9c 2c 3c")])
def test_a_penalty_fills_no_permanent_hole(permanent: bool, hand: str) -> None:
    scene = window(FIVES[0], deck="5s As 9c", permanent_holes=permanent)
    scene.play("claim seat 0 slot 0", "draw", "discard", "claim seat 0 slot 1")
    assert scene.hand(0) == hand


def test_a_seat_with_twelve_cards_is_not_asked() -> None:
    ranks = "A23456789TJ"
    scene = window(*(" ".join(rank + suit for rank in ranks) for suit in "cd"), deck="Kh Qh Kd")
    scene.play("claim seat 0 slot 0", "pass", "draw", "discard", "pass")
    assert len(scene.hand(0).split()) == 12
    assert scene.state.to_move() == 0
    assert "draw" in scene.legal()


def test_no_view_shows_a_choice_until_the_window_resolves() -> None:
    views = set()
    for first, ms in [("pass", None), ("claim seat 0 slot 0", 10), ("claim seat 2 slot 2", None)]:
        state = window(*FIVES).play(first, ms=ms).play("pass").state
        views.add(tuple((state.view(s).to_json(), state.view(s).key()) for s in range(3)))
    assert len(views) == 1


@pytest.mark.parametrize("late", ["claim seat 1 slot 0", "claim seat 1 slot 2"])
def test_a_lapsed_claim_looks_to_others_like_a_pass(late: str) -> None:
    lapsed, passed = (
        window(*FIVES).play("claim seat 0 slot 0", ms=100).play(second, "pass", ms=900)
        for second in (late, "pass")
    )
    for seat in (0, 2):
        assert lapsed.state.view(seat).to_json() == passed.state.view(seat).to_json()
        assert lapsed.state.view(seat).key() == passed.state.view(seat).key()
    assert lapsed.heard(1, "lapsed") == [("lapsed", 1, None)]


def test_imagine_draws_earlier_choices_afresh() -> None:
    def outcomes(first: str) -> list[str]:
        scene = window(*FIVES[:2]).play(first)
        view = scene.state.view(1)
        hands = []
        for seed in range(150):
            scene.state = scene.game.imagine(view, cardlab.Rng(seed))
            hands.append(scene.play("pass").hand(0))
        return hands

    after_a_claim = outcomes("claim seat 0 slot 0")
    assert after_a_claim == outcomes("pass")
    assert 0 < sum("-" in hand for hand in after_a_claim) < 50


def test_imagine_gives_the_caller_no_claim() -> None:
    scene = Scene(*FIVES, deck="As 5s").play("take into slot 0").pass_on().play("call gabo")
    scene.idle().play("draw", "keep in slot 1", "pass")
    view = scene.state.view(2)
    for seed in range(400):
        scene.state = scene.game.imagine(view, cardlab.Rng(seed))
        scene.play("pass")
        assert all(seat != 1 for _, seat, _ in scene.heard(1, "matched", "missed", "lapsed"))


def test_claims_within_80_ms_of_the_earliest_are_equally_likely() -> None:
    counts = winners(Scene(*FIVES, deck="5s"), own_claims(500, 580, 540), 600)
    assert all(160 < counts[seat] < 240 for seat in range(3))


def test_a_tie_does_not_chain_beyond_80_ms_from_the_earliest() -> None:
    counts = winners(Scene(*FIVES, deck="5s"), own_claims(581, 500, 560), 200)
    assert counts[0] == 0
    assert 70 < counts[1] < 130


def test_a_tie_is_measured_again_from_the_earliest_claim_left() -> None:
    claims = [("claim seat 0 slot 1", 100), *own_claims(None, 500, 570)[1:]]
    assert 70 < winners(Scene(*FIVES, deck="5s"), claims, 200)[2] < 130


@pytest.mark.parametrize(("seen", "low", "high"), [(True, 500, 800), (False, 1000, 1400)])
def test_a_bots_reaction_spans_its_range(seen: bool, low: int, high: int) -> None:
    rng = cardlab.Rng(1)
    times = [bot_reaction_ms(seen, rng) for _ in range(2000)]
    assert low <= min(times) < low + 5
    assert high - 5 < max(times) <= high


@pytest.mark.parametrize(
    ("peeks", "person_ms", "faster"),
    [(1, 419, {1}), (1, 650, {0, 1}), (1, 881, {0}), (0, 919, {1}), (0, 1481, {0})],
)
def test_a_bot_is_quicker_over_a_card_that_it_has_seen(
    peeks: int, person_ms: int, faster: set[int]
) -> None:
    scene = Scene(*FIVES[:2], deck="5s", peeks=peeks)
    assert set(winners(scene, own_claims(None, person_ms), 60)) == faster


def test_a_measured_reaction_is_stored_and_replays() -> None:
    scene = window(*FIVES[:2]).play("claim seat 0 slot 0").play("claim seat 1 slot 0", ms=0)
    moves = scene.state.moves()
    assert [ms for _, ms in moves] == [None, None, None, 0]
    scene.restart(0)
    for move in moves:
        scene.state.apply(*move)
    assert [scene.hand(0), scene.hand(1)] == ["5c 2c 3c", "- 2d 3d"]


def test_a_copy_keeps_the_claims_made_so_far() -> None:
    scene = window(*FIVES[:2]).play("claim seat 0 slot 0")
    scene.state = scene.state.copy()
    assert scene.play("pass").hand(0) == "- 2c 3c"
