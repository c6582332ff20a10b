"""A context as a masked language model sees its target. Only this module needs the extra `encoder`."""

import contextlib
import difflib
import hashlib
import os
import re
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError, InputWarning, excerpt
from structured_topics.files.folders import files_below
from structured_topics.files.streams import PathLike
from structured_topics.parallel import thread_count
from structured_topics.progress import track
from structured_topics.text.lemmas import lemmas
from structured_topics.text.tokens import tokenize
from structured_topics.text.vectors import Matrix, unit
from structured_topics.wsi.targets import Target, foreign_language

DEFAULT_ENCODER = "google-bert/bert-base-uncased"
HUB_NAME = r"(\w[\w.-]*/)?\w[\w.-]*"
LAYERS = 4  # The last ones are summed.
WINDOW = 80  # Characters on either side of the target
CONTEXTS_IN_BATCH = 16
LEAST_LIKENESS = 0.65  # Of a token that is taken for an unknown form of the word, by difflib's ratio
MASKED_CONTEXTS = 40  # Of each word
GUESSES = 40  # For a masked target. Some are marks, parts of words or the word itself.
SUBSTITUTES = 10
# These were chosen on the tuning half of SemEval-2010's words, and on words of one meaning.
MOST_OVERLAP = 0.73  # Of the substitutes across senses, as a share of that within them
MOST_OVERLAP_IF_NARROW = 0.42
NARROW = 0.65  # The spread below which a word's encodings hardly vary
YARDSTICK = "The doctor sold a green engine near the river before lunch."

_RUNNING = threading.Lock()  # Callers share a loaded model, with its hooks, and PyTorch's number of threads.

