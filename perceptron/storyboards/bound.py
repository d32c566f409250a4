"""Why Rosenblatt's rule must stop: the weights' reach grows faster than their length can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from math import hypot

import numpy as np

from perceptron.data.numbers import EXACT, ONE, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp
from perceptron.drawing.text import LEFT, RIGHT
from perceptron.learning.margin import Band, Bound
from perceptron.stage.parts.band import Circled, Gauge, Strip, band_colour, clear_place
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.growth import Carried, Growth
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.proof import Proof, stated_limit
from perceptron.stage.parts.reach import Reach
from perceptron.stage.parts.theorem import Theorem
from perceptron.stage.run_verbs import fast_forward, turn
from perceptron.stage.shots import THINK, Budget, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.storyboards.lecturing import above_controls, around_points, circle, lecturer, signed, square_on, stated

# The seconds for which an inequality stands still.
_HOLD = 1.6
_PUSH = 2.4
# A longer sum is not written out.
_LONGEST_SUM = 26


def shots(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    yield from _arrow(stage, band, proof)
    yield from _reach(stage, band, proof, budget)
    yield from _length(stage, proof)
    yield from _squeeze(stage, proof)


def _room(stage: Stage) -> tuple[Box, Box]:
    """For the theorem, and for the picture under it."""
    return above_controls(stage, stage.places.large).inset(0, 8).cut_top(76, 10)


def _direction(stage: Stage, band: Band) -> tuple[Decimal, ...]:
    """The dashed line's weights. Hundreds are scaled down, to stand beside the run's own."""
    weights = band.weights[: 2 + stage.trace.has_bias]
    power = max(weight.copy_abs() for weight in weights[:2]).adjusted()
    return tuple(canonical(EXACT.scaleb(weight, -power)) for weight in weights) if power >= 2 else weights


def _listed(stage: Stage, values: Sequence[object]) -> str:
    return stage.words(f"margin.weights_{len(values)}", weights=tuple(values))


def _rounded(values: Sequence[Decimal], digits: int) -> tuple[Decimal, ...]:
    return tuple(canonical(short(value, digits)) for value in values)


def _name_of_direction(stage: Stage, band: Band) -> Label:
    """The dashed line's weights, written beside it."""
    weights = _direction(stage, band)
    shown = _rounded(weights, 2)
    text = "≈ " * (shown != weights) + _listed(stage, shown)
    camera = square_on(stage, stage.places.plot)
    strip = Strip(line=stage.facts.line(band.weights))
    ends = ends_of(camera, strip.line)
    spot = camera.spot_under(between(*ends, 0.6)) if ends else camera.centre
    at = clear_place(stage, camera, spot, text, (*strip.lines(stage), stage.facts.line(stage.facts.result)))
    return Label(tag="direction", text=text, at=at, colour=band_colour(stage), size=44)


def _working(stage: Stage, text: str, colour: str) -> Verb:
    """A line of working over the picture, in place of the last one."""
    heading = _room(stage)[0]
    label = Label(tag="working", text=text, at=heading.centre, colour=colour, size=50, room=heading.width)
    return in_turn(hide(Label, tag="working"), show(label, seconds=0.8))


def _constant(stage: Stage, name: str, proof: Bound, colour: str) -> Verb:
    """The value of "gamma" or of "radius" comes down from its working to the picture's corner, and stays."""
    text = f"{getattr(letters_for(stage.facts), name)} {stated(stage, getattr(proof, name))}"
    box = _room(stage)[1]
    corner = box.right, box.top + 24 + 54 * (name == "radius")
    label = Label(tag=name, text=text, at=corner, colour=colour, size=44, align=RIGHT)
    return in_turn(show(replace(label, at=(box.at(0.7, 0)[0], corner[1]))), show(label, seconds=1))


def _rings(stage: Stage, indices: Sequence[int], colour: str) -> Verb:
    return circle(tuple(indices) if stage.places.small_plot else (), colour)


def _look_at(stage: Stage, index: int | None) -> Verb:
    """The small plot closes in on a point, or with None shows them all again."""
    if not (plot := stage.places.small_plot):
        return wait(_PUSH)
    camera = around_points(stage, plot)
    return move_camera(camera if index is None else camera.pushed_in(stage.spot_of(index), 2), _PUSH)


def _definitions(stage: Stage) -> str:
    letters, count = letters_for(stage.facts), 2 + stage.trace.has_bias
    weights, inputs = stage.words.weights[:count], (*stage.facts.variables, "1")[:count]
    return f"{letters.w} = {_listed(stage, weights)},  {letters.point} = {_listed(stage, inputs)}"


def _inputs(stage: Stage, index: int) -> tuple[Decimal, ...]:
    return (*stage.trace.judge.points[index], ONE)[: 2 + stage.trace.has_bias]


