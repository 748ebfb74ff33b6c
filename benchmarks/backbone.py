"""Time and check the null models for projections. backbone_errors.py counts their errors."""

import contextlib
import io
import itertools
import warnings
from functools import partial
from unittest import mock

import common
import networkx as nx
import numpy as np
import pandas as pd
from common import header, row, seconds, target
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import curveball
from nx_bipartite_rw.backbone.case_scores import CaseScores
from nx_bipartite_rw.backbone.conditional import Conditional
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.backbone.question import Question
from nx_bipartite_rw.significance import corrections, discrete

R_SECONDS_PER_TRIAL = 0.063  # backbone 3.0.3, measured apart on the same kind of machine
warnings.filterwarnings("ignore", "no link is significant")


def table(A, **options):
    return brw.projection_significance(brw.Biadjacency(A), **options).to_pandas()


def shuffled(A):
    return next(curveball.shuffles(A, 1, np.random.default_rng(0))).to_csr(A.shape)


def senate(folder):
    cells = pd.read_csv(folder.parent / "reference/senate108.edges.csv")
    return sparse.csr_array((cells["count"], (cells.i, cells.j)))


def planted(inside, outside, seed=0):
    same = (np.arange(100)[:, None] < 50) == (np.arange(60) < 30)
    return np.random.default_rng(seed).random((100, 60)) < np.where(same, inside, outside)


def exactness(folder):
    """Largest relative error on senate108, both tails"""
    A = senate(folder)
    for null, file, limit in (
        ("sdsm", "exact", 1e-5),
        ("fixedcol", "exact", 1e-8),
        ("fixedfill", "exact", 1e-8),
        ("fixedrow", "bb", 1e-9),
    ):
        exact = pd.read_csv(folder.parent / f"reference/{file}_senate108.pairs.csv.gz").set_index(
            ["i", "j"]
        )
        errors = []
        for alternative, side in ("greater", "upper"), ("less", "lower"):
            ours = (
                table(A, null=null, alternative=alternative).set_index(["source", "target"]).p_value
            )
            theirs = exact[f"{null}_{side}"].loc[ours.index].to_numpy()
            errors.append(np.abs(ours[theirs > 1e-300] / theirs[theirs > 1e-300] - 1).max())
        target(null, max(errors), at_most=limit)


def agreement(folder):
    """conditional's p over fdsm's, where 10,000 trials give 0.002 to 0.2"""
    rng, davis = np.random.default_rng(0), nx.davis_southern_women_graph()
    matrices = {
        "Davis": brw.Biadjacency.from_graph(davis, davis.graph["top"]).matrix,
        "senate108": senate(folder),
        "sparse, 200 × 300 at 1%": rng.random((200, 300)) < 0.01,
        "sparse, 200 × 300 at 5%": rng.random((200, 300)) < 0.05,
        "dense, 60 × 80 at 90%": rng.random((60, 80)) < 0.9,
        "skewed, 150 × 200": common.skewed(150, 200, 3000, exponent=0.8),
        "extremely skewed, 100 × 100": common.skewed(100, 100, 3000, exponent=2),
        "very skewed, 150 × 200": common.skewed(150, 200, 3000, exponent=1.3),
        "few rows, 5 × 300": rng.random((5, 300)) < np.linspace(0.1, 0.8, 5)[:, None],
        "few rows, 10 × 300": rng.random((10, 300)) < np.linspace(0.1, 0.8, 10)[:, None],
        "few columns, 150 × 8": rng.random((150, 8)) < np.linspace(0.1, 0.8, 8),
        "pollinators": common.two_mode(folder, "pollinators").matrix,
    }
    header("matrix", "tail", "pairs", "5%", "median", "95%", "within 1.5×, %")
    for name, A in matrices.items():
        for alternative in "greater", "less":
            sampled = table(A, null="fdsm", trials=10_000, seed=0, alternative=alternative).p_value
            ratios = (table(A, alternative=alternative).p_value / sampled)[
                sampled.between(0.002, 0.2)
            ]
            if len(ratios):
                close = 100 * ratios.between(1 / 1.5, 1.5).mean()
                row(name, alternative, len(ratios), *ratios.quantile([0.05, 0.5, 0.95]), close)


def noise(folder):
    """The default null on a degree-preserving shuffle of each data set"""
    header("data", "pairs with p < 0.01, %", "links kept, %", "links kept of the real data")
    for name in common.TWO_MODE:
        data = common.two_mode(folder, name)
        kept = []
        for A in shuffled(data.matrix), data.matrix:
            scores = brw.projection_significance(brw.Biadjacency(A))
            kept.append(len(scores.to_pandas(0.01)))
            if len(kept) == 1:
                shares = len(scores.to_pandas(0.01, None)) / scores.tests, kept[0] / len(scores)
            del scores
        row(name, 100 * shares[0], 100 * shares[1], kept[1])


