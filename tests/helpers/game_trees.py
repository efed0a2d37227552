"""Walk the whole tree of a small two-seat game."""

from dataclasses import dataclass, field


@dataclass
class Tree:
    """`situations` maps each key to one of its views, and `endings` each ending to its payoffs."""

    situations: dict = field(default_factory=dict)
    endings: dict = field(default_factory=dict)
    uniform_value: float = 0.0


def walk(game, decks):
    """Play every line from each of `decks`, which are taken to be equally likely."""
    tree = Tree()

    def value(state):
        if state.is_over():
            dealt = tuple(tuple(state.table.cards(zone)) for zone in range(1, game.layout.zones))
            tree.endings[dealt, tuple(state.moves())] = state.payoffs()
            return state.payoffs()[0]
        view = state.view(state.to_move())
        actions = state.legal_actions()
        assert tree.situations.setdefault(view.key(), view).legal_actions() == actions
        assert [action for action in range(5) if state._why_not(action) is None] == actions
        total = 0.0
        for action in actions:
            child = state.copy()
            child.apply(action)
            total += value(child)
        return total / len(actions)

    values = [value(game.start(decks={0: deck})) for deck in decks]
    tree.uniform_value = sum(values) / len(values)
    return tree


def play_line(game, cards, line):
    """Return the state after the actions named in `line`, with the named cards dealt in order."""
    state = game.start(decks={0: [game.card(name) for name in cards.split()]})
    for name in line.split():
        state.apply({game.action_name(action): action for action in range(3)}[name])
    return state
