"""Getting a published model's file, and making sure that it is the one."""

import hashlib
from pathlib import Path

import pooch
from xopen import xopen

from structured_topics.errors import InputError
from structured_topics.experiments.published.catalogue import REPOSITORY, PublishedModel


def download(model: PublishedModel, target: Path, repository: str = REPOSITORY) -> None:
    try:
        pooch.retrieve(repository + model.file, model.sha256, target.name, target.parent)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{model.file} could not be downloaded ({error}); set published.folder to a copy of {repository}"
        ) from error


def verify(model: PublishedModel, path: Path) -> None:
    with xopen(path, "rb", threads=0) as stream:
        if hashlib.sha256(stream.read()).hexdigest() != model.sha256:
            raise InputError(
                f"{path} is not the {model.file} that the thesis published: its checksum differs"
            )
