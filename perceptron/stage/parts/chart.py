"""A run over time: the chart of Q, with the loss beside it where the run has one."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Array, Picture, Shape, disc, faded, ramp, rounded, stroke, strokes
from perceptron.drawing.text import RIGHT, fitting, width, write
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.story.figures import equals, short

# A long run's first steps would be a speck on an axis made for all of it, so the axis grows from this length.
FIRST_HORIZON = 50
_MOST_COLUMNS = 150
_HEADING = 60


class Graph(NamedTuple):
    """Axes for a value from `low` to `top`, against the steps up to `horizon`."""

    box: Box
    horizon: float
    top: float
    low: float = 0

    def at(self, step: float, value: float) -> XY:
        share = (value - self.low) / (self.top - self.low or 1)
        return self.box.at(step / max(1, self.horizon), 1 - share)

    def through(self, corners: Array) -> list[XY]:
        return [self.at(step, value) for step, value in corners.tolist()]


@lru_cache(maxsize=8)
def history(stage: Stage) -> Array:
    """A row for each step: Q after its update, and Q after its flip."""
    moments = map(stage.trace.moment, range(len(stage.trace.steps) + 1))
    return np.array([(moment.q, (moment.flip or moment).q) for moment in moments], float)


@lru_cache(maxsize=8)
def losses(stage: Stage) -> Array:
    """(step, loss) for each step that has one."""
    moments = enumerate(map(stage.trace.moment, range(len(stage.trace.steps) + 1)))
    known = [(step, one.loss) for step, one in moments if one.loss is not None and isfinite(one.loss)]
    return np.array(known, float).reshape(-1, 2)


def last_counted(place: Place) -> Place:
    """The latest state of the run that has been reached."""
    return Place(place.step - 1) if place.phase == "sampled" else place


def horizon_of(stage: Stage, step: int) -> int:
    return min(len(stage.trace.steps), max(FIRST_HORIZON, step))


def q_corners(stage: Stage, place: Place) -> Array:
    """(step, Q) along the staircase of Q, as far as this place."""
    step, phase = last_counted(place)
    q = history(stage)[: step + 1].copy()
    if phase == "updated":
        q[-1, 1] = q[-1, 0]
    values = np.column_stack([np.append(q[0, 0], q[:-1, 1]), q])
    return thinned(np.column_stack([np.repeat(np.arange(len(q)), 3), values.ravel()]))


def thinned(corners: Array) -> Array:
    """A long curve keeps its ends, and the highest and lowest corner of each column."""
    stride = len(corners) // _MOST_COLUMNS
    if stride > 3:
        columns = corners[: len(corners) // stride * stride, 1].reshape(-1, stride)
        starts = np.arange(len(columns)) * stride
        kept = [[0, len(corners) - 1], starts + columns.argmin(axis=1), starts + columns.argmax(axis=1)]
        corners = corners[np.unique(np.concatenate(kept))]
    return np.asarray(corners[np.append(True, np.diff(corners, axis=0).any(axis=1))])


def while_counted(state: State) -> float:
    """Half way through a flip there is nothing to count."""
    return ramp(abs(state.flip - 0.5), 0.2, 0.45) if state.flip else 1


@dataclass(frozen=True, kw_only=True)
class Chart(Part):
    """Q as far as `state.place`, or as far as the step `reached` if that is later, with a dot at the place.

    `heading` writes the Q of the weights on screen above it. `marked` is a step to ring, such as the best.
    The axis of steps grows with a long run, unless it is given a `horizon`. `goal` marks the level of 0.
    """

    box: Box
    reached: int = 0
    marked: int | None = None
    horizon: int | None = None
    heading: bool = True
    card: bool = True
    goal: bool = False

    def draw(self, stage: Stage, state: State) -> Picture:
        place, theme = state.place or Place(0), stage.theme
        picture = [rounded(self.box, theme.card)] if self.card else []
        picture += _curves(self, stage, place)
        if self.heading:
            picture += self._heading(stage, state)
        return picture

    def graph(self, stage: Stage, place: Place) -> Graph:
        """The axes of Q."""
        top = max(1, int(history(stage).max()))
        area = self.areas(stage)[0]
        area = area._replace(left=area.left + width(str(top)) + 12)
        return Graph(area, self.horizon or horizon_of(stage, max(place.step, self.reached)), top)

    def areas(self, stage: Stage) -> list[Box]:
        """The room for Q's graph, and for the loss's if there is one: beside it, or under it in a narrow box."""
        box = self.box
        inner = Box(box.left + 20, box.top + 22 + _HEADING * self.heading, box.right - 24, box.bottom - 20)
        if not len(losses(stage)):
            return [inner]
        if self.heading and box.width > 480:
            return list(inner.cut_left(inner.width * 0.55, 30))
        return inner.grid(1, 2, 22)

    def _heading(self, stage: Stage, state: State) -> Picture:
        theme, area, y = stage.theme, self.areas(stage)[0], self.box.top + 50
        q = stage.facts.q(state.facing)
        digits, x = stage.words.format_field(q, ""), area.left + width("Q = ", 42, "math")
        after = x + width(digits, 42, "math") + 14
        noun = fitting([stage.words("label.mistakes", q=q)], area.right + 16 - after, "prose")
        count = [write(digits, (x, y), theme.text, 42, "math", role="q"), write(noun, (after, y), theme.muted)]
        return faded([write("Q =", (area.left, y), theme.text, 42, "math"), *count], while_counted(state))


@lru_cache(maxsize=8)
def _curves(chart: Chart, stage: Stage, place: Place) -> Picture:
    theme, graph = stage.theme, chart.graph(stage, place)
    furthest = Place(chart.reached) if chart.reached > place.step else place
    corners, few = q_corners(stage, furthest), graph.horizon <= _MOST_COLUMNS
    picture = [top_and_foot(stage, graph.box)]
    for q in (0, int(graph.top)):
        at = graph.box.left - 12, graph.at(0, q)[1] + 8
        picture.append(write(str(q), at, theme.muted, align=RIGHT, role="chart tick"))
    if chart.goal:
        picture.append(stroke((graph.box.at(0, 1), graph.box.at(1, 1)), theme.line, 4))
    colour, thickness = (theme.text, 3) if few else (theme.text if chart.goal else theme.muted, 2)
    picture.append(stroke(graph.through(corners), colour, thickness, role="curve"))
    if few:
        step, phase = last_counted(furthest)
        flips = [flip for flip in stage.trace.flips[:_MOST_COLUMNS] if flip < step + (phase == "done")]
        drops = [[graph.at(flip, q) for q in history(stage)[flip].tolist()] for flip in flips]
        picture += [strokes(drops, theme.flip, 5, role="drops")] if drops else []
    if chart.marked is not None:
        at = graph.at(chart.marked, stage.trace.state(chart.marked).q)
        picture.append(disc(at, 14, theme.line, width=3, role="marked"))
    step, phase = last_counted(place)
    picture.append(disc(graph.at(step, float(history(stage)[step, int(phase == "done")])), 7.5, theme.text, role="dot"))
    if len(losses(stage)):
        picture += _loss(chart, stage, step, graph.horizon)
    return picture


def top_and_foot(stage: Stage, box: Box) -> Shape:
    """The two rules between which a curve runs."""
    return strokes([(box.at(0, down), box.at(1, down)) for down in (0, 1)], stage.theme.track, 2, role="chart axes")


def _loss(chart: Chart, stage: Stage, step: int, horizon: float) -> Picture:
    """The loss as it was recorded, on a scale that holds what has been seen of it."""
    colour, (first, area), known = stage.theme.hill, chart.areas(stage), losses(stage)
    known = known[known[:, 0] <= step]
    graph = Graph(area, horizon, known[:, 1].max(initial=0), known[:, 1].min(initial=0))
    picture, name = [top_and_foot(stage, area)], stage.words("card.loss")
    if len(known):
        picture.append(stroke(graph.through(thinned(known)), colour, 3, role="loss curve"))
        picture.append(disc(graph.at(*known[-1].tolist()), 6, colour, role="loss dot"))
    choices = [name]
    if len(known) and known[-1, 0] == step:
        true = Decimal(repr(float(known[-1, 1])))
        choices.insert(0, f"{name} {equals(short(true, 3), true)} {stage.words.number(short(true, 3))}")
    if area.top > first.top:
        text = fitting(choices, area.width, "prose")
        return [*picture, write(text, (area.right, area.top + 26), colour, align=RIGHT, role="loss")]
    text = fitting(choices, area.width + 16, "prose")
    return [*picture, write(text, (area.left, chart.box.top + 50), colour, 32, room=area.width + 16, role="loss")]
