"""The five drop-ins against NetworkX itself."""

import copy
import functools
import gc
import inspect
import math
import pickle
import random
import warnings

import networkx as nx
import numpy as np
import pytest
from helpers import E, weights
from networkx.algorithms import bipartite

import nx_bipartite_rw as brw
from nx_bipartite_rw.backend_info import FUNCTIONS
from nx_bipartite_rw.data import networkx_internals


def lopsided(B, u, v):
    return f"{u!r} {v!r} {len(B)}"


CALLS = [
    *((name, {}) for name in FUNCTIONS),
    ("projected_graph", {"multigraph": True}),
    ("weighted_projected_graph", {"ratio": True}),
    ("overlap_weighted_projected_graph", {"jaccard": False}),
    ("generic_weighted_projected_graph", {"weight_function": lopsided}),
]


class Subclass(nx.Graph):
    pass


@functools.cache
def random_case(seed):
    rng = random.Random(seed)
    size = 170 if seed % 20 == 0 else rng.randint(1, 12)
    label = rng.choice([lambda i: i, str, lambda i: [i, str(i), (i, "x"), frozenset({i})][i % 4]])
    top = [label(i) for i in range(size)]
    bottom = [label(size + i) for i in range(rng.randint(0, size))]
    B = rng.choice([nx.Graph, nx.DiGraph, Subclass])(name="case", extra=[1])
    B.add_nodes_from((node, {"tag": [i]}) for i, node in enumerate(top + bottom))
    density = rng.random() * (0.1 if size > 20 else 0.7)
    for u in top:
        for x in bottom:
            for edge in (u, x), (x, u):
                if rng.random() < density:
                    B.add_edge(*edge, weight=rng.choice([0, 2.5]))
    if bottom and rng.random() < 0.2:  # NetworkX tolerates edges within the other side
        B.add_edges_from((rng.choice(bottom), rng.choice(bottom)) for _ in range(3))
    nodes = rng.sample(top, size if rng.random() < 0.6 else rng.randint(0, size))
    view = rng.choice(["none", "frozen", "subgraph", "reverse"])
    if view == "frozen":
        B = nx.freeze(B)
    elif view == "subgraph":
        B = B.subgraph(top + bottom[1:])
    elif view == "reverse" and B.is_directed():
        B = B.reverse(copy=False)
    if rng.random() < 0.05:
        nodes.append("unknown")
    return (nx.MultiGraph(B) if rng.random() < 0.05 else B), nodes


def outcome(function, B, nodes, **options):
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "every edge")
            return function(B, nodes, **options)
    except Exception as error:
        return type(error)


def assert_same(ours, theirs, nodes):
    assert type(ours) is type(theirs)
    assert not nx.is_frozen(ours)
    assert list(ours)[: len(nodes)] == list(theirs)[: len(nodes)]
    assert dict(ours.nodes(data=True)) == dict(theirs.nodes(data=True))
    assert ours.graph == theirs.graph
    assert set(map(frozenset, ours.edges())) == set(map(frozenset, theirs.edges()))
    for side in ("_adj", "_pred") if ours.is_directed() else ("_adj",):
        for u, row in getattr(theirs, side).items():
            our_row = getattr(ours, side)[u]
            assert our_row.keys() == row.keys()
            for v, data in row.items():
                mine, weight = our_row[v], data.get("weight")
                assert type(mine.get("weight")) is type(weight)
                if mine != data:
                    assert (mine.keys(), type(weight)) == ({"weight"}, float)
                    assert math.isclose(mine["weight"], weight, rel_tol=1e-14)


@pytest.mark.parametrize(("name", "options"), CALLS)
def test_random_graphs_give_what_networkx_gives(name, options, monkeypatch):
    for seed in range(160):
        B, nodes = random_case(seed)
        theirs = outcome(getattr(bipartite, name), B, nodes, backend="networkx", **options)
        route = getattr(brw, name), options
        if seed % 2:
            route = getattr(bipartite, name), {"backend": "nx_bipartite_rw", **options}
        for numba in "01":
            monkeypatch.setenv("NX_BIPARTITE_RW_NUMBA", numba)
            ours = outcome(route[0], B, nodes, **route[1])
            if isinstance(theirs, type):
                assert ours is theirs, seed
            else:
                assert_same(ours, theirs, nodes)


