"""What Short Deck offers to the other parts of cardlab."""

from __future__ import annotations

import itertools
from functools import lru_cache
from typing import Any

from cardlab.core.game import Game
from cardlab.core.options import Value
from cardlab.core.state import View
from cardlab.extensions import lazy
from cardlab.extensions.contest import Contest
from cardlab.extensions.move_values import MoveValuer
from cardlab.formats.model_file import ModelFile
from cardlab.games.shortdeck import constants, phh
from cardlab.games.shortdeck.benchmarks import BENCHMARKS, WORKLOADS
from cardlab.games.shortdeck.recorded_actions import action_fields
from cardlab.games.shortdeck.roster import BEDROCK
from cardlab.games.shortdeck.typed_cards import card_text
from cardlab.loading.games import load_game

_CLASSES = list(  # in the order of `ShortDeckState.outcome_class`
    itertools.product(
        ("preflop", "flop", "turn", "river"),
        ("it folded", "the opponent folded", "showdown"),
        ("button", "big blind"),
    )
)


def _contest(game: Game) -> Contest:
    return Contest(
        most_errors=5,
        timeout=1.0,
        grace=0.001,
        bank=game.settings["time_bank"] if game.settings["clock"] else None,
        unit="big blinds a deal",
        stake=float(constants.BIG_BLIND),
    )


def _main_fields(view: View) -> dict[str, Any]:
    known: Any = view.known
    return {
        "street": constants.STREET_NAMES[known.street],
        "position": "button" if view.seat == known.button() else "big blind",
        "hole_cards": card_text(view.table.cards(constants.HAND + view.seat)),
        "board": card_text(view.table.cards(constants.BOARD)),
        "pot": known.pot,
        "to_call": known.to_call,
        "my_bet": known.bet,
        "my_stack": known.stack(),
        "raises_this_street": known.raises,
    }


def _decision_kind(view: View) -> str:
    known: Any = view.known
    position = "button" if view.seat == known.button() else "big blind"
    faced = "the blind" if known.to_call else "no bet"
    if known.raises:
        share = known.to_call / (known.pot - known.to_call)  # of the pot before the bet
        faced = "a pot bet" if share > 0.75 else "a half-pot bet" if share > 0.35 else "a small bet"
    return f"{constants.STREET_NAMES[known.street].lower()}, {position}, facing {faced}"


@lru_cache(maxsize=1)
def _move_valuer(settings: tuple[tuple[str, Value], ...]) -> MoveValuer:
    from cardlab.games.shortdeck.solved.blueprint import blueprint_of
    from cardlab.games.shortdeck.solved.move_values import CheckDown, SelfPlayValuer

    game: Any = load_game("shortdeck", **dict(settings))
    if not game.has_shipped_tree:
        return CheckDown(game)
    return SelfPlayValuer(game, blueprint_of(game, ModelFile.read(BEDROCK)))


EXTENSIONS: dict[str, Any] = {
    "abstraction": lazy("cardlab.games.shortdeck.solved.abstraction:ShortDeckAbstraction"),
    "action_fields": action_fields,
    "bench_suites": ("record", "scale"),
    "benchmarks": BENCHMARKS,
    "breakdowns": {
        "street": [street for street, _, _ in _CLASSES],
        "position": [position for _, _, position in _CLASSES],
        "ending": [f"{street}, {ending}" for street, ending, _ in _CLASSES],
    },
    "contest": _contest,
    "decision_kind": _decision_kind,
    "exporters": {"phh": phh.section},
    "external_bot": lazy("cardlab.games.shortdeck.competition.addresses:external_bot"),
    "main_fields": _main_fields,
    "move_valuer": lambda game: _move_valuer(tuple(game.settings.items())),
    "responder": "responder",
    "stand_in": lambda state: constants.FOLD if state.to_call else constants.CHECK_CALL,
    "warm_up": lambda game: game.estimator(),
    "web_table": lazy("cardlab.games.shortdeck.web.table:ShortDeckTable"),
    "workloads": WORKLOADS,
}
