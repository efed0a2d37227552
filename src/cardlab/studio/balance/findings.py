"""Turn `balance`'s estimates into a few sentences, allowing for how many there were to pick from.

The comparisons fall into families: seats, cards and actions, and changes from the first row. Each
family gets an equal part of the 5% risk, and shares it among its members (Bonferroni's bound). So a
game with nothing to find gets a finding in at most one run in twenty.
"""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cardlab.stats.interval_text import in_brackets
from cardlab.stats.intervals import Interval
from cardlab.stats.jackknife import JackknifeEstimate
from cardlab.studio.balance.card_uses import ANY_CARD, PLAY_A_CARD, Use
from cardlab.studio.balance.changes import Change, changes
from cardlab.studio.balance.measurement import Measurement, gives_up
from cardlab.studio.balance.records import BalanceRow, Finding

_RISK = 0.05
_SELDOM = 0.05  # a bot that has never made a move must be known to make it less often than this
_MOST_OF_A_KIND = 2  # any more go to the end of the list
# A card that nobody wants does less harm than one that decides the game.
_WEIGHTS = {"weak card": 0.25, "never worth it": 0.25}
_FIRST_ROW_WEIGHT = 1.5  # for it holds the present rules


@dataclass(frozen=True)
class _Ranked:
    finding: Finding
    importance: float
    """The least that it can do to the result, in standard deviations. 0 if it is not about that."""


class Findings:
    def __init__(self, rows: Sequence[Measurement], varied_cards: Sequence[str]) -> None:
        self._rows = rows
        changed = [(row, c) for row in rows[1:] for c in changes(row, rows[0], varied_cards)]
        counts = Counter(changes=len(changed))
        for row in rows:
            counts["seats"] += len(row.seat_edges()) - (row.teams.count == 2)
            counts["cards"] += len(row.dealt) + sum(bool(f.effect) for f in row.uses.values())
        counts = +counts
        self.comparisons = counts.total()
        self._risks = {family: _RISK / len(counts) / count for family, count in counts.items()}
        ranked = [each for row in rows for each in (*self._seats(row), *self._cards(row))]
        ranked += [each for row, change in changed for each in self._change(row, change)]
        self.found = _in_order(ranked)

    def never_worth_it(self, row: Measurement, use: Use) -> bool:
        """It clearly loses, and the bot either never chooses it or gains nothing when it does.

        A poor bot gains nothing from many a move, so such a move must also be among the worst.
        """
        figures = row.uses[use]
        if figures.effect is None or self._interval(figures.effect, "cards")[1] >= 0:
            return False
        ever_played = use[1] == ANY_CARD and ("action", use[0]) in row.tally.largest
        if figures.taken_rate == 0 and not ever_played:
            return figures.taken_rate_ci[1] < _SELDOM
        if figures.own_gain is None:
            return False
        low, high = figures.own_gain.interval()
        if low > 0 or high >= -figures.effect.value / 2:
            return False
        alike = (other for other in row.uses if (other[1] == ANY_CARD) == (use[1] == ANY_CARD))
        rivals = (
            row.uses[other].effect for other in alike if use[1] == ANY_CARD or other[0] == use[0]
        )
        return all(
            self._interval(figures.effect - each, "cards")[0] <= 0 for each in rivals if each
        )

    def summary(self, rows: Sequence[BalanceRow]) -> str:
        """Return the first finding, and what the rules do for skill."""
        first, goal = rows[0], self._rows[0].objective
        what = "wins" if goal.is_rate else "leads by" if first.skill_is_lead else "makes"
        what = "raises the team's score by" if self._rows[0].teams.cooperative else what
        skill = f"{goal.score_text(first.skill)} {goal.in_brackets(first.skill_ci, signed=False)}"
        gaps = [each.text for each in self.found if each.kind == "skill"]
        parts = [each.text for each in self.found[:1] if each.kind != "skill"]
        parts += [f"With {first.name}, the stronger bot {what} {skill}.", *gaps[:3]]
        if len(gaps) > 3:
            parts.append(f"{len(gaps) - 3} more change it too.")
        elif not gaps and len(rows) > 1:
            parts.append("No other choice clearly changes that.")
        return " ".join(parts)

    def _interval(self, estimate: JackknifeEstimate, family: str) -> Interval:
        return estimate.interval(risk=self._risks[family])

    def _ranked(
        self,
        row: Measurement,
        kind: str,
        subject: str,
        estimate: JackknifeEstimate,
        text: str,
        after: str = "",
    ) -> _Ranked:
        """The size goes between `text` and `after`."""
        interval = self._interval(estimate, "seats" if kind == "seat" else "cards")
        text = f"{text} {row.objective.gain_text(estimate.value, interval)}.{after}"
        text = f"With {row.name}: {text}" if len(self._rows) > 1 else text
        finding = Finding(kind, subject, row.name, estimate.value, interval, text)
        weight = _WEIGHTS.get(kind, 1) * (_FIRST_ROW_WEIGHT if row is self._rows[0] else 1)
        return _Ranked(finding, weight * _importance(row, interval))

    def _seats(self, row: Measurement) -> Iterator[_Ranked]:
        edges = row.seat_edges()
        bounds = {team: self._interval(edge, "seats") for team, edge in edges.items()}
        clear = {team: max(low, -high) for team, (low, high) in bounds.items()}
        for team in sorted(edges, key=lambda team: (-round(clear[team], 9), -edges[team].value)):
            if clear[team] > 0:
                who = " and ".join(row.game.seat_labels[seat] for seat in team)
                has = "has" if len(team) == 1 else "have"
                what = "an advantage" if edges[team].value > 0 else "a disadvantage"
                text = f"{who[0].upper()}{who[1:]} {has} {what} of"
                yield self._ranked(row, "seat", who, edges[team], text)
            return

    def _cards(self, row: Measurement) -> Iterator[_Ranked]:
        unused = list(self._unused(row))
        yield from unused
        yield from self._extremes(row, {each.finding.subject for each in unused})

    def _unused(self, row: Measurement) -> Iterator[_Ranked]:
        unused = [use for use in row.uses if self.never_worth_it(row, use)]
        for use in unused:
            kind, card = use
            own = (
                row.uses_of[card][0] == use and not gives_up(use) and (kind, ANY_CARD) not in unused
            )
            if (effect := row.uses[use].effect) and (card == ANY_CARD or own):
                rate = row.uses[use].taken_rate
                often = f"chose it {rate:.1%} of the time, to no gain" if rate else "never chose it"
                text = f"{_move(row, use)} is never worth it. {row.player} {often}, and trying it"
                subject = kind if card == ANY_CARD else row.cards[card]
                yield self._ranked(row, "never worth it", subject, effect, f"{text} is worth")

    def _extremes(self, row: Measurement, unused: set[str]) -> Iterator[_Ranked]:
        clear = (card for card in row.dealt if self._stands_out(card, row.dealt, 1))
        most_dealt = max((row.dealt[card].value for card in clear), default=0)
        for effects, sign, what, verb in (
            (row.dealt, 1, "card", "Being dealt"),
            (row.played(), 1, "card to play", "Choosing"),
            (row.dealt, -1, "card", "Being dealt"),
        ):
            order = sorted(effects, key=lambda card: -sign * effects[card].value)
            for card in [card for card in order if self._stands_out(card, effects, sign)][:1]:
                word, name = "strong" if sign > 0 else "weak", row.cards[card]
                which = f"the {word}est" if card == order[0] else f"a {word}"
                text, after = f"{name} is {which} {what}. {verb} it is worth", ""
                if card == order[0] and sign > 0:
                    figure = row.objective.figure(effects[order[1]].value)
                    after = f" The next, {row.cards[order[1]]}, is worth {figure}."
                # Where the best cards get played anyway, a middling one gains most by its turn.
                minor = effects is not row.dealt and effects[card].value < most_dealt / 2
                if not minor and (sign > 0 or unused.isdisjoint((name, row.cards[order[0]]))):
                    yield self._ranked(row, f"{word} card", name, effects[card], text, after)

    def _stands_out(self, card: int, effects: dict[int, JackknifeEstimate], sign: int) -> bool:
        """One strong card makes all the others weaker than average, so the median is the mark."""
        mark = max(sign * statistics.median(each.value for each in effects.values()), 0)
        return min(sign * end for end in self._interval(effects[card], "cards")) > mark

    def _change(self, row: Measurement, change: Change) -> Iterator[_Ranked]:
        size, (low, high) = change.estimate.value, self._interval(change.estimate, "changes")
        if low <= 0 <= high:
            return
        figure, ends = change.form.format(change.scale * size), (low, high)
        text = f"{row.name} {change.verbs[size < 0]}: {figure} {change.unit}"
        text += f" {in_brackets(ends, change.form, change.scale)}."
        finding = Finding(change.kind, change.subject, row.name, size, ends, text)
        yield _Ranked(finding, _importance(row, ends) if change.of_result else 0.0)