@pytest.mark.parametrize(("name", "options"), CALLS[:-1])
def test_a_biadjacency_stands_in_for_the_graph(name, options):
    B = nx.Graph(E)
    ours = getattr(brw, name)(brw.Biadjacency.from_graph(B, [1, 2, 3]), **options)
    assert_same(ours, getattr(bipartite, name)(B, [1, 2, 3], **options), [1, 2, 3])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_parameter_names(name):
    theirs = list(inspect.signature(getattr(bipartite, name)).parameters)
    ours = list(inspect.signature(getattr(brw, name)).parameters)
    assert ours == [parameter for parameter in theirs if not parameter.startswith("backend")]


def test_repeats_generators_and_isolated_nodes():
    B = nx.Graph(E)
    P = brw.weighted_projected_graph(B, [1, 2, 3, 1], ratio=True)
    assert [w for *_, w in P.edges(data="weight")] == [2 / 3, 1 / 3, 1 / 3]
    P = brw.overlap_weighted_projected_graph(B, (node for node in (1, 2, 3)))
    assert [w for *_, w in P.edges(data="weight")] == [1, 1 / 3, 1 / 3]
    B.add_nodes_from([4, 13])
    P = brw.weighted_projected_graph(B, [1, 2, 3, 4], ratio=True)
    assert (4 in P, P[1][2]["weight"]) == (True, 0.5)


@pytest.mark.parametrize("nodes", [[1, 2, 3], [10, 11, 12]])
def test_a_one_way_digraph_warns_at_the_callers_line(nodes):
    with pytest.warns(UserWarning, match="to_undirected") as caught:
        assert not brw.weighted_projected_graph(nx.DiGraph(E), nodes).edges
    assert caught[0].filename == __file__


def test_collaboration_keeps_an_edge_of_weight_zero():
    P = brw.collaboration_weighted_projected_graph(nx.DiGraph([(1, 10), (10, 2)]), [1, 2])
    assert weights(P) == {(1, 2): 0}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("size", [6, 90])
def test_filled_graphs_equal_public_ones_and_behave_alike_when_edited(kind, size):
    indptr, targets = np.arange(size + 1).cumsum(), np.tril_indices(size)[1]
    values = np.arange(len(targets)) / 2
    ours = networkx_internals.new_graph(kind, {"name": "g"}, list(range(size)), [{"a": 1}])
    networkx_internals.fill_edges(ours, indptr, targets, networkx_internals.weight_dicts(values))
    public = kind(name="g")
    public.add_nodes_from([(0, {"a": 1}), *range(1, size)])
    public.add_weighted_edges_from(zip(*np.tril_indices(size), values, strict=True))
    for G in ours, public:
        assert nx.utils.graphs_equal(ours, public) or G is public
        for extra in range(40):
            G.edges[2, 1][f"key{extra}"] = extra
        G.edges[3, 1].clear()
        del G.edges[4, 1]["weight"]
        G.edges[5, 1][7] = "not a string key"
        G.add_edge(3, 2, weight=-1, key0="x")
        G.remove_node(0)
        G.add_edge(1, "new")
    for other in ours, copy.deepcopy(ours), pickle.loads(pickle.dumps(ours)), ours.copy():
        assert nx.utils.graphs_equal(other, public)
    backward = ours.pred if ours.is_directed() else ours.adj
    assert all(backward[v][u] is data and type(data) is dict for u, v, data in ours.edges.data())
    assert networkx_internals.weight_dicts(np.array([1])) == [{"weight": 1}]


@pytest.mark.parametrize("enabled", [True, False])
def test_the_collector_is_restored_also_after_an_error(enabled, monkeypatch):
    (gc.enable if enabled else gc.disable)()
    try:
        brw.weighted_projected_graph(nx.Graph(E), [1, 2, 3])
        assert gc.isenabled() == enabled
        monkeypatch.setattr(networkx_internals, "fill_edges", None)
        with pytest.raises(TypeError):
            brw.bpr_projected_graph(nx.Graph(E), [1, 2, 3])
        assert gc.isenabled() == enabled
    finally:
        gc.enable()
