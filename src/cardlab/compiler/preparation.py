"""Make compiled rules and bots ready for a run: at once, or when the run turns out to be long."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from cardlab.compiler import cache, lockstep
from cardlab.compiler.activation import Subject, subjects_of, unit_of
from cardlab.compiler.units import CompilationError
from cardlab.core.errors import printable
from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotSpec

WORTH_COMPILING = 30.0
"""The seconds that a run must take, for each library, before it compiles by itself."""

# The seconds of lockstep play, and the fewest steps: for a new library, and for all cached ones.
_FIRST_TEST = 2.0, 200
_LATER_TESTS = 0.15, 1


@dataclass(frozen=True)
class Outcome:
    digest: str = ""
    """That of the unit, if it may be used."""
    reason: str | None = None
    """Why it may not."""
    interpreted: tuple[str, ...] = ()
    """Why each function that is left to the interpreter is."""


def is_allowed() -> bool:
    return os.environ.get("CARDLAB_COMPILE", "").strip().lower() not in ("0", "false", "no", "off")


def prepare(
    game: Game, subject: Subject, spec: BotSpec | None, may_build: bool, share: float = 1.0
) -> Outcome | None:
    """Find or build a library, and test it. Return None if it is still to be built."""
    try:
        unit = unit_of(game, subject)
        cached = cache.find(unit)
        if cached is None and not may_build:
            return None
        library = cached or cache.build(unit)
        seconds, least = _LATER_TESTS if cached else _FIRST_TEST
        try:
            lockstep.compare(game, subject, unit, spec, seconds * share, least)
        except BaseException as error:
            if cached is None or isinstance(error, CompilationError):
                cache.forget(unit)  # or the next, shorter test might pass
            raise
    except CompilationError as refusal:
        return Outcome(reason=str(refusal)) if may_build else None
    refused = (f"{name} was refused by mypyc ({why})" for name, why in library.interpreted.items())
    return Outcome(unit.digest, None, (*unit.interpreted, *refused))


@dataclass
class AutoCompiler:
    """Serves one command. It uses what is cached, and compiles the rest once that will pay."""

    game: Game
    _outcomes: dict[Subject, Outcome | None] = field(default_factory=dict)
    _started: float = field(default_factory=time.monotonic)

    def has_rules(self) -> bool:
        outcome = self._outcomes.get(self.game.state)
        return bool(outcome and outcome.digest)

    def consider(self, specs: Iterable[BotSpec], seconds_left: float = 0.0) -> frozenset[str]:
        """Return the digests to play with. A long run is taken to go on as long again."""
        subjects = subjects_of(self.game, specs) if is_allowed() else {}
        seconds = max(seconds_left, time.monotonic() - self._started)
        for subject, spec in subjects.items():
            if subject not in self._outcomes:
                found = (
                    None
                    if cache.is_empty()
                    else prepare(self.game, subject, spec, False, 1 / len(subjects))
                )
                self._outcomes[subject] = found
            if self._outcomes[subject] is None and (seconds := seconds - WORTH_COMPILING) > 0:
                self._outcomes[subject] = self._compile(subject, spec)
        return frozenset(found.digest for found in self._outcomes.values() if found) - {""}

    def _compile(self, subject: Subject, spec: BotSpec | None) -> Outcome | None:
        what = f"the rules of {self.game.name}" if spec is None else f"the bot {spec.stem}"
        try:
            unit_of(self.game, subject)
            cache.refuse_missing_tools()
        except CompilationError as refusal:
            outcome: Outcome | None = Outcome(reason=str(refusal))
        else:
            _say(f"Compiling {what}, to play faster. CARDLAB_COMPILE=0 turns this off.")
            outcome = prepare(self.game, subject, spec, True)
        if outcome is not None and outcome.reason:
            _say(f"cardlab cannot compile {what}, and plays on without: {outcome.reason}.")
        return outcome


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)
