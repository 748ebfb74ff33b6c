"""Recommendation beside popularity and implicit, its growth in users, and its standard errors.

Set OPENBLAS_NUM_THREADS=1, as implicit asks. Everything runs on one thread.
"""

import time
import warnings
from functools import cache, partial

import common
import numpy as np
from common import header, row, seconds, target
from scipy import sparse, stats

import nx_bipartite_rw as brw
from nx_bipartite_rw.evaluation.splits import split_probe

LENGTH = 20
VALIDATED_USERS = 3000


def options_of(method, top_k=None):
    """A method is a name, and for Hybrid its λ."""
    name, *lam = method.split()
    return {"method": name, "lam": float(lam[0]) if lam else None, "top_k": top_k, "workers": 1}


def ours(training, users, **settings):
    data = brw.Biadjacency(training)
    lists = brw.recommend(data, targets=users, k=LENGTH, **options_of(**settings))
    return [list(found) for found in lists.values()]


def with_implicit(model, training, users):
    user_items = sparse.csr_matrix(training.T)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Method expects CSR")  # of its own intermediate
        model.fit(user_items, show_progress=False)
    return model.recommend(users, user_items[users], N=LENGTH)[0].tolist()


def bm25(training, users, **options):
    from implicit.nearest_neighbours import BM25Recommender

    return with_implicit(BM25Recommender(num_threads=1, **options), training, users)


def als(training, users, **options):
    from implicit.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(num_threads=1, random_state=0, use_gpu=False, **options)
    return with_implicit(model, training, users)


RECOMMENDERS = {"popularity": partial(ours, method="popularity"), "ours": ours}
RECOMMENDERS |= {"BM25": bm25, "ALS": als}
# The values that `choosing` tries for each setting, in turn. It starts from the first of each.
SEARCHED = {
    "ours": {
        "method": ["hybrid 0.5", "bpr", "probs", "cosine", "jaccard"]
        + [f"hybrid {lam}" for lam in (0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8)],
        "top_k": [100, 20, 50, 200, 500, 1000, None],
    },
    "BM25": {
        "K": [100, 20, 50, 200, 500, 1000, 2000],
        "K1": [1.2, 0.3, 0.6, 5, 100],
        "B": [0.75, 0, 0.1, 0.25, 0.5, 1],
    },
    "ALS": {
        "alpha": [10, 1, 3, 30, 100],
        "regularization": [30, 3, 10, 100],
        "factors": [64, 32, 128, 256],
    },
}

# What `choosing` found.
CHOSEN = {
    "movielens1m": {
        "ours": {"method": "hybrid 0.2", "top_k": 1000},
        "BM25": {"K": 2000, "K1": 1.2, "B": 0.75},
        "ALS": {"alpha": 3, "regularization": 30, "factors": 64},
    },
    "gowalla": {
        "ours": {"method": "hybrid 0.8", "top_k": None},
        "BM25": {"K": 2000, "K1": 0.3, "B": 0.25},
        "ALS": {"alpha": 30, "regularization": 30, "factors": 256},
    },
}


@cache
def split(folder, name):
    """Items by users: 80% of the edges, and the 20% that test."""
    data = common.two_mode(folder, name)
    items = data.T if name == "gowalla" else data
    return split_probe(items.matrix, 0.2, np.random.default_rng(0))


def quality(lists, users, hidden):
    """Each user's recall and NDCG, from the lists alone."""
    hidden, gains, found = hidden.T.tolil().rows, 1 / np.log2(np.arange(LENGTH) + 2), []
    for user, listed in zip(users, lists, strict=True):
        hits = [at for at, item in enumerate(listed) if item in hidden[user]]
        wanted = len(hidden[user])
        found.append((len(hits) / wanted, gains[hits].sum() / gains[:wanted].sum()))
    return np.array(found)


def users_of(hidden):
    return np.unique(hidden.indices)


def search(recommender, choices, training, hidden, users):
    """Change one setting at a time, until none raises NDCG. The costly `factors` comes last."""

    @cache
    def ndcg(*settings):
        found = quality(recommender(training, users, **dict(settings)), users, hidden)[:, 1].mean()
        print(f"  {dict(settings)}: {found:.4f}", flush=True)
        return found

    def improved(best, names):
        for name in names:
            best = max((best | {name: x} for x in choices[name]), key=lambda x: ndcg(*x.items()))
        return best

    best, before = {name: values[0] for name, values in choices.items()}, None
    while best != before:
        before, best = best, improved(best, [name for name in choices if name != "factors"])
    return improved(best, choices.keys() & {"factors"})


