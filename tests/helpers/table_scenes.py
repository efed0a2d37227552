"""A game at the browser's table with a person in every seat, and no server."""

import cardlab
from cardlab.web.default_table import table_for
from cardlab.web.game_session import GameSession
from cardlab.web.store import Person, StoredMove, StoredTable


def session_at(game, seed, mode="solo", games=1):
    people = [Person(str(seat), "Ann") for seat in range(game.seats)]
    record = StoredTable("id", game.name, mode, "1", {}, games, str(seed), "random", people, True)
    return GameSession(table_for(game), record)


def at_random(session, seed):
    """Yield before each move, and at the end."""
    rng = cardlab.Rng(seed)
    while not session.over:
        session.end_break()
        yield
        session.play(StoredMove(rng.choice(session.state.legal_actions()), None, True))
        if session.seat_logs[0].summary:
            yield
