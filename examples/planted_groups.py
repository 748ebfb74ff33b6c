"""A projection and its backbone, from generated data. Usage: planted_groups.py [picture.png]"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import nx_bipartite_rw as brw

rng = np.random.default_rng(0)
group, topic = np.arange(90) % 3, np.arange(240) % 3
activity = np.outer(rng.uniform(0.5, 1.5, 90), rng.uniform(0.4, 1.6, 240))
data = brw.Biadjacency(
    rng.random((90, 240)) < activity * np.where(group[:, None] == topic, 0.5, 0.12)
)

graphs = {
    "Projection": brw.bpr_projected_graph(data),
    "Backbone": brw.projection_backbone(data, method="bpr"),
}
figure, axes = plt.subplots(1, 2, figsize=(10, 4.2), layout="constrained")
for (title, G), ax in zip(graphs.items(), axes, strict=True):
    brw.plot.network_map(
        G, groups=dict(enumerate(group)), labels=False, ax=ax
    ).get_legend().remove()
    across = sum(group[u] != group[v] for u, v in G.edges)
    ax.set_title(f"{title}: {G.size():,} links, {across:,} between groups")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "planted_groups.png", dpi=90)
