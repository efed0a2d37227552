"""The opponents that Gallery Gambit's bots are tuned against, and those kept back to judge them."""

from cardlab.core.game import Family

FIELD = (
    Family("sound", ("normal", "normal:battle=0.3,promise=0.65", "normal:gambit_cost=4"), 3),
    Family("searchers", ("hard:deals=3",), 2),
    Family("plain", ("greedy", "normal:battle=0,promise=0"), 1),
    # A search that expects other play than Normal's.
    Family("rivals", ("hard:deals=4,playout=greedy",), 1, held_out=True),
    # Sound players at weights far from any in training.
    Family(
        "temperaments",
        (
            "normal:battle=1.5",
            "normal:battle=0.05,promise=0.9",
            "normal:joker=5",
            "normal:gambit_cost=0",
        ),
        2,
        held_out=True,
    ),
    # Players with a flaw that no training opponent has.
    Family(
        "habits",
        (
            "greedy:joker=5",
            "normal:joker=0",
            "normal:gambit_cost=100,draw_gap=0",
        ),
        1,
        held_out=True,
    ),
)
