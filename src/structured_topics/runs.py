"""Runs of consecutive items in flat arrays, such as the words of each text or the texts of each batch."""

from itertools import pairwise, starmap

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray


def batches(sizes: ArrayLike, limit: int) -> list[slice]:
    """Cut items into runs whose sizes add up to about the limit. There is always at least one."""
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes, dtype=np.int64) // limit, prepend=-1, append=-1))
    return list(starmap(slice, pairwise(cuts.tolist()))) or [slice(0, 0)]


def ranges(start: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """So many consecutive numbers from each start, in one array."""
    return np.arange(sizes.sum()) + np.repeat(start + sizes - np.cumsum(sizes), sizes)


def lists_by_row(values: pl.Series, rows: pl.Series | NDArray[np.int64], count: int) -> pl.Series:
    """For each of so many rows, the list of its values, which may be empty. The values' `rows` ascend."""
    pairs = pl.DataFrame({"row": rows, "values": values}).set_sorted("row")
    lists = pairs.group_by("row", maintain_order=True).all()
    every = pl.select(row=pl.int_range(count)).join(lists, on="row", how="left", maintain_order="left")
    return every.select(pl.col("values").fill_null([])).to_series()
