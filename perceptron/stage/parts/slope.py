"""The school's way to write a line, y = kx + b, and the neuron's own."""

from dataclasses import dataclass

from perceptron.data.numbers import ZERO, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, Shape, between, bowed, disc, faded, ramp, smooth, staggered, stroke
from perceptron.drawing.text import CENTRE, LEFT, RIGHT, centred, width, write
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, WORDS, Part, State
from perceptron.story.figures import short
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
        camera, theme, words, (a, b, c) = state.camera, stage.theme, stage.words, stage.facts.line(state.weights)
        if not a:
            return []
        start, end = (camera.at((-(b * v + c) / a, v)) for v in (self.low, self.high))
        corner, outward = (end[0], start[1]), 1 if end[0] >= start[0] - 0.01 else -1
        run, rise = ramp(self.drawn, 0, 0.5), ramp(self.drawn, 0.5, 1)
        under = between(start, corner, 0.5)[0] + 44 * outward * ramp(abs(end[0] - start[0]), 110, 0), start[1] + 34
        beside = corner[0] + 14 * outward, (start[1] + end[1]) / 2 + 10
        run_shapes = [
            stroke((start, between(start, corner, run)), theme.x_input, 5, role="run"),
            write(words("label.slope_run"), under, theme.x_input, 32, "name", CENTRE),
        ]
        rise_shapes = [
            stroke((corner, between(corner, end, rise)), theme.y_input, 5, role="rise"),
            write(words("label.slope_rise"), beside, theme.y_input, 32, "name", LEFT if outward > 0 else RIGHT),
        ]
        return [
            *faded(run_shapes, min(1, 3 * run)),
            *faded(rise_shapes, min(1, 3 * rise)),
            *self._intercept(stage, state),
        ]

    def _intercept(self, stage: Stage, state: State) -> Picture:
        camera, (a, b, c) = state.camera, stage.facts.line(state.weights)
        u = stage.facts.view.x.place(ZERO)
        if not b:
            return []
        x, y = camera.at((u, -(a * u + c) / b))
        name = write(stage.words.symbols.b, (x - 18, y + 6), stage.theme.line, 38, "math", RIGHT)
        inside = min(camera.frame.depth_of((x, y)), stage.layout.lowest_words - y)
        return faded([disc((x, y), 9, stage.theme.line, role="intercept"), name], self.drawn * ramp(inside, 0, 16))


@dataclass(frozen=True, kw_only=True)
class SchoolFormula(Part):
    """In letters, and under that with the line's own numbers. It is crossed out as `struck` goes to 1."""

    layer = WORDS
    box: Box
    struck: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, symbols, box = stage.theme, stage.words.symbols, self.box
        pieces: list[Piece] = [
            (symbols.y, theme.y_input, 1),
            (f" = {symbols.k}", theme.line, 1),
            (symbols.x, theme.x_input, 1),
            (f" + {symbols.b}", theme.line, 1),
        ]
        upper, lower = box.at(0.5, 0.24), box.at(0.5, 0.72)
        half = min(box.width, sum(width(text, 56, "math") for text, _, _ in pieces)) / 2 + 12
        ends = (upper[0] - half, upper[1] + 14), (upper[0] + half, upper[1] - 14)
        strike = faded([stroke((ends[0], between(*ends, self.struck)), theme.text, 6)], min(1, 9 * self.struck))
        return [
            *faded(_in_a_row(pieces, upper, box.width, 0), 1 - 0.4 * self.struck),
            *_in_numbers(stage, state, lower, box.width),
            *strike,
        ]


def _in_numbers(stage: Stage, state: State, at: XY, room: float) -> Picture:
    words, theme, weights = stage.words, stage.theme, stage.trace.in_data_units(state.weights)
    symbols = words.symbols
    if not weights[1]:
        rise, x = words("label.slope_rise"), at[0] + 50
        half = width(rise, 44, "name") / 2 + 6
        return [
            write(f"{symbols.k} =", (x - half - 14, at[1] + 15), theme.line, 52, "math", RIGHT),
            write(rise, (x, at[1] - 12), theme.y_input, 44, "name", CENTRE),
            stroke(((x - half, at[1] + 2), (x + half, at[1] + 2)), theme.text, 3),
            write("0", (x, at[1] + 46), theme.x_input, 46, "math", CENTRE),
        ]
    text = stage.facts.equation(state.weights)
    if state.moving:
        k, b = (canonical(short(value, 3)) for value in slope_form(weights))
        text = f"{symbols.y} ≈ {words.number(k)}{symbols.x} {'−' if b < 0 else '+'} {words.number(abs(b))}"
    return [centred(text, at, theme.line, 52, "math", room, "equation")]


@dataclass(frozen=True, kw_only=True)
class OwnEquation(Part):
    """The sum set to 0. Its weights come from their dials, its second term leaves, and the solution comes."""

    layer = WORDS
    box: Box
    arrived: float = 1
    dropped: float = 0
    solved: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, (x, y) = stage.theme, stage.facts.variables
        first, second, bias = (weight_text(stage, state, index, places=1).lstrip("≈") for index in range(3))
        exact = not state.moving and not any(weight_text(stage, state, index).startswith("≈") for index in range(3))
        pieces: list[Piece] = [
            (f"{first}·{x}", theme.x_input, 1),
            (f"{_signed(second)}·{y}", theme.y_input, 1 - self.dropped),
            (_signed(bias), theme.text, stage.trace.has_bias),
            (" = 0" if exact else " ≈ 0", theme.line, 1),
        ]
        slot = width(f" − 0.00·{y}", 1, "math")
        upper, lower = self.box.centre, self.box.at(0.5, 1.6)
        at = between(upper, lower, smooth(self.solved))
        solution = centred(stage.facts.equation(state.weights), at, theme.line, 64, "math", self.box.width, "equation")
        row, neuron = _in_a_row(pieces, upper, self.box.width, slot), state.find(Neuron)
        if self.arrived < 1:
            row = [shape for index, one in enumerate(row) for shape in self._on_its_way(one, index, len(row), neuron)]
        return [*row, *faded([solution], ramp(self.solved, 0.45, 1))]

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
