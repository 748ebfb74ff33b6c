"""The robust score statistic of a covariate that a fit has left out (E12, E13)."""

import math
import threading
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ..support import memory
from ..support.arrays import find_sorted, slices
from ..support.pairs import PairSpace
from ..support.parallel import ordered_map
from ..support.sparse import Edges
from ..support.types import Array
from .bursts import burst_size, inflations
from .cells import Cells, union
from .joint_fit import COLLINEAR, Information
from .pair_values import Term
from .permutations import relabellings, trial_threads
from .urn import Grouping

LINKS_AT_ONCE, CELLS_AT_ONCE = 1 << 15, 1 << 17  # few enough for the processor's cache
PRECISION = 1e-6
# The peak memory of one relabelling, for each listed pair, link and node, or each cell of a matrix.
BYTES_PER_LISTED, BYTES_PER_CELL = 330, 48
TRIALS_AT_ONCE = 32
Statistic = Callable[[Array, Array], float]


def scorer(fit: Information, two_mode: bool) -> "DenseScores | SparseScores":
    return (DenseScores if fit.design.cells.dense else SparseScores)(fit, two_mode)


def relabelled_scores(
    fit: Information, terms: list[Term], two_mode: bool, trials: int, rng: np.random.Generator
) -> Array:
    """A row of statistics for each relabelling of the terms' nodes. Nothing is refitted."""
    threads = _threads(fit)
    scores, (a, b, _) = scorer(fit, two_mode), fit.point
    statistics = [scores.of(term) for term in terms]
    orders = relabellings(Grouping.single(scores.space), (a > 0, b > 0), two_mode, rng)
    found: list[list[float]] = []
    for part in slices(trials, TRIALS_AT_ONCE):
        some = list(islice(orders, part.stop - part.start))
        # The first solves change the method of the later ones, so their order must be fixed.
        workers = threads if part.start or not fit.design.cells.dense else 1
        found += ordered_map(lambda x: [each(*x) for each in statistics], some, workers=workers)
    return np.array(found)


def _threads(fit: Information) -> int:
    """How many relabellings to score at once. Refuses if there is no room for one."""
    cells, links = fit.design.cells, len(fit.design.counts.weights)
    needed = BYTES_PER_LISTED * (cells.count + links + len(fit.degrees))
    if cells.dense:
        needed = BYTES_PER_CELL * math.prod(cells.space.shape)
    what = f"robust errors for {links:,} links and {len(cells.listed):,} pairs with a value"
    memory.require_room(needed, what, "Leave out the covariate that lists most pairs")
    return trial_threads(needed)


def score(fit: Information, term: Term, two_mode: bool) -> float:
    """The statistic of the term as it is. Relabelled, it would have no echoes in the counts."""
    found = scorer(fit, two_mode).of(term)(*map(np.arange, fit.design.cells.space.shape))
    return found if isinstance(term, Grouping) else found / math.sqrt(term.echoes)


class _Scores:
    """Sums run over the whole matrix, where an unordered pair is two entries with one count."""

    def __init__(self, fit: Information, two_mode: bool) -> None:
        design, (a, b, _) = fit.design, fit.point
        self.fit, self.space = fit, design.cells.space
        self.reciprocal = self.space.ordered and not two_mode
        self.links = u, v, counts = _with_reverses(self.space, design.counts, self.reciprocal)
        self.cell = design.cells.of(u, v)
        self.link_means = means = a[u] * b[v] * fit.odds[self.cell]
        self.entries = np.ones(len(u)) if self.space.ordered else 1.0 + (u != v)
        self.counts = counts if self.space.ordered else counts * 2 / self.entries
        residuals = self.counts - means
        self.inflated = residuals * inflations(self.space, self.links, means, design.solved)
        self.cubes = residuals**3 * self.entries * (counts > 0)
        self.floor = burst_size(self.counts, means, self.space.size)

    def _studentised(
        self, total: float, variance: float, third: float, left: float, whole: float
    ) -> float:
        """NaN if the fit holds the covariate already: ``left`` of its ``whole`` is beyond it."""
        if left <= COLLINEAR * whole:
            return np.nan
        orders = 1 if self.space.ordered else 2
        deviation = np.sqrt(orders * max(variance, self.floor * left))
        t, skew = total / deviation, orders**2 * third / deviation**3
        return float(t + skew * t**2 / 3 + skew**2 * t**3 / 27 + skew / 6)


