"""The end of the `lift` scene: Rosenblatt's rule runs on the lifted points, seen from above, and this time stops."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import numpy as np

from perceptron.data.numbers import EXACT, ROUGH, ZERO, canonical
from perceptron.drawing.shapes import ramp, smooth
from perceptron.learning.lifted_run import NO_WEIGHTS
from perceptron.learning.lifting import FourWeights, Lift
from perceptron.stage.parts.learner import Misses, Progress
from perceptron.stage.parts.lifting import CurvedSides, FourDials, Lifting
from perceptron.stage.parts.points import Ring
from perceptron.stage.parts.raised import Formula
from perceptron.stage.shots import THINK, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, at_once, change, hide, in_turn, motion, put, show, together, tween
from perceptron.story.conics import total_of
from perceptron.story.figures import short
from perceptron.storyboards.lesson import close_ring, speaker
from perceptron.storyboards.lift_views import Views

_SLOW, _MOST_LEAPS = 2, 12


def learning(stage: Stage, found: Lift, views: Views) -> Iterator[Shot]:
    say, updates = speaker(stage, "lift"), stage.facts.lifted_run
    count, align = len(updates), 0 if stage.layout.name == "wide" else 0.5
    fade = change(CurvedSides, 1.6, opacity=0), change(Lifting, 1.6, curved=0), change(FourDials, 1.6, turns=(0,) * 4)
    zeros = change(FourDials, 0.5, values=_values(stage, NO_WEIGHTS), valued=1)
    counted = show(Misses(indices=frozenset(range(stage.facts.count))), Progress(box=views.rows[1], align=align))
    yield Shot("lift.reset", say("reset"), hide(Formula, tag="1"), together(*fade), zeros, counted, think=THINK)

    def ringed(order: int, seconds: float) -> Verb:
        look = in_turn(at_once(focus=updates[order - 1].point), close_ring())
        return in_turn(look, _leap(found, order - 1, order, seconds), hide(Ring, seconds=0.2), at_once(focus=None))

    slow = min(_SLOW, count - 1)
    stops = np.unique(np.linspace(slow, count - 1, _MOST_LEAPS + 1).round().astype(int)).tolist()
    leaps = [_leap(found, first, last, 0.55) for first, last in pairwise(stops)]
    yield Shot("lift.learn", say("learn"), *(ringed(order, 1.2) for order in range(1, slow + 1)), *leaps)
    # A deck would stop twice on the same picture.
    yield Shot("lift.last", say("last"), ringed(count, 2), quick=stage.deck)
    said = [say("learned", updates=count), say("moral")]
    yield Shot("lift.learned", said, _point_by_point(stage), change(FourDials, 1, lit=1), rest=1)


def _point_by_point(stage: Stage) -> Verb:
    """The ring goes round a few of the points once more, and ticks each."""
    visits = []
    for index in range(0, stage.facts.count, -(-stage.facts.count // 4)):
        visits += [at_once(focus=index), close_ring(0.4), change(Ring, 0.4, ticked=1)]
    return in_turn(*visits, hide(Ring), at_once(focus=None))


def _values(stage: Stage, weights: FourWeights) -> tuple[str, ...]:
    return tuple(stage.words.about(canonical(short(weight, 4)), weight) for weight in weights)


def _leap(found: Lift, first: int, last: int, seconds: float) -> Verb:
    """From the weights after so many updates to later ones. The curve, the marks and the dials all follow the blend."""

    def bind(stage: Stage, start: State) -> Motion:
        facts, data = stage.facts, stage.trace.dataset
        states = [NO_WEIGHTS, *(update.weights for update in facts.lifted_run)]
        largest = max(weight.copy_abs() for weights in states for weight in weights)
        # Sums are linear in the weights, so a blend's sums are the blend of its two ends' exact ones.
        before, after = (np.array(found.sums(data, states[end]), float) * facts.labels for end in (first, last))

        def play(state: State, progress: float) -> State:
            share, shown = smooth(progress), ramp(progress, 0, 0.6) if not first else 1
            weights = states[last] if progress >= 1 else tween(states[first], states[last], share)
            wrong = np.flatnonzero(before * (1 - share) + after * share <= 0)
            total, dials = total_of(found, weights, facts.view), state.part(FourDials)
            turns = tuple(0.8 * float(ROUGH.divide(weight, largest)) for weight in weights)
            values = _values(stage, weights if progress >= 1 else _rounded(weights, largest))
            lifting = state.part(Lifting)
            parts = (
                CurvedSides(total=total, opacity=shown),
                replace(lifting, lifted=lifting.lifted._replace(total=total), curved=shown),
                replace(dials, turns=turns, values=values),
                Misses(indices=frozenset(wrong.tolist())),
                replace(state.part(Progress), updates=last if progress >= 1 else first + 1),
            )
            return put(*parts)(stage, state).play(state, 1)

        return motion(seconds, play)

    return bind


def _rounded(weights: FourWeights, largest: Decimal) -> FourWeights:
    unit = EXACT.scaleb(Decimal(1), min(0, largest.adjusted() - 1))
    a, b, c, bias = (EXACT.add(EXACT.quantize(weight, unit), ZERO) for weight in weights)
    return a, b, c, bias
