"""What `balance` says of cards, actions, luck and the shape of a game."""

import os
import re

import pytest
from balance_games import ANT, HEN, NAMES, Best, Points, PointsRules

import cardlab
from cardlab import Actions, Bot, Deck, State
from cardlab.report.kinds import LAYOUTS
from cardlab.report.page import render
from cardlab.runs.store import read_run


def near(part, key, value):
    """With half as much again as the 95% interval, a right figure fails 1 seed in 300."""
    low, high = getattr(part, f"{key}_ci")
    return abs(getattr(part, key) - value) <= 0.75 * (high - low)


def card(row, name):
    return next(each for each in row.cards if each.card == name)


def with_rules(rules, **members):
    return type("Changed", (Points,), {"state": rules, **members})


def test_a_card_made_too_strong_comes_first_and_a_useless_one_is_flagged(measure):
    result = measure(Points(ant=9, hen=0), bots="best", games=400)
    (row,) = result.rows
    ant, hen = row.cards[0], card(row, "Hen")
    assert [(each.kind, each.subject) for each in result.findings] == [
        ("strong card", "Ant"),
        ("never worth it", "Hen"),
    ]
    assert result.summary.startswith("Ant is the strongest card")
    assert ant.card == "Ant"
    assert [each.card for each in row.cards if each.never_worth_it] == ["Hen"]
    # A hand with the Ant scores 11, and any other 4. The Hen can always be kept back.
    assert near(ant, "dealt_effect", 7)
    assert near(hen, "dealt_effect", 7 * (2 / 7 - 3 / 7))
    assert (ant.uses[0].taken_rate, hen.uses[0].taken_rate) == (1, 0)
    assert near(hen, "played_effect", -2)
    assert near(ant, "played_effect", 2 / 7 * 1)  # it can wait, unless the Hen goes in its place
    (event,) = row.events
    assert event.event == "Ant was played"
    assert near(event, "per_game", 6 / 8)
    assert near(event, "game_rate", 6 / 8)


class ShowsOff(Bot):
    """It plays the Ant only if it is going to win."""

    def act(self, view):
        legal, ahead = view.legal_actions(), view.lucky == view.seat
        return ANT if ANT in legal and ahead else max(legal)


def test_a_card_that_winners_happen_to_play_or_pick_has_no_effect(measure):
    class LuckyRules(PointsRules):
        """The Hen is kept in the deck, and the seat that will win fetches it with its Ant."""

        def start_round(self):
            deck = self.zone("deck")
            self.table.play(HEN, deck, self.zone("played"))
            super().start_round()
            self.table.play(HEN, self.zone("played"), deck)
            self.lucky = self.chance.below(2)
            self.scores[self.lucky] = 10

        def score(self, seat, card):
            super().score(seat, card)
            if card == ANT:
                self.table.deal(self.zone("deck"), self.zone("hand", seat))

    result = measure(with_rules(LuckyRules)(), bots=[ShowsOff], games=300)
    (row,) = result.rows
    assert card(row, "Ant").played_effect == 0
    assert card(row, "Hen").dealt_effect is None
    assert result.findings == []


class SlotRules(PointsRules):
    def actions(self):
        return [100 + slot for slot in range(len(self.cards("hand")))]

    def card_of(self, seat, action):
        return self.cards("hand", seat)[action - 100]

    def play(self, action):
        super().play(self.card_of(self.turn, action))


class SealedSlotRules(SlotRules):
    def start_round(self):
        super().start_round()
        self.choose_together()

    def play_together(self, choices):
        for seat, action in choices.items():
            self.score(seat, self.card_of(seat, action))
        if not self.finish_if_played():
            self.choose_together()


class WordyRules(PointsRules):
    def actions(self):
        return [50 + held for held in self.cards("hand")]

    def play(self, action):
        super().play(action - 50)


ACTIONS = Actions()
Cast = ACTIONS.add("cast", card=Deck(Points().cards()), at=Deck(Points().cards()))


class NamedRules(PointsRules):
    def actions(self):
        return Cast.each(self.cards("hand"), [ANT, HEN])

    def play(self, action):
        super().play(action.card)


