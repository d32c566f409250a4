"""The empty band about a separating line, its measure, and rings on the points that it touches."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import atan2, hypot, pi

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Picture,
    along,
    arrow,
    between,
    dashed,
    disc,
    faded,
    ramp,
    stroke,
    strokes,
)
from perceptron.drawing.text import centred, width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import area, ends_of, normal_of
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.sight import in_sight
from perceptron.stage.stage import Stage
from perceptron.stage.state import GRID, MARKS, Part, State
from perceptron.story.geometry import Line, Spot, height, opposite, positive_side
from perceptron.story.letters import letters_for

_MOST_RINGS = 8


def band_colour(stage: Stage) -> str:
    """The colour of flips is free in a run that has none."""
    return stage.theme.hill if stage.trace.flips else stage.theme.flip


@dataclass(frozen=True, kw_only=True)
class Strip(Part):
    """About a separating line, and at `widened` 1 as wide as the nearest point allows. `middle` draws the line."""

    layer = GRID
    line: Line
    widened: float = 1
    middle: float = 0

    def lines(self, stage: Stage) -> tuple[Line, Line, Line]:
        """Its edge on the −1 side, its middle, and its edge on the +1 side."""
        a, b, c = self.line
        half = self.widened * float(np.abs(stage.facts.view.spots @ (a, b) + c).min())
        return (a, b, c + half), self.line, (a, b, c - half)

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, colour, (low, _, high) = state.camera, band_colour(stage), self.lines(stage)
        corners = positive_side(opposite(high), positive_side(low, camera.window))
        picture = area(camera, corners, colour, 0.24, role="band")
        for edge in (low, high):
            if ends := ends_of(camera, edge):
                # The edges of a shut band would fill the gaps of its dashed middle.
                picture += faded([stroke(ends, colour, 2.5, 0.8, role="band edge")], ramp(self.widened, 0, 0.15))
        if ends := ends_of(camera, self.line):
            picture += faded([dashed(*ends, colour, 3.5, role="band middle")], self.middle)
        return picture


@dataclass(frozen=True, kw_only=True)
class Normal(Part):
    """The proof's direction, as an arrow from a spot on its line toward the +1 side."""

    layer = MARKS
    line: Line
    foot: Spot
    grown: float = 1
    named: float = 1

    def ends(self, camera: Camera) -> tuple[XY, XY]:
        tail = camera.at(self.foot)
        return tail, along(tail, normal_of(camera, self.line), 110 * self.grown)

    def draw(self, stage: Stage, state: State) -> Picture:
        (tail, tip), colour = self.ends(state.camera), band_colour(stage)
        at = along(tip, normal_of(state.camera, self.line), 26)
        name = centred(letters_for(stage.facts).unit, at, colour, 56, "math")
        return [*arrow(tail, tip, colour, 6, role="direction"), *faded([name], self.named * ramp(self.grown, 0.6, 1))]


@dataclass(frozen=True, kw_only=True)
class Circled(Part):
    """Rings that close in on some points."""

    layer = MARKS
    indices: tuple[int, ...]
    colour: str
    closed: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, points, picture = state.camera, state.find(Points) or Points(), Picture()
        for index in self.indices[:_MOST_RINGS]:
            at = camera.at(stage.spot_of(index))
            radius = hypot(*points.reach(stage, camera, index)) + 6 + 50 * (1 - self.closed)
            if camera.frame.depth_of(at) > 0:
                picture.append(disc(at, radius, self.colour, self.closed, 3, role=f"circled {index}"))
        return picture


@dataclass(frozen=True, kw_only=True)
class Gauge(Part):
    """A measured distance between two spots. Its number stands near it, clear of points and lines."""

    layer = MARKS
    start: Spot
    end: Spot
    text: str
    colour: str
    drawn: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, colour = state.camera, self.colour
        start, end = camera.at(self.start), camera.at(self.end)
        angle, reached = atan2(end[1] - start[1], end[0] - start[0]), between(start, end, self.drawn)
        caps = [(along(at, angle + pi / 2, 11), along(at, angle - pi / 2, 11)) for at in (start, reached)]
        # The middle line counts twice: a number is harder to read across it than across an edge.
        lines = stage.facts.line(stage.facts.result), state.part(Strip).line, *state.part(Strip).lines(stage)
        own = tuple(np.cross((*self.start, 1), (*self.end, 1)).tolist())
        at = clear_place(stage, camera, between(self.start, self.end, 0.6), self.text, (*lines, own))
        number = centred(self.text, at, colour, 44, "math", role="gauge number")
        picture = [stroke((start, reached), colour, 4, role="gauge"), strokes(caps, colour, 4)]
        return faded(picture, ramp(self.drawn, 0, 0.1)) + faded([number], ramp(self.drawn, 0.6, 1))


@lru_cache(maxsize=4)
def clear_place(stage: Stage, camera: Camera, spot: Spot, text: str, lines: tuple[Line, ...]) -> XY:
    half, (x, y) = width(text, 44, "math") / 2 + 10, camera.at(spot)
    room = camera.frame._replace(bottom=min(camera.frame.bottom, stage.layout.lowest_words)).inset(half, 56)
    centres = in_sight(stage, camera)[1]

    def cost(place: XY) -> float:
        box = Box.around(place, 2 * half, 48)
        corners = [camera.spot_under(box.at(*corner)) for corner in product((0, 1), repeat=2)]
        crossing = sum(len({height(line, corner) > 0 for corner in corners}) - 1 for line in lines)
        covered = int((np.abs(centres - place) < (half + 18, 46)).all(axis=1).sum())
        return 2 * crossing + 3 * min(2, covered) + hypot(place[0] - x, place[1] - y) / 70

    offsets = (along((0, 0), turn * pi / 8, reach) for turn in range(16) for reach in (1, 1.3, 1.7, 2.2, 3.4))
    return min((room.nearest((x + across * (half + 8), y + down * 40)) for across, down in offsets), key=cost)
