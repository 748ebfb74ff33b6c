"""The ensemble whose propensities follow covariates of the pairs."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...data.biadjacency import Nodes, TwoMode
from ...support.checks import check_choice, check_number, check_whole
from ...support.docstrings import documented
from ...support.extras import require
from ...support.seeds import Seed, whole_seed
from ...support.sparse import Edges
from ...support.types import Array
from ..coefficients import ModelErrors, RobustErrors
from ..pair_values import Term, refuse_any
from ..texts import ENSEMBLE
from ..wording import SOURCES
from .covariates import Covariate
from .ghype import GHypE, observe
from .observed import Observed

# Above this dispersion, AIC's penalty is too small to stop a meaningless covariate.
BURSTY = 1.5
# The fewest with which a two-sided p-value can reach 5%.
FEWEST_TRIALS = 39


class Regression(GHypE):
    """A :class:`GHypE` from :func:`fit_regression`. Printing it gives :meth:`summary`.

    Errors, intervals and p-values are worked out when one is first asked for.
    """

    def __init__(
        self, observed: Observed, terms: dict[str, Term], robust: bool, trials: int, seed: int
    ) -> None:
        kind, names = replace(observed.plain, covariates=terms), ", ".join(map(str, terms))
        self._hold(observed, kind, "ghype regression", covariates=names)
        assert self._fit.estimate is not None
        self._trials = trials if robust else 0
        self._errors = ModelErrors(kind, self._fit.estimate)
        if robust:
            self._errors = RobustErrors(kind, self._fit.estimate, trials, seed)

    @property
    def coef(self) -> dict[str, float]:
        """The coefficient of each covariate."""
        return self._named(self._errors.values)

    @property
    def std_err(self) -> dict[str, float]:
        """Standard errors. A robust one is the 95% interval's reach towards zero, over 1.96."""
        return self._named(self._errors.errors())

    @property
    def p_value(self) -> dict[str, float]:
        """Two-sided p-values. A robust one is at least 2 / (trials + 1)."""
        return self._named(self._errors.p_values())

    def conf_int(self, alpha: float = 0.05) -> dict[str, tuple[float, float]]:
        """The values of each coefficient that its test does not reject.

        An interval leaves out zero just when ``p_value`` is at most ``alpha``. A robust one need
        not be symmetric, and an end is infinite if the data or the trials are too few to set it.

        Parameters
        ----------
        alpha : float, default 0.05
            One minus the confidence.

        Returns
        -------
        dict
            The lower and upper end, by covariate.
        """
        if check_number("alpha", alpha, 0, 1) in (0, 1):
            raise ValueError(f"alpha={alpha!r} gives no interval. For one of 95%, pass 0.05")
        ends = self._named(self._errors.intervals(float(alpha)))
        return {name: (low, high) for name, (low, high) in ends.items()}

    def to_pandas(self, alpha: float = 0.05) -> Any:
        """The table of coefficients.

        Parameters
        ----------
        alpha : float, default 0.05
            One minus the confidence of the intervals.

        Returns
        -------
        pandas.DataFrame
            A row for each covariate: ``coef``, ``std_err``, ``ci_low``, ``ci_high``, ``p_value``.
        """
        pandas = require("pandas", "pandas")
        index = pandas.Index(list(self.coef), name="covariate", tupleize_cols=False)
        columns = "coef", "std_err", "ci_low", "ci_high", "p_value"
        return pandas.DataFrame(self._rows(alpha), index, columns)

    def summary(self) -> str:
        """The coefficients with their 95% intervals, and how well the model fits.

        Returns
        -------
        str
        """
        width = max(len(str(name)) for name in ["covariate", *self.coef])
        heads = "coef", "std err", "2.5%", "97.5%", "p"
        lines = [f"{'covariate':<{width}}" + "".join(f" {head:>10}" for head in heads)]
        for name, (*values, p) in zip(self.coef, self._rows(0.05), strict=True):
            shown = [*(f"{x:#.4g}" for x in values), f"{p:.3g}" if p >= 1e-300 else "<1e-300"]
            lines.append(f"{name!s:<{width}}" + "".join(f" {cell:>10}" for cell in shown))
        size = f"{self._fit.ensemble.draws:,.0f} multi-edges, dispersion {self.dispersion:,.2f}"
        if self.dispersion <= BURSTY:
            size += f", log-likelihood {self.log_likelihood:,.1f}, AIC {self.aic:,.1f}"
        lines.append(size)
        if self._trials:
            least = 2 / (self._trials + 1)
            lines.append(f"Robust errors from {self._trials:,} relabellings, so p >= {least:.2g}")
        else:
            lines.append("Model errors, which hold only if the dispersion is near 1")
        if self.dispersion > BURSTY:
            lines.append("Counts come in bursts: compare models by likelihood_ratio_test")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.summary()

    def _named(self, values: Array) -> dict[str, Any]:
        return dict(zip(self._fit.specification.covariates, values.tolist(), strict=True))

    def _rows(self, alpha: float) -> list[tuple[float, ...]]:
        ends, errors, p = self.conf_int(alpha), self.std_err, self.p_value
        return [(coef, errors[name], *ends[name], p[name]) for name, coef in self.coef.items()]