T = TypeVar("T")
Window = tuple[str, int, int]  # A text, and where the target starts and ends in it
Guesses = list[tuple[str, float]]  # Spellings and their probabilities, the likeliest first


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    model: Any
    checksum: str  # Of the weights, since a name may come to stand for others
    has_head: bool  # Models that were tuned for another task can no longer fill a gap.

    def add_encodings(self, words: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
        """Give each word's tagged contexts an `encoding`: a unit vector, or zeros if there is no target."""
        windows = [_windows(own) for own in words]
        vectors = self._in_batches(self._encode, chain(*windows), "Encoding batches of contexts")
        zeros = np.zeros(self.model.config.hidden_size, np.float32)
        return [
            own.with_columns(encoding=pl.Series(np.array([vectors[w] if w else zeros for w in found])))
            for own, found in zip(words, windows, strict=True)
        ]

    def add_substitutes(self, words: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
        """Give a sample of each word's encoded contexts the `substitutes` that could stand for the target.

        All get the word's `spread`: how far its encodings lie apart, where unrelated words have 1.
        """
        if not self.has_head:
            warnings.warn(
                "the encoder cannot predict a masked word, so words with one meaning are split as well",
                InputWarning,
                stacklevel=2,
            )
            return list(words)
        samples = [[window and self._masked(window) for window in _sampled(_windows(own))] for own in words]
        guesses = self._in_batches(self._fill, chain(*samples), "Finding substitutes in batches")
        unrelated = self._distance_of_unrelated_words()
        return [
            own.with_columns(
                substitutes=_substitutes(own, [guesses[w] if w else None for w in sample]),
                spread=_mean_distance(own["encoding"].to_numpy()) / max(unrelated, 1e-6),
            )
            for own, sample in zip(words, samples, strict=True)
        ]

    def _distance_of_unrelated_words(self) -> float:
        """Models differ severalfold in it."""
        windows = [(YARDSTICK, *word.span()) for word in re.finditer(r"\w{4,}", YARDSTICK)]
        return _mean_distance(np.array(list(self._in_batches(self._encode, windows, "Encoding").values())))

    def _in_batches(
        self, run: Callable[[Any, NDArray], Iterable[T]], windows: Iterable[Window | None], description: str
    ) -> dict[Window, T]:
        """Run each distinct window once. Those of like length go together, as padding costs like text."""
        import torch

        distinct = dict.fromkeys(filter(None, windows))
        ordered = sorted(distinct, key=lambda window: len(self.tokenizer.tokenize(window[0])))
        batches = [ordered[at : at + CONTEXTS_IN_BATCH] for at in range(0, len(ordered), CONTEXTS_IN_BATCH)]
        results: dict[Window, T] = {}
        with _RUNNING, _own_threads(), torch.inference_mode():
            for batch in track(batches, description, len(batches)):
                results.update(zip(batch, run(*self._tokenized(batch)), strict=True))
        return results

    def _tokenized(self, windows: list[Window]) -> tuple[Any, NDArray[np.bool_]]:
        """The model's inputs, and which of their pieces make up each target."""
        texts, starts, ends = zip(*windows, strict=True)
        inputs = self.tokenizer(
            list(texts), padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt"
        )
        first, last = inputs.pop("offset_mapping").numpy().transpose(2, 0, 1)
        return inputs.to(self.model.device), (last > np.c_[list(starts)]) & (first < np.c_[list(ends)])

    def _encode(self, inputs: Any, in_target: NDArray[np.bool_]) -> Matrix:
        layers = self.model.base_model(**inputs, output_hidden_states=True).hidden_states[1:]
        states = np.sum([layer.cpu().numpy() for layer in layers[-LAYERS:]], axis=0)
        return unit(np.einsum("cp,cpd->cd", in_target, states))

    def _masked(self, window: Window) -> Window:
        (text, start, end), mask = window, self.tokenizer.mask_token
        return text[:start] + mask + text[end:], start, start + len(mask)

    def _fill(self, inputs: Any, in_target: NDArray[np.bool_]) -> Iterator[Guesses]:
        def keep_masks(_module: Any, _inputs: Any, output: Any) -> None:
            """Scoring a large vocabulary at every piece would cost more than all the layers."""
            output.last_hidden_state = output.last_hidden_state[np.nonzero(is_mask)][:, None]

        is_mask = np.arange(in_target.shape[1]) == in_target.argmax(axis=1)[:, None]
        with self.model.base_model.register_forward_hook(keep_masks):
            logits = self.model(**inputs).logits[:, 0]
        for chances, pieces in zip(*logits.softmax(1).topk(min(GUESSES, logits.shape[1])), strict=True):
            spellings = self.tokenizer.batch_decode(pieces[:, None].tolist())
            yield list(zip(map(str.strip, spellings), chances.tolist(), strict=True))


def substitutes_differ(substitutes: pl.Series, labels: NDArray[np.intp], spread: float) -> bool:
    """Whether groups of contexts are senses rather than uses: "month" fits every group of "year"."""
    sampled = substitutes.list.len().fill_null(0).to_numpy() > 0
    rows = substitutes.filter(sampled).to_frame("substitute").with_row_index("context")
    rows = rows.explode("substitute").unnest("substitute")
    places = rows["context"].to_numpy(), rows["lemma"].rank("dense").to_numpy()
    weights = np.zeros((sampled.sum(), rows["lemma"].n_unique() + 1))
    np.add.at(weights, places, rows["chance"].sqrt().to_numpy())  # The root lets the less likely ones count.
    shares = unit(np.sqrt(weights))
    first, second = np.triu_indices(len(shares), 1)
    overlap = (shares @ shares.T)[first, second]  # Bhattacharyya's coefficient
    together = labels[sampled][first] == labels[sampled][second]
    if together.all() or not together.any():
        return bool(together.size and not together.any())
    most = MOST_OVERLAP_IF_NARROW if spread < NARROW else MOST_OVERLAP
    return overlap[~together].mean() < most * overlap[together].mean()


def full_name(name: PathLike) -> str:
    """A folder by its whole path, so that a saved model finds it from anywhere."""
    if not str(name).strip():
        raise InputError("the encoder's name is empty")
    return str(Path(name).expanduser().absolute()) if _is_folder(name) else str(name)


def load_encoder(name: str) -> Encoder:
    """A model from the Hugging Face hub or from a folder, on the GPU if there is one."""
    if _is_folder(name):
        return _load(name, tuple(file.stat().st_ctime_ns for file in files_below(Path(name))))
    if not re.fullmatch(HUB_NAME, name):
        raise InputError(f"there is no folder {excerpt(name, 200)}; say where the encoder is with --encoder")
    return _load(name, ())


def _is_folder(name: PathLike) -> bool:
    return os.path.isdir(os.path.expanduser(name))  # noqa: PTH111, PTH112  # Path raises for odd names.


@lru_cache(1)
def _load(name: str, _stamps: tuple[int, ...]) -> Encoder:
    """The stamps are those of a folder's files, so that it is read again when they change."""
    try:
        import torch
        from transformers import AutoModelForMaskedLM, AutoTokenizer
    except ImportError as error:
        raise InputError(
            "the method encoder needs PyTorch and Transformers: pip install 'structured-topics[encoder]'"
        ) from error

    try:
        with _without_reports():
            model, loading = AutoModelForMaskedLM.from_pretrained(
                name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except MemoryError:
        raise
    except Exception as error:  # The hub, the weights and the tokeniser have errors with no common base.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: no masked language model could be loaded from there. {cause}") from error
    # Transformers fills in what a checkpoint lacks, with random weights or an empty vocabulary.
    lacks_weights = any(key.startswith(model.base_model_prefix) for key in loading["missing_keys"])
    if lacks_weights or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{name}: the model lacks {'some weights' if lacks_weights else 'its tokeniser'}")
    if model.config.is_encoder_decoder or not tokenizer.is_fast:
        raise InputError(
            f"{name}: the encoder must be a model like BERT, with a tokeniser that gives offsets"
        )

    # Some models keep two of their positions for padding.
    tokenizer.model_max_length = min(tokenizer.model_max_length, model.config.max_position_embeddings - 2)
    digests = sorted(
        hashlib.sha256(weights.detach().numpy().tobytes()).digest()
        for weights in model.base_model.parameters()
    )
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    checksum = hashlib.sha256(b"".join(digests)).hexdigest()
    return Encoder(tokenizer, model.to(device), checksum, has_head=not loading["missing_keys"])


def _windows(contexts: pl.DataFrame) -> list[Window | None]:
    word = Target.named(contexts["word"][0]).word.replace("_", " ")
    windows = []
    for text, start, end in contexts.select("text", "start", "end").iter_rows():
        span = (start, end) if start is not None else _likeliest_form(word, text)
        windows.append(span and _window(text, *span))
    return windows


def _likeliest_form(word: str, text: str) -> tuple[int, int] | None:
    """Where no lemma fits: in a compound, in a script without spaces, or in a form that no dictionary has."""
    if found := re.search(re.escape(word), text, re.IGNORECASE):
        return found.span()
    tokens = tokenize([text])
    spellings = [tokens.spellings[spelling].lower() for spelling in tokens.spelling]
    for closest in difflib.get_close_matches(word.lower(), spellings, 1, LEAST_LIKENESS):
        place = spellings.index(closest)
        return int(tokens.start[place]), int(tokens.end[place])
    return None


def _window(text: str, start: int, end: int) -> Window:
    """The text around the target, without the stumps of words that the cuts go through."""
    left, right = text[max(0, start - WINDOW) : start], text[end : end + WINDOW]
    if start > WINDOW:
        left = left.split(" ", 1)[-1]
    if end + WINDOW < len(text):
        right = right.rsplit(" ", 1)[0]
    left, right = re.sub(r"\s+", " ", left).lstrip(), re.sub(r"\s+", " ", right).rstrip()
    return left + text[start:end] + right, len(left), len(left) + end - start


def _mean_distance(vectors: Matrix) -> float:
    """One minus the mean cosine of two unit vectors. Rows of zeros do not count."""
    known = vectors[vectors.any(axis=1)]
    return float(1 - np.square(known.mean(axis=0)).sum()) if len(known) else 0.0


def _sampled(windows: list[Window | None]) -> list[Window | None]:
    """Blank all but some. The choice ignores the user's seed, so that the workflow can keep the results."""
    shuffled = np.random.default_rng(0).permutation(len(windows))
    chosen = set([row for row in shuffled if windows[row]][:MASKED_CONTEXTS])
    return [window if row in chosen else None for row, window in enumerate(windows)]


def _substitutes(contexts: pl.DataFrame, guesses: list[Guesses | None]) -> pl.Series:
    """The likeliest other words, as lemmas, since "months" and "month" tell no senses apart."""
    spellings = list({spelling for found in guesses for spelling, _ in found or () if spelling.isalpha()})
    own = Target.named(contexts["word"][0]).word.lower()
    found = zip(spellings, lemmas(spellings, foreign_language(contexts["sentence"]) or "en"), strict=True)
    others = {spelling: lemma for spelling, lemma in found if own not in (lemma, spelling.lower())}
    rows = [
        row
        and [{"lemma": others[word], "chance": chance} for word, chance in row if word in others][
            :SUBSTITUTES
        ]
        for row in guesses
    ]
    return pl.Series(rows, dtype=pl.List(pl.Struct({"lemma": pl.String, "chance": pl.Float64})))


@contextlib.contextmanager
def _own_threads() -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(min(before, thread_count()))
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextlib.contextmanager
def _without_reports() -> Iterator[None]:
    """Loading prints a table of the checkpoint's heads, none of which is used here."""
    from transformers.utils import logging

    before = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(before)
