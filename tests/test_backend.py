"""The package as a NetworkX backend."""

import os
import subprocess
import sys

import networkx as nx
import pytest
from helpers import davis
from networkx.algorithms import bipartite

import nx_bipartite_rw as brw
from nx_bipartite_rw import backend
from nx_bipartite_rw.backend_info import FUNCTIONS, NAME

COUNT_CALLS = """
from nx_bipartite_rw import backend
from nx_bipartite_rw.backend_info import FUNCTIONS
completed = []
def counted(function):
    def call(*args, **kwargs):
        result = function(*args, **kwargs)
        completed.append(function.__name__)
        return result
    return call
for name in FUNCTIONS:
    setattr(backend, name, counted(getattr(backend, name)))
"""


def run(code, folder, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, cwd=folder, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_importing_networkx_loads_nothing_heavy(tmp_path):
    code = """
import sys, networkx
ours = sorted(name for name in sys.modules if name.startswith("nx_bipartite_rw"))
assert ours == ["nx_bipartite_rw", "nx_bipartite_rw.backend_info"], ours
assert not {"numpy", "scipy"} & set(sys.modules)
"""
    run(code, tmp_path)


def test_networkx_own_tests_pass_and_reach_us(tmp_path):
    code = """
import pytest
status = pytest.main(["-q", "-p", "no:cacheprovider", "--pyargs",
                      "networkx.algorithms.bipartite.tests.test_project"])
assert status == 0 and set(completed) == set(FUNCTIONS) and len(completed) >= 40, completed
"""
    run(COUNT_CALLS + code, tmp_path, NETWORKX_TEST_BACKEND=NAME, NETWORKX_FALLBACK_TO_NX="True")


def test_the_environment_variable_reaches_us(tmp_path):
    code = """
import networkx as nx
B = nx.davis_southern_women_graph()
assert len(nx.bipartite.weighted_projected_graph(B, B.graph["top"]).edges) == 139
assert completed == ["weighted_projected_graph"]
"""
    run(COUNT_CALLS + code, tmp_path, NETWORKX_BACKEND_PRIORITY_GENERATORS=NAME)


def test_repeated_calls_are_silent_and_see_edits():
    B, women = davis()
    for colour in "red", "blue", "green":
        B.nodes[women[0]]["colour"] = colour
        P = bipartite.weighted_projected_graph(B, women, backend=NAME)
        assert P.nodes[women[0]]["colour"] == colour
    B.remove_edges_from(list(B.edges(women[0])))
    assert not bipartite.weighted_projected_graph(B=B, nodes=women, backend=NAME)[women[0]]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_metadata_exports_and_docstrings_agree(name):
    assert name in brw.__all__
    assert backend.can_run(name, (nx.Graph(), []), {}) is True
    assert NAME in getattr(bipartite, name).__doc__


def test_declining_gives_a_reason():
    assert "five" in backend.can_run("pagerank", (nx.Graph(),), {})
    assert "quick" in backend.should_run("projected_graph", (), {"B": nx.path_graph(3)})
    assert backend.should_run("projected_graph", davis(), {}) is True
