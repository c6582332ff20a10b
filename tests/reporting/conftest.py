"""A ragged little grid, made by the workflow's own steps."""

import warnings
from itertools import product
from unittest import mock

import numpy as np
import pytest

from structured_topics.errors import InputWarning
from structured_topics.workflow.steps import inputs, models, thesauri
from structured_topics.workflow.steps.whole import STRATEGIES

KINDS = {
    "instrument": "violin cello viola guitar banjo harp lute piano zither sitar mandolin ukulele",
    "fruit": "apple pear plum peach cherry mango lemon melon apricot fig papaya",
    "<i>$odd^$": r"<script>alert(1)</script> $\frac$ =1+1 a|b R&D",
}
WORDS = [(word, kind) for kind, words in KINDS.items() for word in words.split()]
METHODS = {
    "chinese-whispers": {"algorithm": "chinese-whispers"},
    "loose": {"algorithm": "louvain", "resolution": 8},
    "mcl": {"algorithm": "mcl"},
}
# Threshold 900 empties both thesauri, and MCL is an extra cell.
CELLS = [*product(["dense", "sparse"], [0, 50, 900], ["chinese-whispers", "loose"]), ("sparse", 50, "mcl")]


def write_rows(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def write_thesaurus(path, density):
    rng = np.random.default_rng(0)
    lists = {
        word: [
            other
            for other, its in WORDS
            if other != word and rng.random() < (density if its == kind else 0.02)
        ]
        for word, kind in WORDS
    }
    rows = [
        (f"{word}#NN", 0, ",".join(f"{other}#NN#0:0.5" for other in others)) for word, others in lists.items()
    ]
    return write_rows(path, [*rows, ("run#VB", 0, "walk#VB#0:0.5")])


def finish(model, root):
    models.map_domains(model, root / "domains.parquet")
    models.label(model, model.with_name("domains.parquet"), root / "isa.parquet", STRATEGIES)
    models.davies_bouldin(model)
    models.hypernym_graph(model, "isa", root / "isa.parquet")
    models.sample(model, model.with_name("topics.parquet"))
    return model


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("grid")
    counts = [(f"{word}#NN", 100 if index % 4 else 10) for index, (word, _) in enumerate(WORDS)]
    inputs.frequencies(write_rows(root / "counts.tsv", counts), root / "counts.parquet")
    pairs = [(word, kind, 3) for word, kind in WORDS[::2]]
    inputs.isa(write_rows(root / "my_isa.tsv", pairs), root / "isa.parquet")
    inputs.domains(write_rows(root / "fields.tsv", [("word", "domain"), *WORDS]), root / "domains.parquet")
    for name, density in {"dense": 0.9, "sparse": 0.3}.items():
        thesauri.parse(write_thesaurus(root / f"{name}.tsv", density), root / name / "senses.parquet")
    return root


def cluster(root, thesaurus, threshold, method, seed=0):
    name = f"{thesaurus}/f{threshold}/{method}" + f".seed{seed}" * bool(seed)
    filtered, model = root / thesaurus / f"f{threshold}/senses.parquet", root / "models" / name / "model.json"
    thesauri.filter(root / thesaurus / "senses.parquet", root / "counts.parquet", threshold, filtered)
    models.cluster(filtered, name, METHODS[method], seed, model)
    return finish(model, root)


@pytest.fixture(scope="session")
def grid(root):
    """The `model.json` of each cell, by the model's name."""
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return {"{}/f{}/{}".format(*cell): cluster(root, *cell) for cell in CELLS}


@pytest.fixture(scope="session")
def seeded(root, grid):
    """One cell with three seeds. The later two draw their topics, so that they are sure to differ."""

    def draw(thesaurus, method, seed, **settings):
        return np.random.default_rng(seed).permutation(len(thesaurus)).astype(np.int32) % 4

    with mock.patch("structured_topics.clustering.cluster", draw):
        return [grid["sparse/f0/loose"], *(cluster(root, "sparse", 0, "loose", seed) for seed in (1, 2))]


@pytest.fixture(scope="session")
def imported(root):
    topics = [(number, ", ".join(words.split())) for number, words in enumerate(KINDS.values(), 7)]
    model = root / "imported/theirs/model.json"
    models.import_topics(write_rows(root / "theirs.tsv", topics), "theirs", 0, model)
    return finish(model, root)
