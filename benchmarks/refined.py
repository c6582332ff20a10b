"""Whether `refined` gives more coherent topics than the thesis's methods, and what each of its parts adds."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from statistics import geometric_mean

import numpy as np
import polars as pl

from benchmarks import graphs
from benchmarks.harness import Result, timed
from structured_topics.bundle import bundled
from structured_topics.clustering import METHODS, cluster
from structured_topics.clustering.affinity import nearest
from structured_topics.evaluation.coherence import LEAST_DEPTH, LEAST_WORDS, MOST_STEPS, coherent
from structured_topics.evaluation.domains import best_domains
from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.partition import Labels
from structured_topics.lexicon import wordnet
from structured_topics.lexicon.domains import read_domains
from structured_topics.thesaurus.filter import connected, frequent, nouns
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.thesaurus import Thesaurus

Method = Callable[[Graph], Labels]
Scores = dict[str, float]


def _whisper_among_nearest(graph: Graph, sharpness: float) -> Labels:
    near, overlaps = nearest(graph, METHODS["refined"]["neighbours"], 1)
    return cluster(
        from_arrays(near.data * overlaps**sharpness, near.indices, near.indptr), "chinese-whispers"
    )


BASELINES: dict[str, Method] = {
    name: partial(cluster, method=name) for name in ("chinese-whispers", "louvain")
}
REFINED: dict[str, Method] = {"refined": partial(cluster, method="refined")}
PARTS: dict[str, Method] = {
    "weighting=log": partial(cluster, method="chinese-whispers", weighting="log"),
    "weighting=lin": partial(cluster, method="chinese-whispers", weighting="lin"),
    "nearest neighbours": partial(_whisper_among_nearest, sharpness=0),
    "nearest neighbours and overlap": partial(
        _whisper_among_nearest, sharpness=METHODS["refined"]["sharpness"]
    ),
}
GAINS = (
    "coherent topics",
    "words in them",
    "domain cosine",
    "cosine / √words",
    "F1 of classes",
    "F1 of large classes",
)


def run(quick: bool) -> Iterator[Result]:
    samples = ("news-coarse",) if quick else graphs.SAMPLES
    yield from compare("samples, threshold 0", [_filtered(name, 0) for name in samples], PARTS | REFINED)
    if quick:
        return
    for threshold in (500, 1200, 2000):
        yield from compare(
            f"samples, threshold {threshold}", [_filtered(name, threshold) for name in samples], REFINED
        )
    for name in graphs.VECTORS:
        yield from compare(
            name, [connected(graphs.load(name))], PARTS | REFINED if name == "vectors-dense" else REFINED
        )
    for name in (*graphs.THESIS_SCALE, "vectors-n200", "vectors-n30"):
        yield _time(name)


def compare(title: str, thesauri: Sequence[Thesaurus], methods: dict[str, Method]) -> Iterator[Result]:
    """Each measure as a multiple of the better baseline's on the same graph: the geometric mean."""
    scores = {
        name: [_score(thesaurus, method(thesaurus.adjacency)) for thesaurus in thesauri]
        for name, method in (BASELINES | methods).items()
    }
    for name, ours in scores.items():
        rows = list(zip(ours, *(scores[baseline] for baseline in BASELINES), strict=True))
        gains = {key: _gain([[scores[key] for scores in row] for row in rows]) for key in GAINS}
        notes = [f"{key} {gains[key]:.2f}×" for key in GAINS[1:]]
        notes += [
            f"{key}: {', '.join(f'{score[key]:.5g}' for score in ours)}"
            for key in (*GAINS[:3], "topics", "tiny topics", "largest")
        ]
        yield Result(f"{name}, {GAINS[0]}", title, gains[GAINS[0]], unit="×", note="; ".join(notes))


def _gain(rows: list[list[float]]) -> float:
    """Undefined where a count is 0, as a ratio or a geometric mean then says nothing."""
    if any(not ours or not max(others) for ours, *others in rows):
        return np.nan
    return geometric_mean(ours / max(others) for ours, *others in rows)


def _score(thesaurus: Thesaurus, labels: Labels) -> Scores:
    members = thesaurus.table.select("word", topic=pl.Series(labels, dtype=pl.Int64)).unique()
    good = coherent(members).filter("coherent")
    sizable = members.filter(pl.len().over("topic") >= LEAST_WORDS)
    cosines = best_domains(sizable, _domains())["domain_cosine"].to_numpy()
    classes, sizes = _best_matches(members), np.bincount(labels)
    return {
        "coherent topics": good.height,
        "words in them": members.join(good, on="topic")["word"].n_unique(),
        "domain cosine": round(cosines.mean(), 4),
        # With the same share of its words in a domain, a topic's cosine grows as the root of its size.
        "cosine / √words": np.mean(
            cosines / np.sqrt(sizable.group_by("topic").len().sort("topic")["len"].to_numpy())
        ),
        "F1 of classes": classes.filter(pl.col("words") >= 20)["f1"].to_numpy().mean(),
        "F1 of large classes": classes.filter(pl.col("words") >= 100)["f1"].to_numpy().mean(),
        "topics": len(sizes),
        "tiny topics": int(np.sum(sizes <= 3)),
        "largest": sizes.max(),
    }


def _best_matches(members: pl.DataFrame) -> pl.DataFrame:
    """For each specific WordNet class, its words in the graph and the F1 of the one topic that fits it best.

    Cutting a good topic into pieces raises the count of coherent topics, but lowers this.
    """
    known = members.join(wordnet.entries(members["word"]), on="word").with_columns(
        known=pl.len().over("topic")
    )
    specific = wordnet.classes().filter(pl.col("depth") >= LEAST_DEPTH)
    above = wordnet.ancestors(known["entry"], MOST_STEPS).join(specific, on="hypernym", how="semi")
    under = known.join(above, on="entry").with_columns(words=pl.col("word").n_unique().over("hypernym"))
    f1 = 2 * pl.len() / (pl.first("known") + pl.first("words"))
    matches = under.group_by("hypernym", "topic").agg(pl.first("words"), f1=f1)
    return matches.group_by("hypernym").agg(pl.max("words", "f1"))


@cache
def _domains() -> pl.DataFrame:
    return read_domains(bundled("resources/domains.tsv.xz"))


def _filtered(name: str, threshold: int) -> Thesaurus:
    counts = read_frequencies(bundled("resources/frequencies.tsv.xz"))
    return connected(frequent(nouns(graphs.load(name)), counts, threshold))


def _time(name: str) -> Result:
    graph = graphs.load(name).adjacency
    ours, plain = (
        timed(partial(cluster, graph, method, threads=1), 2)[0] for method in ("refined", "chinese-whispers")
    )
    return Result(
        "refined, 1 thread",
        name,
        ours,
        peer="our Chinese Whispers",
        peer_value=plain,
        note=f"{ours / plain:.1f} times as long",
    )
