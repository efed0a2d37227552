"""For each kind of run, the function that lays out its result for the terminal and the page."""

from __future__ import annotations

from collections.abc import Callable

from cardlab.report import balance, champion, evaluation, matches, solving, training, tuning
from cardlab.report.layout import Json, ResultLayout

LAYOUTS: dict[str, Callable[[Json], ResultLayout]] = {
    "match": matches.match,
    "ladder": matches.ladder,
    "tournament": matches.tournament,
    "zoo": evaluation.zoo,
    "gate": evaluation.gate,
    "ablate": evaluation.ablate,
    "tune": tuning.tune,
    "train": training.train,
    "solve": solving.solve,
    "champion": champion.champion,
    "balance": balance.balance,
}
