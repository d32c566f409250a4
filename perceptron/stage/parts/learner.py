"""The lifted neuron: its four dials, its mistakes and ticks, and the count of its updates."""

from dataclasses import dataclass
from math import pi

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Curves,
    Picture,
    Shape,
    along,
    between,
    disc,
    faded,
    ramp,
    smooth,
    staggered,
    stroke,
)
from perceptron.drawing.text import RIGHT, centred, fitting, width, write
from perceptron.learning.defaults import HANDFUL
from perceptron.stage.parts.neuron import dial
from perceptron.stage.parts.points import Marks, mark_place
from perceptron.stage.parts.sight import in_sight, radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, WORDS, Part, State

_THIRD = 2


@dataclass(frozen=True, kw_only=True)
class FourDials(Part):
    """The neuron with a third input. Its needles stand at these `turns`.

    `grown` makes room for the third dial and brings it in, and `lit` makes it stand out.
    `valued` brings in the `values`, and `sent` takes each to its place among the `goals`, if it has one.
    """

    box: Box
    names: tuple[str, ...]
    turns: tuple[float, ...]
    values: tuple[str, ...] = ("",) * 4
    goals: tuple[XY | None, ...] = (None,) * 4
    grown: float = 1
    valued: float = 0
    sent: float = 0
    lit: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        box, theme, picture = self.box, stage.theme, Picture()
        radius, body = min(38, box.height / 10.4), box.at(0.9, 0.5)
        if radius < 14:
            return []
        colours, opened = (theme.x_input, theme.y_input, theme.flip, theme.text), smooth(self.grown, 0, 0.6)
        for row, (name, turn, colour) in enumerate(zip(self.names, self.turns, colours, strict=True)):
            share = (row - (row > _THIRD) * (1 - opened) + 0.5) / (3 + opened)
            x, y = box.at(0.62, share)
            end = along(body, pi + (0.5 - share) * 1.8, 1.2 * radius)
            middle, size = (x + radius + end[0]) / 2, radius * (1 + 0.2 * self.lit * (row == _THIRD))
            # A small neuron has no room over its wire, so the value takes the wire's place.
            wire = 0.7 if radius > 30 else 0.7 * (1 - self.valued * (1 - self.sent))
            shapes = [
                write(name, (box.at(0.12, 0)[0], y + 10), colour, 1.2 * radius, "math", RIGHT, 0.12 * box.width + 20),
                stroke(((box.at(0.15, 0)[0], y), (x - size, y)), colour, 3, wire),
                Shape(Curves(np.array([(x + size, y), (middle, y), (middle, end[1]), end])), colour, 0.7, 3),
                *dial((x, y), size, turn, colour, f"lifted dial {row}"),
            ]
            value = self._value(row, (x - 1.2 * radius - 12, y - 26 * (radius > 30)), min(42, 1.7 * radius), colour)
            # The values pass over the wires and the dials, which dim for them.
            shapes = [*faded(shapes, 1 - 0.8 * any(self.goals) * ramp(abs(self.sent - 0.5), 0.5, 0.35)), *value]
            picture += faded(shapes, ramp(self.grown, 0.55) if row == _THIRD else 1)
        sign = centred("+", body, theme.muted, 1.3 * radius, "math")
        return [*picture, disc(body, 1.2 * radius, theme.text, width=3), sign]

    def _value(self, row: int, right: XY, size: float, colour: str) -> Picture:
        room = right[0] - self.box.at(0.15, 0)[0]
        text, goal = fitting([self.values[row]], room), self.goals[row]
        if not self.valued or not text:
            return []
        at, opacity = (right[0] - min(room, width(text, size, "math")) / 2, right[1]), ramp(self.sent, 1, 0.88)
        if goal:
            at = between(at, goal, smooth(self.sent, 0, 0.88))
        else:
            opacity = ramp(self.sent, 0.15, 0)
        role = "term" if self.sent else f"lifted weight {row}"
        return faded([centred(text, at, colour, size, "math", room, role)], self.valued * opacity)


@dataclass(frozen=True, kw_only=True)
class Passed(Part):
    """A tick on each of a few points. They come in turn as `ticked` goes to 1."""

    layer = MARKS
    ticked: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        if stage.facts.count > HANDFUL:
            return []
        size, picture = 0.8 * radius_of(stage, state.camera), Picture()
        for order, index in enumerate(in_sight(stage, state.camera)[0].tolist()):
            x, y = mark_place(stage, state, index)
            corners = (x - 0.5 * size, y), (x + 0.1 * size, y + 0.7 * size), (x + 1.3 * size, y - 0.9 * size)
            tick = stroke(corners, stage.theme.text, 0.3 * size, role=f"passed {index}")
            picture += faded([tick], staggered(self.ticked, order, stage.facts.count))
        return picture


@dataclass(frozen=True, kw_only=True)
class Misses(Marks):
    """On these points."""

    indices: frozenset[int] = frozenset()

    def wrong(self, stage: Stage, state: State) -> NDArray[np.bool_]:
        wrong = np.zeros(stage.facts.count, bool)
        wrong[list(self.indices)] = True
        return wrong


@dataclass(frozen=True, kw_only=True)
class Progress(Part):
    """`counted` shows Q, which leaves while the weights are between two updates."""

    layer = WORDS
    box: Box
    updates: int = 0
    counted: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        misses = state.find(Misses)
        if not misses:
            return []
        size, (x, y), ink = self.box.height / 2.1, self.box.at(0.58, 0.5), stage.theme.text
        baseline, q = y + 0.3 * size, f"Q = {stage.words.format_field(len(misses.indices), '')}"
        text = stage.words("lift.progress", updates=self.updates)
        return [
            write(text, (x - 16, baseline), ink, size, "prose", RIGHT, x - 16 - self.box.left, role="updates"),
            *faded(
                [write(q, (x + 20, baseline), ink, size, "math", room=self.box.right - x - 20, role="q")], self.counted
            ),
        ]


@dataclass(frozen=True, kw_only=True)
class Zeros(Part):
    """The upright line through a spot and then the level one, in the colour of the input that each one fixes."""

    layer = MARKS
    spot: XY
    notes: tuple[str, ...] = ()
    drawn: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        (x, y), frame, picture = state.camera.at(self.spot), state.camera.frame, Picture()
        if frame.depth_of((x, y)) < 0:
            return []
        lines = ((x, frame.bottom), (x, frame.top)), ((frame.left, y), (frame.right, y))
        places = (x - 16, frame.top + 44), (frame.right - 12, y - 18)
        for index, (start, end) in enumerate(lines):
            share, colour = smooth(2 * self.drawn - index), stage.theme.of_input(index)
            if share:
                picture.append(stroke((start, between(start, end, share)), colour, 9, role=f"zero {index}"))
            for note in self.notes[index : index + 1]:
                text = write(note, places[index], colour, 42, "math", RIGHT, role=f"zero note {index}")
                picture += faded([text], ramp(share, 0.6))
        return picture
