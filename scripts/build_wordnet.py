"""Rebuild resources/wordnet/ and resources/first-names/ from NLTK's copies of their sources.

python -m nltk.downloader wordnet names
python scripts/build_wordnet.py
"""

from collections import Counter

import polars as pl
from nltk.corpus import names, wordnet
from nltk.corpus.reader import Synset

from structured_topics.bundle import bundled
from structured_topics.files.streams import write_text, written
from structured_topics.lexicon.wordnet import FOLDER
from structured_topics.text.spelling import folded

INDEXES = {"n": "index.noun", "v": "index.verb", "a": "index.adj", "r": "index.adv"}


def senses(index: str) -> pl.DataFrame:
    # The index is read as it is: `wordnet.synsets` would add the senses of "glass" to those of "glasses".
    lines = (line.split() for line in wordnet.open(index).read().splitlines() if not line.startswith(" "))
    rows = [
        (lemma, rank, int(offset))
        for lemma, _, count, *fields in lines
        for rank, offset in enumerate(fields[-int(count) :], start=1)
    ]
    table = pl.DataFrame(rows, {"lemma": pl.String, "rank": pl.UInt8, "offset": pl.Int32}, orient="row")
    return table.with_columns(folded(pl.col("lemma"))).sort("lemma", "rank")


def usage(nouns: list[Synset]) -> pl.DataFrame:
    """Whether a lemma has a capital in a synset, and how often the tagged texts use it in that sense."""
    uses = {
        key: int(count) for key, _, count in map(str.split, wordnet.open("cntlist.rev").read().splitlines())
    }
    rows = [
        (lemma.name(), noun.offset(), lemma.name() != lemma.name().lower(), uses.get(lemma.key(), 0))
        for noun in nouns
        for lemma in noun.lemmas()
    ]
    schema = {"lemma": pl.String, "offset": pl.Int32, "capital": pl.Boolean, "uses": pl.UInt16}
    table = pl.DataFrame(rows, schema, orient="row")
    return table.group_by(folded(pl.col("lemma")), "offset").agg(pl.col("capital").all(), pl.max("uses"))


def parents_of(synset: Synset) -> list[Synset]:
    return synset.hypernyms() + synset.instance_hypernyms()


def parents(nouns: list[Synset]) -> pl.DataFrame:
    rows = [(noun.offset(), parent.offset()) for noun in nouns for parent in parents_of(noun)]
    return pl.DataFrame(sorted(rows), {"offset": pl.Int32, "parent": pl.Int32}, orient="row")


def ancestors(nouns: list[Synset]) -> pl.DataFrame:
    """How far each hypernym is from a parent's children. A row a leaf would take five times the room."""
    rows = [
        (parent.offset(), above.offset(), distance + 1)
        for parent in {parent for noun in nouns for parent in parents_of(noun)}
        for above, distance in parent.hypernym_distances()
    ]
    paths = pl.DataFrame(rows, {"parent": pl.Int32, "hypernym": pl.Int32, "steps": pl.UInt8}, orient="row")
    return paths.group_by("parent", "hypernym").agg(pl.min("steps")).sort("parent", "steps", "hypernym")


def classes(nouns: list[Synset]) -> pl.DataFrame:
    """The synsets that are something's hypernym, since only they can be labels."""
    sizes = Counter(above for noun in nouns for above in noun.closure(parents_of))
    rows = [(s.offset(), s.lemma_names()[0].replace("_", " "), s.min_depth(), sizes[s]) for s in sizes]
    schema = {"hypernym": pl.Int32, "name": pl.String, "depth": pl.Int8, "size": pl.Int32}
    return pl.DataFrame(sorted(rows), schema, orient="row")


def plurals(lemmas: pl.Series) -> pl.DataFrame:
    """Irregular plurals, each with the first of its singulars that is a noun: "leaves" is of "leaf"."""
    lines = map(str.split, wordnet.open("noun.exc").read().splitlines())
    rows = [(plural, singular) for plural, *singulars in lines for singular in singulars]
    table = pl.DataFrame(rows, ["plural", "singular"], orient="row").select(folded(pl.all()))
    nouns = table.filter(pl.col("singular").is_in(lemmas.implode()))
    return nouns.unique("plural", keep="first", maintain_order=True)


def main() -> None:
    if wordnet.get_version() != "3.0":
        raise SystemExit(f"NLTK found WordNet {wordnet.get_version()}, whose offsets are not those of 3.0")
    nouns = list(wordnet.all_synsets("n"))
    tables = {f"senses-{pos}": senses(index) for pos, index in INDEXES.items()}
    tables["senses-n"] = tables["senses-n"].join(usage(nouns), on=["lemma", "offset"], maintain_order="left")
    tables |= {table.__name__: table(nouns) for table in (parents, ancestors, classes)}
    tables["plurals"] = plurals(tables["senses-n"]["lemma"])
    for name, table in tables.items():
        with written(FOLDER / f"{name}.parquet") as partial:
            table.write_parquet(partial, compression_level=22, statistics=False)
    write_text(FOLDER / "LICENSE", wordnet.license())
    first_names = sorted({name.strip() for name in names.words()})
    write_text(bundled("resources/first-names") / "names.txt", "\n".join(first_names) + "\n")
    write_text(bundled("resources/first-names") / "README", names.readme())


if __name__ == "__main__":
    main()
