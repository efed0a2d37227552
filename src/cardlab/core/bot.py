"""The base of every bot, and the one bot that can play any game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from mypy_extensions import mypyc_attr

from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.user_code.user_file import dereference, reference

if TYPE_CHECKING:
    from cardlab.core.options import Option


@mypyc_attr(allow_interpreted_subclasses=True)
class Bot:
    """A player. A subclass needs only `act`.

    `load_bot` sets `game`, `params` (a dict) and `rng` (an `Rng`) before it calls `__init__`.
    """

    PARAMETERS: ClassVar[tuple[Option, ...]] = ()
    # Whether one game can change how it plays the next. None: if it defines `on_end`.
    LEARNS: ClassVar[bool | None] = None

    # Untyped, so that a subclass is free to use these names for something else.
    game: Any
    params: Any
    rng: Any

    def act(self, view: View) -> int:
        """Return one of `view.legal_actions()`. To keep the view afterwards, `copy` it."""
        raise NotImplementedError(f"{type(self).__name__} must define act")

    def on_end(self, view: View) -> None:
        """Hear how a game ended, as far as this seat may know."""

    def notes(self) -> Any:
        """Return a dict of numbers or texts about the latest `act`, for a recorded run."""
        return {}

    def policy(self, view: View) -> Any:
        """Return a dict of the chance with which `act` would now choose each action, or None.

        An estimate without bias will do. It must change nothing in how the bot plays, for it is
        also asked about views that never arise.
        """
        return None

    def __reduce__(self) -> tuple[object, ...]:
        attributes = {
            name: getattr(self, name) for name in ("game", "params", "rng") if hasattr(self, name)
        }
        # Its own attributes follow once the bot exists, since they may refer to it.
        own = getattr(self, "__dict__", None) or None
        return restore_bot, (reference(type(self)), attributes), own

    def __setstate__(self, own: dict[str, Any]) -> None:
        for name, value in own.items():
            setattr(self, name, value)


def compiled_act(bot: Any) -> Any:
    """Return the compiled form of a bot's `act`, as a function of the bot and a view, or None."""
    acts = getattr(getattr(bot, "game", None), "compiled_acts", None)
    return acts.get(type(bot)) if acts and "act" not in getattr(bot, "__dict__", ()) else None


def choice_of(bot: Any, view: View) -> Any:
    """Return what a bot's `act` does, by its compiled form if it has one."""
    act = compiled_act(bot)
    return bot.act(view) if act is None else act(bot, view)


def make_bot(kind: Any, game: object, params: dict[str, Any], rng: Rng) -> Bot:
    bot: Any = kind.__new__(kind)
    bot.game = game
    bot.params = params
    bot.rng = rng
    bot.__init__()
    return bot  # type: ignore[no-any-return]


def restore_bot(kind: Any, attributes: dict[str, Any]) -> Bot:
    """Rebuild a pickled or copied bot. A compiled base gets its settings back, not its memory."""
    kind = dereference(kind)
    bot: Any = kind.__new__(kind)
    for name, value in attributes.items():
        setattr(bot, name, value)
    compiled = [base for base in kind.__mro__ if not hasattr(base.__init__, "__code__")]
    if attributes:
        compiled[0].__init__(bot)
    return bot  # type: ignore[no-any-return]


@mypyc_attr(allow_interpreted_subclasses=True)
class RandomBot(Bot):
    """Plays any legal action, uniformly."""

    def act(self, view: View) -> int:
        rng: Rng = self.rng
        actions = view.legal_actions()
        return actions[rng.below(len(actions))]

    def policy(self, view: View) -> Any:
        actions = view.legal_actions()
        return dict.fromkeys(actions, 1 / len(actions))
