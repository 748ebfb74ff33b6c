"""Reading a large CSV file, against pandas."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from common import arguments, header, in_fresh_process, row, target
from pyarrow import csv

ROWS = 10_000_000
READERS = {
    "read_biadjacency": "brw.read_biadjacency(path)",
    "pandas.read_csv and factorize": "t = pd.read_csv(path); ids = [t[x].factorize() for x in t]",
}


def write_pairs(path, users, items):
    rng = np.random.default_rng(0)

    def ids(name, count):
        numbers = pa.array((count * rng.random(ROWS) ** 2).astype(int)).cast(pa.string())
        return pc.binary_join_element_wise(name, numbers, "")

    table = pa.table({"user": ids("user", users), "item": ids("item", items)})
    csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))


def large_csv(_):
    """Ten million rows of text ids, each reader in a fresh process, the best of three"""
    for users, items in (100_000, 20_000), (1_000_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            write_pairs(path := str(Path(folder, "pairs.csv")), users, items)
            header(f"{users:,} x {items:,} ids", "Seconds", "Peak GB")
            found = []
            for name, call in READERS.items():
                code = f"path = {path!r}\nstart = time.perf_counter()\n{call}\n"
                code += "print(time.perf_counter() - start)"
                found.append(min(in_fresh_process(code) for _ in range(3)))
                row(name, *found[-1])
        ours, theirs = found
        print()
        target("times faster than pandas", theirs[0] / ours[0], at_least=2)
        target("share of pandas' memory", ours[1] / theirs[1], at_most=1)
        print()


if __name__ == "__main__":
    arguments(__doc__, [large_csv])
