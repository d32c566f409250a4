"""A neuron's answer, other neurons whose answers become its inputs, and what they can do together."""

from dataclasses import dataclass
from decimal import Decimal
from math import atan2, cos, pi, sin, tanh

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Picture,
    Shape,
    along,
    between,
    cross,
    disc,
    faded,
    marker,
    polygon,
    ramp,
    rectangle,
    smooth,
    stroke,
)
from perceptron.drawing.text import RIGHT, centred, write
from perceptron.drawing.theme import mix
from perceptron.stage.parts.neuron import Neuron, dial, turn_of
from perceptron.stage.parts.points import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween
from perceptron.story.geometry import Line, Spot, height, opposite, positive_side, segment

# Where a plot of a logic gate has its four points.
_CORNER = 0.625
CROSSWISE = {(-_CORNER, -_CORNER): -1, (_CORNER, _CORNER): -1, (-_CORNER, _CORNER): 1, (_CORNER, -_CORNER): 1}
# How far from the middle a line lies when it is half way to a corner's point.
_OFFSET = _CORNER / 2**0.5
# Where each of two neurons says yes, if the points are at 0 and 1.
_TESTS = (">", Decimal("0.5")), ("<", Decimal("1.5"))
_ROOM_FOR_TESTS = 110
# Their sum is above 0 only where both feeders say yes, whether a no is −1 or 0.
_BOTH = Decimal(1), Decimal(1), Decimal("-1.5")


def _colours(stage: Stage) -> tuple[str, str]:
    """Of the two other neurons, and of their lines."""
    return stage.theme.line, stage.theme.flip


def is_logistic(stage: Stage) -> bool:
    return stage.trace.settings is not None and stage.trace.settings.rule == "logistic"


def _cell(stage: Stage, at: XY, radius: float, colour: str, role: str) -> Picture:
    """A body with the graph of its answer: a sigmoid, or a step."""
    graph = [(-1.0, -1.0), (0, -1), (0, 1), (1, 1)]
    if is_logistic(stage):
        graph = [(step / 8, tanh(step / 3)) for step in range(-8, 9)]
    corners = [(at[0] + 0.6 * radius * x, at[1] - 0.4 * radius * y) for x, y in graph]
    return [disc(at, radius, colour, width=3, role=role), stroke(corners, colour, 4, role="activation")]


@dataclass(frozen=True, kw_only=True)
class Answer(Part):
    """After the neuron's body: what turns its sum into an answer."""

    def draw(self, stage: Stage, state: State) -> Picture:
        if not (neuron := state.find(Neuron)):
            return []
        body, radius = neuron.wiring.body, neuron.wiring.body_radius
        at = along(body, 0, 3 * radius)
        wire = _wire(*_trimmed(body, at, radius, 1.2 * radius), stage.theme.text, 1)
        return wire + _cell(stage, at, 1.2 * radius, stage.theme.text, "answer")


@dataclass(frozen=True, kw_only=True)
class Feeders(Part):
    """Two neurons in `box`, wired from the inputs and on to the first two dials as `wired` goes to 1."""

    box: Box
    wired: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        if not (neuron := state.find(Neuron)):
            return []
        theme, wiring, picture = stage.theme, neuron.wiring, Picture()
        rows = [y for _, y in wiring.dials[:2]]
        radius = min(50, self.box.width / 7, 0.42 * (rows[1] - rows[0]))
        for index, (y, colour) in enumerate(zip(rows, _colours(stage), strict=True)):
            source, body = (self.box.left + 26, y), (self.box.at(0.7, 0)[0], y)
            name = centred(stage.facts.variables[index], source, theme.of_input(index), 44, "math")
            picture += faded([name], ramp(self.wired, 0, 0.15))
            for other in rows:
                ends = _trimmed(source, (body[0], other), 34, radius)
                picture += _wire(*ends, theme.of_input(index), smooth(self.wired, 0.05, 0.5))
            picture += faded(_cell(stage, body, radius, colour, "feeder"), ramp(self.wired, 0.35, 0.6))
            ends = _trimmed(body, wiring.dials[index], radius, wiring.dial_radius)
            picture += _wire(*ends, colour, smooth(self.wired, 0.55, 1))
            sign, limit = _TESTS[index]
            test = f"{' + '.join(stage.facts.variables)} {sign} {stage.words.number(limit)}"
            at = self.box.at(0.56, 0)[0], y + (2 * index - 1) * (radius + 30)
            written = centred(test, at, colour, 40, "math", 0.85 * self.box.width, role="feeder test")
            picture += faded([written] * (rows[1] - rows[0] > _ROOM_FOR_TESTS), ramp(self.wired, 0.45, 0.6))
        return picture


