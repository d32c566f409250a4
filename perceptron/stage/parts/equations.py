"""The school's way to write a line, y = kx + b, and the neuron's own."""

from dataclasses import dataclass
from typing import NamedTuple

from perceptron.data.numbers import ROUGH, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, Shape, between, bowed, faded, ramp, smooth, staggered, stroke
from perceptron.drawing.text import CENTRE, centred, width, write
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.figures import equals, short
from perceptron.trace.neuron import Weights, slope_form

# Text in one colour, with its opacity.
Piece = tuple[str, str, float]

_SIZE = 56
# A taller formula has room to name its slope.
_ROOMY = 260


@dataclass(frozen=True, kw_only=True)
class SchoolFormula(Part):
    """The line solved for its second input: as quotients of the weights, and under that worked out.

    `divided` brings the weights down from the neuron's own equation, at `origin`. `worked` brings the lower row, and
    `struck` crosses it out. `negative` is the sign that the second weight has on its way to 0.
    """

    layer = WORDS
    box: Box
    origin: XY
    negative: bool
    divided: float = 1
    worked: float = 1
    struck: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        upper, lower = self.box.at(0.5, 0.3), self.box.at(0.5, 0.8)
        worked = self._worked(stage, state, between(upper, lower, 0.5 + 0.5 * smooth(self.worked)))
        left, right = worked[0].bounds().left - 12, worked[-1].bounds().right + 12
        ends = (left, lower[1] + 14), (right, lower[1] - 14)
        strike = faded([stroke((ends[0], between(*ends, self.struck)), stage.theme.text, 6)], min(1, 9 * self.struck))
        if self.box.height > _ROOMY:
            at = worked[2].bounds().centre[0], lower[1] + 62
            worked += faded([centred(stage.words("label.slope"), at, stage.theme.text, 32, "name")], 1 - self.struck)
        shown = ramp(self.worked, 0.3, 1) * (1 - 0.3 * self.struck)
        return [*self._quotients(stage, state, upper), *faded(worked, shown), *strike]

    def _quotients(self, stage: Stage, state: State, at: XY) -> Picture:
        theme, (x, y) = stage.theme, stage.facts.variables
        first, divisor, bias = (_weight(stage, state, index).lstrip("−") for index in range(3))
        falls, lowered = (weight != 0 and (weight > 0) != self.negative for weight in state.weights[::2])
        under = Term(divisor, theme.y_input, "divisor")
        columns = [
            [Term(y, theme.y_input)],
            [Term("= −" if falls else "=", theme.line, "sign")],
            [Term(first, theme.x_input, "dividend"), under],
            [Term(x, theme.x_input)],
        ]
        if stage.trace.has_bias:
            columns += [[Term("−" if lowered else "+", theme.line)], [Term(bias, theme.text), under]]
        # The divisor gains digits as it turns, which must not push the rest about.
        lengths = [
            0.3 + max(width("0.00", 1, "math") * (len(column) - 1), *(width(term.text, 1, "math") for term in column))
            for column in columns
        ]
        size = max(28, min(_SIZE * self.box.height / 300, self.box.width / sum(lengths), _SIZE))
        left, picture = at[0] - sum(lengths) * size / 2, Picture()
        for column, length in zip(columns, lengths, strict=True):
            picture += self._column(stage, column, Box.around((left + length * size / 2, at[1]), length * size, size))
            left += length * size
        return picture

    def _column(self, stage: Stage, column: list["Term"], box: Box) -> Picture:
        """One text, or two as a fraction. The divisors come last, from their weight."""
        size, (x, y) = box.height, box.centre
        come, divide = smooth(self.divided, 0, 0.4), smooth(self.divided, 0.45, 1)
        first, *rest = column
        down = tween(-40, 0, come) - 0.62 * size * ramp(divide, 0, 0.5) * len(rest)
        picture = faded([centred(first.text, (x, y + down), first.colour, size, "math", role=first.role)], come)
        for term in rest:
            bar = (box.left + 5, y), (tween(box.left + 5, box.right - 5, divide), y)
            at = bowed(self.origin, (x, y + 0.66 * size), divide)
            divisor = centred(term.text, at, term.colour, size, "math", role=term.role)
            picture += faded([stroke(bar, stage.theme.line, 3), divisor], ramp(divide, 0.05, 0.3))
        return picture

    def _worked(self, stage: Stage, state: State, at: XY) -> Picture:
        theme, (x, y) = stage.theme, stage.facts.variables
        slope, intercept, relation = "?", "?", "="
        if state.weights[1]:
            true = slope_form(state.weights)
            shown = tuple(short(value, 3) for value in true)
            slope, intercept = map(stage.words.number, shown)
            relation = "≈" if state.moving else equals(shown, tuple(true))
        pieces: list[Piece] = [
            (y, theme.y_input, 1),
            (f" {relation} ", theme.line, 1),
            (slope, theme.line, 1),
            (f"·{x}", theme.x_input, 1),
            *[(_signed(intercept), theme.line, 1)] * stage.trace.has_bias,
        ]
        row = _in_a_row(pieces, at, self.box.width, 0)
        return [*row[:2], row[2]._replace(role="slope"), *row[3:]]


