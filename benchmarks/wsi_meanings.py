"""Whether sense induction keeps words of one meaning whole, and splits pseudo-words that are made of two.

The words are model-chosen, and no setting was chosen on them. `--quick` leaves out the method `encoder`.
"""

import lzma
from collections.abc import Iterator

import polars as pl
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.harness import DATA, Result
from structured_topics.wsi.contexts import contexts_of
from structured_topics.wsi.model import induce

WORDS = [
    *("week", "sodium", "trumpet", "tomato", "university", "aircraft", "historian", "hurricane"),
    *("decade", "calcium", "brother", "village", "vaccine", "restaurant", "galaxy", "newspaper"),
    *("coal", "soldier", "opera", "protein"),
]
CONTEXTS = {"auto": 200, "encoder": 40}  # A word
SENTENCE_END = r"([a-z0-9)][.?!]) ([A-Z])"


def run(quick: bool) -> Iterator[Result]:
    found = sentences()
    for method in ["auto"] if quick else CONTEXTS:
        size, half = CONTEXTS[method], CONTEXTS[method] // 2
        single = [contexts_of(f"{word}.n", found[word][:size]) for word in WORDS]
        # The second word's sentences get the first word in its place.
        pairs = dict(zip(WORDS[::2], WORDS[1::2], strict=True))
        double = [
            contexts_of(word, [*found[word][:half], *found[other][:half].str.replace_all(other, word)])
            for word, other in pairs.items()
        ]
        model, key = induce(pl.concat([*single, *double]), method=method, topics=2)

        data = f"Wikipedia, up to {size} sentences a word"
        split = [word for word in WORDS if len(model.words[f"{word}.n"].senses) > 1]
        note = f"split: {', '.join(split)}"
        yield Result(
            f"{method}: words kept whole", data, len(WORDS) - len(split), f"of {len(WORDS)}", note=note
        )
        scores = [
            adjusted_mutual_info_score([place >= half for place in range(own.height)], own["sense"])
            for own in (key.filter(word=word) for word in pairs)
        ]
        count = sum(len(model.words[word].senses) > 1 for word in pairs)
        note = f"mean AMI with the two words {sum(scores) / len(scores):.2f}"
        yield Result(f"{method}: pseudo-words split", data, count, f"of {len(pairs)}", note=note)


def sentences() -> dict[str, pl.Series]:
    """Each word's sentences, shuffled."""
    packed = (DATA / "corpora/enwiki-2015.tsv.xz").read_bytes()
    table = pl.read_csv(lzma.decompress(packed), separator="\t", quote_char=None, infer_schema=False)
    cut = table["paragraph"].str.replace_all(SENTENCE_END, "$1\n$2").str.split("\n").explode()
    cut = cut.filter(cut.str.contains_any(WORDS) & (cut.str.len_chars() < 400))
    return {word: cut.filter(cut.str.contains(rf" {word}s?[ ,.]")).shuffle(seed=0) for word in WORDS}