def nulls(folder):
    """Each null: false positives on shuffles, power on planted groups, and seconds"""
    noises = [shuffled(A) for A in (senate(folder), common.two_mode(folder, "world_trade").matrix)]
    movies = common.two_mode(folder, "movielens100k")
    header("null", "p < 0.01 on shuffled senate108, %", "on shuffled world_trade, %",
           "found at 0.9 / 0.1, %", "found at 0.75 / 0.25, %", "movielens100k, s")  # fmt: skip
    for null in NULLS:
        trials = {"trials": 1000, "seed": 0} if null == "fdsm" else {}
        false = [
            100
            * (table(A, null=null, **trials).p_value < 0.01).sum()
            / (A.shape[0] * (A.shape[0] - 1) / 2)
            for A in noises
        ]
        found = []
        for densities in (0.9, 0.1), (0.75, 0.25):
            H = brw.projection_backbone(brw.Biadjacency(planted(*densities)), null=null, seed=0)
            found.append(100 * sum((u < 50) == (v < 50) for u, v in H.edges) / 2450)
        row(
            null,
            *false,
            *found,
            seconds(partial(brw.projection_significance, movies, null=null, **trials), 3),
        )


def speed(folder):
    """Beside the peers"""
    import bicm

    movies = common.two_mode(folder, "movielens100k")

    def with_bicm(A):
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            peer = bicm.BipartiteGraph(biadjacency=A.toarray().astype(int))
            peer.compute_projection(rows=True, alpha=0.01, threads_num=1, progress_bar=False)

    with_bicm(movies.matrix[:40])  # compiles it
    theirs = seconds(partial(with_bicm, movies.matrix), 1)
    B = common.as_graph(movies.matrix)
    for null in "conditional", "sdsm":
        ours = seconds(partial(brw.projection_backbone, *B, null=null, workers=1))
        target(f"{null}, gain on bicm ({theirs:.1f} s)", theirs / ours, at_least=10)
    data = brw.Biadjacency(np.random.default_rng(0).random((1000, 1700)) < 1 / 17)
    taken = seconds(
        partial(brw.projection_significance, data, null="fdsm", trials=100, workers=1), 2
    )
    target("fdsm, share of R's time a trial", taken / 100 / R_SECONDS_PER_TRIAL, at_most=0.5)
    B = common.as_graph(common.two_mode(folder, "walmart").matrix)
    times = [
        seconds(partial(call, *B))
        for call in (brw.projection_backbone, brw.weighted_projected_graph)
    ]
    target("walmart, time over the unfiltered graph's", times[0] / times[1], at_most=2)


def power(folder):
    """Links that each false discovery rate keeps at 1%"""
    header("data", "fdr_bh", "fdr", "fdr with every ladder")
    for name in "onet", "cora", "boards", "marvel", "movielens100k":
        data = common.two_mode(folder, name)
        for side, each in zip(common.TWO_MODE[name][1:], (data, data.T), strict=True):
            kept = [links(each, correction=correction) for correction in ("fdr_bh", "fdr")]
            with mock.patch.object(discrete, "RUNGS", 1 << 40):
                row(f"{name}: {side}", *kept, links(each))
    activities = common.two_mode(folder, "onet").T
    print()
    target("O*NET's activities", links(activities), at_least=15_000)


def links(data, **options):
    return brw.projection_backbone(data, **options).number_of_edges()


def timed(setup, call, release=False):
    """The best seconds of a call in a process of its own, and that process's peak in GB."""
    code = f"import warnings; warnings.simplefilter('ignore')\n{setup}\n"
    return common.in_fresh_process(f"{code}print(seconds(lambda: {call}, 3, 5))", release)


def gain(folder):
    """With fdr_bh, beside the first release: seconds from the matrix to the graph"""
    header("data", "release", "now", "gain", "now with fdr")
    gains = []
    for name, side in itertools.product(("gowalla", "movielens1m", "walmart"), ("", ".T")):
        setup = f"data = two_mode(Path({str(folder.resolve())!r}), {name!r}){side}"
        call = "brw.projection_backbone(data, correction='fdr_bh')"
        before, now = (timed(setup, call, release)[0] for release in (True, False))
        gains.append(before / now)
        row(name + side, before, now, gains[-1], timed(setup, "brw.projection_backbone(data)")[0])
    print()
    target("geometric mean", common.geometric_mean(gains), at_least=4)


