"""Turns, abilities, calls, scoring and limits, each from a stacked deck."""

from __future__ import annotations

import pytest
from gabo_scenes import Scene, action_numbers, zone

import cardlab

HANDS = ("Ac 2c 3c 4c", "5d 6d 7d 8d", "9h Th Jh Qh")


def test_a_seat_is_dealt_four_cards_and_sees_two() -> None:
    scene = Scene(*HANDS[:2])
    assert [scene.sees(0, 0), scene.sees(0, 1)] == ["Ac 2c ? ?", "? ? ? ?"]
    assert [scene.sees(1, 0), scene.sees(1, 1)] == ["? ? ? ?", "5d 6d ? ?"]
    assert zone(scene.state, "pile") == ["6s"]
    assert len(zone(scene.state, "deck")) == 54 - 8 - 1


def test_there_is_nothing_to_take_from_an_unseeded_pile() -> None:
    assert Scene(*HANDS, seeded_discard=False).legal() == {"draw", "call gabo"}


@pytest.mark.parametrize(("deal", "starters"), [(0, [0, 1, 2, 0]), (5, [2, 0, 1, 2])])
def test_the_start_moves_on_with_each_deal_and_round(deal: int, starters: list[int]) -> None:
    scene = Scene(*HANDS, max_rounds=5, target=1000)
    scene.state = scene.game.start(deal=deal)
    for starter in starters:
        assert scene.state.to_move() == starter
        scene.play("call gabo").idle(2)


def test_a_kept_card_replaces_another_and_stays_secret() -> None:
    scene = Scene(*HANDS[:2], deck="Qs").play("draw", "keep in slot 2")
    assert [scene.sees(0, 0), scene.sees(1, 0)] == ["Ac 2c Qs ?", "? ? ? ?"]
    assert scene.top_discard() == "3c"


def test_a_taken_card_is_known_to_everyone() -> None:
    scene = Scene(*HANDS).play("take into slot 3")
    assert [scene.sees(seat, 0) for seat in (1, 2)] == ["? ? ? 6s"] * 2
    assert zone(scene.state, "pile") == ["4c"]


@pytest.mark.parametrize("card", ["7s", "8s"])
def test_a_seven_or_eight_shows_a_card_of_ones_own(card: str) -> None:
    scene = Scene(*HANDS[:2], deck=card).play("draw", "discard")
    assert scene.legal() == {"pass", *(f"look at seat 0 slot {slot}" for slot in range(4))}
    scene.play("look at seat 0 slot 3")
    assert [scene.sees(0, 0), scene.sees(1, 0)] == ["Ac 2c ? 4c", "? ? ? ?"]


@pytest.mark.parametrize("card", ["9s", "Ts"])
def test_a_nine_or_ten_shows_an_opponents_card(card: str) -> None:
    scene = Scene(*HANDS, deck=card).play("draw", "discard")
    looks = {f"look at seat {seat} slot {slot}" for seat in (1, 2) for slot in range(4)}
    assert scene.legal() == {"pass", *looks}
    scene.play("look at seat 2 slot 2")
    assert [scene.sees(seat, 2) for seat in range(3)] == ["? ? Jh ?", "? ? ? ?", "9h Th ? ?"]


@pytest.mark.parametrize("card", ["Js", "Qs"])
def test_a_jack_or_queen_swaps_two_cards_unseen_and_knowledge_follows(card: str) -> None:
    scene = Scene(*HANDS[:2], deck=card).play("draw", "discard", "swap slot 0 with seat 1 slot 1")
    assert [scene.hand(0), scene.hand(1)] == ["6d 2c 3c 4c", "5d Ac 7d 8d"]
    assert [scene.sees(0, 0), scene.sees(0, 1)] == ["? 2c ? ?", "? Ac ? ?"]
    assert [scene.sees(1, 0), scene.sees(1, 1)] == ["6d ? ? ?", "5d ? ? ?"]


