"""What the loss of Adaline or of logistic regression measures, and how gradient descent brings it down."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import pairwise
from math import atan2, cos, exp, sin, sqrt

import numpy as np

from perceptron.data.numbers import ROUGH, ZERO, canonical
from perceptron.drawing.markup import as_maths, inked
from perceptron.drawing.shapes import smooth
from perceptron.learning.advice import least_loss_is_not_least_q
from perceptron.learning.margin import widest_band
from perceptron.stage.heights import around_the_points
from perceptron.stage.parts.band import Circled
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.fitting import USUAL_SUM, Fit, Probability
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Counter, Key
from perceptron.stage.parts.points import Marks, Points, in_sight
from perceptron.stage.parts.raised import Formula
from perceptron.stage.parts.scores import Scores, loss_of, point_losses
from perceptron.stage.run_verbs import blended, flip_of, go_to, turn
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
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
    wait,
)
from perceptron.story.facts import with_weight
from perceptron.story.formula import quoted
from perceptron.story.geometry import height
from perceptron.story.letters import letters_for
from perceptron.story.stops import within
from perceptron.storyboards.lecturing import lecturer, stated
from perceptron.storyboards.lesson import ground, shake_mistakes
from perceptron.storyboards.loss_views import Views, look_down, unspun, views_for
from perceptron.trace.neuron import Weights

# The highest sum on the example's sheet, at which a sigmoid shows both of its level ends.
_STEEP = 7
_LEAP = 0.45


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace = stage.trace
    if not trace.is_gradient:
        raise FalseForTrace("this run descends no loss, and one trained with --rule adaline or --rule logistic does")
    logistic = trace.settings is not None and trace.settings.rule == "logistic"
    say, weights = lecturer(stage, "loss"), _example(stage, logistic)
    views = views_for(stage, logistic, weights)
    setting = arrange(*ground(stage), Sides(), Boundary(), Marks(), Counter(), camera=stage.home, weights=weights)
    yield Shot("loss.ask", say("ask"), shake_mistakes(1), _near_and_far(stage, weights), setting=setting, think=THINK)

    take_over = in_turn(hide(Points, Boundary, seconds=0), put(Fit(logistic=logistic)))
    tilt = together(move_camera(views.flat, 2.6), hide(Sides, seconds=1.2))
    yield Shot("loss.sheet", say("sheet"), hide(Marks, Counter, Key, Axes, Circled), take_over, tilt)
    yield from (_probabilities if logistic else _squares)(stage, views, weights)

    said = say("mean_logistic" if logistic else "mean_adaline", value=stated(stage, loss_of(trace, weights)))
    gaps = together(change(Fit, 1.6, grown=1), after(1, move_camera(views.beside, 2), show(Scores(box=views.panel))))
    yield Shot("loss.mean", said, gaps, at_once(focus=None), change(Fit, 0, first=0))
    yield from _descent(stage, views, budget)
    yield from _ending(stage, views, logistic)


def _example(stage: Stage, logistic: bool) -> Weights:
    """The result's line, turned about the middle of the points until it misses badly, at a steepness that shows."""
    facts, reach = stage.facts, around_the_points(stage)
    (a, b, _), (u, v) = facts.line(facts.result), facts.view.spots.mean(axis=0).tolist()
    for turned in (0.6, -0.6, 0.9, -0.9, 1.2, -1.2, 2, 3):
        a_turned, b_turned = cos(atan2(b, a) + turned), sin(atan2(b, a) + turned)
        line = a_turned, b_turned, 0.03 - a_turned * u - b_turned * v
        peak = max(abs(height(line, reach.at(across, down))) for across in (0, 1) for down in (0, 1))
        weights = _times(facts.weights_of(line), Decimal((_STEEP if logistic else USUAL_SUM) / peak))
        weights = weights if stage.trace.has_bias else with_weight(weights, 2, ZERO)
        worst = -stage.trace.judge.margins(weights).min()
        if facts.q(weights) >= 2 and worst > 0.25 * (_STEEP if logistic else USUAL_SUM):
            break
    return weights


