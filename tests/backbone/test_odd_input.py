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
    "projection_significance strongest": lambda B, n: brw.projection_significance(B, n).strongest(
        2
    ),
    "disparity_filter": lambda G, _: brw.disparity_filter(G, 1),
    "lans_filter": lambda G, _: brw.lans_filter(G),
    "noise_corrected_filter": lambda G, _: brw.noise_corrected_filter(G, 1),
    "noise_corrected_filter lift": lambda G, _: brw.noise_corrected_filter(G, 1, test="lift"),
    "network_map": lambda G, _: brw.network_map(G),
    "network_map threshold": lambda G, _: brw.network_map(G, threshold=2),
    "projection_backbone among": lambda B, n: brw.projection_backbone(B, n, among=n[:2]),
    "distributed backbone": lambda B, n: brw.distributed.backbone(
        B, nodes=n, alpha=1, correction=None
    ).compute(scheduler="sync"),
}


@pytest.mark.usefixtures("both_paths")
@pytest.mark.parametrize("name", CALLS)
def test_odd_input_gives_finite_numbers_or_a_clear_error(name):
    contract.check(CALLS[name], "reads weights as counts" if "noise" in name else None)
