"""Time and check the ensemble. R's times were measured apart, on the same kind of machine."""

import json
from functools import partial

import common
import networkx as nx
import numpy as np
import pandas as pd
from common import header, row, seconds, target
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.significance.urn_tails import urn_split
from nx_bipartite_rw.significance.wallenius import time_to_draw

GHYPERNET_SECONDS = {"3,000 nodes": 1.8, "regression": 8.0}


def real_networks(folder):
    """Both jobs on real data"""
    for name in "movielens100k", "marvel":
        B = common.as_graph(common.two_mode(folder, name).matrix)
        P = brw.bpr_projected_graph(*B)
        print(f"- BPR on {name}: {len(P):,} nodes, {P.size():,} edges")
        theirs, ours = (
            seconds(partial(x.weighted_projected_graph, *B)) for x in (nx.bipartite, brw)
        )
        target("weighted_projected_graph, gain on NetworkX", theirs / ours, at_least=15)
    G = common.contacts(folder, "reality_mining")
    for loops in True, False:
        kept = brw.ghype_filter(G, 0.01, self_loops=loops, correction=None).size()
        print(f"- reality_mining, self_loops={loops}: {kept} of {G.size():,} links stay")

    def with_scipy():
        k, m = dict(G.degree(weight="weight")), int(G.size(weight="weight"))
        balls, counts = np.transpose([(2 * k[u] * k[v], n) for u, v, n in G.edges(data="weight")])
        return stats.hypergeom.sf(counts - 1, 4 * m * m, balls, m)

    theirs = seconds(with_scipy, 2)
    for correction in None, "fdr":
        ours = seconds(partial(brw.ghype_filter, G, self_loops=True, correction=correction))
        name = f"correction={correction}, gain on one call of hypergeom.sf ({theirs:.2f} s)"
        target(name, theirs / ours, at_least=2)


def high_school(folder):
    """The high school's block model and regression"""
    G = common.contacts(folder, "highschool2013")
    classes = dict(common.read(folder, "highschool2013_nodes")[["node", "class"]].values)
    taken = seconds(lambda: brw.fit_block_model(G, classes).filter())
    target("µs an edge to fit and filter", 1e6 * taken / G.size(), at_most=20)
    for name, model in ("degrees", brw.GHypE(G)), ("classes", brw.fit_block_model(G, classes)):
        H = model.filter()
        across = sum(classes[u] != classes[v] for u, v in H.edges)
        print(f"- beyond {name}: {H.size()} links, {across} across classes; AIC {model.aic:,.0f}")

    people = common.read(folder, "highschool2013_nodes").set_index("node")
    both = {column: brw.covariates.same(people[column]) for column in ("class", "gender")}
    print(f"\n```\n{brw.fit_regression(G, both)}\n```\n")
    taken = seconds(lambda: str(brw.fit_regression(G, both)))
    target("seconds to fit and summarise both", taken, at_most=GHYPERNET_SECONDS["regression"] / 2)

    reference = folder.parent / "reference"
    pairs, covariates = (
        pd.read_csv(reference / name)
        for name in ("gh_highschool_nrm.pairs.csv.gz", "highschool.covariates.csv.gz")
    )

    def table(frame, column):
        upper = sparse.coo_array((frame[column], (frame.i, frame.j)), (327, 327)).toarray()
        return upper + upper.T

    G, xi = nx.from_numpy_array(table(pairs, "count")), table(pairs, "xi")
    fit = partial(
        brw.fit_regression,
        G,
        {x: table(covariates, x) for x in covariates.columns[2:]},
        xi=xi,
        errors="model",
    )
    target(
        "regression, gain on ghypernet", GHYPERNET_SECONDS["regression"] / seconds(fit), at_least=20
    )
    theirs = json.loads((reference / "gh_highschool_nrm.json").read_text())["coef"]
    target(
        "coefficients, relative error",
        max(abs(x / theirs[n] - 1) for n, x in fit().coef.items()),
        at_most=1e-4,
    )
    blocks = pd.read_csv(reference / "highschool.nodes.csv")["block"].astype(str).to_dict()
    xi = table(pd.read_csv(reference / "gh_highschool_bccm.pairs.csv.gz"), "xi")
    ours = brw.fit_block_model(G, blocks, xi=xi).block_propensity
    theirs = json.loads((reference / "gh_highschool_bccm.json").read_text())["block_omega"]
    error = max(abs(ours[tuple(name.split("<->"))] / value - 1) for name, value in theirs.items())
    target("block propensities, relative error", error, at_most=1e-4)
    pairs = pd.read_csv(reference / "gh_highschool_uniform.pairs.csv.gz").query("count > 0")
    xi = table(pd.read_csv(reference / "gh_highschool_uniform.pairs.csv.gz"), "xi")
    ours = brw.matrix.ghype_log_pvalues(nx.to_numpy_array(G), directed=False, xi=xi)[
        pairs.i, pairs.j
    ]
    error = (abs(ours - pairs.log_p_over) / np.where(ours < -708, -ours, 1)).max()
    target("hypergeometric p-values, relative error", error, at_most=1e-9)


