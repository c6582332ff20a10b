"""Every page of the explorer on thesis-size models, beside the same page on a sample model."""

import contextlib
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks import graphs
from benchmarks.harness import Result, timed
from structured_topics import fit, import_topics, load
from structured_topics.thesaurus.thesaurus import Thesaurus

SAMPLE = "wiki-coarse"
IMPORTED = "CWddt-wiki-n30-1400k-v3-closure-f1200"
REPEATS = 15
LAYOUTS = 5
TEXT = (
    "Marcus is cooking chicken with rice while a jazz trio plays piano, bass and drums in the kitchen. " * 10
)


def run(quick: bool) -> Iterator[Result]:
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        sample = _times(_clustered(SAMPLE, graphs.load(SAMPLE), scratch))
        for model in _large_models(quick, scratch):
            sizes = load(model).topic_table["size"]
            note = (
                f"{sizes.sum():,} senses in {len(sizes):,} topics, of which the largest has {sizes.max():,}"
            )
            for page, seconds in _times(model).items():
                yield Result(f"explorer: {page}", model.name, seconds, "s", SAMPLE, sample[page], note=note)


def _large_models(quick: bool, scratch: Path) -> Iterator[Path]:
    """A generated graph with a published model's words, and a large published model without a graph."""
    name = "generated-50k" if quick else "generated-230k"
    yield _clustered(name, graphs.with_real_words(name), scratch)
    if not quick:
        import_topics(graphs.published_model(IMPORTED)).save(scratch / IMPORTED)
        yield scratch / IMPORTED


def _clustered(name: str, thesaurus: Thesaurus, scratch: Path) -> Path:
    fit(thesaurus, "chinese-whispers").save(scratch / name)
    return scratch / name


def _times(model: Path) -> dict[str, float]:
    """Seconds for each page over HTTP: its first visit in a new server, then the median of later ones."""
    opened, base = load(model), f"/models/{model.name}"
    largest, *others = opened.topic_table.sort("size", descending=True)["topic"].head(1 + LAYOUTS)
    graph = f"/api{base}/topics/{{}}/graph"
    pages = {
        "models": "/",
        "topics": f"{base}/topics",
        "largest topic": f"{base}/topics/{largest}",
        **({"its graph": graph.format(largest)} if opened.has_graph else {}),
        "topics by score": f"{base}/topics?sort=score&page=2",
        "search": f"{base}/topics?q=bass",
        "unknown word": f"{base}/word?word=voilin",
        "word": f"{base}/word?word=bass",
        "categorize": f"{base}/categorize?text={TEXT}",
        "senses": f"{base}/senses?text={TEXT}",
        "themes": f"{base}/themes",
        "annotate": f"{base}/annotate?labels=1",
    }
    with served(model) as client:

        def seconds(address: str) -> float:
            return timed(lambda: client.get(address).raise_for_status())[0]

        first = {f"first visit, {page}": seconds(address) for page, address in pages.items()}
        visits = {page: [address] * REPEATS for page, address in pages.items()}
        if opened.has_graph:
            visits["a new layout"] = [graph.format(topic) for topic in others]
        return {page: statistics.median(map(seconds, some)) for page, some in visits.items()} | first


@contextlib.contextmanager
def served(model: Path) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "structured_topics", "serve", str(model), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            (address,) = re.findall(r"http://\S+", server.stdout.readline())
            with httpx.Client(
                base_url=address, cookies={"annotator": "a"}, timeout=120, trust_env=False
            ) as client:
                client.get("/static/icon.svg")  # The server's own start is no part of a page.
                yield client
        finally:
            server.terminate()
