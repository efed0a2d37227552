"""A search deals into one state again and again, and nothing may be left over in it."""

from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.check.trace import state_data
from cardlab.games.gabo.guide import GaboGuide
from cardlab.loading.bot_specs import parse_spec
from cardlab.search.checked_guide import CheckedGuide
from cardlab.search.playout import Playout
from cardlab.search.playout_bots import PlayoutBots


@settings(max_examples=25)
@given(
    table=st.sampled_from([(2, 4), (3, 4), (6, 8)]),
    moves=st.integers(0, 40),
    perfect_info=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_a_deal_is_the_same_whatever_was_played_before_and_fits_the_view(
    table, moves, perfect_info, seed
):
    game = cardlab.load_game("gabo", players=table[0], hand=table[1], max_turns=4)
    state, bot = game.start(seed), cardlab.load_bot(game, "nevergabo")
    for _ in range(moves):
        state.apply(bot.act(state.view(state.to_move())))
    view = state.view(state.to_move())
    advice = CheckedGuide(GaboGuide(game), parse_spec(game, "search").declared)
    players = PlayoutBots(game, parse_spec(game, "random"))
    world = Playout(view, advice, players, cardlab.Rng(seed), perfect_info)

    def playout(number):
        world.deal(number)
        dealt = state_data(world._state)
        assert world._state.view(view.seat).to_dict() == view.to_dict()
        world.play_out()
        return dealt, world._state.moves(), list(world.values)

    first = playout(0)
    assert playout(1) != first
    world.deal(2)
    while not world.ended and not world._state.claims:  # as a guide may stop it, amid secrets
        world.play(players.act(world.view()))
    assert playout(0) == first
