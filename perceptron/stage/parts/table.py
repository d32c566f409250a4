"""The table that a lecturer keeps on the board, a row to a step, and the record of each epoch's mistakes."""

from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import ceil, pi, sin

import numpy as np
from numpy.typing import NDArray

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    CROSS,
    XY,
    Picture,
    Shape,
    Stamps,
    along,
    bowed,
    cross,
    faded,
    ramp,
    rectangle,
    smooth,
    staggered,
    stroke,
)
from perceptron.drawing.text import CENTRE, centred, fitting, width, write
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.trace.neuron import weighted_sum

TABLE_HEIGHT = 166
_SIZE, _PITCH = 40, 52
_WEIGHTS = "w0", "w1", "w2"
_MOST_MARKS = 1500


@lru_cache(maxsize=8)
def _columns(box: Box, bias: bool) -> dict[str, tuple[float, float]]:
    """Each column's middle and width. A narrow table has none for the step."""
    shares = {"step": 0.7, "x0": 1, "x1": 1, "label": 0.56, "sum": 1.05, "verdict": 0.3, "w0": 1, "w1": 1, "w2": 1}
    if box.width < 900:
        del shares["step"]
    if not bias:
        del shares["w2"]
    unit, left, columns = box.width / sum(shares.values()), box.left, {}
    for name, share in shares.items():
        columns[name] = left + unit * share / 2, unit * share - 3
        left += unit * share
    return columns


