"""Figures for a paper, and a topic's graph with its positions."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
import polars as pl

from structured_topics.explorer.drawing import LABEL_HEIGHT, LETTER_WIDTH, NODES, Drawing, Node, draw
from structured_topics.explorer.pictures.gallery import Picture
from structured_topics.explorer.positions import Positions
from structured_topics.model.export import write_graphml
from structured_topics.model.model import Model

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FigureFormat = Literal["svg", "pdf", "png"]
Format = Literal[FigureFormat, "graphml"]
FORMATS = get_args(Format)

UNITS_AN_INCH = 96
LARGEST_INCHES = 30
PNG_DPI = 200
BORDER = 12
LABEL_SIZE, CREDIT_SIZE = 12.5, 9  # Matplotlib's font is wider than the page's, which has size 14.
INK, GREY = "#1c2330", "#626c7c"

# Text stays text that can be edited and searched, and the same drawing gives the same bytes.
_SETTINGS: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "text.parse_math": False, "svg.hashsalt": "0"}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_SETTINGS_LOCK = threading.Lock()  # Matplotlib's settings are global.


def export_drawing(model: Model, topic: int, path: Path, annotations: Path, nodes: int | None = None) -> None:
    """Write a topic as it was arranged in the explorer, by default with the most nodes that were stored."""
    members = model.member_table(topic)
    positions = Positions.of(annotations, model.topic_table.filter(topic=topic)["fingerprint"].item())
    shown = members.head(nodes or max(positions.files(), default=NODES))
    computed = draw(shown, model.thesaurus.neighbours, pictures=False)
    write_drawing(model, topic, positions.applied(computed), path, pictures={})


def write_drawing(
    model: Model,
    topic: int,
    drawing: Drawing,
    path: Path,
    pictures: Mapping[str, Picture],
    all_edges: bool = False,
) -> None:
    """The path's suffix names one of the `FORMATS`."""
    if path.suffix.lower() == ".graphml":
        members = model.member_table(topic)
        x, y = _all_points(drawing, members.height).T
        write_graphml(model, topic, path, pl.DataFrame({"row": members["row"], "x": x, "y": y}))
    else:
        _write_figure(drawing, path, pictures, all_edges)


def write_topics_by(model: Model, column: str, path: Path) -> None:
    with _figure_settings():
        _save(model.plot_topics_by(column), path)


@contextlib.contextmanager
def _figure_settings() -> Iterator[None]:
    import matplotlib  # Only a visitor who asks for a figure waits for it.

    with _SETTINGS_LOCK, matplotlib.rc_context(_SETTINGS):
        yield


def _save(figure: "Figure", path: Path) -> None:
    figure.savefig(path, dpi=PNG_DPI, bbox_inches="tight", metadata=_UNDATED.get(path.suffix.lower()))


def _all_points(drawing: Drawing, count: int) -> np.ndarray:
    """The senses that are not drawn surround the others like a sunflower's seeds, the least central last."""
    drawn = np.array([complex(node.x, node.y) for node in drawing.nodes])
    ranks, spacing, golden_angle = np.arange(count - len(drawn)), 40, np.pi * (3 - np.sqrt(5))
    inner = abs(drawn - drawn.mean()).max() + 2 * spacing
    outer = drawn.mean() + np.sqrt(inner**2 + ranks * spacing**2) * np.exp(1j * golden_angle * ranks)
    points = np.concatenate([drawn, outer.round(1)])
    return np.column_stack([points.real, points.imag])


def _write_figure(drawing: Drawing, path: Path, pictures: Mapping[str, Picture], all_edges: bool) -> None:
    from matplotlib.figure import Figure

    points = np.array([(node.x, node.y) for node in drawing.nodes])
    reach = np.array([(max(n.radius, LETTER_WIDTH * len(n.label) / 2), n.radius) for n in drawing.nodes])
    low = (points - reach).min(axis=0) - BORDER
    high = (points + reach).max(axis=0) + BORDER + (0, LABEL_HEIGHT)
    inches_a_unit = min(1 / UNITS_AN_INCH, LARGEST_INCHES / (high - low).max())
    unit = 72 * inches_a_unit  # In points, in which Matplotlib measures lines and text
    with _figure_settings():
        figure = Figure(tuple((high - low) * inches_a_unit))
        axes = figure.add_axes((0, 0, 1, 1))
        _add_edges(axes, drawing, all_edges, unit)
        for node in drawing.nodes:
            _add_node(axes, node, pictures.get(node.word), unit)
        credits = "\n".join(
            f"{word}: {picture.credit}" for word, picture in pictures.items() if picture.credit
        )
        axes.text(low[0] + BORDER, high[1], credits, color=GREY, size=CREDIT_SIZE * unit, va="top")
        axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
        axes.set_axis_off()
        _save(figure, path)


def _add_edges(axes: "Axes", drawing: Drawing, all_edges: bool, unit: float) -> None:
    from matplotlib.collections import LineCollection

    def add(edges: list[tuple[int, int]], width: float, alpha: float) -> None:
        ends = [(drawing.nodes[one], drawing.nodes[other]) for one, other in edges]
        lines = [((one.x, one.y), (other.x, other.y)) for one, other in ends]
        colours = [one.colour if one.colour == other.colour else GREY for one, other in ends]
        axes.add_collection(
            LineCollection(lines, colors=colours, linewidths=width * unit, alpha=alpha, zorder=0)
        )

    if all_edges and drawing.weak:
        add(drawing.weak, 0.7, 0.12)
    if drawing.strong:
        add(drawing.strong, 1.2, 0.35)


def _add_node(axes: "Axes", node: Node, picture: Picture | None, unit: float) -> None:
    from matplotlib.patches import Circle
    from PIL import Image, ImageOps

    x, y, radius = node.x, node.y, node.radius
    circle = axes.add_patch(Circle((x, y), radius, color=node.colour, linewidth=0))
    if picture:
        with contextlib.suppress(OSError), Image.open(picture.file) as image:  # The page shows none either.
            square = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGBA"), (120, 120))
            shown = axes.imshow(square, extent=(x - radius, x + radius, y + radius, y - radius), zorder=2)
            shown.set_clip_path(circle)
            circle.set(linewidth=4 * unit, facecolor="white")
    label = "".join(filter(str.isprintable, node.label))  # XML cannot hold control characters.
    backing = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0}  # An outline would end as paths.
    axes.text(x, y + radius + 14, label, color=INK, size=LABEL_SIZE * unit, ha="center", bbox=backing)
