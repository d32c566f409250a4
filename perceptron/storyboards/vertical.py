"""As the second weight goes to 0 the line stands up. The slope breaks, and the neuron's own equation does not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from perceptron.data.numbers import EXACT, ROUGH, ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.camera import Camera
from perceptron.stage.parts.equations import OwnEquation, SchoolFormula
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Counter, Key
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points, Ring
from perceptron.stage.parts.slope import SlopeTriangle
from perceptron.stage.run_verbs import sample, turn, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.facts import Facts
from perceptron.story.figures import short
from perceptron.story.geometry import segment
from perceptron.story.stops import before_landing
from perceptron.storyboards.lesson import close_ring, light_dial, look_from_the_side, made_up_tag, speaker, whole_set
from perceptron.trace.neuron import Weights, weighted_sum

_SEARCHED = 200
_MOST_UNEVEN = 3
# The share of the line that the triangle spans.
_RISE = 0.32


class Change(NamedTuple):
    """`step` is None for one that is made up."""

    slanted: Weights
    vertical: Weights
    step: int | None


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    step = own_vertical(stage.facts)
    return standing_up(stage, made_up(stage.facts) if step is None else of_the_run(stage.facts, step))


def own_vertical(facts: Facts, after: int = 0) -> int | None:
    """The first step past this one on which only the second weight moves, to 0, with the line in sight."""
    trace = facts.trace
    for step in before_landing(facts, trace.verticals, after)[:_SEARCHED]:
        old, new = trace.state(step - 1).weights, trace.moment(step).weights
        if old[::2] == new[::2] and facts.is_among_points(old) and facts.is_among_points(new):
            return step
    return None


def of_the_run(facts: Facts, step: int) -> Change:
    return Change(facts.trace.state(step - 1).weights, facts.trace.moment(step).weights, step)


def made_up(facts: Facts) -> Change:
    """The line turns about y = 0 if it stays in sight that way, and else about the plot's middle."""
    middle = facts.trace.as_input(facts.view.point((0, 0)))
    for slanted in (facts.result, facts.specimen):
        a, b, c = slanted
        for bias in (c, weighted_sum((ZERO, b, c), middle)) if facts.trace.has_bias else (c,):
            across, _, offset = facts.line((a, ZERO, bias))
            if a and b and facts.shows(slanted) and abs(offset) < 0.9 * abs(across):
                return Change(slanted, (a, ZERO, bias), None)
    return Change(slanted, (a, ZERO, EXACT.minus(weighted_sum((a, ZERO, ZERO), middle))), None)