class RoundsRules(PointsRules):
    def finish_if_played(self):
        if self.round == 0 and self.table.count(self.zone("played")) == 4:
            scores = self.scores
            self.next_round()
            self.scores = scores
        return super().finish_if_played()


class Anything(cardlab.Bot):
    def act(self, view):
        return self.rng.choice(view.legal_actions())


@pytest.mark.parametrize(
    "game",
    [
        with_rules(SlotRules),
        with_rules(SealedSlotRules),
        with_rules(WordyRules, action_name=lambda _, action: f"cast the {NAMES[action - 50]}"),
        with_rules(NamedRules, actions=ACTIONS),
        with_rules(RoundsRules),
        lambda **settings: Points(together=True, **settings),
    ],
    ids=["slots", "sealed", "names", "named parts", "rounds", "cooperative"],
)
def test_a_strong_card_is_found_however_the_game_is_written(measure, game):
    result = measure(game(ant=20), bots=[Anything], games=200)
    (row,) = result.rows
    assert (result.findings[0].subject, row.cards[0].card, result.warnings) == ("Ant", "Ant", [])
    # At random, it is played from two hands in three. A partner may hold it too.
    assert near(row.cards[0], "dealt_effect", 12 * (2 / 5 if row.teams else 1))
    assert row.cards[0].played_effect_ci[0] > 0


def test_partners_share_the_effect_of_a_card(measure):
    class PartnersRules(State):
        def start_round(self):
            self.table.deal_round(self.zone("deck"), "hand", 2)

        def actions(self):
            return [100]

        def play(self, action):
            side = next(seat % 2 for seat in range(4) if ANT in self.cards("hand", seat))
            self.finish([seat % 2 == side for seat in range(4)])

    options = (*Points.options, cardlab.Option("players", 4))
    members = {"options": options, "objective": "wins", "validate": lambda _: None}
    (row,) = measure(with_rules(PartnersRules, **members)(), bots=[Anything], games=200).rows
    assert row.teams == [[0, 2], [1, 3]]
    assert near(row.cards[0], "dealt_effect", 1 - 1 / 3)
    assert row.cards[0].played_effect is None


def test_a_card_that_is_drawn_in_play_counts_as_dealt(measure):
    class DrawRules(State):
        def start_round(self):
            pass

        def actions(self):
            return [100]

        def play(self, action):
            self.table.deal(self.zone("deck"), self.zone("hand"))
            if self.turn:
                self.finish([self.game.points[self.cards("hand", seat)[0]] for seat in (0, 1)])
            self.turn = 1

    (row,) = measure(with_rules(DrawRules)(ant=5), bots=[Anything], games=300).rows
    assert near(card(row, "Ant"), "dealt_effect", 3)
    assert (row.luck_share, row.legal_moves, row.choice_rate) == (pytest.approx(1), 1, 0)
    assert row.luck_share_ci[0] > 0.9
    assert row.score_spread.percentiles == [2, 2, 2, 2, 5]
    assert near(row.score_spread, "deviation", 3 * 7**0.5 / 8)


class NumbersRules(State):
    """Seats take turns to add 0, 1 or 2 to their scores. Each also gets a die, if it has sides."""

    def start_round(self):
        self.scores, self.made = [0, 0], 0

    def actions(self):
        return [100, 101, 102]

    def play(self, action):
        self.scores[self.turn] += action - 100
        self.turn, self.made = 1 - self.turn, self.made + 1
        if self.made == 4:
            self.finish([s + self.chance.below(self.game.settings["die"]) for s in self.scores])


class Most(Bot):
    def act(self, view):
        return 102


@pytest.mark.parametrize(
    ("bot", "die", "share"), [(Anything, 1, 0), (Most, 1, 0), (Anything, 6, 35 / (35 + 16))]
)
def test_luck_is_the_share_of_the_variance_that_the_deal_explains(measure, bot, die, share):
    """A die varies by 35/12, and two random numbers by 16/12."""
    (row,) = measure(with_rules(NumbersRules)(die=die), bots=[bot], games=400).rows
    assert near(row, "luck_share", share)
    assert abs(row.luck_share - share) < 0.15


