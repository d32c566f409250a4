"""Why Rosenblatt's rule must stop: the weights' reach grows faster than their length can."""

from collections.abc import Iterator
from dataclasses import replace
from math import dist

import numpy as np

from perceptron.data.numbers import canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp
from perceptron.drawing.text import width
from perceptron.learning.margin import Band, Bound
from perceptron.stage import placing
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import Vector, inputs_of
from perceptron.stage.parts.band import Circled, Gauge, Strip, band_colour, clear_place
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.growth import Carried, Growth, Shadow
from perceptron.stage.parts.labels import Label, send
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import FEW, Points
from perceptron.stage.parts.proof import Proof, stated_limit
from perceptron.stage.parts.reach import Reach
from perceptron.stage.parts.theorem import Claim
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.run_verbs import fast_forward, go_to
from perceptron.stage.shots import THINK, Budget, Shot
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
    move_camera,
    put,
    show,
    together,
    wait,
)
from perceptron.story.figures import short
from perceptron.story.geometry import Spot
from perceptron.story.letters import letters_for
from perceptron.storyboards.board import Board, listed
from perceptron.storyboards.lecturing import above_controls, around_points, circle, halves, lecturer, square_on, stated

# The seconds for which an inequality stands still.
_HOLD = 1.5
# So few points can each have a number beside them.
_ALL_NAMED = 4


