"""Two neurons whose answers are the inputs of a third, and a point on its way through them."""

from dataclasses import dataclass
from decimal import Decimal
from math import atan2, pi

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, along, between, disc, faded, marker, ramp, smooth, stroke
from perceptron.drawing.text import RIGHT, centred, width, write
from perceptron.drawing.theme import mix
from perceptron.stage.parts.network import Fence, cell, feeder_colours
from perceptron.stage.parts.neuron import Neuron, dial
from perceptron.stage.parts.raised import in_a_row
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween

# Where each of two neurons says yes, if the points are at 0 and 1.
_TESTS = (">", Decimal("0.5")), ("<", Decimal("1.5"))
# Their sum is above 0 only where both feeders say yes, whether a no is −1 or 0.
_BOTH = Decimal(1), Decimal(1), Decimal("-1.5")


@dataclass(frozen=True, kw_only=True)
class Invented(Part):
    """An idle dial for the third input, under the neuron's own. As `taken` goes to 1 it leaves a question mark."""

    letter: str
    taken: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        wiring, colour = state.part(Neuron).wiring, stage.theme.flip
        (x, y), radius = between(wiring.dials[1], wiring.dials[2], 2), wiring.dial_radius
        y = min(y, stage.layout.lowest_words - 24)
        foot = along(wiring.body, pi / 2, wiring.body_radius)
        wire = stroke(((x + radius, y), (foot[0], y), foot), colour, 3, 0.7)
        left, size = x - 2.5 * radius * smooth(self.taken), max(40, 1.1 * radius)
        name = write(self.letter, (left - radius - 20, y + 12), colour, size, "math", RIGHT)
        leaving = faded([*dial((left, y), radius, 0, colour), name], ramp(self.taken, 0.9, 0.3))
        gap = [disc((x, y), radius, colour, 0.55, 2.5), centred("?", (x, y), colour, size)]
        return [wire, *leaving, *faded(gap, ramp(self.taken, 0.5))]


