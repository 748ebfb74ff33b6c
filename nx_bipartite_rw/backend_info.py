"""What NetworkX shows about this backend. It runs in every ``import networkx``: import nothing."""

NAME = "nx_bipartite_rw"
FUNCTIONS = (
    "projected_graph",
    "weighted_projected_graph",
    "collaboration_weighted_projected_graph",
    "overlap_weighted_projected_graph",
    "generic_weighted_projected_graph",
)
DIFFERENCES = (
    "An edge with both ends in `nodes` raises NetworkXAlgorithmError. `nodes` may be\n"
    "a generator, and repeats are dropped. A DiGraph whose edges all run one way\n"
    "gives a warning along with its empty projection."
)


def get_info() -> dict[str, object]:
    return {
        "backend_name": NAME,
        "project": NAME,
        "package": NAME,
        "short_summary": "Bipartite projections on sparse matrices.",
        "functions": {name: {"additional_docs": DIFFERENCES} for name in FUNCTIONS},
    }
