"""From counts of contexts to each word's most telling features (Biemann and Riedl 2013; thesis 4.1).

The words × features matrix may have hundreds of millions of cells. It stays on disk, in parts by feature.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel
from structured_topics.parallel import map_stream, map_tracked
from structured_topics.thesaurus.build.build_settings import SMALL_VOCABULARY, Settings
from structured_topics.thesaurus.build.context_features import Kind
from structured_topics.thesaurus.build.workspace import budget_of

FEATURES_OF_THESIS = 1000  # Both for a word, and the most words for a feature
FEATURES_TO_SMOOTH = 3000
# Words that are listed together are of one kind more surely than any others. Words nearby overlap the
# exact contexts, which overlap each other.
KIND_WEIGHTS = {
    **dict.fromkeys(Kind, 1.0),
    **{Kind.LEFT: 0.8, Kind.RIGHT: 0.8, Kind.BOTH: 0.6, Kind.BEFORE: 0.6, Kind.TWO_BEFORE: 1.2},
    **{Kind.HEAD: 1.3, Kind.DEPENDENT: 1.3, Kind.CONJUNCT: 2.5, Kind.ITEM: 2.5},
}
SMOOTHING = 0.75  # Raises the chance of rare features (Levy, Goldberg and Dagan 2015)
ENOUGH = 16  # A count above this adds no weight, or a word's main sense would drown its others.
LARGE_VOCABULARY = 5000  # From here on there are features enough to do without those of two or three words.
KINDS = len(Kind)
LEVELS = 256  # Of the histogram of a word's scores
PLACE_BITS = 33  # What the score's 31 bits leave of a cell's rank


@dataclass(frozen=True)
class Salient:
    size: int
    files: list[Path]

    def parts(self) -> Iterator[scipy.sparse.csc_array]:
        """Matrices of all words and some features."""
        for cells in map(_read, self.files):
            starts = _starts(cells).astype(np.int32)
            arrays = cells["weight"].to_numpy(), cells["entry"].to_numpy(), starts
            yield scipy.sparse.csc_array(arrays, shape=(self.size, len(starts) - 1))


def salient_features(contexts: list[Path], size: int, folder: Path, settings: Settings) -> Salient | None:
    """Each word's best features by lexicographer's mutual information, if any word has one.

    LMI = n(w, f) · log(p(w, f) / (p(w) p(f))), within a kind of feature. To be smoothed, the cells hold a
    shifted, smoothed form of the logarithm instead, in which a count weighs little.
    """
    smooth, threads = settings.similarity == "smooth", budget_of(settings).threads
    power = SMOOTHING if smooth else 1.0
    shift = 1 if smooth and size >= SMALL_VOCABULARY else 0
    least_words = 4 if smooth and size >= LARGE_VOCABULARY else 2
    most_words = settings.words_per_feature or (size if smooth else FEATURES_OF_THESIS)
    of_words, of_kinds = np.zeros((KINDS, size)), np.zeros(KINDS)
    for totals in map_stream(lambda file: _totals(*_arrays(_read(file)), size, power), contexts, threads):
        of_words += totals[0]
        of_kinds += totals[1]

    def score(file: Path) -> int:
        cells = _read(file)
        pmi = _pmi(*_arrays(cells), of_words, of_kinds, power, shift, least_words, most_words)
        cells = _among(cells.with_columns(pmi=pmi), pmi > 0)
        counts, pmi = cells["count"].to_numpy(), cells["pmi"].to_numpy()
        lmi = weights = counts * pmi
        if smooth:
            of_kind = np.array([KIND_WEIGHTS[kind] for kind in Kind]).take(cells["kind"].to_numpy())
            lmi, weights = of_kind * lmi, of_kind * pmi * np.sqrt(np.sqrt(counts.clip(max=ENOUGH)))
        scores = {"lmi": lmi.astype(np.float32), "weight": weights.astype(np.float32)}
        cells.select("entry", "opens", **scores).write_ipc(folder / file.name)
        return cells.height

    heights = map_tracked(score, contexts, threads, "Scoring features")
    files = [folder / file.name for file in contexts]
    features = settings.features or (FEATURES_TO_SMOOTH if smooth else FEATURES_OF_THESIS)
    _keep_best(dict(zip(files, np.cumsum(heights) - heights, strict=True)), size, features, threads)
    return Salient(size, files) if any(heights) else None


def _read(file: Path) -> pl.DataFrame:
    return pl.read_ipc(file.read_bytes())


def _starts(cells: pl.DataFrame) -> NDArray[np.intp]:
    """Where each feature's rows begin, and where the last one's end."""
    return np.append(np.flatnonzero(cells["opens"].to_numpy()), cells.height)


def _arrays(cells: pl.DataFrame) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    kinds, entries, counts = (cells[name].to_numpy(writable=True) for name in ("kind", "entry", "count"))
    return _starts(cells), kinds, entries, counts


def _among(cells: pl.DataFrame, kept: NDArray[np.bool_]) -> pl.DataFrame:
    feature = pl.col("opens")
    numbered = cells.with_columns(feature.cum_sum()).filter(kept)
    return numbered.with_columns(feature.ne_missing(feature.shift()))


@kernel()
def _frequency(counts: NDArray[np.uint32], power: float) -> float:
    """Of a feature. In whole 256ths, so that a sum of them does not depend on the parts."""
    total = counts.sum()
    return 256.0 if total == 1 else np.round(256 * total**power)


@kernel()
def _totals(
    starts: NDArray, kinds: NDArray, entries: NDArray, counts: NDArray, size: int, power: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each kind: the count of each word, and the frequency of all features."""
    of_words, of_kinds = np.zeros((KINDS, size)), np.zeros(KINDS)
    for cell in range(len(counts)):
        of_words[kinds[cell], entries[cell]] += counts[cell]
    for feature in range(len(starts) - 1):
        start, stop = starts[feature], starts[feature + 1]
        of_kinds[kinds[start]] += _frequency(counts[start:stop], power)
    return of_words, of_kinds


