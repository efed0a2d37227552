"""A seat sees what lies in its zone once a move is over, and not what only passed through."""

import contextlib
import random
from collections import Counter

import pytest
from toy_games import Sandbox, Scene, allows, deal_of, meddle

from cardlab import COMPILED, HIDDEN, RulesError, State
from cardlab.core.view_cache import ViewCache

SCRIPTS = range(300 if COMPILED else 30)


@contextlib.contextmanager
def one_move(table):
    table.begin_move()
    yield
    table.end_move()


def dealt(top, kind="hand", each=2, players=4):
    scene = Scene(top, players=players, pack="".join(sorted(top)))
    for seat in range(players):
        scene.deal(f"{kind}[{seat}]", each)
    return scene, [scene.zone(f"{kind}[{seat}]") for seat in range(players)]


def mentioned(state, seat):
    """Return every card that a seat's view names, in its zones, its notes or its events."""
    view = state.view(seat).to_dict()
    places = [place for zone in view["zones"].values() for place in zone if place]
    found = {item.get("card") for item in places + view["events"] + view["closing_events"]}
    found |= {card for note in view["notes"] for card in note.get("among", [])}
    return "".join(sorted(found - {None}))


def by_exchanging_zones(table, zones):
    for zone in zones[1:]:
        table.exchange_zones(zones[0], zone)


def by_exchanging_cards(table, zones):
    for zone in zones[1:]:
        for index in range(2):
            table.exchange(table.place(zones[0], index), table.place(zone, index))


def by_dealing(table, zones):
    for zone in zones[1:]:
        table.deal(zones[0], table.zone("bag"), 2)
        table.deal(zone, zones[0], 2)
        table.deal(table.zone("bag"), zone, 2)


def by_rotating(table, zones):
    table.rotate_zones(zones)


@pytest.mark.parametrize(
    ("kind", "pass_on"),
    [
        *[(k, f) for k in ("hand", "rack") for f in (by_exchanging_zones, by_dealing, by_rotating)],
        ("rack", by_exchanging_cards),
    ],
)
def test_after_hands_go_round_each_seat_knows_its_old_one_and_its_new_one(kind, pass_on):
    scene, zones = dealt("ABCDEFGH", kind)
    with one_move(scene.table):
        pass_on(scene.table, zones)
    held = ["".join(sorted(scene.sees(seat, f"{kind}[{seat}]"))) for seat in range(4)]
    assert held == ["GH", "AB", "CD", "EF"]
    assert [mentioned(scene.state, seat) for seat in range(4)] == ["ABGH", "ABCD", "CDEF", "EFGH"]


@pytest.mark.parametrize("kind", ["hand", "rack"])
def test_a_chain_of_exchanges_leaves_the_same_knowledge_as_a_rotation(kind):
    views = []
    for pass_on in (by_exchanging_zones, by_rotating):
        scene, zones = dealt("ABCDEFGH", kind)
        with one_move(scene.table):
            pass_on(scene.table, zones)
        views.append([scene.state.view(seat).to_dict()["zones"] for seat in range(4)])
    assert views[0] == views[1]
    assert scene.watchers(3, f"{kind}[1]") == [[0, 1], [0, 1]]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["hand[0]", "hand[1]", "rack[0]"], "not alike"),
        (["hand[0]", "hand[1]", "hand[0]"], "twice"),
    ],
)
def test_a_rotation_that_is_refused_changes_nothing(names, message):
    scene, _ = dealt("ABCDEFGH")
    before = deal_of(scene.state)
    with pytest.raises(RulesError, match=message):
        scene.table.rotate_zones(map(scene.zone, names))
    assert deal_of(scene.state) == before


def test_a_card_that_is_drawn_and_passed_on_is_seen_only_by_the_seat_that_keeps_it():
    scene, _ = dealt("ABCDEF", each=1, players=3)
    with one_move(scene.table):
        scene.deal("hand[0]", 2)
        scene.state.announce(7)
        scene.move("D", "hand[0]", "hand[1]")
        scene.move("A", "hand[0]", "slots[0]")
    assert [mentioned(scene.state, seat) for seat in range(3)] == ["AE", "BD", "C"]
    assert (scene.sees(0, "hand[0]"), scene.sees(0, "slots[0]")) == ("E", "A")
    kinds = [event.kind for event in scene.state.view(0).events()[-6:]]
    assert kinds == ["moved", "moved", "announced", "moved", "moved", "shown"]


