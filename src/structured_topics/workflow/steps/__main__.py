"""`python -m structured_topics.workflow.steps MODULE.FUNCTION --argument VALUE…` calls one step."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from types import UnionType
from typing import Any, get_args, get_origin

from structured_topics.program import whole_program


def _option(annotation: Any) -> dict[str, Any]:
    """How a parameter with this annotation is written on the command line."""
    origin = get_origin(annotation) or annotation
    if origin is UnionType:
        return _option(get_args(annotation)[0]) | {"nargs": "?"}
    if origin is list:
        return _option(get_args(annotation)[0]) | {"nargs": "*"}
    return {"type": json.loads if origin in (dict, bool) else annotation}


def parse_arguments(step: Callable[..., None], words: list[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(step.__name__, description=step.__doc__, allow_abbrev=False)
    for name, parameter in signature(step).parameters.items():
        required = parameter.default is parameter.empty
        parser.add_argument(
            f"--{name}", required=required, default=parameter.default, **_option(parameter.annotation)
        )
    return vars(parser.parse_args(words))


def main(name: str, *words: str) -> None:
    module, function = name.rsplit(".", 1)
    with whole_program():
        step = getattr(import_module(f"{__package__}.{module}"), function)
        step(**parse_arguments(step, list(words)))
    sys.stdout.flush()
    os._exit(0)  # The outputs are closed, and Numba and Polars are slow to take apart.


if __name__ == "__main__":
    main(*sys.argv[1:])
