"""Word sense induction on SemEval-2010. Words are tagged once, and the many LDA jobs import little."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from structured_topics.wsi.lda import Topics


def tag(test: Path, training: list[Path], words: list[str], contexts: Path, documents: Path) -> None:
    """Tag the test contexts. Write the nouns that each word's topics are learnt from, a line a context."""
    import polars as pl

    from structured_topics.files.streams import write_lines
    from structured_topics.files.tables import write_parquet
    from structured_topics.wsi.contexts import read_contexts
    from structured_topics.wsi.targets import tagged_words, training_documents

    wanted = pl.col("word").is_in(words)
    tagged = tagged_words(read_contexts(test).filter(wanted))
    extra = read_contexts(*training).filter(wanted)
    for own in tagged:
        word = own["word"][0]
        write_lines(documents / f"{word}.txt", training_documents(own, extra).list.join(" "))
    write_parquet(pl.concat(tagged), contexts, trained=sorted(set(extra["word"])))


def lda(documents: Path, word: str, topics: int, seed: int, model: Path) -> None:
    import numpy as np
    import tomotopy  # noqa: F401  # Its import is no part of the time below.

    from structured_topics.files.streams import written
    from structured_topics.wsi.lda import train_topics

    lines = (documents / f"{word}.txt").read_text(encoding="utf-8").splitlines()
    nouns = [line.split() for line in lines]
    start = time.process_time()
    trained = train_topics(nouns, topics, seed)
    print(f"tomotopy: {time.process_time() - start:.3f} s of CPU time")
    with written(model) as partial:
        np.savez(partial, words=" ".join(trained.words), probabilities=trained.probabilities)


def paper(contexts: Path, models: list[Path], topics: list[int], seed: int, systems: list[Path]) -> None:
    """A key for each number of topics. One job makes all, as each takes little longer than the imports."""
    import polars as pl

    from structured_topics.files.tables import read_parquet
    from structured_topics.wsi.grouping import by_k_means, nearest
    from structured_topics.wsi.scores import as_key, write_key
    from structured_topics.wsi.word_senses import wordnet_senses

    words = read_parquet(contexts).select("word", "id", "nouns").partition_by("word", as_dict=True)
    senses = {word: wordnet_senses(word) for (word,) in words}
    for count, path in zip(topics, systems, strict=True):
        keys = []
        for (word,), own in words.items():
            points = _topics(models, count, word).signatures(own["nouns"].to_list())
            keys.append(as_key(own, nearest(points, by_k_means(points, senses[word], seed))))
        write_key(pl.concat(keys), path)


def encode(contexts: Path, encoder: str, encoded: Path) -> None:
    import polars as pl

    from structured_topics.files.tables import read_parquet, write_parquet
    from structured_topics.wsi.encoder import full_name, load_encoder

    loaded = load_encoder(name := full_name(encoder))
    words = loaded.add_substitutes(loaded.add_encodings(read_parquet(contexts).partition_by("word")))
    write_parquet(pl.concat(words), encoded, encoder=name, checksum=loaded.checksum)


def induce(contexts: Path, models: list[Path], topics: int, seed: int, key: Path) -> None:
    """The whole output of `encoder` if the contexts are encoded, and else of `auto`."""
    from structured_topics.files.outputs import OutputFolder
    from structured_topics.files.tables import parquet_metadata, read_parquet
    from structured_topics.wsi.model import Settings, fit
    from structured_topics.wsi.output import KIND, file_names, write_folder

    tagged, metadata = read_parquet(contexts), parquet_metadata(contexts)
    encoder = metadata.get("encoder")
    settings = Settings("encoder" if encoder else "auto", topics, seed=seed, encoder=encoder)
    words = ((own, _topics(models, topics, own["word"][0])) for own in tagged.partition_by("word"))
    model, found = fit(words, settings, metadata.get("checksum"))
    # Snakemake has removed the other outputs. It is not given the diagrams' folder, which it would empty.
    write_folder(model, found, tagged, OutputFolder(key.parent, KIND, recognised=file_names(model.words)))


def tables(systems: list[Path], gold: Path, contexts: Path, seed: int, table: Path, halves: Path) -> None:
    import polars as pl

    from structured_topics.experiments import wsi as comparison
    from structured_topics.files.tables import parquet_metadata, write_table
    from structured_topics.wsi.scores import read_key

    keys = {key.parent.name: read_key(key) for key in systems}
    whole = read_key(gold)
    chosen = whole.filter(pl.col("word").is_in(keys["auto"]["word"].implode()))
    keys |= comparison.baselines(chosen, seed)
    write_table(comparison.table_one(keys, chosen, parquet_metadata(contexts)["trained"]), table)
    write_table(comparison.halves(keys, chosen, comparison.tuning_half(whole)), halves)


def _topics(models: list[Path], count: int, word: str) -> "Topics":
    import numpy as np

    from structured_topics.wsi.lda import Topics

    with np.load(
        next(path for path in models if (path.parent.name, path.stem) == (str(count), word))
    ) as arrays:
        return Topics(arrays["words"].item().split(), arrays["probabilities"])
