"""As w1 goes to 0, k and b blow up while the line turns upright."""

from dataclasses import dataclass
from decimal import Decimal

from perceptron.data.numbers import EXACT, ZERO, canonical
from perceptron.story.brief import Brief, Budget
from perceptron.story.figures import line_equation
from perceptron.story.timeline import Beat, Move, beat
from perceptron.story.words import Phrase
from perceptron.trace.neuron import Weights, weighted_sum

_SEARCHED = 200


@dataclass(frozen=True)
class Upright:
    """Weights in the data's own units, because k and b are."""

    slanted: Weights
    vertical: Weights

    def at(self, lean: float) -> Weights:
        """1 is the slanted line, 0 the vertical one, and −1 leans the other way."""
        share = Decimal(f"{lean:.3f}")
        pairs = zip(self.slanted, self.vertical, strict=True)
        a, b, c = (canonical(EXACT.fma(EXACT.subtract(old, new), share, new)) for old, new in pairs)
        return a, b, c


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    say = brief.words.phrase
    facts, origin = _example(brief)
    equation = line_equation(facts.vertical, brief.view, brief.words)
    watch = say("vertical.watch" if facts.vertical[2] else "vertical.watch_k")
    slope = [say("vertical.slope"), *([say("vertical.units")] if brief.trace.scaling else [])]
    how = [origin, *([say("vertical.follows")] if facts.slanted[2] != facts.vertical[2] else [])]
    return [
        beat("slope", slope, Move("slanted", facts)),
        beat("plan", how, Move("slanted", facts)),
        beat("shrink", [watch], Move("shrink", facts, 4.5)),
        beat("vertical", [say("vertical.upright", equation=equation)], Move("upright", facts)),
        beat("beyond", [say("vertical.beyond")], Move("beyond", facts, 3, hold=0.8)),
    ]


def _example(brief: Brief) -> tuple[Upright, Phrase]:
    trace, say = brief.trace, brief.words.phrase
    for step in filter(None, trace.verticals[:_SEARCHED]):
        before, after = trace.state(step - 1).weights, trace.moment(step).weights
        if before[1] and before[0] == after[0] and brief.shows(before) and brief.shows(after):
            return Upright(trace.in_data_units(before), trace.in_data_units(after)), say("vertical.own", step=step)
    origin = say("vertical.example" if trace.verticals else "vertical.made")
    for weights in (brief.best, brief.specimen):
        a, b, c = slanted = trace.in_data_units(weights)
        # The line turns about y = 0 if it stays in sight that way, and else about the plot's middle height.
        for height in (ZERO, brief.view.point((0, 0))[1]):
            vertical = a, ZERO, weighted_sum((ZERO, b, c), (ZERO, height))
            across, _, offset = brief.view.line(vertical)
            if a and b and abs(offset) < 0.9 * abs(across):
                return Upright(slanted, vertical), origin
    middle = weighted_sum((a, ZERO, ZERO), brief.view.point((0, 0)))
    return Upright(slanted, (a, ZERO, EXACT.minus(middle))), origin
