"""One point's terms, head to tail on a number line."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise
from math import copysign

from perceptron.data.numbers import EXACT, ROUGH, ZERO, canonical
from perceptron.drawing.insects import insect
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Picture,
    arrow,
    as_role,
    between,
    bowed,
    faded,
    marker,
    ramp,
    smooth,
    stroke,
    strokes,
)
from perceptron.drawing.text import CENTRE, LEFT, RIGHT, centred, width, write
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.parts.working import INPUT_TAGS, colour_of, input_text, sum_text, terms_of, total_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween
from perceptron.story.figures import equals, short
from perceptron.trace.neuron import Weights

_MOST_RULES = 150


@dataclass(frozen=True, kw_only=True)
class NumberLine(Part):
    """The terms of the point in focus, head to tail from 0. They are laid in turn as `laid` goes to 1.

    `wanted` draws an arrow to 0, and so far `beyond` it. `cleared` takes the terms away.
    It is ruled in steps of `unit`, so that a zoom is seen as one.
    """

    box: Box
    low: Decimal
    high: Decimal
    unit: Decimal
    beyond: float = 70
    laid: float = 1
    wanted: float = 0
    cleared: float = 0

    def x_of(self, value: Decimal) -> float:
        share = ROUGH.divide(ROUGH.subtract(value, self.low), ROUGH.subtract(self.high, self.low))
        return self.box.inset(20, 0).at(float(share), 0)[0]

    def row(self, index: float) -> float:
        return self.box.top + 76 + (self.box.height - 172) / 2 * index

    @property
    def level(self) -> float:
        return self.box.bottom - 62

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.focus is None:
            return []
        terms, level = terms_of(stage, state.weights, state.focus), self.level
        ends = [self.x_of(value) for value in accumulate(terms, EXACT.add, initial=ZERO)]
        laid, own = self.laid * (len(terms) + 0.5), Picture()
        for index in range(len(terms) * (self.cleared < 1)):
            own += self._term(stage, state, index, ends[index], ends[index + 1], ramp(laid, index, index + 1))
        half = width(sum_text(stage, state, terms), 38, "math") / 2 + 14
        summed, gap = ramp(laid, len(terms), len(terms) + 0.5), ends[0] - ends[-1]
        # The 0 steps aside for a sum that comes near, and gives way to one that covers it.
        beside = ends[0] + copysign(max(0, half + 8 - abs(gap)), gap)
        zero = centred("0", (beside, level + 42), stage.theme.line, 34, "math", role="tick")
        own.append(stroke(((ends[-1], self.row(len(terms) - 1)), (ends[-1], level)), stage.theme.muted, 2, summed))
        return [
            *self._track(stage, level),
            *self._names(stage, level, (min(beside - 6, ends[-1] - half + 8), max(beside + 6, ends[-1] + half - 8))),
            *faded([zero], max(1 - summed, ramp(abs(gap), 0.5 * half, 0.7 * half))),
            *self._guide(stage, state, ends, level),
            *faded(own, 1 - self.cleared),
            *faded(self._sum(stage, state, terms, state.focus), summed),
        ]

    def _sum(self, stage: Stage, state: State, terms: list[Decimal], index: int) -> Picture:
        value = total_of(terms)
        label, at, text = (
            stage.trace.dataset.labels[index],
            (self.x_of(value), self.level),
            sum_text(stage, state, terms),
        )
        goal = between(at, (self.x_of(ZERO) + self.beyond * label, self.level), self.wanted)
        middle = self.box.inset(width(text, 38, "math") / 2, 0).nearest(at)[0]
        return [
            *arrow(at, goal, stage.theme.of_class(label), 9),
            *as_role("sum marker", _likeness(stage, at, label)),
            centred(text, (middle, self.level + 42), colour_of(stage, value), 38, "math", role="sum"),
        ]

    def _rules(self) -> list[float]:
        first, last = (int(ROUGH.divide(end, self.unit)) for end in (self.low, self.high))
        steps = range(first, last + 1) if last - first <= _MOST_RULES else ()
        return [self.x_of(EXACT.multiply(self.unit, step)) for step in steps]

    def _track(self, stage: Stage, level: float) -> Picture:
        box, theme, zero = self.box, stage.theme, self.x_of(ZERO)
        return [
            stroke(((box.left, level), (zero, level)), theme.negative, 7, 0.5),
            stroke(((zero, level), (box.right, level)), theme.positive, 7, 0.5),
            strokes((((x, level - 9), (x, level + 9)) for x in self._rules()), theme.muted, 2, 0.6),
            stroke(((zero, level - 16), (zero, level + 16)), theme.line, 5, role="zero"),
        ]

    def _names(self, stage: Stage, level: float, taken: XY) -> Picture:
        """The answer on each side of 0. It gives way to the numbers, which have `taken` that stretch."""
        picture = Picture()
        for label, edge, align in ((-1, self.box.left, LEFT), (1, self.box.right, RIGHT)):
            name, colour = stage.facts.classes[label > 0], stage.theme.of_class(label)
            shape = write(name, (edge, level + 46), colour, 32, "name", align, self.box.width / 3)
            free = label * (edge - taken[label > 0]) - shape.bounds().width
            picture += faded([shape], ramp(free, 0, 14))
        return picture

    def _label(self, stage: Stage, state: State, index: int, over: float) -> tuple[str, str, float, float]:
        """A term's weight and input, and the middle and half width of the two together."""
        weight = weight_text(stage, state, index)
        factor = f"·{_bracketed(input_text(stage, state.focus or 0, index))}" if index < 2 else ""
        half = width(weight + factor, 38, "math") / 2
        return weight, factor, min(max(over, self.box.left + half), self.box.right - half), half

    def _guide(self, stage: Stage, state: State, ends: list[float], level: float) -> Picture:
        """The line at 0, which leaves a gap wherever it would run through a term's digits."""
        zero, top, picture = ends[0], self.box.top + 60, Picture()
        for index, (start, end) in enumerate(pairwise(ends)):
            _, _, middle, half = self._label(stage, state, index, (start + end) / 2)
            opacity = max(self.cleared, ramp(abs(zero - middle) - half, 0, 12))
            picture.append(stroke(((zero, top), (zero, self.row(index))), stage.theme.line, 2, 0.4 * opacity))
            top = self.row(index)
        return [*picture, stroke(((zero, top), (zero, level)), stage.theme.line, 2, 0.4)]

    def _term(self, stage: Stage, state: State, index: int, start: float, end: float, share: float) -> Picture:
        """Its weight comes from the dial and its input from the point, and then its arrow grows."""
        if not share or state.focus is None:
            return []
        colour, y = stage.theme.of_input(index), self.row(index)
        weight, factor, middle, half = self._label(stage, state, index, (start + end) / 2)
        x = middle - half + width(weight, 38, "math")
        baseline = y - 10
        neuron, source, flown = state.find(Neuron), state.find(Label, INPUT_TAGS[index]), smooth(share, 0, 0.45)
        weight_at = bowed(neuron.value_place(index), (x, baseline), flown, 0.08) if neuron else (x, baseline)
        factor_at = bowed(source.at, (x, baseline), smooth(share, 0.25, 0.7), -0.08) if source else (x, baseline)
        label = [
            write(weight, weight_at, colour, 38, "math", RIGHT, role=f"weight {index}"),
            *faded([write(factor, factor_at, colour, 38, "math", LEFT)], ramp(share, 0.3, 0.45)),
        ]
        tip = tween(start, end, smooth(share, 0.45, 1))
        link = [stroke(((start, self.row(index - 1)), (start, y)), stage.theme.muted, 2, 0.6 * flown)] if index else []
        return [*link, *arrow((start, y), (tip, y), colour, 5, f"term {index}"), *faded(label, ramp(share, 0.05, 0.25))]


