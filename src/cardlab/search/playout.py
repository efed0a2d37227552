"""The imagined game in which a search plays: dealt afresh, in place, for every playout."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.deals.repair import find_possible
from cardlab.core.deals.sampler import DealSampler
from cardlab.core.errors import RulesError, Unplayable
from cardlab.core.events import NONE
from cardlab.core.rng import Rng
from cardlab.core.state import MOST_DRAWS, State, View
from cardlab.core.view_cache import ViewCache
from cardlab.loading.teams import teams_of
from cardlab.nn.inference import Inference
from cardlab.search.checked_guide import CheckedGuide
from cardlab.search.learnt_belief import LearntBelief
from cardlab.search.playout_bots import PlayoutBots


@final
class Playout:
    """Serves one decision. Its deals are numbered, and a number always gives the same one."""

    def __init__(
        self, root: View, guide: CheckedGuide, players: PlayoutBots, rng: Rng, perfect_info: bool
    ) -> None:
        game = root.known.game
        self._root = root
        self._guide: Final = guide
        self._players: Final = players
        self._perfect_info: Final = perfect_info
        teams: Any = teams_of(game) if game.objective == "wins" else None
        self._counts_wins: Final[bool] = teams is not None and teams.count > 1
        self._teams: Final[tuple[tuple[int, ...], ...]] = (
            teams.members if self._counts_wins and teams.has_partners else ()
        )
        self._move_limit: Final[i64] = game.move_limit
        self._low: Final = rng.word()
        self._high: Final = rng.word()
        self._rng: Final = Rng()
        self._state: State = root.known._blank()
        self._views: list[ViewCache] = []
        self._blind: Final[bool] = players.blind and not perfect_info
        self._may_go_unwatched: Final[bool] = not game.rules_read_knowledge and not guide.stops
        self._lists_once: Final[bool] = game.plain_state and not game.has_refusal
        self.belief: LearntBelief | None = None
        self.seat = root.seat
        self.ended = False
        self.values: Final = vec[float]([0.0] * root.known.seats)

    def deal(self, number: i64) -> None:
        """Start a playout. The cards and all the luck to come follow from `number`."""
        state, rng = self._state, self._rng
        rng.restart(self._low, self._high, number, 0)
        for _ in range(MOST_DRAWS):
            sampler = self._root._deal_hidden(state, rng)
            if self._guide.swaps:
                self._resample_by_weight(sampler)
            elif self.belief is not None:
                self.belief.resample(sampler, state.table, rng)
            self._root._finish_deal(state, sampler, rng)
            if state.is_possible():
                break
        else:
            find_possible(self._root, state, rng)
        self._begin(number)

    def copy_deal(self, other: Playout, number: i64) -> None:
        """Start the playout that `deal` would, from one that has dealt it and not played."""
        self._state._copy_from(other._state)
        self._players.begin(other._low, other._high, number)
        self.ended = False

    def twin(self) -> Playout:
        """Return a playout for the same decision, to copy this one's deals."""
        return Playout(self._root, self._guide, self._players, self._rng, self._perfect_info)

    def start_game(self, deal: i64) -> None:
        """Deal a new game, as self-play does."""
        state = self._state._renewed()
        if state is not self._state:
            self._state, self._views = state, []
        self._state._begin(self._low, self._high, deal)
        self._begin(deal)
        self.resume()

    def resume(self) -> bool:
        """Go on from where the guide stopped, as if a search began here. False at a game's end."""
        state = self._state
        self.ended = state._over
        if not state._over:
            self._root = state.view(state.turn)
        return not state._over

    def root(self) -> View:
        return self._root

    def moves_played(self) -> i64:
        return self._state._history.size

    def true_card(self, place: i64) -> i64:
        """Return what lies in a place. Self-play teaches it to the model's belief."""
        return self._state.table.card(place)

    def view(self) -> View:
        """Return the view of the seat to move, valid until the next move."""
        if not self._views:
            self._views = [ViewCache(self._state, seat) for seat in range(self._state.seats)]
        cached = self._views[self._state.turn]
        view = cached.view()
        if self._perfect_info and view.unseen_count():
            self._state.table.reveal()
            return cached.view()
        return view

    def play(self, action: i64) -> None:
        """Play a legal action. If the playout ends by it, set `ended` and `values`."""
        state = self._state
        state._advance(action, NONE)
        if self._guide.stops and self._guide.stop(state, self._root, self.values):
            self.ended = True
        elif state._over:
            self._score()
            self.ended = True
        elif state._history.size == self._move_limit:
            if self._players.blind:
                raise Unplayable(f"a random game has not ended after {self._move_limit} moves")
            raise self._players.fault(f"has not ended a game after {self._move_limit} moves")

    def follow(self, action: i64) -> None:
        """Play an action that was legal in another situation with the same key."""
        state = self._state
        if state._why_not(action) is not None:
            raise RulesError(
                f"{type(state).__name__}.hash_public is the same for two situations"
                " with different legal actions"
            )
        self.play(action)

    def play_out(self) -> None:
        """Let the playout bots play to the end."""
        state = self._state
        if not self._blind:
            while not self.ended:
                view = self.listed_view()
                self.play_chosen(view, self._players.act(view))
            return
        # A seat's legal actions are the same on its view, as `check` holds them to be.
        if self._may_go_unwatched:
            state._watch(False)
        elif not self._guide.stops and not state._plain:
            state.table.constraints = None
        while not self.ended:
            self.play(self._players.pick(state))
        if self._may_go_unwatched:
            state._watch(True)

    def play_to_depth(self, inference: Inference, depth: i64) -> View | None:
        """Play on to the seat's `depth`th turn, and return its first view that a model can value.

        A turn starts at a settled view. Return None if the playout ends first.
        """
        has_started = False
        while not self.ended:
            view = self.listed_view()
            if view.seat == self.seat:
                has_started = has_started or inference.encoder.settled(view)
                if has_started and inference.can_value(view):
                    depth, has_started = depth - 1, False
                    if depth == 0:
                        return view
            self.play_chosen(view, self._players.act(view))
        return None

    def listed_view(self) -> View:
        """Return `view`, with its actions listed once for a bot and for `play_chosen`."""
        view = self.view()
        if self._lists_once:
            view._prepare_actions()
        return view

    def play_chosen(self, view: View, action: i64) -> None:
        """Play what a playout bot chose on a view, if it is legal."""
        reason = None if view._offered(action) else self._state._why_not(action)
        if reason is not None:
            raise self._players.fault(str(self._state._illegal(action, reason)))
        self.play(action)

    def _begin(self, number: i64) -> None:
        self._players.begin(self._low, self._high, number)
        self.ended = False

    def _resample_by_weight(self, sampler: DealSampler) -> None:
        """Swap hidden cards by Metropolis's rule, so that deals come in proportion to weight.

        Weighting whole deals would waste nearly all of them on a belief about several cards.
        """
        state, rng, table = self._state, self._rng, self._state.table
        places = sampler.places
        hidden = len(places)
        if hidden < 2:
            return
        # The deck comes first, and beliefs are seldom about it.
        start = sampler.in_deck if sampler.in_deck < hidden else 0
        index = start + rng.below(hidden - start)
        weight = self._guide.weight(state, self._root)
        for _ in range(self._guide.swaps):
            index = index + 1 if index + 1 < hidden else start
            first, second = places[index], places[rng.below(hidden)]
            if sampler.swap(table, first, second):
                proposed = self._guide.weight(state, self._root)
                if proposed >= weight or proposed > weight * rng.random():
                    weight = proposed
                else:
                    sampler.swap(table, first, second)

    def _score(self) -> None:
        state = self._state
        if not self._counts_wins:
            for seat in range(state.seats):
                self.values[seat] = state._final_payoffs[seat]
            return
        if self._teams:
            self._share_win_by_team()
            return
        winners = 0.0
        for rank in state._final_ranks:
            if rank == 1:
                winners += 1.0
        for seat in range(state.seats):
            self.values[seat] = 1.0 / winners if state._final_ranks[seat] == 1 else 0.0

    def _share_win_by_team(self) -> None:
        """Teams in first place share the win equally, and each team's seats share its part."""
        ranks = self._state.ranks()
        winners = [team for team in self._teams if any(ranks[seat] == 1 for seat in team)]
        for team in self._teams:
            for seat in team:
                self.values[seat] = 1.0 / (len(winners) * len(team)) if team in winners else 0.0
