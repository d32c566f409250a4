"""The end of the `lift` scene: Rosenblatt's rule runs on the lifted points, seen from above, and this time stops."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import numpy as np

from perceptron.data.numbers import ONE, ROUGH, ZERO
from perceptron.drawing.shapes import ramp, smooth
from perceptron.learning.lifted_run import NO_WEIGHTS
from perceptron.learning.lifting import Lift
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.learner import FourDials, Misses, Passed, Progress, Zeros
from perceptron.stage.parts.lifting import CurvedSides, Lifting, ThreeAxes
from perceptron.stage.parts.points import Points, Ring
from perceptron.stage.parts.raised import Formula
from perceptron.stage.shots import THINK, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import (
    Motion,
    Verb,
    after,
    at_once,
    change,
    hide,
    in_turn,
    motion,
    move_camera,
    put,
    show,
    together,
    tween,
    wait,
)
from perceptron.story.conics import Quadric, lifted, total_of
from perceptron.storyboards.lecturing import stated
from perceptron.storyboards.lesson import close_ring, speaker
from perceptron.storyboards.lift_formulas import (
    dial_values,
    factor_scale,
    factored,
    from_dials,
    is_two_lines,
    rolling_values,
    third_input,
    written,
)
from perceptron.storyboards.lift_views import Views, views_for
from perceptron.trace.neuron import Weights

_SLOW, _MOST_LEAPS = 2, 7


def let_down(views: Views, total: Quadric) -> Verb:
    """The points and the cut sink to the floor, which takes the colours of the two sides."""
    sinking = change(Lifting, 1.5, risen=0), change(ThreeAxes, 1.5, grown=0), after(0.5, move_camera(views.lowered, 1))
    shading = change(Lifting, 0.5, bent=0), show(CurvedSides(total=total), seconds=0.5)
    floor = change(Floor, 0.3, opacity=1), change(Grid, 0.3, opacity=1)
    return in_turn(together(change(Lifting, 0.3, sheet=0), *floor), together(*sinking), together(*shading))


def from_above(views: Views) -> Verb:
    overhead = together(move_camera(views.overhead, 1.6), hide(ThreeAxes), after(1.2, show(Axes())))
    return in_turn(overhead, put(Points(lifelike=True)))


def learning(stage: Stage, found: Lift, views: Views) -> Iterator[Shot]:
    say, updates = speaker(stage, "lift"), stage.facts.lifted_run
    count, learned = len(updates), found._replace(weights=updates[-1].weights)
    fade = change(CurvedSides, 1.2, opacity=0), change(Lifting, 1.2, curved=0), change(FourDials, 1.2, turns=(0,) * 4)
    zeros = change(FourDials, 0.5, values=dial_values(stage, NO_WEIGHTS), valued=1)
    counted = show(Misses(indices=frozenset(range(stage.facts.count))), Progress(box=views.rows[1]))
    cleared = together(*fade, hide(Formula, tag="1"), move_camera(views.whole, 1.6))
    yield Shot("lift.reset", say("reset"), cleared, together(zeros, counted), think=THINK)

    def ringed(order: int, seconds: float, looking: float = 0.3) -> Verb:
        ring = together(at_once(focus=updates[order - 1].point), close_ring(looking))
        look = together(ring, after(looking - 0.3, change(Progress, 0.3, counted=0)))
        landed = together(hide(Ring, seconds=0.3), change(Progress, 0.2, counted=1))
        return in_turn(look, _leap(found, order - 1, order, seconds), landed, at_once(focus=None))

    slow = min(_SLOW, count - 1)
    stops = np.unique(np.linspace(slow, count - 1, _MOST_LEAPS + 1).round().astype(int)).tolist()
    leaps = [_leap(found, first, last, 0.45) for first, last in pairwise(stops)]
    sweep = in_turn(change(Progress, 0.15, counted=0), *leaps, change(Progress, 0.15, counted=1))
    first_few = (ringed(order, 0.7) for order in range(1, slow + 1))
    yield Shot("lift.learn", say("learn"), *first_few, sweep, rest=0.2)
    is_on_cut = count > 1 and not found.sums(stage.trace.dataset, updates[-2].weights)[updates[-1].point]
    last = together(move_camera(views.overhead, 1.2), ringed(count, 2.6, 1.1))
    # A deck would stop twice on the same picture.
    yield Shot("lift.last", [*[say("on_cut")] * is_on_cut, say("last")], last, rest=0, quick=stage.deck)
    said, lit = say("learned", updates=count), change(FourDials, 1, lit=1)
    ticks = in_turn(put(Passed(ticked=0)), change(Passed, 1.6, easing=ramp, ticked=1))
    if is_two_lines(learned):
        yield Shot("lift.learned", said, ticks, rest=0.7)
        yield from _two_lines(stage, learned, views)
    else:
        yield Shot("lift.learned", [said, say("moral")], together(ticks, lit), rest=1)


def _two_lines(stage: Stage, learned: Lift, views: Views) -> Iterator[Shot]:
    """A cut that comes down as a cross looks like the work of two neurons, so it is lifted once more."""
    say, shape = speaker(stage, "lift"), lifted(learned, stage.facts.view)
    summed = from_dials(stage, views, learned.weights, third_input(stage, learned), 2)
    product = written(views, factored(stage, learned.weights), 3)
    yield Shot("lift.why-two", say("why_two"), together(hide(Progress, seconds=0.3), summed), think=THINK, rest=0)
    a, b, c, _ = learned.weights
    names = stage.words.symbols.x, stage.words.symbols.y
    zeros = (f"{name} {stated(stage, ROUGH.divide(-top, c))}" for name, top in zip(names, (b, a), strict=True))
    # With a number before the brackets there would be too many to read.
    notes = tuple(zeros) if factor_scale(learned.weights).copy_abs() == ONE else ()
    lines = put(Zeros(spot=shape.total.centre, notes=notes)), change(Zeros, 2, easing=ramp, drawn=1)
    dimmed = change(FourDials, 0.4, opacity=0.25)
    yield Shot("lift.factors", say("factors"), together(product, dimmed), *lines, rest=0.8)

    own = views_for(stage, shape)
    flat = change(Lifting, 0, lifted=shape, tall=own.tall), hide(Points, seconds=0)
    tilt = together(hide(Axes, Passed, Zeros, seconds=0.3), move_camera(own.beside, 1.6), hide(CurvedSides, seconds=1))
    rise = after(0.6, change(Lifting, 1.6, risen=1, bent=0.3, sheet=1))
    yield Shot("lift.one-sheet", say("one_sheet"), *flat, together(tilt, rise), rest=0.8)

    sinking = change(Lifting, 1.2, risen=0, bent=0, sheet=0), after(0.7, show(CurvedSides(total=shape.total)))
    ticked = together(show(Passed()), change(FourDials, 0.5, lit=1, opacity=1))
    yield Shot("lift.moral", say("moral"), together(*sinking, after(0.4, from_above(views))), ticked)


def straighten(line: Weights) -> Verb:
    """From the lifted run's last cut to a line of the plain neuron, as the third dial goes to 0."""

    def bind(stage: Stage, start: State) -> Motion:
        found, facts = stage.facts.lift, stage.facts
        a, b, bias = stage.trace.in_data_units(line)
        if not found or not start.find(Misses) or not (a or b):
            return wait(0)(stage, start)
        old, dials = facts.lifted_run[-1].weights, start.part(FourDials)
        scale = ROUGH.divide(max(map(Decimal.copy_abs, old)), max(map(Decimal.copy_abs, (a, b, bias))))
        new = ROUGH.multiply(a, scale), ROUGH.multiply(b, scale), ZERO, ROUGH.multiply(bias, scale)
        unit = max(map(abs, dials.turns)) / float(max(map(Decimal.copy_abs, old)))

        def play(state: State, progress: float) -> State:
            weights = tween(old, new, smooth(progress))
            total, lifting = total_of(found, weights, facts.view), state.part(Lifting)
            turned = replace(state.part(FourDials), turns=tuple(unit * float(weight) for weight in weights))
            parts = CurvedSides(total=total), replace(lifting, lifted=lifting.lifted._replace(total=total)), turned
            return put(*parts)(stage, state).play(state, 1)

        cleared = hide(Formula, Passed, Progress, Misses, seconds=0.25), change(FourDials, 0.25, valued=0)
        return in_turn(together(*cleared), lambda stage, start: motion(1.3, play))(stage, start)

    return bind


