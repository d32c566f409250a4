"""What a run has really done: each epoch's updates, and the mistakes of its latest weights."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    Picture,
    Shape,
    Stamps,
    faded,
    rectangle,
    stroke,
)
from perceptron.drawing.text import CENTRE, width, write
from perceptron.stage.parts.boundary import Boundary, ends_of
from perceptron.stage.parts.labels import Counter
from perceptron.stage.parts.points import Marks, Ring
from perceptron.stage.parts.sight import FEW
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.story.stops import within
from perceptron.trace.model import Trace

_MOST_MARKS = 1500
_FEW_ROWS, _MOST_COLUMNS = 6, 16


@lru_cache(maxsize=4)
def _updates(stage: Stage) -> NDArray[np.int_]:
    updates = stage.trace.updates
    return np.array(updates[:: 1 + len(updates) // _MOST_MARKS], int)


@dataclass(frozen=True, kw_only=True)
class Epochs(Part):
    """A column for each epoch, filled from the top: a big dot for each update. There is room for `span` of them.

    `checked` goes on past a solved run's end, through the clean epoch that it had no need to make.
    """

    box: Box
    span: float
    checked: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, count = stage.theme, stage.facts.count
        done = steps_done(state)
        if self.checked:
            done = ceil(done / count) * count + round(self.checked * count)
        name = stage.words("table.epoch")
        area = Box(self.box.left + width(name, 30) + 16, self.box.top, self.box.right, self.box.bottom - 38)
        span = max(self.span, ceil(done / count))
        # An endless run on a handful of points shows only its latest epochs, in which each dot can be read.
        scrolls, gone = count <= _FEW_ROWS and stage.trace.ending != "solved", 0
        if scrolls:
            span = min(span, _MOST_COLUMNS)
            gone = max(0, ceil(done / count) - _MOST_COLUMNS)
        done -= gone * count
        pitch, row = min(110, area.width / span), area.height / count
        updates = _updates(stage)
        if scrolls:
            updates = np.array(within(stage.trace.updates, gone * count, gone * count + done), int) - gone * count
        size = max(1.6, min(9, 0.3 * pitch, max(0.3 * row, 5 - len(_updates(stage)) / 60)))

        def centres(steps: NDArray[np.int_]) -> NDArray[np.float64]:
            epochs, rows = np.divmod(steps - 1, count)
            return np.stack([area.left + (epochs + 0.5) * pitch, area.top + (rows + 0.5) * row], axis=1)

        baseline = self.box.bottom - 6
        picture = [write(name, (self.box.left, baseline), theme.muted, 30), *self._tracks(stage, area, pitch, done)]
        picture += self._row_names(stage, area)
        gaps = (digit * 10**power for power in range(7) for digit in (1, 2, 5))
        every = next(gap for gap in gaps if gap * pitch > width(str(ceil(span))) + 10)
        for epoch in range(every, max(1, ceil(done / count)) + 1, every):
            at = area.left + (epoch - 0.5) * pitch, baseline
            picture.append(write(str(gone + epoch), at, theme.muted, align=CENTRE, role="tick"))
        updates = updates[: bisect_right(updates, done)]
        if min(row, pitch) > 9:
            passed = np.setdiff1d(np.arange(1, done + 1), updates)
            picture.append(Shape(Stamps(CIRCLE, centres(passed), min(3, 0.4 * size)), theme.muted, role="passed"))
        # A cross would read as a point that is wrong now, and green as one that is right.
        return [*picture, Shape(Stamps(CIRCLE, centres(updates), size), theme.text, role="updates")]

    def _row_names(self, stage: Stage, area: Box) -> Picture:
        """Each row's point, if they all fit."""
        if stage.facts.count > area.height / 34:
            return []
        names = [stage.words.pair(point) for point in stage.trace.dataset.points]
        if max(map(width, names)) > area.left - self.box.left - 6:
            return []
        rows = zip(names, stage.trace.dataset.labels, area.grid(1, len(names), 0), strict=True)
        return [
            write(name, (self.box.left, row.centre[1] + 9), stage.theme.of_class(label), role="tick")
            for name, label, row in rows
        ]

    def _tracks(self, stage: Stage, area: Box, pitch: float, done: int) -> Picture:
        """The ground that has been covered. Narrow columns run together."""
        whole, part = divmod(done, stage.facts.count)
        gap = min(4, 0.08 * pitch) if pitch > 14 else 0
        edges = [(epoch, epoch + 1) for epoch in range(whole)] if gap else [(0, whole)]
        boxes = [Box(area.left + a * pitch + gap, area.top, area.left + b * pitch - gap, area.bottom) for a, b in edges]
        picture = [rectangle(box, stage.theme.track, 0.7) for box in boxes]
        if part or not whole:
            begun = Box(area.left + whole * pitch + gap, area.top, area.left + (whole + 1) * pitch - gap, area.bottom)
            filled = begun._replace(bottom=begun.at(0, part / stage.facts.count)[1])
            picture += [rectangle(begun, stage.theme.track, 0.9, 2), rectangle(filled, stage.theme.track, 0.6)]
        return picture


@dataclass(frozen=True, kw_only=True)
class QuietMarks(Marks):
    """In a crowd the marks are rings, so they fade while they would hide the ring on the point in focus."""

    @property
    def name(self) -> tuple[type, str]:
        return Marks, self.tag

    def draw(self, stage: Stage, state: State) -> Picture:
        if stage.facts.count <= FEW:
            return super().draw(stage, state)
        if not any(state.weights):
            return []
        ring = state.find(Ring)
        return faded(super().draw(stage, state), 1 - 0.6 * ring.closed * ring.opacity if ring else 1)


@dataclass(frozen=True, kw_only=True)
class RunCounter(Counter):
    """Between two steps the line may pass a perfect place. That 0 is left out, since the run cannot stop there."""

    @property
    def name(self) -> tuple[type, str]:
        return Counter, self.tag

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = super().draw(stage, state)
        if _is_passing_solution(stage, state):
            return [shape for shape in picture if shape.role != "q"]
        return picture


@dataclass(frozen=True, kw_only=True)
class RunLine(Boundary):
    """Once the run is being counted, it is faint while it only passes through a perfect place. It has no pointer."""

    @property
    def name(self) -> tuple[type, str]:
        return Boundary, self.tag

    def draw(self, stage: Stage, state: State) -> Picture:
        ends = ends_of(state.camera, stage.facts.line(state.weights))
        if state.moving and not ends:
            return []
        if ends and (state.find(Counter) or state.find(Epochs)) and _is_passing_solution(stage, state):
            return faded([stroke(ends, stage.theme.line, 5, 0.5, role="passing line")], 1 - state.faint)
        return super().draw(stage, state)


def _is_passing_solution(stage: Stage, state: State) -> bool:
    is_landing = not stage.trace.result.q and state.place == Place(stage.trace.result.step, "sampled")
    return state.moving and not is_landing and not stage.facts.q(state.facing)


def steps_done(state: State) -> int:
    return state.place.step - (state.place.phase == "sampled") if state.place else 0


def label_of(trace: Trace, step: int) -> int:
    """Of the point that this step looks at."""
    return trace.dataset.labels[trace.steps[step - 1].point or 0]
