"""What a seat is asked to do now, in a game whose `Display` does not say."""

from __future__ import annotations

from cardlab.core.named.actions import Action
from cardlab.core.state import View
from cardlab.roles.game_roles import GameRoles
from cardlab.web.default_table.choices import Choices, cards_in, has_group
from cardlab.web.default_table.wording import Wording, is_verb, listed, player

_MOST_LISTED = 4


def usual_prompt(roles: GameRoles, words: Wording, view: View, choices: Choices) -> str:
    legal = view.legal_actions()
    verbs = [verb or "play" for verb in choices.card_verbs]
    numbered = not isinstance(legal[0], Action)
    if numbered and choices.card_verbs == [""] and view.known.is_secret(legal[0]):
        if (away := roles.actions.passes_to) is None:
            return "Pick a card. The others will not see which."
        return f"Pick a card to pass to {player((view.seat + away) % roles.game.seats)}."
    if len(verbs) == 1 and not choices.other_verbs and (duty := _in_trick(roles, words, view)):
        return f"{duty} Pick a card to {verbs[0]}."
    several = any(len(cards_in(roles, action)) > 1 for action in legal if has_group(action))
    cards = "cards" if several else "a card"
    picking = f"pick {cards} to {listed(verbs, 'or')}" if verbs else ""
    others = choices.other_verbs
    if len(others) > _MOST_LISTED or (numbered and not all(map(is_verb, others))):
        others = ["choose a move"]
    elif len(legal) == 1 and not verbs:
        return f"Your only move is to {words.label(legal[0], view.seat)}."
    elif len(others) == 1 and not verbs:
        whom = next(iter(choices.questions.values()), "") == "a player"
        others = [f"choose {'whom' if whom else 'what'} to {others[0]}"]
    options = ", or ".join(filter(None, [picking, listed(others, "or")]))
    together = int(view.known._choosers).bit_count() + len(view.known._choices) > 1
    return f"{'Everyone chooses at once' if together else 'Your turn'}: {options}."


def _in_trick(roles: GameRoles, words: Wording, view: View) -> str | None:
    """Say that the seat leads or, if it may play only the suit led, that it must follow."""
    if "trick" not in roles.zones.style:
        return None
    zone = roles.zones.style.index("trick")
    trick = roles.zones.in_play(zone, view.table.cards(zone))
    if not trick:
        return "Your lead." if not any(map(view.known.is_secret, view.legal_actions())) else None
    suit, led = roles.cards.suit, roles.cards.suit[trick[0]]
    playable = [card for action in view.legal_actions() for card in cards_in(roles, action)]
    if led and {suit[card] for card in playable} == {led}:
        return f"Follow suit with {words.suit(led)}."
    return "Your turn."
