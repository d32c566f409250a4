"""Why Rosenblatt's rule must stop: the weights' reach grows faster than their length can."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron.data.numbers import canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp
from perceptron.drawing.text import RIGHT
from perceptron.learning.margin import Band, Bound
from perceptron.stage.parts.band import Circled, Gauge, Strip, band_colour, clear_place
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.growth import Growth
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
from perceptron.storyboards.lecturing import above_controls, around_points, circle, lecturer, square_on, stated


def shots(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    yield from _reach(stage, band, proof, budget)
    yield from _length(stage, proof)
    yield from _squeeze(stage, proof)


def _room(stage: Stage) -> tuple[Box, Box]:
    """For the theorem, and for the picture under it."""
    return above_controls(stage, stage.places.large).inset(0, 8).cut_top(76, 10)


def _name_of_direction(stage: Stage, band: Band) -> Label:
    """The dashed line's weights, written beside it."""
    weights = band.weights[: 2 + stage.trace.has_bias]
    shown = tuple(canonical(short(weight, 2)) for weight in weights)
    text = "≈ " * (shown != weights) + stage.words(f"margin.weights_{len(shown)}", weights=shown)
    camera = square_on(stage, stage.places.plot)
    strip = Strip(line=stage.facts.line(band.weights))
    ends = ends_of(camera, strip.line)
    spot = camera.spot_under(between(*ends, 0.6)) if ends else camera.centre
    at = clear_place(stage, camera, spot, text, (*strip.lines(stage), stage.facts.line(stage.facts.result)))
    return Label(tag="direction", text=text, at=at, colour=band_colour(stage), size=44)


def _constant(stage: Stage, name: str, value: float, colour: str, indices: tuple[int, ...]) -> Verb:
    """Rings on the points that set γ or R, and its value's way from there to the picture's corner."""
    small, corner = stage.places.small_plot, _room(stage)[1].at(1, 0.05)
    label = Label(tag="constant", text=f"{name} {stated(stage, value)}", at=corner, colour=colour, size=44, align=RIGHT)
    source = corner
    if small:
        # It starts just clear of the plot, on which it could not be read.
        source = _room(stage)[1].inset(220, 60).nearest(around_points(stage, small).at(stage.spot_of(indices[0])))
    rings = together(circle(indices if small else (), colour), show(replace(label, at=source)))
    return in_turn(rings, together(show(label, seconds=1), wait(1)))


def _reach(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    say, trace, colour = lecturer(stage, "margin"), stage.trace, band_colour(stage)
    heading, box = _room(stage)
    name, reach = _name_of_direction(stage, band), Reach(box=box, bound=proof)
    question = say("why_unsolved" if trace.result.q else "why")
    narrowed = together(hide(Circled, Gauge), change(Strip, 2, widened=0.05))
    yield Shot("margin.why", question, narrowed, show(name, seconds=1), think=THINK)

    aside = hide(Floor, Grid, Sides, Boundary, Points, Strip, seconds=1.2)
    if stage.places.small_plot:
        aside = move_camera(around_points(stage, stage.places.small_plot), 1.2)
    named = show(replace(name, at=reach.direction_place(stage), size=40, align=RIGHT), seconds=1.2)
    leave = together(hide(Axes, Neuron), aside, named, after(0.7, put(reach), change(Reach, 0.6, axis=1)))
    yield Shot("margin.direction", say("direction"), leave, change(Reach, 2.4, easing=ramp, grown=1))

    fan = change(Reach, 1, easing=ramp, near=1, fanned=0.4), change(Reach, 2, easing=ramp, fanned=1)
    yield Shot("margin.forward", say("forward"), *fan)
    gamma = _constant(stage, letters_for(stage.facts).gamma, proof.gamma, colour, tuple(band.touching))
    said = [say("gamma"), say("third_dimension" if trace.has_bias else "is_margin")]
    yield Shot("margin.gamma", said, together(change(Reach, least=1), change(Strip, widened=1), wait(1)), gamma)

    rewind = together(hide(Circled), turn(trace.start.weights, 0.5, place=Place(0)))
    seconds = min(4.5, 1.5 + 0.4 * len(proof.steps)) * min(1.5, budget.detail)
    replay = change(Reach, 0.7, near=0, chained=1), fast_forward(0, len(trace.steps), seconds)
    yield Shot("margin.floor", say("floor"), rewind, *replay, put(Theorem(box=heading)), change(Theorem, floor=1))


def _length(stage: Stage, proof: Bound) -> Iterator[Shot]:
    say, theme = lecturer(stage, "margin"), stage.theme
    longest = int(np.hypot(*np.array(stage.trace.judge.points, float).T).argmax())
    radius = _constant(stage, letters_for(stage.facts).radius, proof.radius, theme.line, (longest,))
    clear = together(
        hide(Reach, Label), change(Theorem, 0.6, floor=0), after(0.4, show(Growth(box=_room(stage)[1].cut_top(56)[1])))
    )
    yield Shot("margin.radius", [say("backward"), say("radius")], clear, change(Growth, 1.6, pushed=1), radius)
    yield Shot("margin.worst", say("worst"), hide(Circled), change(Growth, 1.6, swung=1), change(Theorem, squares=1))
    wound = together(change(Growth, 3, easing=ramp, wound=1), after(2, change(Theorem, squares=0)))
    yield Shot("margin.ceiling", say("ceiling"), wound, change(Theorem, ceiling=1))


def _squeeze(stage: Stage, proof: Bound) -> Iterator[Shot]:
    say = lecturer(stage, "margin")
    clear = together(hide(Growth, Label), after(0.4, show(Proof(box=_room(stage)[1], bound=proof))))
    drawn = together(change(Theorem, 1.4, floor=1, joined=1), change(Proof, 1.6, floor=1, ceiling=1))
    run = change(Proof, 2, easing=ramp, charted=1)
    yield Shot("margin.trapped", [say("trapped"), say("for_ever")], clear, drawn, run, think=THINK)
    yield Shot("margin.cross", say("cross"), together(change(Proof, 3, zoomed=1), change(Theorem, 2, squeezed=1)))
    limit = say("bound", limit=stated_limit(proof), updates=len(proof.steps))
    yield Shot("margin.bound", limit, change(Theorem, 1.4, solved=1), change(Proof, 2, crossed=1))
    yield Shot("margin.theorem", say("theorem"), change(Proof, 2.4, beyond=1), rest=1)