@dataclass(frozen=True, kw_only=True)
class Network(Part):
    """Each of these goes from 0 to 1. `moved` brings the first cell from `origin`, where it had `first_radius`.

    `wired` joins it to the inputs, `copied` makes the second of it, and `third` brings in the last neuron.
    `sent` takes the `point` through all three, and `asked` turns the weights into question marks.
    """

    box: Box
    origin: XY
    first_radius: float
    moved: float = 0
    wired: float = 0
    copied: float = 0
    third: float = 0
    point: tuple[int, int] = (1, 0)
    sent: float = 0
    probed: float = 1
    asked: float = 0

    @property
    def radius(self) -> float:
        return min(56, self.box.width / 15, self.box.height / 11)

    @property
    def size(self) -> float:
        return min(46, max(30, 0.85 * self.radius))

    def at(self, across: float, row: float) -> XY:
        return self.box.at(across, 0.22 + 0.27 * row)

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = self._feeder(stage, 0) + self._feeder(stage, 1)
        for index, name in enumerate(stage.facts.variables):
            letter = centred(name, self.at(0.04, index), stage.theme.of_input(index), self.size, "math")
            picture += faded([letter], ramp(self.wired, 0, 0.3))
        return picture + self._output(stage) + faded(self._probe(stage, state), self.probed)

    def _feeder(self, stage: Stage, index: int) -> Picture:
        theme, colours = stage.theme, feeder_colours(stage)
        if index and not self.copied:
            return []
        body = between(self.origin, self.at(0.32, index * self.copied), self.moved)
        colour = mix(theme.text, mix(colours[0], colours[index], self.copied), self.moved)
        radius, picture = tween(self.first_radius, self.radius, self.moved), Picture()
        for row in (0, 1):
            picture += _wire(self.at(0.04, row), body, (34, radius), theme.of_input(row), smooth(self.wired))
        picture += cell(stage, body, radius, colour, "feeder")
        sign, limit = _TESTS[index]
        bound = "?" if self.asked > 0.5 else stage.words.number(limit)
        first, second = ((name, theme.of_input(row)) for row, name in enumerate(stage.facts.variables))
        at = body[0], body[1] + (2 * index - 1) * (radius + 0.75 * self.size)
        written = in_a_row([first, ("+", colour), second, (f"{sign} {bound}", colour)], at, self.size, "feeder test")
        return picture + faded(written, ramp((self.wired, self.copied)[index], 0.7))

    def _output(self, stage: Stage) -> Picture:
        theme, small, body, picture = stage.theme, 0.72 * self.radius, self.at(0.92, 0.5), Picture()
        for row, (weight, colour) in enumerate(zip(_BOTH, (*feeder_colours(stage), theme.text), strict=True)):
            at = self.at(0.72, min(row, 1.85))
            if row < 2:
                picture += _wire(self.at(0.32, row), at, (self.radius, small), colour, smooth(self.third, 0, 0.4))
            picture += _wire(at, body, (small, self.radius), colour, smooth(self.third, 0.4, 0.8))
            place = at[0] - small - 12, at[1] + (-14 if row < 2 else 0.3 * self.size)
            text = stage.words.number(weight)
            value = write(text, place, colour, self.size, "math", RIGHT, role=f"strip weight {row}")
            known = [*dial(at, small, float(weight) / 2, colour, f"dial {row}"), value]
            unknown = [disc(at, small, colour, 0.55, 2.5), centred("?", at, colour, self.size)]
            shapes = faded(known, ramp(self.asked, 0.5, 0)) + faded(unknown, ramp(self.asked, 0.4))
            picture += faded(shapes, ramp(self.third, 0.25, 0.5))
        return picture + faded(cell(stage, body, self.radius, theme.text, "answer"), ramp(self.third, 0.4, 0.7))

    def _probe(self, stage: Stage, state: State) -> Picture:
        """The point goes to both feeders, their answers go into the sum, and the sum's sign is the point's class."""
        if not self.sent:
            return []
        theme, fence, inputs = stage.theme, state.part(Fence), sum(self.point)
        answers = [1 if inputs > _TESTS[0][1] else -1, 1 if inputs < _TESTS[1][1] else -1]
        total = sum(weight * value for weight, value in zip(_BOTH, (*answers, 1), strict=True))
        label = 1 if total > 0 else -1
        start, ink = fence.place_of(self.point), theme.of_class(label)
        picture = faded([disc(start, 38, theme.text, width=3, role="probed")], ramp(self.sent, 0, 0.08))
        for row in (0, 1):
            flying = marker(between(start, self.at(0.32, row), smooth(self.sent, 0, 0.3)), 18, label, ink)
            picture += faded([flying], ramp(self.sent, 0.34, 0.28))
        terms = [f"{answer:+}".replace("-", "−") for answer in answers]
        terms += [stage.words.number(_BOTH[2]), f"= {stage.words.number(Decimal(total))}"]
        size = 1.1 * self.size
        lengths = [width(term, size, "math") + 0.4 * size for term in terms]
        x, y = self.box.at(0.5, 0.94)
        x -= sum(lengths) / 2
        for row, (term, length) in enumerate(zip(terms, lengths, strict=True)):
            goal, colour = (x + length / 2, y), (*feeder_colours(stage), theme.text, ink)[row]
            if row < 2:
                out = self.at(tween(0.43, 0.54, smooth(self.sent, 0.34, 0.55)), 0.2 + 0.6 * row)
                at, shown = between(out, goal, smooth(self.sent, 0.55, 0.8)), ramp(self.sent, 0.3, 0.36)
            else:
                at, shown = goal, ramp(self.sent, 0.6 + 0.08 * row, 0.68 + 0.08 * row)
            picture += faded([centred(term, at, colour, size, "math", role=f"probe {row}")], shown)
            x += length
        lit = [disc(self.at(0.92, 0.5), self.radius, ink, 0.45), marker((x + 24, y), 18, label, ink, f"says {label}")]
        return picture + faded(lit, ramp(self.sent, 0.9))


def _wire(start: XY, end: XY, gaps: tuple[float, float], colour: str, share: float) -> Picture:
    angle = atan2(end[1] - start[1], end[0] - start[0])
    start, end = along(start, angle, gaps[0]), along(end, angle, -gaps[1])
    return [stroke((start, between(start, end, share)), colour, 3, 0.7)] if share else []
