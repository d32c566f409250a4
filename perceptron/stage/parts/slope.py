"""The school's way to write a line, y = kx + b, and the neuron's own."""

from dataclasses import dataclass
from decimal import Decimal

from perceptron.data.numbers import ROUGH, ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, Shape, between, bowed, disc, faded, ramp, smooth, staggered, stroke
from perceptron.drawing.text import CENTRE, RIGHT, centred, width, write
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.parts.working import input_names, plate
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, WORDS, Part, State
from perceptron.story.figures import equals, short
from perceptron.trace.neuron import slope_form

# Text in one colour, with its opacity.
Piece = tuple[str, str, float]


@dataclass(frozen=True, kw_only=True)
class SlopeTriangle(Part):
    """It rides on the line between two heights of the floor, so its rise stays and its run changes."""

    layer = MARKS
    low: float
    high: float
    drawn: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, colour, (a, b, c) = state.camera, stage.theme.text, stage.facts.line(state.weights)
        if not a:
            return []
        start, end = (camera.at((-(b * v + c) / a, v)) for v in (self.low, self.high))
        corner, outward = (end[0], start[1]), 1 if end[0] >= start[0] - 0.01 else -1
        run, rise = ramp(self.drawn, 0, 0.5), ramp(self.drawn, 0.5, 1)
        run_name, rise_name = stage.words("label.slope_run"), stage.words("label.slope_rise")
        # A short run's name steps aside, or it would cover the line.
        aside = (20 + width(run_name, 32, "name") / 2) * outward * ramp(abs(end[0] - start[0]), 160, 0)
        under = between(start, corner, 0.5)[0] + aside, start[1] + 30
        half = width(rise_name, 32, "name") / 2
        beside = camera.frame.inset(half, 0).nearest((corner[0] + (24 + half) * outward, (start[1] + end[1]) / 2))
        run_shapes = [
            stroke((start, between(start, corner, run)), colour, 4, role="run"),
            *_tag(stage, run_name, under),
        ]
        rise_shapes = [
            stroke((corner, between(corner, end, rise)), colour, 4, role="rise"),
            *_tag(stage, rise_name, beside),
        ]
        return [
            *faded(run_shapes, min(1, 3 * run)),
            *faded(rise_shapes, min(1, 3 * rise)),
            *self._intercept(stage, state),
        ]

    def _intercept(self, stage: Stage, state: State) -> Picture:
        camera, (a, b, c) = state.camera, stage.facts.line(state.weights)
        u = stage.facts.view.x.place(ZERO)
        if not b or stage.trace.scaling:
            return []
        x, y = camera.at((u, -(a * u + c) / b))
        name = write(stage.words.symbols.b, (x - 18, y + 6), stage.theme.line, 38, "math", RIGHT)
        inside = min(camera.frame.depth_of((x, y)), stage.layout.lowest_words - y)
        return faded([disc((x, y), 9, stage.theme.line, role="intercept"), name], self.drawn * ramp(inside, 0, 16))


def _tag(stage: Stage, text: str, at: XY) -> Picture:
    return [plate(stage, at, (width(text, 32, "name"), 42)), centred(text, at, stage.theme.text, 32, "name")]


