import gambit_reference as reference
import pytest
from gambit_scenes import Scene, drawn_into, positions
from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.games.gambit import actions
from cardlab.games.gambit.results import last_round

# Full boards with no card in common. The first scores 4 + 6 + 8, and the second 0 + 2 + 2.
STRONG = "Ac Ad | Kc Kd Kh | Qc Qd Qh Qs"
WEAK = "Ah 7s | Js 9s 7h | Jh 9h As 7d"


def opening(**settings):
    return Scene("Ac Kc Qc", "Ad Kd Qd", market="9h 8h 7h 6h", deck="Ts Js Jo 9s", **settings)


def with_a_full():
    """Seat 0 is to move, with Ac Kc in A, and Qc 9h 8h in hand."""
    scene = opening().play("draft 9h, play Ac to A", "draft 7h, play Ad to A")
    return scene.play("draft 8h, play Kc to A", "draft 6h, play Kd to B")


# Turns


def test_a_draft_may_keep_the_new_card_and_the_market_is_refilled():
    scene = opening().play("draft 8h, play Kc to B")
    assert scene.cards("hand", 0) == ["Ac", "Qc", "8h"]
    assert scene.board(0) == {"A": [], "B": ["Kc"], "C": []}
    assert scene.cards("market") == ["9h", "Ts", "7h", "6h"]
    assert scene.state.to_move() == 1


def test_a_draft_may_play_the_new_card():
    scene = opening().play("draft 8h, play 8h to C")
    assert (scene.cards("hand", 0), scene.board(0)["C"]) == (["Ac", "Kc", "Qc"], ["8h"])


def test_a_drawn_card_is_seen_by_its_seat_alone_which_must_then_play():
    scene = opening().play("draw")
    assert scene.cards("hand", 0) == ["Ac", "Kc", "Qc", "Ts"]
    assert reference.names(scene.view(1), "hand", 0) == ["??"] * 4
    assert scene.legal() == [f"play {c} to {e}" for c in ("Ac", "Kc", "Qc", "Ts") for e in "ABC"]
    assert scene.play("play Ac to A").cards("market") == ["9h", "8h", "7h", "6h"]


def test_others_cannot_tell_whether_the_card_played_was_the_one_drawn():
    views = [
        Scene(hand, "Ad Kd Qd", market="9h 8h 7h 6h", deck=top).play("draw", "play Ts to A").view(1)
        for hand, top in (("Ac Kc Qc", "Ts"), ("Ac Kc Ts", "Qc"))
    ]
    assert views[0].to_json() == views[1].to_json()


def test_a_drafted_card_stays_known_and_imagined_deals_keep_it_in_that_hand():
    scene = opening().play("draft 8h, play Kc to B", "draw", "play Ad to A", "draw", "play Ac to A")
    view = scene.view(1)
    assert reference.names(view, "hand", 0) == ["8h", "??", "??"]
    for seed in range(20):
        table = scene.game.imagine(view, cardlab.Rng(seed)).table
        assert scene.game.card("8h") in table.cards(table.zone("hand", 0))


def test_a_gambit_swaps_two_cards_and_takes_the_whole_turn():
    scene = with_a_full().play("gambit Ac in A for Jo")
    assert scene.board(0)["A"] == ["Jo", "Kc"]
    assert scene.cards("market") == ["Ts", "Ac", "Js", "9s"]
    assert scene.cards("hand", 0) == ["Qc", "9h", "8h"]
    assert (scene.state.to_move(), scene.state.gambits_left) == (1, (0, 1))


@pytest.mark.parametrize("allowed", [0, 1, 2])
def test_a_seat_has_as_many_gambits_as_the_setting_says(allowed):
    scene = opening(gambits=allowed).play("draft 9h, play Ac to C", "draft 8h, play 8h to C")
    made = 0
    while gambits := [move for move in scene.legal() if move.startswith("gambit")]:
        scene.play(gambits[0])
        scene.play(scene.legal()[1])
        made += 1
    assert made == allowed


