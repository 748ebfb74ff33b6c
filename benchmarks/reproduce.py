"""Reproduce Yildirim and Coscia (2014) and the ensemble poster. Figures go to docs/images."""

from functools import partial
from pathlib import Path

import common
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from common import header, row, seconds, target
from scipy import stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.evaluation.splits import split_probe

IMAGES = Path(__file__).parents[1] / "docs/images"
# Table 1 of the paper: ⟨r⟩, and hit rates at 10, 20 and 50 in per cent.
PUBLISHED = {
    "bpr": (0.12336, 14.65, 23.02, 38.68),
    "probs": (0.11417, 15.97, 24.57, 40.99),
    "heats": (0.15221, 0.21, 1.55, 13.28),
    "hybrid": (0.08814, 17.94, 27.61, 46.08),
    "jaccard": (0.21086, 7.97, 12.30, 22.05),
    "cosine": (0.24151, 7.87, 12.16, 20.35),
    "euclidean": (0.50581, 0.06, 0.16, 0.53),
    "pearson": (0.46280, 2.62, 3.59, 5.68),
}
METHODS = {name: {"method": name} for name in PUBLISHED} | {
    "hybrid": {"method": "hybrid", "lam": 0.2}
}
WITH_BASELINE = METHODS | {"popularity": {"method": "popularity"}}
DECIMALS = 3, 1, 1, 1


def panels(count):
    return plt.subplots(1, count, figsize=(4.4 * count, 3.8), layout="constrained")[1]


def save(name):
    plt.savefig(IMAGES / f"{name}.png", dpi=90)
    plt.close()


def liked_movies(folder, keep_unliked=False):
    ratings = common.read(folder, "movielens100k").eval("liked = rating >= 3")
    ratings = ratings if keep_unliked else ratings[ratings.liked]
    return brw.Biadjacency.from_edgelist(ratings, "movie", "user", "liked")


def recommendation(folder):
    """Table 1, the mean of five splits, with the published value in brackets"""
    header("method", "⟨r⟩", "⟨r⟩, all 1,682 movies", "HR-10", "HR-20", "HR-50")
    liked, every, gaps, first = liked_movies(folder), liked_movies(folder, True), [], {}
    for name, options in WITH_BASELINE.items():
        scores, wider = (
            [brw.evaluate_recommendations(data, seed=seed, **options) for seed in range(5)]
            for data in (liked, every)
        )
        ours = np.mean(
            [[s.ranking_score, *(100 * s.hit_rate[n] for n in (10, 20, 50))] for s in scores],
            axis=0,
        )
        texts = [f"{x:.{d}f}" for x, d in zip(ours, DECIMALS, strict=True)]
        if name in PUBLISHED:
            published = zip(texts, PUBLISHED[name], DECIMALS, strict=True)
            texts = [f"{text} ({x:.{d}f})" for text, x, d in published]
            gaps.append(np.abs(ours - PUBLISHED[name]))
            first[name] = scores[0]
        row(name, texts[0], f"{np.mean([s.ranking_score for s in wider]):.3f}", *texts[1:])
    print()
    target("the four walks, largest gap in ⟨r⟩", np.max(gaps[:4], axis=0)[0], at_most=0.015)
    target(
        "the four walks, largest gap in a hit rate", np.max(gaps[:4], axis=0)[1:].max(), at_most=2.5
    )
    left, right = panels(2)
    brw.plot.ranking_curves(first, ax=left)
    brw.plot.hit_rate_curves(first, longest=300, ax=right).get_legend().remove()
    save("recommendation")


def dense_evaluation(A, method):
    training, hidden = (x.toarray() for x in split_probe(A, 0.1, np.random.default_rng(0)))
    if method == "bpr":
        similar = training / np.maximum(training.sum(axis=0), 1) @ training.T
    else:
        unit = training / np.sqrt(np.maximum(training.sum(axis=1, keepdims=True), 1))
        similar = unit @ unit.T
    scores = np.where(training.T > 0, -np.inf, training.T @ similar)
    ranks = stats.rankdata(-scores, axis=1) / (training == 0).sum(axis=0)[:, None]
    return ranks[hidden.T > 0].mean()


