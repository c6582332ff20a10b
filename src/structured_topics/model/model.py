"""A stored model, as users of the library see it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from structured_topics.errors import InputError
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import to_pandas
from structured_topics.model.folder import TOPIC_LIST, TOPICS, ModelFolder, open_folder
from structured_topics.model.measures import measures
from structured_topics.model.topics import by_centrality
from structured_topics.thesaurus.store import GRAPH, SENSES, open_thesaurus

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from structured_topics.categorization import Categorizer, Match
    from structured_topics.thesaurus.thesaurus import Thesaurus


def load(path: PathLike) -> "Model":
    """Open a model folder."""
    return Model(open_folder(Path(path)))


class Model:
    """Topics, each a cluster of word senses."""

    def __init__(self, folder: ModelFolder) -> None:
        described = folder.part(TOPICS)
        if described is None:
            raise InputError(f"the model in {folder.path} is not finished: make its {TOPIC_LIST} first")
        self.folder = folder
        self.name: str = folder.manifest["name"]
        self.seed: int = folder.manifest["seed"]
        self.has_graph = folder.has_graph
        self.topic_table = described.table
        self.sense_table = folder.read(SENSES)  # In the order of the graph's rows

    def __repr__(self) -> str:
        return (
            f"<Model {self.name}: {self.topic_table.height:,} topics of {self.sense_table.height:,} senses>"
        )

    @cached_property
    def senses(self) -> "pd.DataFrame":
        """`topic, word, pos, sense, centrality`. Topic -1 holds the senses that are unassigned."""
        return to_pandas(self.sense_table)

    @cached_property
    def topics(self) -> "pd.DataFrame":
        """A row a topic: `topic, size, score, words, wordnet_labels, isa_labels, domain` and more."""
        return to_pandas(self.topic_table)

    @property
    def measures(self) -> dict[str, Any]:
        """The model's figures in the comparison tables; None where undefined or not measured."""
        return measures(self.folder)

    @cached_property
    def thesaurus(self) -> "Thesaurus":
        """The filtered thesaurus that was clustered. Its rows are those of `senses`."""
        if not self.folder.has_graph:
            raise InputError(f"{self.name} was imported without a graph, and this needs one")
        self.folder.verified(GRAPH)
        return open_thesaurus(self.folder.path)

    def members(self, topic: int) -> pl.DataFrame:
        """A topic's senses, the most central first, each with its `row` in `senses` and in the graph."""
        found = self.sense_table.with_row_index("row").filter(pl.col("topic") == topic)
        if found.is_empty() or topic < 0:
            raise InputError(f"{self.name} has no topic {topic}")
        return by_centrality(found)

    def senses_of(self, word: str) -> pl.DataFrame:
        """A word's senses, whatever its case."""
        return self.sense_table.filter(self._lower_case_words == word.strip().lower())

    @cached_property
    def _lower_case_words(self) -> pl.Series:
        return self.sense_table["word"].str.to_lowercase()

    def word_lists(self, top: int | None = 20) -> list[list[str]]:
        """Each topic's most central words, as gensim's `CoherenceModel` takes its `topics`."""
        words = pl.col("word").unique(maintain_order=True)
        members = by_centrality(self.sense_table.filter(pl.col("topic") >= 0))
        lists = members.group_by("topic", maintain_order=True).agg(words.head(top) if top else words)
        return lists["word"].to_list()

    def distribution(self, topic: int) -> "pd.DataFrame":
        """A topic as `word, probability` over the whole vocabulary (thesis chapter 18)."""
        from structured_topics.evaluation.distribution import topic_distribution

        centroid = self.members(topic)["row"][0]
        return to_pandas(topic_distribution(self.thesaurus.adjacency, self.sense_table["word"], centroid))

    def to_networkx(self, topic: int | None = None) -> "nx.Graph":
        """The graph of the model or of one topic. A node is `word#POS#sense`, with that sense's columns."""
        from structured_topics.model.export import to_networkx

        senses = self.sense_table.with_row_index("row") if topic is None else self.members(topic)
        return to_networkx(senses, self.thesaurus.adjacency)

    @cached_property
    def categorizer(self) -> "Categorizer":
        from structured_topics.categorization import Categorizer

        return Categorizer(self.sense_table, self.topic_table)

    def categorize(self, text: str, top: int = 3, method: str = "default") -> list["Match"]:
        """The topics that fit a text, best first (thesis chapter 16)."""
        return self.categorizer.categorize([text], top, method)[0]
