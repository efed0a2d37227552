"""A person's seat at a table of bots. All that is printed comes from that seat's view."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence

from cardlab.cli.move_menu import MoveMenu
from cardlab.cli.output import release_warnings
from cardlab.cli.screen import LEGEND, Screen
from cardlab.core.bot import Bot
from cardlab.core.errors import RulesError, UserError, no_legal_action, quote
from cardlab.core.game import Game
from cardlab.core.state import State, View, as_action
from cardlab.extensions.contest import ExternalBot
from cardlab.formats import view_text
from cardlab.loading.bot_specs import load_bot, parse_spec
from cardlab.loading.fallback import Fallback
from cardlab.loading.teams import teams_of
from cardlab.user_code.user_file import explain

_HELP = "Give a move's number or its name; ? lists the moves, and quit leaves."
_PATIENCE = 30.0  # seconds, for a bot in another process


class HumanSeat:
    def __init__(self, game: Game, specs: Sequence[str], seat: int, seed: str) -> None:
        """`specs` fill the other seats in order, and the last of them any that are left."""
        self._game, self._seat, self._seed = game, seat, seed
        self._screen = Screen()
        others = [other for other in range(game.seats) if other != seat]
        self._players = ["you"] * game.seats
        self._bots: dict[int, Bot] = {}
        for at, other in enumerate(others):
            spec = parse_spec(game, specs[min(at, len(specs) - 1)])
            self._players[other] = spec.name
            with self._blamed(other):
                self._bots[other] = load_bot(game, spec, f"{seed} {other}")
            if isinstance(chain := self._bots[other], Fallback):
                self._players[other] = chain.chain[0].partition(":")[0]
        self._totals = [0.0] * game.seats

    def play(self, games: int) -> None:
        """Raise `EOFError` if the person leaves."""
        with contextlib.ExitStack() as stack:
            for seat, bot in self._bots.items():
                if isinstance(bot, ExternalBot):
                    stack.enter_context(self._connected(seat, bot, games))
            release_warnings()
            self._screen.say(f"{self._game.name}: you are seat {self._seat}.", "bold")
            self._screen.say(f"{_HELP} {LEGEND}", "dim")
            for deal in range(games):
                self._screen.say()
                if games > 1:
                    self._screen.say(f"Game {deal + 1} of {games:,}", "bold")
                try:
                    self._play(self._game.start(self._seed, deal))
                except (UserError, EOFError, BrokenPipeError):
                    raise
                except Exception as error:
                    where = f"{self._game.name} failed (seed {self._seed}, deal {deal})"
                    raise UserError(f"the rules of {where}: {explain(error)}") from error
                if games > 1:
                    self._screen.say(f"Your total: {self._totals[self._seat]:+zg}")

    def _play(self, state: State) -> None:
        screen, watcher = self._screen, view_text.EventReader(state, self._seat)
        moves = 0
        while True:
            view, news = watcher.look()
            screen.block(view_text.event_lines(view, news, self._players), "italic")
            if state.is_over():
                break
            if moves == self._game.move_limit:
                raise RulesError(f"the game has not ended after {moves} moves")
            mover, moves = state.to_move(), moves + 1
            state.apply(self._ask(view) if mover == self._seat else self._think(state, mover))
        for seat, bot in self._bots.items():
            parting = state.parting_view(seat)
            with self._blamed(seat):
                bot.on_end(parting)
        self._totals = [sum(both) for both in zip(self._totals, view.payoffs(), strict=True)]
        screen.say()
        screen.say("The game is over.", "bold")
        screen.block(view_text.table_lines(view, self._players))
        names = view_text.seat_names(view, self._players)
        together = teams_of(self._game).cooperative
        screen.block(view_text.result_lines(names, view.ranks(), view.payoffs(), together), "bold")

    def _ask(self, view: View) -> int:
        screen, actions = self._screen, view.legal_actions()
        if not actions:
            raise no_legal_action(self._seat)
        menu = MoveMenu([self._game.action_name(action) for action in actions])
        screen.say()
        screen.block(view_text.table_lines(view, self._players))
        screen.say("Your move:", "bold")
        screen.block(menu.lines(screen.width - 2))
        while True:
            typed = screen.ask("> ")
            found = menu.fitting(typed) if typed or len(actions) > 1 else [0]
            named = typed.lower() in map(str.lower, menu.names)
            if typed.lower() in ("q", "quit", "exit") and not named:
                raise EOFError
            if len(found) == 1:
                return actions[found[0]]
            if found:
                screen.say(f"{quote(typed)} fits {len(found):,} moves:")
                screen.block(menu.lines(screen.width - 2, found))
            elif typed.lower() in ("?", "help"):
                screen.block(menu.columns(screen.width - 2, range(len(actions))))
            elif typed:
                given = f"{quote(typed)} is not one of your moves."
                screen.say(f"{given} Give {menu.numbers()} or a name; ? lists them.")
            else:
                screen.say(_HELP)

    def _think(self, state: State, seat: int) -> int:
        view, legal = state.view(seat), state.legal_actions()
        if not legal:
            raise no_legal_action(seat)
        with self._blamed(seat):
            action = as_action(self._bots[seat].act(view))
            if action not in legal:
                raise ValueError(f"it chose {self._game.action_name(action)}, which is not legal")
        return action

    @contextlib.contextmanager
    def _connected(self, seat: int, bot: ExternalBot, games: int) -> Iterator[None]:
        try:
            with self._blamed(seat):
                bot.patience = _PATIENCE
                bot.look_for()
                bot.connect()
                bot.open_half(games)
            yield
            with self._blamed(seat):
                bot.close_half()
        finally:
            bot.disconnect(sound=False)
            bot.release()

    @contextlib.contextmanager
    def _blamed(self, seat: int) -> Iterator[None]:
        """What a bot prints may name its cards, so it is kept apart from the table."""
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield
        except UserError:
            raise
        except (Exception, SystemExit) as error:
            who = f"{self._players[seat]} failed in seat {seat} (seed {self._seed})"
            raise UserError(f"{who}: {explain(error)}") from error
