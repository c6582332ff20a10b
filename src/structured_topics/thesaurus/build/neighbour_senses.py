"""Resolve each neighbour to one of its own senses (thesis 4.1, Table 4.3)."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel
from structured_topics.parallel import map_chunks
from structured_topics.thesaurus.build.ego_networks import Inventory
from structured_topics.thesaurus.thesaurus import Thesaurus, assemble


def disambiguate(terms: pl.DataFrame, inventory: Inventory, threads: int | None) -> tuple[Thesaurus, int]:
    """The thesaurus, and how many of its neighbours have no known senses and so got sense 0.

    `terms` has the `word` and `pos` of the inventory's words.
    """
    first_senses = np.searchsorted(inventory.words, np.arange(terms.height + 1)).astype(np.int32)
    lists = inventory.words, inventory.starts, inventory.neighbours, inventory.weights
    targets = np.empty(len(inventory.neighbours), np.int32)
    senses = len(inventory.words)
    map_chunks(lambda start, stop: _resolve(*lists, first_senses, start, stop, targets), senses, threads)

    unresolved = targets < 0
    strangers, stranger = np.unique(inventory.neighbours[unresolved], return_inverse=True)
    targets[unresolved] = senses + stranger
    table = terms.select("word", "pos")[np.append(inventory.words, strangers)]
    table = table.with_columns(sense=np.pad(inventory.ids, (0, len(strangers))))
    sources = np.repeat(np.arange(senses, dtype=np.int32), np.diff(inventory.starts))
    return assemble(table, sources, targets, inventory.weights), int(unresolved.sum())


@kernel()
def _resolve(
    words: NDArray[np.int32],
    starts: NDArray[np.int32],
    neighbours: NDArray[np.int32],
    weights: NDArray[np.float32],
    first_senses: NDArray[np.int32],
    start: int,
    stop: int,
    targets: NDArray[np.int32],
) -> None:
    """Take the sense whose list has the highest cosine with the context, the first in a tie.

    The context is the list in which the neighbour stands, and the entry word at the list's greatest weight.
    Its length is the same for all candidates, so only theirs is divided by.
    """
    context = np.zeros(len(first_senses) - 1, np.float32)
    for sense in range(start, stop):
        for item in range(starts[sense], starts[sense + 1]):
            context[neighbours[item]] = weights[item]
            context[words[sense]] = max(context[words[sense]], weights[item])
        for item in range(starts[sense], starts[sense + 1]):
            first, last = first_senses[neighbours[item]], first_senses[neighbours[item] + 1]
            targets[item], highest = first if last > first else -1, 0.0
            for candidate in range(first, last if last > first + 1 else first):
                product = squares = 0.0
                for other in range(starts[candidate], starts[candidate + 1]):
                    product += context[neighbours[other]] * weights[other]
                    squares += weights[other] * weights[other]
                if product > highest * np.sqrt(squares):
                    targets[item], highest = candidate, product / np.sqrt(squares)
        context[words[sense]] = 0
        for item in range(starts[sense], starts[sense + 1]):
            context[neighbours[item]] = 0