def _near_and_far(stage: Stage, weights: Weights) -> Verb:
    """Rings the mistake that is nearest to the line, and then the furthest."""
    wrong = np.flatnonzero(stage.facts.mistakes(weights))
    wrong = wrong[np.argsort(-stage.trace.judge.margins(weights)[wrong])].tolist()
    rings = [
        Circled(indices=(index,), colour=stage.theme.third_run, tag=str(index)) for index in wrong[:1] + wrong[1:][-1:]
    ]
    return in_turn(*(in_turn(put(replace(ring, closed=0)), show(ring, seconds=1)) for ring in rings))


def _times(weights: Weights, factor: Decimal) -> Weights:
    a, b, c = (canonical(ROUGH.multiply(weight, factor)) for weight in weights)
    return a, b, c


def _point_with_loss(stage: Stage, views: Views, weights: Weights, near: float) -> tuple[int, float]:
    """The point in sight whose loss is nearest to this, and its loss."""
    losses, indices = point_losses(stage.trace, weights), in_sight(stage, views.side)[0]
    indices = indices if len(indices) else np.arange(len(losses))
    index = int(indices[np.argmin(np.abs(losses[indices] - near))])
    return index, float(losses[index])


def _formula(stage: Stage, views: Views, name: str) -> Verb:
    loss = inked(quoted(stage.words("loss.name")), stage.theme.third_run)
    total, mean, chance, own = (
        quoted(stage.words(f"loss.{key}_label")) for key in ("sum", "mean", "probability", "own")
    )
    maths = {
        "squares": f"{loss} = {mean} thin [({total} - {as_maths(letters_for(stage.facts).label)})^2]",
        "sigmoid": f"{chance} = 1 slash (1 + e^(-{total}))",
        "logarithms": f"{loss} = {mean} thin [-ln({own})]",
    }[name]
    return in_turn(hide(Formula, seconds=0.3), show(Formula(maths=maths, box=views.heading, align=0.5, tag=name)))


def _squares(stage: Stage, views: Views, weights: Weights) -> Iterator[Shot]:
    say, (index, loss) = lecturer(stage, "loss"), _point_with_loss(stage, views, weights, 1.8)
    yield Shot("loss.targets", say("targets_adaline"), change(Fit, 2.4, placed=1))

    gap, square = stated(stage, sqrt(loss)), stated(stage, loss)
    grow = in_turn(at_once(focus=index), change(Fit, 0, note=gap.removeprefix("= ")), change(Fit, 1.2, first=1))
    yield Shot("loss.gap", say("gap", value=gap), grow, change(Fit, 0.4, noted=1), rest=0.8)

    opening = in_turn(change(Fit, 0.3, noted=0), change(Fit, 1.4, square=1, note=square.removeprefix("= ")))
    formula = _formula(stage, views, "squares")
    yield Shot(
        "loss.cost", say("square", value=square), opening, together(change(Fit, 0.5, noted=1), formula), rest=0.8
    )


def _probabilities(stage: Stage, views: Views, weights: Weights) -> Iterator[Shot]:
    say, (index, loss) = lecturer(stage, "loss"), _point_with_loss(stage, views, weights, 1.8)
    bend = together(change(Fit, 3, bend=1), move_camera(views.side, 3), _formula(stage, views, "sigmoid"))
    yield Shot("loss.bend", say("bend"), bend, rest=0.8)

    down = in_turn(look_down(views.side, views.plan, Probability()), show(Axes()))
    yield Shot("loss.shade", say("shade", name=stage.facts.classes[1]), down, rest=1.4)

    tilt = in_turn(move_camera(unspun(views.side), 1.3), move_camera(views.side, 0.9))
    up = together(tilt, hide(Probability, seconds=1.2), hide(Axes, seconds=0.2))
    yield Shot("loss.targets", say("targets_logistic"), up, change(Fit, 1.8, placed=1))

    cost, chance = stated(stage, loss), stated(stage, exp(-loss))
    note = say("cost_label", value=cost).text
    grow = in_turn(at_once(focus=index), change(Fit, 0, note=note), change(Fit, 1.2, first=1))
    formula = together(change(Fit, 0.5, noted=1), _formula(stage, views, "logarithms"))
    yield Shot("loss.cost", say("cost", chance=chance, value=cost), grow, formula, rest=0.8)


