"""What the manual shows stays: no line of `stored/surface.txt` may go, and none joins unnoticed."""

import dataclasses
import inspect
import json
import os
import re
import typing
from pathlib import Path

import typer
from typer.testing import CliRunner

import cardlab
import cardlab.interop
from cardlab.cli.main import app_for

KEPT = Path(__file__).parent / "stored" / "surface.txt"
MANUAL = "\n".join(page.read_text() for page in (Path(__file__).parents[1] / "docs").rglob("*.md"))

MEMBERS = {
    "Game": "about action_count action_kind action_name actions announcements bots caption"
    " card card_name cards display fallbacks features field guide imagine move_limit name"
    " objective options parse_action payoff_range roster rulebook rules_version"
    " seat_names seats settings start state teams trainee validate with_settings"
    " zero_sum zones",
    "State": "SECRET TYPES actions announce apply cards chance choose_together copy count_event"
    " deal_number finish game imagine_secrets is_over is_possible is_secret"
    " legal_actions moves next_round payoffs play play_together ranks refusal round"
    " seats setup start_round table to_move turn view zone",
    "View": "cards closing_events clued_as copy could_be events imagine key legal_actions"
    " seat table to_dict to_json unseen unseen_count",
    "Table": "card cards clue clue_card count deal deal_round exchange exchange_zones fill"
    " find follow has_seen move place play play_following rotate_zones rule_out"
    " set_tag show show_all show_zone shuffle size top zone",
    "Bot": "LEARNS PARAMETERS act game notes on_end params policy rng",
    "Deck": "all best_melds card choose column french names one_group_of runs sets"
    " trick_winner where",
    "Actions": "add",
    "Rng": "below choice random shuffle",
    "Display": "arrange attributes card columns ending facts lengths lowest_wins meter player"
    " prompt scores zones",
    "Guide": "shortlist stop weight",
    "Features": "actions declare declare_action defaults describe describe_action settled",
}
LISTINGS = "games", "bots kuhn", "rules gabo"


def names():
    for module in (cardlab, cardlab.interop):
        for name in module.__all__:
            yield (full := f"{module.__name__}.{name}")
            found = getattr(module, name)
            if inspect.isfunction(found) or hasattr(found, "__dataclass_fields__"):
                for place, given in enumerate(inspect.signature(found).parameters.values()):
                    where = "" if given.kind is given.KEYWORD_ONLY else f" at {place}"
                    yield f"{full}({given.name}{where})"


def members():
    game = cardlab.load_game("kuhn")
    state = game.start()
    examples = {"Game": game, "State": state, "View": state.view(0), "Table": state.table}
    examples |= {"Bot": cardlab.load_bot(game, "random"), "Features": game.features(game)}
    for kind, listed in MEMBERS.items():
        example = examples.get(kind) or getattr(cardlab, kind)
        yield from (f"{kind}.{name}" for name in listed.split() if hasattr(example, name))


def flags():
    for name in typer.main.get_command(app_for([])).commands:
        command = typer.main.get_command(app_for([name])).commands[name]
        yield f"cardlab {name}"
        for parameter in command.params:
            yield from (f"cardlab {name} {flag}" for flag in parameter.opts if flag[0] == "-")


def json_keys():
    for name in cardlab.__all__:
        if inspect.isfunction(found := getattr(cardlab, name)) and name != "french_cards":
            returned = eval(
                found.__annotations__["return"], vars(inspect.getmodule(inspect.unwrap(found)))
            )
            yield from (f"{name} JSON {key}" for key in keys_of_type(returned))
    for words in map(str.split, LISTINGS):
        printed = CliRunner().invoke(app_for(words), [*words, "--json"]).stdout
        yield from (f"{words[0]} JSON {key}" for key in keys_of_value(json.loads(printed)))


def keys_of_type(kind):
    if dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        for name in (field.name for field in dataclasses.fields(kind)):
            yield name
            yield from (f"{name}.{key}" for key in keys_of_type(hints[name]))
    for argument in typing.get_args(kind):
        yield from keys_of_type(argument)


def keys_of_value(value):
    for name, item in value.items() if isinstance(value, dict) else ():
        yield name
        if isinstance(item, list) and item:
            yield from (f"{name}.{key}" for key in keys_of_value(item[0]))


def test_the_public_names_flags_and_keys_are_those_that_are_kept():
    found, kept = {*names(), *members(), *flags(), *json_keys()}, set(KEPT.read_text().splitlines())
    assert kept - found == set(), "programs written against a release would break"
    if os.environ.get("CARDLAB_REWRITE"):
        KEPT.write_text("".join(f"{line}\n" for line in sorted(found)))
    else:
        assert found - kept == set(), "if these are for good, run again with CARDLAB_REWRITE=1"


def test_every_public_name_is_in_the_manual():
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", MANUAL, re.S))
    public = {*cardlab.__all__, *" ".join(MEMBERS.values()).split()}
    assert public - {*re.findall(r"\w+", code)} == set()
