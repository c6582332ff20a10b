"""Steps from a DDT to the graph that is clustered. `senses` is the table of a stored thesaurus."""

from pathlib import Path

from structured_topics.files.tables import parquet_metadata, read_parquet
from structured_topics.thesaurus.filter import connected, frequent, nouns
from structured_topics.thesaurus.statistics import statistics
from structured_topics.thesaurus.store import open_thesaurus, save_thesaurus
from structured_topics.workflow.steps.inputs import provenance
from structured_topics.workflow.steps.startup import load_kernels_quickly


def parse(source: Path, senses: Path) -> None:
    """Read a DDT and keep its nouns."""
    from structured_topics.thesaurus.read import read_thesaurus

    load_kernels_quickly()
    whole = read_thesaurus(source)
    kept = nouns(whole)
    figures = {"whole": statistics(whole), "nouns": statistics(kept)}
    save_thesaurus(kept, senses.parent, inputs={"thesaurus": provenance(source)}, statistics=figures)


def filter(parsed: Path, frequencies: Path | None, threshold: int, senses: Path) -> None:
    """Keep the senses that are frequent enough, if there is a frequency list, and that still have an edge."""
    thesaurus, facts = open_thesaurus(parsed.parent), parquet_metadata(parsed)
    if frequencies:
        thesaurus = frequent(thesaurus, read_parquet(frequencies), threshold)
        facts["inputs"]["frequencies"] = parquet_metadata(frequencies)
    thesaurus = connected(thesaurus)
    facts["statistics"]["filtered"] = statistics(thesaurus)
    save_thesaurus(thesaurus, senses.parent, threshold=threshold, **facts)
