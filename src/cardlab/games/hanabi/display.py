"""What the browser's table says in Hanabi."""

from typing import Any, ClassVar

from cardlab import Display, View


class HanabiDisplay(Display):
    zones: ClassVar = {"played": "tops", "discards": "row"}
    attributes = ()
    lengths: ClassVar = {"1 game": {}}

    def prompt(self, view: View) -> str:
        verbs = "play" if view.hints == self.game.settings["hints"] else "play or discard"
        hinting = ", or a partner's card to hint at" if view.hints else ". No hints are left"
        return f"Pick one of your cards to {verbs}{hinting}."

    def scores(self, view: View) -> list[float]:
        return view.payoffs() if view.is_over() else [sum(view.fireworks.values())]

    def facts(self, view: View) -> dict[str, Any]:
        return {
            "hints": self.meter(view.hints, self.game.settings["hints"]),
            "lives": self.meter(view.lives, self.game.settings["lives"]),
            "turns left": None if view.cards("deck") else view.last_turns,
        }

    def ending(self, view: View) -> str:
        built, most = sum(view.fireworks.values()), 5 * len(view.fireworks)
        if not view.lives:
            return f"The last life is lost, with {built} of the {most} cards played."
        if built == most:
            return "Every firework is complete."
        return f"The deck ran out, with {built} of the {most} cards played."
