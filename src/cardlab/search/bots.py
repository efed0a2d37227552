"""The two bots that can search any game."""

from __future__ import annotations

from typing import Any, ClassVar, Final, final

from mypy_extensions import i64, mypyc_attr

from cardlab.core.bot import Bot
from cardlab.core.events import NONE
from cardlab.core.guide import Guide
from cardlab.core.options import Option
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.search.budget import MOST_SIMULATIONS, SearchBudget
from cardlab.search.checked_guide import CheckedGuide
from cardlab.search.learnt_belief import LearntBelief
from cardlab.search.model_evaluator import MODEL_PARAMETERS, ModelEvaluator
from cardlab.search.move_stats import MoveStats
from cardlab.search.playout import Playout
from cardlab.search.playout_bots import PlayoutBots
from cardlab.search.tree import SearchTree

_DEALS_A_BATCH: Final = 8

_SHARED: Final[tuple[Option, ...]] = (
    Option("playout", "random", about="the bot that plays every seat of a playout", role="bot"),
    Option(
        "simulations", 300, 1, MOST_SIMULATIONS, "the playouts for a decision, in all", tune=False
    ),
    Option(
        "ms", 0.0, 0, 600_000, "if not 0, the time for a decision instead", tune=False, role="clock"
    ),
    Option(
        "caution",
        0.7,
        0,
        10,
        "the standard errors by which a lone rival must beat the playout bot's own",
        tune=(0, 3),
        off=0.0,
    ),
    Option("shortlist", True, about="whether it tries only the moves that the game's guide lists"),
    Option("stop", True, about="whether playouts end where the guide says"),
    Option("belief", True, about="whether it imagines the deals that the guide or model expects"),
    Option(
        "swaps",
        40,
        1,
        100_000,
        "the swaps of hidden cards that it tries, to fit a deal to the belief",
        tune=False,
        needs="belief",
    ),
    Option("perfect_info", False, about="whether playout bots see every card of an imagined deal"),
)


@mypyc_attr(allow_interpreted_subclasses=True)
class SearchingBot(Bot):
    """Lists the candidate moves, has `search` score them, and picks one."""

    def __init__(self) -> None:
        params = self.params
        self._guide: Final = CheckedGuide(self.make_guide(), params)
        evaluator = ModelEvaluator(self.game, params) if params.get("model") else None
        inference = evaluator.inference if evaluator is not None and params["policy"] else None
        self._evaluator: Final = evaluator
        self._players: Final = PlayoutBots(self.game, params["playout"], inference)
        self._budget: Final = SearchBudget(params["simulations"], params["ms"])
        trusted = self._players.trusted or evaluator is not None
        self._caution: Final[float] = params["caution"] if trusted else 0.0
        self._perfect_info: Final[bool] = params["perfect_info"]
        self._mirror: Final[bool] = params.get("mirror", True)

    def make_guide(self) -> Guide:
        """Return the game's guide. A subclass may bring its own."""
        guide: Guide = self.game.guide(self.game)
        return guide

    def act(self, view: View) -> int:
        legal = view.legal_actions()
        if len(legal) == 1:
            return legal[0]
        self._budget.start()
        rng: Rng = self.rng
        self._players.begin(rng.word(), rng.word(), 0)
        if not self._mirror:
            self._players.model_seats = 1 << view.seat
        stats = self._new_stats(view)
        if len(stats.candidates) == 1:
            return stats.candidates[0].action
        self._search(Playout(view, self._guide, self._players, rng, self._perfect_info), stats)
        return stats.best(self._caution)

    def _new_stats(self, view: View) -> MoveStats:
        return MoveStats(self._candidates(view))

    def _search(self, playout: Playout, stats: MoveStats) -> None:
        raise NotImplementedError

    @final
    def _candidates(self, view: View) -> list[int]:
        """Return the shortlist, after the playout bot's own move if that means anything."""
        actions = self._guide.shortlist(view)
        if actions and not self._players.trusted:
            return actions
        own = self._players.act(view)
        if own in actions:
            actions.remove(own)
        elif own not in view.legal_actions():
            raise self._players.fault(str(view.known._illegal(own, "it is not legal")))
        actions.insert(0, own)
        return actions


