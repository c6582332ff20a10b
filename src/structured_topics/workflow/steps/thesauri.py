"""Steps from the user's files to the graph that is clustered. `senses` is the table of a stored thesaurus."""

from pathlib import Path

from structured_topics.files.provenance import Sourced


def parse_table(kind: str, source: Path, parsed: Path) -> None:
    """Read the `frequencies`, `isa` or `domains` once, for all the jobs that need them."""
    from structured_topics.model.describe import read_lexicon

    read_lexicon(kind, source).save(parsed)


def parse(source: Path, senses: Path) -> None:
    from structured_topics.thesaurus.filter import keep_nouns
    from structured_topics.thesaurus.read import read_thesaurus
    from structured_topics.thesaurus.store import save_thesaurus

    save_thesaurus(keep_nouns(read_thesaurus(source)), senses.parent)


def filter(parsed: Path, frequencies: Path | None, threshold: int, senses: Path) -> None:
    from structured_topics.thesaurus.filter import keep_frequent
    from structured_topics.thesaurus.store import open_thesaurus, save_thesaurus

    counts = Sourced.load(frequencies) if frequencies else None
    save_thesaurus(keep_frequent(open_thesaurus(parsed.parent), counts, threshold), senses.parent)
