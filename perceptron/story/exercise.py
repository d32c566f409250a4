"""A run's first steps as an exercise: the rows to fill in, and the words that go with them."""

from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from perceptron.data.dataset import Point
from perceptron.data.numbers import canonical
from perceptron.learning.cycle import cycle
from perceptron.learning.defaults import HANDFUL
from perceptron.learning.separability import is_separable
from perceptron.story.facts import Facts
from perceptron.story.figures import equals, short
from perceptron.story.letters import letters_for
from perceptron.story.stops import within
from perceptron.trace.model import Settings
from perceptron.trace.neuron import Weights, negated, weighted_sum
from perceptron.trace.rules import add_the_point

ROWS = 12
# The most that a page holds, when the steps are chosen.
MOST_ROWS = 18
# In a large file, a stretch with no mistakes is skipped after so many of its steps.
_QUIET = 2
# The digits that a pocket calculator shows.
_LONGEST_SUM = 10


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


class Skip(NamedTuple):
    first: int
    last: int


class Exercise:
    """Its numbers are rounded to so many `digits`, or printed in full."""

    def __init__(self, facts: Facts, settings: Settings, digits: int | None = None) -> None:
        self.digits = digits
        self.facts, self.trace, self.settings = facts, facts.trace, settings
        self.letters = letters_for(facts)
        self.first, self.last = facts.steps or (1, len(facts.trace.steps))
        self.start = facts.trace.state(self.first - 1)

    def say(self, name: str, /, **values: Any) -> str:
        return self.facts.words(f"worksheet.{name}", label=self.letters.label, rate=self.letters.rate, **values)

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
        step, quiet = self.first, 0
        while step <= last and len(rows) < most:
            coming = within(trace.updates, step - 1, last)
            if not is_small and quiet >= _QUIET and coming and coming[0] > step + 1 and len(rows) < most - 1:
                rows.append(Skip(step, coming[0] - 1))
                step = coming[0]
            rows.append(row := self._row(step))
            step, quiet = step + 1, 0 if row.mistake else quiet + 1
        return rows

    def _row(self, step: int) -> Row:
        trace, last = self.trace, len(self.trace.steps)
        point = trace.steps[step - 1].point if step <= last else (step - 1) % self.facts.count
        assert point is not None
        before, after = (
            trace.state(min(step - 1, last)),
            trace.after_update(step) if step <= last else trace.state(last),
        )
        total = canonical(weighted_sum(before.weights, trace.judge.points[point]))
        mistake = not trace.judge.verdict(before.weights, point).right
        return Row(step, point, before.weights, total, mistake, after.weights, after.q, step in trace.flips)

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self.table if isinstance(row, Row)]

    @cached_property
    def listed(self) -> list[int]:
        """All of a few points, or else those that the rows use."""
        count = self.facts.count
        return list(range(count)) if count <= HANDFUL else sorted({row.point for row in self.rows})

    @property
    def flips(self) -> bool:
        return self.settings.flip != "never"

    def rule(self) -> list[str]:
        facts, settings = self.facts, self.settings
        said = [self.say("classes", negative=facts.classes[0], positive=facts.classes[1])]
        if self.trace.scaling:
            said.append(self.say("scaled", first=self._scaled(0), second=self._scaled(1)))
        said += [self.say("sum", formula=facts.formula), self.say(f"zero_{settings.zero}")]
        if settings.rule == "rosenblatt":
            said.append(self.say("update", value=settings.learning_rate))
        else:
            said += [self.say("nudge", value=settings.learning_rate), *self._picks()]
        return said

    def tasks(self) -> list[str]:
        hint = [self.say("unscale")] * bool(self.facts.trace.scaling)
        return [self.say("fill"), self.say("draw"), *hint, self.say("think"), *self._rounding()]

    def _rounding(self) -> list[str]:
        return [self.say("rounded")] if self.digits else []

    def updates(self) -> list[str]:
        """Rosenblatt's rule, weight by weight."""
        if self.settings.rule != "rosenblatt":
            return []
        inputs = [f"·{name}" for name in self.facts.variables] + [""] * self.trace.has_bias
        push = f"{self.letters.rate}·{self.letters.label}"
        return [
            f"{weight} ← {weight} + {push}{tail}"
            for weight, tail in zip(self.facts.words.weights, inputs, strict=False)
        ]

    def _picks(self) -> list[str]:
        chosen = [self.trace.steps[row.step - 1].weight for row in self.rows if row.mistake]
        names = [self.facts.words.weights[index] for index in chosen if index is not None]
        return [self.say("picks", picks=", ".join(names))] if names else []

    def _scaled(self, axis: int) -> str:
        assert self.trace.scaling
        words, (centre, factor) = self.facts.words, (self.trace.scaling.centre[axis], self.trace.scaling.factor[axis])
        name = (words.symbols.x, words.symbols.y)[axis]
        if centre:
            name = f"({name} {'−' if centre > 0 else '+'} {words.number(centre.copy_abs())})"
        return f"{self.facts.variables[axis]} = {name}·{words.number(factor)}"

    def remarks(self) -> list[str]:
        """What the answers end with."""
        return [*self._rounding(), *self._conclusion()]

    def _conclusion(self) -> list[str]:
        trace, steps = self.trace, len(self.trace.steps)
        said = [self.say("confirms", step=steps)] * (self.rows[-1].step > steps)
        if not trace.result.q:
            names, weights = self.facts.words.weights[: 2 + trace.has_bias], self.facts.result
            values = [
                f"{name} {equals(self._printed(weight), weight)} {self.number(weight)}"
                for name, weight in zip(names, weights, strict=False)
            ]
            if self.rows[-1].step < steps:
                said.append(self.say("goes_on", step=self.rows[-1].step, last=steps))
            return [*said, self.say("solved", step=steps, weights=self.say("separator").join(values))]
        if is_separable(trace.dataset, bias=trace.has_bias):
            return [self.say("separable")]
        said.append(self.say("needs_bias" if self.facts.separable else "inseparable"))
        if found := cycle(trace):
            said.append(self.say("repeats" if found[0] else "repeats_start", first=found[0], last=found[1]))
        return said

    def number(self, value: Decimal) -> str:
        return self.facts.words.number(self._printed(value))

    def _printed(self, value: Decimal) -> Decimal:
        return canonical(short(value, self.digits) if self.digits else value)

    def can_be_followed(self) -> bool:
        """Are the numbers short, and do they lead a student who has only them to the run's own mistakes?"""
        if not self.digits:
            return all(len(row.total.as_tuple().digits) <= _LONGEST_SUM for row in self.rows)
        if self.settings.rule != "rosenblatt":
            return all(self._agrees(row, row.before) for row in self.rows)
        weights, judge = self._printed_start(), self.trace.judge
        for row in self.rows:
            if not self._agrees(row, weights):
                return False
            if row.mistake:
                rate, label = self.settings.learning_rate, judge.labels[row.point]
                weights = add_the_point(weights, self._inputs(row), label, rate, self.settings.bias, Random()).weights
            if row.flipped:
                weights = negated(weights)
        return True

    def _printed_start(self) -> Weights:
        a, b, c = map(self._printed, self.start.weights)
        return a, b, c

    def _inputs(self, row: Row) -> Point:
        x, y = map(self._printed, self.trace.judge.points[row.point])
        return x, y

    def _agrees(self, row: Row, weights: Weights) -> bool:
        return weighted_sum(weights, self._inputs(row)).compare(0) == row.total.compare(0)
