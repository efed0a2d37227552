"""Games of Gallery Gambit with chosen cards, played by naming the moves."""

import re

from gambit_reference import board_of, names

import cardlab
from cardlab.games.gambit import actions

MOVES = {
    r"draft (..), play (..) to (.)": actions.draft,
    r"play (..) to (.)": actions.play,
    r"gambit (..) in (.) for (..)": lambda card, to, taken: actions.gambit(taken, card, to),
    r"exchange the joker in (.) for (..)": lambda to, taken: actions.exchange(taken, to),
    r"draw": lambda: actions.DRAW,
}


class Scene:
    """The first round starts with these hands and this Market, and `deck` on top of the deck."""

    def __init__(self, *hands, market, deck="", deal=0, **settings):
        sizes = {"hand": len(hands[0].split()), "market": len(market.split())}
        self.game = cardlab.load_game("gambit", players=len(hands), **sizes, **settings)
        top = [self.game.card(name) for name in " ".join([*hands, market, deck]).split()]
        self.state = self.game.start(deal=deal, decks={0: top})

    def action(self, move):
        for pattern, make in MOVES.items():
            if found := re.fullmatch(pattern, move):
                return make(*(self._number(part) for part in found.groups()))
        raise ValueError(move)

    def play(self, *moves):
        for move in moves:
            self.state.apply(self.action(move))
        return self

    def refusal(self, move, seat=None):
        """Return why a move is refused, having checked that it changed nothing."""
        before = self.view().to_json()
        try:
            self.state.apply_as(self.state.to_move() if seat is None else seat, self.action(move))
        except cardlab.IllegalAction as error:
            assert self.view().to_json() == before
            return str(error).partition(": ")[2]
        return None

    def view(self, seat=None):
        return self.state.view(self.state.to_move() if seat is None else seat)

    def legal(self):
        return [self.game.action_name(action) for action in self.state.legal_actions()]

    def cards(self, zone, seat=None):
        return [name for name in names(self.view(seat), zone) if name != "--"]

    def board(self, seat):
        return board_of(self.view(), seat)

    def choice(self, bot):
        return self.game.action_name(cardlab.load_bot(self.game, bot).act(self.view()))

    def _number(self, part):
        return "ABCD".index(part) if len(part) == 1 else self.game.card(part)


def drawn_into(*boards, market=None, then="", turns=None, deal=0, **settings):
    """Return a scene in which each seat has drawn and played its cards, as "Ah Ad | 7c | Ks Qs".

    The seats take `turns` turns, or go on until the one to move has no card left to play. `then`
    are the cards that come next in the deck.
    """
    plans = [
        [
            (card, name)
            for name, part in zip("ABC", board.split("|"), strict=False)
            for card in part.split()
        ]
        for board in boards
    ]
    plays = []
    while plans[seat := (deal + len(plays)) % len(boards)] and len(plays) != turns:
        plays.append(plans[seat].pop(0))
    deck = [card for card, _ in plays] + [card for plan in plans for card, _ in plan] + then.split()
    if market is None:
        spare = [rank + suit for rank in "6789TJQKA" for suit in "cdhs" if rank + suit not in deck]
        market = " ".join(spare[:4])
    scene = Scene(*[""] * len(boards), market=market, deck=" ".join(deck), deal=deal, **settings)
    for card, name in plays:
        scene.play("draw", f"play {card} to {name}")
    return scene


def positions(game, seed, games=1):
    """Yield every state of games in which Normal makes two moves in three, and chance the rest."""
    rng, normal = cardlab.Rng(seed), cardlab.load_bot(game, "normal")
    for deal in range(games):
        state = game.start(seed, deal)
        while not state.is_over():
            yield state
            view = state.view(state.to_move())
            state.apply(normal.act(view) if rng.below(3) else rng.choice(view.legal_actions()))
