"""What a game's author could declare, so that people understand it at the browser's table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from numbers import Real

from cardlab.check.trace import CheckFailed
from cardlab.core.attributes import own_fields
from cardlab.core.errors import quote
from cardlab.core.game import Game
from cardlab.core.named.display import Display
from cardlab.core.state import View
from cardlab.loading.teams import teams_of
from cardlab.roles.game_roles import GameRoles
from cardlab.roles.trials import TrialMove, trial_moves

_MOST_BUTTONS = 8


def call_display(view: View) -> None:
    """Ask a game's display all that the table would, and test what it returns."""
    game: Game = view.known.game
    display, name = game.display_class(game), game.display_class.__name__
    if (scores := display.scores(view)) is not None:
        count = len(scores) if isinstance(scores, list | tuple) else 0
        listed = count == game.seats or count == teams_of(game).count
        if not (listed and all(isinstance(score, Real) for score in scores)):
            wanted = "a number for each seat or for each team"
            raise CheckFailed("raises", f"{name}.scores must return {wanted}, not {quote(scores)}")
    if not isinstance(facts := display.facts(view), Mapping):
        raise CheckFailed("raises", f"{name}.facts must return a dict, not {quote(facts)}")
    for zone in range(game.layout.zones):
        if game.layout.owned[zone] and not game.layout.ordered[zone]:
            known = [card for card in view.table.cards(zone) if card >= 0]
            groups = (known and display.arrange(view, known)) or ()
            if not {card for group in groups for card in group} <= {*known}:
                raise CheckFailed("raises", f"{name}.arrange returned a card that it was not given")
    if view.is_over():
        display.ending(view)
    elif view.legal_actions():
        display.prompt(view)


def table_advice(game: Game) -> list[str]:
    """Return a sentence or two for each thing that the table cannot put in words."""
    if "web_table" in game.extensions or not (trials := trial_moves(game)):
        return []
    roles = GameRoles(game, trials)
    return [*_on_moves(roles, trials), *_on_attributes(roles, trials), *_on_game(roles, trials)]


def _on_moves(roles: GameRoles, trials: Sequence[TrialMove]) -> Iterator[str]:
    game, actions = roles.game, roles.actions
    if game.action_by_number is None:
        others = [move for move in trials if not actions.split(move.action)[1]]
        unnamed = next((move for move in others if actions.is_unnamed(move.action)), None)
        most = max((len(move.before.known.legal_actions()) for move in others), default=0)
        if unnamed:
            yield (
                f"A move reads {quote(game.action_name(unnamed.action))}. Declare the moves with"
                " Actions, or define action_name."
            )
        elif most > _MOST_BUTTONS:
            yield (
                f"A player chooses among as many as {most} moves by their names. Declare them with"
                " Actions, and the player picks their parts: a card, a seat, a suit or an amount."
            )
        if any(move.secret for move in trials) and not _defines(roles, "prompt"):
            yield "Some moves are secret. Define prompt in a Display to say what they are for."
    if roles.announces_numbers:
        yield (
            "The rules announce plain numbers, which mean nothing to a player. Declare them with"
            " Announcements, and give each its words in says."
        )
    if any(not game.layout.clued[game.layout.numbers[name][0]] for name in roles.zones.blind):
        yield (
            "A player cannot see what the others know of their own cards. Make the hand one"
            ' Zone(seen_by="others"), and give its clues with table.clue.'
        )


def _on_attributes(roles: GameRoles, trials: Sequence[TrialMove]) -> Iterator[str]:
    known, wanted = roles.attributes, roles.display.attributes
    fields = {name for move in trials for name in own_fields(move.after.known, False)}
    if missing := [name for name in wanted or () if name not in fields]:
        yield f"The display's attributes name {_listed(missing)}, which the state never had."

    def having(*wanted_roles: str) -> list[str]:
        names = [name for name, role in known.role.items() if role in wanted_roles]
        shown = [name for name in names if wanted is None or name in wanted]
        return [name for name in shown if not (name.startswith("_") or name in known.fixed)]

    if guessed := having("card", "seat"):
        guesses = _listed([f"{name} for a {known.role[name]}" for name in guessed])
        yield f"The table takes {guesses}. To be sure, give each a deck or SEAT in TYPES."
    if wanted is None and (unknown := having("unknown")):
        yield (
            f"The table leaves out {_listed(unknown)}, which it cannot put in words. Give the type"
            " in TYPES, or show it from facts in a Display."
        )
    numbers = [
        name
        for name in having("plain")
        if any(type(own_fields(move.after.known, False).get(name)) is int for move in trials)
    ]
    if wanted is None and numbers:
        yield (
            f"The table shows {_listed(numbers)} as plain numbers. If one is a card or a seat, say"
            " so in TYPES. To hide one, list the others in a Display's attributes."
        )


def _on_game(roles: GameRoles, trials: Sequence[TrialMove]) -> Iterator[str]:
    game = roles.game
    payoffs = {payoff for move in trials for payoff in move.after.payoffs() if move.after.is_over()}
    worst, best = game.payoff_range()
    counted = len(payoffs) > 4 or (len(payoffs) < 2 < best - worst)
    if counted and not (roles.attributes.score or _defines(roles, "scores")):
        yield "No score shows until the game ends. Define scores in a Display, if it has one."
    if game.teams is None and roles.teams.has_partners:
        teams = "; ".join(_listed([*map(str, team)]) for team in roles.teams.members)
        yield f"These seats seem to be partners: {teams}. To be sure, declare the game's teams."
    if not game.rulebook:
        yield "The Rules button has little to show. List the rules in the game's rulebook."


def _defines(roles: GameRoles, method: str) -> bool:
    return getattr(type(roles.display), method) is not getattr(Display, method)


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]
