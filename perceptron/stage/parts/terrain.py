"""The map of all lines on the page: its bands of Q, its axes and key, and what is marked on its ground."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from math import pi

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Array,
    Curves,
    Picture,
    Shape,
    along,
    arc,
    arrow,
    arrowhead,
    dashed,
    faded,
    ramp,
    rectangle,
    straight,
    stroke,
    strokes,
)
from perceptron.drawing.text import CENTRE, RIGHT, width, write
from perceptron.drawing.theme import mix
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import normal_of
from perceptron.stage.parts.chart import while_counted
from perceptron.stage.stage import Stage
from perceptron.stage.state import GRID, GROUND, Part, State
from perceptron.story.error_map import COLUMNS, ROWS, error_map, on_map
from perceptron.story.geometry import Line, Spot, positive_side

_MOST_BANDS = 12
# A band is cut into strips, so that repainting around the dot need not go through all of it.
_STRIP = 30
_EDGES: tuple[Line, ...] = ((1, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 1))


def place_on(box: Box, spot: Spot) -> XY:
    across, up = on_map(spot)
    return box.at((across + 1) / 2, (1 - up) / 2)


@dataclass(frozen=True, kw_only=True)
class Terrain(Part):
    """The map is coloured from left to right as `painted` goes to 1. Its key points at the Q on screen."""

    layer = GROUND
    box: Box
    painted: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        box, theme = self.box, stage.theme
        picture = list(_bands(stage, box)) if self.painted else []
        if self.painted < 1:
            picture.append(rectangle(box.cut_left(box.width * self.painted)[1], theme.card, role="blank"))
        key = [*_key(stage, box), *faded([self._pointer(stage, state)], while_counted(state))]
        return [*picture, *_frame(stage, box, state.camera), *faded(key, ramp(self.painted, 0, 0.3))]

    def _pointer(self, stage: Stage, state: State) -> Shape:
        levels, cells = _levels(stage), _key_cells(stage, self.box)
        band = max(0, int(np.searchsorted(levels, stage.facts.q(state.facing), "right")) - 1)
        tip = cells[band].right + 3, cells[band].centre[1]
        return arrowhead(tip, pi, 20, stage.theme.text)._replace(role="key pointer")


@lru_cache(maxsize=4)
def _levels(stage: Stage) -> list[int]:
    """The lowest Q of each band. Bands are narrow at both ends, where a few mistakes more or less matter."""
    lowest = error_map(stage.facts).valley.q
    values = stage.facts.count - 2 * lowest + 1
    count = min(_MOST_BANDS, values)
    spread = (1 - np.cos(np.arange(count) / count * pi)) / 2 * (values - count)
    return [lowest + band + round(extra) for band, extra in enumerate(spread.tolist())]


def _colours(stage: Stage) -> list[str]:
    count = len(_levels(stage))
    return [mix(stage.theme.valley, stage.theme.hill, band / max(1, count - 1)) for band in range(count)]


@lru_cache(maxsize=4)
def _bands(stage: Stage, box: Box) -> Picture:
    q, colours = error_map(stage.facts).q, _colours(stage)
    picture = [rectangle(box, colours[0], role="band")]
    for level, colour in zip(_levels(stage)[1:], colours[1:], strict=True):
        for first in range(0, COLUMNS, _STRIP):
            # Strips overlap, or a seam would show between them.
            if (chosen := q[first : first + _STRIP + 2] >= level).any():
                picture.append(Shape(Curves(_cells(box, chosen, first)), colour, role="band"))
    return picture


def _cells(box: Box, chosen: NDArray[np.bool_], first: int) -> Array:
    """A rectangle for each run of chosen cells in a column."""
    columns, rows = np.nonzero(np.diff(chosen, axis=1, prepend=False, append=False))
    across = first + columns[::2, None] + np.array([0, 1, 1, 0, 0])
    up = np.column_stack([rows[::2], rows[::2], rows[1::2], rows[1::2], rows[::2]])
    return _along_cells(box, across, up)


def _along_cells(box: Box, across: NDArray[np.int_], up: NDArray[np.int_]) -> Array:
    return straight(np.stack([box.left + across * box.width / COLUMNS, box.bottom - up * box.height / ROWS], -1))


@lru_cache(maxsize=4)
def _frame(stage: Stage, box: Box, camera: Camera) -> Picture:
    """The ticks across are the arrows that the plane would show."""
    colour, words = stage.theme.muted, stage.words
    picture = [
        stroke((box.at(0, 0.5), box.at(1, 0.5)), colour, 1.5, 0.4),
        rectangle(box, stage.theme.track, width=1.5),
        write(words("label.map_angle"), (box.centre[0], box.bottom + 66), colour, 30, align=CENTRE),
        write(words("label.map_offset"), (box.left - 42, box.centre[1]), colour, 30, align=CENTRE, upright=True),
    ]
    for text, down in (("+", 0.04), ("0", 0.5), ("−", 0.96)):
        picture.append(write(text, (box.left - 10, box.at(0, down)[1] + 9), colour, 28, "math", RIGHT, role="tick"))
    for index in range(9):
        angle = normal_of(camera, error_map(stage.facts).line((index / 4 - 1, 0)))
        middle = box.at(index / 8, 1)[0], box.bottom + 22
        picture += arrow(along(middle, angle, -14), along(middle, angle, 14), stage.theme.positive, 3, "direction")
    return picture


def _key_cells(stage: Stage, box: Box) -> list[Box]:
    """From the valley up."""
    bar = Box(box.right + 22, box.top + 110, box.right + 46, box.bottom - 110)
    return bar.grid(1, len(_levels(stage)), 0)[::-1]


@lru_cache(maxsize=4)
def _key(stage: Stage, box: Box) -> Picture:
    theme, cells, lowest = stage.theme, _key_cells(stage, box), _levels(stage)[0]
    bar = cells[0]._replace(top=cells[-1].top)
    x, highest = bar.centre[0] + 4, stage.facts.count - lowest
    return [
        *(rectangle(cell, colour, role="key band") for cell, colour in zip(cells, _colours(stage), strict=True)),
        rectangle(bar, theme.track, width=1.5),
        write("Q", (x, bar.top - 52), theme.muted, 34, "math", CENTRE),
        write(str(highest), (x, bar.top - 12), theme.muted, align=CENTRE, role="tick"),
        write(str(lowest), (x, bar.bottom + 30), theme.muted, align=CENTRE, role="tick"),
    ]


@dataclass(frozen=True, kw_only=True)
class Columns(Part):
    """Where the vertical lines are."""

    layer = GRID
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        picture, colour = Picture(), stage.theme.text
        for across in (-0.5, 0.5):
            top, bottom = place_on(self.box, (across, 1)), place_on(self.box, (across, -1))
            picture.append(dashed(top, bottom, colour, 3, role="column"))
            picture.append(write(stage.words("label.map_vertical"), (top[0], top[1] - 14), colour, align=CENTRE))
        return picture


@dataclass(frozen=True, kw_only=True)
class Goal(Part):
    """The outline of the lowest ground. Its tag stands above the map, where no path can reach it."""

    layer = GRID
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        return _goal(stage, self.box)


@lru_cache(maxsize=4)
def _goal(stage: Stage, box: Box) -> Picture:
    valley, colour = error_map(stage.facts).valley, stage.theme.text
    outline, text = _outline(stage, box), stage.words("label.map_valley", q=valley.q)
    x, y = outline[np.argmin(outline[:, 1])].tolist()
    middle = box.inset(width(text, 30) / 2, 0).nearest((x, y))[0]
    return [
        dashed((x, box.top - 10), (x, y), colour, 2, 0.6),
        Shape(Curves(outline), colour, width=3, role="valley"),
        write(text, (middle, box.top - 22), colour, 30, align=CENTRE, role="valley tag"),
    ]


def _outline(stage: Stage, box: Box) -> Array:
    ground = error_map(stage.facts)
    if stage.facts.separable:
        outlines = ground.correct_region()
        for edge in _EDGES:
            outlines = [positive_side(edge, outline) for outline in outlines]
        closed = [[place_on(box, spot) for spot in (*outline, outline[0])] for outline in outlines if outline]
        return np.concatenate([straight(corners) for corners in closed])
    lowest, borders = ground.q == ground.valley.q, []
    if np.count_nonzero(lowest) < 30:
        # So few cells would be lost under their own outline.
        borders.append(arc(place_on(box, ground.valley.spot), 20))
    for axis in (0, 1):
        across, up = np.nonzero(np.diff(lowest, axis=axis, prepend=False, append=False))
        borders.append(_along_cells(box, np.add.outer(across, [0, axis]), np.add.outer(up, [0, 1 - axis])))
    return np.concatenate(borders)


@dataclass(frozen=True, kw_only=True)
class Rail(Part):
    """The lines through the origin, which a neuron with no bias cannot leave."""

    layer = GRID
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        return _rail(stage, self.box)


@lru_cache(maxsize=4)
def _rail(stage: Stage, box: Box) -> Picture:
    stretches = groupby(error_map(stage.facts).through_origin(), lambda spot: abs(spot[1]) <= 1)
    runs = [[place_on(box, spot) for spot in spots] for is_inside, spots in stretches if is_inside]
    return [strokes(runs, stage.theme.card, 8, 0.7), strokes(runs, stage.theme.third_run, 3.5, role="rail")]
