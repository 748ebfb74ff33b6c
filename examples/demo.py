"""Both jobs, on graphs that ship with NetworkX."""

import networkx as nx

import nx_bipartite_rw as brw

B = nx.davis_southern_women_graph()
P = brw.bpr_projected_graph(B, B.graph["top"])
print(f"Southern women: {len(P)} women, {P.size()} pairs met. The closest by random walks:")
for u, v, weight in sorted(P.edges(data="weight"), key=lambda edge: -edge[2])[:5]:
    print(f"  {u:>18} - {v:<18} {weight:.4f}")

G = nx.les_miserables_graph()
H = brw.ghype_filter(G, alpha=0.01, correction="fdr_bh")
print(f"\nLes Miserables: {H.size()} of {G.size()} links are more than chance. The surest:")
for u, v, link in sorted(H.edges(data=True), key=lambda edge: edge[2]["p_value"])[:5]:
    chapters = f"{link['weight']:2} chapters, {link['expected']:.1f} expected"
    print(f"  {u:>18} - {v:<18} {chapters}, p = {link['p_value']:.1e}")
