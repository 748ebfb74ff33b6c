"""The default null against exact laws, and on the shapes that are hardest for it."""

import designs
import exact
import numpy as np
import pytest
from designs import davis_matrix, planted, table
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone import column_subsets, curveball, pairings, small_layers
from nx_bipartite_rw.backbone.conditional import Conditional


@pytest.fixture
def saddlepoint_only(monkeypatch):
    monkeypatch.setattr(pairings, "MOST_COLUMNS", 0)
    monkeypatch.setattr(small_layers, "MOST_COLUMNS", 0)


def in_columns_of_two(degrees):
    stubs = np.arange(len(degrees)).repeat(degrees).reshape(2, -1)
    return np.eye(len(degrees))[stubs].sum(axis=0).T


def errors(matrices, law):
    return np.array([x for A in matrices for x in designs.tail_errors(A, law)]).max(axis=0)


def test_the_exact_references_agree():
    degrees, sums = [5, 4, 4, 3, 1], [2] * 7 + [1] * 3
    np.testing.assert_allclose(
        exact.overlap_in_small_columns(degrees, sums), exact.overlap_by_columns(degrees, sums)
    )
    degrees, sums = [3, 3, 4, 2, 1], [4, 4, 2, 2, 1]
    np.testing.assert_allclose(
        exact.overlap_by_rows(degrees, sums), exact.overlap_by_columns(degrees, sums)
    )


@pytest.mark.parametrize("columns", [400, 0], ids=["summed", "saddlepoint"])
def test_rows_that_their_degree_all_but_fixes(monkeypatch, columns):
    """One row lacks a nearly full column and holds a rare one, which is no surprise."""
    monkeypatch.setattr(small_layers, "MOST_COLUMNS", columns)
    patterns = {(1, 0, 1, 0): 1, (1, 1, 0, 0): 50, (1, 1, 1, 0): 3, (1, 1, 0, 1): 2}
    patterns |= {(1, 0, 0, 0): 2, (0, 1, 0, 0): 2}
    A = np.repeat(list(patterns), list(patterns.values()), axis=0)
    lower = exact.log_tails(exact.overlap_by_rows(A.sum(axis=1), A.sum(axis=0)))[0]
    found = table(A, alternative="less", among=[0, 1]).loc[0]
    assert found["log_p_value"] == pytest.approx(lower[1], abs=np.log(1.3))
    assert table(A, alternative="less")["p_adjusted"].min() > 0.1


@pytest.mark.parametrize("draw", [designs.columns_of_two, designs.few_rows])
def test_small_columns_down_to_one_in_a_billion(draw):
    rng = np.random.default_rng(0)
    upper, lower, _, mean = errors([draw(rng) for _ in range(12)], exact.overlap_in_small_columns)
    assert max(upper, lower) <= 1.3
    assert mean < 0.1


def test_small_matrices_against_all_with_their_margins():
    rng = np.random.default_rng(0)
    upper, lower, _, mean = errors([designs.tiny(rng) for _ in range(25)], exact.overlap_by_columns)
    assert upper <= 1.3
    assert lower <= 2
    assert mean < 0.3


@pytest.mark.usefixtures("saddlepoint_only")
@pytest.mark.parametrize(
    "degrees",
    [[500, 500] + [4] * 50, [300, 150, 66, 38, 24] + [2] * 60, [30] * 4, [1] * 600 + [2, 2]],
    ids=["two hubs", "a power law", "four equals", "single overlaps"],
)
def test_the_saddlepoint_alone(degrees):
    upper, lower, _, mean = errors([in_columns_of_two(degrees)], exact.overlap_in_small_columns)
    assert max(upper, lower) <= 1.3
    assert mean < 0.1


def test_three_hubs_in_columns_of_two_are_exact():
    A = in_columns_of_two([9, 8, 7, 2, 2, 2])
    np.testing.assert_allclose(errors([A], exact.overlap_by_columns), [1, 1, 1, 0], atol=1e-9)


def test_three_rows_are_exact():
    patterns = {(1, 0, 0): 37, (0, 1, 0): 3, (1, 1, 0): 300, (1, 0, 1): 2, (0, 0, 1): 1}
    A = np.repeat(list(patterns), list(patterns.values()), axis=0).T
    found = errors([A], exact.overlap_in_small_columns)
    np.testing.assert_allclose(found, [1, 1, 1, 0], atol=1e-9)


