"""A sense model as one file: NumPy arrays and a JSON header in a zip archive, whose checksums show damage."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from structured_topics import __version__
from structured_topics.errors import InputError
from structured_topics.files.streams import PathLike, checksum, write_bytes
from structured_topics.text import vectors
from structured_topics.wsi.lda import Topics
from structured_topics.wsi.model import SenseModel, Settings
from structured_topics.wsi.word_senses import Sense, WordSenses

# Centroids mean nothing under other features, so a change to how contexts become vectors needs a new format.
FORMAT = 2  # It added the encoder.
MODEL = "model.npz"

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError)


def save_model(model: SenseModel, path: PathLike) -> None:
    words, arrays = [], dict[str, Any]()
    for index, (name, word) in enumerate(model.words.items()):
        arrays[f"centroids{index}"] = word.centroids
        if word.topics:
            arrays[f"probabilities{index}"] = word.topics.probabilities
        words.append(
            {
                "word": name,
                "senses": [asdict(sense) for sense in word.senses],
                "topic_words": word.topic_words,
                "vocabulary": word.topics.words if word.topics else None,
            }
        )
    header = {
        "format": FORMAT,
        "version": __version__,
        "settings": asdict(model.settings),
        "word_vectors": checksum(vectors.FILE),
        "encoder_checksum": model.encoder_checksum,
        "words": words,
    }
    buffer = io.BytesIO()
    np.savez_compressed(buffer, header=np.array(json.dumps(header).encode()), **arrays)
    write_bytes(path, buffer.getvalue())


def load_model(path: PathLike, encoder: PathLike | None = None) -> SenseModel:
    """Read a model's file, or the folder that `wsi induce` wrote. `encoder` is where its encoder now is."""
    file = Path(path) / MODEL if Path(path).is_dir() else Path(path)
    content = io.BytesIO(file.read_bytes())
    try:
        with np.lib.npyio.NpzFile(content, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].item())
            _check(file, header)
            words = {
                entry["word"]: _word(entry, arrays, index) for index, entry in enumerate(header["words"])
            }
            settings = header["settings"] | ({} if encoder is None else {"encoder": encoder})
            return SenseModel(Settings(**settings), words, header.get("encoder_checksum"))
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{file}: this is not a sense model, or it is damaged; induce it again") from error


def _check(file: Path, header: dict[str, Any]) -> None:
    if header["format"] > FORMAT:
        raise InputError(
            f"{file}: the model has format {header['format']}, and this version reads up to {FORMAT}; "
            "upgrade structured-topics"
        )
    if header["settings"]["method"] == "auto" and header["word_vectors"] != checksum(vectors.FILE):
        raise InputError(
            f"{file}: the model was made with other word vectors than this version's; induce it again"
        )


def _word(entry: dict[str, Any], arrays: Mapping[str, NDArray], index: int) -> WordSenses:
    vocabulary = entry["vocabulary"]
    topics = None if vocabulary is None else Topics(vocabulary, arrays[f"probabilities{index}"])
    senses = [Sense(**sense) for sense in entry["senses"]]
    return WordSenses(senses, entry["topic_words"], arrays[f"centroids{index}"], topics)
