"""Random tables in every format read back exactly or are refused, in Python as by the command."""

import csv
import gzip
import io
import random
from collections import Counter
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import nx_bipartite_rw as brw
from nx_bipartite_rw.data.adjacency import positions, read_edges
from nx_bipartite_rw.data.attributes import edge_table
from nx_bipartite_rw.data.biadjacency import attributes_of_both_sides
from nx_bipartite_rw.data.reading import delimited, short_ids

CASES = Path(__file__).parent / "cases"
AWKWARD = ["007", "7", "NA", "a,b", 'say "hi"', '"q"', "two\nlines", "Zoë 李", "#tag", "1e5", "x y"]
DIALECTS = {",": "csv", ";": "csv", "\t": "tsv", "|": "txt", " ": "txt", "::": "dat"}


def cells(data):
    found = data.matrix.todok().items()
    return {(data.rows[u], data.columns[x]): weight for (u, x), weight in found}


def random_rows(rng, size, awkward):
    users, items = ([f"{x}{at}" for at in range(9)] + rng.sample(awkward, 3) for x in "uf")
    rows = [[rng.choice(users), rng.choice(items), rng.randint(1, 9)] for _ in range(size)]
    truth = Counter()
    for user, item, weight in rows:
        truth[user, item] += weight
    return rows, dict(truth)


@pytest.mark.parametrize("sep", DIALECTS)
def test_text_reads_back_or_is_refused(sep, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 100)
    rng, outcomes = random.Random(sep), Counter()
    for trial in range(40):
        awkward = [x for x in AWKWARD if sep != "::" or "\n" not in x]
        rows, truth = random_rows(rng, 1100 if trial % 8 == 0 else rng.randint(5, 40), awkward)
        header, end = rng.random() < 0.7, rng.choice(["\n", "\r\n"])
        quoting, lines = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), []
        for row in [["user", "item", "weight"]] * header + rows:
            csv.writer(text := io.StringIO(), delimiter=sep[0], quoting=quoting).writerow(row)
            lines.append(sep.join(map(str, row)) if sep == "::" else text.getvalue()[:-2])
        damage = rng.choice([None, None, None, ["u1", '"f1', "1"], ["u1", "f1", "1", "2"], ["u1"]])
        if damage and (sep not in ("\t", "::") or '"f1' not in damage):
            lines.insert(rng.randint(2, len(lines)), sep.join(damage))
        else:
            damage = None
        lines.insert(rng.randrange(len(lines)), "")
        packed = rng.random() < 0.3
        path = tmp_path / f"in.{DIALECTS[sep]}{'.gz' * packed}"
        content = (end.join(lines) + end * rng.randint(0, 1)).encode()
        path.write_bytes(gzip.compress(content) if packed else content)
        try:
            found = cells(brw.read_biadjacency(path, weight="auto" if header else 3))
        except ValueError:
            found = None
        # A first row without a header may be in doubt.
        assert found in ([None] if damage else [truth] if header else [truth, None]), content[:200]
        outcomes["read" if found else "refused"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 5


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "gexf", "graphml", "net", "mtx"])
def test_other_formats_read_back(suffix, tmp_path):
    rng, path = random.Random(suffix), tmp_path / f"in.{suffix}"
    for _ in range(5):
        rows, truth = random_rows(rng, 30, [x for x in AWKWARD if not set(x) & set('"\n')])
        table = pd.DataFrame(rows, columns=["user", "item", "weight"])
        users, items = (list(table[side].unique()) for side in ("user", "item"))
        if suffix in ("xlsx", "parquet"):
            (table.to_excel if suffix == "xlsx" else table.to_parquet)(path)
        elif suffix == "net":
            labels = "".join(f'{at} "{x}"\n' for at, x in enumerate(users + items, 1))
            ends = [(users.index(u) + 1, items.index(x) + 1 + len(users), w) for u, x, w in rows]
            edges = "".join(f"{u} {x} {w}\n" for u, x, w in ends)
            text = f"*Vertices {len(users + items)} {len(users)}\n{labels}*Edges\n{edges}"
            path.write_text(text, "utf-8")
        elif suffix == "mtx":
            truth = {
                (f"{users.index(u) + 1}", f"{items.index(x) + 1}"): w for (u, x), w in truth.items()
            }
            size = f"%%MatrixMarket matrix coordinate real general\n12 12 {len(truth)}\n"
            path.write_text(size + "".join(f"{u} {x} {w}\n" for (u, x), w in truth.items()))
        else:
            truth = {(u, f"item {x}"): w for (u, x), w in truth.items()}
            B = nx.Graph((*pair, {"weight": w}) for pair, w in truth.items())
            nx.set_node_attributes(B, {u: u not in users for u in B}, "type")
            getattr(nx, f"write_{suffix}")(B, path)
        assert cells(brw.read_biadjacency(path)) == truth


