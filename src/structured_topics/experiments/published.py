"""The models that the thesis published: which they are, getting them, and making sure that they are."""

import csv
import hashlib
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from xopen import xopen

from structured_topics.bundle import bundled
from structured_topics.errors import InputError, InputWarning
from structured_topics.files.streams import write_bytes

CATALOGUE = bundled("resources/published-models.tsv")
REPOSITORY = (
    "https://raw.githubusercontent.com/smndf/Statistical-Models-of-Semantics-using-Structured-Topics/"
    "1e440ff6e00858e61f5acbaf39246d5cf549eca9/experiments-results/topic-models/"
)
SUFFIXES = ("", ".xz", ".gz", ".bz2", ".zst")


@dataclass(frozen=True)
class PublishedModel:
    file: str
    git_blob: str  # The file's id in the repository, as `git hash-object` gives it

    def copy_in(self, folder: Path) -> Path | None:
        """The model's file in a user's folder, plain or compressed."""
        paths = (folder.expanduser() / (self.file + suffix) for suffix in SUFFIXES)
        return next((path for path in paths if path.is_file()), None)

    def download(self, target: Path) -> None:
        import httpx

        try:
            answer = httpx.get(REPOSITORY + self.file, follow_redirects=True, timeout=60)
        except httpx.HTTPError as error:
            raise self._not_downloaded(str(error)) from error
        if not answer.is_success:
            raise self._not_downloaded(f"HTTP {answer.status_code}")
        if git_blob(answer.content) != self.git_blob:
            raise self._not_downloaded("its checksum differs")
        write_bytes(target, answer.content)

    def verify(self, path: Path) -> None:
        with xopen(path, "rb", threads=0) as stream:
            if git_blob(stream.read()) != self.git_blob:
                raise InputError(
                    f"{path} is not the {self.file} that the thesis published: its checksum differs"
                )

    def _not_downloaded(self, cause: str) -> InputError:
        return InputError(
            f"{self.file} could not be downloaded ({cause}); set published.folder to a copy of {REPOSITORY}"
        )


@cache
def published_models() -> dict[str, PublishedModel]:
    """By name, in the order of the catalogue's rows."""
    rows = csv.DictReader(CATALOGUE.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return {
        "{thesaurus}-f{threshold}-{method}".format(**row): PublishedModel(row["file"], row["git_blob"])
        for row in rows
    }


def model_files(folder: str | None, download: str) -> dict[str, Path]:
    """The file of each model that can be had: in a user's folder, or else at `download` with its `{name}`."""
    if folder is None:
        return {name: Path(download.format(name=name)) for name in published_models()}
    return copies_in(Path(folder))


@cache
def copies_in(folder: Path) -> dict[str, Path]:
    """The files of those models that a user's folder has, by name."""
    models = published_models()
    copies = {name: path for name, model in models.items() if (path := model.copy_in(folder))}
    lacking = [model.file for name, model in models.items() if name not in copies]
    if not copies:
        raise InputError(f"config, published.folder: {folder} has none of the models, such as {lacking[0]}")
    if lacking:
        message = f"{folder} lacks {len(lacking)} of the {len(models)} published models: {', '.join(lacking)}"
        warnings.warn(message, InputWarning, stacklevel=1)
    return copies


def git_blob(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
