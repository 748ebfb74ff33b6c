"""Write the generated files that docs/recipes.md reads into the working folder.

Each has two planted groups, whose members' ids start with a and with b.
"""

import csv
from itertools import combinations, product

import numpy as np

rng = np.random.default_rng(0)


def write(name, rows):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def ids(kind, count):
    return [f"{group}-{kind}{number}" for group in "ab" for number in range(count)]


def mostly_of(group, among, count):
    odds = np.array([30 if name[0] == group else 1 for name in among])
    return rng.choice(among, count, replace=False, p=odds / odds.sum()).tolist()


def alike(rows, columns, inside, outside):
    return np.array([[inside if u[0] == v[0] else outside for v in columns] for u in rows])


authors, keywords, references = ids("author", 6), ids("term", 6), ids("ref", 8)
papers = [["EID", "Year", "Authors", "Keywords", "References"]]
for paper in ids("paper", 100):
    cells = (mostly_of(paper[0], *x) for x in [(authors, 3), (keywords, 3), (references, 5)])
    papers.append([paper, rng.integers(2021, 2024), *map("; ".join, cells)])
write("papers.csv", papers)
write("authors.csv", [["author", "institute"], *([name, name[0].upper()] for name in authors)])

items = ids("item", 6)
write("baskets.csv", (mostly_of(group, items, rng.integers(2, 6)) for group in "ab" * 150))
users, films = ids("user", 40), ids("film", 12)
write("views.csv", [["user", "film"], *([u, x] for u in users for x in mostly_of(u[0], films, 6))])

countries, goods = ids("country", 10), ids("good", 8)
values = rng.lognormal(alike(countries, goods, 6, 4.5), 0.7).round(1).ravel()
flows = [[*pair, value] for pair, value in zip(product(countries, goods), values, strict=True)]
write("trade.csv", [["country", "product", "value"], *flows])

members, bills = ids("member", 8), ids("bill", 40)
signed = np.argwhere(rng.random((16, 80)) < alike(members, bills, 0.85, 0.1))
write("sponsors.csv", [["member", "bill"], *([members[u], bills[j]] for u, j in signed)])

plants, insects = ids("plant", 4), ids("insect", 7)
visits = rng.poisson(alike(plants, insects, 9, 0.3))
write("visits.csv", [["", *insects], *([x, *row] for x, row in zip(plants, visits, strict=True))])

pupils, contacts = ids("pupil", 10), [["i", "j", "contacts"]]
for u, v in combinations(pupils, 2):
    friends = (u, v) == ("a-pupil0", "b-pupil0")
    contacts.append([u, v, rng.poisson(80 if u[0] == v[0] or friends else 20)])
write("contacts.csv", contacts)
write("pupils.csv", [["pupil", "class"], *([name, name[0].upper()] for name in pupils)])