@dataclass(frozen=True, kw_only=True)
class Trial(Part):
    """How far the sum would move if one dial went from `before` to `after`: an arrow above the number line."""

    dial: int
    row: float
    before: Weights
    after: Weights
    drawn: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        line = state.find(NumberLine)
        if not line or state.focus is None:
            return []
        old, new = (total_of(terms_of(stage, weights, state.focus)) for weights in (self.before, self.after))
        start, end, y = line.x_of(old), line.x_of(new), line.row(self.row)
        colour, text = stage.theme.of_input(self.dial), self._text(stage, state.focus, old, new)
        half = width(text, 35, "math") / 2
        middle = line.box.inset(half, 0).nearest((_clear_of(line.x_of(ZERO), (start + end) / 2, half), y))[0]
        tip = tween(start, end, smooth(self.drawn, 0.1, 1))
        label = write(text, (middle, y - 14), colour, 35, "math", CENTRE, role=f"gain {self.dial}")
        return [
            *faded([stroke(((start, y - 8), (start, y + 8)), colour, 3)], ramp(self.drawn, 0, 0.2)),
            *arrow((start, y), (tip, y), colour, 6, f"trial {self.dial}"),
            *faded([label], ramp(self.drawn, 0.15, 0.4)),
        ]

    def _text(self, stage: Stage, index: int, old: Decimal, new: Decimal) -> str:
        turn = canonical(EXACT.subtract(self.after[self.dial], self.before[self.dial]))
        if self.dial == 2:
            return f"{_with_sign(stage, turn)}·1"
        given, gain = _bracketed(input_text(stage, index, self.dial)), EXACT.subtract(new, old)
        # It adds up with the two sums as they are shown, unless that would take it far from the truth.
        shown = canonical(EXACT.subtract(short(new, 3), short(old, 3)))
        if 100 * abs(shown - gain) > abs(gain) or len(shown.as_tuple().digits) > 3:
            shown = canonical(short(gain, 3))
        return f"{_with_sign(stage, turn)}·{given} {equals(shown, gain)} {_with_sign(stage, shown)}"


def _clear_of(zero: float, middle: float, half: float) -> float:
    """The middle of a label that steps to one side of the line at 0."""
    if middle >= zero:
        return max(middle, zero + half + 14)
    return min(middle, zero - half - 14)


def _with_sign(stage: Stage, value: Decimal) -> str:
    return "+" * (value > 0) + stage.words.number(value)


def _likeness(stage: Stage, at: XY, label: int) -> Picture:
    colour = stage.theme.of_class(label)
    if stage.facts.insects:
        return insect(label, at, (32 if label > 0 else 16, 42), colour)
    return [marker(at, 15, label, colour)]


def _bracketed(number: str) -> str:
    """A rounded number has said so where it came from, and the sum says so again."""
    number = number.lstrip("≈")
    return f"({number})" if number.startswith("−") else number
