"""Split each word's neighbours into senses, by Chinese Whispers on its ego network (thesis 4.1)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from structured_topics.clustering.chinese_whispers import whisper
from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.graph.random_numbers import draw
from structured_topics.parallel import WHOLE, Block, map_chunks

MAX_PASSES = 20

Listed = tuple[NDArray, NDArray, NDArray, NDArray]  # Word, sense id, neighbour and weight


@dataclass(frozen=True)
class Inventory:
    """Senses whose neighbours are still words (thesis Table 4.2), sorted by word and then by id."""

    words: NDArray[np.int32]
    ids: NDArray[np.int32]
    starts: NDArray[np.int32]  # Where each sense's neighbours begin, and where the last one's end
    neighbours: NDArray[np.int32]
    weights: NDArray[np.float32]

    def rows(self) -> Listed:
        sizes = np.diff(self.starts)
        return self.words.repeat(sizes), self.ids.repeat(sizes), self.neighbours, self.weights


def induce_senses(
    similar: Graph, ego_edges: int, min_sense_size: int, seed: int, threads: int | None, block: Block = WHOLE
) -> Inventory:
    """`similar` lists each word's neighbours from the most similar down. Sense 0 is the heaviest."""
    ids, span = np.full(similar.nnz, -1, np.int32), block.span(similar.shape[0])
    graph = similar.indptr, similar.indices, similar.data
    map_chunks(
        lambda start, stop: _split_words(
            *graph, ego_edges, min_sense_size, seed, span.start + start, span.start + stop, ids
        ),
        len(span),
        threads,
    )
    words = np.repeat(np.arange(similar.shape[0], dtype=np.int32), np.diff(similar.indptr))
    kept = np.flatnonzero(ids >= 0)
    return joined([(words[kept], ids[kept], similar.indices[kept], similar.data[kept])])


def gather(words: NDArray, ids: NDArray, neighbours: NDArray, weights: NDArray) -> Inventory:
    """The inventory of rows `word, sense id, neighbour, weight` that are sorted by word and id."""
    firsts = np.flatnonzero(np.diff(words, prepend=-1) | np.diff(ids, prepend=-1))
    return Inventory(
        words=words[firsts].astype(np.int32),
        ids=ids[firsts].astype(np.int32),
        starts=np.append(firsts, len(words)).astype(np.int32),
        neighbours=neighbours.astype(np.int32, copy=False),
        weights=weights.astype(np.float32, copy=False),
    )


def joined(lists: Iterable[Listed]) -> Inventory:
    """The inventory of several sets of rows, in any order of words."""
    words, ids, neighbours, weights = map(np.concatenate, zip(*lists, strict=True))
    order = np.argsort(words.astype(np.int64) << 32 | ids, kind="stable")
    return gather(words[order], ids[order], neighbours[order], weights[order])


@kernel()
def _split_words(
    indptr: NDArray[np.int32],
    indices: NDArray[np.int32],
    weights: NDArray[np.float32],
    ego_edges: int,
    min_sense_size: int,
    seed: int,
    start: int,
    stop: int,
    ids: NDArray[np.int32],
) -> None:
    place = np.full(len(indptr) - 1, -1, np.int32)
    for word in range(start, stop):
        first, last = indptr[word], indptr[word + 1]
        ego = _ego_network(indptr, indices, weights, indices[first:last], ego_edges, place)
        labels = whisper(ego[0], ego[1], ego[2], draw(seed, word), MAX_PASSES)
        _number_senses(labels, weights[first:last], min_sense_size, ids[first:last])


@kernel()
def _ego_network(
    indptr: NDArray[np.int32],
    indices: NDArray[np.int32],
    weights: NDArray[np.float32],
    nodes: NDArray[np.int32],
    ego_edges: int,
    place: NDArray[np.int32],
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
    """The graph, as CSR, in which each node is joined to those of its n most similar words that are nodes."""
    size = len(nodes)
    for node in range(size):
        place[nodes[node]] = node
    # Words outside the network land in the last column, which saves a branch that cannot be predicted.
    links = np.zeros((size, size + 1), np.float32)
    for node in range(size):
        first = indptr[nodes[node]]
        for edge in range(first, min(first + ego_edges, indptr[nodes[node] + 1])):
            links[node, place[indices[edge]]] = weights[edge]
    starts = np.zeros(size + 1, np.int32)
    ends, strengths = np.empty(size * size, np.int32), np.empty(size * size, np.float32)
    count = 0
    for node in range(size):
        place[nodes[node]] = -1
        for other in range(size):
            ends[count], strengths[count] = other, max(links[node, other], links[other, node])
            count += strengths[count] > 0
        starts[node + 1] = count
    return starts, ends[:count], strengths[:count]


@kernel()
def _number_senses(
    labels: NDArray[np.int32], weights: NDArray[np.float32], min_sense_size: int, ids: NDArray[np.int32]
) -> None:
    """Number clusters by falling weight. Small ones get -1, though a word always keeps its heaviest."""
    sizes, totals = np.zeros(len(labels), np.int32), np.zeros(len(labels))
    for node, label in enumerate(labels):
        sizes[label] += 1
        totals[label] += weights[node]
        ids[node] = -1
    for sense in range(len(labels)):
        heaviest = -1
        for label in range(len(labels)):
            eligible = totals[label] > 0 and (sense == 0 or sizes[label] >= min_sense_size)
            if eligible and (heaviest < 0 or totals[label] > totals[heaviest]):
                heaviest = label
        if heaviest < 0:
            return
        totals[heaviest] = 0
        for node, label in enumerate(labels):
            if label == heaviest:
                ids[node] = sense
