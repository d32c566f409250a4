"""Neurons wired to neurons, where the lesson ends."""

from dataclasses import dataclass
from math import ceil

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, Shape, between, disc, faded, ramp, smooth, stroke
from perceptron.drawing.text import centred
from perceptron.stage.parts.neuron import dial
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State


@dataclass(frozen=True, kw_only=True)
class Network(Part):
    """The two inputs, and `count` neurons that each draw a line. With more than one, another joins their answers.

    `lit` shows which of the first two say +1.
    """

    box: Box
    count: float = 1
    lit: tuple[float, float] = (0, 0)

    @property
    def inputs(self) -> list[XY]:
        box = self.box
        return [(box.left + 20, box.centre[1] + side * min(70, box.height / 5)) for side in (-1, 1)]

    @property
    def output(self) -> XY:
        return self.box.right - 36, self.box.centre[1]

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, box, joined = stage.theme, self.box, smooth(self.count, 1.4, 2)
        pitch = min(200, box.height / max(self.count, 2))
        radius = min(70, 0.42 * pitch)
        inputs, last = self.inputs, self.output
        picture = [
            centred(name, at, theme.of_input(index), 42, "math")
            for index, (name, at) in enumerate(zip((stage.words.symbols.x, stage.words.symbols.y), inputs, strict=True))
        ]
        for order in range(ceil(self.count)):
            grown = smooth(self.count, order, order + 1)
            x, y = box.at(0.52, 0.5)[0], box.centre[1] + pitch * (order - (self.count - 1) / 2)
            for index, (left, level) in enumerate(inputs):
                picture.append(_wire((left + 24, level), (x - radius, y), grown, theme.of_input(index)))
            picture += faded([disc((x, y), radius * grown, theme.positive, 0.7)], self.lit[order] if order < 2 else 0)
            picture += _body((x, y), radius * grown, theme.line)
            picture += faded(_dials(stage, (x, y), radius * grown), ramp(radius * grown, 22, 34))
            picture += faded([_wire((x + radius, y), (last[0] - 32, last[1]), joined, theme.muted)], grown)
        both = centred(stage.words("label.both"), (last[0] - 8, last[1] + 76), theme.text, 32, "name")
        return picture + faded([both], joined * ramp(self.count, 2.5, 2)) + _body(last, 32 * joined, theme.text)


def _dials(stage: Stage, at: XY, radius: float) -> Picture:
    """So that a circle is known for the neuron that it stands for."""
    turns = (-0.4, 0.3, 0.6)[: 2 + stage.trace.has_bias]
    places = [(at[0], at[1] + 0.54 * radius * (index - 1)) for index in range(3)]
    return [
        shape for i, turn in enumerate(turns) for shape in dial(places[i], 0.21 * radius, turn, stage.theme.of_input(i))
    ]


def _wire(start: XY, end: XY, drawn: float, colour: str) -> Shape:
    return stroke((start, between(start, end, drawn)), colour, 2.5, 0.7 * min(1, 9 * drawn))


def _body(at: XY, radius: float, colour: str) -> Picture:
    return [disc(at, radius, colour, 0.16), disc(at, radius, colour, width=4, role="neuron")] if radius > 1 else []
