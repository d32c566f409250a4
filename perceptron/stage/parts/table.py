"""The table that a lecturer keeps on the board, a row to a step."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from math import pi

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Picture,
    Shape,
    along,
    between,
    bowed,
    cross,
    dashed,
    faded,
    ramp,
    smooth,
    staggered,
    stroke,
)
from perceptron.drawing.text import centred, fitting, width, write
from perceptron.stage.parts.neuron import Neuron, weight_text
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, Place, State
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.trace.neuron import weighted_sum

TABLE_HEIGHT = 166
_SIZE, PITCH = 40, 52
_WEIGHTS = "w0", "w1", "w2"


@lru_cache(maxsize=8)
def _columns(box: Box, bias: bool) -> dict[str, tuple[float, float]]:
    """Each column's middle and width. A narrow table has none for the step."""
    shares = {"step": 0.6, "x0": 1, "x1": 1, "label": 0.6, "sum": 1.25, "verdict": 0.3, "w0": 1, "w1": 1, "w2": 1}
    if box.width < 800:
        del shares["step"]
    if not bias:
        del shares["w2"]
    unit, left, columns = box.width / sum(shares.values()), box.left, {}
    for name, share in shares.items():
        columns[name] = left + unit * share / 2, unit * share - 14
        left += unit * share
    return columns


@lru_cache(maxsize=4)
def _size(stage: Stage) -> float:
    """One size for every cell, so a column of long numbers is even."""
    numbers = (canonical(value) for point in stage.trace.judge.points[:20] for value in point)
    return _SIZE if all(len(stage.words.number(number)) <= 3 for number in numbers) else 31


