"""A step that fills Numba's cache, so that the jobs that need a kernel do not all compile it at once."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from structured_topics.clustering import METHODS, cluster
from structured_topics.files.streams import write_text
from structured_topics.thesaurus.thesaurus import Thesaurus, assemble
from structured_topics.workflow.steps.startup import load_kernels_quickly


def compile(kernel: str, done: Path) -> None:
    """Run one of the `KERNELS` on a tiny input."""
    load_kernels_quickly()
    KERNELS[kernel]()
    write_text(done, "")


def _clique() -> Thesaurus:
    senses = pl.DataFrame({"word": list("abcd"), "pos": "NN", "sense": 0})
    sources, targets = np.nonzero(1 - np.eye(4))
    return assemble(senses, sources, targets, np.ones(len(sources)))


def _method(name: str) -> None:
    cluster(_clique(), name)


def _reader() -> None:
    from structured_topics.thesaurus.read import read_thesaurus
    from structured_topics.thesaurus.write import write_thesaurus

    with TemporaryDirectory() as folder:
        write_thesaurus(_clique(), Path(folder, "ddt.tsv"))
        read_thesaurus(Path(folder, "ddt.tsv"))


def _structure() -> None:
    from structured_topics.evaluation.structure import centrality, clustering_coefficients

    for measure in (centrality, clustering_coefficients):
        measure(_clique().adjacency, np.zeros(4, np.int32))


def _davies_bouldin() -> None:
    from structured_topics.evaluation.davies_bouldin import separation

    separation(_clique().adjacency, [0, 0, 1, 1])


def _hypernym_graph() -> None:
    from structured_topics.evaluation.hypernym_graph import hypernym_graph

    words = _clique().table.select("word", topic=pl.lit(0, pl.Int64), hypernym=pl.lit("letter"))
    hypernym_graph(words.select("topic", "word"), words.select("word", "hypernym"))


KERNELS: dict[str, Callable[[], None]] = {
    **{name: partial(_method, name) for name in METHODS},
    "reader": _reader,
    "structure": _structure,
    "davies-bouldin": _davies_bouldin,
    "hypernym-graph": _hypernym_graph,
}
