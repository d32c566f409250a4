"""One point's terms, head to tail on a number line."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate

from perceptron.data.numbers import EXACT, ROUGH, ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    Picture,
    arrow,
    between,
    bowed,
    disc,
    faded,
    marker,
    ramp,
    smooth,
    stroke,
)
from perceptron.drawing.text import LEFT, RIGHT, centred, width, write
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.parts.working import INPUT_TAGS, colour_of, input_text, sum_text, terms_of, total_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import tween
from perceptron.trace.neuron import Weights


@dataclass(frozen=True, kw_only=True)
class NumberLine(Part):
    """The terms of the point in focus, head to tail from 0. They are laid in turn as `laid` goes to 1.

    `trials` are other weights, whose sums appear in the colour of the weight that each changes as `tried` goes to 1,
    and leave as `faded` does. `wanted` draws an arrow to where the sum should be.
    """

    box: Box
    low: Decimal
    high: Decimal
    laid: float = 1
    trials: tuple[Weights, ...] = ()
    tried: float = 0
    faded: float = 0
    wanted: float = 0

    def x_of(self, value: Decimal) -> float:
        share = ROUGH.divide(ROUGH.subtract(value, self.low), ROUGH.subtract(self.high, self.low))
        return self.box.inset(20, 0).at(float(share), 0)[0]

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.focus is None:
            return []
        terms, level = terms_of(stage, state.weights, state.focus), self.box.bottom - 56
        ends = [self.x_of(value) for value in accumulate(terms, EXACT.add, initial=ZERO)]
        picture = self._track(stage, level)
        for index in range(len(terms)):
            share = ramp(self.laid * (len(terms) + 0.5), index, index + 1)
            picture += self._term(stage, state, index, ends[index], ends[index + 1], share)
        picture += self._trials(stage, state.focus, ends[-1], level)
        # The 0 gives way to the sum's own number as that passes it.
        zero = centred("0", (ends[0], level + 38), stage.theme.line, 32, "math", role="tick")
        value, label = total_of(terms), stage.trace.dataset.labels[state.focus]
        picture += arrow(
            (ends[-1], level), between((ends[-1], level), (ends[0] + 70 * label, level), self.wanted), stage.theme.text
        )
        text = sum_text(stage, state, value)
        picture += faded([zero], ramp(abs(ends[-1] - ends[0]) - width(text, 38, "math") / 2, 16, 26))
        total = [
            stroke(((ends[-1], self._row(len(terms) - 1)), (ends[-1], level)), stage.theme.muted, 2),
            marker((ends[-1], level), 13, label, stage.theme.of_class(label), "sum marker"),
            centred(
                text,
                (self.box.inset(width(text, 38, "math") / 2, 0).nearest((ends[-1], level))[0], level + 36),
                colour_of(stage, value),
                38,
                "math",
                role="sum",
            ),
        ]
        return picture + faded(total, ramp(self.laid * (len(terms) + 0.5), len(terms), len(terms) + 0.5))

    def _row(self, index: int) -> float:
        return self.box.top + 54 + (self.box.height - 152) / 2 * index

    def _track(self, stage: Stage, level: float) -> Picture:
        box, theme, zero = self.box, stage.theme, self.x_of(ZERO)
        return [
            stroke(((box.left, level), (zero, level)), theme.negative, 7, 0.5),
            stroke(((zero, level), (box.right, level)), theme.positive, 7, 0.5),
            stroke(((zero, self._row(0)), (zero, level)), theme.line, 2, 0.3),
            stroke(((zero, level - 16), (zero, level + 16)), theme.line, 5, role="zero"),
        ]

    def _term(self, stage: Stage, state: State, index: int, start: float, end: float, share: float) -> Picture:
        """Its weight comes from the dial and its input from the point, and then its arrow grows."""
        if not share or state.focus is None:
            return []
        colour, y = stage.theme.of_input(index), self._row(index)
        weight = weight_text(stage, state, index)
        factor = f"·{_bracketed(input_text(stage, state.focus, index))}" if index < 2 else ""
        before, half = width(weight, 34, "math"), width(weight + factor, 34, "math") / 2
        x = min(max((start + end) / 2, self.box.left + half), self.box.right - half) - half + before
        baseline = y - 10
        neuron, source, flown = state.find(Neuron), state.find(Label, INPUT_TAGS[index]), smooth(share, 0, 0.7)
        weight_at = bowed(neuron.value_place(index), (x, baseline), flown, 0.08) if neuron else (x, baseline)
        factor_at = bowed(source.at, (x, baseline), flown, 0.08) if source else (x, baseline)
        label = [
            write(weight, weight_at, colour, 34, "math", RIGHT, role=f"weight {index}"),
            write(factor, factor_at, colour, 34, "math", LEFT),
        ]
        tip = tween(start, end, smooth(share, 0.45, 1))
        link = [stroke(((start, self._row(index - 1)), (start, y)), stage.theme.muted, 2, 0.6 * flown)] if index else []
        return [*link, *arrow((start, y), (tip, y), colour, 5, f"term {index}"), *faded(label, ramp(share, 0.05, 0.25))]

    def _trials(self, stage: Stage, point: int, now: float, level: float) -> Picture:
        picture = Picture()
        for index, weights in enumerate(self.trials):
            share = ramp(self.tried * len(self.trials), index, index + 1)
            x = tween(now, self.x_of(total_of(terms_of(stage, weights, point))), smooth(share))
            picture += faded(
                [disc((x, level), 9 + 5 * index, stage.theme.of_input(index), width=3, role="trial")],
                min(1 - self.faded, 4 * share),
            )
        return picture


def _bracketed(number: str) -> str:
    """A rounded number has said so where it came from, and the sum says so again."""
    number = number.lstrip("≈")
    return f"({number})" if number.startswith("−") else number
