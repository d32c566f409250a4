"""What moves over the map of all lines: the dot of the line on screen, and the way that the run has come."""

from dataclasses import dataclass
from functools import lru_cache
from math import atan2, pi, sin

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    XY,
    Picture,
    Shape,
    Stamps,
    arrowhead,
    between,
    disc,
    faded,
    rounded,
    smooth,
    stroke,
    strokes,
)
from perceptron.drawing.text import centred, width
from perceptron.stage.parts.chart import last_counted
from perceptron.stage.parts.terrain import place_on
from perceptron.stage.stage import Stage
from perceptron.stage.state import LINES, MARKS, Part, Place, State
from perceptron.story.error_map import error_map, mirrored, on_map
from perceptron.story.geometry import Line, Spot
from perceptron.story.stops import within

# The latest updates are bright, older ones dim, and the oldest leave only footprints.
_BRIGHT, _KEPT = 8, 24
# Flips are long arrows, and more of them would hide the map.
_FLIPS_KEPT = 3


def hop(box: Box, start: Spot, share: float) -> XY:
    """A flip passes over the map, not through the lines between."""
    across, up = between(on_map(start), on_map(mirrored(start)), share)
    return place_on(box, (across, up + 0.3 * sin(pi * share)))


def _hop_arrow(stage: Stage, box: Box, start: Spot | None, share: float = 1) -> Picture:
    if not start or share < 0.05:
        return []
    theme = stage.theme
    corners = [hop(box, start, part) for part in np.linspace(0, 0.96 * share, 2 + 2 * round(14 * share)).tolist()]
    dashes = list(zip(corners[::2], corners[1::2], strict=True))
    (x, y), tip = dashes[-1]
    head = arrowhead(tip, atan2(tip[1] - y, tip[0] - x), 22, theme.flip)
    return [strokes(dashes, theme.card, 9), strokes(dashes, theme.flip, 5, role="hop"), head]


def _way(stage: Stage, box: Box, before: Line, after: Line) -> Picture:
    pieces = [[place_on(box, spot) for spot in piece] for piece in error_map(stage.facts).path(before, after)]
    if not pieces:
        return []
    return [strokes(pieces, stage.theme.card, 8), strokes(pieces, stage.theme.update, 4, role="path")]


@lru_cache(maxsize=4 * _KEPT)
def _update(stage: Stage, box: Box, step: int) -> Picture:
    trace, line = stage.trace, stage.facts.line
    return _way(stage, box, line(trace.state(step - 1).weights), line(trace.moment(step).weights))


@dataclass(frozen=True, kw_only=True)
class Trail(Part):
    """The run's own updates and flips, as far as `state.place`."""

    layer = LINES
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        if not state.place:
            return []
        picture = _trail(stage, self.box, last_counted(state.place))
        if state.moving and state.place.phase == "sampled":
            before = stage.trace.state(state.place.step - 1).weights
            return picture + _way(stage, self.box, stage.facts.line(before), stage.facts.line(state.weights))
        return picture


@lru_cache(maxsize=8)
def _trail(stage: Stage, box: Box, place: Place) -> Picture:
    trace, ground = stage.trace, error_map(stage.facts)
    steps = [0, *within(trace.updates, 0, place.step)][-_KEPT:]
    flips = within(trace.flips, steps[0] - 1, place.step - (place.phase == "updated"))[-_FLIPS_KEPT:]
    older = [ground.spot(line) for step, line in ground.visited.items() if step < steps[0]]
    picture = Picture()
    if centres := [place_on(box, spot) for spot in older if spot]:
        picture.append(Shape(Stamps(CIRCLE, np.array(centres), 3), stage.theme.update, 0.8, role="footprints"))
    for step in steps:
        leg = list(_update(stage, box, step)) if step else []
        if step in flips:
            leg += _hop_arrow(stage, box, ground.spot(stage.facts.line(trace.moment(step).weights)))
        picture += faded(leg, 1 if step in steps[-_BRIGHT:] else 0.55)
    return picture


@dataclass(frozen=True, kw_only=True)
class Hop(Part):
    """The arrow of a flip that is not the run's own."""

    layer = LINES
    box: Box
    start: Spot

    def draw(self, stage: Stage, state: State) -> Picture:
        return _hop_arrow(stage, self.box, self.start)


@dataclass(frozen=True, kw_only=True)
class Dot(Part):
    """The line on screen. It is hollow while it passes over several updates, by a way that the run did not take."""

    layer = MARKS
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, spot = stage.theme, error_map(stage.facts).spot(stage.facts.line(state.weights))
        if not spot:
            return self._remark(stage, "label.map_no_line", 0)
        if state.flip:
            share = smooth(state.flip)
            at = hop(self.box, spot, share)
            arrow = _hop_arrow(stage, self.box, spot, share)
            return [*arrow, disc(at, 15, theme.card), disc(at, 11, theme.flip, role="spot")]
        at = place_on(self.box, spot)
        picture = self._remark(stage, "label.map_beyond", spot[1]) if abs(spot[1]) > 1 else []
        if state.is_passing:
            dot = disc(at, 10, theme.line, width=3, role="spot")
        else:
            dot = disc(at, 11, theme.line, role="spot")
        return faded([*picture, disc(at, 15, theme.card), dot], 1 - state.faint)

    def _remark(self, stage: Stage, key: str, height: float) -> Picture:
        """At the map's middle, or near the edge that a line is beyond."""
        text, at = stage.words(key), place_on(self.box, (0, min(0.82, max(-0.82, height))))
        plate = rounded(Box.around(at, width(text) + 24, 42), stage.theme.card, 10, 0.9)
        return [plate, centred(text, at, stage.theme.line, role="remark")]


@dataclass(frozen=True, kw_only=True)
class Centre(Part):
    """A ring at the data's centre, tied to the line: the tie's length is the dot's height on the map."""

    layer = MARKS

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, colour = state.camera, stage.theme.text
        (u, v), (a, b, c) = error_map(stage.facts).centre, stage.facts.line(state.weights)
        if camera.reach.depth_of((u, v)) < 0:
            return []
        picture = [disc(camera.at((u, v)), 9, colour, width=3, role="centre")]
        # Square to the line on the page, whose axes may have different scales.
        across, up = a / camera.scale[0] ** 2, b / camera.scale[1] ** 2
        if slope := a * across + b * up:
            distance = (a * u + b * v + c) / slope
            foot = u - distance * across, v - distance * up
            if camera.reach.depth_of(foot) >= 0:
                picture.append(stroke((camera.at((u, v)), camera.at(foot)), colour, 2.5, 0.8))
        return picture
