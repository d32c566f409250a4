"""One point's terms, head to tail on a number line."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise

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

    `trials` are other weights. As `tried` goes to 1, each in turn moves the sum, in the colour of the weight that it
    changes. They leave as `faded` goes to 1. `wanted` draws an arrow to where the sum should be.
    `cleared` takes the point's own terms away, and `pushed` then sends a point of each class to its side, from 0 to 2.
    """

    box: Box
    low: Decimal
    high: Decimal
    laid: float = 1
    trials: tuple[Weights, ...] = ()
    tried: float = 0
    faded: float = 0
    wanted: float = 0
    cleared: float = 0
    pushed: float = 0

    def x_of(self, value: Decimal) -> float:
        share = ROUGH.divide(ROUGH.subtract(value, self.low), ROUGH.subtract(self.high, self.low))
        return self._ruler.at(float(share), 0)[0]

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.focus is None:
            return []
        terms, level = terms_of(stage, state.weights, state.focus), self.box.bottom - 62
        ends = [self.x_of(value) for value in accumulate(terms, EXACT.add, initial=ZERO)]
        own = Picture()
        for index in range(len(terms)):
            share = ramp(self.laid * (len(terms) + 0.5), index, index + 1)
            own += self._term(stage, state, index, ends[index], ends[index + 1], share)
        value, label = total_of(terms), stage.trace.dataset.labels[state.focus]
        goal = between((ends[-1], level), (ends[0] + 70 * label, level), self.wanted)
        own += arrow((ends[-1], level), goal, stage.theme.of_class(label))
        text = sum_text(stage, state, value)
        half = width(text, 38, "math") / 2
        middle = self.box.inset(half, 0).nearest((ends[-1], level))[0]
        own += self._trials(stage, state, (ends[-1], level), middle + half)
        total = [
            stroke(((ends[-1], self._row(len(terms) - 1)), (ends[-1], level)), stage.theme.muted, 2),
            *as_role("sum marker", _likeness(stage, (ends[-1], level), label)),
            centred(text, (middle, level + 42), colour_of(stage, value), 38, "math", role="sum"),
        ]
        own += faded(total, ramp(self.laid * (len(terms) + 0.5), len(terms), len(terms) + 0.5))
        trying = ramp(self.tried, 0, 0.03) * ramp(self.faded, 1, 0.6)
        return [
            *self._track(stage, level),
            *faded(self._names(stage, level, ends[-1]), 1 - trying),
            centred("0", (ends[0], self.box.top + 24), stage.theme.line, 34, "math", role="tick"),
            *self._guide(stage, state, ends, level),
            *faded(own, 1 - self.cleared),
            *self._pushes(stage, level),
        ]

    @property
    def _ruler(self) -> Box:
        """What each trial adds is written to the right of the sum."""
        return self.box._replace(
            left=self.box.left + 20, right=self.box.right - (20 + 150 * bool(self.trials) * (1 - self.cleared))
        )

    def _row(self, index: int) -> float:
        return self.box.top + 76 + (self.box.height - 172) / 2 * index

    def _track(self, stage: Stage, level: float) -> Picture:
        box, theme, zero = self.box, stage.theme, self.x_of(ZERO)
        return [
            stroke(((box.left, level), (zero, level)), theme.negative, 7, 0.5),
            stroke(((zero, level), (box.right, level)), theme.positive, 7, 0.5),
            stroke(((zero, level - 16), (zero, level + 16)), theme.line, 5, role="zero"),
        ]

    def _names(self, stage: Stage, level: float, total: float) -> Picture:
        """The answer on each side of 0. It gives way to the sum."""
        picture = Picture()
        for label, edge, align in ((-1, self.box.left, LEFT), (1, self.box.right, RIGHT)):
            name, colour = stage.facts.classes[label > 0], stage.theme.of_class(label)
            shape = write(name, (edge, level + 46), colour, 32, "name", align, self.box.width / 3)
            free = label * (edge - total) - shape.bounds().width
            picture += faded([shape], max(self.cleared, ramp(free, 56, 80)))
        return picture

    def _label(self, stage: Stage, state: State, index: int, over: float) -> tuple[str, str, float, float]:
        """A term's weight and input, and the middle and half width of the two together."""
        weight = weight_text(stage, state, index)
        factor = f"·{_bracketed(input_text(stage, state.focus or 0, index))}" if index < 2 else ""
        half = width(weight + factor, 38, "math") / 2
        return weight, factor, min(max(over, self.box.left + half), self.box.right - half), half

    def _guide(self, stage: Stage, state: State, ends: list[float], level: float) -> Picture:
        """The line at 0, which leaves a gap wherever it would run through a term's digits."""
        zero, top, picture = ends[0], self.box.top + 42, Picture()
        for index, (start, end) in enumerate(pairwise(ends)):
            _, _, middle, half = self._label(stage, state, index, (start + end) / 2)
            opacity = max(self.cleared, ramp(abs(zero - middle) - half, 0, 12))
            picture.append(stroke(((zero, top), (zero, self._row(index))), stage.theme.line, 2, 0.4 * opacity))
            top = self._row(index)
        return [*picture, stroke(((zero, top), (zero, level)), stage.theme.line, 2, 0.4)]

    def _term(self, stage: Stage, state: State, index: int, start: float, end: float, share: float) -> Picture:
        """Its weight comes from the dial and its input from the point, and then its arrow grows."""
        if not share or state.focus is None:
            return []
        colour, y = stage.theme.of_input(index), self._row(index)
        weight, factor, middle, half = self._label(stage, state, index, (start + end) / 2)
        x = middle - half + width(weight, 38, "math")
        baseline = y - 10
        neuron, source, flown = state.find(Neuron), state.find(Label, INPUT_TAGS[index]), smooth(share, 0, 0.7)
        weight_at = bowed(neuron.value_place(index), (x, baseline), flown, 0.08) if neuron else (x, baseline)
        factor_at = (
            bowed(source.at, (x + 30 * (1 - flown), baseline), smooth(share, 0.1, 0.7), -0.08)
            if source
            else (x, baseline)
        )
        label = [
            write(weight, weight_at, colour, 38, "math", RIGHT, role=f"weight {index}"),
            write(factor, factor_at, colour, 38, "math", LEFT),
        ]
        tip = tween(start, end, smooth(share, 0.45, 1))
        link = [stroke(((start, self._row(index - 1)), (start, y)), stage.theme.muted, 2, 0.6 * flown)] if index else []
        return [*link, *arrow((start, y), (tip, y), colour, 5, f"term {index}"), *faded(label, ramp(share, 0.05, 0.25))]

    def _trials(self, stage: Stage, state: State, now: XY, after_sum: float) -> Picture:
        """Each leaves a tick where its sum would be. Only the one being tried has its arrow and its numbers."""
        picture, index, (x, level) = Picture(), state.focus or 0, now
        for row, weights in enumerate(self.trials):
            turn, colour = self.tried * len(self.trials) - row, stage.theme.of_input(row)
            goal = self.x_of(total_of(terms_of(stage, weights, index)))
            tip = tween(x, goal, smooth(turn, 0.1, 1)), level
            step = canonical(EXACT.subtract(weights[row], state.weights[row]))
            given = _bracketed(input_text(stage, index, row)) if row < 2 else "1"
            text = f"{'−' if step < 0 else '+'} {stage.words.number(step.copy_abs())}·{given}"
            at = after_sum + 10, level + 53
            own = [
                *arrow(now, tip, colour, 6),
                write(text, at, colour, 38, "math", LEFT, self.box.right + 30 - at[0], role="gain"),
            ]
            picture += faded(
                [stroke(((goal, level - 15), (goal, level + 15)), colour, 5, role="trial")], ramp(turn, 0.85, 1)
            )
            picture += faded(own, min(ramp(turn, 0.12, 0.3), ramp(turn, 1.12, 1.001)))
        return faded(picture, ramp(self.faded, 0.6, 0))

    def _pushes(self, stage: Stage, level: float) -> Picture:
        picture, zero, reach = Picture(), self.x_of(ZERO), self.box.width * 0.1
        for order, label in enumerate((1, -1)):
            share, y = ramp(self.pushed, order, order + 1), tween(self.box.top + 88, level - 44, order)
            start = zero - label * reach
            tip = tween(start, zero + 0.3 * label * reach, smooth(share, 0.35, 1))
            shapes = arrow((start, y), (tip, y), stage.theme.of_class(label), 6)
            shapes += _likeness(stage, (tip + label * 30, y), label, 1.6)
            picture += faded(as_role(f"push {label}", shapes), ramp(share, 0, 0.15))
        return picture


def _likeness(stage: Stage, at: XY, label: int, scale: float = 1) -> Picture:
    colour = stage.theme.of_class(label)
    if stage.facts.insects:
        return insect(label, at, ((26 if label > 0 else 13) * scale, 34 * scale), colour)
    return [marker(at, 13 * scale, label, colour)]


def _bracketed(number: str) -> str:
    """A rounded number has said so where it came from, and the sum says so again."""
    number = number.lstrip("≈")
    return f"({number})" if number.startswith("−") else number
