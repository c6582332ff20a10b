"""Settings: the values that each takes, and how they are written as text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any

from structured_topics.errors import InputError

LARGEST = 2**63 - 1
AUTO = "auto"  # The value of a setting that the input decides

_WORDS = {"null": None, "true": True, "false": False}


@dataclass(frozen=True)
class Setting:
    default: Any
    wanted: str  # Completes "must be …"
    accepts: Callable[[Any], bool]

    def checked(self, name: str, value: Any) -> Any:
        """The value as a plain Python object, which JSON can hold."""
        value = value.item() if isinstance(value, Real) and hasattr(value, "item") else value
        if not self.accepts(value):
            raise InputError(f"{name} must be {self.wanted}, not {value!r}")
        return value


def is_whole(value: Any, least: int, most: int = LARGEST) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most


def whole_number(default: int | None, least: int = 1, most: int = LARGEST) -> Setting:
    """With a default of None, the setting may stay unset."""
    upper = "2**63 - 1" if most == LARGEST else most
    return Setting(
        default,
        f"a whole number from {least} to {upper}",
        lambda value: is_whole(value, least, most) or value is default is None,
    )


def number_above(default: float, bound: float) -> Setting:
    def accepts(value: Any) -> bool:
        is_float = isinstance(value, Real) and not isinstance(value, Integral)
        return (is_float or is_whole(value, -LARGEST)) and bound < value < inf

    return Setting(default, f"a number above {bound}", accepts)


def one_of(default: str, *others: str) -> Setting:
    *first, last = choices = default, *others
    return Setting(default, f"{', '.join(first)} or {last}", lambda value: value in choices)


SEED = whole_number(0, least=0)


def literal(text: str) -> Any:
    """The number, truth value or null that a text spells, or else the text."""
    if re.fullmatch(r"[-+]?[0-9]{1,100}", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    return _WORDS.get(text, text)


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and what was probably meant."""
    choices = list(known)
    close = get_close_matches(name.lower(), choices, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(choices)}"
    return f"unknown {kind} {name!r}; {advice}"
