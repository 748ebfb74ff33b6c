"""Time maps, and draw the pictures by which they are judged. The README's goes to docs/images."""

import pickle
import tempfile
from pathlib import Path

import common
import networkx as nx
import numpy as np
import pandas as pd
from common import header, row, target
from PIL import Image
from scipy.spatial import KDTree

import nx_bipartite_rw as brw

ROOT = Path(__file__).parents[1]
# The major groups of the Standard Occupational Classification, in short.
OCCUPATIONS = {
    11: "Management",
    13: "Business and finance",
    15: "Computers and mathematics",
    17: "Architecture and engineering",
    19: "Science",
    21: "Social service",
    23: "Law",
    25: "Education",
    27: "Arts, sports and media",
    29: "Health practitioners",
    31: "Health support",
    33: "Protection",
    35: "Food",
    37: "Cleaning and grounds",
    39: "Personal care",
    41: "Sales",
    43: "Office support",
    45: "Farming, fishing, forestry",
    47: "Construction and extraction",
    49: "Installation and repair",
    51: "Production",
    53: "Transport",
}
# The sections of the Standard International Trade Classification, in short.
PRODUCTS = (
    *("Food", "Drink and tobacco", "Crude materials", "Fuels", "Oils and fats", "Chemicals"),
    *("Manufactures by material", "Machinery and transport", "Other manufactures", "Unclassified"),
)
DRAW = """
import io, pickle, time
import matplotlib.pyplot
import nx_bipartite_rw.plot as plot
G = pickle.load(open({file!r}, "rb"))
start = time.perf_counter()
plot.network_map(G, groups={groups!r}).figure.savefig(io.BytesIO(), format="png")
print(time.perf_counter() - start)
"""


def onet(folder):
    G = brw.network_map(brw.project(common.two_mode(folder, "onet")))
    for code, title, group in common.read(folder, "onet_occupations").itertuples(index=False):
        if code in G:
            G.add_node(code, title=title, group=OCCUPATIONS[group])
    return G


def product_space(folder):
    file = folder / "world_trade_1998_2000.csv.gz"
    table = pd.read_csv(file, dtype={"product": str}, keep_default_na=False)
    exports = brw.Biadjacency.from_edgelist(table, "product", "country", "value")
    G = brw.network_map(brw.project(exports.rca(), method="proximity"), threshold=0.55)
    nx.set_node_attributes(G, {code: PRODUCTS[int(code[0])] for code in G}, "group")
    return G


def flavour_network(folder):
    names = pd.read_csv(folder / "raw/ingr_info.tsv.gz", sep="\t", index_col=0)
    table = pd.read_csv(folder / "raw/ingr_comp.tsv.gz", sep="\t")
    G = brw.network_map(brw.project(brw.Biadjacency.from_edgelist(table, *table.columns)))
    nx.set_node_attributes(G, names["category"].to_dict(), "group")
    nx.set_node_attributes(G, names["ingredient name"].str.replace("_", " ").to_dict(), "title")
    return G


def high_school(folder):
    G = brw.ghype_filter(common.contacts(folder, "highschool2013"))
    classes = dict(common.read(folder, "highschool2013_nodes").values[:, :2])
    nx.set_node_attributes(G, classes, "group")
    return G


def drawing(G, scratch, groups=None):
    """Code that draws G and prints the seconds, without those of imports."""
    file = Path(scratch, "graph.pickle")
    file.write_bytes(pickle.dumps(G))
    return DRAW.format(file=str(file), groups=groups)


def speed(folder):
    """O*NET's map as PNG, against the first release: the best of three fresh processes"""
    with tempfile.TemporaryDirectory() as scratch:
        code = drawing(onet(folder), scratch, "group")
        before, now = (
            min(common.in_fresh_process(code, release)[0] for _ in range(3))
            for release in (True, False)
        )
    target(f"times faster ({before:.2f} s against {now:.2f} s)", before / now, at_least=5)


def scale(_):
    """Maps of 20,000 nodes as PNG, each in a fresh process"""
    projection = brw.project(brw.Biadjacency(common.skewed(20_000, 20_000, 200_000)), top_k=5)
    sizes = np.random.default_rng(0).integers(2, 140, 282)
    graphs = {
        "map of a projection": brw.network_map(projection),
        "50 clusters, average degree 12": nx.random_partition_graph([400] * 50, 0.028, 5e-5, 0),
        "282 components": nx.disjoint_union_all(
            nx.random_labeled_tree(n, seed=0) for n in sizes.tolist()
        ),
        "star": nx.star_graph(19_999),
    }
    header("graph", "nodes", "edges", "seconds", "peak GB")
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, G in graphs.items():
            results.append(common.in_fresh_process(drawing(G, scratch)))
            row(name, len(G), G.size(), *results[-1])
    print()
    taken, peak = np.max(results, axis=0)
    target("most seconds", taken, at_most=60)
    target("most GB", peak, at_most=1)


def gallery(folder):
    """Four real maps to look at, and the share of nodes whose nearest node is in their group"""
    out = Path(tempfile.mkdtemp(prefix="maps"))
    header("picture", "nodes", "edges", "this layout", "networkx.spring_layout")
    for make, options in {
        onet: {"labels": "title"},
        product_space: {},
        flavour_network: {"labels": "title"},
        high_school: {},
    }.items():
        G, file = make(folder), out / f"{make.__name__}.png"
        brw.plot.network_map(G, groups="group", **options).figure.savefig(file, dpi=170)
        layouts = brw.plot.layout(G), nx.spring_layout(G, iterations=200, seed=0)
        row(file, len(G), G.size(), *(agreement(G, pos) for pos in layouts))


def agreement(G, pos):
    points, groups = np.array([pos[node] for node in G]), np.array([G.nodes[x]["group"] for x in G])
    return float(np.mean(groups[KDTree(points).query(points, 2)[1][:, 1]] == groups))


def readme(folder):
    """The README's picture"""
    G = onet(folder)
    figure = brw.plot.network_map(G, groups="group", labels="title").figure
    credit = "Data: O*NET, US Department of Labor"
    figure.axes[0].set_title(f"{len(G)} occupations, linked by their activities. {credit}", size=8)
    figure.savefig(file := ROOT / "docs/images/onet.png", dpi=180)
    Image.open(file).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(file)
    target("kB", file.stat().st_size / 1000, at_most=400)


if __name__ == "__main__":
    common.arguments(__doc__, [speed, scale, gallery, readme], data_required=True)
