"""The data's points, the marks on those that are wrong, and the ring on the one that is looked at."""

from dataclasses import dataclass
from functools import lru_cache
from math import pi, sin

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.insects import insect
from perceptron.drawing.shapes import (
    CIRCLE,
    MARKERS,
    XY,
    Picture,
    Shape,
    Stamps,
    as_role,
    cross,
    disc,
    faded,
    marker,
    ramp,
    staggered,
    stroke,
    strokes,
)
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary
from perceptron.stage.parts.sight import CROWD, FEW, closeness, in_sight, insect_size, inside, radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, POINTS, Part, State
from perceptron.trace.neuron import Weights


@dataclass(frozen=True, kw_only=True)
class Points(Part):
    """They come in turn as `arrived` goes to 1. `dim` fades all but the point in focus, which is there from the first.

    With `lifelike`, the article's insects are drawn to their own measurements. `focused` hides the one in focus.
    """

    layer = POINTS
    arrived: float = 1
    dim: float = 0
    focused: float = 1
    lifelike: bool = False

    def draw(self, stage: Stage, state: State) -> Picture:
        plain = self.arrived == 1 and not self.dim and self.focused == 1
        picture = _points(self, stage, state.camera, None if plain else state.focus)
        if self.lifelike and stage.facts.insects and (line := state.find(Boundary)):
            picture = [
                *picture,
                *faded(
                    _pins(stage, state.camera), line.opacity * line.drawn * state.camera.flatness * (1 - 0.4 * self.dim)
                ),
            ]
        marks = state.find(Marks)
        if not marks or not 0 < marks.shaken < 1 or stage.facts.count > FEW:
            return picture
        wrong = {
            f"point {index}"
            for index in np.flatnonzero(stage.facts.mistakes(state.facing)).tolist()
            if marks.is_shaken(stage, index)
        }
        across = 7 * sin(8 * pi * marks.shaken) * sin(pi * marks.shaken)
        return [_shifted(shape, across) if shape.role in wrong else shape for shape in picture]

    def alone(self, stage: Stage, camera: Camera, index: int) -> Picture:
        """One point, even of a crowd."""
        return as_role(f"point {index}", _point(self, stage, camera, index, 1))

    def reach(self, stage: Stage, camera: Camera, index: int) -> XY:
        """Half the width and height of a point as it is drawn."""
        if self.lifelike and stage.facts.insects:
            across, down = insect_size(stage, camera, stage.trace.dataset.points[index])
            return across * 0.6, down * 0.5
        radius = radius_of(stage, camera)
        return radius * 1.1, radius * 1.1


@lru_cache(maxsize=4)
def _pins(stage: Stage, camera: Camera) -> Picture:
    """An insect is wider than its point, which is what the line must pass."""
    indices, centres = in_sight(stage, camera)
    centres = centres[[inside(stage, camera, index) > 0.5 for index in indices.tolist()]]
    size = 4 * closeness(stage, camera)
    return [Shape(Stamps(CIRCLE, centres, 1.6 * size), "#10141f"), Shape(Stamps(CIRCLE, centres, size), "#ffffff")]


def _shifted(shape: Shape, across: float) -> Shape:
    xx, yx, xy, yy, x, y = shape.place
    return shape._replace(place=(xx, yx, xy, yy, x + across, y))


@lru_cache(maxsize=8)
def _points(part: Points, stage: Stage, camera: Camera, focus: int | None) -> Picture:
    if stage.facts.count > FEW:
        return _crowd(part, stage, camera, focus)
    picture = Picture()
    for order, index in enumerate(in_sight(stage, camera)[0].tolist()):
        arrived = 1 if index == focus else staggered(part.arrived, order, stage.facts.count, 0.5)
        opacity = part.focused if index == focus else 1 - 0.7 * part.dim
        shapes = as_role(f"point {index}", _point(part, stage, camera, index, arrived))
        picture += faded(shapes, opacity * inside(stage, camera, index) * ramp(arrived, 0, 0.3))
    return picture


