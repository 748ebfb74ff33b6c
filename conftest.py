import runpy
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import nx_bipartite_rw as brw


@pytest.fixture(autouse=True)
def _what_examples_assume(doctest_namespace, request):
    doctest_namespace.update(brw=brw, nx=nx, np=np)
    if request.node.name == "recipes.md":
        request.getfixturevalue("recipe_data")
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def recipe_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(Path(__file__).parent / "examples/recipe_data.py")


@pytest.fixture(autouse=True)
def _scipy_unless_asked(monkeypatch):
    """Left alone, the path would depend on how much work the earlier tests did."""
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", "0")


@pytest.fixture(params=["scipy", "numba"])
def both_paths(request, monkeypatch):
    """Run a test without the compiled kernels and with them."""
    if request.param == "numba":
        pytest.importorskip("numba")
    monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", str(int(request.param == "numba")))
