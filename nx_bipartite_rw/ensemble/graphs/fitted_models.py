"""Ensembles whose propensities are fitted, and the test that compares two of them."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtr

from ...data.adjacency import growing_positions
from ...data.biadjacency import TwoMode
from ...data.count_graph import Counts
from ...data.tables import is_missing
from ...support.arrays import find_sorted
from ...support.sparse import Edges
from ...support.types import Array
from ..fitting import block_propensities, regress
from ..model import Ensemble
from ..pair_values import refuse_any
from ..urn import Grouping
from .ghype import GHypE, observe


class BlockModel(GHypE):
    """A :class:`GHypE` from :func:`fit_block_model`.

    Attributes
    ----------
    block_propensity : mapping
        ``block_propensity[a, b]`` is Ω from block a to block b, scaled to a maximum of 1. For
        two-mode data a is a block of ``nodes``.
    """

    _name = "ghype block model"

    def __init__(self, G: TwoMode, blocks: Any, **model: Any) -> None:
        _refuse_propensity(model)
        observed = observe(G, **model)
        counts = observed.counts
        rows, row_blocks = _encode_blocks(blocks, counts, counts.row_nodes)
        columns, column_blocks = rows, row_blocks
        if counts.two_mode:
            columns, column_blocks = _encode_blocks(blocks, counts, counts.column_nodes)
        groups = Grouping(rows, columns)
        odds = block_propensities(counts.edges, observed.urn, groups)
        self._hold(observed, odds, max(observed.urn.grouped(groups).stocked_pairs - 1, 0))
        self.block_propensity: Mapping[tuple[Hashable, Hashable], float] = _BlockPropensity(
            self._model, row_blocks, column_blocks
        )

    def _unexplained(self, values: Array) -> Array:
        cells = self._model.cells(*self._counts.edges[:2])
        residuals: Array = values - np.bincount(cells, values)[cells] / np.bincount(cells)[cells]
        return residuals


class Regression(GHypE):
    """A :class:`GHypE` from :func:`fit_regression`. Printing it gives :meth:`summary`.

    Attributes
    ----------
    coef, std_err, p_value : dict
        By covariate: the exponent, its standard error and the two-sided Wald p-value.
    """

    _name = "ghype regression"

    def __init__(self, G: TwoMode, covariates: Mapping[str, Any], **model: Any) -> None:
        _refuse_propensity(model)
        observed = observe(G, **model)
        if not isinstance(covariates, Mapping) or not covariates:
            raise ValueError("covariates must be a dict with at least one {name: values for pairs}")
        counts = observed.counts
        if not len(counts.edges.weights):
            raise ValueError("the graph has no edges, so there is nothing to fit")
        listed = {name: observed.values(f"covariate {name!r}", x) for name, x in covariates.items()}
        for name, covariate in listed.items():
            pairs = Edges(*counts.space.ends(covariate.keys), covariate.values)
            complaint = (
                f"has covariate {name!r} 0, but covariates multiply, so they must be positive. "
                "For a yes-or-no covariate x, pass numpy.exp(x)"
            )
            refuse_any(covariate.values == 0, pairs, counts.describe, complaint)
        coefficients, errors, propensity, design = regress(counts.edges, observed.urn, listed)
        self._hold(observed, propensity, len(listed))
        self._design = design[self._model.cells(*self._counts.edges[:2])]
        p_values = 2 * ndtr(-np.abs(coefficients / errors))
        self.coef, self.std_err, self.p_value = (
            dict(zip(listed, values.tolist(), strict=True))
            for values in (coefficients, errors, p_values)
        )

    def summary(self) -> str:
        """A table of the coefficients, with the size and the fit of the model."""
        width = max(len(str(name)) for name in ["covariate", *self.coef])
        lines = [f"{'covariate':<{width}} {'coef':>10} {'std err':>10} {'z':>9} {'p':>10}"]
        for name, coef in self.coef.items():
            error, p = self.std_err[name], self.p_value[name]
            shown = f"{p:.3g}" if p >= 1e-300 else "<1e-300"
            lines.append(
                f"{name!s:<{width}} {coef:10.4f} {error:10.4f} {coef / error:9.2f} {shown:>10}"
            )
        fit = f"log-likelihood {self.log_likelihood:,.1f}, AIC {self.aic:,.1f}"
        return "\n".join([*lines, f"{self._model.draws:,.0f} multi-edges, {fit}"])

    def __str__(self) -> str:
        return self.summary()

    def _unexplained(self, values: Array) -> Array:
        design, values = self._design - self._design.mean(axis=0), values - values.mean()
        residuals: Array = values - design @ np.linalg.lstsq(design, values, rcond=None)[0]
        return residuals


def fit_block_model(G: TwoMode, blocks: Any, **model: Any) -> BlockModel:
    """Fit one propensity to each pair of blocks, to ask what is real beyond group membership.

    Ω_ab = −log(1 − edges_ab / balls_ab), so each pair of blocks expects the edges that it has
    (Casiraghi 2019, the block-constrained configuration model). Blocks are ordered pairs in a
    directed graph. Time and memory are linear in the links.

    Parameters
    ----------
    blocks : str or mapping
        The name of a node attribute, or ``{node: label}``.
    **model
        ``weight``, ``xi``, ``nodelist``, ``nodes`` and ``self_loops``, as in :func:`ghype_filter`.

    Examples
    --------
    >>> model = brw.fit_block_model(nx.karate_club_graph(), "club")
    >>> model.block_propensity["Mr. Hi", "Officer"] < 0.2
    True
    """
    return BlockModel(G, blocks, **model)


def fit_regression(G: TwoMode, covariates: Mapping[str, Any], **model: Any) -> Regression:
    """Explain the counts by covariates of the pairs: Ω_uv = Π covariate_uv ** coefficient.

    The coefficients maximise the multinomial likelihood (Casiraghi 2017, multiplex network
    regression), which is the ensemble's own when the urn is large. Time is linear in the pairs
    that the covariates list.

    Parameters
    ----------
    covariates : mapping
        ``{name: positive values for pairs}``, each an array, a DataFrame or a graph, as for
        ``propensity`` in :func:`ghype_filter`.
    **model
        As in :func:`fit_block_model`.

    Raises
    ------
    ValueError
        If covariates are collinear or separate the edges from the rest. It names them.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> club = np.array([G.nodes[u]["club"] for u in G])
    >>> model = brw.fit_regression(G, {"same club": np.exp(1.0 * (club[:, None] == club))})
    >>> model.coef["same club"] > 5 * model.std_err["same club"]
    True
    """
    return Regression(G, covariates, **model)


@dataclass(frozen=True)
class LikelihoodRatio:
    """What :func:`likelihood_ratio_test` found."""

    statistic: float  #: Twice the gain in log-likelihood.
    df: int  #: The number of further parameters.
    pvalue: float  #: The chi-square tail at the statistic.


def likelihood_ratio_test(null: GHypE, alternative: GHypE) -> LikelihoodRatio:
    """Test whether a model explains a graph better than a simpler one nested in it.

    The statistic 2 (log L_alternative − log L_null) is referred to the chi-square law (Wilks
    1938), with both likelihoods from the same multivariate Wallenius formula. The cost is that of
    the two likelihoods. Compare models that are not nested by their ``aic``.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> test = brw.likelihood_ratio_test(brw.GHypE(G), brw.fit_block_model(G, "club"))
    >>> test.df, test.pvalue < 1e-20
    (2, True)
    """
    simple, rich = null._model, alternative._model
    edges = simple.counts
    same = simple.space == rich.space and null._counts.labels == alternative._counts.labels
    if not (same and all(map(np.array_equal, edges, rich.counts))):
        raise ValueError(
            "the two models are of different graphs or pairs. Fit both to the same graph, with "
            "the same weight, nodes and self_loops"
        )
    balls = [np.append(x.urn.balls(*edges[:2]), x.urn.total) for x in (simple, rich)]
    df = alternative.df - null.df
    if df <= 0:
        raise ValueError(
            f"the alternative has {alternative.df} parameters and the null {null.df}. Pass the "
            "simpler model first, or compare their aic"
        )
    residuals = alternative._unexplained(np.log(simple.odds(*edges[:2])))
    if (
        not np.allclose(balls[0], balls[1], rtol=1e-9, atol=0)
        or np.abs(residuals).max(initial=0) > 1e-6
    ):
        raise ValueError("the null is not a special case of the alternative. Compare their aic")
    statistic = max(2 * (alternative.log_likelihood - null.log_likelihood), 0.0)
    return LikelihoodRatio(statistic, df, float(chdtrc(df, statistic)))


class _BlockPropensity(Mapping[tuple[Hashable, Hashable], float]):
    """Looks values up as they are asked for, since most pairs of many blocks have no edge."""

    def __init__(
        self, model: Ensemble, rows: dict[Hashable, int], columns: dict[Hashable, int]
    ) -> None:
        self._model, self._rows, self._columns = model, rows, columns

    def __getitem__(self, pair: tuple[Hashable, Hashable]) -> float:
        a, b = np.array([[self._rows[pair[0]]], [self._columns[pair[1]]]])
        keys, values, *_ = self._model.propensity
        at = find_sorted(keys, self._model.cell_urn.space.keys(a, b))[0]
        return float(values[at]) if at < len(keys) else 0.0

    def __iter__(self) -> Iterator[tuple[Hashable, Hashable]]:
        return product(self._rows, self._columns)

    def __len__(self) -> int:
        return len(self._rows) * len(self._columns)

    def __repr__(self) -> str:
        return repr(dict(self)) if len(self) <= 1000 else f"<{len(self):,} pairs of blocks>"


def _refuse_propensity(model: dict[str, Any]) -> None:
    if model.get("propensity") is not None:
        raise TypeError("a fit estimates the propensities. Leave propensity out, or use GHypE")


def _encode_blocks(blocks: Any, counts: Counts, nodes: Array) -> tuple[Array, dict[Hashable, int]]:
    if not (isinstance(blocks, str) or hasattr(blocks, "get")):
        raise TypeError("blocks must be the name of a node attribute, or a dict {node: label}")
    code, codes = growing_positions(), []
    for node in map(counts.labels.__getitem__, nodes.tolist()):
        named = isinstance(blocks, str)
        label = counts.node_attributes.get(node, {}).get(blocks) if named else blocks.get(node)
        if is_missing(label):
            where = f"attribute {blocks!r}" if named else "label in blocks"
            raise ValueError(f"node {node!r} has no {where}. Give every node a block")
        codes.append(code[label])
    return np.array(codes, int), dict(code)