@pytest.mark.parametrize(
    "rules",
    [
        lambda s: s.move("D", "hand[0]", "pile"),
        lambda s: s.move("D", "hand[0]", "bag", face_up=True),
        lambda s: s.move("D", "hand[0]", "rack[0]"),
        lambda s: s.move("A", "hand[0]", "hand[1]"),
        lambda s: (s.table.show(s.place("D", "hand[0]"), 0), s.move("D", "hand[0]", "slots[1]")),
        lambda s: (s.table.show_zone(s.zone("hand[0]"), 0), s.move("D", "hand[0]", "slots[1]")),
    ],
)
def test_a_drawn_card_that_stays_or_is_shown_is_seen_as_it_arrives(rules):
    views = []
    for within in (one_move, contextlib.nullcontext):
        scene, _ = dealt("ABCDEF", each=1, players=3)
        with within(scene.table):
            scene.deal("hand[0]")
            rules(scene)
        views.append([scene.state.view(seat).to_json() for seat in range(3)])
        assert mentioned(scene.state, 0) == "AD"
    assert views[0] == views[1]


def test_a_card_that_passes_through_a_public_zone_is_seen_by_all():
    scene = Scene("A")
    with one_move(scene.table):
        scene.deal("pile")
        scene.deal("rack[0]", source="pile")
        scene.deal("slots[1]", source="rack[0]")
    assert [scene.sees(seat, "slots[1]") for seat in range(3)] == ["A", "A", "A"]


def test_a_passing_card_is_not_struck_from_the_seats_notes():
    scene = Scene("ABC")
    scene.deal("pile", 3)
    scene.deal("rack[1]", 3, source="pile")
    scene.table.shuffle(scene.zone("rack[1]"))
    with one_move(scene.table):
        scene.deal("hand[0]", source="rack[1]")
        scene.deal("bag", source="hand[0]")
    assert scene.state.view(0).to_dict()["notes"] == [{"among": ["A", "B", "C"]}]


class Passing(State):
    """A card goes through seat 0's hand in the deal, and another as the round ends."""

    def start_round(self):
        self.burn()

    def burn(self):
        self.table.deal(0, self.table.zone("hand", 0))
        self.table.deal(self.table.zone("hand", 0), self.table.zone("bag"))

    def actions(self):
        return [0, 1]

    def play(self, action):
        self.burn()
        if action:
            self.next_round()


def test_the_deal_and_a_move_that_ends_the_round_count_as_moves():
    state = type("Burning", (Sandbox,), {"state": Passing})().start()
    for action in (0, 1, 0):
        assert mentioned(state, 0) == ""
        state.apply(action)
    assert [e.card for e in state.view(0).closing_events() if e.kind == "moved"] == [HIDDEN] * 2


def busy_moves(game, script, world, moves, watched=True):
    public, private = random.Random(script), random.Random(f"{script} {world}")
    state = game.start(world)
    for _ in range(moves):
        with one_move(state.table) if watched else contextlib.nullcontext():
            for _ in range(6):
                meddle(state, public, private)
        yield state


@pytest.mark.slow
@pytest.mark.parametrize(("players", "pack"), [(1, "ABCD"), (2, "AAABBC"), (3, "ABCDEFG")])
def test_after_any_move_the_cards_lie_as_the_rules_put_them_and_views_are_true(players, pack):
    game = Sandbox(players=players, pack=pack)
    layout, hidden = game.layout, 0
    for script in SCRIPTS:
        lenders = []
        plays = (busy_moves(game, script, script, 6, watched) for watched in (True, False))
        for state, unwatched in zip(*plays, strict=True):
            assert deal_of(state) == deal_of(unwatched), script
            lenders = lenders or [ViewCache(state, seat) for seat in range(players)]
            for seat, lender in enumerate(lenders):
                view = state.view(seat)
                assert lender.view().key() == view.key()
                assert allows(view, deal_of(state)), script
                for zone in range(layout.zones):
                    if layout.audience[zone] >> seat & 1:
                        assert view.table.cards(zone) == state.table.cards(zone), script
                hidden += view.unseen_count() > unwatched.view(seat).unseen_count()
    assert hidden > 0


@pytest.mark.slow
@pytest.mark.parametrize(("players", "pack"), [(2, "AAABB"), (3, "AAAABB")])
def test_a_view_holds_nothing_beyond_the_seats_events_and_its_zones_between_moves(players, pack):
    game = Sandbox(players=players, pack=pack)
    zones, compared = range(game.layout.zones), Counter()
    for script in SCRIPTS:
        first = {}
        for world in range(8):
            watched = [()] * players
            for state in busy_moves(game, script, world, 3):
                for seat in range(players):
                    own = [z for z in zones if game.layout.audience[z] >> seat & 1]
                    watched[seat] += (str([state.table.cards(zone) for zone in own]),)
                    view = state.view(seat)
                    witnessed = (seat, watched[seat], tuple(view.table.events.log.to_list()))
                    known = (list(view.table.cells), view.table.notes)
                    compared[witnessed in first] += 1
                    assert first.setdefault(witnessed, known) == known, (script, world, seat)
    assert compared[True] > 5 * len(SCRIPTS)
