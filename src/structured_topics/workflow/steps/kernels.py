"""A step that fills Numba's cache, so that the jobs that need a kernel do not all compile it at once."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from structured_topics.clustering import METHODS, cluster
from structured_topics.files.provenance import Sourced
from structured_topics.files.streams import write_text
from structured_topics.model.describe import Lexicons, measured
from structured_topics.model.fit import clustered
from structured_topics.model.model import Model
from structured_topics.thesaurus.thesaurus import assemble


def compile(kernel: str, done: Path) -> None:
    """Run a method, a measure, the "reader" of thesauri or the "structure" of topics on a tiny input."""
    senses = pl.DataFrame({"word": list("abcd"), "pos": "NN", "sense": 0})
    sources, targets = np.nonzero(1 - np.eye(4))
    clique, labels = assemble(senses, sources, targets, np.ones(len(sources))), [0, 0, 1, 1]
    if kernel in METHODS:
        cluster(clique, kernel)
    elif kernel == "structure":
        clustered(clique, lambda *_: labels, seed=0)
    elif kernel == "reader":
        from structured_topics.thesaurus.read import read_thesaurus
        from structured_topics.thesaurus.write import write_thesaurus

        with TemporaryDirectory() as folder:
            write_thesaurus(clique, Path(folder, "ddt.tsv"))
            read_thesaurus(Path(folder, "ddt.tsv"))
    else:
        members = senses.with_columns(topic=pl.Series(labels))
        model = Model({}, members, members.select("topic").unique(), clique.neighbours)
        isa = senses.select(hyponym="word", hypernym=pl.lit("letter"), count=1)
        measured(model, kernel, Lexicons(Sourced(isa)))
    write_text(done, "")