@dataclass(frozen=True, kw_only=True)
class Table(Part):
    """The steps in `rows`, under the weights that they start from. The last is being worked.

    A deck keeps as many rows as the box holds. A film, which must be read at a glance, keeps only the last.
    In turn, `scrolled` makes room, `read` brings the point's numbers, `judged` its sum, `pushed` what is added to
    each weight, and `kept` the weights on screen. As `docked` goes to 0, the weights go back to their dials.
    """

    layer = WORDS
    box: Box
    rows: tuple[int, ...] = ()
    scrolled: float = 1
    read: float = 1
    judged: float = 1
    pushed: float = 0
    kept: float = 1
    docked: float = 1

    @property
    def row(self) -> int:
        return self.rows[-1] if self.rows else 0

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = self._heading(stage)
        if self.rows:
            # A change passes over the row above on its way to its weight.
            clear = 1 - 0.75 * ramp(self.pushed, 0, 0.2) * ramp(self.pushed, 1, 0.8) * stage.deck
            line = self._last_line(stage)
            picture += faded(self._earlier(stage), clear) + self._step(stage, line, state) + self._changes(stage, line)
        return faded(picture, ramp(self.docked, 0.5, 1)) + self._weights(stage, state)

    def _last_line(self, stage: Stage) -> int:
        most = 1 + int((self.box.height - TABLE_HEIGHT) / PITCH) * stage.deck
        return 1 + min(len(self.rows), most)

    def _earlier(self, stage: Stage) -> Picture:
        """On the top line, only a row's weights are left."""
        last, picture = self._last_line(stage), Picture()
        behind = (1 - smooth(self.scrolled)) * (len(self.rows) >= last)
        steps = (0, *self.rows)[-last - 1 :]
        for line, (step, following) in enumerate(pairwise(steps), last + 1 - len(steps)):
            there = ramp(behind, 0.5, 1)
            if step and (line > 1 or (line and there)):
                done = Table(box=self.box, rows=(step,))._step(stage, line + behind)
                picture += faded(done, 1 if line > 1 else there)
            if line or there:
                old = self._old_weights(stage, following - 1, line + behind)
                picture += faded(old, (1 - 0.5 * self.kept * (not stage.deck)) * (1 if line else there))
            if stage.deck and line:
                picture += self._divider(stage, step, following, line + behind + 0.5)
        return picture

    def _divider(self, stage: Stage, step: int, following: int, line: float) -> Picture:
        """Dashed where steps are left out, and solid between epochs."""
        y, colour = self._at(stage, "x0", line)[1], stage.theme.muted
        ends = (self.box.left, y), (self.box.right, y)
        if following > step + 1:
            return [dashed(*ends, colour, 2, 0.5, "skipped")]
        return [stroke(ends, colour, 2, 0.5)] * bool(step and stage.trace.epoch(step) != stage.trace.epoch(following))

    def _at(self, stage: Stage, column: str, line: float) -> XY:
        return _columns(self.box, stage.trace.has_bias)[column][0], self.box.top + 20 + PITCH * line + 8 * bool(line)

    def _weight_columns(self, stage: Stage) -> tuple[str, ...]:
        return _WEIGHTS[: 3 if stage.trace.has_bias else 2]

    def _number(self, stage: Stage, column: str, value: Decimal, at: XY, colour: str, plus: bool = False) -> Shape:
        room = _columns(self.box, stage.trace.has_bias)[column][1]
        text = _cell(stage, value, room, plus)
        return centred(
            text,
            at,
            colour,
            _size(stage),
            "math",
            max(room, width(text, style="math") + 1),
            role=f"{'add ' * plus}{column}",
        )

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
        foot = self._at(stage, "w0", max(2, self._last_line(stage)))[1] + 22
        return [*picture, stroke(((x, box.top), (x, foot)), theme.muted, 2, 0.6)]

    def _step(self, stage: Stage, line: float, state: State | None = None) -> Picture:
        """With a `state`, the point's numbers come from its place on the plot."""
        trace, theme = stage.trace, stage.theme
        index, verdict = trace.steps[self.row - 1].point, trace.verdict(self.row)
        if index is None or verdict is None or not self.read:
            return []
        point, label, picture = trace.judge.points[index], trace.dataset.labels[index], Picture()
        if "step" in _columns(self.box, trace.has_bias):
            number = centred(str(self.row), self._at(stage, "step", line), theme.muted, 34, "math", role="step")
            picture += faded([number], ramp(self.read, 0.9, 1))
        elif stage.layout.name == "wide":
            picture += faded(self._step_name(stage, line + 1), ramp(self.read, 0, 0.3))
        for order, column in enumerate(("x0", "x1", "label")):
            # The farthest goes first, so that none passes over another.
            share = staggered(self.read, 2 - order, 3, 0.6)
            at = self._at(stage, column, line)
            if state and share < 1:
                # It finds its row before it reaches the table, and so passes clear of the headings.
                source = state.camera.frame.nearest(state.camera.at(stage.spot_of(index)))
                at = between(source, at, share)[0], between(source, at, ramp(share, 0, 0.3))[1]
            if column == "label":
                shape = centred(
                    "+1" if label > 0 else "−1", at, theme.of_class(label), _size(stage), "math", role=column
                )
            else:
                shape = self._number(stage, column, point[order], at, theme.of_input(order))
            picture += faded([shape], ramp(share, 0.05, 0.25))
        total = canonical(weighted_sum(trace.state(self.row - 1).weights, point))
        colour = theme.text if verdict.on_line else theme.of_class(1 if total > 0 else -1)
        x, y = self._at(stage, "sum", line)
        came = self._number(stage, "sum", total, (x - 10 * (1 - smooth(self.judged, 0, 0.6)), y), colour)
        picture += faded([came], ramp(self.judged, 0, 0.5))
        return picture + faded([self._verdict(stage, verdict.right, line)], ramp(self.judged, 0.6, 0.8))

    def _step_name(self, stage: Stage, line: float) -> Picture:
        """Under the row, where there is no column for it."""
        word, colour, y = stage.words("table.step"), stage.theme.muted, self._at(stage, "x0", line)[1] + 10
        at = self.box.left + 24 + width(word, 32), y
        return [
            write(word, (self.box.left + 14, y), colour, 32),
            write(str(self.row), at, colour, 34, "math", role="step"),
        ]

    def _verdict(self, stage: Stage, right: bool, line: float) -> Shape:
        x, y = self._at(stage, "verdict", line)
        size = 9 + 12 * (1 - smooth(self.judged, 0.6, 1))
        if right:
            tick = (x - 4 - size, y), (x - 4 - size / 3, y + size), (x - 4 + size, y - size)
            return stroke(tick, stage.theme.line, 4.5, role="right")
        return cross((x - 4, y), size, stage.theme.text, role="wrong")

    def _old_weights(self, stage: Stage, step: int, line: float) -> Picture:
        weights, picture = stage.trace.state(step).weights, Picture()
        for index, column in enumerate(self._weight_columns(stage)):
            at = self._at(stage, column, line)
            shape = self._number(stage, column, weights[index], at, stage.theme.of_input(index))
            picture.append(shape._replace(role=f"old {column}"))
        return picture

    def _changes(self, stage: Stage, line: float) -> Picture:
        """Each comes from the input that it is a multiple of, and the bias's from the label."""
        before, after = stage.trace.state(self.row - 1).weights, stage.trace.moment(self.row).weights
        picture = Picture()
        for index, column in enumerate(self._weight_columns(stage)):
            source = self._at(stage, ("x0", "x1", "label")[index], line)
            x = between(source, self._at(stage, column, line), smooth(self.pushed, 0.25, 1))[0]
            # It rises clear of its own row, and comes down before it meets the old weights.
            risen = smooth(self.pushed, 0, 0.25) * smooth(x - self._at(stage, "verdict", line)[0], 50, -30)
            at = x, source[1] - PITCH * risen
            change = canonical(EXACT.subtract(after[index], before[index]))
            shape = self._number(stage, column, change, at, stage.theme.of_input(index), plus=True)
            picture += faded([shape], ramp(self.pushed, 0.1, 0.25))
        if stage.layout.name == "wide" and not stage.deck:
            picture += faded(self._bracket(stage, line), ramp(self.pushed, 0.6, 1))
        return faded(picture, ramp(self.kept, 0.4, 0))

    def _bracket(self, stage: Stage, line: float) -> Picture:
        """Says that the numbers over it are changes, and not yet weights."""
        left, y = self._at(stage, "w0", line + 0.55)
        left, right, colour = left - 24, self.box.right - 8, stage.theme.text
        name = centred(stage.words("table.change"), ((left + right) / 2, y + 24), colour, 32, role="change name")
        return [stroke(((left, y - 8), (left, y), (right, y), (right, y - 8)), colour, 2), name]

    def _weights(self, stage: Stage, state: State) -> Picture:
        """They come down from the row above. A table never holds weights that the run did not have."""
        line = self._last_line(stage) - 0.4 * (1 - smooth(self.kept, 0.4, 1))
        is_under_way = state.place == Place(self.row, "sampled")
        weights = stage.trace.moment(self.row).weights if is_under_way else state.facing
        neuron = Neuron(box=stage.places.corner) if stage.places.corner else None
        picture = Picture()
        for index, column in enumerate(self._weight_columns(stage)):
            at, colour = self._at(stage, column, line), stage.theme.of_input(index)
            if neuron and self.docked < 1:
                wiring, text = neuron.wiring, weight_text(stage, state, index)
                dial = along(wiring.dials[index], pi, wiring.dial_radius + 16 + width(text, _SIZE, "math") / 2)
                at = bowed(dial, at, smooth(self.docked), 0.05)
            picture.append(self._number(stage, column, weights[index], at, colour))
        return faded(picture, ramp(self.kept, 0.4, 0.8) * (1 if neuron else self.docked))


@lru_cache(maxsize=256)
def _cell(stage: Stage, value: Decimal, room: float, plus: bool) -> str:
    sign = "+" if plus and value >= 0 else ""
    shorter = [canonical(short(value, digits)) for digits in (4, 3, 2, 1)]
    if shorter[0] != value:
        del shorter[0]
    shorter.append(canonical(EXACT.quantize(value, Decimal("0.1"))))
    texts = [f"{'≈' * (shown != value)}{sign}{stage.words.number(shown)}" for shown in shorter]
    # A number that is too long for its column borrows from its neighbours' margins.
    return fitting(texts, room) or min(texts, key=len)
