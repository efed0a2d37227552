def records(results):
    """Return each pair's wins, losses and draws, from what was read of a file."""
    return {
        (first, second): (results.won[i, j], results.won[j, i], results.drawn[i, j])
        for i, first in enumerate(results.names)
        for j, second in enumerate(results.names)
        if i < j and results.won[i, j] + results.won[j, i] + results.drawn[i, j]
    }
