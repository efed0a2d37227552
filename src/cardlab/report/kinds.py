"""For each kind of run, the function that lays out its result for the terminal and the page."""

from __future__ import annotations

from collections.abc import Callable

from cardlab.report import balance, champion, evaluation, matches, review, solving, training, tuning
from cardlab.report.layout import Json, ResultLayout
from cardlab.report.unfinished import has_figures

LAYOUTS: dict[str, Callable[[Json], ResultLayout]] = {
    "match": matches.match,
    "ladder": matches.ladder,
    "tournament": matches.tournament,
    "zoo": evaluation.zoo,
    "gate": evaluation.gate,
    "ablate": evaluation.ablate,
    "review": review.review,
    "tune": tuning.tune,
    "train": training.train,
    "solve": solving.solve,
    "champion": champion.champion,
    "balance": balance.balance,
}
# For the kinds whose result so far has fewer parts than their final one.
_SO_FAR: dict[str, Callable[[Json], ResultLayout]] = {
    "tune": tuning.tune_so_far,
    "champion": champion.champion_so_far,
    "solve": solving.solve_so_far,
}


def layout_of(kind: str, result: Json) -> ResultLayout:
    if not has_figures(result):
        return ResultLayout([], [])
    return (LAYOUTS | _SO_FAR if "unfinished" in result else LAYOUTS)[kind](result)
