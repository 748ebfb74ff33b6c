"""This folder's public functions under the contract."""

import contract
import pytest

import nx_bipartite_rw as brw

CALLS = {
    "Biadjacency": lambda B, n: brw.Biadjacency.from_graph(B, n).T.matrix,
}


@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name])
