"""Checks that a game ends sanely, takes just its legal actions, copies and replays."""

from __future__ import annotations

import copy
from collections.abc import Sequence

from cardlab.check.players import Players
from cardlab.check.trace import CheckFailed, Trace, first_difference, state_data
from cardlab.check.watchdog import Stuck
from cardlab.core.bot import RandomBot
from cardlab.core.errors import IllegalAction, quote
from cardlab.core.game import Game
from cardlab.core.layout import MOST_ACTIONS
from cardlab.core.rng import Rng
from cardlab.core.state import State, View
from cardlab.core.view_cache import ViewCache
from cardlab.user_code.source_lines import defined_at
from cardlab.user_code.user_file import explain

_ACTIONS_TRIED = 12
_MOVES_FOLLOWED = 30
# Later, random play goes without views: each copies the attributes, which may grow with the game.
_MOVES_VIEWED = 3000


def play_to_the_end(trace: Trace, players: Players) -> State:
    """Make any moves that a trace has, fill in the rest, and return its last state."""
    game = trace.game
    state = trace.start()
    # A fresh view copies the round's events, which in a game that never ends would take hours.
    caches = [ViewCache(state, seat) for seat in range(game.seats)]
    given, trace.moves = trace.moves, []
    count = game.action_count() if type(game).action_count is not Game.action_count else None
    while not state.is_over():
        if len(trace.moves) == game.move_limit:
            raise CheckFailed(
                "ends",
                f"the game is still going after {game.move_limit:,} moves, its move_limit;"
                " play must call finish at last",
            )
        legal, made = legal_actions(state, count), len(trace.moves)
        bot = players.bots[state.turn]
        if made >= max(_MOVES_VIEWED, len(given)) and type(bot) is RandomBot:
            action = bot.rng.choice(legal)
        else:
            view = caches[state.turn].view()
            _check_view_gives(view, legal)
            action = given[made] if made < len(given) else players.act(view, legal)
        make_move(trace, state, action)
    return state


def legal_actions(state: State, count: int | None = None) -> list[int]:
    """Return the actions of a game that is not over. There must be some, all below `count`."""
    seat, count = state.to_move(), MOST_ACTIONS if count is None else count
    if not 0 <= seat < state.seats:
        raise CheckFailed("ends", f"it is the turn of seat {seat}, and there is none")
    legal = state.legal_actions()
    if not legal:
        raise CheckFailed(
            "ends",
            f"seat {seat} has no legal action, and the game is not over;"
            " call finish, or give the turn to another seat",
        )
    for action in (min(legal), max(legal)):
        if not 0 <= action < count:
            raise CheckFailed(
                "actions", f"actions are from 0 to {count - 1:,}, and one is {action}"
            )
    return legal


def make_move(trace: Trace, state: State, action: int) -> None:
    """Add a legal action to a trace, and apply it."""
    trace.moves.append(action)
    try:
        trace.step(state)
    except IllegalAction as error:
        raise CheckFailed("actions", f"a legal action was refused ({error})") from None


def _check_view_gives(view: View, legal: list[int]) -> None:
    try:
        if view.legal_actions() == legal:
            return
        how = defined_at(type(view.known), "actions")
    except Stuck:
        raise
    except Exception as error:  # such as from a hidden card, used as if it were a real one
        how = f": on the view, actions raises {explain(error)}"
    raise CheckFailed(
        "leak", f"seat {view.seat}'s legal actions depend on something not in its view{how}"
    )


def check_payoffs(state: State) -> None:
    game = state.game
    payoffs = state.payoffs()
    low, high = game.payoff_range()
    if not all(low <= payoff <= high for payoff in payoffs):
        raise CheckFailed("payoffs", f"the payoffs {payoffs} are not all from {low} to {high}")
    if game.zero_sum and abs(sum(payoffs)) > 1e-9 * max(1.0, *map(abs, payoffs)):
        raise CheckFailed(
            "payoffs", f"the game is declared zero-sum, but its payoffs are {payoffs}"
        )
    for team in game.teams or ():
        if len({payoffs[seat] for seat in team}) > 1:
            team_text = f"seats {list(team)} are declared a team{defined_at(type(game), 'teams')}"
            raise CheckFailed("payoffs", f"{team_text}, but their payoffs differ in {payoffs}")


def check_replay(trace: Trace, ended: State) -> None:
    hint = "draw chance from self.chance or the table, and keep nothing outside the state"
    state = trace.start()
    try:
        for _ in trace.moves:
            trace.step(state)
    except IllegalAction as error:
        raise CheckFailed("replay", f"the same seed does not replay ({error}); {hint}") from None
    if state_data(state) != state_data(ended):
        where = first_difference(state_data(state), state_data(ended))
        raise CheckFailed("replay", f"the same seed and moves end differently ({where}); {hint}")


def check_actions(trace: Trace, state: State, rng: Rng) -> None:
    """Legal actions apply to a copy and leave the original alone. Others change nothing."""
    before = state_data(state)
    views = [state.view(seat) for seat in range(state.seats)]
    shown = [view.to_json() for view in views]
    legal = state.legal_actions()
    if len(set(legal)) < len(legal):
        twice = trace.game.action_label(max(legal, key=legal.count))
        where = defined_at(type(state), "actions")
        raise CheckFailed("actions", f"{twice} is listed twice among the legal actions{where}")
    for action in _sample(legal, rng):
        name: object = trace.game.action_name(action)
        if not isinstance(name, str):
            where = defined_at(type(trace.game), "action_name")
            raise CheckFailed("actions", f"action_name must return text, not {quote(name)}{where}")
        try:
            state.copy().apply(action)
        except IllegalAction as error:
            raise CheckFailed("actions", f"a legal action was refused ({error})") from None
        if state_data(state) != before:
            where = first_difference(before, state_data(state))
            raise CheckFailed("copy", f"playing {name} on a copy changed the original: {where}")
    near = {action + offset for action in legal for offset in (-1, 1)}
    others = [sorted(found - set(legal)) for found in (near, set(trace.moves), {-1, 2**20})]
    for action in (action for group in others for action in _sample(group, rng)):
        name = trace.game.action_label(action)
        clone = state.copy()
        try:
            clone.apply(action)
        except IllegalAction:
            if state_data(clone) != before:
                raise CheckFailed("actions", f"{name} was refused, but changed the state") from None
        else:
            raise CheckFailed("actions", f"{name} is not among the legal actions, but was accepted")
    if [view.to_json() for view in views] != shown:
        raise CheckFailed("copy", "a view changed after it was taken")


def check_copies(trace: Trace, original: State, caches: Sequence[ViewCache]) -> None:
    """Copies, pickles and the arena's reused views all agree with the original."""
    for seat, cache in enumerate(caches):
        cached, fresh = cache.view().to_dict(), original.view(seat).to_dict()
        if cached != fresh:
            raise CheckFailed(
                "copy", f"a reused view differs from a new one: {first_difference(cached, fresh)}"
            )
    clones = original.copy(), copy.deepcopy(original)  # the second goes the way that pickle does
    start = trace.reached
    for move in trace.moves[start : start + _MOVES_FOLLOWED]:
        for clone in clones:
            clone.apply(move)
    for first, second in ((original.copy(), original), clones):
        if state_data(first) != state_data(second):
            where = first_difference(state_data(first), state_data(second))
            raise CheckFailed("copy", f"a copy differs from its original: {where}")


def _sample(actions: Sequence[int], rng: Rng) -> list[int]:
    chosen = list(actions)
    rng.shuffle(chosen)
    return chosen[:_ACTIONS_TRIED]
