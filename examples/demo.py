"""Both jobs, on graphs that ship with NetworkX. Usage: demo.py [picture.png]"""

import sys
from pathlib import Path

import networkx as nx

import nx_bipartite_rw as brw

B = nx.davis_southern_women_graph()
P = brw.bpr_projected_graph(B, B.graph["top"])
print(f"Southern women: {len(P)} women, {P.size()} pairs met. The closest by random walks:")
for u, v, weight in sorted(P.edges(data="weight"), key=lambda edge: -edge[2])[:5]:
    print(f"  {u:>18} - {v:<18} {weight:.4f}")

G = nx.les_miserables_graph()
H = brw.ghype_filter(G, alpha=0.01)
print(f"\nLes Miserables: {H.size()} of {G.size()} links are more than chance. The surest:")
for u, v, link in sorted(H.edges(data=True), key=lambda edge: edge[2]["p_value"])[:5]:
    chapters = f"{link['weight']:2} chapters, {link['expected']:.1f} expected"
    print(f"  {u:>18} - {v:<18} {chapters}, p = {link['p_value']:.1e}")

try:
    from matplotlib.figure import Figure
except ImportError:
    print('\nFor a picture of both, install the plot extra: pip install ".[plot]"')
    sys.exit()

H.remove_nodes_from(list(nx.isolates(H)))
maps = {
    "Southern women: the strongest ties by random walks": brw.network_map(P),
    "Les Misérables: who meets more often than by chance": H,
}
figure = Figure((13, 5.6), layout="constrained")
for (title, graph), ax in zip(maps.items(), figure.subplots(1, 2), strict=True):
    brw.plot.network_map(graph, groups="communities", labels=True, ax=ax).set_title(title)
    ax.get_legend().remove()
picture = Path(sys.argv[1] if len(sys.argv) > 1 else "demo.png").resolve()
figure.savefig(picture, dpi=150)
print(f"\nA picture of both, coloured by community, is in {picture}")
