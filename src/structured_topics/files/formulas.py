"""The apostrophe that keeps a spreadsheet from running a text as a formula, for columns and for one cell."""

import re

import polars as pl

_FORMULA, _ESCAPED = "^([=+@-])", "^'([=+@-])"


def escaped(texts: pl.Expr) -> pl.Expr:
    return texts.str.replace(_FORMULA, "'$1")


def unescaped(texts: pl.Expr) -> pl.Expr:
    return texts.str.replace(_ESCAPED, "$1")


def escaped_cell(text: str) -> str:
    return re.sub(_FORMULA, r"'\1", text)


def unescaped_cell(text: str) -> str:
    return re.sub(_ESCAPED, r"\1", text.strip())
