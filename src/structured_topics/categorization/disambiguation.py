"""Which of its senses a word has in a text.

A sense's profile is the mean subject vector of its neighbours, and the sense whose profile is nearest to the
surrounding words wins. Nothing is learnt from the texts, so a text's answer does not depend on the others.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from structured_topics.categorization.categorizer import listed_texts
from structured_topics.categorization.index import map_batches, tally
from structured_topics.categorization.vocabulary import UNKNOWN, Found, Vocabulary, ranges
from structured_topics.errors import InputError, excerpt
from structured_topics.text.tagger import tag
from structured_topics.text.tokens import Integers, as_series, numbered
from structured_topics.text.vectors import Matrix, subject_vectors, unit

WINDOW = 12  # Content words on each side
DECAY = 0.5  # A word counts distance^−DECAY.
HALF_WEIGHT_SHARE = 3e-4  # A word that is this much of running text counts half.
PRIOR = 1.0  # The weight of the logarithm of a sense's degree, beside its fit in standard deviations
SAME_SENSE = 0.75  # Contexts cannot tell two senses apart whose profiles have a higher cosine.
TEMPERATURE = 1.5

_CHARACTERS_AT_ONCE = 1 << 20
_RANDOM_DIRECTIONS = 1 << 13
_RANDOM_LENGTH = 0.3
_ORDINARY_TERMS = 10_000
_CLASSES = {"N": 1, "PROPN": 1, "V": 2, "J": 3, "ADJ": 3}  # By how a tag starts


class Disambiguator:
    """Gives the words of texts their senses.

    `senses` has `word, pos, sense, topic`, in the order of the rows of `adjacency`. Without a graph, all
    senses of a topic are each other's neighbours.
    """

    def __init__(
        self, senses: pl.DataFrame, adjacency: csr_array | None, language: str | None = "en"
    ) -> None:
        self._senses = senses.select("word", "pos", "sense", "topic")
        self._adjacency, self._is_english = adjacency, language == "en"
        self._vocabulary = Vocabulary(language)
        embedded = subject_vectors()
        self._embedded_count = len(
            self._vocabulary.add_terms(list(embedded.rows) if self._is_english else [])
        )
        self._term = self._vocabulary.add_entries(senses["word"])
        self._by_term = np.argsort(self._term, kind="stable")
        self._counts = np.bincount(
            self._term, minlength=len(self._vocabulary) + 1
        )  # The last is `UNKNOWN`'s.
        self._firsts = np.cumsum(self._counts) - self._counts

        # A word with no vector gets a random direction, by which senses that share neighbours are alike.
        random = np.random.default_rng(0).standard_normal((_RANDOM_DIRECTIONS, embedded.vectors.shape[1]))
        self._vectors = np.vstack([embedded.vectors[: self._embedded_count], _RANDOM_LENGTH * unit(random)])
        shares = np.pad(
            embedded.shares[: self._embedded_count], (0, len(self._counts) - self._embedded_count)
        )
        self._weight = (HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + shares)).astype(np.float32)
        ordinary = self._vectors[:_ORDINARY_TERMS]
        usage = (shares * self._weight)[:_ORDINARY_TERMS] if self._is_english else np.ones(len(ordinary))
        self._covariance = (unit(ordinary).T * (usage / usage.sum()).astype(np.float32)) @ unit(ordinary)

        topic = senses["topic"].to_numpy().astype(np.int64)
        self._topic = np.unique(topic, return_inverse=True)[1]
        degree = (
            np.bincount(self._topic)[self._topic] if adjacency is None else adjacency @ np.ones(senses.height)
        )
        self._degree = np.clip(degree, 1e-30, None)
        word, pos = senses["word"].cast(pl.String), senses["pos"].cast(pl.String)
        self._capitalised = word.str.contains(r"^\p{Lu}").to_numpy()
        self._plural = word.str.ends_with("s").to_numpy()
        self._class = _word_classes(pos)

    def disambiguate(self, texts: Iterable[str | None], word: str | None = None) -> pl.DataFrame:
        """`text, start, end, word, pos, sense, topic, score` for each known word, or for one word only."""
        listed = listed_texts(texts)
        wanted = None if word is None else self._row_of(word)

        def answered(part: slice) -> pl.DataFrame:
            return self._batch(listed[part], wanted).with_columns(pl.col("text") + part.start)

        return pl.concat(map_batches(answered, [len(text) + 1 for text in listed], _CHARACTERS_AT_ONCE))

    def inventory(self, word: str, neighbours: int = 10) -> pl.DataFrame:
        """`word, pos, sense, topic, neighbours` for the senses of a word, in any case and number."""
        _, senses = self._senses_of(np.array([self._row_of(word)]))
        words = self._senses["word"].cast(pl.String)
        lists = [
            words.gather(self._nearest(sense)).unique(maintain_order=True)[:neighbours] for sense in senses
        ]
        return self._senses[senses].with_columns(neighbours=pl.Series(lists, dtype=pl.List(pl.String)))

    def _nearest(self, sense: int) -> Integers:
        if self._adjacency is None:
            return np.flatnonzero((self._topic == self._topic[sense]) & (self._term != self._term[sense]))
        edges = self._adjacency[[sense]]
        return edges.indices[np.argsort(-edges.data, kind="stable")]

    def _row_of(self, word: str) -> int:
        if not self._counts[term := self._vocabulary.row_of(word)]:
            raise InputError(f"the model has no word {excerpt(word)}")
        return term

    def _batch(self, texts: list[str], wanted: int | None) -> pl.DataFrame:
        found = self._vocabulary.find(texts)
        places = np.flatnonzero(self._counts[found.term] > 0 if wanted is None else found.term == wanted)
        # From here on, arrays have an item for each candidate: a place in `found` with one of its senses.
        index, sense = self._senses_of(found.term[places])
        place, sense = self._eligible(texts, found, places[index], sense, strict=wanted is None)
        fit, meaning = np.zeros(len(place)), sense.copy()
        if len(rivals := np.flatnonzero(np.bincount(place)[place] > 1)):
            fit[rivals], meaning[rivals] = self._fits(found, place[rivals], sense[rivals])

        candidates = pl.DataFrame(
            {"place": place, "meaning": meaning, "fit": fit + PRIOR * np.log(self._degree[sense])}
        )
        odds = ((pl.col("fit") - pl.max("fit")) / TEMPERATURE).exp()
        winner = pl.col("meaning").get(pl.col("fit").arg_max())
        chosen = candidates.group_by("place", maintain_order=True).agg(
            winner, score=odds.filter(pl.col("meaning") == winner).sum() / odds.sum()
        )
        words = found.tokens[chosen["place"].to_numpy()]
        spans = pl.DataFrame({"text": words.text, "start": words.start, "end": words.end})
        return spans.hstack(self._senses[chosen["meaning"]]).with_columns(chosen["score"].cast(pl.Float32))

    def _senses_of(self, terms: Integers) -> tuple[Integers, Integers]:
        """All senses of the terms, and for each the index of its term."""
        counts = self._counts[terms]
        return np.repeat(np.arange(len(terms)), counts), self._by_term[ranges(self._firsts[terms], counts)]

    def _eligible(
        self, texts: list[str], found: Found, place: Integers, sense: Integers, strict: bool
    ) -> tuple[Integers, Integers]:
        """The candidates that agree best with their word's number, class and case."""
        if not self._is_english:
            return place, sense
        words, tagged = found.tokens[place], tag(texts)
        text, start = tagged["text", "start"].to_numpy().T
        last = np.searchsorted(text << 32 | start, words.text << 32 | words.end) - 1
        is_name = ((tagged["pos"] == "NP") & ~tagged["sentence"].is_first_distinct()).to_numpy()[last]
        has_capitals = as_series(texts).str.contains(r"\p{Lu}").to_numpy()[words.text]
        capitalised = found.capitalised[place]
        # A capital that opens a sentence tells nothing, and nor does the lack of one in a text that has none.
        cased = has_capitals & (~capitalised | is_name)
        wrong_case = cased & (capitalised != self._capitalised[sense])
        spellings = as_series(words.spellings)
        wrong_number = self._plural[sense] & ~spellings.str.contains(r"[sS]\.?$").to_numpy()[words.spelling]
        is_phrase = spellings.str.contains(r"\W\w").to_numpy()[words.spelling]
        wanted = self._class[sense]
        wrong_class = (wanted > 0) & (wanted != _word_classes(tagged["pos"])[last]) & ~is_phrase

        faults = np.sum([wrong_case, wrong_number, wrong_class], axis=0)
        fewest = np.full(len(found.term), 3)
        np.minimum.at(fewest, place, faults)
        kept = faults == fewest[place]
        if strict:  # "they bear" and "a new bush" hold no noun `bear` and no name `Bush`.
            kept &= ~(wrong_class | wrong_number | (wrong_case & ~capitalised))
        return place[kept], sense[kept]

    def _fits(self, found: Found, place: Integers, sense: Integers) -> tuple[NDArray, Integers]:
        """How well each candidate fits its context, and the sense that answers for it."""
        places, context = np.unique(place, return_inverse=True)
        senses, profile = np.unique(sense, return_inverse=True)
        profiles = self._profiles(senses)
        # A vague sense is near to all text, so a fit is measured against its spread in ordinary text.
        spread = np.sqrt(np.einsum("ij,ij->i", profiles @ self._covariance, profiles)).clip(min=1e-9)
        fit = (
            np.einsum("ij,ij->i", self._contexts(found, places)[context], profiles[profile]) / spread[profile]
        )
        return fit, _main_senses(context, sense, self._degree[sense], profile, profiles)

    def _contexts(self, found: Found, places: Integers) -> Matrix:
        """For each place, the weighted sum of the vectors around it. Its weights have the length 1."""
        offsets = np.delete(np.arange(-WINDOW, WINDOW + 1), WINDOW)
        around = places[:, None] + offsets + WINDOW
        term, text = (
            np.pad(array, WINDOW, constant_values=UNKNOWN) for array in (found.term, found.tokens.text)
        )
        terms = term[around]
        tells = (
            (text[around] == text[places + WINDOW, None])
            & (terms != found.term[places, None])
            & (terms != UNKNOWN)
        )
        weights = np.where(tells, self._weight[terms] * np.abs(offsets, dtype=np.float32) ** -DECAY, 0)
        used = np.flatnonzero(np.bincount(terms[tells]))
        rows, columns = np.nonzero(tells)[0], np.searchsorted(used, terms[tells])
        return tally(rows, columns, unit(weights)[tells], (len(places), len(used))) @ self._word_vectors(used)

    def _word_vectors(self, terms: Integers) -> Matrix:
        """A word without an embedded vector is described by its senses."""
        vectors = self._vectors[self._direction(terms)]
        lacking = np.flatnonzero(terms >= self._embedded_count)
        index, senses = self._senses_of(terms[lacking])
        owners = tally(index, np.arange(len(senses)), np.ones(len(senses)), (len(lacking), len(senses)))
        vectors[lacking] += unit(owners @ self._profiles(senses))
        return vectors

    def _profiles(self, senses: Integers) -> Matrix:
        if self._adjacency is None:
            return self._topic_profiles[self._topic[senses]]
        edges = self._adjacency[senses].tocoo()
        # A word's other senses may be its neighbours, and its own vector would tell none from the rest.
        weights = np.where(self._term[edges.col] == self._term[senses][edges.row], 0, edges.data)
        return self._mean_vectors(
            edges.row, edges.col, weights / self._degree[senses][edges.row], len(senses)
        )

    @cached_property
    def _topic_profiles(self) -> Matrix:
        every = np.arange(len(self._topic))
        return self._mean_vectors(self._topic, every, 1 / self._counts[self._term], self._topic.max() + 1)

    def _mean_vectors(self, rows: Integers, senses: Integers, weights: NDArray, count: int) -> Matrix:
        columns = self._direction(self._term[senses])
        return unit(tally(rows, columns, weights, (count, len(self._vectors))) @ self._vectors)

    def _direction(self, terms: Integers) -> Integers:
        """Each term's row of `_vectors`."""
        return np.where(
            terms < self._embedded_count, terms, self._embedded_count + terms % _RANDOM_DIRECTIONS
        )


