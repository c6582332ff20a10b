"""Tell what kind of input a build is given."""

import contextlib
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import entry_points
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.bundle import BUILT_FILES
from structured_topics.errors import InputError, InputWarning
from structured_topics.files.folders import files_below, members_of
from structured_topics.files.layout import first_lines, has_header
from structured_topics.files.streams import InputFile, PathLike, batched_by_size, suffix_of
from structured_topics.text.conllu import parsed_batches
from structured_topics.text.document_frames import text_column
from structured_topics.text.documents import as_documents, listing_undecodable, texts_of
from structured_topics.text.file_types import format_of
from structured_topics.text.tokens import as_series
from structured_topics.thesaurus import frequencies, lists
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.vector_files import is_binary

CHARACTERS_IN_SAMPLE_LINE = 2000
BYTES_OF_TOKEN = 6  # In running text
MOST_FILES_OF_LISTS = 2  # A thesaurus or vectors, and counts. More files are a corpus.

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_TERM = r"[^\s;,|]{1,100}(?: [^\s;,|]{1,100}){0,3}"
_SEPARATOR = r"[\t;,|]"
_SENSE = rf'.{{1,100}}?{_SEPARATOR}"?\d+(\.0)?"?{_SEPARATOR}'
_NO_TIME = r"(?![^#]{0,40}?\d\d:\d\d\b(?!\.))"
_FIRST_NEIGHBOUR = rf'{_NO_TIME}.{{0,100}}?[^\d\s]\d*(\.0)?:{_NUMBER}("|\s*$|  |{_SEPARATOR})'
_PAIR = rf'({_TERM}{_SEPARATOR}{_TERM}{_SEPARATOR}"?|\S+\t\S+\t|\S+ \S+ ){_NUMBER}["\s;,]*$'
# Most lines of a file in the format start like this. The first format that fits is taken.
_LINES = {
    "vectors": rf"\S+([ \t]+{_NUMBER}){{3,}}([ \t][-+.\deE]*)?\s*$",
    "thesaurus": f"{_SENSE}{_FIRST_NEIGHBOUR}|{_PAIR}",
    "counts": rf'({_TERM}{_SEPARATOR}|\S+\s)"?\d+["\s;,]*$',
    "table": r".*\S\t+\S",
}
_HEADERS = (
    ("table", [text_column()]),
    ("thesaurus", lists.LIST_COLUMNS),
    ("thesaurus", lists.PAIR_COLUMNS),
    ("thesaurus", lists.EDGE_COLUMNS),
    ("counts", frequencies.COLUMNS),
)
_OF_TEXT = {"text", "table", "jsonl", "parquet", "wikiextractor"}


class Position:
    """How far the reading of some files has come, as a share of their bytes."""

    share: float | None = None

    def following(self, files: list[InputFile]) -> list[InputFile]:
        """The same files, which now report here."""
        ends = [0, *accumulate(Path(file).stat().st_size for file in files)]

        def report(number: int, share: float) -> None:
            self.share = (ends[number] + share * (ends[number + 1] - ends[number])) / max(ends[-1], 1)

        return [replace(file, on_progress=partial(report, number)) for number, file in enumerate(files)]


@dataclass(frozen=True)
class Inputs:
    kind: str  # text, conllu, vectors, spacy or thesaurus
    files: Sequence[PathLike] = ()
    counts: PathLike | None = None
    texts: Iterable[str] = ()
    position: Position = field(default_factory=Position)

    @property
    def is_corpus(self) -> bool:
        return self.kind in ("text", "conllu")

    def batches(self, limit: float | None = None) -> Iterator[tuple[pl.DataFrame, float | None]]:
        """A corpus as frames of `text`, or of parsed sentences, each with the share that is then read."""
        if self.kind == "text":
            frames = (as_series(texts).to_frame("text") for texts in batched_by_size(self.texts, len, limit))
        else:
            pieces = chain.from_iterable(map(parsed_batches, self.files))
            frames = (
                _joined(run) for run in batched_by_size(pieces, lambda piece: BYTES_OF_TOKEN * piece.height)
            )
        return ((frame, self.position.share) for frame in frames if frame.height)


