"""The weights and a point as arrows on the floor, and the update formula that is built from them."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import atan2, dist, pi
from typing import NamedTuple

from perceptron.data.numbers import ONE, ROUGH, ZERO, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Picture,
    Shape,
    along,
    arrow,
    between,
    bowed,
    dashed,
    disc,
    faded,
    ramp,
    smooth,
    staggered,
    stroke,
)
from perceptron.drawing.text import centred, width, write
from perceptron.drawing.typeset import Style
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Sides
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, POINTS, WORDS, Part, State
from perceptron.story.figures import equals, short
from perceptron.story.geometry import Spot, height
from perceptron.story.letters import letters_for
from perceptron.trace.neuron import weighted_sum

NAME_SIZE = 50
_RIGHT_ANGLE = 20
_ROOM_FOR_THREE_NAMES = 110


class Inputs(NamedTuple):
    """The plane of the inputs as they are trained on: its origin as a spot, and a unit's length along each axis."""

    origin: Spot
    unit: XY

    def spot(self, vector: XY) -> Spot:
        return self.origin[0] + vector[0] * self.unit[0], self.origin[1] + vector[1] * self.unit[1]

    def foot(self, a: float, b: float, c: float) -> XY:
        """The point of the line of these weights that is nearest to the origin."""
        share = -c / (a * a + b * b)
        return a * share, b * share


@lru_cache(maxsize=4)
def inputs_of(stage: Stage) -> Inputs:
    view, scaling = stage.facts.view, stage.trace.scaling
    centre, factor = (scaling.centre, scaling.factor) if scaling else ((ZERO, ZERO), (ONE, ONE))
    across = float(ROUGH.divide(ONE, ROUGH.multiply(view.x.half, factor[0])))
    up = float(ROUGH.divide(ONE, ROUGH.multiply(view.y.half, factor[1])))
    return Inputs(view.spot(centre), (across, up))


def on_page(stage: Stage, camera: Camera, vector: XY) -> XY:
    return camera.at(inputs_of(stage).spot(vector))


def on_floor(stage: Stage, state: State, name: Shape) -> Picture:
    """A name with an edge in the colour of the floor under it, so that no line or rule strikes it through."""
    spot = state.camera.spot_under(name.bounds().centre)
    line = stage.facts.line(state.facing)
    colour = stage.theme.of_side(height(line, spot)) if any(line) and state.find(Sides) else stage.theme.card
    return [Shape(name.form, colour, width=9, place=name.place), name]


def beside(stage: Stage, camera: Camera, tail: XY, tip: XY, name: str, side: float, share: float) -> XY:
    """Where an arrow's name goes, this share of the way along it: on its right if `side` is 1, on its left if −1."""
    angle = atan2(tip[1] - tail[1], tip[0] - tail[0]) + side * pi / 2
    half = width(name, NAME_SIZE, "math") / 2
    across, down = along((0, 0), angle, 1)
    x, y = between(tail, tip, share)
    room = camera.frame._replace(bottom=min(camera.frame.bottom, stage.layout.lowest_words)).inset(half + 6, 24)
    gap = abs(across) * half + abs(down) * 18 + 16
    return room.nearest((x + across * gap, y + down * gap))


