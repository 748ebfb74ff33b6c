"""The positions of a map's nodes, for reuse."""

from collections.abc import Hashable

import networkx as nx

from ..support.docstrings import documented
from ..support.seeds import Seed
from .measures import Sizes
from .scene import compose
from .texts import DRAWING


@documented(DRAWING)
def layout(
    G: nx.Graph, *, size: Sizes = None, weight: str | None = "weight", seed: Seed = 0
) -> dict[Hashable, tuple[float, float]]:
    """The positions at which the maps draw G, to keep for other pictures.

    Each component takes its shape from the stress Σ (‖x_u − x_v‖ / d_uv − 1)², where d is the
    length of the shortest path to the power 0.75. In a large one, 100 pivots stand for the far
    nodes, and then edges pull and nodes repel until it fills its part of the page. Time and
    memory are about linear in the nodes and edges. More than 200,000 nodes are refused.

    Parameters
    ----------
    $map
    $size
    $seed

    Returns
    -------
    dict
        ``{node: (x, y)}``, within ±1, for ``pos=`` here or in NetworkX. It needs no extra.

    See Also
    --------
    network_map, interactive_map

    References
    ----------
    E. R. Gansner, Y. Koren and S. North (2005), Graph drawing by stress majorization. Graph
    Drawing 2004, LNCS 3383: 239–250. https://doi.org/10.1007/978-3-540-31843-9_25

    U. Brandes and C. Pich (2007), Eigensolver methods for progressive multidimensional scaling of
    large data. Graph Drawing 2006, LNCS 4372: 42–53. https://doi.org/10.1007/978-3-540-70904-6_6

    M. Ortmann, M. Klimenta and U. Brandes (2017), A sparse stress model. Journal of Graph
    Algorithms and Applications 21(5): 791–821. https://doi.org/10.7155/jgaa.00440

    Examples
    --------
    >>> pos = brw.plot.layout(nx.path_graph("abc"))
    >>> sorted(pos, key=pos.get)[1]
    'b'
    """
    z = compose(G, labels=False, size=size, weight=weight, seed=seed).z
    return dict(zip(G, zip(z.real.tolist(), z.imag.tolist(), strict=True), strict=True))