def _importance(row: Measurement, interval: Interval) -> float:
    return min(map(abs, interval)) / (row.deviation or row.reach or 1)


def _move(row: Measurement, use: Use) -> str:
    kind, card = use
    if card == ANY_CARD:
        return f'The action "{kind}"'
    plain = kind in ("play", PLAY_A_CARD)
    return f"Playing {row.cards[card]}" if plain else f'The move "{kind} {row.cards[card]}"'


def _in_order(ranked: list[_Ranked]) -> list[Finding]:
    """Say each thing once, of the row where it is largest, and let no kind crowd out the rest."""
    ranked.sort(
        key=lambda each: (-each.importance, -abs(each.finding.size) * (not each.importance))
    )
    best: dict[tuple[str, str, str], Finding] = {}
    rows: dict[tuple[str, str, str], set[str]] = {}
    for finding in (each.finding for each in ranked):
        key = finding.kind, finding.subject, finding.row * (finding.kind == "skill")
        best.setdefault(key, finding)
        rows.setdefault(key, set()).add(finding.row)
    early: list[Finding] = []
    late: list[Finding] = []
    for key, finding in best.items():
        others = len(rows[key]) - 1
        also = f" {others} other row{'s show' if others > 1 else ' shows'} this too."
        also = also if others and finding.kind != "change" else ""
        crowded = sum(each.kind == finding.kind for each in early) >= _MOST_OF_A_KIND
        (late if crowded else early).append(replace(finding, text=finding.text + also))
    return early + late