def _product(stage: Stage, band: Band, value: str) -> str:
    """Label × sum at a point that touches the band, term by term where that is short and exact."""
    index, weights = band.touching[0], _direction(stage, band)
    terms = []
    for order, pair in enumerate(zip(weights, _inputs(stage, index), strict=True)):
        weight, factor = (stage.words.number(canonical(number)) for number in pair)
        factor = f"({factor})" if pair[1] < 0 else factor
        terms.append(f"{weight}·{factor}" if order < 2 else weight)
    total = " + ".join(terms).replace("+ −", "− ")
    if len(total) > _LONGEST_SUM:
        return f"{letters_for(stage.facts).label} × {stage.words('table.sum')} {value}"
    return f"{signed(stage.trace.dataset.labels[index])} × ({total}) {value}"


def _arrow(stage: Stage, band: Band, proof: Bound) -> Iterator[Shot]:
    say, trace = lecturer(stage, "margin"), stage.trace
    name, reach = _name_of_direction(stage, band), Reach(box=_room(stage)[1], bound=proof)
    question = say("why_unsolved" if trace.result.q else "why")
    yield Shot("margin.stop", question, together(hide(Circled, Gauge), change(Strip, 2, widened=0)), think=THINK)

    aside = hide(Floor, Grid, Sides, Boundary, Points, Strip, seconds=1.2)
    if stage.places.small_plot:
        aside = move_camera(around_points(stage, stage.places.small_plot), 1.2)
    yield Shot("margin.why", say("dashed"), show(name, seconds=0.8), spread=False)

    named = show(replace(name, at=reach.direction_place(stage), size=40, align=RIGHT), seconds=1.2)
    leave = together(hide(Axes, Neuron), aside, named, after(0.7, put(reach), change(Reach, 1.6, axis=1)))
    title = Label(tag="working", text=say("space").text, at=_room(stage)[0].centre, colour=stage.theme.muted)
    x, y = reach.direction_place(stage)
    heading = replace(name, text=say("direction_of").text, tag="heading", at=(x, y - 48), size=32, align=RIGHT)
    titles = show(replace(title, size=44, style="prose"), replace(heading, style="prose"))
    yield Shot("margin.scale", say("scale"), leave, titles)

    grow = (
        _working(stage, _definitions(stage), stage.theme.text),
        after(0.8, change(Reach, 0.8, easing=ramp, grown=0.5)),
    )
    yield Shot("margin.joined", say("joined" if trace.has_bias else "joined_no_bias"), *grow, rest=0.6, spread=False)
    if trace.has_bias:
        point = _rounded(_inputs(stage, band.touching[0]), 2)
        gained = _working(stage, f"{_listed(stage, point[:2])} → {_listed(stage, point)}", stage.theme.text)
        ringed = _rings(stage, band.touching[:1], band_colour(stage))
        yield Shot("margin.one", say("gains_one"), together(ringed, gained), rest=1)
    yield Shot("margin.direction", say("direction"), after(0.8, change(Reach, 0.8, easing=ramp, grown=1)), spread=False)


