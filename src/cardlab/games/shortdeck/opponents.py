"""The Zoo. A member may be made stronger, but never weaker: scores would stop meaning the same."""

from cardlab.core.game import Family

FIELD = (
    Family("generated", tuple(f"generated:style={number}" for number in range(1, 17)), 0.25),
    Family(
        "basic",
        (
            *("random", "station", "always-half", "always-pot"),
            *("crasher", "staller", "illegal", "always-fold"),
        ),
        0.2,
    ),
    Family(
        "exam",
        (
            *("categories", "chart", "peddler", "plain-equity", "pot-odds"),
            *("trapper", "bluffer", "counter", "switcher"),
        ),
        0.5,
        held_out=True,
    ),
    Family("exploiter", ("exploiter",), 0.05, held_out=True),
)
