"""The whole build: input → similar words → senses → disambiguated neighbours → files."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from structured_topics.bundle import BUILT_FILES
from structured_topics.errors import InputError, InputWarning
from structured_topics.files.outputs import RECORD, OutputFolder
from structured_topics.files.streams import PathLike, read_lines, write_lines
from structured_topics.files.tables import to_pandas
from structured_topics.graph.csr import Graph
from structured_topics.parallel import WHOLE, Block
from structured_topics.thesaurus.build.build_settings import (
    MIN_SENSE_SIZE,
    OF_CLASSES,
    OF_THESIS,
    SMALL_VOCABULARY,
    Neighbourhood,
    Settings,
    of_corpus,
    parse_settings,
    refuse_idle,
)
from structured_topics.thesaurus.build.classes import senses_by_classes
from structured_topics.thesaurus.build.ego_networks import Inventory, induce_senses
from structured_topics.thesaurus.build.input_kinds import Source, read_source
from structured_topics.thesaurus.build.inputs import Inputs, open_inputs
from structured_topics.thesaurus.build.nearest_vectors import similar_by_cosine
from structured_topics.thesaurus.build.nearest_words import ranked
from structured_topics.thesaurus.build.neighbour_senses import disambiguate
from structured_topics.thesaurus.build.similarity import discounts, similar_by_features
from structured_topics.thesaurus.build.workspace import temporary_folder
from structured_topics.thesaurus.thesaurus import Thesaurus
from structured_topics.thesaurus.write import write_thesaurus

if TYPE_CHECKING:
    import pandas as pd

HEADERS = {
    BUILT_FILES["thesaurus"]: "word\tcid\tcluster",
    BUILT_FILES["frequencies"]: "word\tcount",
    BUILT_FILES["isa"]: "hyponym\thypernym\tcount",
}
FILES = tuple(BUILT_FILES.values())
ROWS_IN_WRITE = 100_000


@dataclass(frozen=True)
class Built:
    thesaurus: Thesaurus
    unresolved: int  # Listed neighbours that have no known senses, and so got sense 0

    @cached_property
    def frequencies(self) -> "pd.DataFrame | None":
        """`word, count`"""
        return to_pandas(self.tables[FILES[1]]) if FILES[1] in self.tables else None

    @cached_property
    def isa(self) -> "pd.DataFrame | None":
        """`hyponym, hypernym, count`"""
        return to_pandas(self.tables[FILES[2]]) if FILES[2] in self.tables else None

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Those that the input gives, by the name of their file."""
        companions = self.thesaurus.companions.items()
        return {BUILT_FILES[name]: table for name, table in companions if isinstance(table, pl.DataFrame)}


def build(inputs: Any, output_dir: PathLike | None = None, **settings: Any) -> Built:
    """Build a DDT from a corpus, word vectors, a plain thesaurus or a sense inventory.

    `inputs` is a path, several paths, or texts: a list of strings, a series or a frame. If a folder is given,
    it gets `thesaurus.tsv.gz`, and `frequencies.tsv.gz` and `isa.tsv.gz` where the input gives them. The
    settings are the fields of `Settings`.
    """
    chosen = parse_settings(settings)
    path = None if output_dir is None else Path(output_dir)
    with temporary_folder(chosen) as temporary, open_inputs(inputs, chosen, path) as found:
        refuse_idle(settings, found.kind)
        folder = _checked_folder(path, found) if path else None
        source = read_source(found, chosen, temporary)
    if isinstance(source.lists, Inventory):
        refuse_idle(settings, "inventory")
    built = complete(source, chosen)
    if folder:
        _save(built, folder)
    return built


def _checked_folder(path: Path, inputs: Inputs) -> OutputFolder:
    read = [*inputs.files, inputs.counts] if inputs.counts else inputs.files
    folder = OutputFolder(path, "thesaurus", read, _of_first_release(path))
    names = FILES if inputs.is_corpus else FILES[:2] if inputs.counts else FILES[:1]
    folder.check([*names, *folder.earlier_outputs()])
    return folder


def _of_first_release(folder: Path) -> list[str]:
    """Version 0.1 kept no record. Its files have our header, and a gzip header unlike other programs'."""

    def is_built(name: str) -> bool:
        if not (folder / name).is_file():
            return False
        with (folder / name).open("rb") as stream:
            start = stream.read(10)
        no_name_time_or_system = start[:8] + start[9:] == b"\x1f\x8b\x08\0\0\0\0\0\xff"
        return no_name_time_or_system and next(read_lines(folder / name), "") == HEADERS[name]

    return list(filter(is_built, FILES)) if not (folder / RECORD).exists() and is_built(FILES[0]) else []


