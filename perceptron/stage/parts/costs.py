"""Two small graphs that explain a loss: a probability's cost, and the loss against one weight."""

from dataclasses import dataclass
from decimal import Decimal
from math import atan2, dist, inf, log

import numpy as np

from perceptron.data.numbers import ONE
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, along, between, bowed, dashed, disc, faded, ramp, smooth, stroke
from perceptron.drawing.text import CENTRE, RIGHT, width, write
from perceptron.stage.parts.chart import Graph
from perceptron.stage.parts.fitting import Fit
from perceptron.stage.parts.neuron import dial, turn_of
from perceptron.stage.parts.sight import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.story.view import Axis

# A graph needs a box of this height.
LEAST_HEIGHT = 150
# The room left of a graph for its upright ticks, and the least distance between them.
TICK_ROOM, _TICK_PITCH = 66, 40


def axes(stage: Stage, area: Box) -> Picture:
    return [stroke((area.at(0, 0), area.at(0, 1), area.at(1, 1)), stage.theme.muted, 2, 0.6)]


def upright_ticks(stage: Stage, graph: Graph, *, whole: bool = False) -> Picture:
    """A few round values up a graph's left edge. With `whole` they are whole numbers."""
    span, muted = graph.top - graph.low, stage.theme.muted
    if not 0 < span < inf:
        return []
    half, picture = Decimal(span / 2), Picture()
    axis = Axis(Decimal(graph.low) + half, half)
    gap = axis.gap(2 * min(0.5, max(0.2, _TICK_PITCH / graph.box.height)))
    for value in axis.ticks(max(gap, ONE) if whole else gap, -1, 1):
        (x, y), text = graph.at(0, float(value)), stage.words.number(value)
        if width(text) <= TICK_ROOM - 10:
            picture += [
                stroke(((x - 7, y), (x, y)), muted, 2),
                write(text, (x - 11, y + 8), muted, align=RIGHT, role="chart tick"),
            ]
    return picture


@dataclass(frozen=True, kw_only=True)
class Leader(Part):
    """From the ring round a point to a name that had to stand away from it."""

    layer = WORDS
    start: XY
    end: XY
    colour: str

    def draw(self, stage: Stage, state: State) -> Picture:
        length, ring = dist(self.start, self.end), radius_of(stage, state.camera) + 14
        if length < ring + 20:
            return []
        return [stroke((between(self.start, self.end, ring / length), self.end), self.colour, 2, 0.8)]


@dataclass(frozen=True, kw_only=True)
class Cost(Part):
    """The probability of the own class of the point in focus, as a bar up to the sheet, and what it costs.

    Each of these goes from 0 to 1. `grown` raises the bar, `carried` lays a copy along the graph's axis,
    `drawn` draws −ln p, and `read` goes up from the bar's end to that curve.
    """

    layer = WORDS
    box: Box
    chance: float
    chance_text: str
    cost_text: str
    grown: float = 0
    carried: float = 0
    drawn: float = 0
    read: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.focus is None:
            return []
        colour = stage.theme.of_class(stage.facts.labels[state.focus])
        foot, tip = state.part(Fit).chance_bar(stage, state, state.focus)
        picture = [stroke((foot, between(foot, tip, self.grown)), colour, 10, role="chance")]
        x, y = state.part(Fit).ends(stage, state, [state.focus])[0][0].tolist()
        picture += [dashed(tip, (x, y), colour, 2, 0.7), disc((x, y), 20, stage.theme.text, width=3)]
        picture = faded(picture, min(1, 5 * self.grown))
        beside = foot[0] + 18, max(foot[1], tip[1]) + 6
        if self.box.height < LEAST_HEIGHT:
            cost = write(self.cost_text, self.box.at(0, 0.8), stage.theme.hill, 40, role="cost")
            return [*picture, *self._chance(stage, beside, 0), *faded([cost], self.read)]

        area = Box(self.box.left + 36, self.box.top + 12, self.box.right - 16, self.box.bottom - 84)
        graph = Graph(area, 1, max(3.4, -1.3 * log(self.chance)))
        start, end = bowed(foot, graph.at(0, 0), self.carried), bowed(tip, graph.at(self.chance, 0), self.carried)
        picture += faded(self._frame(stage, area) + upright_ticks(stage, graph, whole=True), ramp(self.carried, 0, 0.6))
        picture += [stroke((start, end), colour, 10, role="carried chance")] * bool(self.carried)
        picture += self._chance(stage, bowed(beside, (area.left, area.bottom + 42), self.carried), self.carried)
        return picture + self._curve(stage, graph)

    def _chance(self, stage: Stage, at: XY, carried: float) -> Picture:
        return faded([write(self.chance_text, at, stage.theme.text, 44 - 6 * carried, "math")], ramp(self.grown, 0.7))

    def _frame(self, stage: Stage, area: Box) -> Picture:
        muted, name = stage.theme.muted, stage.words("loss.own_label")
        one = write("1", (area.right, area.bottom + 36), muted, align=CENTRE, role="tick")
        return [*axes(stage, area), one, write(name, (area.centre[0], area.bottom + 80), muted, align=CENTRE)]

    def _curve(self, stage: Stage, graph: Graph) -> Picture:
        if not self.drawn:
            return []
        colour, costs = stage.theme.hill, np.linspace(0, graph.top * self.drawn, 40)
        picture = [stroke(graph.through(np.column_stack([np.exp(-costs), costs])), colour, 4, role="cost curve")]
        foot, (x, y) = graph.at(self.chance, 0), graph.at(self.chance, -log(self.chance))
        top = between(foot, (x, y), smooth(self.read, 0, 0.7))
        # A long note moves left, and up to clear the curve, since a cut number would be false.
        back = max(0, x + 21 + width(self.cost_text) - self.box.right)
        at = x + 20 - back, y - 10 - 0.5 * back
        note = write(self.cost_text, at, colour, 42, room=self.box.right - at[0], role="cost")
        reading = [dashed(foot, top, stage.theme.text, 3), disc(top, 9, colour, role="cost dot")]
        return picture + faded(reading, min(1, 9 * self.read)) + faded([note], ramp(self.read, 0.7))


