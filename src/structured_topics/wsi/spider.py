"""The spider diagram of the paper's Figure 2: an axis a topic, and a polygon for each sense's blueprint."""

import io
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from structured_topics.files.streams import PathLike, write_bytes
from structured_topics.wsi.word_senses import Sense, WordSenses

WORDS_ON_AXIS = 4
WORDS_IN_LEGEND = 5
MOST_SENSES = 10  # As many as there are colours
LONGEST_TITLE = 50
LEGEND_LINE = 0.22  # Inches


def spider(name: str, word: WordSenses) -> Figure:
    senses = word.senses[:MOST_SENSES]
    legend_height = LEGEND_LINE * (len(senses) + 2)
    height = 6 + legend_height
    figure = Figure(figsize=(8, height))
    box = (0.2, (legend_height + 0.8) / height, 0.6, 4 / height)
    axes = figure.add_axes(box, polar=True, theta_offset=np.pi / 2, theta_direction=-1)
    _draw_blueprints(axes, senses)
    _label_topics(axes, word.topic_words)

    shown = "" if senses == word.senses else f", the {len(senses)} largest of {len(word.senses)} senses"
    figure.suptitle(name[:LONGEST_TITLE] + shown, parse_math=False)
    legend = figure.legend(loc="lower center", title="Sense (contexts): words", fontsize=9, frameon=False)
    for entry in legend.get_texts():
        entry.set_parse_math(False)
    return figure


def write_spider(name: str, word: WordSenses, path: PathLike) -> None:
    buffer = io.BytesIO()
    spider(name, word).savefig(buffer, format="png")
    write_bytes(path, buffer.getvalue())


def _draw_blueprints(axes: Axes, senses: list[Sense]) -> None:
    for number, sense in enumerate(senses):
        outline = [*sense.blueprint, sense.blueprint[0]]
        angles = np.linspace(0, 2 * np.pi, len(outline))
        label = f"#{number} ({sense.size}): {_listed(sense.words[:WORDS_IN_LEGEND])}"
        (line,) = axes.plot(angles, outline, marker=".", label=label)
        axes.fill(angles, outline, color=line.get_color(), alpha=0.08)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_locator(MaxNLocator(4, prune="lower"))
    axes.tick_params(axis="y", labelsize=8, labelcolor="grey")


def _label_topics(axes: Axes, topic_words: list[list[str]]) -> None:
    """Tick labels are centred on their place, so long ones would run into the circle."""
    angles = np.linspace(0, 2 * np.pi, len(topic_words), endpoint=False)
    axes.set_xticks(angles, [""] * len(angles))
    rim = axes.get_xaxis_transform()
    for topic, (angle, words) in enumerate(zip(angles, topic_words, strict=True)):
        side = ("right", "center", "left")[1 + int(np.sign(np.sin(angle).round(2)))]
        text = textwrap.fill(f"{topic}: {_listed(words[:WORDS_ON_AXIS])}", 22)
        axes.text(angle, 1.17, text, size=9, ha=side, va="center", transform=rim, parse_math=False)


def _listed(words: list[str]) -> str:
    return ", ".join(word[:20] for word in words)