def test_dominant_rows_in_small_columns_give_no_links():
    rng = np.random.default_rng(0)
    weights = np.array([3000, 600, 400, 80, 15, 4, 3, 1.0])
    A = sparse.csr_array(designs.subsets(rng, weights, rng.integers(1, 5, 1000)))
    stream = curveball.shuffles(A, 1, rng)
    found = [table(next(stream).to_csr(A.shape), correction=None) for _ in range(20)]
    assert min(each["p_value"].min() for each in found) > 0.01 / (20 * 28)
    first = np.array([each.loc[0, ["shared", "expected"]] for each in found])
    assert first[0, 1] == pytest.approx(first[:, 0].mean(), abs=4 * stats.sem(first[:, 0]))


def test_fewer_kinds_of_columns_change_no_p_value_by_a_thousandth(monkeypatch):
    rng = np.random.default_rng(0)
    A = rng.random((150, 300)) < np.outer(rng.uniform(0.2, 1, 150), np.geomspace(0.03, 0.9, 300))
    options = {"alternative": "two-sided", "correction": None, "among": range(40)}
    few = table(A, **options)
    monkeypatch.setattr(column_subsets, "SMOOTH_VARIANCE", np.inf)
    every = table(A, **options)
    assert not few.equals(every)
    np.testing.assert_allclose(few["log_p_value"], every["log_p_value"], atol=1e-3)


def test_two_clusters_of_columns_leave_no_kind_without_mass():
    """A kind without columns would make the fit divide 0 by 0."""
    points = np.append(np.linspace(0, 0.2, 18), np.linspace(20, 20.2, 18))
    nodes, masses = column_subsets._gauss_rule(points, np.ones(36), 33)
    assert masses.min() > 1e-14
    assert masses @ np.vander(nodes, 8) == pytest.approx(np.vander(points, 8).sum(axis=0))


def test_one_pair_is_judged_as_in_the_table():
    null = Conditional(sparse.csr_array(davis_matrix()))
    for link in table(davis_matrix())[::20].itertuples():
        found = null.judge(link.target, link.source, link.shared)
        assert found == pytest.approx((link.expected, link.log_p_value))


@pytest.mark.parametrize("name", ["davis", "sparse", "dense", "skewed"])
def test_conditional_tracks_fdsm(name):
    rng = np.random.default_rng(0)
    chances = {
        "sparse": 0.07,
        "dense": 0.7,
        "skewed": np.outer(*np.geomspace([0.15, 0.15], 1, 30).T),
    }
    A = davis_matrix() if name == "davis" else rng.random((30, 30)) < chances[name]
    sampled, ours = table(A, "fdsm", trials=3000, seed=0), table(A)
    ratios = (ours["p_value"] / sampled["p_value"])[sampled["p_value"].between(0.005, 0.2)]
    assert len(ratios) > 10
    assert ratios.between(1 / 1.5, 1.5).mean() >= 0.9
    np.testing.assert_allclose(ours["expected"], sampled["expected"], rtol=0.1, atol=0.05)


def test_a_nested_matrix_with_one_flaw_does_not_overflow():
    A = np.tri(70).repeat(25, axis=1)
    A[0, -1], A[-1, 0] = 1, 0
    assert np.isfinite(
        table(A, alternative="two-sided", correction=None, among=[0, 1, 35, 36, 68, 69])[
            "log_p_value"
        ]
    ).all()
    with pytest.raises(ValueError, match="nearly nested"):
        table(A, "sdsm", among=[0, 1])


def test_conditional_far_below_the_double_range():
    """Columns of two are far from hypergeometric, which would give −2020 for the full overlap."""
    A = np.kron(np.eye(4), np.ones((2, 900)))
    expected = exact.log_tails(exact.overlap_in_small_columns([900] * 8, [2] * 3600))[1]
    laws = Conditional(sparse.csr_array(A)).between(*np.zeros((2, 1), int))
    above = laws.split(np.arange(901.0), np.zeros(901, int)).above
    np.testing.assert_allclose(above, expected, rtol=0, atol=np.log(1.3))
    assert table(A)["log_p_value"][0] == pytest.approx(above[900])


def test_the_defaults_keep_the_signal_and_not_the_noise():
    H = brw.projection_backbone(brw.Biadjacency(planted()))
    inside = sum((u < 50) == (v < 50) for u, v in H.edges)
    assert inside >= 0.95 * 2450
    assert inside == H.size()
    A = sparse.csr_array(planted().astype(float))
    noise = table(next(curveball.shuffles(A, 1, np.random.default_rng(0))).to_csr(A.shape))
    assert (noise["p_value"] < 0.01).sum() < stats.binom.isf(1e-4, 4950, 0.01)
    assert noise["p_adjusted"].min() > 0.01
