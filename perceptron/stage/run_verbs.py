"""The verbs that change the weights, and those that replay the steps of a run."""

from dataclasses import replace
from decimal import Decimal
from math import hypot

from perceptron.data.numbers import EXACT, ONE, ROUGH, canonical
from perceptron.drawing.shapes import ramp, smooth
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import SHORTEST, Easing, Motion, Verb, at_once, in_turn, motion, wait
from perceptron.story.geometry import even_share, passes_through_zero, visible_change
from perceptron.story.stops import stops_between, within
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, negated

FLIP_SECONDS = 0.9
_LEAP = 0.42


def turn(to: Weights, seconds: float = 1.2, *, place: Place | None = None, easing: Easing = smooth) -> Verb:
    """Along the straight blend of the weights, at an even visible speed. It ends at `place` in the run, if any."""

    def bind(stage: Stage, start: State) -> Motion:
        before, after = stage.facts.line(start.weights), stage.facts.line(to)
        through_zero = passes_through_zero(before, after)
        sizes = _sizes(stage, start.weights, to)

        def play(state: State, progress: float) -> State:
            if progress >= 1:
                return replace(state, weights=to, place=place, moving=False, faint=0)
            share, faint = easing(progress), 0.0
            if through_zero:
                faint = 1 - ramp(abs(sizes[0] * (1 - share) - sizes[1] * share), 0, 0.6)
            else:
                # The even share is one of lines of length 1, and the weights have other lengths.
                even = even_share(before, after, share)
                share = even * sizes[0] / (even * sizes[0] + (1 - even) * sizes[1] or 1)
            weights = blended(start.weights, to, share)
            return replace(state, weights=weights, place=place and state.place, moving=True, faint=faint)

        return motion(0 if start.weights == to else seconds, play)

    return bind


def _sizes(stage: Stage, *states: Weights) -> list[float]:
    """The lengths of weights as they act on the view, as shares of the longest."""
    terms = [stage.facts.terms(weights) for weights in states]
    largest = max(term.copy_abs() for three in terms for term in three) or ONE
    sizes = [hypot(*(float(ROUGH.divide(term, largest)) for term in three)) for three in terms]
    return [size / (max(sizes) or 1) for size in sizes]


def blended(before: Weights, after: Weights, share: float) -> Weights:
    amount = Decimal(f"{share:.9f}")
    pairs = zip(before, after, strict=True)
    # A weight that does not move keeps its digits, and gains no zeros.
    a, b, c = (old if old == new else canonical(EXACT.fma(EXACT.subtract(new, old), amount, old)) for old, new in pairs)
    return a, b, c


def flip(seconds: float = FLIP_SECONDS, *, place: Place | None = None) -> Verb:
    """Negates the weights. The sheet rocks about the line, and on the flat plane the sides swap."""

    def bind(stage: Stage, start: State) -> Motion:
        def play(state: State, progress: float) -> State:
            if progress >= 1:
                return replace(state, weights=negated(start.weights), flip=0, place=place)
            return replace(state, flip=progress)

        return motion(seconds, play)

    return bind


def go_to(trace: Trace, step: int) -> Verb:
    """Cuts to the state after this step and its flip."""
    return at_once(weights=trace.state(step).weights, place=Place(step), focus=None)


def sample(trace: Trace, step: int) -> Verb:
    """Begins a step, and looks at its point."""
    return at_once(place=Place(step, "sampled"), focus=trace.steps[step - 1].point)


def updated(trace: Trace, step: int) -> Place:
    return Place(step, "updated" if trace.moment(step).flip else "done")


def update(trace: Trace, step: int, seconds: float = 1.2, easing: Easing = smooth) -> Verb:
    """Turns to this step's weights, before any flip."""
    return turn(trace.moment(step).weights, seconds, place=updated(trace, step), easing=easing)


def flip_of(trace: Trace, step: int, seconds: float = FLIP_SECONDS) -> Verb:
    """This step's flip, if it has one."""
    return flip(seconds, place=Place(step)) if trace.moment(step).flip else wait(0)


def fast_forward(after: int, last: int, seconds: float, *, flips: int = 2) -> Verb:
    """From the state after one step to that after a later one, in about so long, spent where the line moves.

    Weights are never blended across a flip: so many flips are played as flips, and the picture cuts across the rest.
    """

    def bind(stage: Stage, start: State) -> Motion:
        trace, facts = stage.trace, stage.facts
        stops = stops_between(facts, after, last, max(1, round(seconds / _LEAP)))
        verbs, at, played = [at_once(focus=None)], after, 0
        for stop in stops:
            crossed = within(trace.flips, at, stop)
            if len(crossed) == 1 and played < flips:
                verbs += [_leap(stage, at, crossed[0], _LEAP), flip_of(trace, crossed[0])]
                at, played, crossed = crossed[0], played + 1, []
            if crossed:
                verbs += [go_to(trace, stop), wait(_LEAP)]
            elif stop > at:
                change = visible_change(facts.line(trace.state(at).weights), facts.line(trace.state(stop).weights))
                usual = min(1.2, seconds / len(stops))
                verbs.append(_leap(stage, at, stop, max(SHORTEST, usual * (0.7 + min(0.6, change)))))
            at = stop
        return in_turn(*verbs, go_to(trace, last))(stage, start)

    return bind


def _leap(stage: Stage, origin: int, step: int, seconds: float) -> Verb:
    """A lone update is shown as its own step. Across several, the picture counts as the last state that it passed."""
    trace = stage.trace
    between = within(trace.updates, origin, step)
    begin = at_once(place=Place(between[0], "sampled")) if len(between) == 1 else wait(0)
    return in_turn(begin, update(trace, step, seconds))
