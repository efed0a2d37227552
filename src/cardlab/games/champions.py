"""The roster entry of a champion that self-play has made."""

from pathlib import Path

from cardlab.core.game import RosterBot
from cardlab.search.bots import SearchBot
from cardlab.search.roster import GUIDED


def learnt_champion(module_file: str, simulations: int) -> RosterBot:
    """Its model lies in the folder `fitted`, beside the module."""
    return RosterBot(
        "champion",
        "tries its best few moves on likely deals, guided by a neural network that learnt from"
        " self-play",
        SearchBot,
        GUIDED | {"simulations": simulations},
        slow=True,
        model=Path(module_file).parent / "fitted" / "champion.safetensors",
    )
