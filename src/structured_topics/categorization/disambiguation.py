"""Which of its senses a word has in a text: the one whose profile is nearest to the words around it.

Nothing is learnt from the texts, so a text's answer does not depend on the others.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from structured_topics.categorization.categorizer import listed_texts
from structured_topics.categorization.index import map_batches
from structured_topics.categorization.profiles import Profiles
from structured_topics.categorization.uses import SenseUses
from structured_topics.categorization.vocabulary import Found, split
from structured_topics.errors import InputError, excerpt
from structured_topics.runs import ranges
from structured_topics.text.tagger import TAGS, tag_tokens
from structured_topics.text.tokens import Integers, Tokens, as_series, numbered
from structured_topics.text.vectors import Matrix

PRIOR = 0.3  # The weight of the logarithm of a sense's degree, beside its fit in standard deviations
SAME_SENSE = 0.75  # Contexts cannot tell two senses apart whose neighbours have a higher cosine.
CENTRING = 0.2  # So much of a word's mean use is taken from a context, since it favours the commonest sense.
TEMPERATURE = 1.5

_CHARACTERS_AT_ONCE = 1 << 20
_PAIRS_AT_ONCE = 512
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
        self._profiles, self._is_english = Profiles(senses, adjacency, language), language == "en"
        self._uses = SenseUses(self._profiles, self._is_english)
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
        _, senses = self._profiles.senses_of(np.array([self._row_of(word)]))
        words = self._senses["word"].cast(pl.String)
        lists = [
            words.gather(self._profiles.neighbours(sense)).unique(maintain_order=True)[:neighbours]
            for sense in senses
        ]
        return self._senses[senses].with_columns(neighbours=pl.Series(lists, dtype=pl.List(pl.String)))

    def _row_of(self, word: str) -> int:
        if not self._profiles.sense_counts[term := self._profiles.vocabulary.row_of(word)]:
            raise InputError(f"the model has no word {excerpt(word)}")
        return term

    def _batch(self, texts: list[str], wanted: int | None) -> pl.DataFrame:
        tokens = split(texts)
        found = self._profiles.vocabulary.find(texts, tokens, only_phrase=wanted)
        is_asked = self._profiles.sense_counts[found.term] > 0 if wanted is None else found.term == wanted
        places = np.flatnonzero(is_asked)
        # From here on, arrays have an item for each candidate: a place in `found` with one of its senses.
        index, sense = self._profiles.senses_of(found.term[places])
        place, sense = self._eligible(tokens, found, places[index], sense, strict=wanted is None)
        fit, meaning = np.zeros(len(place)), sense.copy()
        if len(rivals := np.flatnonzero(np.bincount(place)[place] > 1)):
            fit[rivals], meaning[rivals] = self._fits(found, place[rivals], sense[rivals])

        candidates = pl.DataFrame(
            {"place": place, "meaning": meaning, "fit": fit + PRIOR * np.log(self._profiles.degree[sense])}
        )
        odds = ((pl.col("fit") - pl.max("fit")) / TEMPERATURE).exp()
        winner = pl.col("meaning").get(pl.col("fit").arg_max())
        chosen = candidates.group_by("place", maintain_order=True).agg(
            winner, score=odds.filter(pl.col("meaning") == winner).sum() / odds.sum()
        )
        words = found.tokens[chosen["place"].to_numpy()]
        spans = pl.DataFrame({"text": words.text, "start": words.start, "end": words.end})
        return spans.hstack(self._senses[chosen["meaning"]]).with_columns(chosen["score"].cast(pl.Float32))

    def _eligible(
        self, tokens: Tokens, found: Found, place: Integers, sense: Integers, strict: bool
    ) -> tuple[Integers, Integers]:
        """The candidates that agree best with their word's number, class and case."""
        if not self._is_english:
            return place, sense
        words, capitalised, spellings = (
            found.tokens[place],
            found.capitalised[place],
            as_series(tokens.spellings),
        )
        tags, opens = tag_tokens(tokens)
        first, last = (
            np.searchsorted(tokens.text << 32 | tokens.start, words.text << 32 | offset, "right") - 1
            for offset in (words.start, words.end - 1)
        )
        capitals = np.bincount(tokens.text, spellings.str.contains(r"\p{Lu}").to_numpy()[tokens.spelling])
        # A capital that opens a sentence tells nothing, and nor does the lack of one in a text that has none.
        is_name = (tags[last] == TAGS.index("NP")) & ~opens[last]
        wrong_case = (
            (capitals[words.text] > 0) & (~capitalised | is_name) & (capitalised != self._capitalised[sense])
        )
        wrong_number = (
            self._plural[sense] & ~spellings.str.contains(r"[sS]\.?$").to_numpy()[tokens.spelling[last]]
        )
        wanted = self._class[sense]
        wrong_class = (wanted > 0) & (wanted != _word_classes(pl.Series(TAGS))[tags[last]]) & (first == last)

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
        contexts, uses = self._profiles.of_contexts(found, places), self._uses
        uses.learn(found.term[places])
        fit = _products(contexts, context, uses.expected, sense)
        fit -= CENTRING * np.linalg.norm(contexts, axis=1)[context] * uses.usual_fit[sense]
        return fit, _main_senses(context, sense, self._profiles.degree[sense], uses.neighbours)


def _products(left: Matrix, left_rows: Integers, right: Matrix, right_rows: Integers) -> Matrix:
    """The dot products of pairs of rows, so few at once that their copies stay in the processor's cache."""
    parts = (slice(first, first + _PAIRS_AT_ONCE) for first in range(0, len(left_rows) + 1, _PAIRS_AT_ONCE))
    return np.concatenate(
        [np.einsum("ij,ij->i", left[left_rows[part]], right[right_rows[part]]) for part in parts]
    )


def _word_classes(tags: pl.Series) -> Integers:
    """A number for the nouns of any tag set, one for the verbs and one for the adjectives; else 0."""
    distinct, index = numbered(tags)
    starts = distinct.str.extract(f"^({'|'.join(_CLASSES)})")
    return starts.replace_strict(_CLASSES, default=0).to_numpy()[index]


def _main_senses(context: Integers, sense: Integers, strength: NDArray, neighbours: Matrix) -> Integers:
    """For each candidate, the strongest of those at its place that are all but the same sense.

    A thesaurus may split one meaning, as into `bank` beside "coast" and `bank` beside "Rhine".
    """
    counts = np.bincount(context)
    one = np.repeat(np.arange(len(context)), counts[context])
    other = ranges((np.cumsum(counts) - counts)[context], counts[context])
    stronger = strength[other] > strength[one]
    one, other = one[stronger], other[stronger]
    pairs, pair = np.unique(sense[one] << 32 | sense[other], return_inverse=True)
    cosine = _products(neighbours, pairs >> 32, neighbours, pairs & 0xFFFFFFFF)[pair]
    alike = np.flatnonzero(cosine > SAME_SENSE)
    nearest_last = alike[np.argsort(cosine[alike], kind="stable")]
    main = np.arange(len(context))
    main[one[nearest_last]] = other[nearest_last]
    while (main[main] != main).any():
        main = main[main]
    return sense[main]