@dataclass(frozen=True, kw_only=True)
class Fence(Part):
    """Four made-up points that stand crosswise. `gathered` makes them of `sources`, which are spots with labels.

    One line sets out from the angle and offset in `first`, and tries its luck as `tried` goes to 1. `joined` joins
    each class's points. `parted` brings a second line out of the first, and `shaded` gives the strip between to +1.
    """

    box: Box
    sources: tuple[tuple[float, float, int], ...] = tuple((*spot, label) for spot, label in CROSSWISE.items())
    first: tuple[float, float] = (-1.25 * pi, _OFFSET)
    gathered: float = 1
    tried: float = 0
    joined: float = 0
    parted: float = 0
    shaded: float = 0

    @property
    def line(self) -> Line:
        # It goes at least half way round.
        sweep = pi + (pi / 4 - self.first[0] - pi) % (2 * pi)
        angle = self.first[0] + sweep * self.tried
        return cos(angle), sin(angle), tween(self.first[1], _OFFSET, self.tried)

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, first = stage.theme, self.line
        second = first[0], first[1], _OFFSET * (1 - 2 * self.parted)
        picture = [rectangle(self.box, theme.negative_side), self._side(positive_side(first), theme.positive_side)]
        beyond = positive_side(second, positive_side(first))
        picture += faded([self._side(beyond, theme.negative_side)], self.shaded)
        axes = ((-1, -_CORNER), (1, -_CORNER)), ((-_CORNER, -1), (-_CORNER, 1))
        picture += [stroke([self._at(end) for end in axis], theme.muted, 2, 0.4) for axis in axes]
        picture += faded(self._ticks(stage), self.gathered)
        for (u, v), label in CROSSWISE.items() if self.joined else ():
            half = self._at((u, v)), self._at(between((u, v), (0, 0), self.joined))
            picture.append(stroke(half, theme.of_class(label), 4, 0.8, role="diagonal"))
        picture += faded(self._line(opposite(second), _colours(stage)[1]), ramp(self.parted, 0, 0.1))
        picture += self._line(first, _colours(stage)[0])
        size = min(radius_of(stage, state.camera) if self.gathered < 1 else 20, self.box.width / 20)
        size = tween(size, min(20, self.box.width / 20), self.gathered)
        for (u, v, old), (corner, new) in zip(self.sources, CROSSWISE.items(), strict=True):
            spot, label = between((u, v), corner, self.gathered), new if self.gathered > 0.5 else old
            # A point that changes its class shrinks, and comes back as the other.
            grown = 1 if old == new else abs(2 * self.gathered - 1)
            colour = theme.of_class(label)
            picture.append(marker(self._at(spot), size * max(grown, 0.05), label, colour, role=f"crosswise {label}"))
            if (height(first, spot) > 0) != (label > 0):
                wrong = cross(along(self._at(spot), -0.7, 2 * size), size / 2, theme.text, role="wrong")
                picture += faded([wrong], grown * (1 - self.shaded))
        return picture

    def _ticks(self, stage: Stage) -> Picture:
        places = (("0", (-0.82, -0.82)), ("1", (_CORNER, -0.82)), ("1", (-0.82, _CORNER)))
        return [centred(text, self._at(spot), stage.theme.muted, 30, role="tick") for text, spot in places]

    def _at(self, spot: Spot) -> XY:
        return self.box.at((1 + spot[0]) / 2, (1 - spot[1]) / 2)

    def _side(self, corners: list[Spot], colour: str) -> Shape:
        return polygon([self._at(corner) for corner in corners], colour)

    def _line(self, line: Line, colour: str) -> Picture:
        ends = segment(line)
        return [stroke([self._at(end) for end in ends], colour, 5, role="fence")] if ends else []


@dataclass(frozen=True, kw_only=True)
class FenceNeuron(Neuron):
    """As the fence comes in, the dials leave the run's weights: for those of its line, and then of its strip."""

    @property
    def name(self) -> tuple[type, str]:
        return Neuron, self.tag

    def draw(self, stage: Stage, state: State) -> Picture:
        picture, fence = super().draw(stage, state), state.find(Fence)
        if fence and not stage.trace.has_bias:
            bias = [*self.wires(stage, 2), *self.dial(stage, state, 2), *self.value(stage, state, 2)]
            picture += faded(bias, fence.opacity)
        return picture

    def wires(self, stage: Stage, index: int) -> Picture:
        """Plain, since a dial changes its colour."""
        return [shape._replace(colour=stage.theme.muted) for shape in super().wires(stage, index)]

    def dial(self, stage: Stage, state: State, index: int) -> Picture:
        turn = turn_of(stage, state.shown[index], index)
        if fence := state.find(Fence):
            weight = tween(fence.line[index], float(_BOTH[index]), fence.shaded)
            turn = tween(turn, weight / 2, fence.opacity)
        wiring = self.wiring
        picture = dial(wiring.dials[index], wiring.dial_radius, turn, _ink(stage, state, index), f"dial {index}")
        return picture + faded(self.dial_name(stage, index), 1 - fence.shaded if fence else 1)

    def value(self, stage: Stage, state: State, index: int) -> Picture:
        """Above the feeder's wire."""
        if not (fence := state.find(Fence)):
            return []
        (x, y), text = self.value_place(index), stage.words.number(_BOTH[index])
        number = write(text, (x, y - 14), _ink(stage, state, index), 44, "math", RIGHT, role=f"strip weight {index}")
        return faded([number], ramp(fence.shaded, 0.8, 1))


def _ink(stage: Stage, state: State, index: int) -> str:
    """A dial takes the colour of the neuron that comes to feed it."""
    fence, own = state.find(Fence), stage.theme.of_input(index)
    return mix(own, (*_colours(stage), own)[index], fence.shaded if fence else 0)


def _trimmed(start: XY, end: XY, first: float, second: float) -> tuple[XY, XY]:
    angle = atan2(end[1] - start[1], end[0] - start[0])
    return along(start, angle, first), along(end, angle, -second)


def _wire(start: XY, end: XY, colour: str, share: float) -> Picture:
    return [stroke((start, between(start, end, share)), colour, 3, 0.7)] if share else []
