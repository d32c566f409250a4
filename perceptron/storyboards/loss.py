"""What the loss of Adaline or of logistic regression measures, and how gradient descent brings it down."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import product
from math import atan2, cos, exp, sin, sqrt

import numpy as np

from perceptron.data.numbers import ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, ramp
from perceptron.drawing.text import width
from perceptron.stage.heights import around_the_points
from perceptron.stage.parts.band import Circled
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.costs import Cost, Leader
from perceptron.stage.parts.fitting import USUAL_SUM, Fit, Probability
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Counter, Key, Label
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.raised import Formula
from perceptron.stage.parts.scores import Scores, loss_of, point_losses
from perceptron.stage.parts.sight import in_sight, radius_of
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import (
    Verb,
    after,
    at_once,
    change,
    hide,
    in_turn,
    move_camera,
    put,
    show,
    together,
    wait,
)
from perceptron.story.facts import with_weight
from perceptron.story.geometry import Line, height
from perceptron.storyboards.lecturing import above_controls, lecturer, stated
from perceptron.storyboards.lesson import ground, shake_mistakes
from perceptron.storyboards.loss_end import ending
from perceptron.storyboards.loss_run import descent, downhill, times
from perceptron.storyboards.loss_views import Views, heading, look_down, unspun, views_for
from perceptron.trace.neuron import Weights

# The highest sum on the example's sheet, at which a sigmoid shows both of its level ends.
_STEEP = 7
# How far the trial line may be turned from the result's, in radians, from the most wanted on.
_ANGLES = 0.6, 0.9, 1.2, 0.45, 0.3, 0.2, 0.1, 2, 3


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace = stage.trace
    if not trace.is_gradient:
        raise FalseForTrace("this run descends no loss, and one trained with --rule adaline or --rule logistic does")
    logistic = trace.settings is not None and trace.settings.rule == "logistic"
    say, weights = lecturer(stage, "loss"), _example(stage, logistic)
    views = views_for(stage, logistic, weights)
    setting = arrange(*ground(stage), Sides(), Boundary(), Marks(), Counter(), camera=stage.home, weights=weights)
    yield Shot("loss.ask", say("ask"), shake_mistakes(1), _near_and_far(stage, weights), setting=setting, think=THINK)

    clear = together(hide(Marks, Counter, Key, Axes, Circled, Label, Leader), change(Points, 0.45, dim=0))
    take_over = in_turn(hide(Points, Boundary, seconds=0), put(Fit(logistic=logistic)))
    tilt = together(move_camera(views.flat, 2.6), hide(Sides, seconds=1.2))
    yield Shot("loss.sheet", say("sheet"), clear, take_over, tilt)
    yield from (_probabilities if logistic else _squares)(stage, views, weights)

    said = say("mean_logistic" if logistic else "mean_adaline", value=stated(stage, loss_of(trace, weights)))
    gaps = together(change(Fit, 2.2, grown=1), after(0.6, move_camera(views.beside, 2), show(Scores(box=views.panel))))
    definition = heading(stage, views, "logarithms") if logistic else wait(0)
    yield Shot("loss.mean", said, hide(Cost), together(gaps, definition), at_once(focus=None), change(Fit, 0, first=0))
    yield from downhill(stage, views, weights, logistic)
    yield from descent(stage, views, budget, logistic)
    yield from ending(stage, views, logistic)


def _example(stage: Stage, logistic: bool) -> Weights:
    """The result's line, turned about the middle of the points until a few miss badly, at a steepness that shows."""
    facts, reach, steepest = stage.facts, around_the_points(stage), _STEEP if logistic else USUAL_SUM
    (a, b, _), (u, v) = facts.line(facts.result), facts.view.spots.mean(axis=0).tolist()
    allowed = max(2, stage.trace.result.q + facts.count // 5)

    def turned_by(angle: float) -> Weights:
        a_turned, b_turned = cos(atan2(b, a) + angle), sin(atan2(b, a) + angle)
        line = a_turned, b_turned, 0.03 - a_turned * u - b_turned * v
        peak = max(abs(height(line, reach.at(across, down))) for across in (0, 1) for down in (0, 1))
        weights = times(facts.weights_of(line), Decimal(steepest / peak))
        return weights if stage.trace.has_bias else with_weight(weights, 2, ZERO)

    def faults(weights: Weights) -> tuple[bool, int, float]:
        q, worst = facts.q(weights), -float(stage.trace.judge.margins(weights).min())
        return q < 2, max(0, q - allowed), max(0, 0.25 * steepest - worst)

    return min((turned_by(way * angle) for angle in _ANGLES for way in (1, -1)), key=faults)


def _near_and_far(stage: Stage, weights: Weights) -> Verb:
    """Rings and names the mistake that is nearest to the line, and then the furthest."""
    wrong = np.flatnonzero(stage.facts.mistakes(weights))
    wrong = wrong[np.argsort(-stage.trace.judge.margins(weights)[wrong])].tolist()
    verbs, taken = [change(Points, 0.5, dim=0.7)], list[Box]()
    for index, name in zip(wrong[:1] + wrong[1:][-1:], ("near", "far"), strict=False):
        ring, text = Circled(indices=(index,), colour=stage.theme.hill, tag=name), stage.words(f"loss.{name}_label")
        point = stage.home.at(stage.spot_of(index))
        taken.append(box := _free_box(stage, point, (width(text, 36) + 24, 56), stage.facts.line(weights), taken))
        named = (
            Label(text=text, at=box.centre, colour=stage.theme.hill, style="prose", tag=name),
            Leader(start=point, end=box.nearest(point), colour=stage.theme.hill, tag=name),
        )
        # A lone mistake is neither the nearer nor the further.
        verbs += [put(replace(ring, closed=0)), show(ring, *named * (len(wrong) > 1), seconds=1)]
    return in_turn(*verbs)


def _free_box(stage: Stage, point: XY, size: XY, line: Line, taken: list[Box]) -> Box:
    """The nearest place for a name that is off the points, the line and other names."""
    camera, half = stage.home, np.array(size) / 2
    room = above_controls(stage, camera.frame).inset(*half.tolist())
    places = np.array([room.at(*shares) for shares in product(np.linspace(0, 1, 25).tolist(), repeat=2)])
    points = in_sight(stage, camera)[1]
    points = np.vstack([points[:: 1 + len(points) // 1000], point])
    gaps = (np.abs(places[:, None] - points) - half).max(axis=2)
    heights = np.array([height(line, camera.spot_under(tuple(place))) for place in places])
    cost = (gaps < 2 * radius_of(stage, camera)).sum(axis=1) + 50.0 * (gaps[:, -1] < 30) + gaps[:, -1] / 500
    cost += np.abs(heights) < half @ np.abs(np.divide(line[:2], camera.scale))
    for other in taken:
        cost += 100 * (np.abs(places - other.centre) < half + np.array([other.width, other.height]) / 2).all(axis=1)
    return Box.around(tuple(places[np.argmin(cost)].tolist()), *size)


def _point_with_loss(stage: Stage, views: Views, weights: Weights, near: float, label: int = 1) -> tuple[int, float]:
    """The point in sight whose loss is nearest to this, of this class if one is near enough, and its loss."""
    losses, indices = point_losses(stage.trace, weights), in_sight(stage, views.side)[0]
    indices = indices if len(indices) else np.arange(len(losses))
    misses = np.abs(losses - near) + 0.7 * (stage.facts.labels != label)
    index = int(indices[np.argmin(misses[indices])])
    return index, float(losses[index])


def _squares(stage: Stage, views: Views, weights: Weights) -> Iterator[Shot]:
    say, (index, loss) = lecturer(stage, "loss"), _point_with_loss(stage, views, weights, 1.8)
    yield Shot("loss.targets", say("targets_adaline"), change(Fit, 2.4, placed=1))

    gap, square = stated(stage, sqrt(loss)), stated(stage, loss)
    grow = in_turn(at_once(focus=index), change(Fit, 0, note=gap.removeprefix("= ")), change(Fit, 1.2, first=1))
    yield Shot("loss.gap", say("gap", value=gap), grow, change(Fit, 0.4, noted=1), rest=0.8)

    opening = in_turn(change(Fit, 0.3, noted=0), change(Fit, 1.4, square=1, note=square.removeprefix("= ")))
    formula = heading(stage, views, "squares")
    yield Shot(
        "loss.cost", say("square", value=square), opening, together(change(Fit, 0.5, noted=1), formula), rest=0.8
    )


def _probabilities(stage: Stage, views: Views, weights: Weights) -> Iterator[Shot]:
    say, (index, loss) = lecturer(stage, "loss"), _point_with_loss(stage, views, weights, 1.3)
    bend = together(change(Fit, 3, bend=1), move_camera(views.side, 3), heading(stage, views, "sigmoid"))
    yield Shot("loss.bend", say("bend"), bend, rest=0.8)

    down = in_turn(look_down(views.side, views.plan, Probability()), show(Axes()))
    yield Shot("loss.shade", say("shade", name=stage.facts.classes[1]), down, rest=1.4)

    tilt = in_turn(move_camera(unspun(views.side), 1.3), move_camera(views.side, 0.9))
    up = together(tilt, hide(Probability, seconds=1.2), hide(Axes, seconds=0.2))
    yield Shot("loss.targets", say("targets_logistic"), up, change(Fit, 1.8, placed=1))

    cost, chance = stated(stage, loss), stated(stage, exp(-loss))
    note = say("cost_label", value=cost).text
    bar = Cost(box=views.graph, chance=exp(-loss), chance_text=chance.removeprefix("= "), cost_text=note)
    single = together(
        change(Fit, 1.6, first=1), move_camera(views.beside, 1.6), change(Cost, 2.8, grown=1, easing=ramp)
    )
    yield Shot("loss.chance", say("chance", chance=chance), at_once(focus=index), put(bar), single, think=THINK)

    graph = change(Cost, 1.6, carried=1), change(Cost, 2.2, drawn=1), change(Cost, 1.4, easing=ramp, read=1)
    yield Shot("loss.cost", say("cost", value=cost), together(hide(Formula), in_turn(*graph)), rest=0.8)

    other, loss = _point_with_loss(stage, views, weights, 0.5, -1)
    if stage.facts.labels[other] < 0 < stage.facts.labels[index]:
        cost, chance = stated(stage, loss), stated(stage, exp(-loss))
        note = say("cost_label", value=cost).text
        leave = in_turn(change(Cost, 0.6, read=0, grown=0), at_once(focus=other))
        grow = change(Cost, 2.2, grown=1, chance=exp(-loss), chance_text=chance.removeprefix("= "), cost_text=note)
        read = change(Cost, 1.6, easing=ramp, read=1)
        yield Shot("loss.other", say("other", chance=chance, value=cost), leave, grow, read, rest=0.8)
