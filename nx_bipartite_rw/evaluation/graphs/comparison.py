"""Several methods on one data set, side by side and beside popularity."""

from collections.abc import Iterable, Mapping
from typing import Any

import networkx as nx

from ...data.biadjacency import Nodes, TwoMode, as_biadjacency
from ...data.texts import DATA
from ...projection.methods import METHODS
from ...projection.texts import PROJECTING
from ...support.arrays import slices
from ...support.checks import check_choice, check_whole
from ...support.docstrings import documented
from ...support.extras import require
from ...support.parallel import ordered_map
from ...support.seeds import Seed, generator, whole_seed
from ...support.texts import RUNNING
from ..measures import Estimate, Standings
from ..roc import area_under, roc_curve
from ..scoring import OPTIONS, POPULARITY, Scoring
from ..splits import Split, split_probe
from ..texts import EVALUATING
from .held_out import HeldOut, own_split
from .observed_links import observed_links

HIT_RATE_LENGTHS = 10, 20, 50
ERROR = "_se"
PRINTED_ABREAST = 4  # measures, so that a table fits 80 columns


class Comparison(dict[str, dict[str, float]]):
    """``{method: {measure: value}}`` from :func:`compare_projections`. It prints as a table.

    The standard error of a measure is under its name with ``_se`` added.
    """

    def __repr__(self) -> str:
        names = [name for name in next(iter(self.values()), {}) if not name.endswith(ERROR)]
        return "\n\n".join(self._table(names[part]) for part in slices(len(names), PRINTED_ABREAST))

    def _table(self, names: list[str]) -> str:
        def cell(row: dict[str, float], name: str) -> str:
            return " ± ".join(f"{row[key]:.3f}" for key in (name, name + ERROR) if key in row)

        table = [["method", *names]]
        table += [[str(label), *(cell(row, name) for name in names)] for label, row in self.items()]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in table)

    def to_pandas(self) -> Any:
        """The table for further work.

        Returns
        -------
        pandas.DataFrame
            With a row for each method, and a column for each measure and each standard error.
        """
        return require("pandas", "pandas").DataFrame.from_dict(self, orient="index")