class DenseScores(_Scores):
    """With whole matrices, a few rows at a time."""

    def __init__(self, fit: Information, two_mode: bool) -> None:
        super().__init__(fit, two_mode)
        cells, (u, v, _) = fit.design.cells, self.links
        self.means = fit.matrix * np.outer(*fit.point[:2])
        self.residuals, self.places = -self.means, u * self.space.shape[1] + v
        self.residuals[u, v] = self.inflated
        if not self.space.ordered:
            self.residuals[v, u] = self.inflated
        self.x = [cells.matrix(x) for x in fit.x.T]
        self.parts = slices(len(self.means), max(CELLS_AT_ONCE // self.space.shape[1], 1))
        self.thread = threading.local()

    def of(self, term: Term) -> Statistic:
        if isinstance(term, Grouping):
            labels = _narrow(term)

            def matches(*order: Array) -> float:
                table = labels.relabelled(self.space, *order).table(self.space)
                return self._statistic(table.__getitem__)

            return matches
        table = term.table(self.space)
        table -= np.vdot(table, self.means) / self.means.sum()
        return lambda rows, columns: self._statistic(
            lambda part: table.take(rows[part], 0).take(columns, 1)
        )

    def _statistic(self, rows_of_term: Callable[[slice], Array]) -> float:
        if not hasattr(self.thread, "z"):
            self.thread.z = np.empty(self.space.shape)
        design, z = self.fit.design, self.thread.z
        rows, columns = map(np.zeros, z.shape)
        whole, moments = 0.0, np.zeros(len(self.x))
        for part in self.parts:
            z[part] = rows_of_term(part)
            weighted = z[part] * self.means[part]
            rows[part] = weighted.sum(axis=1)
            if self.space.ordered:
                columns += weighted.sum(axis=0)
            whole += _dot(weighted, z[part])
            moments += [_dot(x[part], weighted) for x in self.x]
        total = z.take(self.places) @ (self.counts * self.entries) - rows.sum()
        margins = design.gather(rows, columns if self.space.ordered else rows)
        nodes, coefficients = self.fit.solve(margins, moments)
        rows, columns, variance = nodes[design.effects[0]], nodes[design.effects[1]], 0.0
        for part in self.parts:
            own = z[part]
            own -= rows[part, None]
            own -= columns
            for coefficient, x in zip(coefficients, self.x, strict=True):
                own -= coefficient * x[part]
            scores = own * self.residuals[part]
            variance += _dot(scores, scores)
            if self.reciprocal:  # with the rows so far, whose mirrored cells are ready
                reverse = (z[: part.stop, part] * self.residuals[: part.stop, part]).T
                variance += 2 * _dot(scores[:, : part.stop], reverse)
                variance -= _dot(scores[:, part], reverse[:, part])
        linked, left = z.take(self.places), whole - nodes @ margins - coefficients @ moments
        third = (linked * linked * linked) @ self.cubes
        return self._studentised(total, variance, third, left, whole)


class SparseScores(_Scores):
    """In time linear in the links: sums by cell as if no pair had an edge, then corrected."""

    def __init__(self, fit: Information, two_mode: bool) -> None:
        super().__init__(fit, two_mode)
        (u, v, _), means = self.links, self.link_means
        self.x, self.weights = np.ascontiguousarray(fit.x[self.cell].T), self.counts * self.entries
        self.squares = self.entries * (self.inflated**2 - means**2)
        if self.reciprocal:
            self.reverse = back = self.space.keys(u, v).searchsorted(self.space.keys(v, u))
            self.products = self.inflated * self.inflated[back] - means * means[back]

    def of(self, term: Term) -> Statistic:
        term = _narrow(term) if isinstance(term, Grouping) else term
        return lambda rows, columns: self._statistic(term.relabelled(self.space, rows, columns))

    def _statistic(self, term: Term) -> float:
        fit, (a, b, _) = self.fit, self.fit.point
        cells, parent = fit.design.cells.refined(term, self.reciprocal)
        cells.dense = False
        x, odds, others = cells.values(term), fit.odds[parent], fit.x[parent]
        masses = cells.sums(a, b if self.space.ordered else a) * odds * x
        margins, moments = fit.design.margins(cells.matrix(odds * x), a, b), masses @ others
        # The node effects hold little of a relabelled term, so its own size sets the tolerance.
        whole = masses @ x
        nodes, coefficients = fit.solve(margins, moments, PRECISION, PRECISION * abs(whole) ** 0.5)
        rows, columns = nodes[fit.design.effects[0]], nodes[fit.design.effects[1]]
        rest, z = x - others @ coefficients, np.empty(len(self.weights))
        total, third = -masses.sum(), 0.0
        variance = sum(_squares(cells, odds, a, b, rest, rows, columns))
        for part in slices(len(z), LINKS_AT_ONCE):
            u, v, _ = self.links.take(part)
            own = z[part]
            own[:] = term.at(self.space, u, v)
            total += own @ self.weights[part]
            own -= np.dot(coefficients, self.x[:, part]) + rows.take(u) + columns.take(v)
            squares = own * own
            variance += squares @ self.squares[part]
            third += (squares * own) @ self.cubes[part]
        if self.reciprocal:
            variance += (z * z[self.reverse]) @ self.products
            variance += sum(_products(cells, odds, a * b, rest, rows, columns))
        left = whole - nodes @ margins - coefficients @ moments
        return self._studentised(total, variance, third, left, whole)


def _dot(a: Array, b: Array) -> float:
    return float(np.einsum("ij,ij", a, b))  # BLAS would start threads of its own


def _narrow(labels: Grouping) -> Grouping:
    """Short integers are quicker to fetch and to compare."""
    kind = np.min_scalar_type(max(labels.rows.max(), labels.columns.max()))
    rows = labels.rows.astype(kind)
    return Grouping(rows, rows if labels.rows is labels.columns else labels.columns.astype(kind))


def _squares(
    cells: Cells, odds: Array, a: Array, b: Array, rest: Array, rows: Array, columns: Array
) -> Iterator[float]:
    """The parts of Σ (z μ)² over all pairs, with z = rest − rows_u − columns_v."""
    ordered, odds = cells.space.ordered, odds * odds
    lefts = rights = _with_powers(a * a, rows)
    if ordered:
        rights = _with_powers(b * b, columns)
    powers = [(0, 0), (1, 1), (1, 0), (2, 0)] + [(0, 1), (0, 2)] * ordered
    plain, mixed, *sides = cells.many_sums(lefts, rights, powers)
    yield plain @ (odds * rest**2)
    yield 2 * mixed @ odds
    for first, second in zip(sides[::2], sides[1::2], strict=True):
        yield (second - 2 * rest * first) @ odds * (1 if ordered else 2)


def _with_powers(factors: Array, x: Array) -> list[Array]:
    once = factors * x
    return [factors, once, once * x]


def _products(
    cells: Cells, odds: Array, both: Array, rest: Array, rows: Array, columns: Array
) -> Iterator[float]:
    """The parts of Σ z_uv μ_uv z_vu μ_vu over all pairs. ``both`` is a b."""
    mirror = cells.mirror()
    odds, reverse = odds * odds[mirror], rest[mirror]
    yield cells.sums(both, both) @ (odds * rest * reverse)
    single = cells.sums(both * rows, both) + cells.sums(both, both * columns)
    yield -2 * float(single @ (odds * reverse))
    yield 2 * cells.sums(both * rows * columns, both) @ odds
    for side in rows, columns:
        yield float(cells.sums(both * side, both * side) @ odds)


def _with_reverses(space: PairSpace, counts: Edges, needed: bool) -> Edges:
    u, v, weights = counts
    if not needed:
        return Edges(u.astype(np.intp), v.astype(np.intp), weights)
    keys = space.keys(u, v)
    both = union([keys, space.keys(v, u)])
    return Edges(*space.ends(both), np.append(weights, 0)[find_sorted(keys, both)])
