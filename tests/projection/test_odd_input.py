"""This folder's public functions under the contract."""

from functools import partial

import contract
import pytest
from contract import matrix_of

import nx_bipartite_rw as brw
from nx_bipartite_rw.projection.methods import METHODS

CALLS = {
    **{name: getattr(brw, name) for name in brw.__all__ if name.endswith("projected_graph")},
    **{f"project {m}": partial(brw.project, method=m, top_k=1, self_loops=True) for m in METHODS},
    **{
        f"project all {m}": partial(brw.project, method=m, all_pairs=True)
        for m in ("pearson", "euclidean")
    },
    "project among": lambda B, n: brw.project(B, n, among=n[:2]),
    "project sources": lambda B, n: brw.project(B, n, sources=n[:1]),
    "projection_size": brw.projection_size,
    "projection_table": brw.projection_table,
    "matrix project": lambda B, n: brw.matrix.project(matrix_of(B, n)),
    "distributed": lambda B, n: brw.distributed.project(B, nodes=n, top_k=1).compute(
        scheduler="sync"
    ),
}
REFUSALS = "holds all|do not fit in double"


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name], REFUSALS)
