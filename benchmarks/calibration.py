"""How often the ensemble's conclusions are wrong, on data whose truth is known.

The simulators here are Poisson, gamma and shuffled stubs: none uses the package's own sampler.
Permutation tests run with 39 trials, the fewest for which 5% is an exact two-sided level.
"""

import os
import warnings
from itertools import product

import common
import networkx as nx
import numpy as np
from common import header, row, target

import nx_bipartite_rw as brw

RUNS = int(os.environ.get("RUNS", 400))
TRIALS = 39
KINDS = "undirected", "directed", "two-mode"
CONTACTS = "reality_mining", "workplace2015", "highschool2013"


def draw(rng, rates, kind="undirected", bursty=False):
    """A graph of Poisson counts. If bursty, each pair's rate has an exponential factor."""
    counts = rng.poisson(rates * (rng.exponential(size=rates.shape) if bursty else 1))
    if kind == "two-mode":
        return brw.Biadjacency(counts, columns=range(len(counts), sum(counts.shape)))
    G = nx.empty_graph(len(counts), nx.DiGraph if kind == "directed" else nx.Graph)
    u, v = (counts if kind == "directed" else np.triu(counts)).nonzero()
    u, v = u[u != v], v[u != v]
    G.add_weighted_edges_from(zip(u.tolist(), v.tolist(), counts[u, v].tolist(), strict=True))
    return G


def planted(rng, share, kind, bursty, size=60):
    """A graph of 3 contacts a pair, its covariate and the truth. Without a share, a distance."""
    sides = 2 if kind == "two-mode" else 1
    if share:
        values = np.tile(np.arange(size) < round(share * size), sides)
        x, truth, build = values[:size, None] == values[-size:], np.log(4), brw.covariates.same
    else:
        values = rng.uniform(0, 5, sides * size)
        x, truth, build = abs(values[:size, None] - values[-size:]), -0.5, brw.covariates.distance
    out = rng.lognormal(0, 0.5, size)
    into = out if kind == "undirected" else rng.lognormal(0, 0.5, size)
    rates = np.outer(out, into) * np.exp(truth * x)
    G = draw(rng, 3 * rates / rates.mean(), kind, bursty)
    return G, build(dict(enumerate(values.tolist()))), truth