def test_a_useless_action_is_flagged_and_skill_takes_as_many_games_as_it_should(measure):
    names = {"action_name": lambda _, action: ["rest", "walk", "run"][action - 100]}
    result = measure(with_rules(NumbersRules, **names)(die=20), bots=[Most], games=300)
    (row,) = result.rows
    flags = {use.kind: use.never_worth_it for use in row.choices}
    assert flags == {"rest": True, "walk": False, "run": False}
    assert result.findings[0].text.startswith('The action "rest" is never worth it')
    # Its lead is 2, which varies by two dice and two random numbers.
    assert near(row.games_to_show[0], "games", 1.645**2 * (2 * 399 + 16) / 12 / 2**2)


def test_the_winner_is_settled_when_it_takes_the_lead_for_good(measure):
    class RaceRules(State):
        """One rare move puts seat 1 ahead at the second turn, and seat 0 at the sixth."""

        def start_round(self):
            self.made = self.lead = 0

        def actions(self):
            return range(100, 200)

        def play(self, action):
            self.made += 1
            self.lead += (action == 100) * {2: -100, 6: 300}.get(self.made, 0)
            if self.made == 8:
                self.finish([self.lead, -self.lead])

    class First(Bot):
        def act(self, view):
            return 100

    (row,) = measure(with_rules(RaceRules)(), bots=[First], games=20).rows
    assert (row.settled_at, row.lead_changes, row.legal_moves) == (6 / 8, 1, 100)


def test_a_bot_that_must_see_the_game_begin_is_shown_it(measure):
    class Planner(Best):
        def act(self, view):
            if len(view.cards("hand")) == 3:
                self.started = True
            return super().act(view) if self.started else None

    result = measure(Points(hen=0), bots=[Planner], games=100)
    assert (result.warnings, card(result.rows[0], "Hen").played_effect) == ([], pytest.approx(-2))


def test_games_that_cannot_be_studied_are_owned_up_to(measure):
    class Fussy(Best):
        def act(self, view):
            assert view.scores[view.seat] >= 0
            return super().act(view)

    result = measure(Points(hen=-20), bots=[Fussy], games=60)
    assert re.search(
        r"left out of the study of other choices .*AssertionError", str(result.warnings)
    )


class ScrambledRules(PointsRules):
    """No card is better than another, but which one is played changes what the dice show."""

    def score(self, seat, card):
        super().score(seat, card)
        self.scores[seat] += [self.chance.below(4) for _ in NAMES][card]


@pytest.mark.slow
def test_a_fair_game_is_called_fair_and_its_intervals_cover(measure):
    """CARDLAB_RUNS sets the number of runs. The limits allow three standard errors."""
    runs = int(os.environ.get("CARDLAB_RUNS", "30"))
    game = with_rules(ScrambledRules, objective="wins")()
    results = [measure(game, bots=[Anything], games=100, seed=seed) for seed in range(runs)]
    cards = [each for result in results for each in result.rows[0].cards]
    dealt = [not each.dealt_effect_ci[0] <= 0 <= each.dealt_effect_ci[1] for each in cards]
    played = [not each.played_effect_ci[0] <= 0 <= each.played_effect_ci[1] for each in cards]
    for wrong in dealt, played, [bool(result.findings) for result in results]:
        print(f"{sum(wrong)} of {len(wrong)}")
        assert sum(wrong) <= 0.05 * len(wrong) + 3 * (0.05 * 0.95 * len(wrong)) ** 0.5
    assert sum(dealt) + sum(played) > runs / 4  # these would be findings, but for the allowance


def test_an_unfair_seat_and_a_change_of_rule_are_found(measure):
    result = measure(Points(), ["head_start=0,1", "ant=2,-5"], bots="best", games=200)
    found = {(each.kind, each.subject): each for each in result.findings}
    assert found["seat", "seat 0"].size_ci[0] < 1 / 2 < found["seat", "seat 0"].size_ci[1]
    assert "head_start=1" in found["seat", "seat 0"].row
    assert 'ant=-5 makes "Ant was played" rarer' in found["change", "Ant was played"].text