def choosing(folder):
    """Settings by NDCG on an eighth of the training edges. The test edges play no part"""
    for name in CHOSEN:
        rng = np.random.default_rng(1)
        training, hidden = split_probe(split(folder, name)[0], 1 / 8, rng)
        users = np.sort(rng.choice(users_of(hidden), VALIDATED_USERS, replace=False))
        for title in SEARCHED:
            best = search(RECOMMENDERS[title], SEARCHED[title], training, hidden, users)
            print(f"- {name}, {title}: {best}", flush=True)


def rivals(folder):
    """On the test edges. Time is that of learning, and of a list of 20 for each tested user"""
    header("data", "recommender", "settings", "recall at 20", "NDCG at 20", "seconds")
    for name, chosen in CHOSEN.items():
        training, hidden = split(folder, name)
        users, found = users_of(hidden), {}
        ours(training, users[:1], method="hybrid 0.5", top_k=10)  # loads the kernel
        for title, recommender in RECOMMENDERS.items():
            start = time.perf_counter()
            lists = recommender(training, users, **chosen.get(title, {}))
            taken, found[title] = time.perf_counter() - start, quality(lists, users, hidden)
            means, errors = found[title].mean(axis=0), stats.sem(found[title])
            texts = [f"{x:.3f} ± {error:.3f}" for x, error in zip(means, errors, strict=True)]
            row(name, title, chosen.get(title, ""), *texts, taken)
        for title in "BM25", "ALS":
            gaps = found["ours"][:, 1] - found[title][:, 1]
            row(
                name, f"ours less {title}", "", "", f"{gaps.mean():.4f} ± {stats.sem(gaps):.4f}", ""
            )


def agreement(folder):
    """Recall and NDCG of evaluate_recommendations against those counted from the lists"""
    for name, chosen in CHOSEN.items():
        training, hidden = split(folder, name)
        users, settings = users_of(hidden), chosen["ours"]
        counted = quality(ours(training, users, **settings), users, hidden).mean(axis=0)
        score = brw.evaluate_recommendations(
            brw.Biadjacency(training), test=brw.Biadjacency(hidden), **options_of(**settings)
        )
        gap = np.abs(counted - [score.recall[LENGTH], score.ndcg[LENGTH]]).max()
        target(f"{name}, largest gap (the lists break ties one way)", gap, at_most=1e-4)


def growth(_):
    """Ten times the users, with five items each. With 3,000 items the projection grows as well"""
    header("items", "method", "s, 20,000 users", "s, 200,000 users")
    ratios = []
    for items in 30, 300, 3000:
        sets = [brw.Biadjacency(common.skewed(items, n, 5 * n)) for n in (20_000, 200_000)]
        for method in "bpr", "cosine":
            few, many = (
                seconds(partial(brw.recommend, data, method=method, workers=1), 3, patience=6)
                for data in sets
            )
            row(items, method, few, many)
            ratios += [many / few] * (items < 3000)
    print()
    target("time for ten times the users of up to 300 items, at worst", max(ratios), at_most=13)


def errors(_):
    """How often two standard errors cover the mean over data sets from one process, in per cent"""
    measures = "ranking_score", "hit_rate_10", "recall_5", "ndcg_5"
    header("items × users", "method", *measures)
    rng = np.random.default_rng(0)
    for items, users, density in (30, 20, 0.2), (100, 100, 0.1), (400, 15, 0.1), (30, 400, 0.1):
        tables = []
        for _ in range(400):
            # Items and users differ in activity, and users prefer one of three genres.
            liked = np.arange(items)[:, None] % 3 == rng.integers(3, size=users)
            rates = np.arange(1, items + 1)[:, None] ** -0.5 * rng.lognormal(0, 0.7, users)
            rates *= 1 + 4 * liked
            data = brw.Biadjacency(rng.poisson(density * rates / rates.mean()) > 0)
            tables.append(brw.compare_projections(data, methods=["bpr", "cosine"], k=5, seed=rng))
        for method in tables[0]:
            values, spreads = (
                np.array([[table[method][name + end] for name in measures] for table in tables])
                for end in ("", "_se")
            )
            covered = np.abs(values - values.mean(axis=0)) <= 2 * spreads
            row(f"{items} × {users}", method, *(100 * covered.mean(axis=0)))


if __name__ == "__main__":
    common.arguments(__doc__, [rivals, growth, agreement, errors, choosing], data_required=True)
