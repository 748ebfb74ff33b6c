"""The record of a result, and the paragraph made from it."""

import re
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from helpers import davis

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.backbone.real_weights import WEIGHT_FILTERS
from nx_bipartite_rw.projection.methods import METHODS
from nx_bipartite_rw.significance.corrections import CORRECTIONS

pytestmark = pytest.mark.filterwarnings("ignore:no link is significant")
KARATE = nx.karate_club_graph()


def paragraph(G):
    """Also checks that citations and references are numbered alike, in order."""
    text, _, references = brw.methods_text(G).partition("\n\n")
    cited = list(dict.fromkeys(re.findall(r"\[\d+\]", text)))
    assert cited == [f"[{n + 1}]" for n in range(len(cited))]
    assert [line.split()[0] for line in references.splitlines()] == cited
    assert all("https://doi.org/10." in line for line in references.splitlines())
    assert text.endswith(f"nx_bipartite_rw {brw.__version__}.")
    assert "None" not in text
    return text


def test_every_choice_has_words_of_its_own():
    B, women = davis()
    results = [
        *(brw.project(B, women, method=method) for method in METHODS),
        *(brw.projection_backbone(B, women, null=null, correction=None) for null in NULLS),
        *(brw.projection_backbone(B, women, correction=name) for name in CORRECTIONS if name),
        *(getattr(brw, f"{name}_filter")(KARATE) for name in WEIGHT_FILTERS),
        brw.noise_corrected_filter(KARATE, test="lift"),
        brw.projection_significance(B, women).strongest(5),
        brw.project(B, women, weight=None),
        brw.project(B, women, self_loops=True),
        brw.project(B, women, threshold=Fraction(1, 300)),
        brw.network_map(KARATE),
        brw.network_map(KARATE, weight=None),
        brw.project(B, women, method="pearson", all_pairs=True),
        brw.ghype_filter(B, nodes=women),
        brw.ghype_filter(KARATE),
        brw.ghype_filter(KARATE, weight=None),
        brw.ghype_filter(KARATE, self_loops=True),
        brw.ghype_filter(KARATE, inclusive=False),
        brw.ghype_filter(KARATE, alternative="less"),
        brw.ghype_filter(KARATE, xi="regular"),
        brw.ghype_filter(KARATE, xi=np.full((34, 34), 99)),
        brw.ghype_filter(KARATE, xi=brw.GHypE(KARATE)),
        brw.ghype_filter(KARATE, propensity=nx.Graph([(0, 1, {"weight": 2})])),
        brw.fit_block_model(KARATE, "club").filter(),
        brw.fit_regression(KARATE, {"club": brw.covariates.same("club")}).filter(),
        brw.GHypE(KARATE).sample(),
    ]
    assert len(set(map(paragraph, results))) == len(results)


def test_a_chain_of_steps_is_told_in_order_and_survives_graphml(tmp_path):
    B, women = davis()
    B.graph |= {"method": "survey", "version": 3}
    data = brw.Biadjacency.from_graph(B, women).rca(1.25)
    options = {"lam": np.float64(0.2), "threshold": 0.015, "top_k": np.int64(7), "min_shared": 2}
    P = brw.project(data, method="hybrid", among=women[:12], sources=women[:9], **options)
    G = brw.network_map(P, threshold=0.55)
    assert (G.graph["method"], G.graph["version"]) == ("survey", 3)
    facts = r"advantage \[1\].* 1.25.*hybrid.*0.2\..* 9 .* 12 .* 2 shared.* 0.015 .* 7 strongest"
    assert re.search(f"{facts}.*spanning forest.*0.55", paragraph(G))
    nx.write_graphml(G, tmp_path / "map.graphml")
    assert brw.methods_text(nx.read_graphml(tmp_path / "map.graphml")) == brw.methods_text(G)


def test_the_stated_seed_repeats_a_result_that_was_given_none():
    first = brw.GHypE(KARATE).sample()
    seed = int(re.search(r"seed (\d+)", paragraph(first))[1])
    assert nx.utils.graphs_equal(brw.GHypE(KARATE).sample(seed), first)


def test_the_users_words_stay_text():
    name = "$neal {x} 100$"
    assert name in paragraph(
        brw.fit_regression(KARATE, {name: brw.covariates.same("club")}).filter()
    )


def test_sentences_follow_the_options():
    B, women = davis()
    nx.set_edge_attributes(B, 2, "hours")
    text = paragraph(brw.project(B, women, weight="hours", sources=women[:1], top_k=1))
    assert re.search(
        "“hours”.* 1 chosen node were.* of those nodes chose its 1 strongest link\\.", text
    )
    assert "“hours”" in paragraph(brw.network_map(B, weight="hours"))


def test_results_without_a_record_are_named():
    with pytest.raises(ValueError, match="drop-ins record nothing"):
        brw.methods_text(brw.projected_graph(brw.Biadjacency([[1]]).binary()))
    with pytest.raises(TypeError, match="not DataFrame"):
        brw.methods_text(brw.projection_table(*davis()))
    with pytest.raises(ValueError, match=r"version 9\.0.*'later'.*Upgrade"):
        brw.methods_text(nx.Graph(brw_function="later", brw_version="9.0"))
