"""Topics of documents against LDA and NMF: coherence, diversity, time, and agreement with known classes."""

import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.metrics import adjusted_mutual_info_score

from structured_topics.documents.topic_merging import npmi
from structured_topics.documents.word_weights import Sparse, columns_of, count_words
from structured_topics.documents.words import content_lemmas, read_words
from structured_topics.model.fit import fit
from structured_topics.parallel import thread_count
from structured_topics.progress import track
from structured_topics.reporting.table import SPREAD, Style, Table
from structured_topics.text.languages import guess_language, sampled_tokens
from structured_topics.text.lemmas import lemmas

DEFAULT_TOPICS = (10, 20)
TOP_WORDS = 10
LDA_ITERATIONS = 500
OURS = "structured-topics"


@dataclass(frozen=True)
class Outcome:
    first_topics: NDArray[np.integer]  # Of each document, or -1
    words: list[list[str]]  # Of each topic, the best first


System = Callable[[pl.Series, int, int], Outcome]  # Of texts, a number of topics and a seed


def structured_topics(texts: pl.Series, topics: int | None, seed: int) -> Outcome:
    model = fit(texts, topics=topics, seed=seed)
    return Outcome(model.documents["topic"].to_numpy(), model.topic_table["words"].to_list())


def lda(texts: pl.Series, topics: int, seed: int) -> Outcome:
    """tomotopy's collapsed Gibbs sampler, with its default priors."""
    import tomotopy

    counts, vocabulary = _bags_of_words(texts)
    model, filled = tomotopy.LDAModel(k=topics, seed=seed), np.flatnonzero(np.diff(counts.indptr))
    for row in filled:
        cells = slice(counts.indptr[row], counts.indptr[row + 1])
        model.add_doc(vocabulary[counts.indices[cells]].repeat(counts.data[cells].astype(int)).tolist())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # That the result depends on the number of workers
        model.train(LDA_ITERATIONS, workers=thread_count())
    first = np.full(len(texts), -1)
    first[filled] = [np.argmax(document.get_topic_dist()) for document in model.docs]
    return Outcome(
        first, [[word for word, _ in model.get_topic_words(topic, TOP_WORDS)] for topic in range(topics)]
    )


