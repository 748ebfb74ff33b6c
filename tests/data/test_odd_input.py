"""This folder's public functions under the contract."""

import tempfile
from pathlib import Path

import contract
import pytest

import nx_bipartite_rw as brw


def through_a_file(read, B):
    with tempfile.TemporaryDirectory() as folder:
        rows = (f"{u},{x},{weight}\n" for u, x, weight in B.edges(data="weight", default=1))
        (path := Path(folder, "in.csv")).write_text("source,target,weight\n" + "".join(rows))
        return read(path)


CALLS = {
    "Biadjacency": lambda B, n: brw.Biadjacency.from_graph(B, n).T.matrix,
    "Biadjacency rca": lambda B, n: brw.Biadjacency.from_graph(B, n).rca().binary().matrix,
    "Biadjacency attributes": lambda B, n: brw.project(
        brw.Biadjacency.from_graph(B, n).with_attributes({"id": list(n), "x": [1] * len(n)}, "id")
    ),
    "read_biadjacency": lambda B, n: through_a_file(brw.read_biadjacency, B).matrix,
    "read_counts": lambda B, n: through_a_file(brw.read_counts, B),
}


@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name], "no rows" if name.startswith("read") else None)