class Term(NamedTuple):
    text: str
    colour: str
    role: str = ""


def _weight(stage: Stage, state: State, index: int) -> str:
    return weight_text(stage, state, index).lstrip("≈")


def solution(stage: Stage, weights: Weights) -> str:
    """A vertical line's equation, in the units that the neuron gets."""
    if not stage.trace.scaling:
        return stage.facts.equation(weights)
    place = ROUGH.plus(ROUGH.divide(weights[2], weights[0].copy_negate()))
    shown = canonical(short(place, 3))
    return f"{stage.facts.variables[0]} {equals(shown, place)} {stage.words.number(shown)}"


@dataclass(frozen=True, kw_only=True)
class OwnEquation(Part):
    """The sum set to 0. Its weights come from their dials, its second term leaves, and the solution comes."""

    layer = WORDS
    box: Box
    exact: bool = True
    arrived: float = 1
    dropped: float = 0
    solved: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, (x, y) = stage.theme, stage.facts.variables
        first, second, bias = (_weight(stage, state, index) for index in range(3))
        pieces: list[Piece] = [
            (f"{first}·{x}", theme.x_input, 1),
            (f"{_signed(second)}·{y}", theme.y_input, 1 - self.dropped),
            (_signed(bias), theme.text, stage.trace.has_bias),
            (" = 0" if self.exact else " ≈ 0", theme.line, 1),
        ]
        slot = width(f" − 0.000·{y}", 1, "math")
        row, neuron = _in_a_row(pieces, self.box.centre, self.box.width, slot), state.find(Neuron)
        if self.arrived < 1:
            row = [shape for index, one in enumerate(row) for shape in self._on_its_way(one, index, len(row), neuron)]
        return [*row, *faded(self._solution(stage, state), ramp(self.solved, 0.45, 1))] if self.solved else row

    def _solution(self, stage: Stage, state: State) -> Picture:
        at = between(self.box.centre, self.box.at(0.5, 1.5), smooth(self.solved))
        x, text = stage.facts.variables[0], solution(stage, state.weights)
        pieces: list[Piece] = [(x, stage.theme.x_input, 1), (text.removeprefix(x), stage.theme.line, 1)]
        letter, rest = _in_a_row(pieces, at, self.box.width, 0)
        # A rescaled place is not the line's equation in the data's units.
        return [letter._replace(text=""), rest._replace(role="" if stage.trace.scaling else "equation", text=text)]

    def _on_its_way(self, piece: Shape, index: int, count: int, neuron: Neuron | None) -> Picture:
        share = staggered(self.arrived, index, count, 0.55 if index < count - 1 else 0.1)
        if neuron and index < count - 1:
            x, y = neuron.value_place(index)
            at = bowed((x - piece.bounds().width, y), piece.place[4:], share, 0.22)
            piece = piece._replace(place=(*piece.place[:4], *at))
        return faded([piece], ramp(share, 0.1, 0.4))


def _signed(number: str) -> str:
    return f" − {number[1:]}" if number.startswith("−") else f" + {number}"


def _in_a_row(pieces: list[Piece], middle: XY, room: float, slot: float) -> Picture:
    """A piece that fades gives up its room once it is gone."""
    lengths = [width(text, 1, "math") for text, _, _ in pieces]
    # The second weight gains digits as it turns, which must not push the other terms about.
    lengths[1] = max(lengths[1], slot)
    size = max(28, min(_SIZE, room / sum(lengths)))
    lengths = [length * size * smooth(opacity, 0, 0.5) for length, (_, _, opacity) in zip(lengths, pieces, strict=True)]
    x, picture = middle[0] - sum(lengths) / 2, Picture()
    for (text, colour, opacity), length in zip(pieces, lengths, strict=True):
        picture += faded(
            [write(text, (x + length / 2, middle[1] + 0.3 * size), colour, size, "math", CENTRE)], ramp(opacity, 0.5, 1)
        )
        x += length
    return picture
