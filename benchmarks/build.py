"""`structured-topics build` on real text: against gensim's word2vec, and on one core against two."""

import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.harness import Result, Usage, gigabytes_of_children, in_subprocess, peak_during
from benchmarks.large_corpus import CORPORA, real_text
from structured_topics.files.streams import write_lines

COMMAND = Path(sys.executable).with_name("structured-topics")
WORD2VEC = """
import sys
from gensim.models.word2vec import LineSentence, Word2Vec
Word2Vec(LineSentence(sys.argv[1]))
"""


def run(quick: bool) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        write_lines(corpus, islice(real_text(next(iter(CORPORA))), 16))
        build(corpus)  # Compiles the kernels
        for name, blocks in [
            ("enwiki", 2),
            ("enwiki", 8),
            *([] if quick else [("enwiki", None), ("news", None)]),
        ]:
            write_lines(corpus, islice(real_text(next(file for file in CORPORA if name in file)), blocks))
            title = f"{name}, {len(corpus.read_bytes().split()) / 1e6:.1f}M words"
            two, one = build(corpus, cores=2), build(corpus, cores=1)
            peer = in_subprocess([*on_cores(2), sys.executable, "-c", WORD2VEC, corpus])
            note = f"{two.gigabytes:.2f} GB, against {peer.gigabytes:.2f} GB"
            yield Result("build", title, two.seconds, peer="word2vec", peer_value=peer.seconds, note=note)
            yield Result("build", title, two.seconds, peer="one core", peer_value=one.seconds)


def on_cores(cores: int) -> list[str]:
    return ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]


def build(corpus: Path, cores: int = 2) -> Usage:
    """Its memory is that of all its processes together."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*on_cores(cores), COMMAND, "build", corpus, "-o", Path(folder, "built")]
        together, usage = peak_during(lambda: in_subprocess(command), gigabytes_of_children)
    return replace(usage, gigabytes=max(together, usage.gigabytes))
