"""The opponents that Gabo's bots are tuned against, and those kept back to judge them."""

from cardlab.core.game import Family

FIELD = (
    Family("champions", ("apex", "edge", "spire", "vortex", "tempest", "cyclone"), 3),
    Family("classics", ("duel", "echo", "forge", "hammer"), 2),
    Family("plain", ("heuristic", "belief", "belief+"), 1),
    # A bot of Monsoon's class wins every game against the rest, which then tell it nothing.
    Family("planners", ("monsoon",), 1),
    Family("rivals", ("monsoon:inference=false,secrecy=false",), 1, held_out=True),
    # Sound players at settings far from any in training.
    Family(
        "temperaments",
        (
            "vortex:p_critical=0.6,p_risky=0.5",
            "vortex:p_critical=0.01,p_risky=0",
            "vortex:swap_delta=4.5",
            "vortex:swap_delta=0,hands_delta=0,give=0",
        ),
        2,
        held_out=True,
    ),
    # Players with a flaw that no training opponent has.
    Family(
        "habits",
        (
            "peekhoarder:swap_delta=2,give=2,swaps=true",
            "greedygabo:give=2,swaps=true,call_margin=2",
            "beginner:give=2,swaps=true,forget=0.02",
            "vortex:public=false",
        ),
        1,
        held_out=True,
    ),
)
