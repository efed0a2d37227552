"""Write a measured row of `balance` as the record that its JSON and its report show."""

from __future__ import annotations

import math
import statistics
from typing import Any

from cardlab.loading.teams import teams_sum_to_zero
from cardlab.stats.intervals import Interval, Moments, rate_interval
from cardlab.stats.jackknife import JackknifeEstimate, ratio
from cardlab.studio.balance.card_uses import ANY_CARD, Use
from cardlab.studio.balance.findings import Findings
from cardlab.studio.balance.measurement import Measurement
from cardlab.studio.balance.records import (
    ActionUse,
    BalanceRow,
    CardEffects,
    ChoiceUse,
    EventCount,
)
from cardlab.studio.balance.self_play_tally import Figure, SelfPlayTally


def row_of(row: Measurement, first: Measurement, findings: Findings) -> BalanceRow:
    tally, skill, seats = row.tally, row.skill, range(row.game.seats)
    wins = [] if row.teams.cooperative else [_rate(tally, ("wins", seat)) for seat in seats]
    payoffs = [tally.mean(("payoff", seat), tally.range_of("score")) for seat in seats]
    moves = tally.mean(("moves", "")).value
    kinds, events = ([n for what, n in tally.largest if what == w] for w in ("action", "event"))
    uses = [(kind, *_count(tally, ("action", kind))) for kind in kinds]
    change, change_ci = (None, None) if row is first else skill.change_from(first.skill)
    luck = tally.luck.estimate()
    figures: dict[str, Any] = {}
    for key, (value, interval) in {
        "moves": _count(tally, ("moves", "")),
        "rounds": _count(tally, ("rounds", "")),
        "draw_rate": _rate(tally, ("draw", "")),
        "shared_win_rate": _rate(tally, ("shared", "")),
        "legal_moves": _quotient(tally, "turns", 2, 1),
        "choice_rate": _quotient(tally, "turns", 3, 1, 1),
        "settled_at": _quotient(tally, "leads", 1, 0, 1, 0.5),
        "lead_changes": _quotient(tally, "leads", 2, 0, math.inf, 2),
    }.items():
        figures |= {key: value, f"{key}_ci": interval}
    return BalanceRow(
        name=row.name,
        settings=row.variant.values,
        teams=row.teams.to_json(),
        games=tally.games,
        win_rate_by_seat=[rate for rate, _ in wins],
        win_rate_by_seat_ci=[interval for _, interval in wins],
        mean_payoff_by_seat=[seat.value for seat in payoffs],
        mean_payoff_by_seat_ci=[seat.interval(*row.game.payoff_range()) for seat in payoffs],
        actions=[
            ActionUse(kind, count, interval, count / moves)
            for kind, count, interval in sorted(uses, key=lambda use: (-use[1], use[0]))
        ],
        events=[
            EventCount(name, *_count(tally, ("event", name)), *_rate(tally, ("has event", name)))
            for name in sorted(events)
        ],
        cards=_cards(row, findings),
        choices=[_use(row, use, findings) for use in row.uses_of.get(ANY_CARD, ())],
        score_spread=tally.spread("score"),
        length_spread=tally.spread("length"),
        skill=float(skill.edges.mean()),
        skill_ci=skill.interval(),
        skill_is_lead=not row.objective.is_rate and not teams_sum_to_zero(row.game),
        skill_change=change,
        skill_change_ci=change_ci,
        luck_share=min(max(luck.value, 0.0), 1.0) if luck else None,
        luck_share_ci=luck.interval(0.0, 1.0) if luck else None,
        games_to_show=skill.games_to_show(),
        ratings=skill.ratings,
        **figures,
    )


def _count(tally: SelfPlayTally, figure: Figure) -> tuple[float, Interval]:
    """An action or an event that is rare may well come once more than it did."""
    largest, rare = tally.largest[figure], figure[0] in ("action", "event")
    mean = tally.mean(figure)
    mean = tally.mean(figure, max(largest - abs(mean.value), 0.0)) if rare else mean
    return mean.value, mean.interval(-math.inf if figure[0] == "event" and mean.value < 0 else 0.0)


def _rate(tally: SelfPlayTally, figure: Figure) -> tuple[float, Interval]:
    mean, count = tally.mean(figure), tally.observations
    return mean.value, rate_interval(Moments.of(count, mean.value, count * mean.error**2))


def _quotient(
    tally: SelfPlayTally,
    name: str,
    above: int,
    below: int,
    most: float = math.inf,
    reach: float = 0,
) -> tuple[float, Interval] | tuple[None, None]:
    """Divide two parts of a sum whose first part counts games."""
    if name not in tally.sums or not (sums := tally.sums[name].T)[below][0]:
        return None, None
    games = float(sums[0][0])
    estimate = JackknifeEstimate(ratio(sums[above], sums[below]), games, reach / games)
    return estimate.value, estimate.interval(0.0, most)


def _effect(
    row: Measurement, effect: JackknifeEstimate | None
) -> tuple[float, Interval] | tuple[None, None]:
    if effect is None:
        return None, None
    most = 1.0 if row.objective.is_rate else math.inf
    return min(max(effect.value, -most), most), effect.interval(-most, most)


def _use(row: Measurement, use: Use, findings: Findings) -> ChoiceUse:
    figures, flag = row.uses[use], findings.never_worth_it(row, use)
    rate = figures.taken_rate, figures.taken_rate_ci
    effect, interval = _effect(row, figures.effect)
    return ChoiceUse(use[0], figures.offered, *rate, effect, interval, flag)


def _cards(row: Measurement, findings: Findings) -> list[CardEffects]:
    cards, playable = [], row.played()
    for card in _strongest_first(row):
        uses = [_use(row, use, findings) for use in row.uses_of.get(card, ())]
        played, played_ci = (uses[0].effect, uses[0].effect_ci) if uses else (None, None)
        flag = card in playable and uses[0].never_worth_it
        dealt, dealt_ci = _effect(row, row.dealt.get(card))
        cards.append(CardEffects(row.cards[card], dealt, dealt_ci, played, played_ci, flag, uses))
    return cards


def _strongest_first(row: Measurement) -> list[int]:
    """Go by being dealt a card, unless playing it counts for far more, as it does in a draft."""

    def surest(effects: dict[int, JackknifeEstimate]) -> float:
        return max((each.value - 3 * each.error for each in effects.values()), default=-math.inf)

    effects = row.played()
    if row.dealt and surest(effects) <= 2 * max(surest(row.dealt), 0):
        effects = row.dealt
    # A figure from few games is drawn towards 0, so that noise does not put it first.
    spread = statistics.fmean([each.value**2 for each in effects.values()] or [0]) or 1.0
    sizes = {card: e.value * spread / (spread + e.error**2) for card, e in effects.items()}
    return sorted(range(len(row.cards)), key=lambda card: -sizes.get(card, -math.inf))