@kernel()
def _pmi(
    starts: NDArray,
    kinds: NDArray,
    entries: NDArray,
    counts: NDArray,
    of_words: NDArray[np.float64],
    of_kinds: NDArray[np.float64],
    power: float,
    shift: int,
    least_words: int,
    most_words: int,
) -> NDArray[np.float64]:
    """Shifted pointwise mutual information, or 0 for a feature that is above 0 for too few or many words."""
    pmi = np.zeros(len(counts))
    for feature in range(len(starts) - 1):
        start, stop = starts[feature], starts[feature + 1]
        if stop - start < least_words:
            continue
        kind, sharers = kinds[start], 0
        chance = _frequency(counts[start:stop], power) / of_kinds[kind]
        for cell in range(start, stop):
            pmi[cell] = np.log(counts[cell] / (of_words[kind, entries[cell]] * chance)) - shift
            sharers += pmi[cell] > 0
        if not least_words <= sharers <= most_words:
            pmi[start:stop] = 0
    return pmi


def _keep_best(places: dict[Path, int], size: int, features: int, threads: int) -> None:
    """Leave so many cells of each word in the files. `places` tells how many cells come before each file.

    A histogram tells the level at which a word's quota runs out, so only that level's cells are sorted.
    """

    def ranked(file: Path) -> tuple[pl.DataFrame, NDArray, NDArray]:
        """Positive floats are ordered as their bits are. The earlier cell wins a tie."""
        cells = _read(file)
        first = 2**PLACE_BITS - 1 - int(places[file])
        lateness = np.arange(first, first - cells.height, -1).view(np.uint64)
        scores = cells["lmi"].to_numpy().view(np.uint32).astype(np.uint64)
        return cells, cells["entry"].to_numpy(writable=True), scores << PLACE_BITS | lateness

    histogram = np.zeros((size, LEVELS), np.int32)
    for _, words, ranks in map_stream(ranked, places, threads):
        _add_levels(words, ranks, histogram)
    at_most = np.cumsum(histogram, axis=1, out=histogram)
    surplus = at_most[:, -1] - features
    last_level = np.where(surplus > 0, (at_most <= surplus[:, None]).sum(axis=1), -1)
    lost_below = np.where(last_level > 0, at_most[np.arange(size), last_level - 1], 0)
    del histogram, at_most

    def undecided(file: Path) -> pl.DataFrame:
        _, words, ranks = ranked(file)
        return pl.DataFrame({"word": words, "rank": ranks}).filter(_at_level(words, ranks, last_level))

    border = pl.concat(map_stream(undecided, places, threads)).sort("word", "rank")
    crowded, least = np.flatnonzero(surplus > 0), np.zeros(size, np.uint64)
    firsts = np.searchsorted(border["word"].to_numpy(), crowded)
    least[crowded] = border["rank"].to_numpy()[firsts + (surplus - lost_below)[crowded]]

    def prune(file: Path) -> None:
        cells, words, ranks = ranked(file)
        _among(cells.drop("lmi"), ranks >= least.take(words)).write_ipc(file)

    map_tracked(prune, places, threads, "Choosing features")


@kernel()
def _level(rank: np.uint64) -> int:
    """Eight levels for each doubling of the score, from 2⁻⁸ on."""
    return min(max(int(rank >> np.uint64(PLACE_BITS + 20)) - 8 * (127 - 8), 0), LEVELS - 1)


@kernel()
def _add_levels(words: NDArray[np.int32], ranks: NDArray[np.uint64], histogram: NDArray[np.int32]) -> None:
    for cell, word in enumerate(words):
        histogram[word, _level(ranks[cell])] += 1


@kernel()
def _at_level(words: NDArray[np.int32], ranks: NDArray[np.uint64], levels: NDArray) -> NDArray[np.bool_]:
    found = np.empty(len(words), np.bool_)
    for cell, word in enumerate(words):
        found[cell] = _level(ranks[cell]) == levels[word]
    return found
