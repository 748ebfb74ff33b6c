"""Tests of whole models: against a richer one, and against their own samples."""

from dataclasses import dataclass

import numpy as np

from ...support.checks import check_whole
from ...support.docstrings import documented
from ...support.seeds import Seed, generator
from ..comparison import fit_p_value, ratio_p_value
from ..nesting import is_nested
from ..texts import ENSEMBLE
from .ghype import GHypE


@dataclass(frozen=True)
class LikelihoodRatio:
    """What :func:`likelihood_ratio_test` found."""

    statistic: float  #: Twice the gain in log-likelihood.
    df: int  #: The number of further parameters.
    pvalue: float  #: From random relabellings, not from the chi-square law.


@dataclass(frozen=True)
class GoodnessOfFit:
    """What :func:`goodness_of_fit` found."""

    statistic: float  #: Pearson's sum, with Farrington's correction for small means.
    df: int  #: The pairs that have balls, less the parameters.
    pvalue: float  #: From the model's own samples.


@documented(ENSEMBLE)
def likelihood_ratio_test(
    null: GHypE, alternative: GHypE, *, trials: int = 999, seed: Seed = 0
) -> LikelihoodRatio:
    """Test whether a model explains a graph better than a simpler one nested in it.

    The statistic is 2 (log L_alternative − log L_null). Its chi-square law fails for bursts and
    for sparse blocks, so the p-value comes from the matching score statistic, made robust and
    compared with its values when the nodes of the further blocks or covariates are relabelled at
    random. Against the regular model, the counts are moved to random pairs instead. A trial takes
    time linear in the links, and in the pairs of blocks or the pairs that covariates list.

    Parameters
    ----------
    null, alternative : GHypE
        Models of the same graph, the simpler one first.
    $trials

    Returns
    -------
    LikelihoodRatio

    Raises
    ------
    ValueError
        If the null is not a special case of the alternative.

    See Also
    --------
    goodness_of_fit : Whether a model leaves anything to explain.

    References
    ----------
    $ratio_source

    $permutation_source

    $stopping_source

    Examples
    --------
    >>> plain = brw.GHypE(nx.karate_club_graph())
    >>> test = brw.likelihood_ratio_test(plain, brw.fit_block_model(plain, "club"))
    >>> test.df, test.pvalue
    (1, 0.001)
    """
    trials, rng = check_whole("trials", trials), generator(seed)
    _check_model("null", null)
    _check_model("alternative", alternative)
    edges = null._observed.counts.edges, alternative._observed.counts.edges
    if not (
        null._observed.has_pairs_of(alternative._observed) and all(map(np.array_equal, *edges))
    ):
        raise ValueError(
            "the two models are of different graphs or pairs. Fit both to the same graph, with "
            "the same weight, nodes and self_loops"
        )
    if not len(edges[0].weights):
        raise ValueError("the graph has no edges, so there is nothing to test")
    df = alternative.df - null.df
    if df <= 0:
        raise ValueError(
            f"the alternative has {alternative.df} parameters and the null {null.df}. Pass the "
            "simpler model first. If they are not nested, test each against a model that holds both"
        )
    if not is_nested(null._fit, alternative._fit):
        raise ValueError(
            "the null is not a special case of the alternative. Give both the same xi, and the "
            "alternative all of the null's covariates, or blocks that split the null's"
        )
    statistic = max(2 * (alternative.log_likelihood - null.log_likelihood), 0.0)
    return LikelihoodRatio(statistic, df, ratio_p_value(null._fit, alternative._fit, trials, rng))


@documented(ENSEMBLE)
def goodness_of_fit(model: GHypE, *, trials: int = 999, seed: Seed = 0) -> GoodnessOfFit:
    """Test whether the counts vary more than the model says, against its own samples.

    The statistic is Σ ((count − mean)² − (count − mean)) / mean over all pairs. The model is
    fitted anew to each sample, so a trial costs a sample and a fit. A small p-value says that
    something is left: groups, friendships or mere bursts. A graph whose counts are all 1 cannot
    show it.

    Parameters
    ----------
    model : GHypE
        Any model, fitted or given.
    $trials

    Returns
    -------
    GoodnessOfFit

    See Also
    --------
    likelihood_ratio_test : Whether a particular addition helps.
    GHypE.filter : The links that the model does not explain.

    References
    ----------
    C. P. Farrington (1996). On assessing goodness of fit of generalized linear models to sparse
    data. Journal of the Royal Statistical Society B 58, 349-360.
    https://doi.org/10.1111/j.2517-6161.1996.tb02086.x

    $stopping_source

    Examples
    --------
    >>> model = brw.GHypE(nx.les_miserables_graph())
    >>> brw.goodness_of_fit(model, trials=99).pvalue
    0.01
    """
    trials, rng = check_whole("trials", trials), generator(seed)
    _check_model("model", model)
    ensemble = model._fit.ensemble
    df = max(ensemble.stocked_pairs - model.df, 0)
    return GoodnessOfFit(ensemble.pearson[1], df, fit_p_value(model._fit, trials, rng))


def _check_model(name: str, model: object) -> None:
    if not isinstance(model, GHypE):
        raise TypeError(
            f"{name} must be a model, not {type(model).__name__}. Pass GHypE(G) or a fit"
        )
