"""The files of SemEval-2010 task 14, packed or unpacked: XML with a file a word and an element a context."""

import lzma
import re
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO
from xml.parsers import expat

from structured_topics.errors import InputError, line_error

ARCHIVES = (".tar", ".tar.xz", ".tar.gz", ".tgz", ".tar.bz2")
GOLD_KEYS = ("gold.key", "all.key")  # The second is the organisers' name.

ROOT = re.compile(r"(.+)\.(?:train|test)")
SENTENCE = "TargetSentence"
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_BRACKET = re.compile("|".join(BRACKETS))

Row = tuple[str, str, str, str, str]  # word, id, before, sentence, after


@dataclass(frozen=True)
class Task:
    folder: Path

    @property
    def is_present(self) -> bool:
        return self._part("test_data") is not None

    @property
    def test(self) -> Path:
        if path := self._part("test_data"):
            return path
        raise InputError(f"{self.folder}: found neither a folder test_data nor an archive test_data.tar.xz")

    @property
    def training(self) -> list[Path]:
        return [path] if (path := self._part("training_data")) else []

    @property
    def gold(self) -> Path:
        if path := next((path for name in GOLD_KEYS for path in sorted(self.folder.rglob(name))), None):
            return path
        raise InputError(f"{self.folder}: found no {' or '.join(GOLD_KEYS)}")

    def _part(self, name: str) -> Path | None:
        paths = (self.folder / f"{name}{suffix}" for suffix in ("", *ARCHIVES))
        return next((path for path in paths if path.exists()), None)


def holds_xml(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith((".xml", *ARCHIVES))


def xml_files(path: Path) -> Iterator[list[Row]]:
    """The contexts of an XML file, or of each one in a folder or a tar archive."""
    files = _packed(path) if path.name.lower().endswith(ARCHIVES) else _unpacked(path)
    if (first := next(files, None)) is None:
        raise InputError(f"{path}: found no .xml file in it")
    yield first
    yield from files


def words_of(path: Path, wanted: list[str] | None) -> list[str]:
    """The words that have contexts at a path: all, or those wanted."""
    present = {rows[0][0] for rows in xml_files(path)}
    if absent := sorted(set(wanted or []) - present):
        raise InputError(f"{path} has no word {absent[0]!r}; words are written as {min(present)!r}")
    return sorted(set(wanted or present))


def _unpacked(path: Path) -> Iterator[list[Row]]:
    for file in sorted(filter(_is_xml, path.rglob("*"))) if path.is_dir() else [path]:
        with file.open("rb") as stream:
            yield read_xml(stream, str(file))


def _packed(path: Path) -> Iterator[list[Row]]:
    """Members are read in memory, so their names never reach the file system."""
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if (
                    member.isfile()
                    and _is_xml(PurePath(member.name))
                    and (stream := archive.extractfile(member))
                ):
                    yield read_xml(stream, f"{path}: {member.name}")
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: this is not a tar archive, or it is truncated or damaged") from error


def _is_xml(path: PurePath) -> bool:
    return path.suffix.lower() == ".xml" and not path.name.startswith(".")  # macOS adds ._NAME.xml.


def read_xml(stream: IO[bytes], name: str) -> list[Row]:
    """The contexts of one file. Where no sentence is marked, a whole context counts as the sentence."""
    reader = _Reader(name)
    try:
        reader.parser.ParseFile(stream)
    except expat.ExpatError as error:
        raise line_error(name, error.lineno, f"broken XML: {expat.ErrorString(error.code)}") from error
    except (LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise line_error(name, 1, f"{error}; save the file as UTF-8") from error
    if not reader.rows:
        raise InputError(f"{name}: the file holds no contexts")
    return list(reader.rows.values())


class _Reader:
    """Expat's handlers. A tree would not know the line of an element that is out of place."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.word = ""
        self.depth = 0
        self.parts: list[list[str]] = []
        self.rows: dict[str, Row] = {}
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self.entity

    def start(self, tag: str, _: object) -> None:
        self.depth += 1
        if self.depth == 1:
            if not (root := ROOT.fullmatch(tag)):
                raise self.fault(f"the root is <{tag}>; SemEval-2010 has <bank.n.test> or <bank.n.train>")
            self.word = root[1]
        elif self.depth == 2:
            if tag in self.rows:
                raise self.fault(f"a second context is named <{tag}>")
            self.parts = [[]]
        elif tag == SENTENCE and len(self.parts) == 1:
            self.parts.append([])
        else:
            raise self.fault(f"<{tag}> stands in a context, which may hold only text and one <{SENTENCE}>")

    def end(self, tag: str) -> None:
        if self.depth == 3:
            self.parts.append([])
        elif self.depth == 2:
            texts = [_BRACKET.sub(lambda found: BRACKETS[found[0]], "".join(part)) for part in self.parts]
            before, sentence, after = texts if len(texts) > 1 else ("", texts[0], "")
            self.rows[tag] = (self.word, tag, before, sentence, after)
        self.depth -= 1

    def text(self, text: str) -> None:
        if self.depth > 1:
            self.parts[-1].append(text)
        elif text.strip():
            raise self.fault("there is text outside any context")

    def entity(self, name: str, *_: object) -> None:
        raise self.fault(f"the entity &{name}; is not expanded; write out its text and drop its declaration")

    def fault(self, cause: str) -> InputError:
        return line_error(self.name, self.parser.CurrentLineNumber, cause)
