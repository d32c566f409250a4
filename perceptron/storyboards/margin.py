"""The widest band between the classes, and why its existence makes Rosenblatt's rule stop."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from perceptron.data.numbers import EXACT, ROUGH, ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.drawing.text import LEFT, RIGHT
from perceptron.learning.margin import Band, Bound, bound, widest_band
from perceptron.learning.separability import outer_points
from perceptron.stage.camera import Camera
from perceptron.stage.parts.band import Circled, Gauge, Strip, band_colour
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.labels import Key, Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.proof import Proof, stated_limit
from perceptron.stage.run_verbs import fast_forward, turn
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, change, hide, in_turn, move_camera, put, show, together
from perceptron.story.geometry import Spot
from perceptron.story.letters import letters_for
from perceptron.storyboards.lecturing import above_controls, insects_to_markers, lecturer, stated
from perceptron.storyboards.lesson import shake_mistakes, small_neuron
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, weighted_sum

_LARGEST_CHARTED = 10**24


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace = stage.trace
    band = widest_band(trace.dataset, bias=trace.has_bias)
    if not band:
        raise FalseForTrace(f"no line {'' if trace.has_bias else 'through the origin '}separates the classes")
    yield from _widest(stage, band)
    proof = bound(trace)
    if proof and proof.steps and proof.limit < _LARGEST_CHARTED and "bound" not in budget.without:
        yield from _two_lengths(stage, band, proof, budget)
        yield from _two_bounds(stage, band, proof)


def own_margin(trace: Trace) -> tuple[Decimal, tuple[int, ...]]:
    """The distance from the result's line to the nearest points, in the data's units, and those points."""
    weights, data = trace.result.weights, trace.dataset
    sums = {index: weighted_sum(weights, data.points[index]).copy_abs() for index in outer_points(data)}
    least = min(sums.values())
    length = ROUGH.sqrt(_squared_length(weights))
    return ROUGH.divide(least, length), tuple(index for index, total in sums.items() if total == least)


def _squared_length(weights: Weights) -> Decimal:
    return weighted_sum((weights[0], weights[1], ZERO), (weights[0], weights[1]))


def around_points(stage: Stage, frame: Box) -> Camera:
    spots = np.clip(stage.facts.view.spots, -1, 1)
    low, high = spots.min(axis=0), spots.max(axis=0)
    room = np.maximum(high - low, 0.3) * (0.3 if stage.facts.count < 8 else 0.14)
    return stage.overhead(frame, Box(*(low - room).tolist(), *(high + room).tolist()))


def _circle(indices: tuple[int, ...], colour: str) -> Verb:
    return in_turn(hide(Circled), put(Circled(indices=indices, colour=colour, closed=0)), change(Circled, closed=1))


def _gauge(stage: Stage, weights: Weights, index: int, across: int, length: Decimal) -> Verb:
    """From a point, square to the line in the data's units: `across` is 1 to the line, and 2 to the band's far edge."""
    point, view = stage.trace.dataset.points[index], stage.facts.view
    share = ROUGH.divide(ROUGH.multiply(weighted_sum(weights, point), -across), _squared_length(weights))
    end = view.spot((EXACT.fma(share, weights[0], point[0]), EXACT.fma(share, weights[1], point[1])))
    text = stated(stage, length).removeprefix("= ")
    return in_turn(put(Gauge(start=stage.spot_of(index), end=end, text=text, drawn=0)), change(Gauge, drawn=1))


def _other_lines(stage: Stage, band: Band) -> list[Ghost]:
    """Some more lines that separate the classes: the widest band's, moved most of the way to its edges."""
    facts = stage.facts
    middle = facts.view.line(band.weights)
    # With no bias a line can only turn about the origin, which is to add some of the line square to it.
    away = (0, 0, 1) if stage.trace.has_bias else facts.view.line((-band.weights[1], band.weights[0], ZERO))
    spots = np.column_stack([facts.view.spots, np.ones(facts.count)])
    most = 1 / float(np.abs((spots @ away) / (spots @ middle)).max())
    lines = [(np.array(middle) + share * most * np.array(away)).tolist() for share in (-0.8, -0.25, 0.8)]
    return [Ghost(tag=f"other {order}", weights=facts.weights_of(line)) for order, line in enumerate(lines)]


def _widest(stage: Stage, band: Band) -> Iterator[Shot]:
    say, trace, facts, colour = lecturer(stage, "margin"), stage.trace, stage.facts, band_colour(stage)
    parts = [Floor(), Grid(), Axes(), Points(), Sides(), Boundary(), *small_neuron(stage)]
    if not facts.insects:
        parts.append(Key())
    camera = around_points(stage, stage.places.plot)
    ready = arrange(*parts, camera=camera, weights=facts.result, place=Place(trace.result.step))
    setting = in_turn(insects_to_markers, ready)
    widest, width = facts.view.line(band.weights), EXACT.multiply(band.half_width, 2)
    measure = in_turn(_circle(tuple(band.touching), colour), _gauge(stage, band.weights, _lone(stage, band), 2, width))
    name = "widest" if trace.has_bias else "widest_no_bias"
    said = [say(name, width=stated(stage, width), margin=stated(stage, band.half_width))]
    if not facts.view.equal:
        said.append(say("unequal"))
    if trace.result.q:
        yield Shot("margin.ask", say("unsolved"), show(Marks()), shake_mistakes(), setting=setting, think=THINK)
        grow = in_turn(put(Strip(line=widest, widened=0, middle=1)), change(Strip, 2.4, widened=1))
        yield Shot("margin.widest", said, hide(Marks), grow, measure)
        return
    own, nearest = own_margin(trace)
    line = facts.line(facts.result)
    yield Shot("margin.ask", say("ask"), *map(show, _other_lines(stage, band)), setting=setting, think=THINK)
    grow = in_turn(put(Strip(line=line, widened=0)), change(Strip, 1.8, widened=1), _circle(nearest, colour))
    gauge = _gauge(stage, trace.result.weights, nearest[0], 1, own)
    yield Shot("margin.own", say("own", margin=stated(stage, own)), hide(Ghost), grow, gauge)
    if np.allclose(line, widest, rtol=0, atol=1e-12):
        said.insert(0, say("same"))
    yield Shot("margin.widest", said, hide(Circled, Gauge), change(Strip, 2.6, line=widest, middle=1), measure)