@dataclass(frozen=True, kw_only=True)
class Hill(Part):
    """The `losses` at these `values` of one weight, over that weight's dial.

    The curve is drawn between the two values in `traced`. `tangent` brings in the slope and dims the rest,
    and `visited` are the values that steps have left.
    """

    layer = WORDS
    box: Box
    index: int
    values: tuple[float, ...]
    losses: tuple[float, ...]
    traced: tuple[float, float]
    tangent: float = 0
    visited: tuple[float, ...] = ()

    def draw(self, stage: Stage, state: State) -> Picture:
        if self.box.height < LEAST_HEIGHT:
            return []
        theme, colour, weight = stage.theme, stage.theme.of_input(self.index), state.weights[self.index]
        radius = min(40, self.box.height / 9)
        area = Box(self.box.left + TICK_ROOM, self.box.top + 8, self.box.right - 16, self.box.bottom - 2.5 * radius)
        here = self._place(area, float(weight))
        knob = min(max(here[0], area.left + radius), area.right - radius), self.box.bottom - radius
        side = 1 if knob[0] < area.left + 0.7 * area.width else -1
        name_at = knob[0] + side * (radius + 14), knob[1] + 12
        picture = [
            *axes(stage, area),
            *upright_ticks(stage, self._graph(area)),
            stroke((here, (here[0], area.bottom)), colour, 2, 0.7),
            *dial(knob, radius, turn_of(stage, weight, self.index), colour),
            write(stage.words.weights[self.index], name_at, colour, 42, "math", RIGHT * (side < 0), 130),
        ]
        low, high = sorted(self.traced)
        shown = [low, *(value for value in self.values if low < value < high), high]
        picture.append(
            stroke([self._place(area, value) for value in shown], theme.hill, 4, 1 - 0.6 * self.tangent, "hill")
        )
        picture += [disc(self._place(area, value), 6, theme.muted) for value in self.visited]
        return [*picture, *self._tangent(stage, area, float(weight)), disc(here, 10, theme.hill, role="hill dot")]

    def _graph(self, area: Box) -> Graph:
        """Across it go the shares of the weight's range. The curve keeps clear of its foot."""
        least, most = min(self.losses), max(self.losses)
        spare = (most - least or 1) / 0.8
        return Graph(area, 1, most + 0.06 * spare, max(0, least - 0.14 * spare))

    def _place(self, area: Box, value: float) -> XY:
        across = (value - self.values[0]) / (self.values[-1] - self.values[0])
        return self._graph(area).at(across, float(np.interp(value, self.values, self.losses)))

    def _tangent(self, stage: Stage, area: Box, value: float) -> Picture:
        if not self.tangent:
            return []
        near = self.values[1] - self.values[0]
        before, here, after = (self._place(area, value + offset) for offset in (-near, 0, near))
        angle = atan2(after[1] - before[1], after[0] - before[0])
        length = 0.24 * min(area.width, area.height) * self.tangent
        return [stroke((along(here, angle, -length), along(here, angle, length)), stage.theme.text, 5, role="tangent")]