@mypyc_attr(allow_interpreted_subclasses=True)
class SearchBot(SearchingBot):
    """Plays every candidate out on the same imagined deals."""

    PARAMETERS: ClassVar[tuple[Option, ...]] = (
        *_SHARED,
        Option(
            "deals", 0, 0, 100_000, "if not 0, the deals to try every move on instead", tune=False
        ),
        Option(
            "prune",
            0.0,
            0,
            10,
            "if not 0, the standard errors by which a move may trail before it is dropped",
            tune=False,
        ),
        *MODEL_PARAMETERS,
    )

    def policy(self, view: View) -> Any:
        if self._evaluator is None or self.params["breadth"] > 1:
            return None
        return self._evaluator.inference.policy(view)

    def _new_stats(self, view: View) -> MoveStats:
        if self._evaluator is not None:
            return self._evaluator.stats(view, self.rng)
        if self.params["breadth"] == 1:
            return MoveStats([self._players.act(view)])
        return MoveStats(self._candidates(view))

    def _search(self, playout: Playout, stats: MoveStats) -> None:
        deals: i64 = max(self._budget.simulations // len(stats.candidates), 1)
        if self.params["deals"] and not self.params["ms"]:
            deals = self.params["deals"]
        errors: float = self.params["prune"]
        evaluator = self._evaluator
        next_look: i64 = _DEALS_A_BATCH
        dealt, playout = playout, playout.twin()
        if evaluator is not None and evaluator.inference.guesses and self.params["belief"]:
            dealt.belief = LearntBelief(evaluator.inference, dealt.root())
        for deal in range(deals):
            dealt.deal(deal)
            for candidate in stats.candidates:
                playout.copy_deal(dealt, deal)
                playout.play(candidate.action)
                if evaluator is None:
                    playout.play_out()
                    stats.record(candidate, playout.values[playout.seat])
                else:
                    stats.record(candidate, evaluator.finish(playout, self._players))
            done = self._budget.out_of_time() or deal + 1 == deals
            if errors and deal + 1 == next_look and not done:
                next_look += _DEALS_A_BATCH * (1 + next_look // (4 * _DEALS_A_BATCH))
                stats.prune(errors)
            if done or len(stats.candidates) == 1:
                break


@mypyc_attr(allow_interpreted_subclasses=True)
class IsmctsBot(SearchingBot):
    """Information-set Monte Carlo tree search, with UCB1 for every seat."""

    PARAMETERS: ClassVar[tuple[Option, ...]] = (
        *_SHARED,
        Option(
            "exploration",
            1.4,
            0,
            100,
            "UCB1's constant, in standard deviations of the values met",
            tune=(0.3, 3),
        ),
        Option(
            "patience",
            30,
            1,
            MOST_SIMULATIONS,
            "the visits for which a node leaves its move to the playout bot",
            tune=(1, 200),
            off=1,
        ),
    )

    def _search(self, playout: Playout, stats: MoveStats) -> None:
        exploration: float = self.params["exploration"]
        patience: i64 = self.params["patience"] if self._players.trusted else 1
        tree = SearchTree(exploration)
        for _ in range(self._budget.simulations):
            candidate = stats.most_promising(exploration)
            playout.deal(candidate.deals)
            playout.play(candidate.action)
            self._descend(playout, tree, patience)
            playout.play_out()
            tree.back_up(playout.values)
            stats.record(candidate, playout.values[playout.seat])
            if self._budget.out_of_time():
                break

    @final
    def _descend(self, playout: Playout, tree: SearchTree, patience: i64) -> None:
        while not playout.ended:
            view = playout.view()
            node = tree.visit(view.key_hash())
            if node == NONE or tree.visits(node) <= patience:
                return
            if tree.is_leaf(node):
                tree.expand(node, self._candidates(view))
            playout.follow(tree.choose(node, view.seat))