@contextlib.contextmanager
def open_inputs(given: Any, settings: Settings, output: Path | None = None) -> Iterator[Inputs]:
    """Sort out paths, or texts in memory. They can be read inside the block. The output is no input."""
    if isinstance(given, str | os.PathLike):
        given = [given]
    elif isinstance(given, Iterator):
        first = list(islice(given, 1))
        given = [*first, *given] if _are_paths(first) else chain(first, given)  # Texts may not fit in memory.
    if not isinstance(given, list | tuple) or not _are_paths(given):
        if settings.format:
            raise InputError("format applies only to files, and these texts are in memory")
        frames = as_documents(given, settings.column, settings.id, settings.encoding)
        yield Inputs("text", texts=(text for frame in frames for text in frame["text"].drop_nulls()))
        return
    if not given:
        raise InputError("build needs at least one input")
    pipelines = [InputFile(str(path), str(path)) for path in given if _is_spacy(Path(path))]
    paths = [path for path in given if not _is_spacy(Path(path))]
    if settings.format == "spacy" and not pipelines:
        raise InputError(f"{given[0]}: there is no such spaCy pipeline, installed or in a folder")
    but = _left_out(output, paths) if output else []
    with members_of(paths, settings.encoding, but, settings.temp_dir) as members:
        position = Position()
        files = position.following([member.file for member in members])
        with listing_undecodable(files):
            formats = dict.fromkeys(pipelines, "spacy") | _formats(files, pipelines, settings)
            yield replace(_sorted_out(formats, settings), position=position)


def detect(path: PathLike) -> str:
    """One of `settings.FORMATS`, a format of documents, or `counts` for a frequency list."""
    if is_binary(path):
        return "vectors"
    kind = format_of(path)
    if kind not in ("text", "table") or (kind == "table" and has_header(path, [text_column()])):
        return kind
    sample = [] if suffix_of(path) == ".xlsx" else first_lines(path)
    by_lines = next((name for name, pattern in _LINES.items() if _most_match(pattern, sample)), kind)
    if by_lines != "table":
        return by_lines
    by_header = next((name for name, columns in _HEADERS if has_header(path, columns)), None)
    if by_header is None and kind == "text":
        raise InputError(
            f"{path}: its lines hold tabs, but no header names a column of text. "
            "Name one with --column, or read whole lines with --format text"
        )
    return by_header or "table"


def _joined(parsed: list[pl.DataFrame]) -> pl.DataFrame:
    """Each frame numbers its sentences anew."""
    return pl.concat(
        frame.with_columns(pl.col("sentence") + (number << 32)) for number, frame in enumerate(parsed)
    )


def _are_paths(items: Sequence[Any]) -> bool:
    """Texts have spaces. A path that has some exists, or else is told by its suffix and reported missing."""

    def may_be_path(item: Any) -> bool:
        if not isinstance(item, str):
            return isinstance(item, os.PathLike)
        return bool(re.fullmatch(r"\S+|.{1,200}(\.[a-z]\w{1,6}|/)", item)) or os.path.lexists(item)

    return all(map(may_be_path, items))


def _left_out(output: Path, inputs: list[PathLike]) -> list[Path]:
    """The output folder and its files, which may lie in an input folder."""
    built = [output / name for name in BUILT_FILES.values()]
    is_inside = output.is_dir() and any(Path(path).resolve() in output.resolve().parents for path in inputs)
    if is_inside and (others := files_below(output, built)):
        warnings.warn(f"{others[0]} is in the output folder, so it is not read", InputWarning, stacklevel=2)
    return [output, *built]


def _formats(files: list[InputFile], pipelines: list[InputFile], settings: Settings) -> dict[InputFile, str]:
    forced = settings.format
    if forced in ("text", "table", "conllu"):
        return dict.fromkeys(files, forced)
    if forced:
        may_be_counts = len(files) + len(pipelines) > 1
        return {file: "counts" if may_be_counts and detect(file) == "counts" else forced for file in files}
    if settings.column or len(files) > MOST_FILES_OF_LISTS:
        return {file: format_of(file, settings.column) for file in files}
    return {file: detect(file) for file in files}


def _sorted_out(formats: dict[InputFile, Any], settings: Settings) -> Inputs:
    files = list(formats)
    if set(formats.values()) <= _OF_TEXT:
        return Inputs("text", files, texts=texts_of(formats, settings.column, settings.id))
    if set(formats.values()) == {"conllu"}:
        return Inputs("conllu", files)
    first, *others = sorted(files, key=lambda file: formats[file] == "counts")
    if formats[first] in ("thesaurus", "vectors", "spacy") and [formats[f] for f in others] in (
        [],
        ["counts"],
    ):
        return Inputs(formats[first], [first], counts=others[0] if others else None)
    examples = {kind: file for file, kind in formats.items()}
    found = ", ".join(f"{file} is {kind}" for kind, file in examples.items())
    raise InputError(
        "give the files of one corpus, or else one thesaurus or set of vectors, with or without counts. "
        f"Here {found}; if that is wrong, set --format, or name a table's column of text with --column"
    )


def _most_match(pattern: str, lines: list[str]) -> bool:
    return 2 * sum(bool(re.match(pattern, line[:CHARACTERS_IN_SAMPLE_LINE])) for line in lines) > len(lines)


def _is_spacy(path: Path) -> bool:
    if not os.path.lexists(path):
        return str(path) in entry_points(group="spacy_models").names
    return (path / "meta.json").is_file() and (path / "vocab").is_dir()
