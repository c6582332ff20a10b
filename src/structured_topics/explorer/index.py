"""A model with the indexes that make the cost of a page independent of the model's size."""

import contextlib
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any, Literal

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.annotations.sheets import keys, sample
from structured_topics.errors import InputError
from structured_topics.explorer.drawing import Drawing, draw
from structured_topics.explorer.lookup import Members, Terms
from structured_topics.model.model import Model

Sort = Literal["id", "size", "score", "coherence"]

DRAWINGS_HELD = 100


class ModelIndex:
    """A topic's `place` is its row in `topics`, and a sense's `row` is that of the model's graph."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.topics = model.topic_table.rechunk()
        self.places = {topic: place for place, topic in enumerate(self.topics["topic"].to_list())}
        self.senses = model.sense_table.with_row_index("row").rechunk()
        self._orders: dict[tuple[Sort, bool], NDArray] = {}
        self._members = Members.of(self.senses)
        # Bound to the model and not to `self`, so that no cycle keeps a closed model in memory.
        self.drawing: Callable[[int, int, bool], Drawing] = lru_cache(DRAWINGS_HELD)(
            partial(_drawing, model, self._members)
        )

    def topic(self, topic: int) -> dict[str, Any]:
        return self.topics.row(self.places[topic], named=True)

    def members(self, topic: int) -> pl.DataFrame:
        """A topic's senses, the most central first."""
        return self._members.of_topic(topic)

    def ranked(self, query: str, sort: Sort, descending: bool) -> NDArray:
        """The places of the topics that a search finds. Those with no value to sort by come last."""
        if (sort, descending) not in self._orders:
            values = self.topics.select(value=pl.col("topic" if sort == "id" else sort).fill_nan(None))
            numbered = values.with_row_index("place")
            ordered = numbered.sort("value", "place", descending=[descending, False], nulls_last=True)
            self._orders[sort, descending] = ordered["place"].to_numpy()
        order = self._orders[sort, descending]
        return order[self._found(query.strip())[order]] if query.strip() else order

    def senses_of(self, word: str) -> NDArray:
        return np.sort(self._words.exactly(word.strip()))

    def completions(self, beginning: str, most: int = 12) -> list[str]:
        rows = self._words.starting(beginning.strip())[: 10 * most]
        return self.senses["word"].gather(rows).unique(maintain_order=True).head(most).to_list()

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

    def prepare(self) -> None:
        """Build what a topic's page and a search need, while the visitor still reads the list."""
        with contextlib.suppress(InputError):  # The page that needs the graph will say what is wrong.
            _ = self._links
        _ = self._words, self._names

    @cached_property
    def sample(self) -> pl.DataFrame:
        """The topics that people judge, each with the `key` of its row in a sheet."""
        drawn = sample(self.topics, self.model.seed)
        return drawn.with_columns(keys(drawn))

    def _found(self, query: str) -> NDArray[np.bool_]:
        """The topics that hold the whole query, or failing that, each of its words."""
        whole = self._holding(query)
        if whole.any():
            return whole
        return np.logical_and.reduce([self._holding(piece.rstrip(",")) for piece in query.split()])

    def _holding(self, term: str) -> NDArray[np.bool_]:
        found = np.zeros(self.topics.height + 1, bool)  # The last place is that of unassigned senses.
        found[self._place_of_sense[self._words.exactly(term)]] = True
        found[self._names.exactly(term)] = True
        return found[:-1]

    @cached_property
    def _words(self) -> Terms:
        return Terms.of(self.senses["word"], self.senses["row"].to_numpy())

    @cached_property
    def _names(self) -> Terms:
        """What a topic is called: its id, its labels and its domain."""
        names = pl.concat_list(pl.col("topic").cast(pl.String), "wordnet_labels", "isa_labels", "domain")
        filed = self.topics.select(name=names).with_row_index("place").explode("name").drop_nulls()
        return Terms.of(filed["name"], filed["place"].to_numpy())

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


def _drawing(model: Model, members: Members, topic: int, most: int, pictures: bool) -> Drawing:
    return draw(members.of_topic(topic).head(most), model.thesaurus.neighbours, pictures)
