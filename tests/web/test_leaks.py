"""No frame carries a card that its seat has not seen, the deck's order or the seed."""

import json
import random
import re

import pytest
from harness import ROOT, planted
from web.clients import Player, Server, actions, room_for_two, wants_something

import cardlab
from cardlab.core.rng import seed_words


def sightings(game, record, moves, seat):
    """Return, for each number of moves made, the cards that the rules then show a seat."""
    deal, state = 0, game.start(record["seed"])
    seen = [named_in(state.view(seat).to_json(), game)]
    for action, reaction_ms in moves:
        if state.is_over():
            deal += 1
            state = game.start(record["seed"], deal)
            seen[-1] |= named_in(state.view(seat).to_json(), game)
        state.apply(action, reaction_ms)
        seen.append(named_in(state.view(seat).to_json(), game))
    return seen


def named_in(text, game):
    return set(re.findall(r"[\w-]+", text)) & {card.name for card in game.cards()}


def leaks(seat, source):
    """Go over all that a connection was sent, knowing the deal from the server's own store."""
    record, moves = seat.player.server.stored(seat.table)
    game = cardlab.load_game(source, **record["settings"])
    seen = sightings(game, record, moves, seat.frame["seat"])
    secrets = [record["seed"], *map(str, seed_words(record["seed"]))]
    secrets += [person["player"] for person in record["people"] if person]
    found, last = set(), 0
    for text in seat.traffic:
        frame = json.loads(text)
        step = frame.get("step", last)
        allowed = set().union(*seen[0 if "log" in frame else last : step + 1])
        if named_in(text, game) - (allowed if frame.get("started", True) else set()):
            found.add("a card")
        if any(secret in text for secret in secrets):
            found.add("a secret")
        last = step
    return found


def play_together(server, game, rng, **terms):
    """Two people play to the end. One of them reconnects on the way."""
    ann, bo = room_for_two(server, game, bot="random", **terms)
    seats, retired = [ann, bo], []
    while not all("result" in seat.frame for seat in seats):
        for seat in seats:
            seat.drain()
            if "result" in seat.frame or not wants_something(seat.frame):
                continue
            if seat.frame["moves"]:
                seat.move(
                    actions(seat.frame)[0]
                    if "window" in seat.frame
                    else rng.choice(actions(seat.frame))
                )
            else:
                seat.ready()
        if not retired and ann.frame.get("step", 0) > 2:
            retired, seats[1] = [bo], bo.player.visit(ann.table)
            bo.close()
    return seats + retired


@pytest.mark.parametrize(
    ("source", "terms"),
    [
        ("gabo", {"seats": 3}),
        ("gambit", {"seats": 3}),
        ("shortdeck", {}),
        ("leduc", {}),
        (ROOT / "examples/sevens.py", {"length": 0}),
        (ROOT / "examples/orchard.py", {"length": 0}),
    ],
    ids=lambda value: getattr(value, "stem", None),
)
def test_recorded_traffic_holds_only_what_each_seat_has_seen(server, source, terms):
    game = cardlab.load_game(source)
    for seat in play_together(server, game.name, random.Random(1), **terms):
        assert named_in("".join(seat.traffic), game)
        assert leaks(seat, source) == set()
        seat.close()


@pytest.mark.slow
def test_a_replay_shows_no_more_than_the_game_did(server):
    seat = Player(server).open("leduc", bot="random", length=2)
    seat.play(min)
    record, _ = server.stored(seat.table)
    replay = seat.player.http.get(f"/api/tables/{seat.table}/replay")
    game, folded = cardlab.load_game("leduc"), 0
    assert record["seed"] not in replay.text
    for scene in replay.json()["scenes"]:
        live = [f for f in map(json.loads, seat.traffic) if f["deal"] == scene["deal"]]
        shown = named_in(json.dumps([frame["zones"] for frame in live]), game)
        assert named_in(json.dumps(scene), game) <= shown
        folded += bool(scene["summary"]) and scene["zones"]["hand[1]"] == ["??"]
    assert folded


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        (
            "web/game_session.py",
            '"zones": table.zones(view),',
            '"zones": table.zones(view), "next": table.face(self.state.table.cards(0)[-1]),',
            "a card",
        ),
        ("web/room_frames.py", '"day": record.day,', '"day": record.seed,', "a secret"),
    ],
)
def test_a_planted_leak_is_caught(tmp_path, module, old, new, expected):
    source = planted(tmp_path, module, old, new)
    with Server(tmp_path / "table", "leduc", source=source) as leaky:
        seat = Player(leaky).open("leduc", bot="random", length=0)
        seat.play(min)
        assert leaks(seat, "leduc") == {expected}
