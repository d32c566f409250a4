"""The error map on the page: its bands of Q, its axes, and the marks that move over it."""

from functools import cache
from math import atan2, pi, sin

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Array,
    Picture,
    Shape,
    along,
    arrow,
    arrowhead,
    dashed,
    disc,
    rectangle,
    rounded,
    straight,
    stroke,
)
from perceptron.drawing.stage import Stage
from perceptron.drawing.text import CENTRE, RIGHT, centred, width, write
from perceptron.drawing.theme import mix
from perceptron.story.error_map import COLUMNS, ROWS, ErrorMap
from perceptron.story.geometry import Line, Spot, positive_side

_MOST_BANDS = 12
_EDGES: tuple[Line, ...] = ((1, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 1))


class Terrain:
    def __init__(self, stage: Stage, error_map: ErrorMap, area: Box) -> None:
        self._stage, self._theme, self.map = stage, stage.theme, error_map
        self._area = area
        self.box = Box(area.left + 66, area.top + 42, area.right, area.bottom - 74)
        lowest, highest = int(error_map.q.min()), int(error_map.q.max())
        count = min(_MOST_BANDS, highest - lowest + 1)
        # Narrow bands at both ends, where a few errors more or less are what matters.
        spread = (1 - np.cos(np.arange(count) / count * pi)) / 2 * (highest - lowest + 1 - count)
        self._levels = lowest + np.arange(count) + spread.round().astype(int)
        self._colours = [mix(self._theme.valley, self._theme.hill, band / max(1, count - 1)) for band in range(count)]
        self.bands, self.frame, self.key, self.goal = map(cache, (self._bands, self._frame, self._key, self._goal))
        self.trail = cache(self.way)

    def at(self, spot: Spot) -> XY:
        return self.box.at((spot[0] + 1) / 2, (1 - min(1, max(-1, spot[1]))) / 2)

    def blank(self, share: float = 0) -> Picture:
        """What hides the map, when this share of it is painted."""
        return [rectangle(self.box.cut_left(self.box.width * share)[1], self._theme.card)] if share < 1 else []

    def columns(self) -> Picture:
        theme, picture = self._theme, Picture()
        for across in (-0.5, 0.5):
            top, bottom = self.at((across, 1)), self.at((across, -1))
            picture.append(dashed(top, bottom, theme.text, 3))
            picture += self._plate(self._stage.words("label.vertical"), (top[0], top[1] + 30), theme.text)
        return picture

    def dot(self, at: XY, colour: str | None = None) -> Picture:
        return [disc(at, 14, self._theme.background), disc(at, 10, colour or self._theme.line)]

    def remark(self, text: str, height: float) -> Picture:
        """A few words on a plate, at the map's middle or near the edge that a line is beyond."""
        return self._plate(text, self.at((0, min(0.78, max(-0.78, height)))), self._theme.line)

    def _plate(self, text: str, at: XY, colour: str) -> Picture:
        half = width(text) / 2 + 12
        x, y = min(max(at[0], self.box.left + half + 4), self.box.right - half - 4), at[1]
        plate = rounded(Box(x - half, y - 21, x + half, y + 21), self._theme.background, 10, 0.88)
        return [plate, centred(text, (x, y), colour)]

    def way(self, before: Line, after: Line, kind: str, progress: float = 1) -> Picture:
        """An update's path, a flip's hop or a leap's link, as far as it has got."""
        theme, start, end = self._theme, self.map.spot(before), self.map.spot(after)
        if kind != "flip":
            pieces = [tuple(map(self.at, piece)) for piece in self.map.path(before, after, progress)]
            if kind == "leap":
                # Not the way that the run went, only a link between two of its states.
                return [stroke(piece, theme.text, 2, 0.45) for piece in pieces]
            return [
                stroke(piece, colour, thick)
                for colour, thick in ((theme.background, 8), (theme.update, 4))
                for piece in pieces
            ]
        if not (start and end) or progress < 0.02:
            return []
        points = [
            self.hop(start, end, share) for share in np.linspace(0, progress * 0.96, 2 + 2 * round(progress * 14))
        ]
        dashes = straight(np.array(points).reshape(-1, 2, 2))
        angle = atan2(points[-1][1] - points[-2][1], points[-1][0] - points[-2][0])
        head = arrowhead(along(points[-1], angle, 2), angle, 22, theme.flip)
        return [Shape(dashes, theme.background, width=9), Shape(dashes, theme.flip, width=5), head]

    def hop(self, start: Spot, end: Spot, share: float) -> XY:
        """A flip passes over the map, not through the lines between."""
        across, up = (one + (other - one) * share for one, other in zip(start, end, strict=True))
        return self.at((across, up + 0.3 * sin(pi * share)))

    def _bands(self) -> Picture:
        picture: Picture = [rectangle(self.box, self._colours[0])]
        for level, colour in zip(self._levels[1:], self._colours[1:], strict=True):
            picture.append(Shape(self._cells(self.map.q >= level), colour))
        return [*picture, stroke((self.at((-1, 0)), self.at((1, 0))), self._theme.muted, 1.5, 0.5)]

    def _cells(self, chosen: NDArray[np.bool_]) -> Array:
        """A rectangle for each run of chosen cells in a column."""
        columns, rows = np.nonzero(np.diff(chosen, axis=1, prepend=False, append=False))
        across = columns[::2, None] + np.array([0, 1, 1, 0, 0])
        up = np.column_stack([rows[::2], rows[::2], rows[1::2], rows[1::2], rows[::2]])
        return self._lines(across, up)

    def _lines(self, across: NDArray[np.int_], up: NDArray[np.int_]) -> Array:
        box = self.box
        return straight(np.stack([box.left + across * box.width / COLUMNS, box.bottom - up * box.height / ROWS], -1))

    def _goal(self) -> Picture:
        """The outline of Q = 0 or of the lowest cells, and its Q."""
        colour = self._theme.line
        if self._stage.brief.separable:
            outlines = self.map.correct_region()
            for edge in _EDGES:
                outlines = [positive_side(edge, outline) for outline in outlines]
            corners = [[self.at(spot) for spot in (*outline, outline[0])] for outline in outlines if outline]
            curves, q = [straight(one) for one in corners], 0
        else:
            curves, q = [], int(self.map.q.min())
            for axis in (0, 1):
                across, up = np.nonzero(np.diff(self.map.q == q, axis=axis, prepend=False, append=False))
                curves.append(self._lines(np.add.outer(across, [0, axis]), np.add.outer(up, [0, 1 - axis])))
        outline = np.concatenate(curves)
        x, y = outline[np.argmax(outline[:, 1])].tolist()
        below = x, min(y + 44, self.box.bottom - 24)
        return [
            Shape(outline, colour, width=3.5),
            stroke(((x, y), below), colour, 2),
            *self._plate(f"Q = {q}", below, colour),
        ]

    def _frame(self) -> Picture:
        theme, words, box = self._theme, self._stage.words, self.box
        picture: Picture = [
            write(words("label.angle"), (box.centre[0], box.bottom + 65), theme.muted, align=CENTRE),
            write(
                words("label.offset"), (self._area.left + 22, box.centre[1]), theme.muted, align=CENTRE, upright=True
            ),
            *(
                write(text, (box.left - 10, box.at(0, down)[1] + 9), theme.muted, 28, "math", RIGHT)
                for text, down in (("+", 0.04), ("0", 0.5), ("−", 0.96))
            ),
        ]
        for index in range(9):
            a, b, _ = self.map.line((index / 4 - 1, 0))
            middle = box.inset(8, 0).at(index / 8, 1)[0], box.bottom + 21
            picture += arrow(along(middle, angle := atan2(-b, a), -14), angle, 28, theme.positive, 3)
        return picture

    def _key(self) -> Picture:
        theme, box = self._theme, self.box
        low, high = f"Q = {self.map.q.min()}", str(self.map.q.max())
        left = box.left + width(low, style="math") + 12
        cells = Box(left, box.top - 35, left + 200, box.top - 13).grid(len(self._colours), 1, 0)
        return [
            write(low, (box.left, box.top - 15), theme.muted, style="math"),
            *map(rectangle, cells, self._colours),
            rectangle(cells[0]._replace(right=cells[-1].right), theme.track, width=1.5),
            write(high, (left + 212, box.top - 15), theme.muted, style="math"),
        ]
