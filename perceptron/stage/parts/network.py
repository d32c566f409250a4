"""Other neurons, whose answers become the inputs of ours."""

from dataclasses import dataclass
from math import atan2

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, along, between, disc, faded, ramp, smooth, stroke
from perceptron.drawing.text import centred
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State


@dataclass(frozen=True, kw_only=True)
class Feeders(Part):
    """Two neurons in `box`, wired from the inputs and on to the first two dials as `wired` goes to 1."""

    box: Box
    wired: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, wiring, picture = stage.theme, state.part(Neuron).wiring, Picture()
        radius = min(46, self.box.width / 7)
        rows = [y for _, y in wiring.dials[:2]]
        for index, y in enumerate(rows):
            source, body = (self.box.left + 26, y), (self.box.at(0.7, 0)[0], y)
            name = centred(stage.facts.variables[index], source, theme.of_input(index), 44, "math")
            picture += faded([name], ramp(self.wired, 0, 0.15))
            for other in rows:
                ends = _trimmed(source, (body[0], other), 34, radius)
                picture += _wire(*ends, theme.of_input(index), smooth(self.wired, 0.05, 0.5))
            cell = [disc(body, radius, theme.text, width=3, role="feeder"), centred("Σ", body, theme.muted, 38, "name")]
            picture += faded(cell, ramp(self.wired, 0.35, 0.6))
            ends = _trimmed(body, wiring.dials[index], radius, wiring.dial_radius)
            picture += _wire(*ends, theme.text, smooth(self.wired, 0.55, 1))
        return picture


def _trimmed(start: XY, end: XY, first: float, second: float) -> tuple[XY, XY]:
    angle = atan2(end[1] - start[1], end[0] - start[0])
    return along(start, angle, first), along(end, angle, -second)


def _wire(start: XY, end: XY, colour: str, share: float) -> Picture:
    return [stroke((start, between(start, end, share)), colour, 3, 0.7)] if share else []
