"""This folder's public functions under the contract."""

import contract
import pytest

import nx_bipartite_rw as brw


def explained(B, nodes):
    ends = list(nodes) or ["nobody"]
    return brw.explain_link(B, nodes, source=ends[0], target=ends[-1], method="cosine")


CALLS = {
    "explain_link": explained,
    "methods_text": lambda B, n: brw.methods_text(brw.network_map(brw.project(B, n))),
}


@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name], "two different nodes|'nobody' is in source")
