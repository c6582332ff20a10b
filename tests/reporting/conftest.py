"""A ragged little grid, with a method and a measure of a user's own."""

import warnings
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import structured_topics as st
from structured_topics.model.describe import measured_by_user

KINDS = {
    "instrument": "violin cello viola guitar banjo harp lute piano zither sitar mandolin ukulele",
    "fruit": "apple pear plum peach cherry mango lemon melon apricot fig papaya",
    "<i>$odd^$": r"<script>alert(1)</script> $\frac$ =1+1 a|b R&D",
}
WORDS = [(word, kind) for kind, words in KINDS.items() for word in words.split()]
METHODS = {
    "chinese-whispers": {"method": "chinese-whispers"},
    "loose": {"method": "louvain", "resolution": 8},
    "mcl": {"method": "mcl"},
    "lots": {"method": lambda graph, seed: np.random.default_rng(seed).permutation(graph.shape[0]) % 4},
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


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("grid")
    counts = [(f"{word}#NN", 100 if index % 4 else 10) for index, (word, _) in enumerate(WORDS)]
    write_rows(root / "counts.tsv", counts)
    write_rows(root / "my_isa.tsv", [(word, kind, 3) for word, kind in WORDS[::2]])
    write_rows(root / "fields.tsv", [("word", "domain"), *WORDS])
    (root / "mine.py").write_text("def largest(model):\n    return model.topics['size'].max()\n")
    for name, density in {"dense": 0.9, "sparse": 0.3}.items():
        write_thesaurus(root / f"{name}.tsv", density)
    return root


def saved(model, root, place, name):
    model = measured_by_user(model, "largest", function=f"{root / 'mine.py'}:largest", better="lower")
    replace(model, manifest=model.manifest | {"name": name}).save(root / "results" / place / name)
    return root / "results" / place / name / "model.json"


def cluster(root, thesaurus, threshold, method, seed=0):
    model = st.fit(
        st.read_thesaurus(root / f"{thesaurus}.tsv"),
        seed=seed,
        threshold=threshold,
        frequencies=root / "counts.tsv",
        isa=root / "my_isa.tsv",
        domains=root / "fields.tsv",
        **METHODS[method],
    )
    return saved(model, root, "models", f"{thesaurus}/f{threshold}/{method}{f'.seed{seed}' if seed else ''}")


@pytest.fixture(scope="session")
def grid(root):
    """The `model.json` of each cell, by the model's name."""
    with warnings.catch_warnings(action="ignore", category=st.InputWarning):
        return {"{}/f{}/{}".format(*cell): cluster(root, *cell) for cell in CELLS}


@pytest.fixture(scope="session")
def seeded(root):
    """Two cells with three seeds each. The first draws its topics, so that they are sure to differ."""
    methods = ["lots", "chinese-whispers"]
    return [cluster(root, "sparse", 5, method, seed) for method, seed in product(methods, range(3))]


@pytest.fixture(scope="session")
def imported(root):
    topics = [(number, ", ".join(words.split())) for number, words in enumerate(KINDS.values(), 7)]
    source = write_rows(root / "theirs.tsv", topics)
    model = st.import_topics(source, isa=root / "my_isa.tsv", domains=root / "fields.tsv")
    return saved(model, root, "imported", "theirs")
