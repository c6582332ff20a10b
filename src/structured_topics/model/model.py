"""A model in memory, as users of the library see it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from structured_topics.errors import InputError
from structured_topics.evaluation.measures import (
    MEASURES,
    USERS_OWN,
    WITH_LABELS,
    Measure,
    part_name,
    size_statistics,
    summarise,
    users_measure,
)
from structured_topics.files.provenance import Sourced
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import to_pandas
from structured_topics.lexicon.wordnet import is_english
from structured_topics.model.folder import (
    COLLECTION,
    DOCUMENTS,
    STRUCTURE,
    TOPIC_LIST,
    TYPICAL,
    ModelFolder,
    model_output,
    open_folder,
    save_model,
)
from structured_topics.model.topic_table import by_centrality, joined
from structured_topics.settings import is_whole, whole_number
from structured_topics.thesaurus.senses import SENSE
from structured_topics.thesaurus.store import GRAPH, SENSES, read_graph

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.figure import Figure
    from scipy.sparse import csr_array

    from structured_topics.categorization import Categorizer, Disambiguator, Matches
    from structured_topics.documents.scorer import Scorer
    from structured_topics.graph.csr import Graph
    from structured_topics.graph.tree import Merges
    from structured_topics.thesaurus.thesaurus import Thesaurus


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Topics, each a cluster of word senses. `fit`, `import_topics` and `load` make one."""

    manifest: dict[str, Any]  # How it was made: its seed, parameters and inputs
    sense_table: pl.DataFrame  # `senses` in Polars, in the order of the graph's rows
    structure: pl.DataFrame  # topic, size, score, clustering
    graph: "Graph | None"  # Who lists whom. Imported topics have none.
    parts: dict[str, Sourced] = field(default_factory=dict)  # The labels, and each measure's table

    @property
    def name(self) -> str:
        """What marks and tables call it. A model without a name is saved under that of its folder."""
        return self.manifest.get("name", "the model")

    @property
    def seed(self) -> int:
        return self.manifest["seed"]

    @property
    def has_graph(self) -> bool:
        return self.graph is not None

    @property
    def has_documents(self) -> bool:
        """Whether it was fitted on texts."""
        return "documents" in self.manifest

    @cached_property
    def language(self) -> str | None:
        """The code of its words' language, if that is known."""
        if "language" in self.manifest:
            return self.manifest["language"]
        return "en" if is_english(self.sense_table["word"]) else None

    @cached_property
    def topic_table(self) -> pl.DataFrame:
        """`topics` in Polars."""
        from structured_topics.model.describe import with_names

        table = self.parts[WITH_LABELS].table
        return table if "name" in table.columns else with_names(self, table)

    @cached_property
    def topics(self) -> "pd.DataFrame":
        """A row a topic: `topic, name, size, score, words, wordnet_labels, isa_labels, domain` and more."""
        return to_pandas(self.topic_table)

    @cached_property
    def senses(self) -> "pd.DataFrame":
        """`topic, word, pos, sense, centrality`. Topic -1 holds the senses that are unassigned."""
        return to_pandas(self.sense_table)

    @cached_property
    def thesaurus(self) -> "Thesaurus":
        """The filtered thesaurus that was clustered. Its rows are those of `senses`."""
        from structured_topics.thesaurus.thesaurus import Thesaurus

        if self.graph is None:
            raise InputError(f"{self.name} was imported without a graph, and this needs one")
        return Thesaurus(self.sense_table.select(list(SENSE)), self.graph)

    @property
    def measure_entries(self) -> dict[str, Measure]:
        """`MEASURES`, and the user's own measures that this model has."""
        own = (part.metadata for name, part in self.parts.items() if name.startswith(USERS_OWN))
        return MEASURES | {entry["name"]: users_measure(**entry) for entry in own}

    @property
    def measures(self) -> dict[str, Any]:
        """The model's figures in the comparison tables; None where undefined or not measured."""
        figures = size_statistics(self.structure["size"])
        members = self.sense_table.group_by("topic").agg(members="word")
        topics = joined(self.parts[WITH_LABELS].table, members)
        for name, measure in self.measure_entries.items():
            part = self.parts.get(part_name(name, measure), Sourced(pl.DataFrame()))
            figures |= summarise(measure, topics if measure.shown else part.table)
            if measure.source_column:
                figures[measure.source_column] = figures.get(measure.source_column) or part.metadata.get(
                    "source"
                )
        return figures

    def members(self, topic: int) -> "pd.DataFrame":
        """A topic's senses, the most central first, each with its `row` in `senses` and in the graph."""
        return to_pandas(self.member_table(topic))

    def member_table(self, topic: int) -> pl.DataFrame:
        """`members` in Polars."""
        return by_centrality(self.sense_table.with_row_index("row").filter(topic=self.checked_topic(topic)))

    def checked_topic(self, topic: int) -> int:
        if not is_whole(topic, 0) or topic not in self.structure["topic"]:
            raise InputError(f"{self.name} has no topic {topic!r}")
        return int(topic)

    def senses_of(self, word: str) -> "pd.DataFrame":
        """A word's senses, whatever its case."""
        return to_pandas(self.word_table(word))

    def word_table(self, word: str) -> pl.DataFrame:
        """`senses_of` in Polars."""
        return self.sense_table.filter(pl.col("word").str.to_lowercase() == word.strip().lower())

    def word_lists(self, top: int | None = 20, *, keep_case: bool = False) -> list[list[str]]:
        """Each topic's most central words, as gensim's `CoherenceModel` takes its `topics`.

        They are written as gensim's preprocessing leaves them: in lower case, with `_` inside a phrase.
        """
        word = pl.col("word") if keep_case else pl.col("word").str.to_lowercase().str.replace_all(" ", "_")
        words = word.unique(maintain_order=True)
        members = by_centrality(self.sense_table.filter(pl.col("topic") >= 0))
        lists = members.group_by("topic", maintain_order=True).agg(
            words.head(min(top, members.height)) if top else words
        )
        return lists["word"].to_list()

    def distribution(self, topic: int) -> "pd.DataFrame":
        """A topic as `word, probability` over the whole vocabulary (thesis chapter 18)."""
        from structured_topics.evaluation.distribution import topic_distribution

        centroid = self.member_table(topic)["row"][0]
        return to_pandas(topic_distribution(self.thesaurus.adjacency, self.sense_table["word"], centroid))

    def to_networkx(self, topic: int | None = None) -> "nx.Graph":
        """The graph of the model or of one topic. A node is `word#POS#sense`, with that sense's columns."""
        from structured_topics.model.export import to_networkx

        return to_networkx(self, topic)

    @cached_property
    def categorizer(self) -> "Categorizer":
        from structured_topics.categorization import Categorizer

        transform = self.transform if self.has_documents else None
        return Categorizer(self.sense_table, self.topic_table, self._stated_language, transform)

    def categorize(self, text: str, top: int = 3, method: str = "default") -> "Matches":
        """The topics that fit a text, best first (thesis chapter 16)."""
        return self.categorizer.categorize([text], top, method)[0]

    @cached_property
    def disambiguator(self) -> "Disambiguator":
        from structured_topics.categorization import Disambiguator

        adjacency = self.thesaurus.adjacency if self.has_graph else None
        return Disambiguator(self.sense_table, adjacency, self._stated_language)

    def disambiguate(self, texts: Iterable[str], word: str | None = None) -> "pd.DataFrame":
        """`text, start, end, word, pos, sense, topic, score` for each known word, or for the one given."""
        return to_pandas(self.disambiguator.disambiguate(texts, word))

    @property
    def _stated_language(self) -> str | None:
        """A thesaurus states none. Its texts are then read as English, unless they show another language."""
        return self.manifest.get("language", "en")

    def rename(self, names: Mapping[int, str]) -> "Model":
        """A model in which these topics have the names given. This one stays as it is."""
        from structured_topics.model.describe import renamed

        return renamed(self, names)

    @cached_property
    def tree(self) -> "Merges":
        """The order in which the rows of `topics` merge into themes."""
        from structured_topics.model.hierarchy import tree_of

        return tree_of(self)

    @cached_property
    def hierarchy(self) -> "pd.DataFrame":
        """A row for each topic, and then for each theme up to the root: `node, parent, topic, name`, …"""
        from structured_topics.model.hierarchy import nodes

        return to_pandas(nodes(self))

    def themes(self, count: int) -> "pd.DataFrame":
        """`topic, theme`: which topics `reduce(count)` joins."""
        from structured_topics.model.hierarchy import themes

        return to_pandas(self.structure.select("topic", theme=themes(self, count)))

    def reduce(self, count: int) -> "Model":
        """A model with so many topics, each a union of these."""
        from structured_topics.model.fit import reduced

        return reduced(self, count)

    def plot_hierarchy(self, themes: int = 30) -> "Figure":
        """The hierarchy, from its root down to at most so many themes."""
        from structured_topics.model import hierarchy, plots

        return plots.plot_hierarchy(hierarchy.nodes(self), whole_number(1).checked("themes", themes))

    @cached_property
    def documents(self) -> "pd.DataFrame":
        """`id, topic, share` and the user's columns for each text given. Topic -1 means no known word."""
        return to_pandas(self.collection_part(DOCUMENTS).table)

    @property
    def document_columns(self) -> list[str]:
        """The user's own columns of `documents`."""
        return self.collection_part(DOCUMENTS).table.columns[3:]

    def typical_documents(self, topic: int | None = None) -> "pd.DataFrame":
        """`topic, id, share, excerpt` of the few documents that fit a topic, or each topic, best."""
        typical = self.collection_part(TYPICAL).table.select("topic", "id", "share", "excerpt")
        return to_pandas(typical if topic is None else typical.filter(topic=self.checked_topic(topic)))

    def topics_by(self, by: Any) -> "pd.DataFrame":
        """Each topic's `documents` and `share` for each value of a column, or of a value for each text."""
        from structured_topics.model.collection import topics_by

        return to_pandas(topics_by(self, by))

    def plot_topics_by(self, by: Any) -> "Figure":
        from structured_topics.model import collection, plots

        return plots.plot_topics_by(collection.topics_by(self, by))

    def transform(self, texts: Iterable[str]) -> "csr_array":
        """Texts × topics. A row sums to 1, or is empty if the text has no known word."""
        from structured_topics.model.collection import transform

        return transform(self._scorer, texts)

    @cached_property
    def _scorer(self) -> "Scorer":
        from structured_topics.model.collection import scorer_of

        return scorer_of(self)

    def collection_part(self, name: str) -> Sourced:
        if not self.has_documents:
            raise InputError(f"{self.name} was not fitted on documents; `categorize` gives texts its topics")
        return self.parts[name]

    def with_part(self, name: str, part: Sourced) -> "Model":
        return replace(self, parts=self.parts | {name: part})

    def save(self, folder: PathLike) -> None:
        """Write the folder that `load`, the commands and the explorer open. It replaces only a model."""
        inputs = [source["file"] for source in self.manifest.get("inputs", {}).values() if "file" in source]
        save_model(self, model_output(Path(folder), inputs))

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached, which is large and can be made again."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def __repr__(self) -> str:
        named = f" {self.name}" if "name" in self.manifest else ""
        return f"<Model{named}: {self.structure.height:,} topics of {self.sense_table.height:,} senses>"

    def _repr_html_(self) -> str:
        from structured_topics.model.listing import html_listing

        return html_listing(self.topic_table, repr(self).strip("<>"))


def load(path: PathLike, *, graph: bool = True) -> Model:
    """Open a model folder. Without its `graph`, a large model opens sooner and in far less memory."""
    folder = open_folder(Path(path))
    model = read_model(folder, folder.part_files(), graph)
    if WITH_LABELS not in model.parts:
        raise InputError(f"the model in {folder.path} is not finished: make its {TOPIC_LIST} first")
    if model.has_documents and (lost := [name for name in COLLECTION if name not in model.parts]):
        raise InputError(f"the model in {folder.path} is damaged: {lost[0]}.parquet is missing or another's")
    return model


def read_model(folder: ModelFolder, part_files: list[str], graph: bool) -> Model:
    """A model with only some of its parts, as a job of the workflow needs it."""
    parts = {Path(name).stem: part for name in part_files if (part := folder.part(name))}
    return Model(
        {key: value for key, value in folder.manifest.items() if key not in ("format", "files")},
        folder.read(SENSES),
        folder.read(STRUCTURE),
        read_graph(folder.verified(GRAPH)) if graph and folder.has_graph else None,
        parts,
    )