def test_two_jokers_are_one_face():
    scene = Scene("Jo Jo Ac", "Ad Kd Qd", market="Jo Jo 7h 6h", jokers=4)
    assert len(scene.legal()) == len(set(scene.legal())) == 1 + (2 + 3 + 3) * 3


# Refusals. Each move below is also wrong in every way that comes later in the order.


def test_a_draft_is_refused_in_the_stated_order():
    scene = with_a_full()
    assert scene.refusal("draft 6c, play 7c to D", seat=1) == "not your turn"
    assert scene.refusal("draft 6c, play 7c to D") == "card not in the Market"
    assert scene.refusal("draft Ts, play 7c to D") == "card not yours"
    assert scene.refusal("draft Ts, play Js to A") == "card not yours"
    assert scene.refusal("draft Ts, play Qc to D") == "no such Exhibit"
    assert scene.refusal("draft Ts, play Qc to A") == "Exhibit full"
    assert scene.refusal("draft Ts, play Qc to B") is None


def test_a_draw_must_be_completed_before_anything_else():
    scene = with_a_full().play("draw")
    for move in "draw", "draft 6c, play 7c to D", "gambit 7c in D for 6c":
        assert scene.refusal(move, seat=1) == "not your turn"
        assert scene.refusal(move) == "a draw must be completed"
    assert scene.refusal("play Qd to D") == "card not yours"
    assert scene.refusal("play Qc to D") == "no such Exhibit"
    assert scene.refusal("play Qc to A") == "Exhibit full"
    assert scene.refusal("play Qc to B") is None


def test_a_gambit_is_refused_in_the_stated_order():
    scene = with_a_full()
    assert scene.refusal("gambit 7c in D for 6c", seat=1) == "not your turn"
    assert scene.refusal("gambit 7c in D for 6c") == "card not in the Market"
    assert scene.refusal("gambit 7c in D for Ts") == "no such Exhibit"
    assert scene.refusal("gambit Ac in B for Ts") == "card not in that Exhibit"
    assert scene.refusal("gambit Ad in A for Ts") == "card not in that Exhibit"
    scene.play("gambit Ac in A for Ts", "draft Js, play Js to C")
    assert scene.refusal("gambit 7c in D for 6c") == "no Gambit left"
    assert scene.play("draw").refusal("gambit 7c in D for 6c") == "a draw must be completed"


def test_a_move_of_another_phase_is_refused():
    assert opening().refusal("play Ac to A") == "a card must be drafted or drawn first"
    assert "round's end" in opening().refusal("exchange the joker in A for 9h")


def test_exactly_the_legal_actions_are_accepted():
    game = cardlab.load_game("gambit", jokers=4)
    cards = [*range(len(game.layout.cards)), 63]
    for state in list(map(cardlab.State.copy, positions(game, 1)))[::7]:
        assert [
            action
            for stem in range(0, 1 << actions.BITS, 64)
            if actions.market_card_of(stem) in cards
            for action in (stem + card for card in cards)
            if state.refusal(action) is None
        ] == sorted(state.legal_actions())


# The round's end


@pytest.mark.parametrize("deal", [0, 1, 2, 4])
def test_the_start_moves_on_with_each_deal_and_round(deal):
    starters = {}
    game = cardlab.load_game("gambit", players=3)
    state = game.start(0, deal)
    while not state.is_over():
        starters.setdefault(state.round, state.to_move())
        state.apply(state.legal_actions()[0])
    assert starters == {number: (deal + number) % 3 for number in range(3)}


def test_the_lap_is_finished_after_the_starter_fills_its_exhibits():
    scene = drawn_into(STRONG, WEAK, turns=17)
    assert (scene.state.round, scene.state.to_move(), scene.state.last_lap) == (0, 1, True)
    scene.play("draw", "play 7d to C")
    assert (scene.state.round, scene.state.scores, scene.state.battles) == (1, (27, 4), (3, 0))


