"""The step from the user's own data to a DDT."""

from pathlib import Path

from structured_topics.files.streams import write_lines
from structured_topics.thesaurus.build import pipeline
from structured_topics.thesaurus.write import write_thesaurus


def build(corpus: list[Path], thesaurus: Path, frequencies: Path, isa: Path, settings: dict) -> None:
    """A rule's outputs are fixed, so a table that the input does not give is written as a bare header."""
    built = pipeline.build(corpus, **settings)
    write_thesaurus(built.thesaurus, thesaurus)
    for name, path in zip(pipeline.FILES[1:], (frequencies, isa), strict=True):
        if name in built.tables:
            pipeline.write_counts(built.tables[name], path)
        else:
            write_lines(path, [pipeline.HEADERS[name]])