def _word_classes(tags: pl.Series) -> Integers:
    """A number for the nouns of any tag set, one for the verbs and one for the adjectives; else 0."""
    distinct, index = numbered(tags)
    starts = distinct.str.extract(f"^({'|'.join(_CLASSES)})")
    return starts.replace_strict(_CLASSES, default=0).to_numpy()[index]


def _main_senses(
    context: Integers, sense: Integers, strength: NDArray, profile: Integers, profiles: Matrix
) -> Integers:
    """For each candidate, the strongest of those at its place that are all but the same sense.

    A thesaurus may split one meaning, as into `bank` beside "coast" and `bank` beside "Rhine".
    """
    counts = np.bincount(context)
    one = np.repeat(np.arange(len(context)), counts[context])
    other = ranges((np.cumsum(counts) - counts)[context], counts[context])
    stronger = strength[other] > strength[one]
    one, other = one[stronger], other[stronger]
    pairs, pair = np.unique(profile[one] << 32 | profile[other], return_inverse=True)
    cosine = np.einsum("ij,ij->i", profiles[pairs >> 32], profiles[pairs & 0xFFFFFFFF])[pair]
    alike = np.flatnonzero(cosine > SAME_SENSE)
    nearest_last = alike[np.argsort(cosine[alike], kind="stable")]
    main = np.arange(len(context))
    main[one[nearest_last]] = other[nearest_last]
    while (main[main] != main).any():
        main = main[main]
    return sense[main]