def shots(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    board = Board(stage, band, proof)
    yield from _definitions(stage, band, proof, board)
    yield from _reach(stage, band, proof, board, budget)
    yield from _length(stage, proof, board)
    yield from _squeeze(stage, proof, board)
    yield from _theorem(stage, band, proof, board)


def _name_of_line(stage: Stage, band: Band, camera: Camera) -> Label:
    line, text = stage.facts.line(band.weights), letters_for(stage.facts).unit
    ends = ends_of(camera, line)
    spot = camera.spot_under(between(*ends, 0.8)) if ends else camera.centre
    at = clear_place(stage, camera, spot, text * 3, (line,))
    return Label(tag="unit name", text=text, at=at, colour=band_colour(stage), size=56)


def _definitions(stage: Stage, band: Band, proof: Bound, board: Board) -> Iterator[Shot]:
    """They are read off the plot, so it stays until they are all written."""
    say, trace, whole = lecturer(stage, "bound"), stage.trace, _plot_camera(stage, board)
    kind = "" if trace.has_bias else "_no_bias"
    shut = together(hide(Circled, Gauge), change(Strip, 2, widened=0))
    yield Shot("bound.ask", say("ask_unsolved" if trace.result.q else "ask"), shut, think=THINK)
    aside = together(hide(Neuron), move_camera(whole, 1.6))
    yield Shot("bound.joined", [say("plan"), say(f"joined{kind}")], aside, board.write("joined"))
    named = in_turn(hide(Boundary, Sides, seconds=0.6), show(_name_of_line(stage, band, whole), seconds=0.8))
    yield Shot("bound.unit", say("unit"), named, board.write("joined", "unit"), rest=0.6)
    yield from _gamma(stage, band, proof, board)
    yield _radius(stage, band, board)


def _plot_camera(stage: Stage, board: Board, *more: Spot) -> Camera:
    room = board.picture
    frame = Box(room.left + BESIDE_PLOT, room.top, room.right - 10, room.bottom - UNDER_PLOT)
    return square_on(stage, frame, *more)


def _beside_point(stage: Stage, band: Band, camera: Camera, index: int, text: str, colour: str) -> Label:
    size = width(text, 44, "math") + 16, 48
    at = placing.clear_place(stage, camera, camera.at(stage.spot_of(index)), size, stage.facts.line(band.weights), 40)
    return Label(tag=f"at point {index}", text=text, at=at, colour=colour, size=44)


def _gamma(stage: Stage, band: Band, proof: Bound, board: Board) -> Iterator[Shot]:
    """A few points all show their label times their sum. The least of those is carried to the board."""
    say, trace, camera = lecturer(stage, "bound"), stage.trace, _plot_camera(stage, board)
    # From the lowest, the number reaches the board without passing over the lines above.
    nearest = min(band.touching, key=lambda index: stage.spot_of(index)[1])
    colour, labels = band_colour(stage), dict[int, Label]()
    for index in [nearest, *range(stage.facts.count * (stage.facts.count <= _ALL_NAMED))]:
        inputs = *map(float, trace.judge.points[index]), 1
        value = trace.dataset.labels[index] * float(np.dot(proof.direction, inputs))
        text = stated(stage, proof.gamma if index in band.touching else value).partition(" ")[2]
        label = _beside_point(stage, band, camera, index, text, colour)
        if all(dist(label.at, other.at) > width(text, 52, "math") for other in labels.values()):
            labels[index] = label
    dimmed = change(Points, 0.5, dim=0.8 * (stage.facts.count > FEW))
    values = together(hide(Label, tag="unit name"), dimmed, in_turn(*map(show, labels.values())))
    yield Shot("bound.positive", say("positive"), values, circle(tuple(band.touching), colour))
    lines, tag = ("joined", "unit", "gamma"), labels[nearest].tag
    landed = change(Claim, 0.3, tag="gamma", valued=1, explained=1)
    landing = in_turn(send(tag, *board.value_place(*lines), bow=-0.12), together(landed, hide(Label, seconds=0.3)))
    said = [say("gamma")]
    if band.weights[2]:
        said.append(say("under_margin", margin=stated(stage, band.half_width).removeprefix("= ")))
    yield Shot("bound.gamma", said, board.write(*lines, valued=0, explained=0), landing, rest=0.8)


def _radius(stage: Stage, band: Band, board: Board) -> Shot:
    """The camera takes in the origin, from which the longest point's arrow is drawn."""
    say, trace, colour = lecturer(stage, "bound"), stage.trace, stage.theme.line
    points, camera = np.array(trace.judge.points, float), _plot_camera(stage, board, inputs_of(stage).origin)
    index = int(np.hypot(*points.T).argmax())
    inputs = [canonical(short(value, 3)) for value in trace.judge.points[index]]
    sign = "=" if inputs == list(trace.judge.points[index]) else "≈"
    text = f"{letters_for(stage.facts).point} {sign} {listed(stage, [*inputs, *[1] * trace.has_bias])}"
    name = _beside_point(stage, band, camera, index, text, colour)
    x, y = points[index].tolist()
    drawn = put(Vector(vector=(0, 0), text="", named=0, colour=colour, gap=22)), change(Vector, 1.1, vector=(x, y))
    look = together(move_camera(camera, 1), hide(Circled))
    written = together(show(name), circle((index,), colour), board.write("joined", "unit", "gamma", "radius"))
    return Shot("bound.radius", say("radius" if trace.has_bias else "radius_no_bias"), look, *drawn, written, rest=0.8)


def _to_weights(stage: Stage, band: Band, reach: Reach) -> Verb:
    """The dashed line turns into its direction, and the points go to the tips of their updates."""

    def bind(stage: Stage, start: State) -> Motion:
        line = ends_of(start.camera, stage.facts.line(band.weights))
        taken = put(replace(reach, line=line)), hide(Strip, seconds=0)
        leave = hide(Floor, Grid, Axes, Points, Circled, Vector, Label, seconds=0.8)
        return in_turn(*taken, leave, change(Reach, 1.4, axis=1))(stage, start)

    return bind


def _reach(stage: Stage, band: Band, proof: Bound, board: Board, budget: Budget) -> Iterator[Shot]:
    say, trace = lecturer(stage, "bound"), stage.trace
    space = _to_weights(stage, band, Reach(box=board.picture, bound=proof, near=1))
    yield Shot("bound.forward", say("forward"), space, change(Reach, 2.6, easing=ramp, fanned=1))
    gain = change(Reach, 1, least=1), board.write("gamma", "radius", "gain")
    yield Shot("bound.gain", say("gain"), together(*gain), rest=1)

    seconds = min(3.2, 1.5 + 0.4 * len(proof.steps)) * min(1.5, budget.detail)
    back = go_to(trace, 0), change(Reach, 0.8, near=0, chained=1, grown=1)
    replay = together(fast_forward(0, len(trace.steps), seconds), board.write("gamma", "radius", "gain", "reach"))
    yield Shot("bound.reach", say("reach"), *back, replay, rest=0.6)
    written = board.write("gamma", "radius", "gain", "reach", "floor")
    stacked = change(Reach, 2.4, easing=ramp, stacked=1)
    yield Shot("bound.floor", say("floor"), together(stacked, after(0.8, written)), rest=_HOLD)


def _length(stage: Stage, proof: Bound, board: Board) -> Iterator[Shot]:
    say, growth, reach = lecturer(stage, "bound"), Growth(box=board.picture), Reach(box=board.picture, bound=proof)
    carry = put(Carried(ends=reach.result_ends(stage))), change(Carried, 1.1, ends=growth.ends)
    clear = in_turn(together(hide(Reach), in_turn(*carry)), together(show(growth), hide(Carried)))
    kept = "gamma", "radius", "floor"
    pushed = together(change(Growth, 1.6, pushed=1), board.write(*kept, "expanded"))
    yield Shot("bound.backward", say("backward"), clear, pushed, rest=2.8)
    dropped = in_turn(change(Claim, 0.9, tag="expanded", struck=1), wait(0.5), board.write(*kept, "worst"))
    swung = together(change(Growth, 2.4, swung=1), dropped)
    yield Shot("bound.worst", say("worst"), swung, rest=_HOLD)
    wound = together(change(Growth, 3.4, easing=ramp, wound=1), after(1.6, board.write(*kept, "worst", "ceiling")))
    yield Shot("bound.ceiling", say("ceiling"), wound, rest=_HOLD)


def _squeeze(stage: Stage, proof: Bound, board: Board) -> Iterator[Shot]:
    say, box = lecturer(stage, "bound"), board.picture
    chart, spoke = Proof(box=box, bound=proof), Carried(ends=Growth(box=box, swung=1, wound=1).ends)
    shadow = Shadow(box=box)
    lie_down = put(spoke), together(hide(Growth), change(Carried, 0.9, ends=shadow.ends)), show(shadow, seconds=0.3)
    swing = hide(Carried, seconds=0), change(Shadow, 1.4, raised=0.04), change(Shadow, 0.8, raised=1)
    both = after(0.8, board.write("gamma", "radius", "floor", "ceiling", "squeeze"))
    yield Shot("bound.shadow", say("shadow"), together(in_turn(*lie_down, *swing), both), rest=_HOLD)

    carried = put(Carried(ends=shadow.ends)), hide(Shadow, seconds=0.3)
    clear = in_turn(*carried, together(change(Carried, 0.9, ends=chart.result_ends), show(chart)))
    run = together(hide(Carried), change(Proof, 1.6, easing=ramp, charted=1))
    said = [say("trapped"), say("for_ever")]
    yield Shot("bound.trapped", said, clear, change(Proof, 1.2, floor=1, ceiling=1), run, think=THINK)
    yield Shot("bound.cross", say("cross"), change(Proof, 3, zoomed=1))


def _theorem(stage: Stage, band: Band, proof: Bound, board: Board) -> Iterator[Shot]:
    say, trace, (plane, room) = lecturer(stage, "bound"), stage.trace, halves(stage)
    cancelled = board.write("gamma", "radius", "squeeze", "ends"), change(Claim, 0.9, tag="ends", struck=1), wait(0.4)
    solved = board.write("gamma", "radius", "squeeze", "ends", "limit", valued=0)
    yield Shot("bound.solve", say("solve"), *cancelled, solved, rest=0.6)
    marked = together(board.keep("gamma", "radius", "limit"), change(Proof, 1.6, crossed=1))
    said = say("limit", limit=stated_limit(proof), updates=len(proof.steps))
    yield Shot("bound.limit", said, marked, change(Proof, 1.2, beyond=1), rest=0.8)
    if stage.deck:
        yield Shot("bound.proof", say("proof"), hide(Proof), board.write_whole(), rest=_HOLD)

    strip = Strip(line=stage.facts.line(band.weights), widened=0, middle=1)
    plot = [Floor(), Grid(), Sides(), Boundary(), strip, Points(lifelike=True)]
    if not stage.places.small_plot:
        plot, room = [], above_controls(stage, stage.layout.content)
    there = hide(Proof), go_to(trace, trace.result.step), at_once(camera=around_points(stage, plane))
    stating = together(board.state_theorem(stage, room), after(0.6, show(*plot), change(Strip, 1.8, widened=1)))
    yield Shot("bound.theorem", say("theorem"), *there, stating, rest=2)
