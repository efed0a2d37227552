"""Who sees what, one operation at a time."""

import pytest
from toy_games import Scene

from cardlab import HIDDEN, Card, RulesError, Zone
from cardlab.core.layout import Layout
from cardlab.formats.view_text import event_text


def test_a_hand_is_sorted_for_its_owner_and_a_count_for_others():
    scene = Scene("CAB")
    scene.deal("hand[0]", 3)
    assert [scene.sees(seat, "hand[0]") for seat in range(3)] == ["ABC", "???", "???"]


def test_a_known_card_in_a_hand_comes_first_whatever_its_rank():
    scene = Scene("CAE")
    scene.deal("pile")
    scene.deal("hand[0]", 2)
    scene.move("C", "pile", "hand[0]")
    assert scene.sees(1, "hand[0]") == "C??"


def test_knowledge_follows_a_card_between_ordered_zones():
    scene = Scene("ABCD")
    scene.deal("slots[0]", 2)
    scene.deal("slots[1]", 2)
    scene.table.show(scene.place("A", "slots[0]"), 2)
    scene.table.set_tag(scene.place("A", "slots[0]"), 5)
    scene.table.exchange(scene.place("A", "slots[0]"), scene.place("D", "slots[1]"))
    assert [scene.sees(2, "slots[0]"), scene.sees(2, "slots[1]")] == ["??", "?A"]
    assert scene.state.view(0).to_dict()["zones"]["slots[1]"] == [
        {"card": None, "seen_by": []},
        {"card": None, "seen_by": [2], "tag": 5},
    ]


def test_a_hole_stays_until_it_is_filled():
    scene = Scene("ABC")
    scene.deal("slots[0]", 2)
    hole = scene.place("A", "slots[0]")
    scene.move("A", "slots[0]", "pile")
    assert scene.sees(1, "slots[0]") == "-?"
    scene.table.fill(scene.place("A", "pile"), hole)
    assert scene.sees(1, "slots[0]") == "A?"


def test_of_equal_faces_the_known_one_leaves_first():
    scene = Scene("AAB", pack="AABC")
    scene.deal("hand[0]")
    scene.deal("pile")
    scene.deal("hand[0]")
    scene.move("A", "pile", "hand[0]")
    scene.move("A", "hand[0]", "pile")
    assert scene.sees(1, "hand[0]") == "??"


def test_an_owner_knows_that_a_card_passed_to_it_is_the_one_taken_to_have_left():
    scene = Scene("AA", pack="AABC")
    scene.deal("hand[0]")
    scene.deal("hand[1]")
    scene.move("A", "hand[1]", "hand[0]")
    assert scene.watchers(0, "hand[0]") == [[0], [0, 1]]
    scene.move("A", "hand[0]", "pile")
    assert scene.sees(1, "hand[0]") == "?"
    assert scene.watchers(0, "hand[0]") == [[0]]


def test_a_face_down_pass_hides_a_known_card_from_the_third_seat_alone():
    scene = Scene("ABC")
    scene.deal("hand[0]", 3)
    scene.table.show_all(scene.place("A", "hand[0]"))
    scene.move("B", "hand[0]", "hand[1]")
    assert [scene.sees(seat, "hand[0]") for seat in range(3)] == ["AC", "A?", "??"]
    assert [scene.sees(seat, "hand[1]") for seat in range(3)] == ["B", "B", "?"]
    assert scene.watchers(0, "hand[0]") == [[0, 1], [0]]
    assert scene.state.view(2).to_dict()["notes"] == [{"among": ["A"]}]


@pytest.mark.parametrize("top", ["AB", "BA"])
def test_seeing_a_hand_does_not_tell_which_card_a_third_seat_passed_to_it(top):
    scene = Scene(top)
    scene.deal("hand[0]")
    scene.deal("hand[1]")
    scene.deal("hand[1]", source="hand[0]")
    scene.table.show_zone(scene.zone("hand[1]"), 2)
    assert scene.watchers(2, "hand[1]") == [[1, 2], [1, 2]]


def test_a_shuffle_leaves_which_cards_known_but_not_where():
    scene = Scene("AB")
    scene.deal("pile", 2)
    scene.deal("deck", 2, source="pile")
    assert scene.sees(0, "deck") == "????BA"
    scene.table.shuffle(0)
    assert scene.sees(0, "deck") == "??????"
    assert scene.state.view(0).to_dict()["notes"] == [{"among": ["A", "B"]}]


def test_seats_that_exchange_hands_know_both():
    scene = Scene("ABC")
    scene.deal("hand[0]", 2)
    scene.deal("hand[1]")
    scene.table.exchange_zones(scene.zone("hand[0]"), scene.zone("hand[1]"))
    seen = [(scene.sees(seat, "hand[0]"), scene.sees(seat, "hand[1]")) for seat in range(3)]
    assert seen == [("C", "AB"), ("C", "AB"), ("?", "??")]


def test_an_event_names_its_card_to_witnesses_and_a_place_in_a_hand_to_nobody():
    scene = Scene("ABC")
    scene.deal("hand[0]", 3)
    scene.move("C", "hand[0]", "hand[1]")
    events = [scene.state.view(seat).events()[-1] for seat in range(3)]
    assert [event.card for event in events] == [2, 2, HIDDEN]
    assert {event.source for event in events} == {scene.table.place(scene.zone("hand[0]"), 0)}
    assert event_text(scene.game, events[2]) == "moved ?? (hand[0] to hand[1])"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda s: s.deal("deck", source="pile"), "pile is empty"),
        (lambda s: s.move("B", "hand[0]", "pile"), r"hand\[0\] does not hold B"),
        (lambda s: s.table.shuffle(s.zone("hand[0]")), "unordered"),
        (lambda s: s.table.exchange(0, s.place("A", "hand[0]")), "unordered"),
        (lambda s: s.table.exchange_zones(0, s.zone("hand[0]")), "not alike"),
        (lambda s: s.table.fill(0, 1), "not a hole"),
        (lambda s: s.table.show(0, 3), "no seat 3"),
        (lambda s: s.table.zone("hand", 3), "no zone 'hand' for seat 3"),
        (lambda s: s.rule_out("hand[0]", "AB"), "holds A"),
    ],
)
def test_an_impossible_operation_is_refused_and_changes_nothing(mistake, message):
    scene = Scene("A")
    scene.deal("hand[0]")
    before = scene.state.view(1).to_json()
    with pytest.raises(RulesError, match=message):
        mistake(scene)
    assert scene.state.view(1).to_json() == before


@pytest.mark.parametrize(
    ("cards", "zones", "message"),
    [
        ([], [Zone("deck")], "1 to 250 cards"),
        ([Card("A", copies=251)], [Zone("deck")], "1 to 250 cards"),
        ([Card("A"), Card("A")], [Zone("deck")], "copies"),
        ([Card("A")], [Zone("deck"), Zone("deck")], "share a name"),
        ([Card("A")], [Zone("hand", "owner")], "first zone is the deck"),
    ],
)
def test_bad_declarations_are_refused(cards, zones, message):
    with pytest.raises(RulesError, match=message):
        Layout(cards, zones, 2)


def test_a_zone_with_an_unknown_seen_by_is_refused():
    with pytest.raises(RulesError, match="seen_by"):
        Zone("hand", "me")