def _leap(found: Lift, first: int, last: int, seconds: float) -> Verb:
    """From the weights after so many updates to later ones.

    The curve, the marks, the needles and their numbers all follow the blend.
    """

    def bind(stage: Stage, start: State) -> Motion:
        facts, data = stage.facts, stage.trace.dataset
        states = [NO_WEIGHTS, *(update.weights for update in facts.lifted_run)]
        largest = max(weight.copy_abs() for weights in states for weight in weights)
        # Sums are linear in the weights, so a blend's sums are the blend of its two ends' exact ones.
        before, later = (np.array(found.sums(data, states[end]), float) * facts.labels for end in (first, last))

        def play(state: State, progress: float) -> State:
            share, shown = smooth(progress), ramp(progress, 0, 0.6) if not first else 1
            weights = states[last] if progress >= 1 else tween(states[first], states[last], share)
            wrong = np.flatnonzero(before * (1 - share) + later * share <= 0)
            total, landed = total_of(found, weights, facts.view), round(tween(first, last, share))
            values = rolling_values(stage, weights, states[first], states[last])
            if progress >= 1:
                values = dial_values(stage, weights)
            turns = tuple(0.8 * float(ROUGH.divide(weight, largest)) for weight in weights)
            lifting = state.part(Lifting)
            parts = (
                CurvedSides(total=total, opacity=shown),
                replace(lifting, lifted=lifting.lifted._replace(total=total), curved=shown),
                replace(state.part(FourDials), turns=turns, values=values),
                Misses(indices=frozenset(wrong.tolist())),
                replace(state.part(Progress), updates=landed),
            )
            return put(*parts)(stage, state).play(state, 1)

        return motion(seconds, play)

    return bind