def test_deals_that_never_differ_give_no_interval_of_zero_width(measure):
    same = measure(Points(), "head_start=0,1", bots="best", games=40)
    level = measure(Points(die=1), "ant=2", bots="best", games=40)
    assert same.rows[1].skill_change == 0 < same.rows[1].skill_change_ci[1]
    for run in (same, level):
        cells = [c for t in LAYOUTS["balance"](run.to_dict()).tables for r in t.rows for c in r]
        assert not [cell for cell in cells if re.fullmatch(r"\+0\.0+ to \+0\.0+", cell)]


def test_the_pilot_plays_no_more_than_the_games_asked_for(measure):
    totals = {}
    measure(
        Points(), bots="best", games=6, progress=lambda at, _, total: totals.update({at: total})
    )
    assert set(totals.values()) == {6}
    assert len(totals) == 3


def test_a_stopped_run_resumes_where_it_stopped(measure, monkeypatch):
    def stop(stage, done, total):
        if "self-play" in stage and done == 40:
            raise KeyboardInterrupt

    whole = measure(Points(ant=5), bots="best", games=60, out="whole")
    with pytest.raises(KeyboardInterrupt):
        measure(Points(ant=5), bots="best", games=60, out="run", progress=stop)
    play, firsts = cardlab.studio.balance.self_play.StudiedSelfPlay.play, []
    monkeypatch.setattr(
        "cardlab.studio.balance.self_play.StudiedSelfPlay.play",
        lambda self, first, deals: firsts.append(first) or play(self, first, deals),
    )
    assert measure(Points(ant=5), bots="best", games=60, out="run").rows == whole.rows
    assert firsts == [40]


def test_a_game_that_is_slow_to_search_gets_fewer_games(measure, monkeypatch):
    monkeypatch.setattr("cardlab.studio.balance.players._SEARCH_MOVES", 1000)
    monkeypatch.setattr("cardlab.studio.balance.players._MOST_SEARCH_MOVES", 1000)
    result = measure(with_rules(PointsRules, roster=())(ant=9))
    assert (result.bots, result.rows[0].games) == (["search:simulations=10", "random"], 100)
    assert "only 100 games" in result.warnings[0]


@pytest.mark.parametrize("counted", [(7,), ("x", float("nan"))])
def test_an_event_needs_a_name_and_a_finite_count(measure, counted):
    class CountingRules(PointsRules):
        def setup(self):
            self.count_event(*counted)

    with pytest.raises(cardlab.UserError, match=r"count_event takes|str object expected"):
        measure(with_rules(CountingRules)(), bots="best", games=2)


def test_a_copy_counts_its_own_events_and_a_view_has_none():
    state = Points().start(decks={0: [ANT, 1]})
    twin = state.copy()
    assert state._event_counts is None
    state.apply(ANT)
    later = state.copy()
    later.count_event("Ant was played", 2)
    counts = [each._event_counts for each in (state, later, twin, state.view(0).known)]
    assert counts == [{"Ant was played": 1}, {"Ant was played": 3}, None, None]


@pytest.mark.slow
def test_names_from_a_users_file_stay_text(measure, here):
    markup = "<img src=x>$\\frac$[red]"

    class MarkedRules(PointsRules):
        def setup(self):
            self.count_event(markup)

    members = {
        "cards": lambda _: [cardlab.Card(markup + name) for name in NAMES],
        "action_kind": lambda *_: markup,
        "seat_names": (markup, "b"),
    }
    game = with_rules(MarkedRules, **members)(ant=9, head_start=9)
    measure(game, bots="best", games=100, out="run")
    page = render(*read_run(here / "run"))
    assert "<img" not in page
    assert "&lt;img src=x&gt;$\\frac$[red]Ant is the strongest card" in page
    assert page.index('id="findings"') < page.index("<svg")
    assert re.search(r"<text[^>]*>&lt;img src=x&gt;\$\\frac\$\[red\]Ant</text>", page)