def _save(built: Built, folder: OutputFolder) -> None:
    with folder.replacing(outdated=folder.earlier_outputs()) as partial:
        write_built(built, {name: partial / name for name in (FILES[0], *built.tables)})
    for name in FILES[1:]:
        if name not in built.tables and (folder.path / name).exists():
            message = f"{folder.path / name} is not from this build, but will be used with its thesaurus"
            warnings.warn(message, InputWarning, stacklevel=3)


def complete(source: Source, settings: Settings) -> Built:
    """Take the steps that the source still lacks."""
    if source.lists is None:
        source = replace(source, lists=similar_words(source, settings))
    return resolved(source, word_senses(source, settings), settings)


def similar_words(source: Source, settings: Settings, block: Block = WHOLE) -> Graph:
    profiles, neighbours = source.profiles, _neighbourhood(source, settings).neighbours
    if not isinstance(profiles, np.ndarray):
        return similar_by_features(profiles, neighbours, settings.threads, block)
    is_counted = "count" in source.terms
    sought = profiles * discounts(source.terms["count"].to_numpy())[:, None] if is_counted else profiles
    return similar_by_cosine(sought, neighbours, settings.threads, profiles, block)


def word_senses(source: Source, settings: Settings, block: Block = WHOLE) -> Inventory:
    lists, sizes = source.lists, _neighbourhood(source, settings)
    if isinstance(lists, Inventory):
        return lists
    assert lists is not None
    if isinstance(source.profiles, np.ndarray) and lists.nnz and _by_classes(source, settings):
        return senses_by_classes(source.terms, source.profiles, lists, sizes.max_sense_size, settings, block)
    least = settings.min_sense_size or MIN_SENSE_SIZE
    return induce_senses(lists, sizes.ego_edges, least, settings.seed, settings.threads, block)


def _by_classes(source: Source, settings: Settings) -> bool:
    if settings.senses:
        return settings.senses == "classes"
    return "count" in source.terms and source.terms.height >= SMALL_VOCABULARY


def _neighbourhood(source: Source, settings: Settings) -> Neighbourhood:
    of_ego = of_corpus(source.terms.height) if "count" in source.terms else OF_THESIS
    return (OF_CLASSES if _by_classes(source, settings) else of_ego).unless_set(settings)


def resolved(source: Source, inventory: Inventory, settings: Settings) -> Built:
    """Give each neighbour of each sense one of its own senses."""
    sizes = _neighbourhood(source, settings)
    thesaurus, unresolved = disambiguate(source.terms, inventory, settings.threads)
    if not thesaurus.neighbours.nnz:
        raise InputError("no word of the input has a neighbour with a similarity above 0")
    if unresolved:
        share = f"{unresolved:,} of {len(inventory.neighbours):,} listed neighbours"
        warnings.warn(f"{share} have no known senses, and got sense 0", InputWarning, stacklevel=2)
    if np.diff(thesaurus.neighbours.indptr).max() > sizes.max_sense_size:
        thesaurus = Thesaurus(
            thesaurus.table, ranked(thesaurus.neighbours, sizes.max_sense_size).sorted_indices()
        )
    given = {"frequencies": source.frequencies, "isa": source.isa}
    tables = {name: table for name, table in given.items() if table is not None}
    return Built(replace(thesaurus, companions=tables), unresolved)


def write_built(built: Built, paths: dict[str, Path]) -> None:
    """Some of `FILES`. A table that the input does not give is written as a bare header."""
    for name, path in paths.items():
        if name == FILES[0]:
            write_thesaurus(built.thesaurus, path)
        elif name in built.tables:
            write_counts(built.tables[name], path)
        else:
            write_lines(path, [HEADERS[name]])


def write_counts(table: pl.DataFrame, path: Path) -> None:
    """Write a table that programs read back, and whose words therefore stay exactly as they are."""
    rows = table.select(pl.concat_str(pl.all(), separator="\t")).to_series()
    batches = (
        rows.slice(start, ROWS_IN_WRITE).str.join("\n").item() for start in range(0, len(rows), ROWS_IN_WRITE)
    )
    write_lines(path, chain(["\t".join(table.columns)], batches))