@pytest.mark.parametrize("card", ["Kc", "Ks"])
def test_a_black_king_swaps_hands_unseen_holes_and_all(card: str) -> None:
    scene = Scene(*HANDS[:2], deck=f"As {card}")
    scene.play("draw", "discard", "claim seat 0 slot 0", "pass")
    scene.play("draw", "discard", "swap hands with seat 0")
    assert [scene.hand(0), scene.hand(1)] == ["5d 6d 7d 8d", "- 2c 3c 4c"]
    assert [scene.sees(0, 0), scene.sees(0, 1)] == ["? ? ? ?", "- 2c ? ?"]


@pytest.mark.parametrize("card", ["As", "6h", "Kd", "Kh", "Jo"])
def test_other_cards_have_no_ability(card: str) -> None:
    assert "claim seat 0 slot 0" in Scene(*HANDS, deck=card).play("draw", "discard").legal()


@pytest.mark.parametrize("moves", [["draw", "keep in slot 0"], ["take into slot 0"]])
def test_a_card_discarded_from_a_slot_has_no_ability(moves: list[str]) -> None:
    assert "claim seat 0 slot 0" in Scene("7c 2c", "3c 4c").play(*moves).legal()


@pytest.mark.parametrize("card", ["9s", "Js", "Ks"])
def test_a_lone_seat_has_nobody_to_spy_on_or_swap_with(card: str) -> None:
    scene = Scene("Ac", deck=card).play("draw", "discard")
    assert scene.legal() == {"pass", "claim seat 0 slot 0"}


def test_a_call_opens_no_window_and_gives_each_other_seat_one_turn() -> None:
    scene = Scene("Ac", "5d", "9h").idle().play("call gabo")
    for seat in (2, 0):
        assert scene.state.to_move() == seat
        assert scene.legal() == {"draw", "take into slot 0"}
        scene.idle()
    assert scene.state.is_over()


@pytest.mark.parametrize(
    ("card", "uses"),
    [
        ("Js", {"swap slot 0 with seat 2 slot 0"}),
        ("Ks", {"swap hands with seat 2"}),
        ("9s", {"look at seat 0 slot 0", "look at seat 2 slot 0"}),
        ("As", {"claim seat 1 slot 0", "claim seat 2 slot 0"}),
    ],
)
def test_the_callers_slots_may_only_be_looked_at(card: str, uses: set[str]) -> None:
    scene = Scene("Ac", "5d", "9h", deck=card).play("call gabo", "draw", "discard")
    assert scene.legal() == {"pass", *uses}


def test_the_caller_is_not_asked_for_a_claim() -> None:
    scene = Scene("Ac", "5d", "9h", deck="As").play("call gabo", "draw", "discard", "pass", "pass")
    assert (scene.state.to_move(), scene.legal()) == (2, {"draw", "take into slot 0"})


@pytest.mark.parametrize(
    ("hands", "settings", "scores"),
    [
        (("2c 3c", "2d 4d"), {}, [-10, 6]),
        (("2c 4c", "Td Jd"), {}, [21, 21]),
        (("2c 4c", "Qd Kc"), {"call_threshold": 6}, [-10, 25]),
        (("2c 3c", "Ad 4d"), {}, [20, 5]),
        (("2c 3c", "9d 9h", "Kd Jo"), {}, [20, 18, 0]),
        (("Kh Jo", "Ks Ad"), {"red_king": -2, "joker": 9}, [22, 14]),
        (("2c 3c",), {}, [-10]),
        (("2c 4c",), {}, [21]),
    ],
)
def test_a_call_needs_the_threshold_and_the_strictly_lowest_total(
    hands: tuple[str, ...], settings: dict[str, int], scores: list[int]
) -> None:
    assert Scene(*hands, **settings).play("call gabo").idle(len(hands) - 1).scores() == scores


def test_a_payoff_is_the_others_mean_less_ones_own_and_equal_scores_share_a_place() -> None:
    state = Scene("Ac", "7c", "7d", "Tc").play("call gabo").idle(3).state
    assert state.payoffs() == pytest.approx([8 + 10, 7 / 3 - 7, 7 / 3 - 7, 4 / 3 - 10])
    assert state.ranks() == [1, 2, 2, 4]


