"""The tagger's accuracy and speed beside those of libraries, on two tagged corpora from NLTK's data.

python -m nltk.downloader treebank masc_tagged averaged_perceptron_tagger_eng
"""

import sys
import time
from collections.abc import Callable, Iterator
from itertools import accumulate, chain

import numpy as np
import polars as pl
from nltk.corpus import masc_tagged, treebank
from nltk.tag import PerceptronTagger

from benchmarks.harness import Result
from structured_topics.text.tagger import NOUNS, coarse_tag, tag

Sentences = list[list[str]]


def run(quick: bool) -> Iterator[Result]:
    try:
        peer = PerceptronTagger()
        # The rules were written with the errors in the other half of MASC's files at hand.
        unseen = sorted(name for name in masc_tagged.fileids() if name.startswith("written/"))[1::2]
        corpora = {
            "Penn Treebank sample": treebank.tagged_sents(),
            "MASC, half": masc_tagged.tagged_sents(unseen),
        }
    except LookupError:
        print(f"Skipped: NLTK's data is missing.\n{__doc__}", file=sys.stderr)
        return

    def perceptron(sentences: Sentences) -> list[str]:
        return [coarse_tag(penn) for words in sentences for _, penn in peer.tag(words)]

    for name, corpus in corpora.items():
        # The Treebank has traces and names of brackets, such as -NONE- and -LRB-, that no text shows.
        tagged = [[pair for pair in pairs if pair[0] and pair[1] and pair[1][0] != "-"] for pairs in corpus]
        tagged = tagged[:: 10 if quick else 1]
        sentences = [[word for word, _ in pairs] for pairs in tagged]
        gold = [coarse_tag(penn) for pairs in tagged for _, penn in pairs]
        ours, theirs = figures(our_tags, sentences, gold), figures(perceptron, sentences, gold)
        for step, unit in {"tags right": "%", "nouns, F1": "%", "CPU time": "s"}.items():
            yield Result(step, f"{name}, {len(gold):,} tokens", ours[step], unit, "NLTK", theirs[step])


def our_tags(sentences: Sentences) -> list[str]:
    """Our tokens are not always the corpus's, so each of its tokens takes the tag at its last character."""
    pieces = [[word if word == "n't" else f" {word}" for word in words] for words in sentences]
    found = tag(list(map("".join, pieces)))
    ends = [text << 32 | end for text, words in enumerate(pieces) for end in accumulate(map(len, words))]
    text, start = found["text", "start"].to_numpy().T
    return found["pos"].gather(np.searchsorted(text << 32 | start, ends) - 1).to_list()


def figures(
    tagger: Callable[[Sentences], list[str]], sentences: Sentences, gold: list[str]
) -> dict[str, float]:
    """Of the tokens that have letters, apart from "n't", which is no token of ours."""
    start = time.process_time()
    found = tagger(sentences)
    seconds = time.process_time() - start
    word = pl.col("word")
    tokens = pl.DataFrame({"word": list(chain(*sentences)), "found": found, "gold": gold})
    words = tokens.filter(word.str.contains("[A-Za-z]"), word != "n't")
    said, meant = (words[column].is_in(NOUNS) for column in ("found", "gold"))
    return {
        "tags right": 100 * np.mean((words["found"] == words["gold"]).to_numpy()),
        "nouns, F1": 200 * (said & meant).sum() / (said.sum() + meant.sum()),
        "CPU time": seconds,
    }
