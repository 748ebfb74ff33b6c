"""This folder's public functions under the contract."""

import contract
import pytest
from matplotlib.figure import Figure

import nx_bipartite_rw as brw


def drawn(function, *graphs):
    ax = function(*graphs, ax=Figure().subplots())
    ax.minorticks_off()  # they take most of the time
    ax.figure.draw_without_rendering()


PANELS = Figure().subplots(3)
CALLS = {
    "plot map": lambda G, _: drawn(brw.plot.network_map, G),
    "plot layout": lambda G, _: brw.plot.layout(G),
    "plot page": lambda G, _: brw.plot.interactive_map(G, groups="communities").to_json(),
    "plot paths": lambda G, _: drawn(brw.plot.path_lengths, G),
    "plot degrees": lambda G, _: drawn(brw.plot.degree_distributions, G),
    "plot matrices": lambda G, _: brw.plot.filter_matrices(G, G, ax=PANELS),
    "plot two-mode": lambda G, n: brw.plot.filter_matrices(G, G, nodes=n, ax=PANELS),
}


@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name])
