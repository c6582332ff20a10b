"""Steps that make a model and add its parts. `model` is the `model.json` of its folder."""

import warnings
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.errors import InputWarning
from structured_topics.files.tables import parquet_metadata, read_parquet, write_table
from structured_topics.model import folder as files
from structured_topics.model.folder import open_folder
from structured_topics.thesaurus.store import GRAPH, open_thesaurus
from structured_topics.workflow.steps.inputs import provenance
from structured_topics.workflow.steps.startup import load_kernels_quickly


def cluster(senses: Path, name: str, settings: dict[str, Any], seed: int, model: Path) -> None:
    """Find the topics of a filtered thesaurus. The settings are an `algorithm` and its parameters."""
    from structured_topics import clustering
    from structured_topics.model.clustered import save_clustered

    load_kernels_quickly()
    thesaurus = open_thesaurus(senses.parent)
    parameters = {key: value for key, value in settings.items() if key != "algorithm"}
    labels = clustering.cluster(thesaurus, settings["algorithm"], seed=seed, **parameters)
    save_clustered(
        model.parent, thesaurus, labels, name=name, parameters=settings, seed=seed, **parquet_metadata(senses)
    )


def import_topics(source: Path, name: str, seed: int, model: Path) -> None:
    """Make a model of topics that were found elsewhere. The seed draws its sample."""
    from structured_topics.model.clustered import save_imported
    from structured_topics.model.imported import read_topics

    topics = read_topics(source)
    if topics.repeats or topics.malformed:
        message = (
            f"{source}: {topics.repeats:,} items repeat a sense, which stands once in each of its topics, "
            f"and {topics.malformed:,} are malformed and left out"
        )
        warnings.warn(message, InputWarning, stacklevel=1)
    save_imported(model.parent, topics, name=name, seed=seed, inputs={"topics": provenance(source)})


def map_domains(model: Path, lexicon: Path) -> None:
    from structured_topics.evaluation.domains import best_domains

    folder = open_folder(model.parent)
    folder.write_part(
        files.DOMAINS, best_domains(folder.members(), read_parquet(lexicon)), **parquet_metadata(lexicon)
    )


def label(model: Path, domains: Path, isa: Path | None, strategies: dict[str, str]) -> None:
    """Label the topics, and write the lists of topics and senses that people read."""
    from structured_topics.model.topics import SHOWN_COLUMNS, by_centrality, describe_topics

    folder = open_folder(model.parent)
    pairs = read_parquet(isa) if isa else None
    described = describe_topics(folder.members(), pairs, strategies["wordnet"], strategies["isa"])
    topics = folder.read(files.STRUCTURE)
    for table in (described, read_parquet(domains)):
        topics = topics.join(table, on="topic", how="left", maintain_order="left")
    topics = topics.select(*SHOWN_COLUMNS, pl.exclude(SHOWN_COLUMNS))
    folder.write_part(files.TOPICS, topics, strategies=strategies, isa=parquet_metadata(isa) if isa else None)
    write_table(by_centrality(folder.read(files.SENSES)), folder.path / files.SENSE_LIST)
    write_table(topics.select(SHOWN_COLUMNS), folder.path / files.TOPIC_LIST)


def davies_bouldin(model: Path) -> None:
    """Measure how well the topics are separated. That is undefined without a graph."""
    from dataclasses import asdict

    from structured_topics.evaluation.davies_bouldin import separation

    load_kernels_quickly()
    folder = open_folder(model.parent)
    schema = {"davies_bouldin": pl.Float64, "unreachable": pl.Int64}
    figures = dict.fromkeys(schema)
    if folder.has_graph:
        adjacency = open_thesaurus(folder.verified(GRAPH).parent).adjacency
        figures = asdict(separation(adjacency, folder.read(files.SENSES)["topic"].to_numpy()))
    folder.write_part(files.DAVIES_BOULDIN, pl.DataFrame([figures], schema))


def hypernym_graph(model: Path, source: str, isa: Path | None) -> None:
    """Measure how far a topic's words share hypernyms of "wordnet", or of "isa" if there is an IS-A table."""
    from structured_topics.evaluation import hypernym_graph as measure
    from structured_topics.lexicon.isa import NO_PAIRS, isa_hypernyms
    from structured_topics.lexicon.wordnet import direct_hypernyms

    load_kernels_quickly()
    folder = open_folder(model.parent)
    members = folder.members()
    if source == "wordnet":
        hypernyms, facts = direct_hypernyms(members["word"]), {"source": "WordNet 3.0"}
    elif isa and (pairs := read_parquet(isa)).height:
        hypernyms, facts = isa_hypernyms(members["word"], pairs), parquet_metadata(isa)
    else:
        members = members.clear()
        hypernyms, facts = isa_hypernyms(members["word"], NO_PAIRS), {"source": "none: no IS-A table"}
    folder.write_part(files.HYPERNYM_GRAPH, measure.hypernym_graph(members, hypernyms), **facts)


def sample(model: Path, topics: Path) -> None:
    """Write the sheet on which people judge a sample of the topics."""
    from structured_topics.annotations import sheets

    folder = open_folder(model.parent)
    drawn = sheets.sample(read_parquet(topics), folder.manifest["seed"])
    write_table(sheets.blank_sheet(folder.manifest["name"], drawn), folder.path / files.SHEET)
