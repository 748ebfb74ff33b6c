"""Shared documentation of the parameters that every job has."""

from .docstrings import texts

RUNNING = texts(
    workers="""
    workers : int, optional
        Threads. By default a large job uses every core that the process may use. The result does
        not depend on it.
    """,
    progress="""
    progress : bool, default False
        Show a progress bar.
    """,
    seed="""
    seed : int, numpy.random.Generator, numpy.random.RandomState or random.Random, optional
        The source of randomness. A whole number gives the same result every time, and None a new
        one.
    """,
)
