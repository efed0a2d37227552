import itertools

import pytest

import cardlab
from cardlab import Card, Deck, Rng, RulesError
from cardlab.user_code.user_file import explain

DECK = Deck.french("A23456789TJQK", points=lambda card: min(card.rank + 1, 10))


def cards(text):
    return [*map(DECK.card, text.split())]


def test_a_property_reads_by_card_and_selects_sets_of_cards():
    queen = DECK.card("Qs")
    assert (DECK.suit[queen], DECK.face[queen], DECK.points[queen]) == ("spades", "Q", 10)
    assert DECK[queen].points == 10
    assert DECK.names(sorted(DECK.where(suit="hearts", points=10))) == "Th Jh Qh Kh"
    assert len(DECK.where(suit=["hearts", "clubs"], rank=range(3))) == 6
    with pytest.raises(AttributeError) as raised:
        _ = DECK.cost
    assert "no attribute 'cost'; the cards have name, rank" in explain(raised.value)


@pytest.mark.parametrize(
    ("trick", "trump", "winner"),
    [
        ("5h Kh 2s 9h", None, 1),
        ("5h Kh 2s 9h", "spades", 2),
        ("5h 2s Kh 3s", "spades", 3),
        ("5h Kc", "spades", 0),
    ],
)
def test_the_highest_trump_or_else_the_highest_of_the_suit_led_wins(trick, trump, winner):
    assert DECK.trick_winner(cards(trick), trump) == winner


def test_a_pack_has_65_sets_and_264_runs():
    assert (len(DECK.sets(DECK.all)), len(DECK.runs(DECK.all))) == (13 * 5, 4 * sum(range(12)))


def is_meld(group):
    ranks = sorted(DECK.rank[card] for card in group)
    in_a_row = ranks == list(range(ranks[0], ranks[0] + len(ranks)))
    return len(set(ranks)) == 1 or (in_a_row and len({DECK.suit[card] for card in group}) == 1)


def least_left(hand):
    groups = (g for n in range(3, 6) for g in itertools.combinations(hand, n) if is_meld(g))
    rests = ([card for card in hand if card not in group] for group in groups)
    return min([sum(DECK.points[card] for card in hand), *map(least_left, rests)])


@pytest.mark.parametrize("seed", range(20))
def test_the_best_melds_leave_what_trying_every_arrangement_does(seed):
    Rng(seed).shuffle(pack := list(range(24)))
    melds, rest = DECK.best_melds(hand := pack[:10], DECK.points)
    assert all(map(is_meld, melds))
    assert sorted([*rest, *itertools.chain(*melds)]) == sorted(hand)
    assert sum(DECK.points[card] for card in rest) == least_left(hand)


def test_two_copies_of_a_card_may_serve_two_melds():
    deck = Deck([Card(str(n), n, copies=2) for n in range(5)])
    assert deck.best_melds([0, 1, 2, 2, 3, 4], [1] * 5) == ([(0, 1, 2), (2, 3, 4)], [])
    with pytest.raises(RulesError, match="whole number"):
        Deck([Card("a", "high")]).runs([0])


def test_a_seat_that_cannot_follow_is_never_imagined_to_hold_the_suit():
    game = cardlab.load_game(cardlab.__path__[0] + "/studio/template/tricks.py", tricks=2)
    state = game.start(decks={0: [*map(game.card, ["Ah", "9s", "Kh", "Ts", "9c"])]})
    for text in ("play Ah", "play 9s"):
        state.apply(game.parse_action(text))
    held = {state.view(0).imagine(rng).cards("hand", 1)[0] for rng in map(Rng, range(200))}
    assert {game.cards()[card].suit for card in held} == {"clubs", "diamonds", "spades"}
