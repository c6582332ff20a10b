from html import escape

import polars as pl
from markdown_it import MarkdownIt

from structured_topics.reporting.formats import write_formats
from structured_topics.reporting.table import Style, Table, printed

AWKWARD = [r"\input{x}", "[a]|b", "*50% & $5_#^~", "<b>x</b>", "`a` --b", "=1+1"]


def marks(values, best="highest", format="", **columns):
    table = Table(
        "t", "T", pl.DataFrame({"x": values, **columns}), (), {"x": Style("X", format, best)}, [*columns]
    )
    return "".join("B" if cell.best else "l" if cell.leading else "." for cell in printed(table)[0].cells)


def test_the_five_best_lead_and_the_best_is_singled_out():
    assert marks([1.0, 7, 3, None, 6, 5, 4, 2, float("nan")]) == ".Bl.lll.."
    assert marks([1, 7, 3, 6, 5, 4, 2], "lowest") == "B.l.lll"


def test_ties_share_a_mark_unless_they_come_last():
    assert marks([9, 9, 8, 7, 6, 6, 1]) == "BBllll."
    assert marks([2, 0, 0, 0, 0, 0, 0]) == "B......"
    assert marks([3]) == "."


def test_values_that_are_printed_alike_get_the_same_mark():
    assert marks([0.501, 0.499, 0.4], format=".2f") == "BB."
    assert marks([0.9, 0.8, 0.7, 0.6, 0.501, 0.499, 0.1], format=".2f") == "Blllll."


def test_small_groups_mark_their_best_alone():
    assert marks([1, 2, 3, 9, 8, 7], group=list("aaabbb")) == "..BB.."


def test_spreads_and_intervals_are_printed_with_their_value(tmp_path):
    rows = {"topics": [1200.4, None], "topics_sd": [3.2, None], "data": "sample", "seed": None}
    rows |= {
        "relevant_ratio": [0.5, 0.25],
        "relevant_ratio_low": [0.4, None],
        "relevant_ratio_high": [0.6, None],
    }
    write_formats(Table("7.1-t", "Title", pl.DataFrame(rows), ["A note."]), tmp_path)
    assert (tmp_path / "7.1-t.md").read_text() == (
        "**Title**\n\n"
        "|    Topics |          Relevant labels |\n"
        "| --------: | -----------------------: |\n"
        "| 1,200 ± 3 | <u>**50%**</u> (40%–60%) |\n"
        "|           |                      25% |\n\n"
        "Relevant labels: The share of the judged topics whose labels people accepted. A note. "
        "The best value of a column is bold and underlined; equal values share a mark. Brackets hold "
        "the 95% Wilson interval. An empty cell is undefined or not measured.\n"
    )
    assert r"1,200$\pm$3 & \underline{\textbf{50\%}} (40\%--60\%) \\" in (tmp_path / "7.1-t.tex").read_text()
    assert (tmp_path / "7.1-t.tsv").read_text().splitlines()[2] == "\t\tsample\t\t0.25\t\t"


def test_words_stay_text_in_markdown(tmp_path):
    write_formats(Table("t", AWKWARD[2], pl.DataFrame({"word": AWKWARD}), AWKWARD), tmp_path)
    page = MarkdownIt().enable("table").render((tmp_path / "t.md").read_text())
    assert all(f"<td>{escape(word)}</td>" in page for word in AWKWARD)
