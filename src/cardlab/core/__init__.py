"""What every game stands on: the table, states, views, bots and their declarations."""

from importlib.util import find_spec

from cardlab.kernels.import_hook import replace_numbas_cache

replace_numbas_cache()


def engine_is_compiled() -> bool:
    return not str(getattr(find_spec("cardlab.core.rng"), "origin", "")).endswith(".py")