def calibration(folder):
    """Per cent of pairs with p ≤ 0.01 in 20 samples of each null, refitted"""
    G = common.contacts(folder, "workplace2015")
    blocks = dict(common.read(folder, "workplace2015_nodes").values)
    fits = {
        "loop-free": brw.GHypE,
        "published": partial(brw.GHypE, self_loops=True),
        "block model": partial(brw.fit_block_model, blocks=blocks),
    }
    header("null", "flagged %")
    for name, fit in fits.items():
        model, rng = fit(G), np.random.default_rng(0)
        scores = [fit(model.sample(rng)).significance() for _ in range(20)]
        row(name, 100 * np.mean([(s.to_pandas().p_value <= 0.01).sum() / s.tests for s in scores]))
    # Loop-free noise among few, uneven nodes: where the published urn goes wrong.
    rng, activity = np.random.default_rng(0), np.geomspace(1, 30, 30)
    chances = np.triu(np.outer(activity, activity), 1).ravel()
    noise = [rng.multinomial(200_000, chances / chances.sum()).reshape(30, 30) for _ in range(20)]
    for loops in False, True:
        tails = [
            brw.matrix.ghype_log_pvalues(x + x.T, directed=False, self_loops=loops) for x in noise
        ]
        flagged = np.mean([(tail.data <= np.log(0.01)).sum() / (30 * 29) for tail in tails])
        row(f"30 uneven nodes without loops, self_loops={loops}", 100 * flagged)


def approximations(folder):
    """The pooled marginal and the mean, against the many-colour urn"""
    header("urn", "largest relative error of p", "of the mean")
    reference = folder.parent / "reference"
    for case in "karate_bccm", "tiny_bccm":
        exact = pd.read_csv(reference / f"exact_{case}.pairs.csv")
        row(case, (exact.two_colour_over / exact.true_over - 1).abs().max(), "")
    for urn in json.loads((reference / "exact_tiny_urns.json").read_text()):
        balls, odds = np.array([urn["xi"], urn["omega"]], float)
        laws = [np.array([c["true_marginal_pmf"], c["two_colour_pmf"]]) for c in urn["colours"]]
        tails = np.hstack([law[:, ::-1].cumsum(axis=1) for law in laws])
        means = np.array([law[0] @ np.arange(law.shape[1]) for law in laws])
        ours = balls * -np.expm1(-odds * time_to_draw(urn["m"], balls, odds))
        errors = (
            np.abs(np.divide(*tails[::-1, tails[0] > 0]) - 1).max(),
            np.abs(ours / means - 1).max(),
        )
        row(f"Ξ={urn['xi']}, Ω={urn['omega']}, m={urn['m']}", *errors)


def single_urns(folder):
    """The slowest of 2,000 random urns, each alone"""
    rng, times = np.random.default_rng(0), []
    for _ in range(2000):
        draws, odds = int(10 ** rng.uniform(0, 9)), rng.choice([1, 10 ** rng.uniform(-6, 6)])
        marked, others = np.ceil([10 ** rng.uniform(0, 19), draws * 10 ** rng.uniform(0, 10)])
        most = min(marked, draws)
        count = rng.choice(
            [np.ceil(most ** rng.random()), most, np.ceil(draws * marked / (marked + others))]
        )
        times.append(
            seconds(partial(urn_split, [count], marked, others, odds, draws), 3, collect=False)
        )
    target("ms", 1000 * max(times), at_most=2)


def scale(folder):
    """The matrix function on generated counts; memory is the whole process"""
    A = common.counted(3000, 150_000, repeats=1)
    taken = seconds(partial(brw.matrix.ghype_log_pvalues, A, directed=False))
    target("3,000 nodes, gain on ghypernet", GHYPERNET_SECONDS["3,000 nodes"] / taken, at_least=20)
    print()
    header("nodes", "blocks", "links", "seconds", "GB")
    found = {}
    for blocks in 0, 10:
        for nodes in 100_000, 1_000_000:
            code = f"""
A, blocks = counted({nodes}, {10 * nodes}), np.arange({nodes}) % {blocks} if {blocks} else None
score = lambda: brw.matrix.ghype_log_pvalues(A, directed=False, blocks=blocks)
print(A.nnz // 2, seconds(score, 1))"""
            found[nodes, blocks] = common.in_fresh_process(code)
            row(nodes, blocks, *found[nodes, blocks])
    ratio = found[100_000, 10][1] / found[100_000, 0][1]
    target("a million links, block model over the plain one", ratio, at_most=4)


def many_groups(folder):
    """A `same` covariate on 100,000 nodes in 1,000 groups; memory is the whole process"""
    code = """
import networkx as nx
rng, size = np.random.default_rng(0), 100_000
u = rng.integers(size, size=1_030_000)
near = u // 100 * 100 + rng.integers(100, size=len(u))
v = np.where(rng.random(len(u)) < 0.3, near, rng.integers(size, size=len(u)))
G = nx.empty_graph(size)
G.add_weighted_edges_from(zip(*(x[u != v].tolist() for x in (u, v, rng.geometric(0.3, len(u))))))
groups = {"group": brw.covariates.same({node: node // 100 for node in G})}
print(G.size(), seconds(lambda: str(brw.fit_regression(G, groups)), 1))"""
    links, taken, gigabytes = common.in_fresh_process(code)
    target(f"seconds to fit and summarise {links:,.0f} links", taken, at_most=60)
    target("GB, with the graph", gigabytes, at_most=1)


if __name__ == "__main__":
    sections = [real_networks, high_school, calibration, approximations, single_urns, scale]
    sections.append(many_groups)
    common.arguments(__doc__, sections, data_required=True)
