"""An ordinary header needs no option, and a first row of data is not taken for one."""

import random
from collections import Counter
from itertools import product

import pytest

import nx_bipartite_rw as brw

IDS = {
    "capitals": ("Rose Klee Mohn Distel Salbei", "Biene Hummel Falter Wespe"),
    "small letters": ("rose klee mohn distel salbei", "biene hummel falter wespe"),
    "no case": ("张三 李四 王五 赵六 孙七", "红楼梦 西游记 水浒 三国"),
    "codes": ("u1 u2 u3 u4 u5", "f1 f2 f3 f4"),
}
USUAL = ["Pflanze,Tier", "plante,insecte", "作者,论文", "V1,V2", "var1,var2", "Store ID,Brand"]
UNUSUAL = ["Kasvi,Hyönteinen", "roślina,owad", "植物,昆虫", "AU,UT", "φυτό,έντομο"]


def edges(path, lines):
    path.write_text("\n".join(lines), "utf-8")
    return brw.read_biadjacency(path).matrix.sum()


@pytest.mark.parametrize("kind", IDS)
def test_headers_in_any_language(kind, tmp_path):
    rows = list(map(",".join, product(*map(str.split, IDS[kind]))))
    for header in USUAL:
        assert edges(tmp_path / "in.csv", [header, *rows[:3]]) == 3
    for header in UNUSUAL:
        assert edges(tmp_path / "in.csv", [header, *rows[:13]]) == 13


def test_a_first_row_of_words_is_seldom_lost(tmp_path):
    rng, outcomes = random.Random(0), Counter()

    def name():
        words = ("".join(rng.choices("bcdfgkqxz", k=6)).title() for _ in range(2))
        return " ".join(words) if rng.random() < 0.9 else next(words)

    for _ in range(400):
        size = rng.choice([3, 12, 40, 150])
        pools = [[name() for _ in range(rng.choice([size, 5 * size]))] for _ in "ab"]
        rows = [",".join(map(rng.choice, pools)) for _ in range(size)]
        try:
            outcomes["right" if edges(tmp_path / "in.csv", rows) == size else "lost"] += 1
        except ValueError:
            outcomes["asked"] += 1
    # The rule loses one row in n at worst: over these sizes, 2.9% of files.
    assert outcomes["lost"] <= 0.029 * 400
    assert outcomes["right"] > outcomes["lost"]