def standing_up(stage: Stage, example: Change) -> Iterator[Shot]:
    say, (slanted, vertical, step) = speaker(stage, "vertical"), example
    frame, board = _split(stage)
    camera, (above, below) = _camera(stage, frame), board.cut_top(board.height * 0.27)
    place = None if step is None else Place(step - 1)
    parts = [part for part in whole_set(stage, steps=True) if step or not isinstance(part, Counter | Marks)]
    setting = arrange(*parts, camera=stage.home, weights=slanted, place=place)
    names = float(frame.height > 320)
    aside = together(
        move_camera(camera, 1.1), hide(Counter, Key), change(Axes, 0.4, names=names), change(Points, 1, dim=1.05)
    )
    exact = all(short(weight, 3) == weight for weight in (*slanted, *vertical))
    own = in_turn(put(OwnEquation(box=above, exact=exact, arrived=0)), change(OwnEquation, 1.3, easing=ramp, arrived=1))
    # The weights leave their dials for the equation.
    own = together(own, change(Neuron, 0.6, values=0))
    formula, letter = SchoolFormula(box=below, negative=slanted[1] < 0), stage.facts.variables[1]
    triangle = _draw_triangle(stage, camera, slanted)
    yield Shot(
        "vertical.own", say("own" if stage.trace.has_bias else "own_two"), aside, own, setting=setting, think=0.3
    )
    if step is None:
        yield Shot("vertical.school", say("school", letter=letter), together(show(formula), triangle), rest=1.2)
    else:
        move = put(replace(formula, moved=0, divided=0, worked=0)), change(SchoolFormula, 1.3, easing=ramp, moved=1)
        divide = wait(0.6), change(SchoolFormula, 1.3, easing=ramp, divided=1)
        work = together(change(SchoolFormula, 0.6, worked=1), triangle)
        yield Shot("vertical.school", say("school", letter=letter), *move, *divide, work, rest=0.8)

    said = say("race_made_up")
    if step is not None:
        cause = sample(stage.trace, step), together(close_ring(), light_dial(1))
        needle = change(Neuron, 0, aim=slanted), change(Neuron, 1, aim=vertical)
        yield Shot("vertical.ask", say("ask"), *cause, *needle, think=THINK - 1.4)
        said = say("race")
    tag = made_up_tag(stage, under_count=False) if step is None else wait(0)
    give_up = together(change(SchoolFormula, 0.5, struck=1), hide(SlopeTriangle))
    stand = turn(vertical, 2.4, place=None if step is None else updated(stage.trace, step))
    yield Shot("vertical.race", said, together(light_dial(1), hide(Ring), tag), stand, give_up, rest=0.5)

    clear = together(hide(SchoolFormula), change(Neuron, 0.45, lit=(0, 0, 0), aim=None))
    solve = change(OwnEquation, 0.9, easing=ramp, dropped=1), change(OwnEquation, 0.8, easing=ramp, solved=1)
    yield Shot("vertical.solve", say("solve"), clear, *solve, rest=1.1)

    if step is not None:
        leave = together(hide(OwnEquation), change(Points, 1, dim=0), change(Neuron, 0.6, values=1))
        rise = together(leave, look_from_the_side(stage, vertical, seconds=1.7), change(Axes, 0.45, names=1))
        yield Shot("vertical.sheet", say("sheet", name=stage.facts.bare_features[0]), rise, rest=1.2)


def _split(stage: Stage) -> tuple[Box, Box]:
    """The floor's frame, and the place for the formulas."""
    places = stage.places
    if stage.layout.name == "wide":
        frame, beside = places.plot.cut_left(places.plot.width * 0.5, 50)
        # The dials have no numbers meanwhile, which leaves more room.
        beside = beside._replace(right=beside.right + 130)
        return frame, Box.around(beside.centre, beside.width, 480)
    frame = places.short_plot
    if stage.layout.name == "plane":
        return frame._replace(left=frame.left + 100, bottom=frame.bottom - 60), places.strip
    bottom = min(frame.bottom, stage.layout.lowest_words) - 76
    return frame._replace(left=places.plot.left, bottom=bottom), places.strip


def _camera(stage: Stage, frame: Box) -> Camera:
    """Rescaled inputs get equal axes, so that the slope looks like the number beside it."""
    camera, view, scaling = stage.overhead(frame), stage.facts.view, stage.trace.scaling
    if not scaling or view.fixed:
        return camera
    ratio = abs(float(ROUGH.divide(view.x.half * scaling.factor[0], view.y.half * scaling.factor[1])))
    across, up = camera.scale
    if not 1 / _MOST_UNEVEN < ratio < _MOST_UNEVEN:
        return camera
    return replace(camera, scale=(min(across, up * ratio), min(across / ratio, up)))


def _draw_triangle(stage: Stage, camera: Camera, weights: Weights) -> Verb:
    ends = segment(stage.facts.line(weights), camera.window) or camera.window[::2]
    low, high = sorted(v for _, v in ends)
    (a, b, c), (u, v) = stage.facts.line(weights), stage.facts.view.spots.T

    def crowding(start: float) -> tuple[int, float]:
        """How many points lie under a triangle that starts at this share of the line."""
        levels = [low + share * (high - low) for share in (start, start + _RISE)]
        left, right = sorted(-(b * level + c) / (a or 1) for level in levels)
        near = (levels[0] - 0.1 < v) & (v < levels[1] + 0.1) & (left - 0.1 < u) & (u < right + 0.1)
        return int(near.sum()), abs(start - 0.3)

    start = min((0.14, 0.22, 0.3, 0.4, 0.5, 0.6), key=crowding)
    triangle = SlopeTriangle(low=low + start * (high - low), high=low + (start + _RISE) * (high - low), drawn=0)
    return in_turn(put(triangle), change(SlopeTriangle, 1.1, easing=ramp, drawn=1))