def test_a_starter_that_made_a_gambit_ends_a_card_short():
    scene = drawn_into("Ac Ad | Kc Kd Kh | Qc Qd Qh", WEAK, market="6c 6d 6h Qs")
    scene.play("gambit Qh in C for Qs", "draw", "play 7d to C")
    assert (scene.state.round, scene.state.scores) == (1, (4 + 6 + 6 + 9, 4))
    assert scene.state.gambits_left == (1, 1)


def test_with_round_ends_on_any_one_full_exhibit_ends_the_round():
    boards = "Ac Ad", "| Kc Kd", "| | 4c 9d"
    assert drawn_into(*boards).state.round == 0
    assert drawn_into(*boards, round_ends_on="any", turns=5).state.round == 0
    assert drawn_into(*boards, round_ends_on="any").state.scores == (4 + 2, 4 + 3, 0)


# The joker exchange


def with_jokers(**settings):
    """Seat 1 starts, and has jokers in B and C. Seat 0 has one in A."""
    boards = "Ac Jo | Kc Kd Kh | Qc Qd Qh Qs", "Ah 7s | Js Jo 7h | Jo 9h As 7d"
    market, then = "6c Jo 6d 6h 6s Ad", "8c Jo 8d 8h 8s"
    return drawn_into(*boards, market=market, then=then, deal=1, jokers=5, **settings)


def test_the_exchange_opens_eight_cards_and_no_joker():
    scene = with_jokers()
    assert scene.cards("market") == ["6c", "6d", "6h", "6s", "Ad", "8c", "8d", "8h"]
    assert scene.cards("aside") == ["Jo", "Jo"]


def test_jokers_are_exchanged_from_the_starter_on_and_a_taken_card_is_not_replaced():
    scene, taken = with_jokers(), []
    for seat, name, card in (1, "B", "8h"), (1, "C", "6h"), (0, "A", "Ad"):
        assert scene.state.to_move() == seat
        left = [one for one in ("6c", "6d", "6h", "6s", "Ad", "8c", "8d", "8h") if one not in taken]
        assert scene.legal() == [f"exchange the joker in {name} for {one}" for one in left]
        scene.play(f"exchange the joker in {name} for {card}")
        taken.append(card)
    assert scene.state.scores == (27, 0 + 4 + 2)


def test_a_joker_must_be_exchanged_in_its_turn_for_an_open_card():
    scene = with_jokers()
    assert scene.refusal("exchange the joker in A for 6c", seat=0) == "not your turn"
    assert scene.refusal("draw") == "a joker must be exchanged"
    assert scene.refusal("exchange the joker in B for 8s") == "card not in the Market"
    assert scene.refusal("exchange the joker in B for Jo") == "card not in the Market"
    assert scene.refusal("exchange the joker in D for 6c") == "no such Exhibit"
    assert scene.refusal("exchange the joker in C for 6c") == "the joker in B is next"


def test_with_an_empty_deck_fewer_cards_are_open_but_enough():
    game = cardlab.load_game("gambit", players=4, jokers=4, hand=4)
    exchanges = 0
    for state in positions(game, 0, 3):
        if state.phase == 2:
            assert state.table.count(state.table.zone("deck")) == 0
            assert 0 < len(state.legal_actions()) < 8
            exchanges += 1
    assert exchanges