@dataclass(frozen=True, kw_only=True)
class Table(Part):
    """Two rows: the weights before step `row`, and that step. Older rows have scrolled away.

    In turn, `scrolled` makes room, `read` brings the point's numbers, `judged` its sum, `pushed` what is added to
    each weight, and `kept` the weights on screen. As `docked` goes to 0, the weights go back to their dials.
    """

    layer = WORDS
    box: Box
    row: int = 0
    scrolled: float = 1
    read: float = 1
    judged: float = 1
    pushed: float = 0
    kept: float = 1
    docked: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = self._heading(stage)
        if self.row:
            # The row gives way to the numbers that fly over it.
            picture += faded(self._step(stage, state), 1 - 0.7 * sin(pi * self.pushed)) + self._changes(stage)
        if self.scrolled < 1 and self.row > 1:
            older = Table(box=self.box, row=self.row - 1)
            picture += faded(older._step(stage, state) + older._old_weights(stage), ramp(self.scrolled, 0.5, 0))
        if self.row:
            picture += self._old_weights(stage)
        return faded(picture, ramp(self.docked, 0.5, 1)) + self._weights(stage, state)

    def _at(self, stage: Stage, column: str, line: float) -> XY:
        return _columns(self.box, stage.trace.has_bias)[column][0], self.box.top + 20 + _PITCH * line + 8 * bool(line)

    def _weight_columns(self, stage: Stage) -> tuple[str, ...]:
        return _WEIGHTS[: 3 if stage.trace.has_bias else 2]

    def _number(self, stage: Stage, column: str, value: Decimal, at: XY, colour: str, plus: bool = False) -> Shape:
        room = _columns(self.box, stage.trace.has_bias)[column][1]
        text = _cell(stage, value, room, plus)
        return centred(text, at, colour, _SIZE, "math", room, role=f"{'add ' * plus}{column}")

    def _heading(self, stage: Stage) -> Picture:
        theme, words, box = stage.theme, stage.words, self.box
        names = {"label": (letters_for(stage.facts).label, theme.text)}
        names |= {f"x{index}": (name, theme.of_input(index)) for index, name in enumerate(stage.facts.variables)}
        names |= {column: (words.weights[index], theme.of_input(index)) for index, column in enumerate(_WEIGHTS)}
        picture = [stroke(((box.left, box.top + 48), (box.right, box.top + 48)), theme.muted, 2, 0.6)]
        for column, (_, room) in _columns(box, stage.trace.has_bias).items():
            at = self._at(stage, column, 0)
            if column in names:
                picture.append(centred(names[column][0], at, names[column][1], _SIZE, "math", room, role="heading"))
            elif column != "verdict":
                picture.append(centred(words(f"table.{column}"), at, theme.muted, 32, room=room + 20, role="heading"))
        middle, room = _columns(box, stage.trace.has_bias)["w0"]
        x = middle - room / 2 - 2
        return [*picture, stroke(((x, box.top), (x, box.bottom - 12)), theme.muted, 2, 0.6)]

    def _step(self, stage: Stage, state: State) -> Picture:
        trace, theme = stage.trace, stage.theme
        index, verdict = trace.steps[self.row - 1].point, trace.verdict(self.row)
        if index is None or verdict is None or not self.read:
            return []
        point, label, picture = trace.judge.points[index], trace.dataset.labels[index], Picture()
        if "step" in _columns(self.box, trace.has_bias):
            number = centred(str(self.row), self._at(stage, "step", 2), theme.muted, 34, "math", role="step")
            picture += faded([number], ramp(self.read, 0, 0.3))
        source = state.camera.frame.inset(30, 20).nearest(state.camera.at(stage.spot_of(index)))
        source = source[0], min(source[1], stage.layout.lowest_words - 16)
        for order, column in enumerate(("x0", "x1", "label")):
            share = staggered(self.read, order, 3, 0.7)
            at = bowed(source, self._at(stage, column, 2), share, 0.06)
            if column == "label":
                shape = centred("+1" if label > 0 else "−1", at, theme.of_class(label), _SIZE, "math", role=column)
            else:
                shape = self._number(stage, column, point[order], at, theme.of_input(order))
            picture += faded([shape], ramp(share, 0, 0.25))
        total = canonical(weighted_sum(trace.state(self.row - 1).weights, point))
        colour = theme.text if verdict.on_line else theme.of_class(1 if total > 0 else -1)
        x, y = self._at(stage, "sum", 2)
        came = self._number(stage, "sum", total, (x - 40 * (1 - smooth(self.judged, 0, 0.6)), y), colour)
        picture += faded([came], ramp(self.judged, 0, 0.5))
        return picture + faded([self._verdict(stage, verdict.right)], ramp(self.judged, 0.6, 0.8))

    def _verdict(self, stage: Stage, right: bool) -> Shape:
        x, y = self._at(stage, "verdict", 2)
        size = 9 + 12 * (1 - smooth(self.judged, 0.6, 1))
        if right:
            tick = (x - 4 - size, y), (x - 4 - size / 3, y + size), (x - 4 + size, y - size)
            return stroke(tick, stage.theme.line, 4.5, role="right")
        return cross((x - 4, y), size, stage.theme.text, role="wrong")

    def _old_weights(self, stage: Stage) -> Picture:
        weights, line, picture = stage.trace.state(self.row - 1).weights, 2 - smooth(self.scrolled), Picture()
        for index, column in enumerate(self._weight_columns(stage)):
            at = self._at(stage, column, line)
            shape = self._number(stage, column, weights[index], at, stage.theme.of_input(index))
            picture.append(shape._replace(role=f"old {column}"))
        return faded(picture, 1 - 0.5 * self.kept)

    def _changes(self, stage: Stage) -> Picture:
        """Each comes from the input that it is a multiple of, and the bias's from the label."""
        before, after = stage.trace.state(self.row - 1).weights, stage.trace.moment(self.row).weights
        picture = Picture()
        for index, column in enumerate(self._weight_columns(stage)):
            share = staggered(self.pushed, 2 - index, 3, 0.8)
            source = self._at(stage, ("x0", "x1", "label")[index], 2)
            at = bowed(source, self._at(stage, column, 2), share, 0.025)
            change = canonical(EXACT.subtract(after[index], before[index]))
            shape = self._number(stage, column, change, at, stage.theme.of_input(index), plus=True)
            picture += faded([shape], ramp(share, 0, 0.2))
        return faded(picture, ramp(self.kept, 0.4, 0))

    def _weights(self, stage: Stage, state: State) -> Picture:
        """They come down from the row above, and then run with the line."""
        line = 2 - 0.4 * (1 - smooth(self.kept, 0.4, 1))
        neuron = Neuron(box=stage.places.corner) if stage.places.corner else None
        picture = Picture()
        for index, column in enumerate(self._weight_columns(stage)):
            at, colour = self._at(stage, column, line), stage.theme.of_input(index)
            if neuron and self.docked < 1:
                wiring, text = neuron.wiring, weight_text(stage, state, index)
                dial = along(wiring.dials[index], pi, wiring.dial_radius + 16 + width(text, _SIZE, "math") / 2)
                at = bowed(dial, at, smooth(self.docked), 0.05)
            weight = short(state.facing[index], 2) if state.moving else state.facing[index]
            picture.append(self._number(stage, column, weight, at, colour))
        return faded(picture, ramp(self.kept, 0.4, 0.8) * (1 if neuron else self.docked))


