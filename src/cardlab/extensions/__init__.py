"""What a game may define for one of cardlab's other parts, beyond its rules.

A game lists these in `Game.extensions`, which a subclass inherits. The part that reads a name owns
it, and supplies the default. The engine reads none.

| Name | Read by | Value |
|---|---|---|
| abstraction | `solve` | (game, buckets, seed) -> `Abstraction`, if too large to be solved whole |
| action_fields | `export` | (view, action, the game's earlier rows) -> more columns of a decision |
| bench_suites | `bench` | the long benchmarks that take this game when none is named |
| benchmarks | `bench` | a list of `Benchmark` |
| breakdowns | results | for each way to split winnings, the group of every `State.outcome_class` |
| contest | arena | (game) -> `Contest`, whose rules take the place of the usual forfeits |
| decision_kind | `review` | (view) -> the kind of decision, as phrases with ", " between them |
| exporters | `export` | by format, (finished state, players, number in the file) -> text |
| external_bot | bot specs | (spec, such as a URL) -> an `ExternalBot` and its parameters, or None |
| main_fields | `export`, `play` | (view) -> the columns of a recorded decision |
| move_valuer | arena | (game) -> `MoveValuer`, if too large to be solved whole |
| responder | `exploit` | the name of the bot that measures others, if there is no exact answer |
| rival | `bench` | (game, milliseconds a move) -> `Rival`, another library's bot |
| stand_in | arena, web | (state) -> the action that is played for a bot that has given none |
| warm_up | arena, web | (game): loads what would make a first move slow, before a clock starts |
| web_table | web | (game) -> `WebTable` |
| workloads | `bench` | a list of `Workload` |
"""

import pkgutil
from collections.abc import Callable
from typing import Any


def lazy(name: str) -> Callable[..., Any]:
    """Return the function or class called "module:name", to be imported when it is first called."""
    return lambda *arguments: pkgutil.resolve_name(name)(*arguments)
