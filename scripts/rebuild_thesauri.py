"""Rebuild the embedded thesauri, frequency list, IS-A table and list of names from the two corpora.

python scripts/rebuild_thesauri.py enwiki-2015.tsv.xz news-allsides.tsv.xz
"""

import argparse
import lzma
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from structured_topics.bundle import bundled
from structured_topics.files.streams import read_blocks, write_lines, written
from structured_topics.graph.csr import from_edges
from structured_topics.text.lemmas import is_listed
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.input_kinds import Source, read_source
from structured_topics.thesaurus.build.inputs import open_inputs
from structured_topics.thesaurus.build.pipeline import complete, similar_words, write_counts
from structured_topics.thesaurus.build.workspace import temporary_folder
from structured_topics.thesaurus.senses import term
from structured_topics.thesaurus.thesaurus import Thesaurus
from structured_topics.thesaurus.write import write_thesaurus

RESOURCES = bundled("resources")
COARSE = Settings()
GRAINS = {"coarse": COARSE, "fine": replace(COARSE, resolution=2, max_sense_size=10)}
WEIGHT_DECIMALS = 2  # A third decimal would add a fifth to the wheel.
LEAST_COUNT_OF_NAME = 10


def names(corpora: Iterable[Path]) -> list[str]:
    """Words of the lexicon that mostly have a capital in mid-sentence too, such as China and Trump."""
    counted = pl.concat(words.value_counts() for corpus in corpora for words in _inner_words(corpus))
    counts = dict(counted.group_by("word").sum().iter_rows())
    return sorted(
        word
        for word, count in counts.items()
        if count >= LEAST_COUNT_OF_NAME and count > counts.get(word.lower(), 0) and is_listed(word.lower())
    )


def _inner_words(corpus: Path) -> Iterator[pl.Series]:
    for _, lines in read_blocks(corpus):
        # Every second word of a run is missed, as matches cannot overlap. The ratio of capitals stays.
        found = pl.Series("word", lines).str.extract_all(r"[a-z,] [A-Za-z]+[A-Za-z]")
        yield found.explode().drop_nulls().str.slice(2)


def rounded(thesaurus: Thesaurus) -> Thesaurus:
    edges = thesaurus.neighbours.tocoo()
    weights = edges.data.round(WEIGHT_DECIMALS).clip(10**-WEIGHT_DECIMALS)
    return Thesaurus(thesaurus.table, from_edges(edges.row, edges.col, weights, len(thesaurus)))


def squeeze(path: Path) -> None:
    """Replace a file with its smallest xz archive."""
    with written(path.with_suffix(".tsv.xz")) as partial:
        filters = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "pb": 0}]
        partial.write_bytes(lzma.compress(path.read_bytes(), filters=filters))
    path.unlink()


def write_thesauri(corpus: str, source: Source) -> None:
    """Both come from the same counts and similarities."""
    source = replace(source, lists=similar_words(source, COARSE))
    for grain, settings in GRAINS.items():
        path = RESOURCES / "thesauri" / f"{corpus}-{grain}.tsv"
        write_thesaurus(rounded(complete(source, settings).thesaurus), path)
        squeeze(path)


def write_tables(sources: list[Source]) -> None:
    """Counts are summed over the corpora. Both tables keep only the words of the thesauri."""
    terms = pl.concat(source.terms for source in sources)
    frequencies = pl.concat(source.frequencies for source in sources if source.frequencies is not None)
    isa = pl.concat(source.isa for source in sources if source.isa is not None)
    tables = {
        "frequencies.tsv": frequencies.join(terms.select(word=term()), on="word", how="semi"),
        "isa.tsv": isa.join(terms, left_on="hyponym", right_on="word", how="semi"),
    }
    for name, table in tables.items():
        keys = [column for column in table.columns if column != "count"]
        write_counts(table.group_by(keys).sum().sort(keys), RESOURCES / name)
        squeeze(RESOURCES / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiki", type=Path)
    parser.add_argument("news", type=Path)
    corpora = vars(parser.parse_args())
    # The tagger reads the names when it is first used, so they come first.
    write_lines(RESOURCES / "names.txt", names(corpora.values()))
    sources = []
    for name, path in corpora.items():
        with temporary_folder(COARSE) as temporary, open_inputs(path, COARSE) as inputs:
            sources.append(read_source(inputs, COARSE, temporary))
        write_thesauri(name, sources[-1])
    write_tables(sources)


if __name__ == "__main__":
    main()
