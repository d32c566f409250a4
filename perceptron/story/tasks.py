"""What a worksheet says: its rule, its three tasks, and their answers."""

from functools import cached_property
from itertools import groupby
from typing import Literal

from perceptron.learning.cycle import cycle
from perceptron.learning.defaults import HANDFUL
from perceptron.learning.separability import is_separable
from perceptron.story.demands import crosswise, demand
from perceptron.story.exercise import Exercise, Row, Skip
from perceptron.story.gates import gate_name
from perceptron.story.geometry import Spot, height
from perceptron.trace.equation import equation
from perceptron.trace.neuron import Weights, has_line, weighted_sum

Case = Literal["solved", "unfinished", "needs_bias", "inseparable"]

_MOST_LINES = 3
# From the middle of the points, in halves of their range: a near line, one worth drawing, and the furthest.
_NEAR, _FAR, _LOST = 2.2, 3.3, 7


class Tasks:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.say = exercise, exercise.say
        self.facts, self.trace = exercise.facts, exercise.trace

    @cached_property
    def case(self) -> Case:
        if not self.trace.result.q:
            return "solved"
        if is_separable(self.trace.dataset, bias=self.trace.has_bias):
            return "unfinished"
        return "needs_bias" if self.facts.separable else "inseparable"

    @cached_property
    def lines(self) -> list[Row]:
        """The rows whose lines are to be drawn: the first, the middle and the last of those that pass near the points.

        A line is asked for at its last row, so that the task does not tell which steps are mistakes.
        """
        rows: dict[str, Row] = {}
        for weights, stretch in groupby(self.exercise.rows, key=lambda row: row.after):
            if has_line(weights) and (self.facts.shows(weights) or not self.facts.view.fixed):
                rows.setdefault(self.equation(weights), list(stretch)[-1])
        away = {row: self._nearest(row.after)[0] for row in rows.values()}
        near = [row for row in away if away[row] <= _NEAR]
        if len(near) >= _MOST_LINES:
            return [near[0], near[len(near) // 2], near[-1]]
        nearest = sorted(away, key=away.__getitem__)[:_MOST_LINES]
        return sorted(
            [row for row in nearest if away[row] <= _FAR] or [row for row in nearest[:1] if away[row] <= _LOST]
        )

    def _nearest(self, weights: Weights) -> tuple[float, list[Spot]]:
        """How far the line is from the middle of the points, in halves of their range, and a stretch of it there."""
        spots, line = self.facts.view.spots.clip(-1, 1), self.facts.line(weights)
        (u, v), (across, up) = ((spots.min(axis=0) + spots.max(axis=0)) / 2).tolist(), self.facts.extent
        normal = complex(line[0] * across / 2, line[1] * up / 2)
        size = abs(normal) or 1e-12
        away = height(line, (u, v)) / size
        ends = [normal / size * complex(-away, along) for along in (-0.5, 0.5)]
        return abs(away), [(u + end.real * across / 2, v + end.imag * up / 2) for end in ends]

    @property
    def spots(self) -> list[Spot]:
        """Two on each line that is to be drawn, for the grid to hold."""
        return [spot for row in self.lines for spot in self._nearest(row.after)[1]]

    @property
    def title(self) -> str:
        gate = gate_name(self.trace.dataset)
        return self.say("gate_title", gate=gate) if gate else self.say("title")

    def rule(self) -> list[str]:
        facts, settings = self.facts, self.exercise.settings
        said = [self.say("classes", negative=facts.classes[0], positive=facts.classes[1])]
        if self.trace.scaling and facts.features != (facts.words.symbols.x, facts.words.symbols.y):
            said.append(self.say("columns", first=facts.features[0], second=facts.features[1]))
        if self.trace.scaling:
            said.append(self.say("scaled", first=self._scaled(0), second=self._scaled(1)))
            said.append(self.say("centred" if self.trace.has_bias else "uncentred"))
        said += [self.say("sum", formula=facts.formula), self.say(f"zero_{settings.zero}")]
        return [*said, self.say("update" if settings.rule == "rosenblatt" else "nudge", value=settings.learning_rate)]

    def _scaled(self, axis: int) -> str:
        assert self.trace.scaling
        words, (centre, factor) = self.facts.words, (self.trace.scaling.centre[axis], self.trace.scaling.factor[axis])
        name = (words.symbols.x, words.symbols.y)[axis]
        if centre:
            name = f"({name} {'−' if centre > 0 else '+'} {words.number(centre.copy_abs())})"
        return _unbroken(f"{self.facts.variables[axis]} = {name}·{words.number(factor)}")

    def updates(self) -> list[str]:
        """Rosenblatt's rule, weight by weight."""
        letters = self.exercise.letters
        if self.exercise.settings.rule != "rosenblatt":
            return []
        inputs = [f"·{name}" for name in self.facts.variables] + [""] * self.trace.has_bias
        pairs = zip(self.facts.words.weights, inputs, strict=False)
        return [f"{weight} ← {weight} + {letters.rate}·{letters.label}{tail}" for weight, tail in pairs]

    def fill(self) -> list[str]:
        exercise = self.exercise
        said = [self.say("fill")]
        if exercise.goes_on:
            said.append(self.say("stops_early", step=exercise.rows[-1].step))
        if any(isinstance(row, Skip) for row in exercise.table):
            said.append(self.say("skips", total=self.facts.count))
        said += [self.say("rounded")] * exercise.is_rounded + self._picks()
        if exercise.flips:
            said.append(self.say(f"flip_{exercise.settings.flip}"))
        return said

    def _picks(self) -> list[str]:
        chosen = [self.trace.steps[row.step - 1].weight for row in self.exercise.rows if row.mistake]
        names = [self.facts.words.weights[index] for index in chosen if index is not None]
        return [self.say("picks", picks=", ".join(names))] if names else []

    def draw(self) -> list[str]:
        if not self.lines:
            return [self.say("draw_any")]
        *others, last = (self.facts.words.format_field(row.step, "") for row in self.lines)
        line = _unbroken(f"{self.facts.formula} = 0")
        if others:
            return [self.say("draw", line=line, steps=", ".join(others), last=last)]
        return [self.say("draw_one", line=line, last=last)]

    def think(self) -> list[str]:
        hint = [self.say("by_eye")] * (self.facts.count > HANDFUL)
        if self.case != "solved":
            return [self.say("think"), *hint]
        if not self.exercise.goes_on:
            return [self.say("check"), *hint]
        given = self.say("given", step=len(self.trace.steps), weights=self.named(self.exercise.result))
        return [given, self.say("check_given"), *hint]

    def named(self, weights: Weights) -> str:
        pairs = zip(self.facts.words.weights[: 2 + self.trace.has_bias], weights, strict=False)
        return self.say("separator").join(_unbroken(f"{name} = {self.exercise.number(value)}") for name, value in pairs)

    def equation(self, weights: Weights) -> str:
        """In the units of the grid."""
        spell, names = self.facts.words.number, self.facts.variables
        return equation(weights, spell=spell, enough=lambda k, b: True, names=names, fewest=3) or ""

    def remarks(self) -> list[str]:
        """Under the filled table."""
        steps, said = len(self.trace.steps), []
        if self.exercise.rows[-1].step > steps:
            said.append(self.say("confirms", step=steps))
        return said + [self.say("rounded_answers")] * self.exercise.is_rounded

    def answer(self) -> list[str]:
        """To the last task."""
        if self.case == "solved":
            return [*self._check(), self.say("so_stops")]
        if self.case == "unfinished":
            return [self.say("hulls"), self.say("separable")]
        said = [self.say("needs_bias")] if self.case == "needs_bias" else self._impossible()
        found = cycle(self.trace)
        if found and found[1] <= self.exercise.rows[-1].step:
            said.append(self.say("repeats" if found[0] else "repeats_start", first=found[0], last=found[1]))
        return said

    def _check(self) -> list[str]:
        exercise = self.exercise
        said = [self.say("solved", weights=self.named(exercise.result))]
        if self.facts.count > HANDFUL:
            return said
        sums = {index: weighted_sum(exercise.result, exercise.inputs(index)) for index in exercise.named}
        listed = (_unbroken(f"#{index + 1}: {exercise.number(total)}") for index, total in sums.items())
        return [*said, self.say("sums", sums=self.say("separator").join(listed))]

    def _impossible(self) -> list[str]:
        said = [self.say("inseparable"), self.say("hulls"), self.say("hulls_meet")]
        if not (found := crosswise(self.facts)):
            return said
        for name, (first, second) in zip(("algebra", "algebra_other"), found, strict=True):
            one, other, both = (_unbroken(demand(self.facts, *some)) for some in ([first], [second], [first, second]))
            said.append(self.say(name, first=first + 1, second=second + 1, one=one, other=other, both=both))
        return said


def _unbroken(text: str) -> str:
    return text.replace(" ", "\u00a0")
