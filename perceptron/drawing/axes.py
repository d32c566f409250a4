"""What surrounds the plot: its legend, ticks and axis names. They decide how much room the plot gets."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import SMALLEST_TYPE, Box
from perceptron.drawing.shapes import CROSS, Picture, Shape, marker, straight
from perceptron.drawing.text import CENTRE, RIGHT, width, wrap, write
from perceptron.drawing.theme import Theme
from perceptron.story.brief import Brief
from perceptron.story.view import Axis
from perceptron.story.words import Words

ROW = 34
_LONGEST_TICK = 8
# What a class takes in the legend, apart from its name.
_AROUND = 122
_SIGNS = {1: "+1", -1: "−1"}


class Ticks(NamedTuple):
    places: list[float]
    labels: list[str]
    name: str


class Axes(NamedTuple):
    plot: Box
    grid: Picture
    labels: Picture


def legend(brief: Brief, theme: Theme, area: Box) -> tuple[Picture, Picture, Box]:
    """The two classes, the mark of a wrong point, and the area that is left below them."""
    wrong = brief.words("label.mistake")
    tail = width(wrong) + 34
    one_row = sum(width(name, style="name") + _AROUND for name in brief.classes) + tail <= area.width
    classes: Picture = []
    x, y = area.left, area.top + 26
    for label, sign in _SIGNS.items():
        name, room = brief.classes[label > 0], area.width - _AROUND - (0 if label > 0 else tail)
        end = x + 40 + min(room, width(name, style="name"))
        classes.append(marker((x + 12, y - 9), 10, label, theme.of_class(label)))
        classes.append(write(name, (x + 32, y), theme.text, style="name", room=room))
        if not name.endswith(f" {sign.lstrip('+')}") or not brief.classes[0].endswith(" −1"):
            classes.append(write(f"({sign})", (end, y), theme.muted, style="math"))
        x, y = (end + _AROUND - 42, y) if one_row or label < 0 else (x, y + ROW)
    cross = Shape(CROSS * 6.5 + (x + 10, y - 8), theme.text, width=3.4)
    return classes, [cross, write(wrong, (x + 28, y), theme.text)], area._replace(top=y + 16)


def bare_axes(brief: Brief, theme: Theme, plot: Box) -> Axes:
    return Axes(
        plot,
        _grid(brief, theme, plot, _ticks(brief.view.x, "", 6, brief.words), _ticks(brief.view.y, "", 6, brief.words)),
        [],
    )


def axes(brief: Brief, theme: Theme, area: Box) -> Axes:
    names = [f"{name}, {letter}" if name != letter else name for name, letter in zip(brief.features, "xy", strict=True)]
    up = _ticks(brief.view.y, names[1], max(3, min(9, int((area.height - 76) / 52))), brief.words)
    up_lines = wrap(up.name, area.height - 110, SMALLEST_TYPE, "name", 2)
    left = area.left + ROW * len(up_lines) + 16 + max(width(label) for label in ["0", *up.labels])
    for most in range(9, 1, -1):
        across = _ticks(brief.view.x, names[0], most, brief.words)
        widest = max(width(label) for label in ["0", *across.labels])
        if len(across.places) < 2 or (across.places[1] - across.places[0]) * (area.right - left) / 2 > widest + 30:
            break
    across_lines = wrap(across.name, area.right - left, SMALLEST_TYPE, "name", 2)
    plot = Box(left, area.top, area.right, area.bottom - 40 - ROW * len(across_lines))
    labels: Picture = []
    for place, label in zip(across.places, across.labels, strict=True):
        x = plot.at((place + 1) / 2, 0)[0]
        if x + width(label) / 2 <= area.right + 14:
            labels.append(write(label, (x, plot.bottom + 31), theme.muted, align=CENTRE))
    for place, label in zip(up.places, up.labels, strict=True):
        y = min(max(plot.at(0, (1 - place) / 2)[1] + 8, plot.top + 16), plot.bottom + 2)
        labels.append(write(label, (plot.left - 10, y), theme.muted, align=RIGHT))
    for row, line in enumerate(across_lines):
        at = plot.centre[0], plot.bottom + 65 + ROW * row
        labels.append(write(line, at, theme.muted, style="name", align=CENTRE, room=plot.width))
    for row, line in enumerate(up_lines):
        at = area.left + 22 + ROW * row, plot.centre[1]
        labels.append(write(line, at, theme.muted, style="name", align=CENTRE, room=plot.height, upright=True))
    return Axes(plot, _grid(brief, theme, plot, across, up), labels)


def _ticks(axis: Axis, name: str, most: int, words: Words) -> Ticks:
    values = axis.ticks(most)
    labels = [words.number(value) for value in values]
    if max(map(len, labels), default=0) > _LONGEST_TICK:
        # Far from 0, the ticks count from the first one, and the axis's name says so.
        base = values[0]
        labels = [words.number(canonical(EXACT.subtract(value, base))) for value in values]
        name = f"{name} {'−' if base > 0 else '+'} {words.number(base.copy_abs())}"
    return Ticks([axis.place(value) for value in values], labels, name)


def _grid(brief: Brief, theme: Theme, plot: Box, across: Ticks, up: Ticks) -> Picture:
    def rules(columns: list[float], rows: list[float], opacity: float) -> Shape:
        lines = [(plot.at((u + 1) / 2, 0), plot.at((u + 1) / 2, 1)) for u in columns if abs(u) < 1]
        lines += [(plot.at(0, (1 - v) / 2), plot.at(1, (1 - v) / 2)) for v in rows if abs(v) < 1]
        return Shape(straight(np.array(lines).reshape(-1, 2, 2)), theme.muted, opacity, 1.5)

    zero = brief.view.spot((Decimal(0), Decimal(0)))
    return [rules(across.places, up.places, 0.16), rules([zero[0]], [zero[1]], 0.5)]
