"""The few types that generated code declares. Every other value is `Any`, as it is in Python.

A type is declared only where it follows from the code itself, so no branch can break it.
"""

from __future__ import annotations

import ast
from typing import NamedTuple

ANY, INT, BOOL, LIST = "Any", "int", "bool", "list[Any]"
RULES, BOT, TABLE, VIEW = "Rules", "Bot", "Table", "View"


def _members(**names: str) -> dict[str, str]:
    types = {"ints": INT, "bools": BOOL, "lists": LIST, "tables": TABLE, "others": ANY}
    return {name: types[group] for group, listed in names.items() for name in listed.split()}


ATTRIBUTES = {
    RULES: _members(ints="turn seats round", tables="table", others="game chance"),
    BOT: _members(others="game params rng"),
    VIEW: _members(ints="seat", tables="table"),
}
"""The engine's attributes that are read directly, and their types."""
METHODS = {
    RULES: _members(
        ints="zone", lists="cards", others="announce choose_together count_event finish next_round"
    ),
    TABLE: _members(
        ints="card count find move place play seen_by size tag top zone",
        bools="clue_card has_seen",
        lists="cards clue",
        others="deal deal_round exchange exchange_zones fill rotate_zones rule_out set_tag show"
        " show_all show_zone shuffle",
    ),
    VIEW: _members(
        ints="to_move unseen unseen_count",
        bools="is_over",
        lists="cards legal_actions",
        others="clued_as could_be",
    ),
}
"""The engine's methods that are called directly, and the types that they return."""


class Typed(NamedTuple):
    """An expression of the generated code."""

    node: ast.expr
    type: str

    def loose(self) -> ast.expr:
        """Return it as `Any`, so that mypyc assumes nothing about what is done with it."""
        if self.type in ATTRIBUTES or self.type == TABLE:
            return call("cl_any", self.node)  # mypyc sees through a cast, to the native members
        return cast(ANY, self.node)

    def as_type(self, wanted: str) -> ast.expr:
        """`wanted` is its own type, or `Any`."""
        return self.loose() if wanted == ANY else self.node


def name(text: str) -> ast.Name:
    return ast.Name(text, ast.Load())


def call(function: str | ast.expr, *arguments: ast.expr) -> ast.Call:
    return ast.Call(name(function) if isinstance(function, str) else function, [*arguments], [])


def member(owner: ast.expr, attribute: str) -> ast.Attribute:
    return ast.Attribute(owner, attribute, ast.Load())


def cast(wanted: str, node: ast.expr) -> ast.expr:
    match node:
        case ast.Call(ast.Name("cast"), [ast.Name(given), _]) if given == wanted:
            return node
    return call("cast", name(wanted), node)


def from_engine(node: ast.expr, returned: str) -> Typed:
    """The engine's integers have 64 bits, and the rules' must have any number."""
    if returned == INT:
        return Typed(call("int", node), INT)
    return Typed(cast(LIST, node) if returned == LIST else node, returned)
