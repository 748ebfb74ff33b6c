"""Seeds of every kind that NetworkX accepts."""

import random

import networkx as nx
import numpy as np
import pytest
from helpers import davis

import nx_bipartite_rw as brw

CALLS = {
    "sample": lambda seed: [*brw.GHypE(nx.karate_club_graph()).sample(seed).edges(data=True)],
    "fdsm": lambda seed: (
        brw.projection_significance(*davis(), null="fdsm", trials=20, seed=seed)
        .to_arrays()["p_value"]
        .tolist()
    ),
    "compare": lambda seed: brw.compare_projections(*davis(), methods=["bpr"], seed=seed),
}


@pytest.mark.parametrize("name", CALLS)
def test_each_kind_of_seed_decides_the_result(name):
    call = CALLS[name]
    assert call(np.int64(0)) == call(0)
    for kind in int, np.random.default_rng, np.random.RandomState, random.Random:
        assert call(kind(1)) == call(kind(1)) != call(kind(2))


@pytest.mark.parametrize("seed", [-1, 0.5, "7", True])
def test_anything_else_is_named(seed):
    with pytest.raises(ValueError, match=f"seed={seed!r} is no seed"):
        CALLS["sample"](seed)