@lru_cache(maxsize=64)
def _cell(stage: Stage, value: Decimal, room: float, plus: bool) -> str:
    sign = "+" if plus and value >= 0 else ""
    shorter = [canonical(short(value, digits)) for digits in (4, 3, 2, 1)]
    if shorter[0] != value:
        del shorter[0]
    shorter.append(canonical(EXACT.quantize(value, Decimal("0.1"))))
    return fitting([f"{'≈' * (shown != value)}{sign}{stage.words.number(shown)}" for shown in shorter], room)


@lru_cache(maxsize=4)
def _updates(stage: Stage) -> NDArray[np.int_]:
    updates = stage.trace.updates
    return np.array(updates[:: 1 + len(updates) // _MOST_MARKS], int)


@dataclass(frozen=True, kw_only=True)
class Epochs(Part):
    """A column for each epoch, filled from the top: a cross for each update. There is room for `span` of them."""

    box: Box
    span: float

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, count = stage.theme, stage.facts.count
        done = state.place.step - (state.place.phase == "sampled") if state.place else 0
        name = stage.words("table.epoch")
        area = Box(self.box.left + width(name, 30) + 16, self.box.top, self.box.right, self.box.bottom - 38)
        span = max(self.span, ceil(done / count))
        pitch, row = min(110, area.width / span), area.height / count
        size = max(1.6, min(9, 0.3 * pitch, max(0.3 * row, 5 - len(_updates(stage)) / 60)))

        def centres(steps: NDArray[np.int_]) -> NDArray[np.float64]:
            epochs, rows = np.divmod(steps - 1, count)
            return np.stack([area.left + (epochs + 0.5) * pitch, area.top + (rows + 0.5) * row], axis=1)

        baseline = self.box.bottom - 6
        picture = [write(name, (self.box.left, baseline), theme.muted, 30), *self._tracks(stage, area, pitch, done)]
        every = next(gap for power in range(7) for gap in (10**power, 2 * 10**power, 5 * 10**power) if gap * pitch > 58)
        for epoch in range(every, max(1, ceil(done / count)) + 1, every):
            at = area.left + (epoch - 0.5) * pitch, baseline
            picture.append(write(str(epoch), at, theme.muted, align=CENTRE, role="tick"))
        updates = _updates(stage)
        updates = updates[: bisect_right(updates, done)]
        if min(row, pitch) > 9:
            passed = np.setdiff1d(np.arange(1, done + 1), updates)
            picture.append(Shape(Stamps(CIRCLE, centres(passed), 3), theme.line, role="passed"))
        crosses = Stamps(CROSS, centres(updates), size)
        return [*picture, Shape(crosses, theme.text, width=max(1.2, 0.45 * size), role="updates")]

    def _tracks(self, stage: Stage, area: Box, pitch: float, done: int) -> Picture:
        """The ground that has been covered. Narrow columns run together."""
        whole, part = divmod(done, stage.facts.count)
        gap = min(4, 0.08 * pitch) if pitch > 14 else 0
        edges = [(epoch, epoch + 1) for epoch in range(whole)] if gap else [(0, whole)]
        boxes = [Box(area.left + a * pitch + gap, area.top, area.left + b * pitch - gap, area.bottom) for a, b in edges]
        picture = [rectangle(box, stage.theme.track, 0.7) for box in boxes]
        if part or not whole:
            begun = Box(area.left + whole * pitch + gap, area.top, area.left + (whole + 1) * pitch - gap, area.bottom)
            filled = begun._replace(bottom=begun.at(0, part / stage.facts.count)[1])
            picture += [rectangle(begun, stage.theme.track, 0.9, 2), rectangle(filled, stage.theme.track, 0.6)]
        return picture
