"""Data, clocks and tables that the benchmarks share."""

import argparse
import atexit
import functools
import gc
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

import nx_bipartite_rw as brw

FIRST_RELEASE = "7bd93e7"

# The file, the side that is projected, and the other side.
TWO_MODE = {
    "pollinators": ("pollinators_memmott1999", "pollinator", "plant"),
    "boards": ("theyrule2004_boards", "director", "company"),
    "world_trade": ("world_trade_1998_2000", "country", "product"),
    "onet": ("onet_occupation_activity", "occupation", "activity"),
    "congress_bills": ("congress112_member_bill", "member", "bill"),
    "congress_subjects": ("congress112_member_subject", "member", "subject"),
    "marvel": ("marvel_hero_comic", "hero", "comic"),
    "movielens100k": ("movielens100k", "movie", "user"),
    "lastfm": ("lastfm_user_artist", "user", "artist"),
    "cora": ("cora_paper_word", "paper", "word"),
    "walmart": ("walmart_trips", "product", "trip"),
    "walmart_trips": ("walmart_trips", "trip", "product"),
    "movielens1m": ("movielens1m_10core", "movie", "user"),
    "gowalla": ("gowalla", "user", "place"),
}


def arguments(description, sections, data_required=False):
    """Read the command line, and run the sections asked for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, nargs=None if data_required else "?", help="data folder")
    names = {section.__name__: section for section in sections}
    parser.add_argument("--only", nargs="+", choices=names, default=list(names))
    chosen = parser.parse_args()
    for name in chosen.only:
        print(f"\n## {names[name].__doc__}\n", flush=True)
        names[name](chosen.data)


def read(folder, file):
    return pd.read_csv(folder / f"{file}.csv.gz", keep_default_na=False)


def two_mode(folder, name):
    file, onto, via = TWO_MODE[name]
    return brw.Biadjacency.from_edgelist(read(folder, file).drop_duplicates([onto, via]), onto, via)


def contacts(folder, name):
    table = read(folder, name)
    G = nx.Graph()
    G.add_weighted_edges_from(zip(*(table[column].tolist() for column in table), strict=True))
    return G


def skewed(rows, columns, edges, seed=0, exponent=0.5):
    """A binary matrix whose expected degrees fall as rank ** -exponent, in shuffled order."""
    rng = np.random.default_rng(seed)

    def ends(size):
        chances = rng.permutation(np.arange(1, size + 1) ** -float(exponent))
        return rng.choice(size, edges, p=chances / chances.sum()).astype(np.int32)

    A = sparse.coo_array((np.ones(edges), (ends(rows), ends(columns))), (rows, columns)).tocsr()
    A.data[:] = 1
    return A


def zipf(size, seed=0):
    """A square binary matrix whose column of each rank holds half the rows over that rank."""
    rng, sizes = np.random.default_rng(seed), size // (2 * np.arange(1, size + 1)) + 1
    rows = np.concatenate([rng.choice(size, members, replace=False) for members in sizes])
    columns = rng.permutation(size).repeat(sizes)
    return sparse.csr_array((np.ones(len(rows)), (rows.astype(np.int32), columns.astype(np.int32))))


def counted(nodes, links, repeats=3):
    """A symmetric matrix of counts without loops, from about this many skewed pairs."""
    A = skewed(nodes, nodes, links)
    A.data = np.random.default_rng(0).geometric(1 / repeats, A.nnz).astype(float)
    A = sparse.triu(A + A.T, 1, "csr")
    return A + A.T


def as_graph(A, label=lambda side, i: f"{side}{i}", weighted=False):
    nodes = [label("a", i) for i in range(A.shape[0])]
    others = [label("b", j) for j in range(A.shape[1])]
    B = nx.Graph()
    B.add_nodes_from(nodes + others)
    cells = A.tocoo()
    for i, j, weight in zip(
        cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True
    ):
        B.add_edge(nodes[i], others[j], **({"weight": weight} if weighted else {}))
    return B, nodes


def seconds(function, repeats=5, patience=3.0, collect=True):
    """The best of several runs, or of fewer once they have taken ``patience`` seconds."""
    times = []
    while len(times) < repeats and sum(times) < patience:
        gc.collect(2 if collect and not (times and times[0] < 0.01) else 0)
        start = time.perf_counter()
        result = function()
        gc.collect(0)  # a paused collector's postponed work counts too
        times.append(time.perf_counter() - start)
        del result
    return min(times)


@functools.cache
def first_release():
    """A folder that holds version 0.1.0, from this repository's history."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    command = ["git", "archive", FIRST_RELEASE, "nx_bipartite_rw"]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def in_fresh_process(code, release=False):
    """What the code prints, and the peak resident memory of its process in GB (Linux)."""
    peak = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    prelude = "import time, numpy as np, nx_bipartite_rw as brw\nfrom common import *\n"
    if release:
        prelude = f"import sys; sys.path.insert(0, {first_release()!r})\n{prelude}"
    command = [sys.executable, "-c", prelude + code + peak]
    done = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True)
    *printed, kilobytes = done.stdout.decode().split()
    return *map(float, printed), int(kilobytes) * 1024 / 1e9


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(list(values)))))


def header(*names):
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells):
    def text(cell):
        if isinstance(cell, float):
            return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{cell:.3g}"
        return f"{cell:,}" if isinstance(cell, int | np.integer) else str(cell)

    print("| " + " | ".join(map(text, cells)) + " |", flush=True)


def target(name, value, *, at_least=-np.inf, at_most=np.inf):
    goal = f"≥ {at_least:g}" if at_least > -np.inf else f"≤ {at_most:g}"
    verdict = "met" if at_least <= value <= at_most else "MISSED"
    print(f"- {name}: {value:.3g} (target {goal}, {verdict})", flush=True)
