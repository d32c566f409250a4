"""The facts by which a caption is judged."""

from types import SimpleNamespace

import exact
from exact import fractions, sign, total


class Evidence:
    """A phrase at its step. Weights are fractions in the data's units, and every Q is counted again."""

    def __init__(self, brief, step, facts, values):
        self.brief, self.trace, self.data, self.settings = brief, brief.trace, brief.trace.dataset, brief.trace.settings
        # The landscape's moves wrap the moment of the run.
        facts = getattr(facts, "moment", facts)
        self.step, self.facts, self.says, self.n = step, facts, SimpleNamespace(**values), len(self.data.points)

    def real(self, weights):
        return exact.unscaled(weights, self.trace.scaling)

    def q(self, weights):
        return exact.q(weights, self.data)

    def at(self, step):
        moment = self.trace.steps[step - 1] if step else self.trace.start
        return self.real((moment.flip or moment).weights)

    moment = property(lambda s: s.trace.steps[s.step - 1] if s.step else s.trace.start)
    before = property(lambda s: s.at(s.step - 1))
    updated = property(lambda s: s.real(s.moment.weights))
    after = property(lambda s: s.at(s.step))
    best = property(lambda s: s.at(s.trace.result.step))
    separable = property(lambda s: not s.q(s.best) or exact.separable(s.data))
    flipped = property(lambda s: s.moment.flip and s.after == negative(s.updated))
    old_and_new_q = property(lambda s: (s.q(s.updated), s.q(s.after)))

    def names(self, value):
        return self.says.name == self.brief.words.names(self.data, self.data.classes)[value >= 0]

    def sides_in_view(self, weights):
        return [sign(total(weights, corner)) for corner in exact.corners(self.brief.view)]

    def misses(self, weights):
        return not {-1, 1} <= set(self.sides_in_view(weights))

    def sees(self, weights):
        """A line exactly along an edge of the plot may be called either in sight or out of it."""
        return not self.misses(weights) or self.sides_in_view(weights).count(0) == 2

    def on_line(self, weights):
        return sum(not total(weights, point) for point in self.data.points)

    def is_right(self, step):
        index = self.trace.steps[step - 1].point
        return (total(self.at(step - 1), self.data.points[index]) >= 0) == (self.data.labels[index] > 0)

    def is_lowest(self, q):
        # The file's own Qs are enough for the others: loading counts each again.
        return q == self.q(self.best) == min((one.flip or one).q for one in (self.trace.start, *self.trace.steps))

    def changes(self):
        """In the units trained on, as the weights panel has them."""
        old = fractions(self.trace.state(self.step - 1).weights)
        return [new - was for was, new in zip(old, fractions(self.moment.weights), strict=True)]

    def stretch(self):
        return range(self.step - self.says.count + 1, self.step + 1)

    def run(self):
        return self.brief.traces["ABCD".index(self.says.run)]


def negative(weights):
    return tuple(-weight for weight in weights)