def _reach(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    say, trace, colour = lecturer(stage, "margin"), stage.trace, band_colour(stage)
    fan = change(Reach, 1, easing=ramp, near=1, fanned=0.4), change(Reach, 2, easing=ramp, fanned=1)
    yield Shot("margin.forward", say("forward"), *fan)

    weights = _direction(stage, band)
    least = stated(stage, proof.gamma * hypot(*map(float, weights)))
    shown = _rounded(weights, 2)
    sign = "=" if shown == weights and least.startswith("=") else "≈"
    quotient = f"{letters_for(stage.facts).gamma} {sign} {least[2:]} / |{_listed(stage, shown)}|"
    closer = together(_look_at(stage, band.touching[0]), _working(stage, _product(stage, band, least), colour))
    ringed = wait(0) if trace.has_bias else _rings(stage, band.touching[:1], colour)
    yield Shot("margin.product", say("product"), together(ringed, closer), rest=1.4, spread=False)
    worked = _working(stage, quotient, colour), _constant(stage, "gamma", proof, colour)
    yield Shot("margin.least", say("least" if trace.has_bias else "least_no_bias"), *worked, rest=1)
    if band.weights[2]:
        half = stated(stage, band.half_width).removeprefix("= ")
        yield Shot("margin.smaller", say("smaller", half=half), _look_at(stage, None))
    yield Shot("margin.gamma", say("gamma"), together(change(Reach, 2.4, least=1), _look_at(stage, None)))

    rewind = together(hide(Circled), hide(Label, tag="working"), turn(trace.start.weights, 0.5, place=Place(0)))
    seconds = min(3.5, 1.5 + 0.4 * len(proof.steps)) * min(1.5, budget.detail)
    replay = change(Reach, 0.7, near=0, chained=1), fast_forward(0, len(trace.steps), seconds)
    stated_floor = put(Theorem(box=_room(stage)[0])), change(Theorem, floor=1)
    yield Shot("margin.floor", say("floor"), rewind, *replay, *stated_floor, rest=_HOLD)


def _growth(stage: Stage) -> Growth:
    return Growth(box=_room(stage)[1].cut_top(110)[1])


def _length(stage: Stage, proof: Bound) -> Iterator[Shot]:
    say, trace, letters, colour = lecturer(stage, "margin"), stage.trace, letters_for(stage.facts), stage.theme.line
    growth, reach = _growth(stage), Reach(box=_room(stage)[1], bound=proof)
    carry = put(Carried(ends=reach.result_ends(stage))), change(Carried, 1.3, ends=growth.ends)
    names = together(hide(Label, tag="direction"), hide(Label, tag="heading"))
    leave = together(hide(Reach), names, change(Theorem, 0.6, floor=0), in_turn(*carry))
    clear = in_turn(leave, together(show(growth), hide(Carried)))
    mistake = _working(stage, f"{letters.label}({letters.w}·{letters.point}) ≤ 0", stage.theme.text)
    yield Shot("margin.backward", say("backward"), clear, mistake, change(Growth, 2, pushed=1), rest=1)

    longest = int(np.hypot(*np.array(trace.judge.points, float).T).argmax())
    inputs = _inputs(stage, longest)
    shown = _rounded(inputs, 3)
    length = f"{letters.radius} {'=' if shown == inputs else '≈'} |{_listed(stage, shown)}|"
    worked = _rings(stage, [longest], colour), _working(stage, length, colour)
    said = say("radius" if trace.has_bias else "radius_no_bias")
    yield Shot(
        "margin.radius", said, *worked, together(_constant(stage, "radius", proof, colour), change(Growth, limited=1))
    )

    swing = together(hide(Circled), hide(Label, tag="working")), change(Growth, 1.6, swung=1)
    yield Shot("margin.worst", say("worst"), *swing, change(Theorem, squares=1), rest=_HOLD)
    summed = after(0.8, change(Theorem, 0.6, squares=0), change(Theorem, summed=1))
    yield Shot("margin.squares", say("squares"), together(change(Growth, 3, easing=ramp, wound=1), summed), rest=0.8)
    yield Shot("margin.ceiling", say("ceiling"), change(Theorem, 0.6, summed=0), change(Theorem, ceiling=1))


def _squeeze(stage: Stage, proof: Bound) -> Iterator[Shot]:
    say = lecturer(stage, "margin")
    box, size = _room(stage)[1], 28 if stage.layout.name == "plane" else 36
    # The constants wait in the chart's empty corner, for the sum at the end.
    kept = [
        change(Label, tag=name, at=(box.left + 100, box.top + 1.1 * size * (row + 0.9)), align=LEFT, size=size)
        for row, name in enumerate(("gamma", "radius"))
    ]
    chart, spoke = Proof(box=box, bound=proof), Carried(ends=replace(_growth(stage), wound=1).ends)
    reach = Reach(box=box, bound=proof, axis=1, grown=1)
    lie_down = put(spoke), together(hide(Growth), change(Carried, 1, ends=reach.result_ends(stage))), show(reach)
    both = change(Theorem, 1.4, floor=1, joined=1)
    yield Shot("margin.shadow", say("shadow"), together(in_turn(*lie_down), both), rest=1)
    clear = together(hide(Reach), *kept, change(Carried, 1.3, ends=chart.result_ends), after(0.4, show(chart)))
    run = together(hide(Carried), change(Proof, 1.6, easing=ramp, charted=1))
    yield Shot("margin.trapped", say("trapped"), clear, change(Proof, 1.2, floor=1, ceiling=1), run)
    yield Shot("margin.for-ever", say("for_ever"), think=THINK / 2)
    yield Shot("margin.cross", say("cross"), together(change(Proof, 3, zoomed=1), change(Theorem, 2, squeezed=1)))
    limit = say("bound", limit=stated_limit(proof), updates=len(proof.steps))
    yield Shot("margin.cancel", say("cancel"), change(Theorem, 2.4, easing=ramp, cancelled=1))
    yield Shot("margin.solve", say("solve"), change(Theorem, 2, easing=ramp, solved=1), rest=0.8)
    yield Shot("margin.bound", limit, change(Proof, 2.4, crossed=1))
    yield Shot("margin.theorem", say("theorem"), change(Proof, 2.4, beyond=1), rest=1)