@dataclass(frozen=True, kw_only=True)
class SchoolFormula(Part):
    """In letters, and under that its slope as a quotient of the weights. It is crossed out as `struck` goes to 1.

    `negative` is the sign that the second weight has on its way to 0.
    """

    layer = WORDS
    box: Box
    negative: bool
    divided: float = 1
    struck: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, symbols, box, (x, y) = stage.theme, stage.words.symbols, self.box, input_names(stage)
        pieces: list[Piece] = [
            (y, theme.y_input, 1),
            (f" = {symbols.k}", theme.line, 1),
            (x, theme.x_input, 1),
            (f" + {symbols.b}", theme.line, stage.trace.has_bias),
        ]
        upper, lower = box.at(0.5, 0.2), box.at(0.5, 0.72)
        half = min(box.width, sum(width(text, 56, "math") for text, _, _ in pieces)) / 2 + 12
        ends = (upper[0] - half, upper[1] + 14), (upper[0] + half, upper[1] - 14)
        strike = faded([stroke((ends[0], between(*ends, self.struck)), theme.text, 6)], min(1, 9 * self.struck))
        return [
            *faded(_in_a_row(pieces, upper, box.width, 0), 1 - 0.4 * self.struck),
            *faded(self._slope(stage, state, lower), self.divided),
            *strike,
        ]

    def _slope(self, stage: Stage, state: State, at: XY) -> Picture:
        theme, words = stage.theme, stage.words
        over, under = (_weight(stage, state, index) for index in (0, 1))
        if not self.negative:
            over = over[1:] if over.startswith("−") else f"−{over}"
        columns = [
            [(f"{words.symbols.k} =", theme.line, "")],
            [(words("label.slope_rise"), theme.text, "word"), (words("label.slope_run"), theme.text, "word")],
            [("=", theme.line, "")],
            [(over, theme.x_input, "dividend"), (under.lstrip("−"), theme.y_input, "divisor")],
            [(_quotient(stage, state), theme.line, "slope")],
        ]
        # The numbers gain digits as the weight turns, which must not push the rest about.
        least = 0, 0, 0, width("0.00", 1, "math"), width("= 00.0", 1, "math")
        lengths = [
            0.3 + max(room, *(width(text, 1, "name" if role == "word" else "math") for text, _, role in column))
            for column, room in zip(columns, least, strict=True)
        ]
        size = max(28, min(46, self.box.width / sum(lengths)))
        left, picture = at[0] - sum(lengths) * size / 2, Picture()
        for column, length in zip(columns, lengths, strict=True):
            picture += _stacked(stage, column, Box.around((left + length * size / 2, at[1]), length * size, size))
            left += length * size
        return picture


def _stacked(stage: Stage, column: list[tuple[str, str, str]], box: Box) -> Picture:
    """One text, or two as a fraction. Each has its colour and its role."""
    size, (x, y) = box.height, box.centre
    if len(column) == 1:
        text, colour, role = column[0]
        return [write(text, (box.left + 0.15 * size, y + 0.26 * size), colour, size, "math", role=role)]
    picture = [stroke(((box.left + 5, y), (box.right - 5, y)), stage.theme.line, 3)]
    for (text, colour, role), down in zip(column, (-0.62, 0.66), strict=True):
        picture.append(
            centred(text, (x, y + down * size), colour, size, "name" if role == "word" else "math", role=role)
        )
    return picture


def _weight(stage: Stage, state: State, index: int) -> str:
    return weight_text(stage, state, index).lstrip("≈")


def _quotient(stage: Stage, state: State) -> str:
    if not state.weights[1]:
        return "= ?"
    k = slope_form(state.weights)[0]
    if state.moving:
        return f"≈ {stage.words.number(short(k, 3))}"
    return _is(stage, k)


def _is(stage: Stage, value: Decimal) -> str:
    shown = short(value, 3)
    return f"{equals(shown, value)} {stage.words.number(shown)}"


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
        theme, (x, y) = stage.theme, input_names(stage)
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
        """Rescaled weights give a rescaled place, which is then told in the units of the plot."""
        box, theme = self.box, stage.theme
        at = between(box.centre, box.at(0.5, 1.4), smooth(self.solved))
        picture = Picture()
        if stage.trace.scaling:
            place = ROUGH.divide(state.weights[2], state.weights[0].copy_negate())
            pieces: list[Piece] = [
                (input_names(stage)[0], theme.x_input, 1),
                (f" {_is(stage, ROUGH.plus(place))}", theme.line, 1),
            ]
            picture += _in_a_row(pieces, at, box.width, 0)
            picture.append(
                centred(stage.words("label.unscaled"), (at[0], at[1] + 0.75 * box.height - 4), theme.muted, 30)
            )
            at = at[0], at[1] + 0.75 * box.height + 62
        x, text = stage.words.symbols.x, stage.facts.equation(state.weights)
        pieces = [(x, theme.x_input, 1), (text.removeprefix(x), theme.line, 1)]
        letter, rest = _in_a_row(pieces, at, box.width, 0)
        return [*picture, letter._replace(text=""), rest._replace(role="equation", text=text)]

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
    size = max(28, min(56, room / sum(lengths)))
    lengths = [length * size * smooth(opacity, 0, 0.5) for length, (_, _, opacity) in zip(lengths, pieces, strict=True)]
    x, picture = middle[0] - sum(lengths) / 2, Picture()
    for (text, colour, opacity), length in zip(pieces, lengths, strict=True):
        picture += faded(
            [write(text, (x + length / 2, middle[1] + 0.3 * size), colour, size, "math", CENTRE)], ramp(opacity, 0.5, 1)
        )
        x += length
    return picture
