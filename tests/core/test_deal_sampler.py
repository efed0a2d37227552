"""`imagine` against an enumeration of the ways to place the physical cards."""

from collections import Counter
from itertools import combinations, permutations

from scipy.stats import chisquare
from toy_games import Scene, allows, deal_of

from cardlab import Rng


def assert_uniform(scene, seat, zones, unseen, fits=lambda *parts: True):
    """Compare imagined deals with every order of `unseen` over `zones` that `fits`."""
    sizes = [scene.table.size(scene.zone(name)) for name in zones]
    ordered = [scene.game.layout.ordered[scene.zone(name)] for name in zones]
    expected = Counter()
    for order in permutations(unseen):
        cards = iter(order)
        parts = ["".join(next(cards) for _ in range(size)) for size in sizes]
        if fits(*parts):
            pairs = zip(parts, ordered, strict=True)
            expected[tuple(p if fixed else "".join(sorted(p)) for p, fixed in pairs)] += 1
    view, rng, draws = scene.state.view(seat), Rng(0), 2500
    deals = (deal_of(view.imagine(rng)) for _ in range(draws))
    found = Counter(tuple("".join(deal[name]) for name in zones) for deal in deals)
    assert found.keys() == expected.keys()
    shares = [draws * ways / expected.total() for ways in expected.values()]
    assert chisquare([found[deal] for deal in expected], shares).pvalue > 0.001


def test_without_notes_every_deal_of_the_physical_cards_is_as_likely():
    scene = Scene("C", pack="AAABBC")
    scene.deal("hand[0]")
    scene.deal("hand[1]", 2)
    assert_uniform(scene, 0, ["hand[1]", "deck"], "AAABB")


def test_reshuffled_discards_are_in_the_deck_or_were_drawn_from_it():
    scene = Scene("ABCDE", pack="ABCDE")
    scene.deal("pile", 2)
    scene.deal("hand[1]", 2)
    scene.deal("deck", 2, source="pile")
    scene.table.shuffle(0)
    scene.deal("hand[2]")
    assert_uniform(
        scene, 0, ["hand[1]", "hand[2]", "deck"], "ABCDE", lambda a, *_: not set(a) & set("AB")
    )


def test_a_reshuffled_card_leaves_its_twin_free_to_be_anywhere():
    scene = Scene("ABC", pack="AABCD")
    scene.deal("pile")
    scene.deal("hand[1]", 2)
    scene.deal("deck", source="pile")
    scene.table.shuffle(0)
    view, rng = scene.state.view(0), Rng(0)
    held = Counter("".join(deal_of(view.imagine(rng))["hand[1]"]) for _ in range(1800))
    assert held.keys() == {"".join(pair) for pair in combinations("ABCD", 2)}
    assert chisquare(list(held.values())).pvalue > 0.001


def test_overlapping_voids_are_honoured_without_bias():
    scene = Scene("CDAE")
    scene.deal("hand[1]", 2)
    scene.deal("hand[2]", 2)
    scene.rule_out("hand[1]", "AB")
    scene.rule_out("hand[2]", "BC")
    assert_uniform(
        scene,
        0,
        ["hand[1]", "hand[2]", "deck"],
        "ABCDEF",
        lambda a, b, _: not set(a) & set("AB") and not set(b) & set("BC"),
    )


def test_a_void_does_not_bind_a_card_drawn_afterwards():
    scene = Scene("CA", pack="ABCDE")
    scene.deal("hand[1]")
    scene.rule_out("hand[1]", "AB")
    scene.deal("hand[1]")
    assert_uniform(scene, 0, ["hand[1]", "deck"], "ABCDE", lambda hand, _: hand[0] not in "AB")


def test_after_a_face_down_pass_a_known_card_is_in_either_hand():
    scene = Scene("ABC", pack="ABCDE")
    scene.deal("hand[1]", 3)
    scene.table.show_all(scene.place("A", "hand[1]"))
    scene.move("B", "hand[1]", "hand[2]")
    assert_uniform(scene, 0, ["hand[1]", "hand[2]", "deck"], "ABCDE", lambda a, b, _: "A" in a + b)


def test_what_another_seat_has_seen_is_kept():
    scene = Scene("AB")
    scene.deal("slots[0]", 2)
    scene.table.show(scene.place("B", "slots[0]"), 1)
    rng, faces = Rng(0), set()
    for _ in range(60):
        imagined = scene.state.view(0).imagine(rng)
        second = imagined.table.cards(scene.zone("slots[0]"))[1]
        assert imagined.view(1).cards("slots", 0) == [-1, second]
        faces.add(second)
    assert faces == set(range(6))


def test_ruling_out_nothing_does_not_spoil_a_later_note():
    scene = Scene("A")
    scene.deal("pile")
    scene.rule_out("deck", "")
    scene.deal("deck", source="pile")
    scene.table.shuffle(0)
    assert allows(scene.state.view(0), deal_of(scene.state))


def test_with_more_notes_than_a_view_holds_the_true_deal_still_fits():
    scene = Scene("AB", pack="ABCDEFGHIJK")
    scene.deal("hand[1]")
    scene.deal("pile")
    for pair in combinations("CDEFGHIJK", 2):
        scene.rule_out("hand[1]", pair)
    scene.deal("deck", source="pile")
    scene.table.shuffle(0)
    view = scene.state.view(0)
    assert len(view.to_dict()["notes"]) == 30
    assert allows(view, deal_of(scene.state))
    assert "B" in deal_of(view.imagine(Rng(0)))["deck"]
