"""The parts of `balance`'s result. Their fields are the keys of its JSON."""

from __future__ import annotations

from dataclasses import dataclass

from cardlab.core.options import Value
from cardlab.results.ladder import Rating
from cardlab.results.tally import JsonRecord
from cardlab.stats.intervals import Interval


@dataclass(frozen=True)
class Finding(JsonRecord):
    kind: str
    subject: str
    """The card, action, seats or figure that it is about."""
    row: str
    size: float
    size_ci: Interval
    """It is widened for the number of comparisons."""
    text: str


@dataclass(frozen=True)
class ChoiceUse(JsonRecord):
    """A kind of action, or one card's use in it, where the seat could also do something else."""

    kind: str
    offered: float
    """Times a game."""
    taken_rate: float
    taken_rate_ci: Interval
    effect: float | None
    """On the seat's result, against another choice in the same position."""
    effect_ci: Interval | None
    never_worth_it: bool


@dataclass(frozen=True)
class CardEffects(JsonRecord):
    card: str
    dealt_effect: float | None
    """On the seat's result, against another card. None if chance does not deal it to a seat."""
    dealt_effect_ci: Interval | None
    played_effect: float | None
    """That of its first use. None if it is seldom or never a choice."""
    played_effect_ci: Interval | None
    never_worth_it: bool
    """Whether that holds for its first use."""
    uses: list[ChoiceUse]


@dataclass(frozen=True)
class ActionUse(JsonRecord):
    kind: str
    per_game: float
    per_game_ci: Interval
    share: float
    """Of all moves."""


@dataclass(frozen=True)
class EventCount(JsonRecord):
    """Something that the rules count with `count_event`."""

    event: str
    per_game: float
    per_game_ci: Interval
    game_rate: float
    """The share of games in which it is counted."""
    game_rate_ci: Interval


@dataclass(frozen=True)
class Spread(JsonRecord):
    deviation: float
    deviation_ci: Interval
    percentiles: list[float]
    """The 5th, 25th, 50th, 75th and 95th."""
    bin_edges: list[float]
    bin_shares: list[float]


@dataclass(frozen=True)
class GamesToShow(JsonRecord):
    """How many games the best bot needs to be ahead of another 19 times in 20."""

    against: str
    games: int | None
    """None if it was not ahead."""
    games_ci: Interval


@dataclass(frozen=True)
class BalanceRow(JsonRecord):
    """The game under one choice of the settings that vary."""

    name: str
    settings: dict[str, Value]
    teams: list[list[int]] | None
    games: int
    """Of self-play, which all the figures above `skill` are from."""
    win_rate_by_seat: list[float]
    """That of the seat's team. It is empty in a cooperative game."""
    win_rate_by_seat_ci: list[Interval]
    mean_payoff_by_seat: list[float]
    mean_payoff_by_seat_ci: list[Interval]
    moves: float
    moves_ci: Interval
    rounds: float
    rounds_ci: Interval
    draw_rate: float
    """Every team ends level, and there are two or more."""
    draw_rate_ci: Interval
    shared_win_rate: float
    """Two teams or more end in first place."""
    shared_win_rate_ci: Interval
    actions: list[ActionUse]
    events: list[EventCount]
    cards: list[CardEffects]
    """Strongest first."""
    choices: list[ChoiceUse]
    score_spread: Spread
    length_spread: Spread
    legal_moves: float | None
    """The mean number that a seat has on its turn."""
    legal_moves_ci: Interval | None
    choice_rate: float | None
    """The share of turns that have more than one."""
    choice_rate_ci: Interval | None
    settled_at: float | None
    """The share of a game's moves that are made before its winner takes the lead for good."""
    settled_at_ci: Interval | None
    lead_changes: float | None
    lead_changes_ci: Interval | None
    luck_share: float | None
    """The share of the variance of a seat's result that the deal explains."""
    luck_share_ci: Interval | None
    skill: float
    """The stronger bot's win rate or, if that is the objective, its payoff, over all pairs."""
    skill_ci: Interval
    skill_is_lead: bool
    """Whether it is the lead in payoff instead, as the game is not zero-sum.

    In a cooperative game, it is the gap between the bots' scores with copies of themselves.
    """
    skill_change: float | None
    """From the first row, on the same deals."""
    skill_change_ci: Interval | None
    games_to_show: list[GamesToShow]
    ratings: list[Rating]
