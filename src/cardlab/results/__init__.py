"""Turn a run's stored games into scores, intervals and verdicts."""
