"""This folder's public functions under the contract."""

import io
from functools import partial

import contract
import pytest
from matplotlib.figure import Figure

import nx_bipartite_rw as brw


def drawn(function, *graphs):
    function(*graphs, ax=Figure().subplots()).figure.savefig(io.BytesIO(), format="svg")


CALLS = {
    "plot map": lambda G, _: drawn(brw.plot.network_map, G),
    "plot layout": lambda G, _: brw.plot.layout(G),
    "plot page": lambda G, _: brw.plot.interactive_map(G, groups="communities").to_json(),
    "plot paths": lambda G, _: drawn(brw.plot.path_lengths, G),
    "plot degrees": lambda G, _: drawn(brw.plot.degree_distributions, G),
    "plot matrices": lambda G, _: drawn(brw.plot.filter_matrices, G, G),
    "plot two-mode": lambda G, n: drawn(partial(brw.plot.filter_matrices, nodes=n), G, G),
}


@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name])
