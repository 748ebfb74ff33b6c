"""Tables in, tables out."""

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import davis, weights

import nx_bipartite_rw as brw

TABLES = [dict, pd.DataFrame, pl.DataFrame, pa.table]


@pytest.mark.parametrize("table", TABLES)
def test_the_sides_have_separate_labels_and_repeats_add_up(table):
    rows = table({"user": [1, 2, 2, 3, 2], "item": [1, 1, 3, 2, 1], "n": [1.0, 2.0, 3.0, 4.0, 0.5]})
    data = brw.Biadjacency.from_edgelist(rows, "user", "item", "n")
    assert (data.rows, data.columns) == ([1, 2, 3], [1, 3, 2])
    assert {type(label) for label in data.rows} == {int}
    assert data.matrix.toarray().tolist() == [[1, 0, 0], [2.5, 3, 0], [0, 0, 4]]
    assert (data.T.matrix != data.matrix.T).nnz == 0
    P = brw.project(brw.Biadjacency.from_edgelist(rows, "user", "item"), method="dot")
    assert (list(P), weights(P)) == ([1, 2, 3], {(1, 2): 2, (2, 1): 2})


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "column",
    [
        {"u": ["a", None, "c"]},
        {"u": ["a", "", "c"]},
        {"x": [1.0, np.nan, 2.0]},
        {"w": [1, None, 2]},
        {"w": [1, -2, 3]},
    ],
)
def test_a_missing_id_or_weight_names_its_row(table, column):
    rows = table({"u": list("abc"), "x": list("xyz"), "w": [1, 2, 3]} | column)
    with pytest.raises(ValueError, match=rf"row 1 .*'{next(iter(column))}'"):
        brw.Biadjacency.from_edgelist(rows, "u", "x", "w")


@pytest.mark.parametrize("dtype", ["Int64", "category", "string"])
def test_pandas_own_missing_values(dtype):
    rows = pd.DataFrame({"u": pd.array([1, None], "Int64"), "x": [1, 2]}).astype({"u": dtype})
    with pytest.raises(ValueError, match="row 1"):
        brw.Biadjacency.from_edgelist(rows, "u", "x")


def test_bad_tables():
    with pytest.raises(ValueError, match=r"no column named 'U'.*\['u', 'x'\]"):
        brw.Biadjacency.from_edgelist({"u": [1], "x": [1]}, "U", "x")
    with pytest.raises(ValueError, match="differ in length"):
        brw.Biadjacency.from_edgelist({"u": [1], "x": [1, 2]}, "u", "x")
    with pytest.raises(ValueError, match="labels='id' or labels=False"):
        brw.Biadjacency.from_incidence({"id": [7, 8], "x": [1, 0]})
    with pytest.raises(ValueError, match="'a' cannot label the rows"):
        brw.Biadjacency(np.eye(2), "aa")


@pytest.mark.parametrize("table", [*TABLES, lambda columns: pd.DataFrame(columns).set_index("who")])
def test_incidence_tables(table):
    data = brw.Biadjacency.from_incidence(
        table({"who": ["a", "b", "a"], "x": [1, 0, 2], "y": [True, True, False]})
    )
    assert (data.rows, data.columns) == (["a", "b"], ["x", "y"])
    assert data.matrix.toarray().tolist() == [[3, 1], [0, 1]]


@pytest.mark.parametrize("options", [{}, {"method": "probs"}, {"method": "count", "top_k": 2}])
def test_tables_hold_the_edges_of_the_graphs(options):
    B, women = davis()
    level = {"alpha": 0.3, "correction": None}
    scores = brw.projection_significance(brw.Biadjacency.from_graph(B, women), **options)
    for table, G in [
        (brw.projection_table(B, women, **options), brw.project(B, women, **options)),
        (scores.to_pandas(**level), brw.projection_backbone(B, women, **level, **options)),
    ]:
        rebuilt = nx.from_pandas_edgelist(table, edge_attr=True, create_using=type(G))
        assert (len(table), weights(rebuilt)) == (G.size(), weights(G))
    assert weights(rebuilt, "p_value") == weights(G, "p_value")


def test_a_table_of_tested_links_carries_attached_attributes():
    data = brw.Biadjacency([[1, 1], [1, 1]], "ab").with_attributes(
        {"id": ["a", "b"], "age": [7, 9]}, "id"
    )
    table = brw.projection_significance(data).to_pandas()
    assert table[["source", "source_age", "target_age"]].values.tolist() == [["a", 7, 9]]


def test_a_rare_qualifier_in_a_name_is_no_list():
    names = [f"hero {number}" for number in range(40)] + ["hero 1 | mutant", "hero 2 | mutant"]
    table = {"hero": names, "comic": [0] * len(names)}
    assert brw.Biadjacency.from_edgelist(table, "hero", "comic").rows == names
    table["hero"][-1] = "hero 2 | hero 3"
    with pytest.raises(ValueError, match="several ids"):
        brw.Biadjacency.from_edgelist(table, "hero", "comic")
