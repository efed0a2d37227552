"""Call the methods of a game that play alone does not, such as those that write for people."""

from __future__ import annotations

from collections.abc import Sequence

from cardlab.check.table_advice import call_display
from cardlab.check.trace import CheckFailed
from cardlab.core.game import Game
from cardlab.core.named.display import Display
from cardlab.core.rng import Rng
from cardlab.core.state import State

_ACTIONS_TRIED = 8


def call_optional_methods(
    state: State, made: Sequence[int], rng: Rng, imagine: bool = False
) -> None:
    """`made` are the game's moves, which serve as actions that may be illegal now."""
    game, rules, seat = state.game, type(state), rng.below(state.seats)
    view, legal = state.view(seat), state.legal_actions()
    game.caption(view)
    if game.display_class is not Display:
        for each in range(state.seats):
            call_display(state.view(each))
    state.hash_public()
    for card in view.table.cards(rng.below(game.layout.zones))[-1:]:
        game.card_name(card)
    if state.is_over():
        state.parting_view(seat)
        state.outcome_class(seat)
        return
    for action in (rng.choice(legal) for _ in range(min(len(legal), _ACTIONS_TRIED))):
        game.action_name(action)
        game.action_kind(action)
    if rules.refusal is not State.refusal and legal and made:
        others = [rng.choice(made) for _ in range(_ACTIONS_TRIED)]
        others += [rng.below(max(*made, *legal) + 2) for _ in range(_ACTIONS_TRIED)]
        for action in others:
            if action not in legal and state._why_not(action) is None:
                name = game.action_label(action)
                raise CheckFailed(
                    "actions", f"{name} is not among the legal actions, but was accepted"
                )
    own = type(game).imagine is not Game.imagine
    hooks = rules.is_possible, rules.imagine_secrets
    if imagine and (own or hooks != (State.is_possible, State.imagine_secrets)):
        # One draw runs the same lines as `imagine`, which may need a million.
        possible = view._draw(state._blank(), rng, 1)
        if possible and own:
            game.imagine(view, rng)
