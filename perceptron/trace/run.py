"""What a run was, and all that follows from it. `Trace` adds saving and printing."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from perceptron.data.dataset import Dataset, Label, Point
from perceptron.data.numbers import EXACT, ONE, ZERO
from perceptron.trace.judge import Judge, LoopJudge, Verdict, judge_for, verdicts_seen
from perceptron.trace.neuron import ANSWER_ON_LINE, Weights, is_vertical, weighted_sum
from perceptron.trace.parts import Convention, Ending, Loop, Result, Scaling, Settings, Start, State, Step
from perceptron.trace.rules import is_gradient


def best_of(start: Start, steps: Sequence[Step], scaling: Scaling | None) -> Result:
    """The earliest state with the lowest Q."""
    moments: list[Start | Step] = [start, *steps]
    errors = [(moment.flip or moment).q for moment in moments]
    step = errors.index(min(errors))
    return _as_result(moments[step], step, scaling)


def last_of(start: Start, steps: Sequence[Step], scaling: Scaling | None) -> Result:
    return _as_result(steps[-1] if steps else start, len(steps), scaling)


def _as_result(moment: Start | Step, step: int, scaling: Scaling | None) -> Result:
    state = moment.flip or moment
    return Result(scaling.undo(state.weights) if scaling else state.weights, state.q, step)


class Run(Struct, frozen=True, dict=True):
    """Steps are numbered from 1, and 0 is the start. A recorded loop has `loop` in place of `settings`."""

    dataset: Dataset
    settings: Settings | None
    scaling: Scaling | None
    start: Start
    steps: tuple[Step, ...]
    result: Result
    ending: Ending
    loop: Loop | None = None
    name: str | None = None

    def moment(self, step: int) -> Start | Step:
        return self.steps[step - 1] if step else self.start

    def after_update(self, step: int) -> State:
        moment = self.moment(step)
        return State(moment.weights, moment.q)

    def state(self, step: int) -> State:
        """The state after this step and its flip."""
        return self.moment(step).flip or self.after_update(step)

    def in_data_units(self, weights: Weights) -> Weights:
        return self.scaling.undo(weights) if self.scaling else weights

    def as_input(self, point: Point) -> Point:
        return self.scaling.apply(point) if self.scaling else point

    def verdict(self, step: int) -> Verdict | None:
        """What the run made of this step's point, before the update. None if it looked at no one point."""
        moment = self.moment(step)
        if isinstance(moment, Start) or moment.point is None:
            return None
        before = self.state(step - 1).weights
        return self.judge.verdict(before, moment.point, passed=moment.weights == before)

    def loss(self, step: int) -> float | None:
        return self.moment(step).loss

    def epoch(self, step: int) -> int | None:
        """The pass that this step belongs to, from 1; the start is in epoch 0. None unless the run is cyclic."""
        if not self.is_cyclic:
            return None
        return (step - 1) // len(self.dataset.points) + 1

    def passes(self, step: int) -> float:
        """How many passes over the data the steps up to this one add up to. A step with no point is a whole one."""
        return self._points_looked_at[step] / len(self.dataset.points)

    def classify(self, point: Point) -> Label:
        """The result's answer for a point in the data's units."""
        weights, inputs = self.state(self.result.step).weights, self.as_input(point)
        if side := self.judge.side(weights, inputs):
            return 1 if side > 0 else -1
        if self.zero != "observed":
            return ANSWER_ON_LINE[self.zero] or -1
        return self._answers_on_last_line.get(inputs, self._usual_answer_on_line)

    @property
    def zero(self) -> Convention:
        if self.settings:
            return self.settings.zero
        return self.loop.zero if self.loop else "positive"

    @property
    def is_gradient(self) -> bool:
        return self.settings is not None and is_gradient(self.settings.rule)

    @property
    def is_textbook(self) -> bool:
        return self.settings is not None and self.settings.textbook

    @cached_property
    def is_cyclic(self) -> bool:
        """Does the run take the points in the order of the file? A recorded loop must show one whole pass."""
        if self.settings:
            return self.settings.order == "cyclic" and not self.is_gradient
        count = len(self.dataset.points)
        return len(self.steps) >= count and all(step.point == index % count for index, step in enumerate(self.steps))

    @cached_property
    def has_bias(self) -> bool:
        """A recorded loop has none if its weights move and its bias is always 0."""
        if self.settings:
            return self.settings.bias
        return not self.updates or any(self.moment(step).weights[2] for step in (0, *self.updates))

    @cached_property
    def best(self) -> Result:
        """The earliest state with the lowest Q, with its weights in the data's units."""
        return best_of(self.start, self.steps, self.scaling)

    @cached_property
    def judge(self) -> Judge:
        """The judge of weights in the units that are trained on."""
        if not self.loop:
            return judge_for(self.dataset, self.scaling, self.zero)
        seen = verdicts_seen(self.start.weights, ((step.point, step.weights) for step in self.steps))
        return LoopJudge(self.dataset, self.scaling, self.loop, seen)

    @cached_property
    def updates(self) -> list[int]:
        """The steps on which the weights changed."""
        found, weights = [], self.state(0).weights
        for number, step in enumerate(self.steps, 1):
            if step.flip or step.weights != weights:
                found.append(number)
                weights = (step.flip or step).weights
        return found

    @cached_property
    def flips(self) -> list[int]:
        return [step for step in (0, *self.updates) if self.moment(step).flip]

    @cached_property
    def verticals(self) -> list[int]:
        """The steps on which the line became vertical."""
        upright = [step for step in (0, *self.updates) if is_vertical(self.moment(step).weights)]
        return [step for step in upright if not step or not is_vertical(self.state(step - 1).weights)]

    @cached_property
    def backward_step(self) -> int | None:
        """The first step on which a recorded loop moved the sampled point's sum away from its label."""
        if self.settings:
            return None
        for number in self.updates:
            step = self.steps[number - 1]
            if step.point is None:
                continue
            point, label = self.judge.points[step.point], self.judge.labels[step.point]
            if _is_backward(self.state(number - 1).weights, step.weights, point, label):
                return number
        return None

    @cached_property
    def _points_looked_at(self) -> list[int]:
        count = len(self.dataset.points)
        return list(accumulate((count if step.point is None else 1 for step in self.steps), initial=0))

    @cached_property
    def _answers_on_last_line(self) -> dict[Point, Label]:
        """The answers that Q implies for the data's own points on the result's line."""
        judge, weights = self.judge, self.state(self.result.step).weights
        rows = zip(judge.points, judge.labels, judge.mistakes(weights).tolist(), strict=True)
        return {point: _implied(label, not wrong) for point, label, wrong in rows if not judge.side(weights, point)}

    @cached_property
    def _usual_answer_on_line(self) -> Label:
        """−1 if the loop was ever seen to withhold +1 from a sum of exactly 0."""
        judge = self.judge
        answers = set(self._answers_on_last_line.values())
        for number, step in enumerate(self.steps):
            before = self.state(number).weights
            if step.point is not None and not weighted_sum(before, judge.points[step.point]):
                answers.add(_implied(judge.labels[step.point], step.weights == before))
        return -1 if -1 in answers else 1


def _implied(label: Label, right: bool) -> Label:
    return 1 if (label > 0) == right else -1


def _is_backward(before: Weights, after: Weights, point: Point, label: Label) -> bool:
    old, new = (EXACT.multiply(label, weighted_sum(weights, point)) for weights in (before, after))
    # The delta rule rightly draws a sum of 3 back toward the label 1.
    if new >= old or EXACT.add(old, new) >= 2:
        return False
    inputs = (EXACT.multiply(label, value) for value in (*point, ONE))
    return not all(map(_may_be_decay, before, after, inputs))


def _may_be_decay(old: Decimal, new: Decimal, signed_input: Decimal) -> bool:
    """Weight decay moves a weight toward 0, and a sound update moves it the way of label × input."""
    shrinks = min(old, ZERO) <= new <= max(old, ZERO)
    return shrinks or EXACT.multiply(EXACT.subtract(new, old), signed_input) > 0