@documented(ENSEMBLE, SOURCES)
def fit_regression(
    G: TwoMode | GHypE,
    covariates: Mapping[str, Any],
    *,
    weight: str | None = "weight",
    xi: Any = None,
    nodelist: Iterable[Hashable] | None = None,
    nodes: Nodes = None,
    self_loops: bool = False,
    errors: str = "robust",
    trials: int = 999,
    seed: Seed = 0,
) -> Regression:
    """Explain the counts by covariates of the pairs: Ω_uv = exp(Σ coefficient · x_uv).

    The coefficients and a factor for each node maximise the multinomial likelihood together,
    which is the ensemble's own when the urn is large. The fit, and each trial, takes time linear
    in the links and in the pairs that the covariates list.

    Parameters
    ----------
    $counts
    covariates : mapping
        By name, a builder from :mod:`nx_bipartite_rw.covariates`, or positive values w in a form
        that ``propensity`` takes in :class:`GHypE`. Then x = log w, so Ω = Π w ** coefficient.
    $weight
    $urn
    $self_loops
    errors : {"robust", "model"}, default "robust"
        Robust errors, intervals and p-values come from a score test against the covariate with
        its nodes relabelled at random, and hold when contacts come in bursts. ``"model"`` gives
        Wald's, as ghypernet does, which need independent contacts.
    trials : int, default 999
        The relabellings for robust errors. No p-value is below 2 / (trials + 1).
    seed : int, numpy.random.Generator, numpy.random.RandomState or random.Random, default 0
        Their source of randomness.

    Returns
    -------
    Regression

    Raises
    ------
    ValueError
        If covariates are collinear, with each other or with the degrees, or if they separate the
        edges from the rest. It names them.

    See Also
    --------
    likelihood_ratio_test : Whether several covariates matter together.
    fit_block_model : A propensity for each pair of groups.

    References
    ----------
    $regression_source

    $permutation_source

    Examples
    --------
    >>> fit = brw.fit_regression(nx.karate_club_graph(), {"club": brw.covariates.same("club")})
    >>> round(fit.coef["club"], 1), fit.p_value["club"]
    (2.2, 0.002)
    """
    check_choice("errors", errors, ["robust", "model"])
    trials, seed = check_whole("trials", trials, FEWEST_TRIALS), whole_seed(seed)
    if not isinstance(covariates, Mapping) or not covariates:
        raise ValueError("covariates must be a dict with at least one {name: values for pairs}")
    observed = observe(G, weight, xi, nodelist, nodes, self_loops)
    terms = {name: _term(name, values, observed) for name, values in covariates.items()}
    return Regression(observed, terms, errors == "robust", trials, seed)


def _term(name: str, values: Any, observed: Observed) -> Term:
    if isinstance(values, Covariate):
        return values._build(observed.counts)
    listed = observed.values(f"covariate {name!r}", values)
    complaint = (
        f"has covariate {name!r} 0, but covariates multiply, so they must be positive. "
        "For a yes-or-no covariate x, pass numpy.exp(x)"
    )
    pairs = Edges(*observed.counts.space.ends(listed.keys), listed.values)
    refuse_any(listed.values == 0, pairs, observed.counts.describe, complaint)
    return listed.log()
