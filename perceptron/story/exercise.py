"""A run's first steps as an exercise. Every answer is worked from the numbers that the sheet prints."""

from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, ONE, canonical
from perceptron.learning.cycle import cycle
from perceptron.learning.defaults import HANDFUL
from perceptron.story.facts import Facts
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.story.stops import within
from perceptron.trace.model import Settings
from perceptron.trace.neuron import ANSWER_ON_LINE, Weights, negated, weighted_sum
from perceptron.trace.rules import add_the_point

ROWS = 12
# The most that a page holds, when the steps are chosen.
MOST_ROWS = 18
# In a large file, a stretch with no mistakes is skipped after one step, or two if there are only so many updates.
_FEW_UPDATES = 3
# The digits that a pocket calculator shows.
LONGEST_SUM = 10


class Row(NamedTuple):
    """`weights` and `q` are those after the update, and before any flip."""

    step: int
    point: int
    before: Weights
    total: Decimal
    mistake: bool
    weights: Weights
    q: int
    flipped: bool

    @property
    def after(self) -> Weights:
        return negated(self.weights) if self.flipped else self.weights


class Skip(NamedTuple):
    first: int
    last: int


class Exercise:
    """Its inputs keep so many `digits` of their range, or all of them."""

    def __init__(self, facts: Facts, settings: Settings, digits: int | None = None) -> None:
        self.digits = digits
        self.facts, self.trace, self.settings = facts, facts.trace, settings
        self.letters = letters_for(facts)
        self.first, self.last = facts.steps or (1, len(facts.trace.steps))
        self.start = self._shortened(self.trace.state(self.first - 1).weights)
        self.start_q = self.trace.state(self.first - 1).q

    def say(self, name: str, /, **values: Any) -> str:
        return self.facts.words(f"worksheet.{name}", label=self.letters.label, rate=self.letters.rate, **values)

    def number(self, value: Decimal) -> str:
        return self.facts.words.number(canonical(value))

    @cached_property
    def table(self) -> list[Row | Skip]:
        """A short run in order goes on to the end of a clean epoch, as it would on a board."""
        trace, count = self.trace, self.facts.count
        is_small, last, most = count <= HANDFUL, self.last, ROWS
        if self.facts.steps:
            most = MOST_ROWS
        elif trace.is_cyclic and is_small and trace.ending == "solved":
            last = (trace.epoch(last) or 0) * count + count
        elif found := cycle(trace):
            # Twice round is enough to see that it repeats.
            last = min(last, 2 * found[1] - found[0])
        rows: list[Row | Skip] = []
        step, quiet, weights = self.first, 0, self.start
        while step <= last and len(rows) < most:
            coming = within(trace.updates, step - 1, last)
            if not is_small and quiet > (len(trace.updates) <= _FEW_UPDATES) and coming and coming[0] > step + 1:
                if len(rows) == most - 1:
                    break
                rows.append(Skip(step, coming[0] - 1))
                step = coming[0]
            rows.append(row := self._row(step, weights))
            step, quiet, weights = step + 1, 0 if row.mistake else quiet + 1, row.after
        return rows

    def _point_of(self, step: int) -> int:
        if step > len(self.trace.steps):
            return (step - 1) % self.facts.count
        return self.trace.steps[step - 1].point or 0

    def _row(self, step: int, before: Weights) -> Row:
        """The mistakes are the run's own. `can_be_followed` says whether the printed numbers bear them out."""
        trace, index, last = self.trace, self._point_of(step), len(self.trace.steps)
        own = trace.after_update(step) if step <= last else trace.state(last)
        mistake = not trace.judge.verdict(trace.state(min(step - 1, last)).weights, index).right
        weights, inputs = before, self.inputs(index)
        if mistake and self.settings.rule == "rosenblatt":
            rate, label = self.settings.learning_rate, trace.dataset.labels[index]
            weights = add_the_point(before, inputs, label, rate, self.settings.bias, Random()).weights
        elif mistake:
            changes = map(EXACT.subtract, own.weights, trace.state(step - 1).weights)
            a, b, c = map(EXACT.add, before, changes)
            weights = a, b, c
        total = canonical(weighted_sum(before, inputs))
        return Row(step, index, before, total, mistake, weights, own.q, step in trace.flips)

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self.table if isinstance(row, Row)]

    @cached_property
    def named(self) -> list[int]:
        """All of a few points, or else those that the rows use."""
        count = self.facts.count
        return list(range(count)) if count <= HANDFUL else sorted({row.point for row in self.rows})

    @property
    def needs_list(self) -> bool:
        """Are there points to check that the table does not give?"""
        return len(self.named) > len({row.point for row in self.rows})

    @property
    def flips(self) -> bool:
        return self.settings.flip != "never"

    @property
    def goes_on(self) -> bool:
        return self.rows[-1].step < len(self.trace.steps)

    @cached_property
    def result(self) -> Weights:
        """The table's last weights, or the run's if it goes on."""
        return self._shortened(self.facts.result) if self.goes_on else self.rows[-1].after

    @property
    def is_rounded(self) -> bool:
        true = [self.trace.state(self.first - 1).weights, *(self.trace.judge.points[index] for index in self.named)]
        return true != [self.start, *map(self.inputs, self.named)]

    def inputs(self, index: int) -> Point:
        """A point as the sheet prints it, in the units trained on."""
        point = self.trace.judge.points[index]
        if not self.digits:
            return point
        x, y = (canonical(EXACT.quantize(value, unit)) for value, unit in zip(point, self._units, strict=True))
        return x, y

    @cached_property
    def _units(self) -> list[Decimal]:
        """The last place that each input keeps. The whole part of an everyday number is never rounded."""
        units = []
        for values in zip(*self.trace.judge.points, strict=True):
            size = (EXACT.subtract(max(values), min(values)) or values[0] or ONE).adjusted()
            place = size - (self.digits or 0) + 1
            units.append(EXACT.scaleb(ONE, min(0, place) if size < 7 else place))
        return units

    def _shortened(self, weights: Weights) -> Weights:
        if not self.digits:
            return weights
        a, b, c = (short(weight, self.digits) for weight in weights)
        return a, b, c

    def can_be_followed(self) -> bool:
        """Are the numbers short, and do they lead a student who has only them to the run's own mistakes?"""
        if not self.digits:
            return all(len(row.total.as_tuple().digits) <= LONGEST_SUM for row in self.rows)
        weights = self.start
        for row in self.table:
            if isinstance(row, Skip):
                skipped = [self._point_of(step) for step in range(row.first, row.last + 1)]
                if self.trace.judge.mistakes(weights)[skipped].any():
                    return False
                continue
            weights = row.after
            if not self._agrees(row):
                return False
        if self.trace.result.q:
            return True
        return not self.facts.q(self.result) and not any(self._is_wrong(self.result, index) for index in self.named)

    def _agrees(self, row: Row) -> bool:
        if self._is_wrong(row.before, row.point) != row.mistake:
            return False
        if not self.flips:
            return True
        counts = [sum(self._is_wrong(weights, index) for index in self.named) for weights in (row.weights, row.after)]
        return counts == [row.q, self.trace.state(min(row.step, len(self.trace.steps))).q]

    def _is_wrong(self, weights: Weights, index: int) -> bool:
        side = int(weighted_sum(weights, self.inputs(index)).compare(0)) or ANSWER_ON_LINE[self.settings.zero]
        return side != self.trace.dataset.labels[index]
