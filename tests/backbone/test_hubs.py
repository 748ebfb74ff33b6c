"""Skipping hubs changes no count: dense products are the reference."""

import numpy as np
import pytest
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import case_scores, census, hub_pairs, hubs, overlaps
from nx_bipartite_rw.backbone.fixed_margins import FixedRow
from nx_bipartite_rw.backbone.null_models import CLASS_NULLS

pytestmark = pytest.mark.filterwarnings("ignore:no link is significant")


@pytest.fixture
def eager(monkeypatch):
    """Small matrices take the routes of large ones, in many pieces."""
    for name, value in ("LEAST_SAVING", 0), ("WORTHWHILE", 1), ("PATHS_PER_SUBSET", 0):
        monkeypatch.setattr(hubs, name, value)
    monkeypatch.setattr(census, "TASK_PATHS", 1000)
    monkeypatch.setattr(case_scores, "BLOCK_LINKS", 500)


@pytest.fixture
def paths(monkeypatch):
    """The paths that each pass is set to follow."""
    totals, build = [], overlaps.Overlaps.__init__

    def counting(self, *arguments):
        build(self, *arguments)
        totals.append(self.paths.sum())

    monkeypatch.setattr(overlaps.Overlaps, "__init__", counting)
    return totals


def with_hubs(seed):
    """More columns than a mask holds, with ties, full columns, heavy and empty rows, and twins."""
    rng = np.random.default_rng(seed)
    chances = np.maximum(rng.choice([0.5, 1, 3]) / np.arange(1, 91), 0.03)
    A = rng.random((120, 90)) < rng.permutation(chances)
    A[: seed % 3] = rng.random((seed % 3, 90)) < 0.9
    A[3 : 3 + seed % 2] = False
    A[-15:] = A[20:35]
    return rng.permutation(A).astype(int)


def test_bits_are_counted_in_all_64_places():
    masks = np.random.default_rng(0).integers(2**64, size=(4, 200), dtype=np.uint64)
    masks[:, 0] = 2**64 - 1
    expected = [(a & c & (b | d)).bit_count() for a, b, c, d in masks.T.tolist()]
    assert hubs.skipped_between(*masks).tolist() == expected


@pytest.mark.usefixtures("both_paths", "eager")
@pytest.mark.parametrize("alternative", ["greater", "two-sided"])
@pytest.mark.parametrize("seed", range(6))
def test_the_census_counts_every_case(alternative, seed, paths):
    A = with_hubs(seed)
    null, (u, v) = FixedRow(matrix := sparse.csr_array(A)), np.triu_indices(len(A), 1)
    pairs = np.vstack([np.sort(null.classes[[u, v]], axis=0), (A @ A.T)[u, v]])
    pairs = pairs[:, pairs[2] >= (alternative == "greater")]
    cases, repeats = np.unique(pairs, axis=1, return_counts=True)
    first_pass = census.Census(null, matrix, null.classes, alternative, 1)
    found = case_scores.CaseScores.of(first_pass, 1 + seed % 2, False).cases
    assert sorted(zip(*found[:4], strict=True)) == list(zip(*cases, repeats, strict=True))
    assert paths[0] < pairs[2].sum()


@pytest.mark.usefixtures("both_paths", "eager")
@pytest.mark.parametrize("seed", range(6))
def test_the_second_pass_finds_every_pair_that_reaches_its_critical_count(seed, paths):
    A, (u, v) = with_hubs(seed), np.triu_indices(120, 1)
    null, shared = FixedRow(matrix := sparse.csr_array(A)), (A @ A.T)[u, v]
    first_pass = census.Census(null, matrix, null.classes, "greater", 1)
    scores = case_scores.CaseScores.of(first_pass, 1, False)
    critical = np.random.default_rng(seed).integers(1, 6, (120, 120)) + seed % 3
    cases = np.flatnonzero(scores.cases.shared >= critical[scores.cases.u, scores.cases.v])
    found = np.hstack([links for links, _ in scores.links(cases)])
    wanted = shared >= critical[*np.sort(null.classes[[u, v]], axis=0)]
    assert found.tolist() == np.array([u, v, shared])[:, wanted].tolist()
    assert paths[1] < shared.sum()


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize(
    "options",
    [
        *({"null": null} for null in CLASS_NULLS),
        *({"correction": name} for name in ("fdr_bh", "holm", None)),
        {"alternative": "two-sided", "correction": None},
        {"alternative": "less", "correction": None},
        {"among": range(10, 120), "method": "jaccard"},
    ],
    ids=str,
)
def test_a_backbone_is_the_same_as_by_all_paths(options, monkeypatch, paths):
    data = brw.Biadjacency(with_hubs(2))
    H = brw.projection_backbone(data, alpha=0.05, **options)
    monkeypatch.setattr(hubs, "LEAST_SAVING", np.inf)
    expected = brw.projection_backbone(data, alpha=0.05, **options)
    assert (H.graph, list(H.edges)) == (expected.graph, list(expected.edges))
    for pair, attributes in H.edges.items():
        assert attributes == pytest.approx(expected.edges[pair], rel=1e-12, abs=0)
    assert H.size()
    assert paths[0] < paths[2]


@pytest.mark.parametrize("full", [1, 10])
def test_full_columns_add_no_paths_and_billions_of_pairs_are_counted(full, paths):
    """Twins share three columns of their own. A case of the other pairs outgrows 32 bits."""
    size = 100_000
    twins = sparse.kron(sparse.eye_array(size // 2, 20), np.ones((2, 3)), "csr")
    data = brw.Biadjacency(sparse.hstack([twins, np.ones((size, full))]))
    scores = brw.projection_significance(data)
    assert len(scores) == size * (size - 1) // 2
    found = scores.to_pandas(0.01)[["source", "target", "shared"]].values.tolist()
    assert found == [[u, u + 1, 3 + full] for u in range(0, 40, 2)]
    assert paths == [60, 60 + full * 40 * 39 // 2]  # the second pass takes the 40 twins alone


def test_data_without_hubs_follows_its_paths(paths):
    A = np.random.default_rng(0).random((1000, 300)) < 0.1
    brw.projection_significance(brw.Biadjacency(A))
    assert paths == [sum(t * (t - 1) // 2 for t in A.sum(axis=0))]


def test_pairs_are_counted_exactly_where_their_subsets_outgrow_64_bits(monkeypatch):
    """One row stands for a billion that all hold the same eight hubs."""
    size, holders = 10**9 + 2, hub_pairs._holders
    monkeypatch.setattr(hub_pairs, "_holders", lambda *given: (size * x for x in holders(*given)))
    zero, table = np.zeros(1, int), np.zeros(9, np.int64)
    pairs = hub_pairs.HubPairs(np.array([255], np.uint64), zero, [slice(0, 1)])
    pairs.tally(slice(0, 1), zero, np.array([9]), table)
    assert table.tolist() == [0] * 8 + [size * (size - 1) // 2]
