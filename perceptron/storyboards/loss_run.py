"""The middle of the `loss` scene: which way is down, and the run's own descent."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import pairwise

import numpy as np

from perceptron.data.numbers import ROUGH, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Array, ramp, smooth
from perceptron.stage.parts.costs import LEAST_HEIGHT, Hill
from perceptron.stage.parts.fitting import Fit
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.raised import Formula
from perceptron.stage.parts.scores import Scores, loss_of
from perceptron.stage.run_verbs import blended, flip_of, go_to
from perceptron.stage.shots import THINK, Budget, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import (
    Motion,
    Verb,
    after,
    change,
    hide,
    in_turn,
    motion,
    move_camera,
    show,
    together,
    wait,
)
from perceptron.story.facts import with_weight
from perceptron.story.stops import within
from perceptron.storyboards.lecturing import lecturer
from perceptron.storyboards.loss_views import Views, heading
from perceptron.trace.neuron import Weights

_LEAP = 0.45


def times(weights: Weights, factor: Decimal) -> Weights:
    a, b, c = (canonical(ROUGH.multiply(weight, factor)) for weight in weights)
    return a, b, c


def downhill(stage: Stage, views: Views, weights: Weights, logistic: bool) -> Iterator[Shot]:
    """One dial of the trial weights is turned to trace the loss, and then steps down that curve."""
    say, (index, way) = lecturer(stage, "loss"), _best_dial(stage, weights)
    start = float(weights[index])
    back, far = start - 0.4 * way, start + 1.7 * way
    values = np.linspace(min(back, far), max(back, far), 64).tolist()
    losses = [loss_of(stage.trace, _turned(weights, index, value)) for value in values]
    hill = Hill(box=views.graph, index=index, values=tuple(values), losses=tuple(losses), traced=(start, start))

    def sweep(value: float, seconds: float, traced: tuple[float, float]) -> Verb:
        return together(blend(_turned(weights, index, value), seconds), change(Hill, seconds, traced=traced))

    there = in_turn(show(hill), sweep(back, 1.2, (back, start)), blend(weights, 0.8), sweep(far, 2.6, (back, far)))
    said = say("dial", weight=stage.words.weights[index])
    yield Shot("loss.dial", said, there, blend(weights, 1.4))
    yield Shot("loss.blind", say("blind"), change(Hill, 1.6, tangent=1), think=THINK)

    # A third of the way at first, so that three steps stay short of the bottom.
    slope = partial(np.interp, xp=values, fp=np.gradient(losses, values))
    stops = [start]
    for _ in range(3):
        stops.append(stops[-1] + way / 3 * float(slope(stops[-1]) / (slope(start) or 1)))
    steps = [
        in_turn(change(Hill, 0, visited=tuple(stops[:order])), blend(_turned(weights, index, stop), 1.1), wait(0.25))
        for order, stop in enumerate(stops[1:], 1)
    ]
    yield Shot("loss.slope", say("slope"), *steps)

    name = "gradient_logistic" if logistic else "gradient_adaline"
    regrown = in_turn(change(Fit, 0.8, grown=0), change(Fit, 2.2, grown=1))
    tangent = in_turn(change(Hill, 0.8, tangent=0), after(2, change(Hill, 1.2, tangent=1)))
    yield Shot("loss.gradient", say(name), together(heading(stage, views, name, index), regrown, tangent), rest=1)

    box = Box.around(views.graph.centre, min(views.graph.width, 400), min(views.graph.height, 320))
    goal = _joint_step(stage, _turned(weights, index, stops[-1]))
    dials = Neuron(box=box, values=0, aim=goal, opacity=float(box.height >= LEAST_HEIGHT))
    ready = together(in_turn(hide(Hill), show(dials, seconds=0.8)), heading(stage, views, "descent"))
    yield Shot("loss.rule", say("rule"), ready, blend(goal, 3), change(Neuron, 0, aim=None))


def _joint_step(stage: Stage, weights: Weights) -> Weights:
    """Against the gradient, as far as lowers the loss most without making the sheet much steeper."""
    trace, start = stage.trace, np.array(weights, float)

    def as_weights(values: Array) -> Weights:
        a, b, c = (Decimal(f"{value:.12g}") for value in values)
        return a, b, c

    def loss(values: Array) -> float:
        return loss_of(trace, as_weights(values))

    size = float(np.abs(start).max()) or 1
    nudges = 1e-6 * size * np.diag([1, 1, trace.has_bias])
    gradient = np.array([loss(start + nudge) - loss(start - nudge) for nudge in nudges])
    way = -size * gradient / (np.abs(gradient).max() or 1)
    return as_weights(min((start + share * way for share in np.geomspace(1e-4, 0.5, 30)), key=loss))


def _turned(weights: Weights, index: int, value: float) -> Weights:
    return with_weight(weights, index, Decimal(f"{value:.12g}"))


def _best_dial(stage: Stage, weights: Weights) -> tuple[int, float]:
    """Which of the first two weights can lower the loss most by itself, and the change that does it."""
    judge, shares = stage.trace.judge, np.geomspace(0.002, 2, 54)
    largest_sum = float(np.abs(judge.margins(weights)).max()) or 1
    tries = [
        (index, way * largest_sum / (float(judge.largest_inputs[index]) or 1))
        for index in (0, 1)
        for way in (*shares.tolist(), *(-shares).tolist())
    ]
    return min(tries, key=lambda one: loss_of(stage.trace, _turned(weights, one[0], float(weights[one[0]]) + one[1])))


def descent(stage: Stage, views: Views, budget: Budget, logistic: bool) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "loss"), stage.trace, len(stage.trace.steps)
    dials = Neuron(box=views.dials, opacity=float(views.dials.height >= LEAST_HEIGHT))
    back = together(blend(trace.start.weights, 2.4), move_camera(views.beside, 2.4))
    name = "start" if any(trace.start.weights) else "start_logistic" if logistic else "start_adaline"
    reset = in_turn(hide(Hill, Scores), show(dials), back, flip_of(trace, 0), go_to(trace, 0))
    yield Shot("loss.start", say(name), reset, rest=0.8)

    charts = in_turn(hide(Neuron), show(Scores(box=views.panel, charted=1)))
    step = min(1, last)
    if not step:
        return
    yield Shot("loss.step", say("step"), charts, _descend(0, 1, 2.2))
    clean = 0 if trace.best.q or trace.ending == "diverged" else trace.best.step
    if 0 < clean < last:
        falling = _descend(step, clean, 4 * budget.detail) if clean > step else move_camera(views.turned, 2)
        yield Shot("loss.clean", say("clean", step=clean), together(hide(Formula), falling), think=THINK)
        step = clean
    if last > step:
        before, now = (loss_of(trace, trace.state(one).weights) for one in (step, last))
        name = "rises" if now > before else "goes_on" if 0 < clean < last else "falls"
        seconds = 8 * budget.detail
        sweep = together(hide(Formula), _descend(step, last, seconds), move_camera(views.turned, seconds))
        yield Shot("loss.descent", say(name), sweep)


def blend(weights: Weights, seconds: float, steps: tuple[int, int] | None = None) -> Verb:
    """With the sheet at an even speed. Without `steps`, to weights that are not the run's."""

    def bind(stage: Stage, start: State) -> Motion:
        def play(state: State, progress: float) -> State:
            done = progress >= 1
            share = progress if steps and seconds < 1 else smooth(progress)
            now = weights if done else blended(start.weights, weights, share)
            # Zero weights have no line, so it fades as they come and go.
            faint = max((not any(start.weights)) * (1 - share), (not any(weights)) * ramp(share, 0.4, 0.9))
            state = replace(state, weights=now, moving=not done, place=None, faint=0 if done else faint)
            if not steps:
                return state
            reached = steps[0] + (steps[1] - steps[0]) * share
            state = state.with_part(replace(state.part(Scores), reached=reached))
            return replace(state, place=Place(steps[1]) if done else Place(steps[0] + 1, "sampled"))

        return motion(seconds, play)

    return bind


def _descend(first: int, last: int, seconds: float) -> Verb:
    """The steps come ever faster, as they change the weights ever less. The picture cuts across a flip."""

    def bind(stage: Stage, start: State) -> Motion:
        trace, count = stage.trace, max(1, round(seconds / _LEAP))
        stops = np.unique(np.geomspace(first + 1, last + 1, count + 1).round().astype(int) - 1).tolist()
        verbs, each = [], min(2.2, seconds / (len(stops) - 1))
        for origin, stop in pairwise(stops):
            if within(trace.flips, origin, stop):
                verbs += [go_to(trace, stop), change(Scores, 0, reached=stop), wait(_LEAP)]
            else:
                verbs.append(blend(trace.state(stop).weights, max(_LEAP, each), (origin, stop)))
        return in_turn(*verbs)(stage, start)

    return bind
