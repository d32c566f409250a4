"""The widest band between the classes, beside the margin of the run's own line."""

from collections.abc import Iterator
from decimal import Decimal
from math import dist

import numpy as np

from perceptron.data.numbers import EXACT, ROUGH, ZERO
from perceptron.drawing.layout import Box
from perceptron.learning.margin import Band, bound, trained_band
from perceptron.learning.separability import outer_points
from perceptron.stage.parts.arrows import inputs_of
from perceptron.stage.parts.band import Circled, Gauge, Strip, band_colour
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.points import Marks
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.storyboards.bound import shots as bound_shots
from perceptron.storyboards.lecturing import (
    circle,
    close_on_any,
    is_compact,
    lecturer,
    square_on,
    stated,
)
from perceptron.storyboards.lesson import ground, shake_mistakes
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, weighted_sum

_LARGEST_CHARTED = 10**24


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace = stage.trace
    band = trained_band(trace)
    if not band:
        raise FalseForTrace(f"no line {'' if trace.has_bias else 'through the origin '}separates the classes")
    yield from _widest(stage, band)
    proof = bound(trace)
    if proof and proof.steps and proof.limit < _LARGEST_CHARTED and "bound" not in budget.without:
        yield from bound_shots(stage, band, proof, budget)


def own_margin(trace: Trace) -> tuple[Decimal, tuple[int, ...]]:
    """The distance from the result's line to the nearest points, in the units trained on, and those points."""
    weights, points = trace.state(trace.result.step).weights, trace.judge.points
    sums = {index: weighted_sum(weights, points[index]).copy_abs() for index in outer_points(trace.dataset)}
    least = min(sums.values())
    length = ROUGH.sqrt(_squared_length(weights))
    return ROUGH.divide(least, length), tuple(index for index, total in sums.items() if total == least)


def _squared_length(weights: Weights) -> Decimal:
    return weighted_sum((weights[0], weights[1], ZERO), (weights[0], weights[1]))


def _gauge(stage: Stage, weights: Weights, index: int, length: Decimal, colour: str) -> Verb:
    """From a point to the line, square to it in the units trained on."""
    point, inputs = stage.trace.judge.points[index], inputs_of(stage)
    share = -float(ROUGH.divide(weighted_sum(weights, point), ROUGH.sqrt(_squared_length(weights))))
    across, up = (float(ROUGH.divide(weight, ROUGH.sqrt(_squared_length(weights)))) for weight in weights[:2])
    start, text = stage.spot_of(index), stated(stage, length).removeprefix("= ")
    end = start[0] + share * across * inputs.unit[0], start[1] + share * up * inputs.unit[1]
    gauge = Gauge(tag=colour, start=start, end=end, text=text, colour=colour, drawn=0)
    return in_turn(put(gauge), change(Gauge, tag=colour, drawn=1))


def _other_lines(stage: Stage, band: Band) -> list[Ghost]:
    """Some more lines that separate the classes: the widest band's, moved most of the way to its edges."""
    facts = stage.facts
    middle = facts.line(band.weights)
    # With no bias a line can only turn about the origin, which is to add some of the line square to it.
    away = (0, 0, 1) if stage.trace.has_bias else facts.line((-band.weights[1], band.weights[0], ZERO))
    spots = np.column_stack([facts.view.spots, np.ones(facts.count)])
    most = 1 / float(np.abs((spots @ away) / (spots @ middle)).max())
    lines = [(np.array(middle) + share * most * np.array(away)).tolist() for share in (-0.8, -0.25, 0.8)]
    return [Ghost(tag=f"other {order}", weights=facts.weights_of(line)) for order, line in enumerate(lines)]


def _frame(stage: Stage) -> Box:
    """With no neuron beside it, the plot has the middle of a wide page."""
    plot = stage.places.plot
    if stage.layout.name == "wide":
        return Box.around((stage.layout.content.centre[0], plot.centre[1]), plot.width, plot.height)
    return plot


def _widest(stage: Stage, band: Band) -> Iterator[Shot]:
    say, trace, facts, colour = lecturer(stage, "margin"), stage.trace, stage.facts, band_colour(stage)
    parts = [*ground(stage, key=False, scaled=True), Sides(), Boundary()]
    camera = square_on(stage, _frame(stage))
    setting = arrange(*parts, camera=camera, weights=facts.result, place=Place(trace.result.step))
    own, nearest = own_margin(trace) if not trace.result.q else (ZERO, ())
    # The two gauges stand as far apart as they can.
    far = max(band.touching, key=lambda index: dist(stage.spot_of(index), stage.spot_of([*nearest, index][0])))
    gauge = _gauge(stage, band.weights, far, band.half_width, stage.theme.text)
    measure = together(circle(tuple(band.touching), colour), gauge)
    widest, width = facts.line(band.weights), stated(stage, EXACT.multiply(band.half_width, 2))
    half = stated(stage, band.half_width)
    name = "widest" if trace.has_bias else "widest_no_bias"
    units = [say("standardised")] if trace.scaling else [say("unequal")] * (not is_compact(stage))
    if trace.result.q:
        yield Shot("margin.ask", say("unsolved"), show(Marks()), shake_mistakes(), setting=setting, think=THINK)
        grow = in_turn(put(Strip(line=widest, widened=0, middle=1)), change(Strip, 2.4, widened=1))
        yield Shot("margin.widest", [say("room", width=width, half=half), *units], hide(Marks), grow, measure)
        return
    line = facts.line(facts.result)
    yield Shot("margin.ask", say("ask"), *map(show, _other_lines(stage, band)), setting=setting, think=THINK)
    grow = in_turn(put(Strip(line=line, widened=0)), change(Strip, 1.8, widened=1), circle(nearest, colour))
    close = close_on_any(stage, camera, nearest[0])
    gauge = _gauge(stage, facts.result, nearest[0], own, stage.theme.line)
    yield Shot("margin.own", [say("own"), *units], hide(Ghost), together(grow, move_camera(close, 2)), gauge)
    is_best = np.allclose(line, widest, rtol=0, atol=1e-12)
    # Two numbers at one place could not be read.
    crowded = is_best or not stage.places.corner
    crowded = crowded or dist(stage.spot_of(far), stage.spot_of(nearest[0])) < 0.3 * max(facts.extent)
    clear = together(hide(Circled), hide(Gauge) if crowded else wait(0), move_camera(camera, 1))
    said = say("same" if is_best else name, width=width, half=half)
    yield Shot("margin.widest", said, clear, change(Strip, 2.1, line=widest, middle=1), measure)
