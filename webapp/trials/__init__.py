"""The table of trials: each person's finished runs, kept so that they can be replayed."""
