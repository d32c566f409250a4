"""The school's way to write a line, y = kx + b, and the neuron's own."""

from dataclasses import dataclass
from typing import NamedTuple

from perceptron.data.numbers import ROUGH, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, Shape, between, bowed, faded, ramp, smooth, staggered, stroke
from perceptron.drawing.text import CENTRE, RIGHT, centred, width, write
from perceptron.stage.parts.neuron import Neuron, shown_weight, weight_text
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.figures import equals, short
from perceptron.trace.neuron import Weights, slope_form

# Text in one colour, with its opacity.
Piece = tuple[str, str, float]

_SIZE = 56
# The formula, with its longest numbers, in type sizes.
_LENGTH = 12


@dataclass(frozen=True, kw_only=True)
class SchoolFormula(Part):
    """The line solved for its second input, and under that its slope.

    `moved` brings that input's term to the left, alone. `divided` then takes its weight under the others.
    `worked` brings the slope, and `struck` crosses the formula out. `negative` is the weight's sign on its way to 0.
    """

    layer = WORDS
    box: Box
    negative: bool
    moved: float = 1
    divided: float = 1
    worked: float = 1
    struck: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        x, y = self.box.at(0.5, 0.34)
        formula = self._formula(stage, state, (x, y))
        half = min(self.box.width / 2, 200)
        ends = (x - half, y + 46), (x + half, y - 46)
        strike = faded([stroke((ends[0], between(*ends, self.struck)), stage.theme.text, 4)], min(1, 9 * self.struck))
        slope = self._slope(stage, state, self.box.at(0.5, 0.86))
        return [*formula, *strike, *faded(slope, self.worked)]

    def _formula(self, stage: Stage, state: State, at: XY) -> Picture:
        theme, (x, y) = stage.theme, stage.facts.variables
        first, divisor, bias = (_weight(stage, state, index).lstrip("−") for index in range(3))
        falls, lowered = (weight != 0 and (weight > 0) != self.negative for weight in state.weights[::2])
        terms = [
            Term(y, theme.y_input),
            Term("= −" if falls else "=", theme.line, "sign"),
            Term(first, theme.x_input, "dividend", over=True),
            Term(x, theme.x_input),
        ]
        if stage.trace.has_bias:
            terms += [Term("−" if lowered else "+", theme.line), Term(bias, theme.text, over=True)]
        # The divisor gains digits as it turns, which must not push the rest about.
        lengths = [
            0.25 + max(width("0.00", 1, "math") * term.over * ramp(self.divided, 0, 0.5), width(term.text, 1, "math"))
            for term in terms
        ]
        before = width(divisor, 1, "math") + 0.2
        size = max(28, min(_SIZE, self.box.height / 4.6, self.box.width / _LENGTH))
        share, picture = smooth(self.divided, 0.25, 1), Picture()
        left = at[0] - (sum(lengths) - before * (1 - share)) * size / 2
        factor = at[0] - sum(lengths) * size / 2
        first_come, rest_come = smooth(self.moved, 0, 0.55), smooth(self.moved, 0.45, 1)
        carried = bowed((self.box.width * 0.25, -0.5 * self.box.height), (0, 0), first_come)
        for order, (term, length) in enumerate(zip(terms, lengths, strict=True)):
            middle = left + length * size / 2
            lift = 0.62 * size * smooth(self.divided, 0.1, 0.5) * term.over
            across, down = (0, -0.4 * self.box.height * (1 - rest_come)) if order else carried
            shape = centred(
                term.text, (middle + across, at[1] - lift + down), term.colour, size, "math", role=term.role
            )
            picture += faded([shape], ramp(rest_come if order else first_come, 0.25, 0.6))
            if term.over:
                bar = (left + 5, at[1]), (left + length * size - 5, at[1])
                way = (
                    tween(factor, middle, share) + carried[0],
                    at[1] + carried[1] + 0.72 * size * smooth(self.divided, 0, 0.3),
                )
                picture += faded([stroke(bar, theme.line, 3)], ramp(self.divided, 0.6, 0.9))
                picture += faded(
                    [centred(divisor, way, theme.y_input, size, "math", role="divisor")], ramp(first_come, 0.25, 0.6)
                )
            left += length * size
        return picture

    def _slope(self, stage: Stage, state: State, at: XY) -> Picture:
        value = "= ?"
        if state.weights[1]:
            true = slope_form(state.weights)[0]
            over, under = (shown_weight(stage, state, index) for index in (0, 1))
            shown = canonical(short(ROUGH.divide(-over, under) if under else true, 3))
            value = f"{'≈' if state.moving else equals(shown, true)} {stage.words.number(shown)}"
        name = stage.words("label.slope")
        size = min(44, self.box.width / (width(name, 1, "name") + width(" = −00.00", 1, "math")))
        x = at[0] + (width(name, size, "name") - width(" = −00.0", size, "math")) / 2
        return [
            write(name, (x, at[1] + 12), stage.theme.text, size, "name", RIGHT),
            write(value, (x + 12, at[1] + 12), stage.theme.line, size, "math", role="slope"),
        ]


class Term(NamedTuple):
    """`over` makes it the top of a fraction."""

    text: str
    colour: str
    role: str = ""
    over: bool = False


def _weight(stage: Stage, state: State, index: int) -> str:
    return weight_text(stage, state, index).lstrip("≈")


def _solution_text(stage: Stage, weights: Weights) -> str:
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
        x, text = stage.facts.variables[0], _solution_text(stage, state.weights)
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