# Battles and the result


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [
        ("Th 9h 7h", "Ac Ad 6s", 0),  # more cards, of the weakest type
        ("6c 6d Ts", "Ah Kh 8s", 0),  # same rank over a run in one suit
        ("6c 7c Ts", "Ah Kd 8s", 0),  # a run in one suit over a run
        ("6c 7d Ts", "Ah Qh 8s", 0),  # a run over the same suit
        ("Ac 6c Td", "Kh Jh 8s", 0),  # then the top card
        ("Ac 6c Td", "Ah Qh 8s", None),  # but no lower card
        ("6c 8d Th", "6d 8h Ts", None),  # no set
        ("Ac 2d 3h", "2c 3d 4h", 1),  # a low ace is not the top card
    ],
)
def test_the_best_battle_set_wins_and_a_tie_gives_nobody_the_bonus(first, second, winner):
    boards = f"| {first}", f"| {second}", "| | 5c Jd 9s", "| | 5d Js 9c"
    scene = drawn_into(*boards, market="4c 4d", round_ends_on="any")
    assert last_round(scene.view()).winners == (None, winner, None)
    assert scene.state.battles == tuple(int(seat == winner) for seat in range(4))


def test_a_tie_for_best_gives_nothing_to_a_weaker_third_seat():
    assert drawn_into("Ac Ad", "Ah As", "Kc Kd", round_ends_on="any").state.scores == (4, 4, 4)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from(["all", "any"]))
def test_whole_games_are_scored_as_brute_force_scores_them(seed, seats, ends):
    game = cardlab.load_game("gambit", players=seats, round_ends_on=ends)
    rng, state = cardlab.Rng(seed), game.start(seed)
    points, battles = [0] * seats, [0] * seats
    while not state.is_over():
        number = state.round
        assert (last_round(state.view(0)) is None) == (number == 0)
        while state.round == number and not state.is_over():
            mover, action = state.to_move(), rng.choice(state.legal_actions())
            boards = [reference.board_of(state.view(0), seat) for seat in range(seats)]
            state.apply(action)
        make_on_paper(boards[mover], game.action_name(action))
        scored, won = reference.score(boards)
        assert last_round(state.view(0)).points == tuple(scored)
        points = [sum(pair) for pair in zip(points, scored, strict=True)]
        battles = [sum(pair) for pair in zip(battles, won, strict=True)]
        assert (state.scores, state.battles) == (tuple(points), tuple(battles))
    assert state.round == 2
    others = [(sum(points) - own) / (seats - 1) for own in points]
    assert state.payoffs() == pytest.approx([a - b for a, b in zip(points, others, strict=True)])


def make_on_paper(board, move):
    match move.split():
        case [*_, "play", card, "to", name]:
            board[name].append(card)
        case ["gambit", card, "in", name, "for", taken]:
            board[name] = [*reference.without(board[name], card), taken]
        case ["exchange", *_, name, "for", taken]:
            board[name] = [*reference.without(board[name], "Jo"), taken]


@pytest.mark.parametrize(
    ("rounds", "scores", "ranks"),
    [
        ([("Ac Qc", "Kd 9h"), ("Kd 9h", "Ac Ad"), ("Ac Qc", "Kd 9h")], (8, 6), [1, 2]),
        ([("Ac Qc", "Kd 9h"), ("Ac Qc", "Kd Jd"), ("Kd 9h", "Ac Ad")], (8, 8), [1, 2]),
        ([("Ac Qc", "Kd 9h"), ("Kd 9h", "Ac Qc"), ("Kd 9h", "Ac 7s")], (4, 4), [1, 1]),
        ([("Ac Qc", "Ad Qd"), ("Ac Qc", "Kd 9h"), ("Ac Qc", "Kd Kh")], (8, 8), [1, 1]),
    ],
)
def test_places_go_by_points_then_by_battles_and_are_otherwise_shared(rounds, scores, ranks):
    game = cardlab.load_game("gambit", hand=0, market=2, round_ends_on="any")
    decks = {}
    for number, pair in enumerate(rounds):
        first, second = (cards.split() for cards in (pair[::-1] if number == 1 else pair))
        order = ["6c", "6d", first[0], second[0], first[1], second[1]]
        decks[number] = [game.card(name) for name in order]
    state = game.start(decks=decks)
    while not state.is_over():
        state.apply(state.legal_actions()[0])  # a Draw, or the play of that card to A
    assert (state.scores, state.ranks()) == (scores, ranks)