@dataclass(frozen=True, kw_only=True)
class WeightArrow(Part):
    """The first two weights on screen, from the origin, `zoom` times their true length.

    `legs` lays the two along their axes, `grown` draws the arrow, and `square` marks its right angle with the line.
    """

    layer = MARKS
    zoom: Decimal = ONE
    side: float = 1
    share: float = 0.5
    legs: float = 0
    legs_opacity: float = 1
    grown: float = 1
    named: float = 1
    square: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, theme = state.camera, stage.theme
        a, b, c = (float(ROUGH.multiply(weight, self.zoom)) for weight in state.facing)
        origin, tip = on_page(stage, camera, (0, 0)), on_page(stage, camera, (a, b))
        picture = faded(self._legs(stage, state, origin, tip), self.legs_opacity)
        if dist(origin, tip) > 1:
            foot = on_page(stage, camera, inputs_of(stage).foot(a, b, c))
            picture += faded(_right_angle(stage, camera, origin, tip, foot), self.square * (1 - state.faint))
        picture += arrow(origin, between(origin, tip, self.grown), theme.line, 7, role="w")
        name = letters_for(stage.facts).w
        at = beside(stage, camera, origin, tip, name, self.side, self.share)
        named = centred(name, at, theme.line, NAME_SIZE, "math")
        shown = self.named * ramp(self.grown, 0.6, 1) * ramp(dist(origin, tip), 10, 50)
        if self.legs and dist(origin, tip) < _ROOM_FOR_THREE_NAMES:
            shown *= 1 - self.legs_opacity
        return [*picture, *faded(on_floor(stage, state, named), shown), disc(origin, 5, theme.text, role="origin")]

    def _legs(self, stage: Stage, state: State, origin: XY, tip: XY) -> Picture:
        if not self.legs:
            return []
        corner, neuron, picture = (tip[0], origin[1]), state.find(Neuron), Picture()
        for index, (start, end) in enumerate(((origin, corner), (corner, tip))):
            share, colour = staggered(self.legs, index, 2, 0.6), stage.theme.of_input(index)
            text = weight_text(stage, state, index)
            x, y = between(start, end, 0.5)
            if index:
                goal = x + (1 if tip[0] >= origin[0] else -1) * (width(text, 40, "math") / 2 + 28), y
                if state.camera.frame.depth_of(goal) < width(text, 40, "math") / 2:
                    goal = x, tip[1] + (-34 if tip[1] <= origin[1] else 34)
            else:
                goal = x, y + (34 if tip[1] <= origin[1] else -34)
            goal = state.camera.frame.inset(width(text, 40, "math") / 2 + 4, 22).nearest(goal)
            source = along(neuron.wiring.dials[index], pi, neuron.wiring.dial_radius + 40) if neuron else goal
            number = centred(text, bowed(source, goal, share), colour, 40, "math", role=f"leg {index}")
            if share:
                picture.append(stroke((start, between(start, end, ramp(share, 0.75, 1))), colour, 5))
                picture += on_floor(stage, state, number) if share == 1 else [number]
        return picture


def _right_angle(stage: Stage, camera: Camera, origin: XY, tip: XY, foot: XY) -> Picture:
    """At the foot of the arrow's own line, which is drawn on until it gets there."""
    angle, colour = atan2(tip[1] - origin[1], tip[0] - origin[0]), stage.theme.text
    ahead, aside = along(foot, angle, _RIGHT_ANGLE), along(foot, angle + pi / 2, _RIGHT_ANGLE)
    corner = stroke((ahead, along(aside, angle, _RIGHT_ANGLE), aside), colour, 3, role="right angle")
    if (inside := ramp(camera.frame.depth_of(foot), 10, 40)) == 0:
        return []
    return faded([dashed(origin, foot, colour, 2.5, 0.6), stroke((foot, ahead), colour, 2.5, 0.6), corner], inside)


@dataclass(frozen=True, kw_only=True)
class Vector(Part):
    """An arrow in the units trained on. With `ghost` at 1 it is a faint trace of where one was.

    It stops `gap` short of its tip, where a marker would hide its head.
    """

    layer = POINTS
    tail: XY = (0, 0)
    vector: XY
    text: str
    colour: str
    side: float = 1
    share: float = 0.5
    style: Style = "math"
    named: float = 1
    ghost: float = 0
    gap: float = 0

    def ends(self, stage: Stage, camera: Camera) -> tuple[XY, XY]:
        tip = self.tail[0] + self.vector[0], self.tail[1] + self.vector[1]
        return on_page(stage, camera, self.tail), on_page(stage, camera, tip)

    def name_place(self, stage: Stage, camera: Camera) -> XY:
        return beside(stage, camera, *self.ends(stage, camera), self.text, self.side, self.share)

    def draw(self, stage: Stage, state: State) -> Picture:
        tail, tip = self.ends(stage, state.camera)
        tip = between(tip, tail, min(0.3, self.gap / (dist(tail, tip) or 1)))
        shaft = faded(arrow(tail, tip, self.colour, 6 - 2 * self.ghost, role=self.tag), 1 - 0.55 * self.ghost)
        if not self.named:
            return shaft
        name = centred(self.text, self.name_place(stage, state.camera), self.colour, NAME_SIZE, self.style)
        return [*shaft, *faded(on_floor(stage, state, name), self.named * ramp(dist(tail, tip), 10, 50))]