@pytest.mark.parametrize("longest", [1, 8, 9, 24])
def test_short_ids_are_numbered_in_order_of_appearance(longest, monkeypatch):
    monkeypatch.setattr(short_ids, "FEWEST_ROWS", 1)
    rng = random.Random(longest)
    texts = ("".join(rng.choices("ab\0é", k=rng.randint(0, longest))) for _ in range(3000))
    ids = rng.choices([x for x in texts if len(x.encode()) <= longest], k=8000)
    whole = pa.array(ids)
    found = short_ids.encode_short(
        pa.chunked_array(whole[at : at + 300] for at in range(0, 8000, 300))
    )
    assert found.labels == list(dict.fromkeys(ids))
    assert [found.labels[code] for code in found.codes] == ids


def test_counts_follow_what_the_file_declares():
    G = brw.read_counts(CASES / "both_ways.txt", mirrored=True)
    assert list(G.edges(data="weight")) == [("1", "2", 1), ("2", "3", 1), ("3", "4", 1)]
    G = brw.read_counts(CASES / "out.directed")
    assert (G["1"]["2"]["weight"], G["2"]["1"]["weight"]) == (30, 1)
    G = brw.read_counts(CASES / "out.two_mode")
    assert sorted(mark for _, mark in G.nodes(data="bipartite")) == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="mirrored=True"):
        brw.read_counts(CASES / "both_ways.txt")


def test_a_table_reads_as_its_file():
    table = pd.read_csv(CASES / "weight_column.csv")
    for data in (
        brw.Biadjacency.from_edgelist(table, "item", "user"),
        brw.read_biadjacency(CASES / "weight_column.csv"),
    ):
        assert brw.project(data, method="cosine")["a"]["b"]["weight"] == pytest.approx(10 / 26)
    for totals in (
        pd.read_csv(CASES / "margin_totals.csv"),
        pd.crosstab(table.item, table.user, margins=True),
    ):
        with pytest.raises(ValueError, match=r"is the sum.*drop="):
            brw.Biadjacency.from_incidence(totals)
    numeric = pd.read_csv(CASES / "numeric_ids.csv")
    with pytest.raises(ValueError, match="labels='id'"):
        brw.Biadjacency.from_incidence(numeric)
    assert list(brw.project(brw.Biadjacency.from_incidence(numeric.values, 0)).edges) == [
        (102, 103)
    ]
    data = brw.read_biadjacency(
        CASES / "margin_sampled.csv", incidence=True, drop="Num. of hosts sampled"
    )
    assert list(brw.project(data).edges) == [("vole", "mouse")]


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pa.table])
def test_lists_and_keys_of_several_columns(table):
    rows = table({"who": [["a", "b"], None, ["b"]], "place": ["p", "q", "p"], "day": [1, 1, 2]})
    data = brw.Biadjacency.from_edgelist(rows, "who", ["place", "day"])
    assert cells(data) == {("a", ("p", 1)): 1, ("b", ("p", 1)): 1, ("b", ("p", 2)): 1}


@pytest.mark.parametrize(
    "weights", [pa.array([5, None, 1]).dictionary_encode(), np.ma.array([5, 5, 1], mask=[0, 1, 0])]
)
def test_a_hidden_weight_is_refused(weights):
    with pytest.raises(ValueError, match="row 1"):
        brw.Biadjacency.from_edgelist({"u": [1, 2, 3], "x": [1, 1, 1], "weight": weights}, "u", "x")