def _point(part: Points, stage: Stage, camera: Camera, index: int, arrived: float) -> Picture:
    data, (x, y) = stage.trace.dataset, camera.at(stage.spot_of(index))
    label = data.labels[index]
    colour = stage.theme.of_class(label)
    if not (part.lifelike and stage.facts.insects):
        return [lying(camera, marker((x, y - 40 * (1 - arrived)), radius_of(stage, camera), label, colour))]
    left = (1 - arrived) * min(130, camera.frame.bottom - y - 24)
    lean = 0.35 * sin(2.4 * index)
    size = insect_size(stage, camera, data.points[index])
    return insect(label, (x - left * lean, y + left), size, colour, gait=3 * arrived, heading=lean * min(1, left / 40))


def lying(camera: Camera, shape: Shape) -> Shape:
    """Flat on the floor. Upright, a triangle on top of a stem would make it an arrow that points up."""
    xx, yx, xy, yy, x, y = shape.place
    return shape._replace(place=(xx, yx, xy, yy * (1 - 0.5 * ramp(camera.tilt, 0, 66)), x, y))


def _unstemmed(camera: Camera) -> float:
    """From the side a crowd would hide its own stems, so it fades and a few of its points stand for it."""
    return 0.2 + 0.8 * camera.flatness


def _crowd(part: Points, stage: Stage, camera: Camera, focus: int | None) -> Picture:
    facts, radius = stage.facts, radius_of(stage, camera)
    indices, centres = in_sight(stage, camera)
    arrived = round(len(indices) * part.arrived)
    labels, centres = facts.labels[indices[:arrived]], centres[:arrived]
    opacity = (0.9 if facts.count <= CROWD else 0.75) * (1 - 0.75 * part.dim) * _unstemmed(camera)
    picture = [
        Shape(Stamps(MARKERS[label], centres[labels == label], radius), stage.theme.of_class(label), opacity)
        for label in (1, -1)
    ]
    if focus is not None:
        picture += faded(_point(part, stage, camera, focus, 1), part.focused * inside(stage, camera, focus))
    return as_role("points", picture)


def mark(stage: Stage, at: XY, radius: float) -> Shape:
    """The mark of a mistake, for a legend or a counter."""
    if stage.facts.count <= FEW:
        return cross(at, radius, stage.theme.text)
    if stage.facts.count <= CROWD:
        return disc(at, radius * 1.15, stage.theme.text, width=radius * 0.36)
    return disc(at, radius * 0.6, stage.theme.text)


def mark_place(stage: Stage, state: State, index: int) -> XY:
    x, y = state.camera.at(stage.spot_of(index))
    if stage.facts.count > FEW:
        return x, y
    across, down = (state.find(Points) or Points()).reach(stage, state.camera, index)
    ring = state.find(Ring) if index == state.focus else None
    # The mark makes way for the ring around its point.
    aside = 11 * ring.closed * ring.opacity if ring else 0
    x += across + 8 + aside
    if not state.camera.tilt:
        # It does not hang over the floor's side.
        x = min(x, state.camera.frame.right - 10)
    return x, y - min(down, 26) - 4 - aside


