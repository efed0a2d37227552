"""What every game stands on: the table, states, views, bots and their declarations."""

from cardlab.kernels.import_hook import replace_numbas_cache

replace_numbas_cache()
