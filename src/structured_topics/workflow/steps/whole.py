"""All the steps of one model in one process, for the commands `cluster` and `import`."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from structured_topics.errors import InputError
from structured_topics.model import folder as files
from structured_topics.progress import track
from structured_topics.thesaurus.store import GRAPH, SENSES
from structured_topics.workflow.steps import inputs, models

STRATEGIES = {"wordnet": "direct", "isa": "counts-tfidf"}  # The thesis's choice


@dataclass(frozen=True)
class Lexicons:
    """What a model is labelled and measured with."""

    isa: Path | None
    domains: Path


def cluster_model(
    source: Path,
    output: Path,
    settings: dict[str, Any],
    seed: int,
    frequencies: Path | None,
    threshold: int,
    lexicons: Lexicons,
) -> None:
    from structured_topics.workflow.steps import thesauri

    with _new_model(output, lexicons) as (model, scratch):
        counts = scratch / "frequencies.parquet"
        if frequencies:
            inputs.frequencies(frequencies, counts)
        thesauri.parse(source, scratch / SENSES)
        thesauri.filter(scratch / SENSES, counts if frequencies else None, threshold, scratch / SENSES)
        models.cluster(scratch / SENSES, output.resolve().name, settings, seed, model)


def import_model(source: Path, output: Path, seed: int, lexicons: Lexicons) -> None:
    with _new_model(output, lexicons) as (model, _):
        models.import_topics(source, output.resolve().name, seed, model)


def add_parts(model: Path, isa: Path | None, lexicon: Path) -> None:
    """Label, measure and sample a model, from tables that have been parsed."""
    steps = [
        lambda: models.map_domains(model, lexicon),
        lambda: models.label(model, model.parent / files.DOMAINS, isa, STRATEGIES),
        lambda: models.davies_bouldin(model),
        lambda: models.hypernym_graph(model, "isa", isa),
        lambda: models.sample(model, model.parent / files.TOPICS),
    ]
    for step in track(steps, "Labelling and measuring", len(steps)):
        step()


@contextlib.contextmanager
def _new_model(output: Path, lexicons: Lexicons) -> Iterator[tuple[Path, Path]]:
    """Let the caller write a core, then add the parts. `output` changes only if all of it succeeds."""
    if output.exists() and not (output / files.MANIFEST).exists():
        for name in (files.TOPIC_LIST, files.SENSE_LIST, files.SHEET):
            if (output / name).exists():
                raise InputError(
                    f"{output} is not a model, and its {name} would be overwritten; choose another folder"
                )
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=output.parent) as temporary:
        scratch = Path(temporary)
        model = scratch / "model" / files.MANIFEST
        isa = scratch / "isa.parquet"
        if lexicons.isa:
            inputs.isa(lexicons.isa, isa)
        inputs.domains(lexicons.domains, scratch / "lexicon.parquet")
        yield model, scratch
        add_parts(model, isa if lexicons.isa else None, scratch / "lexicon.parquet")
        output.mkdir(exist_ok=True)
        (output / GRAPH).unlink(missing_ok=True)
        for file in model.parent.iterdir():
            file.replace(output / file.name)