def test_graphs_that_would_be_misread():
    B = nx.from_pandas_edgelist(pd.read_csv(CASES / "weight_capital.csv"), "Source", "Target", True)
    with pytest.raises(ValueError, match="'Weight'"):
        brw.project(B, ["a", "b"], method="cosine")
    with pytest.raises(ValueError, match=r'weight="count".*weight=None'):
        brw.ghype_filter(nx.Graph([(1, 2, {"count": 9}), (2, 3, {"count": 1})]))
    with pytest.raises(TypeError, match=r"to_networkx\(\)"):
        brw.project(igraph.Graph([(0, 1)]), [0])
    view = nx.restricted_view(nx.MultiGraph([(0, 1), (1, 2)]), (), [(1, 2, 0)])
    assert [x.tolist() for x in read_edges(view, positions(view), "weight")[0]] == [[0], [1], [1]]


@pytest.mark.parametrize("threshold", [0.5, 1, 2])
def test_rca_against_whole_numbers(threshold):
    for B in np.random.default_rng(0).integers(0, 4, (20, 4, 5)):
        expected = (B > 0) & (B * B.sum() >= threshold * np.outer(B.sum(1), B.sum(0)))
        assert (brw.Biadjacency(B).rca(threshold).matrix.toarray() == expected).all()


def test_each_side_keeps_its_attributes_and_results_record_the_steps():
    data = brw.Biadjacency([[2, 0], [1, 1]]).with_attributes({"id": [0], "side": ["row"]}, "id")
    data = data.T.with_attributes({"id": ["0"], "side": ["column"]}, "id").T.binary().rca(0.5)
    P, Q = brw.project(data), brw.project(data.T)
    assert (P.nodes[0], P.nodes[1], Q.nodes[0]) == ({"side": "row"}, {}, {"side": "column"})
    assert all(x in str(P.graph) for x in ("Biadjacency.binary", "Biadjacency.rca", "0.5"))


def test_tables_of_edges_get_attached_attributes_but_not_a_graphs_own(tmp_path):
    B = nx.Graph(["ax", "bx", "cx"])
    nx.set_node_attributes(B, "red", "colour")
    assert list(brw.projection_table(B, "abc")) == ["source", "target", "weight"]
    (edges := tmp_path / "edges.csv").write_text("user,item\na,x\nb,x\nc,x\n")
    (nodes := tmp_path / "nodes.csv").write_text("id,age,town\nc,3,Ur\na,1,Ys\n")
    attached = brw.Biadjacency.from_graph(B, "abc").with_attributes(pd.read_csv(nodes), "id")
    for data in attached.T.T.binary(), brw.read_biadjacency(edges, nodes=nodes):
        table = brw.projection_table(data, method="count")
        assert list(table)[3:] == ["source_age", "target_age", "source_town", "target_town"]
        assert table.astype(object).where(table.notna(), None).values.tolist() == [
            ["a", "b", 1, 1, None, "Ys", None],
            ["a", "c", 1, 1, 3, "Ys", "Ur"],
            ["b", "c", 1, None, 3, None, "Ur"],
        ]
        assert brw.projection_table(data, among="ac").target_age.tolist() == [3]
        assert list(brw.projection_table(data.T)) == ["source", "target", "weight"]


def test_a_label_on_both_sides_has_each_sides_attributes_in_a_table():
    data = brw.Biadjacency([[1]]).with_attributes({"id": [0], "side": ["row"]}, "id")
    data = data.T.with_attributes({"id": [0], "side": ["column"]}, "id").T
    table = edge_table(attributes_of_both_sides(data), [0, 0], np.array([0]), np.array([1]))
    assert table.values.tolist() == [[0, 0, "row", "column"]]


def test_ids_in_the_names_of_a_parquet_folder_stay_text(tmp_path):
    table = pd.DataFrame({"user": ["007", "7"], "item": ["x", "x"], "weight": [2, 3]})
    table.to_parquet(tmp_path / "in", partition_cols=["user", "weight"])
    data = brw.read_biadjacency(tmp_path / "in", "user", "item")
    assert cells(data) == {("007", "x"): 2, ("7", "x"): 3}


def test_a_gexf_with_a_layout_can_become_graphml(tmp_path):
    B = nx.Graph(["ax", "bx"])
    B.add_node("a", age=3, viz={"size": 2.0})
    nx.write_gexf(B, tmp_path / "in.gexf")
    nx.write_graphml(brw.project(brw.read_biadjacency(tmp_path / "in.gexf")), tmp_path / "out")
    assert nx.read_graphml(tmp_path / "out").nodes["a"] == {"age": 3, "label": "a"}
