"""A table as LaTeX floats that fit the page, with no package but booktabs."""

import re
import textwrap
from collections.abc import Iterable
from itertools import groupby, takewhile
from math import ceil

from structured_topics.reporting.table import Cell, PrintedColumn, Table, legend

# Lengths in characters only choose the layout. LaTeX measures the result, and picks the size of type.
EASY_CHARACTERS = 72  # A wider table saves room where it can
COLUMN_CHARACTERS = 48  # Of a page with two columns
PAGE_CHARACTERS = {1: 95, 2: 125}  # In the smallest readable type, by the page's number of columns
LONGEST_TEXT = 32  # A longer text is wrapped
LINES_A_FLOAT = 44

_SMALLER = (r"\footnotesize", r"\scriptsize", r"\fontsize{6}{7.5}\selectfont", r"\tiny")
_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # At the start of a row, these two would be read as options of the `\\` before it.
    **{character: "{" + character + "}" for character in "[*"},
    **{chr(code): " " for code in (*range(32), 127)},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
}


def latex_table(table: Table, columns: list[PrintedColumn], label: str, page_columns: int) -> str:
    """A float cannot break across pages, so a table that is too long or too wide becomes several."""
    notes = _text(" ".join(legend(table, columns)))
    headings = _section_columns(table, columns)
    columns = [column for column in columns if column not in headings]
    environment = "table*" if page_columns == 2 and _width(columns) > COLUMN_CHARACTERS else "table"
    first, *further = (
        _fitted(_tabular(rows, headings, panel))
        for panel in _panels(columns, PAGE_CHARACTERS[page_columns])
        for rows in _pages(table.rows.height, headings, panel)
    )
    floats = [
        [
            rf"\caption{{{_text(table.title)}}}\label{{{label}}}\smallskip",
            *first,
            rf"\par\smallskip\parbox{{\linewidth}}{{\scriptsize {notes}}}",
        ],
        *([rf"\tablename~\ref{{{label}}}, continued\par\smallskip", *lines] for lines in further),
    ]
    return "% Needs \\usepackage{booktabs}\n" + "".join(
        "\n".join([rf"\begin{{{environment}}}[tbp]", r"\centering", *lines, rf"\end{{{environment}}}", ""])
        for lines in floats
    )


def _section_columns(table: Table, columns: list[PrintedColumn]) -> list[PrintedColumn]:
    """In a wide table, the leading columns that repeat become headings between the rows."""
    if _width(columns) <= EASY_CHARACTERS:
        return []
    leading = [column for column in columns if column.name in table.groups] or columns[:1]
    runs = len(list(groupby(_section(row, leading) for row in range(table.rows.height))))
    return leading if 2 * runs <= table.rows.height and len(leading) < len(columns) else []


def _section(row: int, headings: list[PrintedColumn]) -> str:
    named = (
        f"{column.heading.lower()} {text}" if column.numeric else text
        for column in headings
        if (text := column.cells[row].text)
    )
    return ", ".join(named)


def _panels(columns: list[PrintedColumn], room: int) -> list[list[PrintedColumn]]:
    """The columns of each float, about equally many. Those that say what a row is are in all of them."""
    keys = list(takewhile(lambda column: not column.numeric or column.style.format == "d", columns))
    figures = columns[len(keys) :]
    if not figures or _width(columns) <= room:
        return [columns]
    count = ceil(_width(figures) / max(room - _width(keys), LONGEST_TEXT))
    size = ceil(len(figures) / count)
    return [keys + figures[start : start + size] for start in range(0, len(figures), size)]


def _pages(height: int, headings: list[PrintedColumn], columns: list[PrintedColumn]) -> list[list[int]]:
    """The rows of each float."""
    pages: list[list[int]] = [[]]
    used = 0.0
    for row in range(height):
        lines: float = max(ceil(len(column.cells[row].text) / LONGEST_TEXT) for column in columns)
        if headings and (not row or _section(row, headings) != _section(row - 1, headings)):
            lines += 1.5
        if pages[-1] and used + lines > LINES_A_FLOAT:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def _tabular(rows: list[int], headings: list[PrintedColumn], columns: list[PrintedColumn]) -> list[str]:
    lines = [
        rf"\begin{{tabular}}{{@{{}}{''.join(map(_alignment, columns))}@{{}}}}",
        r"\toprule",
        _row(map(_heading, columns)),
    ]
    for section, its_rows in groupby(rows, lambda row: _section(row, headings)):
        lines.append(r"\midrule")
        if section:
            lines.append(_row([rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{\itshape {_text(section)}}}"]))
        lines += [_row(_cell(column.cells[row]) for column in columns) for row in its_rows]
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _fitted(tabular: list[str]) -> list[str]:
    """The rows in the largest type at which they are no wider than the line."""
    return [
        r"\def\rows{%",
        *tabular[:-1],
        tabular[-1] + "}",
        r"\setlength{\tabcolsep}{4pt}\sbox0{\footnotesize\rows}\setlength{\tabcolsep}{2pt}",
        *(rf"\ifdim\wd0>\linewidth\sbox0{{{size}\rows}}\fi" for size in _SMALLER),
        r"\usebox0",
    ]


def _width(columns: list[PrintedColumn]) -> int:
    return sum(_length(column) + 1 for column in columns)


def _length(column: PrintedColumn) -> int:
    texts = [*re.split(r" |(?<=-)", column.heading), *(cell.text + cell.detail for cell in column.cells)]
    return min(LONGEST_TEXT, max(map(len, texts), default=1))


def _alignment(column: PrintedColumn) -> str:
    if any(len(cell.text) > LONGEST_TEXT for cell in column.cells):
        return rf"p{{{LONGEST_TEXT // 2}em}}"
    return "r" if column.numeric else "l"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _heading(column: PrintedColumn) -> str:
    """Stacked, since a column is otherwise as wide as its heading."""
    lines = textwrap.wrap(column.heading, _length(column), break_long_words=False)
    stack = r"\\".join(map(_text, lines))
    if len(lines) < 2:
        return stack
    return rf"\begin{{tabular}}[b]{{@{{}}{'r' if column.numeric else 'l'}@{{}}}}{stack}\end{{tabular}}"


def _cell(cell: Cell) -> str:
    text = _text(cell.text)
    if len(cell.text) > LONGEST_TEXT:  # Paths and the names of models have no spaces to break at.
        text = r"\raggedright " + text.replace("/", r"/\allowbreak ") + r"\strut"
        return rf"\parbox[t]{{\linewidth}}{{{text}}}"
    text = re.sub(r"^-(?=\d)", "$-$", text)
    text = rf"\textbf{{{text}}}" if cell.leading else text
    return (rf"\underline{{{text}}}" if cell.best else text) + _text(cell.detail.replace(" ± ", "±"))


def _text(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES)).replace("--", "-{}-{}").replace("–", "--")
