"""Count the wrong conclusions of backbones, where the truth is known."""

import itertools
import sys
import warnings
from pathlib import Path
from unittest import mock

import common
import networkx as nx
import numpy as np
from common import header, row, target
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import pairings
from nx_bipartite_rw.backbone.conditional import Conditional
from nx_bipartite_rw.backbone.curveball import shuffles
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.backbone.question import Question
from nx_bipartite_rw.significance.corrections import significant

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import designs
import exact

warnings.filterwarnings("ignore", "no link is significant")


def tails(_):
    """conditional's tails against exact laws, down to 1e-9: the worst ratio of each pair of rows"""
    header("matrices", "pairs", "upper, most too small", "lower, most too small",
           "upper too large: median", "95%", "most", "largest error of expected")  # fmt: skip

    def measure(name, draw, law, count):
        rng = np.random.default_rng(2027)
        errors = np.array([x for _ in range(count) for x in designs.tail_errors(draw(rng), law)])
        small, low, large, mean = errors.T
        large = np.quantile(large, [0.5, 0.95, 1])
        row(name, len(errors), small.max(), low.max(), *large, mean.max())
        return small.max()

    worst = max(
        measure("columns of two", designs.columns_of_two, exact.overlap_in_small_columns, 300),
        measure("columns of one or two", designs.few_rows, exact.overlap_in_small_columns, 300),
        measure("up to 6 × 9", designs.tiny, exact.overlap_by_columns, 400),
        measure("up to 60 × 6", designs.few_columns, exact.overlap_by_rows, 400),
    )
    with mock.patch.object(pairings, "MOST_COLUMNS", 0):
        name = "columns of two, without the exact law"
        measure(name, designs.columns_of_two, exact.overlap_in_small_columns, 300)
    print()
    target("upper tails, most too small", worst, at_most=1.3)


def any_link(A, runs, seed, alternative="greater"):
    """In how many shuffles of A the default keeps a link. All have the same null and ladders."""
    size, null = A.shape[0], Conditional(A)
    ladders = NULLS["conditional"](A, Question(alternative, only_this_level=True)).ladders
    u, v = np.triu_indices(size, 1)
    ends, law = np.unique(np.sort(null.classes[[u, v]], axis=0), axis=1, return_inverse=True)
    chains, shared, samples = 20, [], []
    for cells in itertools.islice(shuffles(A, chains, np.random.default_rng(seed)), runs // chains):
        stack = np.zeros((chains * size, A.shape[1]), np.float32)
        stack[cells.sources, cells.targets % A.shape[1]] = 1
        stack = stack.reshape(chains, size, -1)
        shared.extend((stack @ stack.swapaxes(1, 2))[:, u, v].astype(np.int64))
        samples.extend(stack.astype(bool))
    span = A.shape[1] + 1
    keys, case = np.unique(law.ravel() * span + np.array(shared), return_inverse=True)
    laws, (which, count) = null.between(*ends), np.divmod(keys, span)
    log_p = laws.split(count, which).above
    if alternative == "two-sided":
        log_p = np.minimum(log_p, laws.split(count + 1, which).below) + np.log(2)
    log_p = log_p[case.reshape(len(shared), -1)]
    kept = [len(significant(x, len(u), 0.01, "fdr", None, ladders)[0]) for x in log_p]
    most = int(np.argmax(kept))  # the short cut must agree with the public function
    H = brw.projection_backbone(brw.Biadjacency(samples[most]), alternative=alternative)
    assert H.number_of_edges() == kept[most]
    return np.count_nonzero(kept)


def noise(_, count=500, runs=400, alternative="greater"):
    """Shuffles of random designs of 3 to 100 rows in which the default keeps any link"""
    rng = np.random.default_rng(14)
    matrices = [sparse.csr_array(designs.uneven(rng)) for _ in range(count)]
    hits = np.array([any_link(A, runs, seed, alternative) for seed, A in enumerate(matrices)])
    rows = np.array([A.shape[0] for A in matrices])
    header("rows", "designs", "runs with a link, %")
    for low, high in (3, 5), (6, 15), (16, 40), (41, 100):
        chosen = (low <= rows) & (rows <= high)
        row(f"{low} to {high}", chosen.sum(), 100 * hits[chosen].mean() / runs)
    print()
    target(f"all {count * runs:,} runs, %", 100 * hits.mean() / runs, at_most=1)
    beyond = stats.binom.sf(hits - 1, runs, 0.03) < 0.05
    target("designs above 3% beyond sampling error", beyond.sum(), at_most=0)
    again = [any_link(matrices[at], 4000, count + at, alternative) for at in np.argsort(-hits)[:10]]
    target("the ten worst in 4,000 new runs each, at most, %", max(again) / 40, at_most=3)


def signed_noise(_):
    """The same for two-sided backbones"""
    noise(_, count=150, alternative="two-sided")


def planted(_):
    """Planted groups with uneven degrees, 20 runs each. A link between groups is false"""
    rng = np.random.default_rng(0)
    header("data", "links by fdr_bh", "by fdr", "false, %")
    for name, rows, columns, groups, inside, outside, grouped in (
        ("sparse, 100 groups", 600, 1500, 100, 0.25, 0.001, 1),
        ("sparse, a fifth in groups of 4", 1000, 2000, 250, 0.5, 0.002, 0.2),
        ("medium, 10 groups", 200, 400, 10, 0.4, 0.03, 1),
        ("dense, 3 groups", 90, 240, 3, 0.6, 0.2, 1),
        ("dense, a fifth in groups of 4", 100, 1000, 25, 0.95, 0.1, 0.2),
    ):
        group, topic = np.arange(rows) % groups, np.arange(columns) % groups
        group = np.where(group < grouped * groups, group, -1 - np.arange(rows))
        results = []
        for _ in range(20):
            activity = np.outer(*(rng.lognormal(0, 0.4, size) for size in (rows, columns)))
            chances = activity * np.where(group[:, None] == topic, inside, outside)
            scores = brw.projection_significance(
                brw.Biadjacency(rng.random(chances.shape) < chances)
            )
            links = scores.to_arrays(0.01)
            false = group[links["source"]] != group[links["target"]]
            plain = len(scores.to_arrays(0.01, "fdr_bh")["source"])
            results.append([plain, len(false), 100 * false.sum() / max(len(false), 1)])
        row(name, *np.mean(results, axis=0))


def real_weights(_):
    """Share of pairs with p ≤ 0.01 among Poisson weights with uneven strengths, 200 nodes"""
    rng = np.random.default_rng(0)
    header("mean weight of a pair", "noise-corrected, binomial, %", "lift, %")
    for mean in 0.05, 0.5, 5, 50:
        activity = rng.lognormal(-0.25, 0.7, 200)
        G = nx.from_numpy_array(np.triu(rng.poisson(mean * np.outer(activity, activity)), 1))
        kept = [brw.noise_corrected_filter(G, test=test).size() for test in ("binomial", "lift")]
        row(mean, *(100 * size / (200 * 199 / 2) for size in kept))


if __name__ == "__main__":
    common.arguments(__doc__, [tails, noise, signed_noise, planted, real_weights])
