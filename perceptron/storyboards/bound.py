"""Why Rosenblatt's rule must stop: the weights' reach grows faster than their length can."""

from collections.abc import Iterator
from dataclasses import replace
from math import dist, hypot

import numpy as np

from perceptron.data.numbers import canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp
from perceptron.drawing.text import width
from perceptron.learning.margin import Band, Bound
from perceptron.stage import placing
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import Vector, inputs_of
from perceptron.stage.parts.band import Circled, Gauge, Normal, Strip, band_colour, clear_place
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.growth import Carried, Growth, Shadow
from perceptron.stage.parts.labels import Label, send
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.proof import Proof, stated_limit
from perceptron.stage.parts.reach import Reach
from perceptron.stage.parts.sight import FEW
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
from perceptron.storyboards.lecturing import above_controls, circle, is_compact, lecturer, square_on, stated

# The seconds for which an inequality stands still.
_HOLD = 1.2
# So few points can each have a number beside them.
_ALL_NAMED = 4
# Beside a longer point, the constant 1 adds under a hundredth to its length.
_FEELS_THE_ONE = 7


def shots(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    board = Board(stage, band, proof)
    yield from _definitions(stage, band, proof, board)
    yield from _reach(stage, proof, board, budget)
    yield from _length(stage, proof, board)
    yield from _squeeze(stage, proof, board)
    yield from _theorem(stage, proof, board)


def _name_line(stage: Stage, band: Band, camera: Camera) -> Verb:
    """The line gets its equation, and its weights an arrow."""
    line, letters = stage.facts.line(band.weights), letters_for(stage.facts)
    ends, text = ends_of(camera, line), f"{letters.unit}·{letters.point} = 0"
    spot, foot = (camera.spot_under(between(*ends, share)) if ends else camera.centre for share in (0.15, 0.68))
    at = clear_place(stage, camera, spot, text, (line,))
    name = Label(tag="unit name", text=text, at=at, colour=band_colour(stage), size=44)
    return together(show(name), in_turn(put(Normal(line=line, foot=foot, grown=0)), change(Normal, 0.9, grown=1)))


def _definitions(stage: Stage, band: Band, proof: Bound, board: Board) -> Iterator[Shot]:
    """They are read off the plot, so it stays until they are all written."""
    say, trace, whole = lecturer(stage, "bound"), stage.trace, _plot_camera(stage, board)
    kind = "" if trace.has_bias else "_no_bias"
    shut = together(hide(Circled, Gauge), change(Strip, 1.6, widened=0))
    yield Shot("bound.ask", say("ask_unsolved" if trace.result.q else "ask"), shut, think=THINK)
    yield Shot("bound.plan", say("plan"), together(hide(Boundary, Sides, seconds=1.6), move_camera(whole, 1.6)))
    yield Shot("bound.joined", say(f"joined{kind}"), board.write("joined"))
    named = together(_name_line(stage, band, whole), change(Points, 0.5, dim=0.8 * (stage.facts.count > FEW)))
    yield Shot("bound.unit", say("unit"), named, board.write("unit", past=["joined"]), rest=0.6)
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
    values = together(
        hide(Label, tag="unit name"),
        change(Normal, 0.4, named=0, opacity=0.5),
        in_turn(*map(show, labels.values())),
    )
    yield Shot("bound.positive", say("positive"), values, circle(tuple(band.touching), colour))
    lines, past, tag = ("unit", "gamma"), ["joined"], labels[nearest].tag
    landed = together(change(Claim, 0.3, tag="gamma", valued=1), hide(Label, seconds=0.3))
    landing = in_turn(send(tag, *board.value_place(*lines, past=past), 0.9, bow=-0.12), landed)
    said = [say("gamma")]
    if band.weights[2] and stage.deck:
        said.append(say("under_margin", margin=stated(stage, band.half_width).removeprefix("= ")))
    yield Shot("bound.gamma", said, board.write(*lines, past=past, valued=0), landing, rest=0.6)


def _with_the_one(stage: Stage, x: float, y: float) -> list[Vector]:
    """The constant 1 as a leg square to a point's arrow, and the whole length across the two."""
    length = hypot(x, y)
    has_room = stage.facts.count <= _ALL_NAMED and is_compact(stage)
    if not (stage.trace.has_bias and has_room and 0 < length < _FEELS_THE_ONE):
        return []
    side = 1 if y >= 0 else -1
    leg, radius = (side * y / length, -side * x / length), letters_for(stage.facts).radius
    return [
        Vector(tag="one", tail=(x, y), vector=leg, text="1", colour=stage.theme.text, side=-side, share=0.65),
        Vector(
            tag="whole", vector=(x + leg[0], y + leg[1]), text=radius, colour=stage.theme.line, side=-side, share=0.5
        ),
    ]


def _radius(stage: Stage, band: Band, board: Board) -> Shot:
    """The camera takes in the origin, from which the longest point's arrow is drawn."""
    say, trace, plane = lecturer(stage, "bound"), stage.trace, inputs_of(stage)
    points = np.array(trace.judge.points, float)
    index = int(np.hypot(*points.T).argmax())
    (x, y), colour = points[index].tolist(), stage.theme.of_class(trace.dataset.labels[index])
    legs = _with_the_one(stage, x, y)
    camera = _plot_camera(stage, board, plane.origin, *(plane.spot(leg.vector) for leg in legs[1:]))
    inputs = [canonical(short(value, 3)) for value in trace.judge.points[index]]
    sign = "=" if inputs == list(trace.judge.points[index]) else "≈"
    text = f"{letters_for(stage.facts).point} {sign} {listed(stage, [*inputs, *[1] * trace.has_bias])}"
    name = _beside_point(stage, band, camera, index, text, colour)
    if legs:
        # The leg and the arrows take the other sides.
        place = name.at[0], camera.at(stage.spot_of(index))[1] + (-56 if y >= 0 else 56)
        name = replace(name, at=camera.frame.inset(0, 26).nearest(place))
    arrows = [Vector(vector=(x, y), text="", named=0, colour=colour, gap=22), *legs]
    drawn = [in_turn(put(replace(one, vector=(0, 0))), show(one, seconds=0.6)) for one in arrows]
    look = together(move_camera(camera, 0.8), hide(Circled), change(Normal, 0.4, opacity=0), wait(0.8))
    written = board.write("radius", past=["joined", "unit", "gamma"])
    said = say("radius" if trace.has_bias else "radius_no_bias")
    return Shot("bound.radius", said, look, together(in_turn(*drawn), show(name), after(0.9, written)), rest=0.9)


def _to_weights(board: Board, reach: Reach) -> Verb:
    """The line's normal grows into the axis, and the points go to the tips of their updates."""

    def bind(stage: Stage, start: State) -> Motion:
        taken = put(replace(reach, normal=start.part(Normal).ends(start.camera))), hide(Normal, seconds=0)
        leave = hide(Floor, Grid, Axes, Circled, Vector, Label, seconds=0.6)
        lit = together(leave, board.clear(), after(0.2, change(Normal, 0.4, opacity=1)))
        return in_turn(lit, *taken, together(hide(Strip, Points), change(Reach, 1.1, axis=1)))(stage, start)

    return bind


def _reach(stage: Stage, proof: Bound, board: Board, budget: Budget) -> Iterator[Shot]:
    say, trace = lecturer(stage, "bound"), stage.trace
    space = _to_weights(board, Reach(box=board.whole, bound=proof, near=1))
    yield Shot("bound.forward", say("forward"), space, change(Reach, 2.2, easing=ramp, fanned=1))
    gain = change(Reach, 1.6, least=1, box=board.picture), board.write("gamma", "gain")
    yield Shot("bound.gain", say("gain"), *gain, rest=_HOLD)

    seconds = min(3.2, 1.5 + 0.4 * len(proof.steps)) * min(1.5, budget.detail)
    widen = change(Reach, 0.8, box=board.whole, near=0, chained=1, grown=1)
    back = go_to(trace, 0), board.clear(), widen
    yield Shot("bound.reach", say("reach"), *back, fast_forward(0, len(trace.steps), seconds), rest=0.6)
    stacked = in_turn(change(Reach, 1.8, easing=ramp, stacked=1), change(Reach, 0.7, box=board.picture))
    written = after(2.3, board.write("floor", past=["gamma", "gain"]))
    yield Shot("bound.floor", say("floor"), together(stacked, written), rest=_HOLD)


def _length(stage: Stage, proof: Bound, board: Board) -> Iterator[Shot]:
    say, growth, reach = lecturer(stage, "bound"), Growth(box=board.picture), Reach(box=board.picture, bound=proof)
    carry = put(Carried(ends=reach.result_ends(stage))), change(Carried, 1.1, ends=growth.ends)
    clear = together(hide(Reach), board.clear(), in_turn(*carry))
    yield Shot("bound.longer", say("longer"), clear, together(show(growth), hide(Carried)), think=THINK)
    past = "gamma", "radius", "floor"
    pushed = together(change(Growth, 1.6, pushed=1), board.write("mistake", past=past))
    yield Shot("bound.backward", say("backward"), pushed)
    marked = wait(0.8), change(Claim, 0.6, tag="expanded", struck=1)
    yield Shot("bound.expand", say("expand"), board.write("expanded", past=past), *marked, rest=1.8)
    swung = together(change(Growth, 2.2, swung=1), after(0.7, board.write("expanded", "worst", past=past)))
    yield Shot("bound.worst", say("worst"), swung, rest=1.8)
    summed = board.write("worst", "squared", past=past), board.write("worst", "squared", "ceiling", past=past)
    wound = together(change(Growth, 3.4, easing=ramp, wound=1), in_turn(*summed))
    yield Shot("bound.ceiling", say("ceiling"), wound, rest=_HOLD)


def _squeeze(stage: Stage, proof: Bound, board: Board) -> Iterator[Shot]:
    say, box = lecturer(stage, "bound"), board.picture
    chart, spoke = Proof(box=box, bound=proof), Carried(ends=Growth(box=box, swung=1, wound=1).ends)
    shadow = Shadow(box=box)
    lie_down = put(spoke), together(hide(Growth), change(Carried, 0.9, ends=shadow.ends)), show(shadow, seconds=0.3)
    swing = hide(Carried, seconds=0), change(Shadow, 1.1, raised=0.04), change(Shadow, 0.7, raised=1)
    both = board.write("floor", "ceiling", "squeeze", past=["gamma", "radius"])
    yield Shot("bound.shadow", say("shadow"), together(in_turn(*lie_down, *swing), both), rest=_HOLD)

    carried = put(Carried(ends=shadow.ends)), hide(Shadow, seconds=0.3)
    alone = board.keep("squeeze", past=["gamma", "radius", "floor", "ceiling"])
    clear = together(alone, in_turn(*carried, together(change(Carried, 0.9, ends=chart.result_ends), show(chart))))
    run = together(hide(Carried), change(Proof, 1.4, easing=ramp, charted=1))
    said = [say("trapped"), say("for_ever")]
    yield Shot("bound.trapped", said, clear, change(Proof, 1, floor=1, ceiling=1), run, think=THINK)
    yield Shot("bound.cross", say("cross"), board.clear(), change(Proof, 2.4, zoomed=1, box=board.whole))


def _theorem(stage: Stage, proof: Bound, board: Board) -> Iterator[Shot]:
    say, past = lecturer(stage, "bound"), ("gamma", "radius")
    aside = together(change(Proof, 0.6, box=board.picture), board.write("squeeze", "ends", past=past))
    cancelled = aside, change(Claim, 0.7, tag="ends", struck=1)
    solved = board.write("squeeze", "ends", "limit", past=past, valued=0)
    yield Shot("bound.solve", say("solve"), *cancelled, solved, rest=0.6)
    marked = together(board.keep("gamma", "radius", "limit"), change(Proof, 1.6, crossed=1))
    said = say("limit", limit=stated_limit(proof), updates=len(proof.steps))
    yield Shot("bound.limit", said, marked, change(Proof, 1, beyond=1), rest=_HOLD)
    if stage.deck:
        yield Shot("bound.proof", say("proof"), hide(Proof), board.write_whole(), rest=_HOLD)

    # The finished chart stays beside the theorem, where the page has room for both.
    room, chart = above_controls(stage, stage.layout.content), hide(Proof)
    if stage.layout.name == "wide":
        whole = Proof(box=board.picture, bound=proof, floor=1, ceiling=1, charted=1, zoomed=1, crossed=1, beyond=1)
        room, chart = board.room, after(1.4, show(whole))
    stating = together(board.state_theorem(stage, room), chart)
    yield Shot("bound.theorem", say("theorem"), go_to(stage.trace, stage.trace.result.step), stating, rest=1.5)