@dataclass(frozen=True, kw_only=True)
class Marks(Part):
    """On each point that the weights on screen get wrong. `shaken` shakes them as it goes from 0 to 1.

    Those that were wrong already at the weights `since` stay still.
    """

    layer = MARKS
    shaken: float = 0
    since: Weights | None = None

    def is_shaken(self, stage: Stage, index: int) -> bool:
        return not (self.since and stage.facts.mistakes(self.since)[index])

    def wrong(self, stage: Stage, state: State) -> NDArray[np.bool_]:
        return stage.facts.mistakes(state.facing)

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, facts, colour = state.camera, stage.facts, stage.theme.text
        indices, centres = in_sight(stage, camera)
        wrong = self.wrong(stage, state)[indices]
        swell = 1 + (0.7 if facts.count <= FEW else 0.3) * sin(pi * self.shaken)
        # Half way through a flip there is nothing to be right or wrong about.
        opacity = ramp(abs(state.flip - 0.5), 0.1, 0.4) if state.flip else 1
        radius, points = radius_of(stage, camera), state.find(Points)
        if facts.count > FEW:
            opacity *= _unstemmed(camera) ** 2 * (1 - 0.6 * points.dim if points else 1)
        if facts.count > CROWD:
            return faded([Shape(Stamps(CIRCLE, centres[wrong], 0.5 * radius), colour, role="marks")], opacity)
        if facts.count > FEW:
            rings = Stamps(CIRCLE, centres[wrong], (1.25 * radius + 1) * swell)
            return faded([Shape(rings, colour, width=max(1.4, 0.19 * radius), role="marks")], opacity)
        size, picture = max(5.5, 0.56 * radius), Picture()
        for index in indices[wrong].tolist():
            dim = points.dim if points and index != state.focus else 0
            shape = cross(
                mark_place(stage, state, index),
                size * swell ** self.is_shaken(stage, index),
                colour,
                role=f"mark {index}",
            )
            picture += faded([shape], opacity * inside(stage, camera, index) * (1 - 0.7 * dim))
        return picture


def _tick(stage: Stage, at: XY) -> Shape:
    x, y = at
    return stroke(((x - 14, y), (x - 3, y + 13), (x + 19, y - 17)), stage.theme.line, 6, role="right")


@dataclass(frozen=True, kw_only=True)
class Ticks(Part):
    """On each of a few points that the weights on screen get right. They come in turn as `arrived` goes to 1."""

    layer = MARKS
    arrived: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        indices, picture = in_sight(stage, state.camera)[0], Picture()
        right = indices[~stage.facts.mistakes(state.facing)[indices]].tolist()
        for order, index in enumerate(right):
            x, y = mark_place(stage, state, index)
            share = staggered(self.arrived, order, len(right), 0.25)
            picture += faded([_tick(stage, (x + 6, y - 16 * (1 - share)))], share)
        return picture


@dataclass(frozen=True, kw_only=True)
class Ring(Part):
    """Around the point in focus. It closes in as `closed` goes to 1, and `ticked` says that it is right."""

    layer = MARKS
    closed: float = 1
    ticked: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.focus is None:
            return []
        camera, theme, points = state.camera, stage.theme, state.find(Points) or Points()
        at, label = camera.at(stage.spot_of(state.focus)), stage.trace.dataset.labels[state.focus]
        radius = max(22, float(np.hypot(*points.reach(stage, camera, state.focus))) + 9)
        wide = radius + 70 * (1 - self.closed)
        picture = [disc(at, wide, theme.text, self.closed, 3, "ring")]
        if self.ticked:
            picture += faded([_tick(stage, (at[0] + radius + 22, at[1] - radius * 0.6))], self.ticked)
        if stage.facts.count > FEW:
            # In a crowd a ring marks a mistake, so the point that is looked at gets corners.
            corners = [
                (at[0] + across * wide, at[1] + down * wide, across, down) for across in (-1, 1) for down in (-1, 1)
            ]
            runs = [((x - 11 * across, y), (x, y), (x, y - 11 * down)) for x, y, across, down in corners]
            picture[0] = strokes(runs, theme.text, 3.5, self.closed, "ring")
            own = [marker(at, 0.55 * radius, label, theme.of_class(label))]
            if (marks := state.find(Marks)) and stage.facts.mistakes(state.facing)[state.focus]:
                own += faded([disc(at, 0.8 * radius, theme.text, width=2)], marks.opacity)
            picture += faded(own, self.closed)
        return faded(picture, inside(stage, camera, state.focus))