def sum_place(stage: Stage, camera: Camera, index: int) -> Box:
    """Above or below a point, on the side that its arrow leaves free."""
    x, y = camera.at(stage.spot_of(index))
    room = camera.frame._replace(bottom=min(camera.frame.bottom, stage.layout.lowest_words)).inset(130, 24)
    away = -1 if y <= on_page(stage, camera, (0, 0))[1] else 1
    if not room.top - 24 < y + 74 * away < room.bottom + 24:
        away = -away
    # The point's cross is at its upper right.
    return Box.around(room.nearest((x - 70 * (away < 0), y + 74 * away)), 250, 40)


@dataclass(frozen=True, kw_only=True)
class LiveSum(Part):
    """Beside a point, its sum under the weights on screen."""

    layer = WORDS
    index: int

    def draw(self, stage: Stage, state: State) -> Picture:
        total = weighted_sum(state.facing, stage.trace.judge.points[self.index])
        shown = canonical(short(total, 2 if state.moving else 3))
        text = f"{stage.words('table.sum')} {equals(shown, total)} {stage.words.number(shown)}"
        at = sum_place(stage, state.camera, self.index).centre
        return on_floor(stage, state, centred(text, at, stage.theme.text, 42, role="live sum"))


@dataclass(frozen=True, kw_only=True)
class Rule(Part):
    """The update formula. Its three terms come from `sources` as `built` goes to 1, and `bias` adds its second line."""

    layer = WORDS
    box: Box
    colour: str
    sources: tuple[XY, ...] = ()
    built: float = 1
    bias: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        letters, theme, box = letters_for(stage.facts), stage.theme, self.box
        first = [letters.w, " ← ", letters.w, " + ", letters.push]
        bias = stage.words.weights[2]
        second = f"{bias} ← {bias} + {letters.rate}{letters.label}"
        stacked = box.height > 100
        room = box.width - 24 if stacked else box.width / 2 - 24
        size = max(28, min(54, room / width("".join(first), 1, "math"), room / width(second, 1, "math")))
        x, y = box.left + 12, box.top + (84 if stacked else box.height / 2)
        below = (x, y + 56 + 0.3 * size) if stacked else (box.centre[0] + 20, y + 0.3 * size)
        picture = faded([write(second, below, theme.text, size, "math", role="bias rule")], self.bias)
        if stacked:
            test = "vector.test" if stage.trace.zero == "mistake" else "vector.condition"
            condition = write(stage.words(test, label=letters.label), (x, box.top + 38), theme.text, 38, room=room)
            picture += faded([condition], ramp(self.built, 0.75, 1))
        colours = theme.line, theme.text, theme.muted, theme.text, self.colour
        for order, (piece, colour) in enumerate(zip(first, colours, strict=True)):
            length = width(piece, size, "math")
            at, grown, opacity = (x + length / 2, y), size, ramp(self.built, 0.75, 1)
            if self.sources and order % 2 == 0:
                share = smooth(self.built, 0.1 * order, 0.6 + 0.1 * order)
                at, opacity = bowed(self.sources[order // 2], at, share, 0.08), float(share > 0)
                grown = NAME_SIZE + (size - NAME_SIZE) * share
            picture += faded([centred(piece, at, colour, grown, "math", role="rule")], opacity)
            x += length
        return picture
