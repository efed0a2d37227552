"""Put a review's result together, with its summary and its warnings."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cardlab.extensions.contest import contest_of
from cardlab.results.tally import RunTotals, on_clock
from cardlab.reviewing.findings import KindOfDecision, LossTally, ReviewResult, loss_text
from cardlab.reviewing.judging import JudgedDeal, ReviewPlan
from cardlab.reviewing.planning import SEARCH, ReviewBots
from cardlab.reviewing.playouts import unit_of
from cardlab.runs.description import command_line


def result_of(
    plan: ReviewPlan, bots: ReviewBots, totals: RunTotals, folder: Path, deals: Sequence[JudgedDeal]
) -> ReviewResult:
    """Return what some judged deals show. The costliest decisions are left to be added."""
    game, tally, unit = plan.game, LossTally(deals), unit_of(plan.game)
    judged = [each for deal in deals for _, each in deal]
    names, kinds = [*dict.fromkeys(bots.lineup(bots.bot))], tally.kinds()
    judge = plan.judge.name if plan.judge else SEARCH
    (lead, lead_ci), (real, real_ci) = tally.lead("loss"), tally.lead("real_loss")
    doubt = _doubt(names[0], tally)
    faults = {name: fault for each in reversed(judged) for name, fault in each["faults"].items()}
    warnings = [
        f"{name} failed in imagined games, where a random move took its place: {fault}"
        for name, fault in faults.items()
    ]
    flags = {"against": bots.against and bots.against.name, "judge": judge}
    flags |= {"playout": plan.playout.name, "games": str(len(judged))}
    return ReviewResult(
        game=game.name,
        settings=game.settings,
        seed=plan.seed,
        bots=names,
        judge=judge,
        playout=plan.playout.name,
        unit=unit,
        games=len(judged),
        decisions=kinds,
        groups=LossTally(deals, by_part=True).kinds() if "decision_kind" in game.extensions else [],
        costliest=[],
        judge_lead=lead,
        judge_lead_ci=lead_ci,
        real_lead=real,
        real_lead_ci=real_ci,
        judge_is_stronger=doubt is None,
        cpu_seconds=totals.cpu_seconds + sum(each["cpu_seconds"] for each in judged),
        errors=[totals.errors[name] for name in names],
        forfeits=totals.forfeits,
        on_clock=on_clock(game, bots.all_specs(game)),
        by_contest=contest_of(game) is not None,
        warnings=[doubt, *warnings] if doubt else warnings,
        summary=_summary(names[0], unit, kinds, len(judged)),
        command=command_line("review", game, plan.seed, names[:1], flags),
        folder=str(folder),
    )


def _doubt(bot: str, tally: LossTally) -> str | None:
    """Return the reason not to trust the judge, if there is one."""
    _, (low, high) = tally.lead("loss")
    if high < 0:
        return f"the judge is weaker than {bot}; name a stronger one with --judge"
    if not low > 0:
        return (
            f"the judge is not clearly stronger than {bot}; give the review more --minutes,"
            " or name a stronger one with --judge"
        )
    if tally.is_contradicted():
        return (
            f"the judge may not be stronger than {bot}: its moves do far worse on the real cards"
            " than on those that it imagines, so do not trust these losses; try another --judge"
        )
    return None


def _summary(bot: str, unit: str, kinds: Sequence[KindOfDecision], games: int) -> str:
    if not kinds or (worst := kinds[0]).loss <= 0:
        return f"over {games:,} games, the judge found no kind of decision in which {bot} loses"
    found = f'"{worst.kind}": {loss_text(unit, worst.loss, worst.loss_ci)}'
    if worst.clear:
        return f"{bot} loses most in {found}, over {games:,} games"
    return f"{bot} seems to lose most in {found}, but over {games:,} games that may be chance"