def scale(_):
    """Large skewed graphs, and many columns"""
    setup = "data = brw.Biadjacency(skewed(400_000, 200_000, 3_000_000, exponent=0.715))"
    before = timed(setup, "brw.project(data, top_k=10)", release=True)[0]
    now, peak = timed(setup, "brw.projection_backbone(data)")
    target("3e6 edges, time over the first release's top 10", now / before, at_most=3)
    target("3e6 edges, GB", peak, at_most=1.5)
    setup = "data = brw.Biadjacency(skewed(1_000_000, 500_000, 10_000_000, exponent=0.6))"
    now, peak = timed(setup, "brw.projection_backbone(data)")
    target(f"1e7 edges ({now:.0f} s), GB", peak, at_most=3)
    for null in "sdsm", "fixedfill":
        times = []
        for columns in 12_000, 120_000:
            data = brw.Biadjacency(np.random.default_rng(0).random((5, columns)) < 0.5)
            times.append(seconds(partial(brw.projection_backbone, data, null=null)))
        name = f"{null}, 5 × 120,000 ({times[1]:.2f} s) over 5 × 12,000"
        target(name, times[1] / times[0], at_most=15)


def with_twins(A):
    """One row in 25 occurs twice, so that there are links to find."""
    return sparse.vstack([A, A[: A.shape[0] // 25]], "csr")


def with_full_column(A):
    return sparse.hstack([A, np.ones((A.shape[0], 1))], "csr")


def paths(folder):
    """Millions of two-step paths that the default backbone follows"""
    header("data", "all", "first pass", "second pass")
    matrices = {
        "column sizes ∝ 1/rank": with_twins(common.zipf(50_000)),
        "a full column": with_full_column(with_twins(common.skewed(50_000, 25_000, 300_000))),
    }
    for name in "walmart", "marvel", "gowalla":
        A = common.two_mode(folder, name).matrix
        sides = (f"{name}: {side}" for side in common.TWO_MODE[name][1:])
        matrices.update(zip(sides, (A, A.T.tocsr()), strict=True))
    for name, A in matrices.items():
        census = Question(only_this_level=True).census(Conditional(A), A)
        scores, sizes = CaseScores.of(census, 1, False), np.bincount(A.indices)
        cases, _ = corrections.significant(
            scores.cases.log_p, scores.tests, 0.01, "fdr", scores.repeats, scores.ladders
        )
        followed = (x._overlaps.paths.sum() / 1e6 for x in (census, scores.finder(cases)))
        row(name, sizes @ (sizes - 1) / 2e6, *followed)


def hubs(_):
    """What hubs cost the default backbone, on one thread"""

    def taken(A):
        return seconds(partial(brw.projection_backbone, brw.Biadjacency(A), workers=1), 2)

    A = with_twins(common.skewed(200_000, 100_000, 1_000_000))
    without, now = taken(A), taken(with_full_column(A))
    target(f"a full column ({now:.1f} s), time over that without it", now / without, at_most=3)
    A = with_twins(common.zipf(100_000))
    now = taken(A)
    with mock.patch("nx_bipartite_rw.backbone.hubs.LEAST_SAVING", np.inf):
        target(
            f"sizes ∝ 1/rank ({now:.1f} s), gain on following all paths", taken(A) / now, at_least=4
        )


def memory(_):
    """Peak bytes a link, over a million links that have few distinct p-values or many"""
    header("links", "filter(1)", "to_pandas()")
    options = "null='fixedrow', method='cosine', correction='fdr_bh', alternative='two-sided'"
    uneven = "np.random.default_rng(0).random((1500, 1500)) < np.linspace(0.02, 0.9, 1500)[:, None]"
    for name, scores in {
        "few cases": f"projection_significance(brw.Biadjacency(np.ones((1500, 1))), {options})",
        "many cases": f"projection_significance(brw.Biadjacency({uneven}), {options})",
        "a graph's own": "ghype_significance(brw.Biadjacency(np.ones((1000, 1000)), None, "
        "range(1000, 2000)), alternative='two-sided')",
    }.items():
        setup = (
            f"scores = brw.{scores}\nopen('/proc/self/clear_refs', 'w').write('5')\n"
            "print(len(scores), open('/proc/self/status').read().split('VmRSS:')[1].split()[0])\n"
        )
        calls = "scores.filter(1, 'fdr_bh')", "scores.to_pandas(1, 'fdr_bh')"
        peaks = [common.in_fresh_process(setup + call) for call in calls]
        row(name, *(round((peak * 1e9 - before * 1024) / size) for size, before, peak in peaks))


if __name__ == "__main__":
    sections = [exactness, agreement, noise, nulls, power, speed, gain, scale, paths, hubs, memory]
    common.arguments(__doc__, sections, data_required=True)
