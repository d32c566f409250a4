"""Neurons wired to neurons, where the lesson ends."""

from dataclasses import dataclass
from itertools import pairwise, product
from math import ceil, hypot

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, between, disc, faded, ramp, smooth, stroke, strokes
from perceptron.drawing.text import centred
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import area, ends_of
from perceptron.stage.parts.limits import SecondLine
from perceptron.stage.parts.neuron import dial
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween
from perceptron.story.geometry import Line, positive_side

# A neuron's place, and how much of it is there.
Node = tuple[XY, float]

# These weights are above 0 only if both answers are +1.
_BOTH: Line = 1, 1, -1


@dataclass(frozen=True, kw_only=True)
class Network(Part):
    """The two inputs, `depth` layers of `count` neurons, and one that joins their answers as `joined` goes to 1.

    The first two have the dials of the lines on screen. `lit` shows which of those, and the last, say +1.
    `maps` shows beside each of the two where it says +1.
    Layer by layer, some light up as `pulse` goes to 1.
    """

    box: Box
    count: float = 1
    depth: float = 1
    joined: float = 0
    lit: tuple[float, float, float] = (0, 0, 0)
    pulse: float = 0
    maps: float = 0

    @property
    def inputs(self) -> list[XY]:
        box = self.box
        return [(box.left + 20, box.centre[1] + side * min(70, box.height / 5)) for side in (-1, 1)]

    @property
    def output(self) -> XY:
        return self.box.right - 76, self.box.centre[1]

    @property
    def radius(self) -> float:
        return min(88, 0.42 * self._pitch)

    @property
    def _pitch(self) -> float:
        return min(210, self.box.height / max(self.count, 2))

    def layer_of(self, order: int) -> list[Node]:
        x = tween(self.inputs[0][0], self.output[0], min(1, (order + 1) / (self.depth + 1)))
        there = smooth(self.depth, order, order + 1)
        levels = [self.box.centre[1] + self._pitch * (row - (self.count - 1) / 2) for row in range(ceil(self.count))]
        return [((x, y), there * smooth(self.count, row, row + 1)) for row, y in enumerate(levels)]

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, layers = stage.theme, [self.layer_of(order) for order in range(ceil(self.depth))]
        picture = Picture()
        for index, (name, (x, y)) in enumerate(zip(stage.facts.variables, self.inputs, strict=True)):
            picture.append(centred(name, (x, y), theme.of_input(index), 42, "math"))
            picture += _wires([((x + 26, y), 1)], layers[0], theme.of_input(index), 2.5, 0.7)
        for left, right in pairwise(layers):
            picture += _wires(left, right, theme.muted, 1.2, 0.4)
        # While a layer grows, the one before it still feeds the last neuron.
        for order, layer in enumerate(layers):
            feeding = 1 - ramp(abs(self.depth - order - 1))
            picture += _wires(layer, [(self.output, self.joined)], theme.muted, 2.5, 0.7 * feeding)
        for at, there in (node for layer in layers for node in layer):
            picture += _body(stage, at, self.radius * there, theme.line)
        picture += self._first_two(stage, state, layers[0])
        both = centred(stage.words("label.both"), (self.output[0], self.output[1] + 108), theme.text, 36, "name")
        last = min(68, self.radius) * self.joined
        picture += _body(stage, self.output, last, theme.line) + _inside(
            stage, self.output, last, _BOTH, self.lit[2], plain=True
        )
        for order, layer in enumerate([*layers, [(self.output, 1.0)]]):
            glow = ramp(self.pulse * (len(layers) + 1), order, order + 1)
            picture += faded(
                [
                    disc(at, self.radius, theme.positive)
                    for at, _ in layer[(order % 2) * (len(layer) > 1) :: 2 + order % 3]
                ],
                glow,
            )
        return picture + faded([both], self.joined * ramp(self.count, 2.5, 2))

    def _first_two(self, stage: Stage, state: State, nodes: list[Node]) -> Picture:
        second, picture = state.find(SecondLine), Picture()
        lines = [stage.facts.line(state.weights), *([second.line] if second else [])]
        for (at, there), line, lit, way in zip(nodes, lines, self.lit, (-1, 1), strict=False):
            box = Box.around((at[0], at[1] + way * (self.radius + 84)), 140, 128)
            picture += faded(_map(stage, state, box, line), self.maps * there)
            picture += _inside(stage, at, self.radius * there, line, lit)
        return picture


def _map(stage: Stage, state: State, box: Box, line: Line) -> Picture:
    """The floor in small, shaded by one neuron alone."""
    camera, theme, reach = state.camera, stage.theme, state.camera.reach
    small = Camera(box, camera.centre, (box.width / reach.width, box.height / reach.height))
    picture = area(small, small.window, theme.negative_side) + area(
        small, positive_side(line, small.window), theme.positive_side
    )
    return [*picture, *([stroke(ends, theme.line, 4)] if (ends := ends_of(small, line)) else [])]


def _inside(stage: Stage, at: XY, radius: float, line: Line, lit: float, *, plain: bool = False) -> Picture:
    """A neuron's dials, and the glow around it. They are `plain` if its inputs are not the data's."""
    picture = faded(
        [disc(at, radius, stage.theme.positive, 0.25), disc(at, radius + 9, stage.theme.positive, width=12)], lit
    )
    for index, weight in enumerate(line[: 2 + stage.trace.has_bias]):
        centre, turn = (at[0], at[1] + 0.6 * radius * (index - 1)), 0.7 * weight / (hypot(*line) or 1)
        picture += dial(centre, 0.25 * radius, turn, stage.theme.of_input(2 if plain else index), f"dial {index}")
    return faded(picture, ramp(radius, 42, 56))


def _wires(starts: list[Node], ends: list[Node], colour: str, width: float, opacity: float) -> Picture:
    pairs = [(start, end, min(first, second)) for (start, first), (end, second) in product(starts, ends)]
    runs = [(start, between(start, end, drawn)) for start, end, drawn in pairs if drawn]
    return faded([strokes(runs, colour, width)], opacity) if runs else []


def _body(stage: Stage, at: XY, radius: float, colour: str) -> Picture:
    if radius <= 1:
        return []
    return [disc(at, radius, stage.theme.card), disc(at, radius, colour, width=4, role="neuron")]