def coefficients(_):
    """Bias and coverage of 95% intervals in per cent, in half as many runs"""
    header("covariate", "counts", *(f"{kind}: bias, coverage" for kind in KINDS))
    names = {0.5: "groups 50/50", 0.2: "groups 80/20", 0.1: "groups 90/10", 0: "distance"}
    rng, found = np.random.default_rng(0), []
    for share, bursty in product(names, (False, True)):
        for kind in KINDS:
            errors, covered = [], []
            for _ in range(RUNS // 2):
                G, covariate, truth = planted(rng, share, kind, bursty)
                fit = brw.fit_regression(G, {"x": covariate}, trials=TRIALS, seed=rng)
                low, high = fit.conf_int()["x"]
                errors.append(fit.coef["x"] / truth - 1)
                covered.append(low <= truth <= high)
            found.append((100 * np.mean(errors), 100 * np.mean(covered)))
        cells = (f"{bias:+.1f}, {coverage:.1f}" for bias, coverage in found[-len(KINDS) :])
        row(names[share], "bursty" if bursty else "Poisson", *cells)
    bias, coverage = np.array(found).T
    target("largest bias, %", abs(bias).max(), at_most=3)
    target("lowest coverage, %", coverage.min(), at_least=90)
    target("highest coverage, %", coverage.max(), at_most=98)


def p_values(null, labels, rng, known=None):
    """Of the labels, by regression and by the ratio test of their blocks. NaN for a refusal."""
    options = {"trials": TRIALS, "seed": rng}
    covariates = {"known": brw.covariates.same(known)} if known else {}
    try:
        fit = brw.fit_regression(null, covariates | {"x": brw.covariates.same(labels)}, **options)
        by_regression = fit.p_value["x"]
    except ValueError as error:  # no edge inside a tiny group
        if "separate" not in str(error):
            raise
        by_regression = np.nan
    blocks = {u: (known[u], label) for u, label in labels.items()} if known else labels
    test = brw.likelihood_ratio_test(null, brw.fit_block_model(null, blocks), **options)
    return by_regression, test.pvalue


def report(name, found):
    """A row of false alarms, among the tries that gave a p-value."""
    found = np.array(found)
    rates = 100 * (found <= 0.05).sum(axis=0) / np.isfinite(found).sum(axis=0)
    row(name, *(f"{rate:.1f}" for rate in rates), int(np.isnan(found).sum()))
    return rates.max()


def random_labels(folder, names=CONTACTS, beside=False):
    """Per cent of meaningless labels that are significant at 5%, on real contacts"""
    header("data, and who holds the label", "regression", "ratio test", "regressions refused")
    rng, worst = np.random.default_rng(0), 0
    for name in names:
        G = common.contacts(folder, name)
        known = dict(common.read(folder, f"{name}_nodes").values[:, :2]) if beside else None
        null = brw.fit_block_model(G, known) if beside else brw.GHypE(G)
        for share in 0.5, 0.1, 0.03:
            held = np.arange(len(G)) < round(share * len(G))
            tries = (dict(zip(G, rng.permutation(held), strict=True)) for _ in range(RUNS))
            found = [p_values(null, labels, rng, known) for labels in tries]
            worst = max(
                worst, report(f"{name}{', beside department' * beside}, {share:.0%}", found)
            )
    target("most false alarms, %", worst, at_most=8)


def labels_beside_groups(folder):
    """The same, when the null has the true groups already"""
    random_labels(folder, ["workplace2015"], beside=True)


def true_nulls(_):
    """Per cent of true nulls that are rejected at 5%"""
    header("design", "regression", "ratio test", "regressions refused")
    rng, worst = np.random.default_rng(0), 0
    designs = {  # each node's label and activity, and the mean count of a pair
        "60 blocks, 300 nodes, 3,000 contacts": (np.arange(300) % 60, 1, 3000 / 44_850),
        "the same, 6 blocks four times as busy": (np.arange(300) % 60, 4, 3000 / 44_850),
        "10 of 100 nodes four times as busy": (np.arange(100) >= 10, 4, 3),
        "the same, beside two groups of 45": ((np.arange(100) + 35) // 45, 4, 3),
        "10 of 100 nodes a quarter as busy": (np.arange(100) >= 10, 0.25, 3),
    }
    for (name, (labels, busy, mean)), bursty in product(designs.items(), (False, True)):
        found = []
        for _ in range(RUNS):
            activity = rng.lognormal(0, 0.5, len(labels))
            activity[labels <= labels.max() // 11] *= busy
            rates = np.outer(activity, activity)
            G = draw(rng, mean * rates / rates.mean(), bursty=bursty)
            found.append(p_values(brw.GHypE(G), dict(enumerate(labels.tolist())), rng))
        worst = max(worst, report(name + ", bursty" * bursty, found))
    target("most false alarms, %", worst, at_most=8)


def true_effects(folder):
    """The p-values of groups that do matter, with the default trials"""
    for name, column in ("highschool2013", "class"), ("workplace2015", "department"):
        groups = dict(common.read(folder, f"{name}_nodes")[["node", column]].values)
        null = brw.GHypE(common.contacts(folder, name))
        fit = brw.fit_regression(null, {column: brw.covariates.same(groups)})
        test = brw.likelihood_ratio_test(null, brw.fit_block_model(null, groups))
        target(f"{column}, by regression", fit.p_value[column], at_most=0.002)
        target(f"{column}, by the ratio test", test.pvalue, at_most=0.002)


def shuffled_stubs(rng, degrees):
    """The configuration model, without its loops."""
    ends = rng.permutation(np.arange(len(degrees)).repeat(degrees))[: degrees.sum() // 2 * 2]
    pairs = np.sort(ends.reshape(-1, 2), axis=1)
    pairs, counts = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0, return_counts=True)
    G = nx.empty_graph(len(degrees))
    G.add_weighted_edges_from(zip(*pairs.T.tolist(), counts.tolist(), strict=True))
    return G


def noise(_):
    """Per cent of runs in which the default filter keeps any link of pure noise"""
    header("noise", "plain", "block model", "regression")
    rng, worst, misfit = np.random.default_rng(0), 0, 0
    warnings.filterwarnings("ignore", "no link is significant")

    def grouped(size, mean):
        activity, small = rng.lognormal(0, 0.5, size), np.arange(size) < size // 5
        rates = np.outer(activity, activity) * np.where(small[:, None] == small, 4, 1)
        return draw(rng, mean * rates / rates.mean())

    designs = {
        "300 nodes of degree 4": lambda: shuffled_stubs(rng, np.full(300, 4)),
        "300 nodes of degree 400 / rank": lambda: shuffled_stubs(rng, 400 // np.arange(1, 301)),
        "60 nodes of degree 300 to 9,000": lambda: shuffled_stubs(
            rng, np.geomspace(300, 9000, 60).astype(int)
        ),
        "true groups 80/20, 300 nodes, 1,500 contacts": lambda: grouped(300, 1 / 30),
        "true groups 80/20, 60 nodes, 50,000 contacts": lambda: grouped(60, 28),
    }
    for name, make in designs.items():
        kept, has_groups = [], name.startswith("true")
        for _ in range(RUNS):
            G = make()
            plain, groups = brw.GHypE(G), {u: u < len(G) // 5 for u in G}
            models = [
                plain,
                brw.fit_block_model(plain, groups),
                brw.fit_regression(plain, {"x": brw.covariates.same(groups)}),
            ][has_groups:]
            kept.append([model.filter().size() > 0 for model in models])
        degrees = np.array([k for _, k in G.degree(weight="weight")])
        for model in models:
            errors = abs(model.expected_counts.sum(axis=1) - degrees) / np.maximum(degrees, 1)
            misfit = max(misfit, errors.max())
        rates = 100 * np.mean(kept, axis=0)
        row(name, *[""] * has_groups, *(f"{rate:.1f}" for rate in rates))
        worst = max(worst, rates.max())
    target("most runs with a link, %", worst, at_most=2)
    target("expected degrees, relative error", misfit, at_most=1e-3)


def other_tests(_):
    """Per cent of true nulls rejected at 5% by the other tests"""
    header("test", "sparse", "dense")
    rng, options = np.random.default_rng(0), {"trials": TRIALS}

    def uneven(size, mean, kind="undirected"):
        activity = rng.lognormal(0, 0.5, size)
        return draw(rng, mean * np.outer(activity, activity), kind)

    def regular(size, mean):
        model = brw.GHypE(draw(rng, np.full((size, size), mean), bursty=True))
        null = brw.GHypE(model, xi="regular")
        return brw.likelihood_ratio_test(null, model, **options, seed=rng).pvalue

    def of_counts(covariate, G):
        return brw.fit_regression(G, {"x": covariate}, **options, seed=rng).p_value["x"]

    tests = {
        "goodness of fit": lambda *size: (
            brw.goodness_of_fit(brw.GHypE(uneven(*size)), **options, seed=rng).pvalue
        ),
        "regular against plain, bursty": regular,
        "reciprocity": lambda *size: of_counts(
            brw.covariates.reciprocity(), uneven(*size, "directed")
        ),
        "shared partners": lambda *size: of_counts(brw.covariates.shared_partners(), uneven(*size)),
    }
    for name, test in tests.items():
        found = [[test(*size) for size in ((100, 0.05), (40, 1))] for _ in range(RUNS)]
        row(name, *(100 * np.mean(np.array(found) <= 0.05, axis=0)))


if __name__ == "__main__":
    sections = [coefficients, random_labels, labels_beside_groups, true_nulls, true_effects]
    sections += [noise, other_tests]
    common.arguments(__doc__, sections, data_required=True)
