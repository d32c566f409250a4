"""What one line cannot settle: the many lines that are right, and the classes that no line parts."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from perceptron.drawing.insects import insect
from perceptron.drawing.shapes import (
    XY,
    Picture,
    between,
    cross,
    disc,
    faded,
    marker,
    polygon,
    ramp,
    staggered,
    stroke,
)
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import area, ends_of
from perceptron.stage.parts.switches import setting
from perceptron.stage.stage import Stage
from perceptron.stage.state import GROUND, LINES, POINTS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.geometry import Line, Spot, height, opposite, positive_side


@dataclass(frozen=True, kw_only=True)
class Fan(Part):
    """Other runs' lines. Each is drawn in turn as `spread` goes to 1."""

    layer = LINES
    lines: tuple[Line, ...]
    spread: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        opacity, picture = min(0.8, 3.6 / sqrt(len(self.lines))), Picture()
        for order, line in enumerate(self.lines):
            # The first few come slowly enough to be seen one by one.
            share = staggered(self.spread, round(sqrt(order / len(self.lines)) * 100), 101, 0.16)
            if share and (ends := ends_of(state.camera, line)):
                picture.append(stroke((ends[0], between(*ends, share)), stage.theme.line, 2, opacity, "other line"))
        return picture


@dataclass(frozen=True, kw_only=True)
class Hulls(Part):
    """A band drawn tight around each class: −1, then +1."""

    layer = LINES
    corners: tuple[tuple[Spot, ...], ...]
    drawn: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = Picture()
        for order, (label, spots) in enumerate(zip((-1, 1), self.corners, strict=True)):
            colour, share = stage.theme.of_class(label), ramp(self.drawn, 0.5 * order, 0.5 + 0.5 * order)
            corners = [state.camera.at(spot) for spot in spots]
            around = [*corners, corners[0]] if len(corners) != 2 else corners
            whole, part = divmod(share * (len(around) - 1), 1)
            way = [
                *around[: int(whole) + 1],
                between(around[int(whole)], around[min(int(whole) + 1, len(around) - 1)], part),
            ]
            picture += faded([polygon(corners, colour, 0.16)], ramp(share, 0.7, 1))
            if len(corners) == 2:
                # A pair encloses nothing, so its side is shown as a band along it.
                picture += faded([stroke(way, colour, 110, 0.2)], min(1, 6 * share))
            picture += faded([stroke(way, colour, 5, role="hull")], min(1, 20 * share))
        return picture


class Actor(NamedTuple):
    spot: Spot
    label: float
    size: XY


@dataclass(frozen=True, kw_only=True)
class Cast(Part):
    """Made-up points, in place of the data. `judged` marks those that the lines on screen get wrong.

    `settings` shows XOR's switches under its four.
    """

    layer = POINTS
    actors: tuple[Actor, ...]
    gait: float = 0
    judged: float = 0
    settings: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        second, picture = state.find(SecondLine), Picture()
        lines = [
            stage.facts.line(state.weights),
            *([second.present(state.camera)] if second and second.joined > 0.5 else []),
        ]
        for spot, label, (across, down) in self.actors:
            (x, y), colour = state.camera.at(spot), stage.theme.of_class(label)
            if stage.facts.insects:
                picture += insect(round(label), (x, y), (across, down), colour, gait=self.gait)
            else:
                picture.append(marker((x, y), across / 2, round(label), colour))
            if stage.facts.lamp and self.settings:
                index = stage.facts.nearest(spot)
                picture += faded(setting(stage, (x, y), min(22, across / 2), index), self.settings)
            if all(height(line, spot) > 0 for line in lines) != (label > 0):
                mark = cross((x + 0.6 * across + 16, y - 0.4 * down - 8), max(10, down / 8), stage.theme.text, "mark")
                picture += faded([mark], self.judged)
        return picture


@dataclass(frozen=True, kw_only=True)
class SecondLine(Part):
    """Another neuron's line, which comes in from the floor's edge as `arrived` goes to 1.

    As `joined` goes to 1, the shading stays +1 only where it agrees with the line on screen.
    """

    layer = GROUND
    line: Line
    arrived: float = 0
    joined: float = 0

    def present(self, camera: Camera) -> Line:
        a, b, c = self.line
        return a, b, tween(-min(a * u + b * v for u, v in camera.window), c, self.arrived)

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, theme, line = state.camera, stage.theme, self.present(state.camera)
        picture = area(camera, positive_side(opposite(line), camera.window), theme.negative_side, self.joined)
        if ends := ends_of(camera, line):
            picture += [stroke(ends, theme.line, 13, 0.16), stroke(ends, theme.line, 5, role="other line")]
        return picture


@dataclass(frozen=True, kw_only=True)
class Crossing(Part):
    """A ring that closes on the spot where two hulls cross."""

    layer = POINTS
    spot: Spot
    closed: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        return [disc(state.camera.at(self.spot), 22 + 80 * (1 - self.closed), stage.theme.text, self.closed, 4)]
