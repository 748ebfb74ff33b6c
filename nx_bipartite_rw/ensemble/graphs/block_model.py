"""The ensemble with a propensity for each pair of blocks."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...data.biadjacency import Nodes, TwoMode
from ...support.arrays import find_sorted
from ...support.docstrings import documented
from ..cells import BlockCells
from ..model import Ensemble
from ..texts import ENSEMBLE
from ..urn import Grouping
from ..wording import SOURCES
from .alignment import encode, node_labels
from .ghype import GHypE, observe
from .observed import Observed


class BlockModel(GHypE):
    """A :class:`GHypE` from :func:`fit_block_model`."""

    def __init__(self, observed: Observed, blocks: Any) -> None:
        counts = observed.counts
        labels = node_labels("blocks", blocks, counts)
        rows, row_blocks = columns, column_blocks = encode(labels, counts.row_nodes)
        if counts.two_mode:
            columns, column_blocks = encode(labels, counts.column_nodes)
        kind = replace(observed.plain, blocks=Grouping(rows, columns))
        name = blocks if isinstance(blocks, str) else "given"
        self._hold(observed, kind, "ghype block model", blocks=name)
        self._blocks = row_blocks, column_blocks

    @property
    def block_propensity(self) -> Mapping[tuple[Hashable, Hashable], float]:
        """``[a, b]`` is Ω from block a to block b, scaled to a maximum of 1.

        For two-mode data a is a block of ``nodes``.
        """
        return _BlockPropensity(self._fit.ensemble, *self._blocks)


@documented(ENSEMBLE, SOURCES)
def fit_block_model(
    G: TwoMode | GHypE,
    blocks: Any,
    *,
    weight: str | None = "weight",
    xi: Any = None,
    nodelist: Iterable[Hashable] | None = None,
    nodes: Nodes = None,
    self_loops: bool = False,
) -> BlockModel:
    """Fit one propensity to each pair of blocks, to ask what is real beyond group membership.

    Ω_ab = −log(1 − edges_ab / balls_ab), so each pair of blocks expects the edges that it has,
    while each node expects its degree. Blocks are ordered pairs in a directed graph. A pair of
    blocks without edges has propensity 0. Time and memory are linear in the links.

    Parameters
    ----------
    $counts
    blocks : str or mapping
        The name of a node attribute, or ``{node: label}``.
    $weight
    $urn
    $self_loops

    Returns
    -------
    BlockModel

    See Also
    --------
    likelihood_ratio_test : Whether the blocks matter.
    fit_regression : One coefficient for being in the same block, with its error.

    References
    ----------
    $block_source

    Examples
    --------
    >>> model = brw.fit_block_model(nx.karate_club_graph(), "club")
    >>> model.block_propensity["Mr. Hi", "Officer"] < 0.2
    True
    """
    return BlockModel(observe(G, weight, xi, nodelist, nodes, self_loops), blocks)


class _BlockPropensity(Mapping[tuple[Hashable, Hashable], float]):
    """Looks values up as they are asked for, since most pairs of many blocks have no edge."""

    def __init__(
        self, model: Ensemble, rows: dict[Hashable, int], columns: dict[Hashable, int]
    ) -> None:
        self._model, self._rows, self._columns = model, rows, columns

    def __getitem__(self, pair: tuple[Hashable, Hashable]) -> float:
        a, b = np.array([[self._rows[pair[0]]], [self._columns[pair[1]]]])
        cells = self._model.cells
        assert isinstance(cells, BlockCells)
        return float(self._model.propensity[find_sorted(cells.keys, cells.blocks.keys(a, b))[0]])

    def __iter__(self) -> Iterator[tuple[Hashable, Hashable]]:
        return product(self._rows, self._columns)

    def __len__(self) -> int:
        return len(self._rows) * len(self._columns)

    def __repr__(self) -> str:
        return repr(dict(self)) if len(self) <= 1000 else f"<{len(self):,} pairs of blocks>"
