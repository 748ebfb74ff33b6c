"""This folder's public functions under the contract."""

from functools import partial

import contract
import pytest

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.null_models import NULLS

CALLS = {
    **{
        f"projection_backbone {null} {side}": partial(
            brw.projection_backbone,
            null=null,
            alpha=alpha,
            correction=None,
            alternative=side,
            method="bpr",
            seed=0,
        )
        for null in NULLS
        for side, alpha in [("greater", 1), ("two-sided", 0.5), ("less", 1)]
    },
    "projection_significance": lambda B, n: brw.projection_significance(B, n).to_pandas(),
    "disparity_filter": lambda G, _: brw.disparity_filter(G, 1),
    "network_map": lambda G, _: brw.network_map(G),
}


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name])