def nmf(texts: pl.Series, topics: int, seed: int) -> Outcome:
    """scikit-learn's, on sublinear TF-IDF."""
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfTransformer

    counts, vocabulary = _bags_of_words(texts)
    model = NMF(topics, random_state=seed, max_iter=500)
    weights = model.fit_transform(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    first = np.where(weights.any(axis=1), weights.argmax(axis=1), -1)
    return Outcome(first, vocabulary[np.argsort(-model.components_, axis=1)[:, :TOP_WORDS]].tolist())


SYSTEMS: dict[str, System] = {OURS: structured_topics, "LDA": lda, "NMF": nmf}


def compare(
    texts: pl.Series,
    classes: pl.Series | None,
    topics: Sequence[int],
    seeds: Iterable[int],
    systems: Mapping[str, System] = SYSTEMS,
) -> pl.DataFrame:
    """A row a run. Without numbers of `topics`, each system is asked for as many as there are classes."""
    judge, rows = Judge(texts, classes), []
    counts = topics or ([judge.class_count] if judge.class_count > 1 else DEFAULT_TOPICS)
    runs = list(product(counts, systems, seeds))
    for count, name, seed in track(runs, "Fitting", len(runs)):
        start, cpu_start = time.perf_counter(), time.process_time()
        outcome = systems[name](texts, count, seed)
        took = {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu_start}
        rows.append({"topics": count, "system": name, "seed": seed, **judge.scores(outcome), **took})
    return pl.DataFrame(rows)


class Judge:
    """Scores any system's topics against one collection. Words are compared as lemmas."""

    def __init__(self, texts: pl.Series, classes: pl.Series | None) -> None:
        self._language, words = guess_language(sampled_tokens(texts)), read_words(texts.fill_null(""))
        found = lemmas(words.spellings, self._language)
        self._vocabulary = found.unique().sort()
        columns = columns_of(found, self._vocabulary)[words.spelling]
        self._holders = (count_words(words.text, columns, (len(texts), len(self._vocabulary))) > 0).tocsc()
        # A system may show a word in any case, on which a German lemma depends.
        forms = pl.DataFrame({"form": words.spellings.str.to_lowercase(), "lemma": found})
        forms = forms.with_columns(uses=np.bincount(words.spelling, minlength=len(found))).sort(
            "uses", "lemma"
        )
        self._lemma_of = dict(forms.select("form", "lemma").rows())
        self._filled = (texts.fill_null("").str.strip_chars() != "").to_numpy()
        self._classes = None if classes is None else classes.cast(pl.String).replace("", None)

    @property
    def class_count(self) -> int:
        return 0 if self._classes is None else self._classes.drop_nulls().n_unique()

    def scores(self, outcome: Outcome) -> dict[str, float]:
        lists = [[self._lemma(word) for word in words[:TOP_WORDS]] for words in outcome.words]
        listed = [word for words in lists for word in words]
        found = {
            "npmi": float(np.mean([self._npmi(words) for words in lists if len(words) > 1] or np.nan)),
            "diversity": len(set(listed)) / len(listed),
            "unassigned": float(np.mean(outcome.first_topics[self._filled] < 0)),
        }
        if self._classes is None:
            return found
        known = self._classes.is_not_null().to_numpy()
        return {
            "ami": adjusted_mutual_info_score(self._classes.filter(known), outcome.first_topics[known])
        } | found

    def _lemma(self, word: str) -> str:
        return self._lemma_of.get(word.lower(), word.lower())

    def _npmi(self, words: list[str]) -> float:
        """The mean over pairs of words, by the documents that have both; -1 for a pair that never meets."""
        columns = columns_of(pl.Series(words), self._vocabulary)
        holders = self._holders[:, columns].astype(np.float32) * (columns >= 0)
        return float(npmi(holders, holders)[np.triu_indices(len(words), 1)].mean())


def comparison_table(runs: pl.DataFrame, documents: int) -> Table:
    """The mean of each system's seeds, with their standard deviation."""
    styles = {
        "ami": Style("AMI", ".3f", "highest"),
        "npmi": Style("NPMI", ".3f", "highest"),
        "diversity": Style("Diversity", ".2f", "highest"),
        "unassigned": Style("Unassigned", ".1%"),
        "seconds": Style("Seconds", ".1f", "lowest"),
    }
    figures = [name for name in styles if name in runs.columns]
    spreads = [pl.std(name).alias(name + SPREAD) for name in figures if name in ("ami", "npmi")]
    rows = runs.group_by("topics", "system", maintain_order=True).agg(pl.mean(*figures), *spreads)
    notes = [
        f"Means and standard deviations over {runs['seed'].n_unique()} seed(s).",
        f"NPMI and diversity are those of each topic's first {TOP_WORDS} words.",
        *(["AMI compares each document's first topic with its class."] if "ami" in figures else []),
        f"LDA is tomotopy's with {LDA_ITERATIONS} iterations, and NMF scikit-learn's on sublinear TF-IDF.",
        "All systems have the same lemmas and stop words, and times include finding those.",
    ]
    return Table("comparison", f"Topics of {documents:,} documents", rows, notes, styles, groups=["topics"])


def _bags_of_words(texts: pl.Series) -> tuple[Sparse, NDArray[np.object_]]:
    """Counts of the lemmas that are no stop words, and that two to half of the documents have."""
    words = read_words(texts.fill_null(""))
    found = content_lemmas(words.spellings, guess_language(sampled_tokens(texts)), ())
    vocabulary = found.drop_nulls().unique().sort()
    counts = count_words(
        words.text, columns_of(found, vocabulary)[words.spelling], (len(texts), len(vocabulary))
    )
    spread = np.bincount(counts.indices, minlength=len(vocabulary))
    kept = (spread > 1) & (2 * spread <= len(texts))
    return counts[:, kept], vocabulary.to_numpy()[kept]
