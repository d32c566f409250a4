"""Where the sum is 0 there is a line. Each weight moves it, and Q counts its mistakes."""

from dataclasses import dataclass
from decimal import Decimal

from perceptron.data.numbers import EXACT, ONE, ZERO, canonical
from perceptron.story.brief import Brief, Budget, changed
from perceptron.story.geometry import Spot, crossing
from perceptron.story.timeline import Beat, Move, beat
from perceptron.trace.neuron import Weights


@dataclass(frozen=True)
class Sway:
    """Weights, one of which swings to either side by `reach`."""

    weights: Weights
    index: int = 0
    reach: Decimal = ZERO

    def at(self, swing: float) -> Weights:
        """The weights for a swing from −1 to 1."""
        unit = EXACT.scaleb(ONE, self.reach.adjusted() - 2)
        change = canonical(EXACT.quantize(EXACT.multiply(self.reach, Decimal(f"{swing:.4f}")), unit))
        return changed(self.weights, self.index, lambda weight: EXACT.add(weight, change))


def pivot(brief: Brief, sway: Sway) -> Spot | None:
    """The spot that the line turns about, if it is inside the plot."""
    spot = crossing(brief.line(sway.weights), brief.line(sway.at(1)))
    return spot if spot and max(map(abs, spot)) < 0.99 else None


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    say, weights = brief.words.phrase, brief.specimen
    still = Sway(weights)
    sways = [Sway(weights, index, brief.sway(weights, index)) for index in range(3)]
    pivots = [pivot(brief, sway) for sway in sways[:2]]
    # With no bias, both weights turn the line about the origin.
    keys = "line.w0", "line.w1" if weights[2] and all(pivots) else "line.w1_too", "line.w2"
    return [
        beat("ask", [say("line.ask")], Move("ask", still, 2.6)),
        beat("zero", [say("line.zero")], Move("zero", still, 1.4, hold=1)),
        beat("sides", [say("line.sides", name=brief.classes[1])], Move("sides", still)),
        *(beat(f"w{s.index}", [say(keys[s.index])], Move("sway", s, 3, hold=0.2)) for s in sways),
        beat("q", [say("line.q", q=brief.trace.judge.q(weights))], Move("count", still, 2.2, hold=1.5)),
    ]