def _descent(stage: Stage, views: Views, budget: Budget) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "loss"), stage.trace, len(stage.trace.steps)
    back = in_turn(_to(trace.start.weights, 2), flip_of(trace, 0), go_to(trace, 0))
    yield Shot(
        "loss.start", say("start"), together(back, after(1.4, change(Scores, 0.6, charted=1))), think=THINK - 0.5
    )
    step = min(1, last)
    if step:
        yield Shot("loss.step", say("step"), _descend(0, 1, 2.2))
    clean = 0 if trace.best.q or trace.ending == "diverged" else trace.best.step
    if 0 < clean < last:
        falling = _descend(step, clean, 4 * budget.detail) if clean > step else move_camera(views.turned, 2)
        yield Shot("loss.clean", say("clean", step=clean), falling, think=THINK)
        step = clean
    if last > step:
        before, now = (loss_of(trace, trace.state(one).weights) for one in (step, last))
        name = "rises" if now > before else "goes_on" if 0 < clean < last else "falls"
        seconds = 6 * budget.detail
        sweep = together(_descend(step, last, seconds), move_camera(views.turned, seconds))
        yield Shot("loss.descent", say(name, value=stated(stage, now), step=last), sweep)


def _to(weights: Weights, seconds: float) -> Verb:
    """To weights that are not the run's, with the sheet at an even speed."""
    return _blend(weights, seconds, None)


def _blend(weights: Weights, seconds: float, steps: tuple[int, int] | None) -> Verb:
    def bind(stage: Stage, start: State) -> Motion:
        def play(state: State, progress: float) -> State:
            done = progress >= 1
            share = progress if steps and seconds < 1 else smooth(progress)
            now = weights if done else blended(start.weights, weights, share)
            state = replace(state, weights=now, moving=not done, place=None)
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
                verbs.append(_blend(trace.state(stop).weights, max(_LEAP, each), (origin, stop)))
        return in_turn(*verbs)(stage, start)

    return bind


def _ending(stage: Stage, views: Views, logistic: bool) -> Iterator[Shot]:
    say, trace, facts = lecturer(stage, "loss"), stage.trace, stage.facts
    last, settle = len(trace.steps), at_once(place=Place(len(trace.steps)))
    if trace.ending == "growing without end":
        doubled = _times(facts.result, Decimal(2))
        said = say("double")
        yield Shot("loss.double", said, _to(doubled, 2.6), rest=0.8)
        settle = in_turn(_to(facts.result, 1), settle)

    hand_back = in_turn(hide(Fit, seconds=0), put(Points(lifelike=True), Boundary()), show(Marks(), Axes()))
    down = in_turn(look_down(views.turned, views.overhead, Probability() if logistic else Sides()), hand_back)
    said = say(trace.ending.replace(" ", "_"), steps=last, q=trace.result.q)
    yield Shot("loss.end", said, settle, down, rest=1)

    if not least_loss_is_not_least_q(trace):
        return
    back = wait(0)
    if rival := _rival(stage):
        said = say("rival" if facts.q(rival) else "rival_clean", q=facts.q(rival))
        yield Shot("loss.rival", said, put(Ghost(weights=facts.result)), turn(rival, 2.4), rest=1.2)
        back = in_turn(turn(facts.result, 1.8, place=Place(last)), hide(Ghost, seconds=0))
    yield Shot("loss.moral", say("moral"), back, shake_mistakes(), rest=1)


def _rival(stage: Stage) -> Weights | None:
    """Weights with fewer mistakes than the result, and a loss that is higher by enough to be seen."""
    trace, facts = stage.trace, stage.facts
    rivals = [trace.state(trace.best.step).weights]
    if band := widest_band(trace.dataset, bias=trace.has_bias):
        rivals.append(facts.weights_of(facts.view.line(band.weights)))
    # Each line gets the steepness that suits it best, so that the line alone is to blame for its loss.
    factors = [Decimal(f"{factor:.3g}") for factor in np.geomspace(0.1, 1000, 120)]
    rivals = [min((_times(line, factor) for factor in factors), key=partial(loss_of, trace)) for line in rivals]
    least = 1.01 * loss_of(trace, facts.result)
    fewer = [one for one in rivals if facts.q(one) < trace.result.q and loss_of(trace, one) > least]
    return min(fewer, key=lambda one: (facts.q(one), loss_of(trace, one)), default=None)