def test_a_lone_seats_payoff_is_minus_its_score() -> None:
    assert Scene("9c").play("call gabo").state.payoffs() == [-24]


@pytest.mark.parametrize(("target", "over"), [(24, True), (25, False)])
def test_the_game_ends_once_a_score_reaches_the_target(target: int, over: bool) -> None:
    assert Scene("9c", target=target, max_rounds=9).play("call gabo").state.is_over() == over


def test_the_turn_limit_scores_every_total() -> None:
    scene = Scene("Ac", "9d", max_turns=3).idle(5)
    assert not scene.state.is_over()
    assert scene.idle().scores() == [1, 9]


def test_a_call_on_the_last_turn_outlasts_the_turn_limit() -> None:
    scene = Scene("9d", "Ac", "5d", max_turns=1).idle().play("call gabo").idle()
    assert not scene.state.is_over()
    assert scene.idle().scores() == [9, -10, 5]


def test_an_empty_hand_wins_at_once() -> None:
    scene = Scene("5c", "Jo", deck="5s").play("draw", "discard", "claim seat 0 slot 0", "pass")
    assert scene.scores() == [-10, 0]


def test_an_empty_hand_voids_a_call() -> None:
    scene = Scene("Ac", "5c", "9d", deck="5s").play("call gabo", "draw", "discard")
    assert scene.play("claim seat 1 slot 0", "pass").scores() == [1, -10, 9]


@pytest.mark.parametrize(("gift", "scores"), [("pass", [9, -10]), ("give slot 0", [-10, 9])])
def test_an_empty_hand_is_judged_after_the_gift(gift: str, scores: list[int]) -> None:
    scene = Scene("9c", "5c", deck="5s").play("draw", "discard", "claim seat 1 slot 0", "pass")
    assert scene.play(gift).scores() == scores


def test_an_empty_hand_that_does_not_win_may_draw_and_discard_or_call() -> None:
    scene = Scene("5c", "Ac", deck="5s 2s 3s 4s", empty_hand_wins=False)
    scene.play("draw", "discard", "claim seat 0 slot 0", "pass").idle()
    assert scene.legal() == {"draw", "call gabo"}
    assert scene.play("draw").legal() == {"discard"}
    assert scene.play("discard").pass_on().idle().play("call gabo").idle().scores() == [-10, 1]


def test_an_empty_deck_is_rebuilt_from_all_the_discards_but_the_top_one() -> None:
    scene = Scene(*HANDS[:2]).idle(45)
    *buried, top = zone(scene.state, "pile")
    scene.play("draw")
    rebuilt = zone(scene.state, "deck") + zone(scene.state, "drawn")
    assert zone(scene.state, "pile") == [top]
    assert sorted(rebuilt) == sorted(buried)
    assert rebuilt not in (buried, buried[::-1])
    assert set(scene.state.view(0).cards("deck")) == {cardlab.HIDDEN}


def test_imagine_puts_reshuffled_cards_only_in_the_deck_and_places_filled_from_it() -> None:
    scene = Scene(*HANDS[:2]).idle(45).play("draw", "keep in slot 0").pass_on()
    view = scene.state.view(0)
    kept, dealt = set(), set()
    for seed in range(60):
        imagined = scene.game.imagine(view, cardlab.Rng(seed))
        first, *others = zone(imagined, "slots", 1)
        kept.add(first)
        dealt.update(others)
    assert dealt == {"3c", "4c", "6d", "7d", "8d"}
    assert len(kept) > 20
    assert not kept & dealt


