"""A model with the indexes that make the cost of a page independent of the model's size."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any, Literal

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.annotations.sheets import keys, sample
from structured_topics.explorer.drawing import Drawing, draw
from structured_topics.explorer.search import Terms, TopicSearch, key_of
from structured_topics.explorer.themes import Themes
from structured_topics.model.folder import DOCUMENTS
from structured_topics.model.model import Model
from structured_topics.model.topic_table import by_centrality, merit

Sort = Literal["best", "id", "size", "share", "score", "coherence"]

DRAWINGS_HELD = 100
MOST_GROUPS = 10_000


class ModelIndex:
    """A topic's `place` is its row in `topics`, and a sense's `row` is that of the model's graph."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.topics = model.topic_table.rechunk()
        self.places = {topic: place for place, topic in enumerate(self.topics["topic"].to_list())}
        self.senses = model.sense_table.with_row_index("row").rechunk()
        self._by_topic = by_centrality(self.senses).rechunk()
        # Bound to the model and not to `self`, so that no cycle keeps a closed model in memory.
        self.drawing: Callable[[int, int, bool], Drawing] = lru_cache(DRAWINGS_HELD)(
            partial(_drawing, model, self._by_topic)
        )

    def topic(self, topic: int) -> dict[str, Any]:
        return self.topics.row(self.places[topic], named=True)

    def members(self, topic: int) -> pl.DataFrame:
        """A topic's senses, the most central first."""
        return _members(self._by_topic, topic)

    def ranked(self, query: str, sort: Sort, descending: bool) -> pl.DataFrame:
        """`place, matched` of the topics that a search finds. Those with no value to sort by come last."""
        found = self._sortable
        if query.strip():
            found = self._search.find(query, found["topic"]).join(found.drop("matched"), on="topic")
            found = found.with_columns(best=pl.col("relevance") * (1 + pl.col("best") / 2))
        return found.sort(sort, "place", descending=[descending, False], nulls_last=True)["place", "matched"]

    def senses_of(self, word: str) -> NDArray:
        """The rows of a word's senses: as it is typed first, and in its other number only if it has none."""
        key = key_of(word)
        found = self.words.exactly(key)
        if found.is_empty():
            found = self.words.in_any_number(key)
        return found.sort(pl.col("text") != word.strip(), "row")["row"].to_numpy()

    def nearest_words(self, row: int, most: int = 12) -> list[str]:
        """The neighbours that a sense lists, the most similar first."""
        graph = self.model.thesaurus.neighbours
        own = slice(graph.indptr[row], graph.indptr[row + 1])
        rows = graph.indices[own][np.argsort(-graph.data[own], kind="stable")[:most]]
        return list(dict.fromkeys(self.senses["word"].gather(rows)))

    def neighbouring_topics(self, topic: int, most: int = 12) -> list[dict[str, Any]]:
        """Other topics, each with its `share` of the weight of the links that cross this one's border."""
        links, place = self._links, self.places[topic]
        own = slice(links.indptr[place], links.indptr[place + 1])
        outside = links.indices[own] != place
        places, weights = links.indices[own][outside], links.data[own][outside]
        best = np.lexsort((places, -weights))[:most]
        return self.topics[places[best]].with_columns(share=weights[best] / weights.sum()).to_dicts()

    def typical_documents(self, topic: int) -> list[dict[str, Any]]:
        if not self.model.has_documents:
            return []
        return self.model.typical_documents(topic).astype({"id": str}).to_dict("records")

    def prepare(self) -> None:
        """Build what a topic's page and a search need, while the visitor still reads the list."""
        if self.model.has_graph:
            _ = self._links
        self.ranked("topics", "best", True)
        self.senses_of("")

    @cached_property
    def sample(self) -> pl.DataFrame:
        """The topics that people judge, each with the `key` of its row in a sheet."""
        drawn = sample(self.topics, self.model.seed)
        return drawn.with_columns(keys(drawn))

    @cached_property
    def themes(self) -> Themes:
        return Themes(pl.from_pandas(self.model.hierarchy), self._sortable["best"].to_numpy())

    @cached_property
    def columns(self) -> list[str]:
        """The user's columns that the topics can be tabulated by, those with the fewest values first."""
        if not self.model.has_documents:
            return []
        documents = self.model.collection_part(DOCUMENTS).table.select(self.model.document_columns)
        flat = (values for values in documents if not values.dtype.is_nested())
        counts = {values.name: _groups(values) for values in flat}
        return sorted(
            (name for name, count in counts.items() if 1 < count <= MOST_GROUPS), key=counts.__getitem__
        )

    @cached_property
    def words(self) -> Terms:
        return Terms.of(self.senses.select("row", text="word"))

    @cached_property
    def _search(self) -> TopicSearch:
        return TopicSearch.of(self.topics, self._by_topic)

    @cached_property
    def _sortable(self) -> pl.DataFrame:
        """In a collection, the best topics are those with the most documents."""
        share = pl.col("share") if self.model.has_documents else pl.lit(None, pl.Float64)
        return self.topics.with_row_index("place").select(
            "place",
            "topic",
            "size",
            pl.col("score", "coherence").fill_nan(None),
            id="topic",
            share=share,
            best=pl.coalesce(share, merit()),
            matched=pl.lit([], pl.List(pl.String)),
        )

    @cached_property
    def _place_of_sense(self) -> NDArray:
        topics = self.senses["topic"]
        return topics.replace_strict(self.places, default=len(self.places), return_dtype=pl.Int32).to_numpy()

    @cached_property
    def _links(self) -> scipy.sparse.csr_array:
        """Between two topics, the summed weight with which the senses of each list those of the other."""
        count = len(self.places)
        one_hot = scipy.sparse.eye_array(count + 1, count, dtype=np.float32, format="csr")
        membership = one_hot[self._place_of_sense]
        listed = membership.T.tocsr() @ self.model.thesaurus.neighbours @ membership
        return (listed + listed.T).tocsr()


def _groups(values: pl.Series) -> int:
    """How many groups of documents a column makes at most. Times count by their day."""
    texts = values.cast(pl.String)
    return texts.str.replace(r"^(\d{4}-\d\d-\d\d)[T ].*", "$1").n_unique()


def _members(by_topic: pl.DataFrame, topic: int) -> pl.DataFrame:
    return by_topic[
        by_topic["topic"].search_sorted(topic, "left") : by_topic["topic"].search_sorted(topic, "right")
    ]


def _drawing(model: Model, by_topic: pl.DataFrame, topic: int, most: int, pictures: bool) -> Drawing:
    return draw(_members(by_topic, topic).head(most), model.thesaurus.neighbours, pictures)