def _lone(stage: Stage, band: Band) -> int:
    """A touching point of the class that has fewer of them: its gauge ends between the others."""
    labels = [stage.trace.dataset.labels[index] for index in band.touching]
    return min(zip(band.touching, labels, strict=True), key=lambda touch: labels.count(touch[1]))[0]


def _chart(stage: Stage, proof: Bound) -> Proof:
    return Proof(box=above_controls(stage, stage.places.large), bound=proof)


def _from_the_plot(stage: Stage, label: Label, spot: Spot) -> Verb:
    """A number leaves its place on the small plot for the chart."""
    small = stage.places.small_plot
    at = label.at
    if small:
        at = stage.layout.content.inset(10, 30).nearest(around_points(stage, small).at(spot))
        at = at[0], min(at[1], stage.layout.lowest_words - 30)
    return in_turn(show(replace(label, at=at, align=LEFT)), show(label, seconds=1.4))


def _two_lengths(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    say, trace, places, chart = lecturer(stage, "margin"), stage.trace, stage.places, _chart(stage, proof)
    question = say("why_unsolved" if trace.result.q else "why")
    rewind = turn(trace.start.weights, 1.6, place=Place(0))
    yield Shot("margin.why", question, hide(Circled, Gauge), rewind, think=THINK)
    aside = hide(Floor, Grid, Sides, Boundary, Points, Strip, seconds=1.4)
    if places.small_plot:
        aside = move_camera(around_points(stage, places.small_plot), 1.4)
    shown = [Decimal(f"{weight:.2g}") + 0 for weight in proof.direction[: 2 + trace.has_bias]]
    text = "≈ " + stage.words(f"margin.weights_{len(shown)}", weights=shown)
    unit = Label(tag="direction weights", text=text, at=chart.direction_place, colour=band_colour(stage), align=RIGHT)
    drawn = together(change(Proof, 1.8, axis=1), _from_the_plot(stage, unit, stage.spot_of(band.touching[0])))
    said = say("direction" if trace.has_bias else "direction_no_bias")
    yield Shot("margin.direction", said, hide(Axes, Key, Neuron), aside, put(chart), drawn)
    seconds = min(7, 1.5 + 0.6 * len(proof.steps)) * min(1.5, budget.detail)
    yield Shot("margin.reach", say("reach"), fast_forward(0, len(trace.steps), seconds))
    yield Shot("margin.chart", say("chart"), hide(Label), change(Proof, 3.2, easing=ramp, charted=1))


def _measured(stage: Stage, proof: Bound, row: int, indices: tuple[int, ...]) -> Verb:
    """Rings on the points that set R (row 0) or γ (row 1), and the value's way from there to the chart."""
    letters = letters_for(stage.facts)
    name, value = ((letters.radius, proof.radius), (letters.gamma, proof.gamma))[row]
    colour, at = (stage.theme.line, band_colour(stage))[row], _chart(stage, proof).value_place(row)
    label = Label(tag=name, text=f"{name} {stated(stage, value)}", at=at, colour=colour, align=LEFT)
    rings = _circle(indices if stage.places.small_plot else (), colour)
    return in_turn(rings, _from_the_plot(stage, label, stage.spot_of(indices[0])))


def _two_bounds(stage: Stage, band: Band, proof: Bound) -> Iterator[Shot]:
    say, trace = lecturer(stage, "margin"), stage.trace
    said = [say("gamma", value=stated(stage, proof.gamma))]
    if stated(stage, proof.gamma) != stated(stage, band.half_width):
        said.append(say("not_margin_scaled" if trace.scaling else "not_margin"))
    yield Shot("margin.gamma", said, _measured(stage, proof, 1, tuple(band.touching)))
    yield Shot("margin.floor", say("floor"), change(Proof, 2.4, floor=1))
    longest = int(np.hypot(*np.array(trace.judge.points, float).T).argmax())
    inputs = ", ".join([*stage.facts.variables, *["1"] * trace.has_bias])
    radius = say("radius", value=stated(stage, proof.radius), inputs=inputs)
    yield Shot("margin.radius", radius, _measured(stage, proof, 0, (longest,)))
    yield Shot("margin.ceiling", say("ceiling"), change(Proof, 2.6, ceiling=1))
    yield Shot("margin.trapped", say("trapped"), hide(Circled), change(Proof, 2, between=1), think=THINK)
    yield Shot("margin.cross", say("cross"), change(Proof, 3.4, zoomed=1))
    limit = say("bound", limit=stated_limit(proof), updates=len(proof.steps))
    yield Shot("margin.bound", limit, change(Proof, 2, crossed=1), rest=1)
