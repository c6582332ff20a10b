"""The files of SemEval-2010 task 14, packed or unpacked: XML with a file a word and an element a context."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from structured_topics.errors import InputError, line_error
from structured_topics.files.folders import members_of
from structured_topics.files.streams import PathLike, opened, suffix_of

ARCHIVES = (".tar", ".tar.xz", ".tar.gz", ".tgz", ".tar.bz2", ".zip")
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


def is_xml(file: PathLike) -> bool:
    return suffix_of(file) == ".xml"


def words_of(path: Path, wanted: list[str] | None) -> list[str]:
    """The words that have contexts at a path: all, or those wanted."""
    with members_of([path], "utf-8") as members:
        present = {read_xml(member.file)[0][0] for member in members if is_xml(member.file)}
    if not present:
        raise InputError(f"{path}: found no .xml file in it")
    if absent := sorted(set(wanted or []) - present):
        raise InputError(f"{path} has no word {absent[0]!r}; words are written as {min(present)!r}")
    return sorted(set(wanted or present))


def read_xml(file: PathLike) -> list[Row]:
    """The contexts of one file. Where no sentence is marked, a whole context counts as the sentence."""
    name, reader = str(file), _Reader(str(file))
    with opened(file) as stream:
        content = stream.read()
    try:
        reader.parser.Parse(content, True)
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
