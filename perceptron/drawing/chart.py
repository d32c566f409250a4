"""A run over time: the chart of Q, and the strip of all steps."""

from functools import lru_cache

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Array, Picture, Shape, disc, rounded, straight, stroke
from perceptron.drawing.text import RIGHT, fitting, width, write
from perceptron.drawing.theme import Theme
from perceptron.story.words import Words
from perceptron.trace.model import Trace

FIRST_HORIZON, _MOST_COLUMNS, _MOST_CELLS = 50, 150, 110


class History:
    """Q after each step's update, and after its flip."""

    def __init__(self, trace: Trace) -> None:
        moments = [trace.moment(step) for step in range(len(trace.steps) + 1)]
        self.q = np.array([(moment.q, (moment.flip or moment).q) for moment in moments])
        self.flips = np.array(trace.flips, int)
        self.top = max(1, int(self.q.max()))

    def curve(self, step: int, flipped: bool, horizon: int) -> Array:
        """(step, Q) corners as far as this step. A long run keeps each column's highest and lowest Q."""
        q = self.q[: step + 1].copy()
        q[-1, 1] = q[-1, int(flipped)]
        if (stride := -(-horizon // _MOST_COLUMNS)) <= 1:
            values = np.column_stack([np.append(q[0, 0], q[:-1, 1]), q])
            corners = np.column_stack([np.repeat(np.arange(len(q)), 3), values.ravel()])
        else:
            starts = np.arange(0, len(q), stride)
            ends = np.minimum(starts + stride - 1, step)
            values = np.column_stack(
                [np.maximum.reduceat(q.max(axis=1), starts), np.minimum.reduceat(q.min(axis=1), starts), q[ends, 1]]
            )
            corners = np.column_stack([np.column_stack([starts, ends, ends]).ravel(), values.ravel()])
        return np.array(corners[np.append(True, np.diff(corners, axis=0).any(axis=1))], float)

    def drops(self, graph: "Graph", step: int, flipped: bool, theme: Theme) -> Picture:
        """The flips so far. Hundreds would hide the curve, so in a long run they are ticks under the axis."""
        flips = self.flips[self.flips < step + flipped]
        if step <= _MOST_COLUMNS:
            return [graph.line(np.column_stack([(at, at), self.q[at]]), theme.flip, 6) for at in flips]
        columns = np.unique(np.round(graph.box.left + flips * graph.box.width / graph.horizon))
        ticks = np.stack(np.broadcast_arrays(columns[:, None], graph.box.bottom + np.array([3, 10])), axis=-1)
        return [Shape(straight(ticks), theme.flip, width=2.5)]


class Graph:
    """Axes for Q against the step."""

    def __init__(self, area: Box, top: int, horizon: float, theme: Theme) -> None:
        self.box = area._replace(left=area.left + width(str(top)) + 14)
        self._top, self.horizon = top, max(1, horizon)
        self.frame: Picture = []
        for q in (0, top):
            y = self.at(0, q)[1]
            self.frame.append(stroke(((self.box.left, y), (self.box.right, y)), theme.track, 2))
            self.frame.append(write(str(q), (self.box.left - 12, y + 8), theme.muted, align=RIGHT))

    def at(self, step: float, q: float) -> XY:
        return self.box.at(step / self.horizon, 1 - q / self._top)

    def line(self, corners: Array, colour: str, thickness: float) -> Shape:
        scale = self.box.width / self.horizon, -self.box.height / self._top
        return Shape(straight(corners * scale + self.at(0, 0)), colour, width=thickness)


class Chart:
    def __init__(self, trace: Trace, words: Words, theme: Theme, box: Box) -> None:
        self._words, self._theme, self._box = words, theme, box
        self._history, self._steps = History(trace), len(trace.steps)
        self._curve = lru_cache(maxsize=4)(self._draw_curve)

    def heading(self, q: int, colour: str, *labels: str) -> Picture:
        box, theme = self._box, self._theme
        room = box.width - 56 - width(f"Q = {self._history.top}", 50, "math")
        label = fitting([*labels, self._words("label.errors")], room, "prose")
        return [
            rounded(box, theme.card),
            write(label, (box.left + 20, box.top + 46), theme.muted, 30, room=room),
            write(f"Q = {q}", (box.right - 20, box.top + 52), colour, 50, "math", RIGHT),
        ]

    def show(self, step: int, flipped: bool, q: int, colour: str, marked: int | None = None) -> Picture:
        """The curve as far as `step`, with a dot there or on the `marked` step."""
        # A long run's first steps would be a speck on an axis made for all of it, so the axis grows.
        horizon = min(self._steps, max(FIRST_HORIZON, step))
        graph, curve = self._curve(step, flipped, horizon)
        labels = [self._words("label.chart", last=horizon)] if horizon else []
        dot = disc(graph.at(step if marked is None else marked, q), 7.5, colour)
        return [*self.heading(q, colour, *labels), *curve, dot]

    def _draw_curve(self, step: int, flipped: bool, horizon: int) -> tuple[Graph, Picture]:
        history, theme, box, few = self._history, self._theme, self._box, horizon <= _MOST_COLUMNS
        graph = Graph(Box(box.left + 20, box.top + 76, box.right - 26, box.bottom - 22), history.top, horizon, theme)
        curve = graph.line(history.curve(step, flipped, horizon), theme.text if few else theme.muted, 3 if few else 2)
        return graph, [*graph.frame, curve, *history.drops(graph, step, flipped, theme)]


class Strip:
    """A cell for each step, or for several in a long run: low for no change, higher for an update, tall for a flip."""

    def __init__(self, trace: Trace, theme: Theme, box: Box) -> None:
        self._theme, self._box, self._steps = theme, box, len(trace.steps)
        self._kinds = np.zeros(self._steps + 1, int)
        self._kinds[trace.updates], self._kinds[trace.flips] = 1, 2
        self.show = lru_cache(maxsize=4)(self._draw)

    def _draw(self, step: int, flipped: bool) -> Picture:
        if not self._steps:
            return []
        box, theme, count = self._box, self._theme, min(self._steps, _MOST_CELLS)
        kinds = np.where(np.arange(self._steps + 1) <= step, self._kinds, -1)
        kinds[step] = min(kinds[step], 1 + flipped)
        cells = np.maximum.reduceat(kinds[1:], np.arange(count) * self._steps // count)
        pitch, picture = box.width / count, Picture()
        for kind, colour, height in (
            (-1, theme.track, 7),
            (0, theme.muted, 7),
            (1, theme.update, 12),
            (2, theme.flip, 20),
        ):
            lefts = box.left + pitch * np.flatnonzero(cells == kind)
            cell = np.array([(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5), (0, -0.5)]) * (pitch - min(6, pitch / 4), height)
            picture.append(
                Shape(straight(cell + np.column_stack([lefts, np.full(len(lefts), box.centre[1])])[:, None]), colour)
            )
        return picture