def cost(folder):
    """One evaluation"""
    data = liked_movies(folder)
    for method in "bpr", "cosine":
        ours = partial(brw.evaluate_recommendations, data, method=method, seed=0)
        dense = partial(dense_evaluation, data.matrix, method)
        assert abs(ours().ranking_score - dense()) < 1e-4
        target(f"{method}, time over dense NumPy's", seconds(ours) / seconds(dense), at_most=1)
        code = f"""
data = two_mode(Path({str(folder.resolve())!r}), "gowalla").T
print(seconds(lambda: brw.evaluate_recommendations(data, method={method!r}, seed=0), 1))"""
        taken, peak = common.in_fresh_process(code)
        target(f"{method} on gowalla's places ({taken:.0f} s), GB", peak, at_most=2)


def observed_links(folder):
    """Stand-ins for Table 2: AUC on binary data"""
    members = common.read(folder, "congress112_members")
    subjects = common.read(folder, "congress112_member_subject")
    house = subjects[subjects.member.isin(members.member[members.chamber == "House"])]
    sets = {
        "Last.fm": (common.two_mode(folder, "lastfm"), "lastfm_friends"),
        "Cora": (common.two_mode(folder, "cora"), "cora_citations"),
        "112th House": (
            brw.Biadjacency.from_edgelist(house, "member", "subject"),
            "congress112_cosponsorship",
        ),
    }
    scores = {}
    for (title, (data, file)), ax in zip(sets.items(), panels(3), strict=True):
        observed = nx.Graph(common.read(folder, file).values[:, :2].tolist())
        scores[title] = {
            name: brw.evaluate_projection(data, observed=observed, **x)
            for name, x in WITH_BASELINE.items()
        }
        brw.plot.roc_curves({name: scores[title][name] for name in METHODS}, ax=ax).set_title(title)
    save("roc")
    header("method", *sets)
    for name in WITH_BASELINE:
        row(name, *(f"{found[name].auc:.3f}" for found in scores.values()))


def maps(folder):
    """Maps of O*NET's occupations at average degree 3"""
    data = common.two_mode(folder, "onet")
    graphs = {
        name: brw.network_map(
            brw.project(data, all_pairs=name in ("euclidean", "pearson"), **options)
        )
        for name, options in METHODS.items()
    }
    header("method", "mean path length", "largest degree")
    for name, G in graphs.items():
        giant = G.subgraph(max(nx.connected_components(G), key=len)).copy()
        row(name, nx.average_shortest_path_length(giant), max(degree for _, degree in G.degree))
    left, right = panels(2)
    brw.plot.path_lengths(graphs, ax=left)
    brw.plot.degree_distributions(graphs, ax=right).get_legend().remove()
    save("maps")


def agreement(G, groups, weight):
    """Normalised mutual information of Louvain's communities and the groups, over ten seeds."""
    found = []
    for seed in range(10):
        parts = nx.community.louvain_communities(G, weight=weight, seed=seed)
        pairs = pd.DataFrame([(at, groups[node]) for at, part in enumerate(parts) for node in part])
        joint = pd.crosstab(pairs[0], pairs[1]).to_numpy()
        apart = stats.entropy(joint.sum(axis=0)) + stats.entropy(joint.sum(axis=1))
        found.append(2 * (1 - stats.entropy(joint.ravel()) / apart))
    return f"{np.mean(found):.2f}"


def poster(folder):
    """The published urn at α = 0.01, and Louvain's agreement (NMI) with the known groups"""
    header("data", "links kept, %", "raw", "filtered", "raw, weighted", "filtered, weighted")
    for name in "reality_mining", "workplace2015", "highschool2013":
        G, groups = (
            common.contacts(folder, name),
            dict(common.read(folder, f"{name}_nodes").values[:, :2]),
        )
        H = brw.ghype_filter(G, self_loops=True, correction=None)
        scores = [agreement(x, groups, weight) for weight in (None, "weight") for x in (G, H)]
        row(name, 100 * H.size() / G.size(), *scores)
        if name == "reality_mining":
            brw.plot.filter_matrices(
                G, H, groups={node: lab or "unknown" for node, lab in groups.items()}
            )
            save("reality_mining")


if __name__ == "__main__":
    common.arguments(
        __doc__, [recommendation, cost, observed_links, maps, poster], data_required=True
    )
