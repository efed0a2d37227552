"""A compiled state spells out its copying for speed, which must cover what `__init__` declares."""

import pytest

import cardlab
from cardlab.core.attributes import own_fields

GAMES = ("gabo", "gambit", "kuhn", "leduc", "shortdeck")


def changed(value):
    if isinstance(value, bool):
        return not value
    return (*value, 1) if isinstance(value, tuple) else value + 1


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("secret", [False, True])
def test_every_attribute_is_copied_and_only_by_the_right_method(name, secret):
    game = cardlab.load_game(name)
    source, target = game.state(game), game.state(game)
    assert not game.plain_state
    assert own_fields(source, False)
    untouched = dict(own_fields(target, not secret))
    for field, value in (own_fields(source, False) | own_fields(source, True)).items():
        setattr(source, field, changed(value))
    (target.copy_secrets if secret else target.copy_public)(source)
    assert own_fields(target, secret) == own_fields(source, secret)
    assert own_fields(target, not secret) == untouched
