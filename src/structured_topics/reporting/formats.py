"""A table as TSV, Markdown and LaTeX."""

import re
from pathlib import Path

from structured_topics.files.streams import write_text
from structured_topics.files.tables import write_table
from structured_topics.reporting.latex import latex_table
from structured_topics.reporting.table import Cell, PrintedColumn, Table, legend, printed


def write_formats(table: Table, folder: Path, latex_columns: int = 1, experiment: str | None = None) -> None:
    """Write the table's `.tsv`, `.md` and `.tex`. Its label in LaTeX is `tab:[EXPERIMENT-]NAME`."""
    columns = printed(table)
    label = f"tab:{experiment}-{table.name}" if experiment else f"tab:{table.name}"
    write_table(table.rows, folder / f"{table.name}.tsv")
    write_text(folder / f"{table.name}.md", _markdown(table, columns))
    write_text(folder / f"{table.name}.tex", latex_table(table, columns, label, latex_columns))


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", re.sub(r"[\x00-\x1f\x7f]", " ", text))


def _markdown(table: Table, columns: list[PrintedColumn]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in zip(*map(_markdown_column, columns), strict=True))
    notes = markdown_text(" ".join(legend(table, columns)))
    return "\n\n".join([f"**{markdown_text(table.title)}**", "\n".join(lines), notes]).rstrip() + "\n"


def _markdown_column(column: PrintedColumn) -> list[str]:
    texts = [markdown_text(column.heading), *map(_markdown_cell, column.cells)]
    width = max(3, *map(len, texts))
    heading, *cells = (text.rjust(width) if column.numeric else text.ljust(width) for text in texts)
    return [heading, "-" * (width - 1) + (":" if column.numeric else "-"), *cells]


def _markdown_cell(cell: Cell) -> str:
    text = markdown_text(cell.text)
    text = f"**{text}**" if cell.leading else text
    return (f"<u>{text}</u>" if cell.best else text) + cell.detail
