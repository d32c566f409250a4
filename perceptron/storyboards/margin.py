"""The widest band between the classes, and why its existence makes Rosenblatt's rule stop."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from perceptron.data.numbers import EXACT, ROUGH
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.learning.margin import Band, Bound, bound, widest_band
from perceptron.learning.separability import outer_points
from perceptron.stage.camera import Camera
from perceptron.stage.parts.band import Circled, Proof, Strip
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.labels import Key
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points
from perceptron.stage.run_verbs import fast_forward, turn
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, move_camera, put, together, wait
from perceptron.storyboards.lecturing import lecturer, stated
from perceptron.storyboards.lesson import ground, small_neuron
from perceptron.trace.model import Trace
from perceptron.trace.neuron import weighted_sum


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace = stage.trace
    band = widest_band(trace.dataset, bias=trace.has_bias)
    if not band:
        raise FalseForTrace(f"no line {'' if trace.has_bias else 'through the origin '}separates the classes")
    yield from _widest(stage, band)
    proof = bound(trace)
    if proof and proof.steps and "bound" not in budget.without:
        yield from _two_lengths(stage, proof, budget)
        yield from _two_bounds(stage, band, proof)


def own_margin(trace: Trace) -> tuple[Decimal, tuple[int, ...]]:
    """The distance from the result's line to the nearest points, in the data's units, and those points."""
    weights, data = trace.result.weights, trace.dataset
    sums = {index: weighted_sum(weights, data.points[index]).copy_abs() for index in outer_points(data)}
    least = min(sums.values())
    length = ROUGH.sqrt(weighted_sum((weights[0], weights[1], Decimal(0)), (weights[0], weights[1])))
    return ROUGH.divide(least, length), tuple(index for index, total in sums.items() if total == least)


def around_points(stage: Stage, frame: Box) -> Camera:
    spots = np.clip(stage.facts.view.spots, -1, 1)
    low, high = spots.min(axis=0), spots.max(axis=0)
    room = np.maximum(high - low, 0.3) * (0.3 if stage.facts.count < 8 else 0.14)
    return stage.overhead(frame, Box(*(low - room).tolist(), *(high + room).tolist()))


def _circle(indices: tuple[int, ...], colour: str) -> Verb:
    return in_turn(hide(Circled), put(Circled(indices=indices, colour=colour, closed=0)), change(Circled, closed=1))


def _widest(stage: Stage, band: Band) -> Iterator[Shot]:
    say, trace, facts, colour = lecturer(stage, "margin"), stage.trace, stage.facts, stage.theme.hill
    parts = [*ground(stage), Sides(), Boundary(), *small_neuron(stage)]
    setting = arrange(*parts, camera=stage.home, weights=facts.result, place=Place(trace.result.step))
    closer = move_camera(around_points(stage, stage.places.plot), 1.8)
    widest = facts.view.line(band.weights)
    touch = _circle(tuple(band.touching), colour)
    width, margin = stated(stage, EXACT.multiply(band.half_width, 2)), stated(stage, band.half_width)
    said = [say("widest" if trace.has_bias else "widest_no_bias", width=width, margin=margin)]
    if not facts.view.equal:
        said.append(say("unequal"))
    if trace.result.q:
        yield Shot("margin.ask", say("unsolved"), closer, setting=setting, think=THINK)
        grow = change(Strip, 2.4, widened=1)
        yield Shot("margin.widest", said, put(Strip(line=widest, widened=0, middle=1)), grow, touch)
        return
    own, nearest = own_margin(trace)
    line = facts.line(facts.result)
    yield Shot("margin.ask", say("ask"), closer, setting=setting, think=THINK)
    grow = in_turn(put(Strip(line=line, widened=0)), change(Strip, 1.8, widened=1), _circle(nearest, colour))
    yield Shot("margin.own", say("own", margin=stated(stage, own)), grow)
    if np.allclose(line, widest, rtol=0, atol=1e-12):
        yield Shot("margin.widest", [say("same"), *said], change(Strip, middle=1), touch)
    else:
        yield Shot("margin.widest", said, hide(Circled), change(Strip, 3, line=widest, middle=1), touch)


def _two_lengths(stage: Stage, proof: Bound, budget: Budget) -> Iterator[Shot]:
    say, trace, places = lecturer(stage, "margin"), stage.trace, stage.places
    aside = hide(Floor, Grid, Sides, Boundary, Points, Strip, seconds=1.6)
    if places.small_plot:
        aside = move_camera(around_points(stage, places.small_plot), 1.6)
    question = say("why_unsolved" if trace.result.q else "why")
    yield Shot("margin.why", question, hide(Axes, Key, Neuron, Circled), aside, think=THINK)
    box = places.large._replace(bottom=min(places.large.bottom, stage.layout.lowest_words))
    rewind = turn(trace.start.weights, 1, place=Place(0))
    said = say("direction" if trace.has_bias else "direction_no_bias")
    yield Shot("margin.direction", said, rewind, put(Proof(box=box, bound=proof)), change(Proof, 1.8, axis=1))
    seconds = min(7, 1.5 + 0.6 * len(proof.steps)) * min(1.5, budget.detail)
    yield Shot("margin.reach", say("reach"), fast_forward(0, len(trace.steps), seconds), wait(0.3))
    yield Shot("margin.chart", say("chart"), change(Proof, 3.2, easing=ramp, charted=1))


def _two_bounds(stage: Stage, band: Band, proof: Bound) -> Iterator[Shot]:
    say, trace, theme = lecturer(stage, "margin"), stage.trace, stage.theme
    lengths = np.hypot(*np.array(trace.judge.points, float).T)
    touching, farthest = tuple(band.touching), (int(lengths.argmax()),)
    if not stage.places.small_plot:
        touching, farthest = (), ()
    nearest, longest = _circle(touching, theme.hill), _circle(farthest, theme.line)
    inputs = ", ".join([*stage.facts.variables, *["1"] * trace.has_bias])
    floor = say("floor", value=stated(stage, proof.gamma))
    yield Shot("margin.floor", floor, together(nearest, after(1, change(Proof, 2.2, floor=1))))
    ceiling = say("ceiling", value=stated(stage, proof.radius), inputs=inputs)
    yield Shot("margin.ceiling", ceiling, together(longest, after(1, change(Proof, 2.2, ceiling=1))))
    yield Shot("margin.trapped", say("trapped"), hide(Circled), change(Proof, 1.4, between=1), think=THINK)
    yield Shot("margin.cross", say("cross"), change(Proof, 3.4, zoomed=1))
    said = say("bound", limit=proof.limit, updates=len(proof.steps))
    yield Shot("margin.bound", said, change(Proof, 2, crossed=1), rest=1)
