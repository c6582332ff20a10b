"""Topics of documents against LDA, NMF and BERTopic on five labelled collections, and a million short texts.

`python -m benchmarks documents` runs all but BERTopic. Run this module with `--help` for a choice.
"""

import argparse
import sys
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.harness import DATA, Result, in_subprocess
from structured_topics.experiments.documents import OURS, SYSTEMS, Outcome, compare, structured_topics
from structured_topics.model.collection import gathered
from structured_topics.parallel import thread_count
from structured_topics.text.documents import read_documents

COLLECTIONS = ("bbc", "agnews", "stackoverflow", "medical", "german")
ENCODER = "Xenova/all-MiniLM-L6-v2"
UNTOLD = "ours-auto"  # It is not told the number of topics.


def collection(name: str) -> pl.DataFrame:
    """`class, text`"""
    if name != "bbc":
        return gathered(read_documents(DATA / f"documents/{name}.csv.xz")).select("class", "text")
    with tarfile.open(DATA / "documents/bbc.tar.xz") as archive:  # One article is not in UTF-8.
        files = {
            file.name: archive.extractfile(file).read() for file in archive if file.name.endswith(".txt")
        }
    rows = [(Path(name).parent.name, files[name].decode(errors="replace")) for name in sorted(files)]
    return pl.DataFrame(rows, ["class", "text"], orient="row")


def embeddings(texts: list[str]) -> np.ndarray:
    """What sentence-transformers gives, through ONNX, which needs no PyTorch."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.enable_truncation(256)
    tokenizer.enable_padding()
    order, vectors = np.argsort(list(map(len, texts))), np.zeros((len(texts), 384), np.float32)
    for start in range(0, len(texts), 32):
        batch = order[start : start + 32]
        encoded = tokenizer.encode_batch([texts[row] for row in batch])
        ids, mask = (
            np.array([text.ids for text in encoded]),
            np.array([text.attention_mask for text in encoded]),
        )
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors[batch] = (states * mask[..., None]).sum(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def bertopic(texts: pl.Series, topics: int, seed: int) -> Outcome:
    """With its defaults and a seed. Its number of topics includes the outliers."""
    from bertopic import BERTopic
    from umap import UMAP

    reduction = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=seed)
    model = BERTopic(language=None, nr_topics=topics + 1, umap_model=reduction)
    first, _ = model.fit_transform(texts.to_list(), embeddings(texts.to_list()))
    words = [[word for word, _ in words] for topic, words in model.get_topics().items() if topic >= 0]
    return Outcome(np.array(first), words)


CHOICES = SYSTEMS | {
    UNTOLD: lambda texts, _, seed: structured_topics(texts, None, seed),
    "BERTopic": bertopic,
}


def measure(names: Sequence[str], systems: Sequence[str], seeds: int) -> pl.DataFrame:
    """The mean of the seeds for each collection and system."""
    runs = []
    for name in names:
        table, chosen = collection(name), {system: CHOICES[system] for system in systems}
        runs.append(
            compare(table["text"], table["class"], [], range(seeds), chosen).with_columns(
                collection=pl.lit(name)
            )
        )
    return pl.concat(runs).drop("seed", "topics").group_by("collection", "system", maintain_order=True).mean()


def scale(sizes: Sequence[int]) -> Iterator[Result]:
    """The whole command, on distinct texts that are each two titles of one class."""
    titles = collection("stackoverflow").group_by("class", maintain_order=True).agg("text")["text"]
    pool, random = np.array(titles.to_list(), object), np.random.default_rng(0)
    for size in sizes:
        group, (one, other) = (
            random.integers(len(pool), size=size),
            random.integers(pool.shape[1], size=(2, size)),
        )
        with TemporaryDirectory() as folder:
            texts = pl.DataFrame({"text": (pool[group, one] + " " + pool[group, other]).tolist()})
            texts.write_csv(file := Path(folder, "texts.csv"))
            command = "fit", file, "-o", Path(folder, "model"), "--topics", "20"
            used = in_subprocess([sys.executable, "-m", "structured_topics", *command])
        note = f"{used.cpu_seconds:.0f} s of CPU, {used.gigabytes:.1f} GB"
        yield Result("`fit`", f"{size:,} short texts", used.seconds, note=note)


def run(quick: bool) -> Iterator[Result]:
    means = measure(COLLECTIONS[1:2] if quick else COLLECTIONS, list(SYSTEMS), seeds=1 if quick else 3)
    ours = means.filter(system=OURS)
    for peer in ("LDA", "NMF"):
        theirs = means.filter(system=peer)
        for name, own, other in zip(ours["collection"], ours["ami"], theirs["ami"], strict=True):
            yield Result("AMI", name, own, "", peer, other)
        yield Result("NPMI", "mean", ours["npmi"].mean(), "", peer, theirs["npmi"].mean())
        yield Result("`st.fit`", "all", ours["seconds"].sum(), "s", peer, theirs["seconds"].sum())
    yield from scale([20_000] if quick else [100_000, 1_000_000])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.documents", description=__doc__)
    parser.add_argument("--collections", nargs="*", choices=COLLECTIONS, default=COLLECTIONS)
    parser.add_argument("--systems", nargs="+", choices=CHOICES, default=list(SYSTEMS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--sizes", nargs="*", type=int, default=[], help="numbers of short texts to time")
    options = parser.parse_args()
    if options.collections:
        means = measure(options.collections, options.systems, options.seeds)
        overall = means.group_by("system", maintain_order=True).agg(
            pl.exclude("collection", "^.*seconds$").mean(),
            pl.col("^.*seconds$").sum(),
            collection=pl.lit("all"),
        )
        print(pl.concat([means, overall], how="diagonal").write_csv(separator="\t", float_precision=3))
    for result in scale(options.sizes):
        print(f"{result.input}: {result.value:.0f} s, {result.note}")


if __name__ == "__main__":
    main()
