"""A neuron's answer, and four crosswise points that one line cannot part and two can."""

from dataclasses import dataclass
from math import cos, pi, sin, tanh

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
    stroke,
)
from perceptron.drawing.text import centred
from perceptron.stage.parts.neuron import Neuron, dial, turn_of
from perceptron.stage.parts.sight import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween
from perceptron.story.geometry import Line, Spot, height, opposite, positive_side, segment

# Where a plot of a logic gate has its four points.
_CORNER = 0.625
CROSSWISE = {(-_CORNER, -_CORNER): -1, (_CORNER, _CORNER): -1, (-_CORNER, _CORNER): 1, (_CORNER, -_CORNER): 1}
# How far from the middle a line lies when it is half way to a corner's point.
_OFFSET = _CORNER / 2**0.5


def feeder_colours(stage: Stage) -> tuple[str, str]:
    """Of the two other neurons, and of their lines."""
    return stage.theme.line, stage.theme.hill


def is_logistic(stage: Stage) -> bool:
    return stage.trace.settings is not None and stage.trace.settings.rule == "logistic"


def cell(stage: Stage, at: XY, radius: float, colour: str, role: str) -> Picture:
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
        (at, radius), wiring = answer_cell(neuron), neuron.wiring
        wire = stroke((along(wiring.body, 0, wiring.body_radius), along(at, pi, radius)), stage.theme.text, 3, 0.7)
        return [wire, *cell(stage, at, radius, stage.theme.text, "answer")]


def answer_cell(neuron: Neuron) -> tuple[XY, float]:
    """Its centre and radius."""
    return along(neuron.wiring.body, 0, 3 * neuron.wiring.body_radius), 1.2 * neuron.wiring.body_radius


@dataclass(frozen=True, kw_only=True)
class Fence(Part):
    """Four made-up points that stand crosswise. `gathered` makes them of `sources`, which are spots with labels.

    One line sets out from the angle and offset in `first`, and tries its luck as `tried` goes to 1. `joined` joins
    each class's points. `parted` brings a second line out of the first, and `shaded` gives the strip between to +1.
    The line turns through at least `least_turn`.
    """

    box: Box
    sources: tuple[tuple[float, float, int], ...] = tuple((*spot, label) for spot, label in CROSSWISE.items())
    first: tuple[float, float] = (-1.25 * pi, _OFFSET)
    least_turn: float = pi
    gathered: float = 1
    tried: float = 0
    joined: float = 0
    parted: float = 0
    shaded: float = 0

    @property
    def line(self) -> Line:
        sweep = self.least_turn + (pi / 4 - self.first[0] - self.least_turn) % (2 * pi)
        angle = self.first[0] + sweep * self.tried
        return cos(angle), sin(angle), tween(self.first[1], _OFFSET, self.tried)

    @property
    def weights(self) -> Line:
        """Of the line, for inputs that are 0 and 1 at the points."""
        a, b, c = self.line
        return a, b, c / (2 * _CORNER) - (a + b) / 2

    def place_of(self, point: tuple[int, int]) -> XY:
        return self._at((_CORNER * (2 * point[0] - 1), _CORNER * (2 * point[1] - 1)))

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, first = stage.theme, self.line
        second = first[0], first[1], _OFFSET * (1 - 2 * self.parted)
        sides = (opposite(first), theme.negative_side), (first, theme.positive_side)
        picture = [self._side(positive_side(line), colour) for line, colour in sides]
        beyond = positive_side(second, positive_side(first))
        picture += faded([self._side(beyond, theme.negative_side)], self.shaded)
        axes = ((-1, -_CORNER), (1, -_CORNER)), ((-_CORNER, -1), (-_CORNER, 1))
        picture += [stroke([self._at(end) for end in axis], theme.muted, 2, 0.4) for axis in axes]
        picture += faded(self._ticks(stage), self.gathered)
        for (u, v), label in CROSSWISE.items() if self.joined else ():
            half = self._at((u, v)), self._at(between((u, v), (0, 0), self.joined))
            picture.append(stroke(half, theme.of_class(label), 4, 0.8, role="diagonal"))
        picture += faded([disc(self.box.centre, 0.05 * self.box.width, theme.text, width=4)], ramp(self.joined, 0.8))
        picture += faded(self._line(opposite(second), feeder_colours(stage)[1]), ramp(self.parted, 0, 0.1))
        picture += self._line(first, feeder_colours(stage)[0])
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
    """As the fence comes in, the dials leave the run's weights: for those of its line."""

    @property
    def name(self) -> tuple[type, str]:
        return Neuron, self.tag

    def draw(self, stage: Stage, state: State) -> Picture:
        picture, fence = super().draw(stage, state), state.find(Fence)
        if fence and not stage.trace.has_bias:
            bias = [*self.wires(stage, 2), *self.dial(stage, state, 2)]
            picture += faded(bias, fence.opacity)
        return picture

    def dial(self, stage: Stage, state: State, index: int) -> Picture:
        turn, wiring = turn_of(stage, state.shown[index], index), self.wiring
        if fence := state.find(Fence):
            turn = tween(turn, 0.7 * fence.weights[index] / max(map(abs, fence.weights)), fence.opacity)
        picture = dial(wiring.dials[index], wiring.dial_radius, turn, stage.theme.of_input(index), f"dial {index}")
        return picture + faded(self.dial_name(stage, index), ramp(self.opacity, 0.8))

    def value(self, stage: Stage, state: State, index: int) -> Picture:
        return []