def test_events_name_a_card_only_to_the_seats_that_saw_it() -> None:
    scene = Scene("Ac", "5d", "9h", deck="9s 2s").play("draw", "discard", "look at seat 2 slot 0")
    scene.pass_on().play("draw", "keep in slot 0")
    assert scene.heard(0, "drew", "kept", "looked", "discarded") == [
        ("looked", 0, "Ac"),
        ("looked", 1, "?"),
        ("looked", 2, "?"),
        ("drew", 0, "9s"),
        ("discarded", 0, "9s"),
        ("looked", 0, "9h"),
        ("drew", 1, "?"),
        ("kept", 1, "?"),
        ("discarded", 1, "5d"),
    ]
    assert scene.heard(1, "kept", "looked")[-2:] == [("looked", 0, "?"), ("kept", 1, "2s")]


def test_everyone_hears_which_slots_were_looked_at_swapped_and_replaced() -> None:
    scene = Scene(*HANDS, deck="7s Js").play("draw", "discard", "look at seat 0 slot 3").pass_on()
    scene.play("draw", "discard", "swap slot 2 with seat 0 slot 1").pass_on()
    scene.play("draw", "keep in slot 1")
    table = scene.state.table

    def place(seat: int, slot: int) -> int:
        return table.place(table.zone("slots", seat), slot)

    for viewer in range(3):
        last = {event.kind: event for event in scene.state.view(viewer).events()}
        assert last["looked"].source == place(0, 3)
        assert (last["swapped"].source, last["swapped"].target) == (place(1, 2), place(0, 1))
        assert last["kept"].target == place(2, 1)


def test_the_next_round_opens_with_the_last_ones_cards_and_scores() -> None:
    scene = Scene("Ac", "9d", max_rounds=2).play("call gabo").idle()
    closing = scene.state.view(1).closing_events()
    shown = [scene.game.card_name(event.card) for event in closing if event.kind == "revealed"]
    assert shown == ["Ac", "9d"]
    assert [event.value for event in closing if event.kind == "scored"] == [-10, 9]


CALLED = ("call gabo", "draw", "discard")


@pytest.mark.parametrize(
    ("deck", "moves", "action", "reason"),
    [
        ("", (), "discard", "a turn starts with"),
        ("", (), "take into slot 4", "holds no card"),
        ("", ("call gabo",), "call gabo", "called already"),
        ("", ("draw",), "draw", "kept or discarded"),
        ("", ("draw",), "keep in slot 9", "holds no card"),
        ("7s", ("draw", "discard"), "look at seat 1 slot 0", "your own"),
        ("9s", ("draw", "discard"), "look at seat 0 slot 0", "an opponent's"),
        ("9s", ("draw", "discard"), "look at seat 3 slot 0", "no such seat"),
        ("Js", ("draw", "discard"), "swap slot 0 with seat 0 slot 1", "an opponent's"),
        ("Ks", ("draw", "discard"), "swap hands with seat 0", "an opponent"),
        ("As", ("draw", "discard"), "draw", "claim or pass"),
        ("Js", CALLED, "swap slot 0 with seat 0 slot 0", "locked"),
        ("Ks", CALLED, "swap hands with seat 0", "locked"),
        ("As", CALLED, "claim seat 0 slot 0", "locked"),
        ("5s", ("draw", "discard", "claim seat 1 slot 0", "pass", "pass"), "draw", "give a card"),
    ],
)
def test_a_refusal_gives_its_reason_and_changes_nothing(
    deck: str, moves: tuple[str, ...], action: str, reason: str
) -> None:
    state = Scene(*HANDS, deck=deck).play(*moves).state
    before = state.moves(), [state.view(seat).key() for seat in range(3)]
    with pytest.raises(cardlab.IllegalAction, match=f"cannot play {action}: .*{reason}"):
        state.apply(action_numbers()[action])
    assert (state.moves(), [state.view(seat).key() for seat in range(3)]) == before


def test_a_take_from_an_empty_pile_is_refused() -> None:
    with pytest.raises(cardlab.IllegalAction, match="pile is empty"):
        Scene(*HANDS, seeded_discard=False).play("take into slot 0")


def test_a_number_past_the_last_action_is_refused() -> None:
    state = Scene(*HANDS, deck="Js").play("draw", "discard").state
    with pytest.raises(cardlab.IllegalAction, match="no such action"):
        state.apply(len(action_numbers()))
