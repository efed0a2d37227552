"""What every game stands on: the table, states, views, bots and their declarations."""

from cardlab.core.kernels.hook import replace_numbas_cache

replace_numbas_cache()
