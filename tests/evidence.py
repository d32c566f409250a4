"""The facts by which a caption is judged."""

from types import SimpleNamespace

import exact
from exact import fractions, sign, total


class Evidence:
    """A phrase, with the states in which its beat begins and ends. `says` has the phrase's values.

    Weights here are fractions in the data's units, and every Q is counted again. `shown` is the last picture's weights.
    """

    def __init__(self, stage, start, end, phrase):
        self.stage, self.facts, self.start, self.end = stage, stage.facts, start, end
        self.trace, self.data, self.settings = stage.trace, stage.trace.dataset, stage.trace.settings
        self.says, self.n = SimpleNamespace(**phrase.values), len(self.data.points)
        self.step, self.phase = end.place or (None, None)

    def real(self, weights):
        return exact.unscaled(weights, self.trace.scaling)

    def at(self, step):
        """After a step and its flip."""
        return self.real(self.trace.state(step).weights)

    def side(self, weights, index):
        """A loop's floats cannot tell a tiny sum from 0."""
        value = total(weights, self.data.points[index])
        is_tiny = self.trace.loop and self.trace.loop.sum_type and abs(value) < 1e-14 * sum(map(abs, weights))
        return 0 if is_tiny else sign(value)

    def is_wrong(self, weights, index):
        side, zero = self.side(weights, index), self.trace.zero
        if side or zero != "observed":
            return (side or {"positive": 1, "negative": -1, "mistake": 0}[zero]) != self.data.labels[index]
        steps = enumerate(self.trace.steps)
        seen = [self.at(n + 1) != weights for n, step in steps if step.point == index and self.at(n) == weights]
        return seen[-1] if seen else not any(weights)

    def mistakes(self, weights):
        return [self.is_wrong(weights, index) for index in range(self.n)]

    def q(self, weights):
        return sum(self.mistakes(weights))

    shown = property(lambda s: s.real(s.end.facing))
    moment = property(lambda s: s.trace.moment(s.step))
    before = property(lambda s: s.at(s.step - 1))
    updated = property(lambda s: s.real(s.moment.weights))
    after = property(lambda s: s.at(s.step))
    result = property(lambda s: s.at(s.trace.result.step))
    separable = property(lambda s: (not s.q(s.result) and not s.on_line(s.result)) or exact.separable(s.data))

    def names(self, value):
        """Is the class that the phrase names that of this sum or label?"""
        return self.says.name == self.facts.classes[value > 0]

    def sides_in_view(self, weights):
        return [sign(total(weights, corner)) for corner in exact.corners(self.facts.view)]

    def misses(self, weights):
        return not {-1, 1} <= set(self.sides_in_view(weights))

    def sees(self, weights):
        """A line exactly along an edge of the plot may be called either in sight or out of it."""
        return not self.misses(weights) or self.sides_in_view(weights).count(0) == 2

    def on_line(self, weights):
        return sum(not self.side(weights, index) for index in range(self.n))

    def changes(self):
        """Of the step's update, in the units trained on."""
        old = fractions(self.trace.state(self.step - 1).weights)
        return [new - was for was, new in zip(old, fractions(self.moment.weights), strict=True)]


def negative(weights):
    return tuple(-weight for weight in weights)


def has_line(weights):
    return bool(weights[0] or weights[1])


def is_shown_as(text, true, within=0.011):
    """A number that is not the true one must carry ≈, and be near it."""
    value = exact.number(text.removeprefix("≈"))
    return abs(value - true) <= within * abs(true) if text.startswith("≈") else value == true
