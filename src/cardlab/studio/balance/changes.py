"""The figures that `balance` compares between a row and the first, on the same deals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardlab.stats.interval_text import SIGNED
from cardlab.stats.jackknife import JackknifeEstimate
from cardlab.studio.balance.measurement import Measurement
from cardlab.studio.balance.self_play_tally import Figure

_POINTS = "{:+z.1f}", 100


@dataclass(frozen=True)
class Change:
    kind: str
    subject: str
    estimate: JackknifeEstimate
    verbs: tuple[str, str]
    """What a rise does, and what a fall does."""
    unit: str
    form: str = SIGNED
    scale: float = 1
    of_result: bool = False
    """Whether it is in the units of a seat's result."""


def changes(row: Measurement, first: Measurement, varied_cards: Sequence[str]) -> Iterator[Change]:
    by_wins = row.objective.is_rate
    units = ("points of win rate", *_POINTS) if by_wins else ("a game", SIGNED, 1)

    def of_result(kind: str, subject: str, change: JackknifeEstimate, up: str, down: str) -> Change:
        return Change(kind, subject, change, (up, down), *units, of_result=True)

    def mean(figure: Figure) -> JackknifeEstimate:
        reach = max(each.tally.largest.get(figure, 0.0) for each in (row, first))
        reach = max(row.reach, first.reach) if figure[0] == "payoff" else reach
        return row.tally.mean(figure, reach) - first.tally.mean(figure, reach)

    gap = "the gap between the bots"
    skill = row.skill.skill() - first.skill.skill()
    yield of_result("skill", "skill", skill, f"widens {gap}", f"narrows {gap}")
    if row.teams.cooperative:
        verbs = "raises the team's score", "lowers the team's score"
        yield of_result("change", "score", mean(("payoff", 0)), *verbs)
    else:
        verbs = "makes draws more common", "makes draws rarer"
        yield Change("change", "draws", mean(("draw", "")), verbs, "in 100 games", *_POINTS)
    for card in (card for card in varied_cards if card in row.cards and card in first.cards):
        now, then = row.cards.index(card), first.cards.index(card)
        for what, new, old in (
            ("be dealt", row.dealt.get(now), first.dealt.get(then)),
            ("play", row.played().get(now), first.played().get(then)),
        ):
            if new and old:
                verbs = f"makes {card} better to {what}", f"makes {card} worse to {what}"
                yield of_result("change", card, new - old, *verbs)
    verbs = "makes a game longer", "makes a game shorter"
    yield Change("change", "moves", mean(("moves", "")), verbs, "moves", "{:+z,.2f}")
    for figure in first.tally.largest | row.tally.largest:
        if figure[0] == "event":
            verbs = f'makes "{figure[1]}" more common', f'makes "{figure[1]}" rarer'
            yield Change("change", figure[1], mean(figure), verbs, "a game")