@documented(EVALUATING, DATA, PROJECTING, RUNNING)
def compare_projections(
    B: TwoMode,
    nodes: Nodes = None,
    *,
    observed: nx.Graph | None = None,
    methods: Iterable[str] | Mapping[str, Mapping[str, Any]] | None = None,
    test: HeldOut | None = None,
    probe: float = 0.1,
    repeats: int = 5,
    k: int = 20,
    delta: float = 0,
    seed: Seed = None,
    weight: str | None = "weight",
    workers: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Find out which method suits your data, and whether any beats popularity.

    Each method gets the measures of :func:`evaluate_recommendations` over the same splits and,
    given ``observed``, the AUC of :func:`evaluate_projection`, which uses all of the data. The
    cost is theirs, for each method and each split.

    A standard error says how much a measure would vary between data sets like this one. Its square
    is the jackknife variance over the nodes of the other side, plus the variance between the
    splits times probe / (1 − probe), for their overlap (Nadeau and Bengio 2003). So more repeats
    remove the luck of the split, but cannot make a small data set look large.

    Parameters
    ----------
    $two_mode
    observed : NetworkX graph, optional
        Links among ``nodes`` that were observed separately, as in :func:`evaluate_projection`.
    methods : iterable of str or dict, optional
        Names of methods, by default all. Or a dict from a row's label to its options: ``method``
        (by default the label), ``aggregate``, ``lam``, ``threshold``, ``top_k``, ``min_shared``
        and ``all_pairs``. A row for ``"popularity"`` is always added.
    $split
    repeats : int, default 5
        The number of random splits. ``test`` is one split.
    k : int, default 20
        The length of the lists for recall and NDCG.
    $delta
    $seed
    $weight
    $workers
    $progress

    Returns
    -------
    Comparison
        For each method ``ranking_score``, ``hit_rate_10``, ``hit_rate_20``, ``hit_rate_50``,
        ``recall_20`` and ``ndcg_20`` (named after ``k``), each with its standard error as
        ``ranking_score_se`` and so on; and ``auc``, given ``observed``.

    See Also
    --------
    evaluate_recommendations, evaluate_projection, recommend

    References
    ----------
    $yildirim_coscia

    C. Nadeau and Y. Bengio (2003), Inference for the generalization error. Machine Learning 52(3):
    239–281. https://doi.org/10.1023/A:1024068626366

    Examples
    --------
    >>> B = nx.davis_southern_women_graph()
    >>> methods = {"bpr": {}, "hybrid 0.2": {"method": "hybrid", "lam": 0.2}}
    >>> table = brw.compare_projections(B, B.graph["bottom"], methods=methods, k=3, seed=0)
    >>> list(table)
    ['bpr', 'hybrid 0.2', 'popularity']
    >>> round(table["bpr"]["recall_3"], 1), round(table["bpr"]["recall_3_se"], 1)
    (0.7, 0.1)
    """
    scorings, k = _scorings(methods, workers), check_whole("k", k)
    repeats, start = check_whole("repeats", repeats), whole_seed(seed)
    data = as_biadjacency(B, nodes, weight)
    for scoring in scorings.values():  # a bad option is refused before the long work starts
        if scoring.method != POPULARITY:
            scoring.job(data.matrix[:0], as_edges=False)
    links = None if observed is None else observed_links(data, observed, delta)
    own = [] if test is None else [own_split(B, data, test, weight)]

    def splits() -> Iterable[Split]:
        # Drawn again for each method, so that memory does not grow with the repeats.
        rng = generator(start)
        return own or (split_probe(data.matrix, probe, rng) for _ in range(repeats))

    def row(scoring: Scoring) -> dict[str, float]:
        area = {}
        if observed is not None and links is not None:
            area["auc"] = area_under(
                *roc_curve(data.matrix, scoring, links, observed.is_directed())
            )
        return _measures(splits(), scoring, k) | area

    rows = ordered_map(row, list(scorings.values()), workers=1, progress=progress)
    return Comparison(zip(scorings, rows, strict=True))


def _scorings(methods: Any, workers: int | None) -> dict[str, Scoring]:
    if isinstance(methods, str):
        raise TypeError(f"methods={methods!r} is one name, not a collection. Pass [{methods!r}]")
    if not isinstance(methods, Mapping):
        names = list(METHODS if methods is None else methods)
        for name in names:
            check_choice("method", name, [*METHODS, POPULARITY])
        methods = {name: {} for name in names}
    scorings = {}
    for label, options in {**methods, POPULARITY: methods.get(POPULARITY, {})}.items():
        if not isinstance(options, Mapping):
            raise TypeError(
                f"methods[{label!r}] is {options!r}. Pass a dict of options, such as "
                "{'method': 'hybrid', 'lam': 0.2}"
            )
        for name in options:
            check_choice(f"methods[{label!r}]: option", name, ["method", *OPTIONS])
        scorings[label] = Scoring(**{"method": label, "workers": workers, **options})
    if scorings[POPULARITY].method != POPULARITY:
        raise ValueError(f"the label {POPULARITY!r} belongs to the baseline. Choose another")
    return scorings


def _measures(splits: Iterable[Split], scoring: Scoring, k: int) -> dict[str, float]:
    """Each measure over all splits, and then their standard errors."""
    estimates: dict[str, Estimate] = {}
    for split in splits:
        found = Standings.of(split, scoring)
        tallies = {"ranking_score": found.ranking_score()}
        tallies |= {f"hit_rate_{length}": found.hit_rate(length) for length in HIT_RATE_LENGTHS}
        tallies |= {f"recall_{k}": found.recall(k), f"ndcg_{k}": found.ndcg(k)}
        for name, tally in tallies.items():
            estimates.setdefault(name, Estimate(len(tally.counts))).add(tally)
    hidden_per_kept = split.hidden.nnz / max(split.training.nnz, 1)
    errors = {name + ERROR: x.standard_error(hidden_per_kept) for name, x in estimates.items()}
    return {name: estimate.total.mean for name, estimate in estimates.items()} | errors
