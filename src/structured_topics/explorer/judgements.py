"""The marks in the annotations folder, as the pages read them (thesis chapter 10)."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.annotations.marks import EXPLORER_SHEET, person, read_marks, with_topics
from structured_topics.annotations.ratios import interpretability, place_marks
from structured_topics.annotations.sheet_files import sheet_files
from structured_topics.errors import InputError
from structured_topics.explorer.catalogue import SUMMARIES_HELD, Stamp, stamp_of
from structured_topics.explorer.model_index import ModelIndex
from structured_topics.model.model import load


@dataclass(frozen=True)
class Judgements:
    """The sheets of a folder at one moment."""

    stamp: Stamp
    problem: str | None = None  # If there is one, the figures are unknown, but people can go on answering.

    @classmethod
    def now(cls, folder: Path) -> "Judgements":
        """Read the sheets unless they are unchanged."""
        try:
            _marks(stamp := stamp_of(sheet_files(folder)))
        except (InputError, OSError) as error:
            return cls(stamp_of([folder / EXPLORER_SHEET]), str(error))
        return cls(stamp)

    def answers(self, annotator: str, index: ModelIndex) -> dict[tuple[int, str], bool]:
        """One person's answers about a model's sample, by topic and question."""
        counted = _marks(self.stamp).filter(pl.col("conflict").is_null())
        rows = with_topics(counted, index.model.name, index.sample)
        return {
            (topic, question): mark
            for name, topic, question, mark in rows["annotator", "topic", "question", "mark"].iter_rows()
            if person(name) == person(annotator)
        }

    def interpretable(self, model: str, path: Path) -> dict[str, Any]:
        """A model's figures in Table 10.3."""
        if self.problem or model not in _marks(self.stamp)["model"]:
            return _unjudged()
        return _interpretable(self.stamp, path, stamp_of(sorted(path.iterdir())))


@lru_cache(2)
def _marks(sheets: Stamp) -> pl.DataFrame:
    return read_marks([file for file, *_ in sheets])


@lru_cache(SUMMARIES_HELD)
def _interpretable(sheets: Stamp, path: Path, _: Stamp) -> dict[str, Any]:
    model = load(path, graph=False)
    placed = place_marks(_marks(sheets), [(model.name, model.topic_table, model.seed)])
    return interpretability(placed, model.name)


@cache
def _unjudged() -> dict[str, Any]:
    return interpretability(place_marks(read_marks([]), []), "")
