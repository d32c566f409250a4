"""Why Rosenblatt's rule must stop: the weights' reach grows faster than their length can."""

from collections.abc import Iterator

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp
from perceptron.learning.margin import Band, Bound
from perceptron.stage.camera import Camera
from perceptron.stage.parts.band import Circled, Gauge, Strip, band_colour, clear_place
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.growth import Carried, Growth
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.proof import Proof, stated_limit
from perceptron.stage.parts.reach import Reach
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.run_verbs import fast_forward, go_to
from perceptron.stage.shots import THINK, Budget, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, move_camera, put, show, together
from perceptron.story.letters import letters_for
from perceptron.storyboards.board import Board
from perceptron.storyboards.lecturing import circle, close_on, lecturer, square_on

# The seconds for which an inequality stands still.
_HOLD = 1.8


def shots(stage: Stage, band: Band, proof: Bound, budget: Budget) -> Iterator[Shot]:
    board = Board(stage, band, proof)
    yield from _definitions(stage, band, board)
    yield from _reach(stage, proof, board, budget)
    yield from _length(stage, proof, board)
    yield from _squeeze(stage, proof, board)


def _name_of_line(stage: Stage, band: Band, camera: Camera) -> Label:
    line, text = stage.facts.line(band.weights), letters_for(stage.facts).unit
    ends = ends_of(camera, line)
    spot = camera.spot_under(between(*ends, 0.8)) if ends else camera.centre
    at = clear_place(stage, camera, spot, text * 3, (line,))
    return Label(tag="unit name", text=text, at=at, colour=band_colour(stage), size=56)


def _look_at(stage: Stage, whole: Camera, index: int, colour: str) -> Verb:
    return together(move_camera(close_on(stage, whole, index), 1.8), after(0.6, circle((index,), colour)))


def _definitions(stage: Stage, band: Band, board: Board) -> Iterator[Shot]:
    """They are read off the plot, so it stays until they are all written."""
    say, trace, room = lecturer(stage, "bound"), stage.trace, board.picture
    whole = square_on(stage, Box(room.left + BESIDE_PLOT, room.top, room.right - 10, room.bottom - UNDER_PLOT))
    kind = "" if trace.has_bias else "_no_bias"
    shut = together(hide(Circled, Gauge), change(Strip, 2, widened=0))
    yield Shot("bound.ask", say("ask_unsolved" if trace.result.q else "ask"), shut, think=THINK)
    aside = together(hide(Neuron), move_camera(whole, 1.2))
    yield Shot("bound.joined", say(f"joined{kind}"), aside, board.write("joined"), rest=0.8)
    named = in_turn(hide(Boundary, Sides, seconds=1), show(_name_of_line(stage, band, whole), seconds=0.8))
    yield Shot("bound.unit", say("unit"), named, board.write("joined", "unit"), rest=1)

    nearest = together(hide(Label, tag="unit name"), _look_at(stage, whole, band.touching[0], band_colour(stage)))
    yield Shot("bound.gamma", say("gamma"), nearest, board.write("joined", "unit", "gamma"), rest=1)
    longest = int(np.hypot(*np.array(trace.judge.points, float).T).argmax())
    farthest = together(move_camera(whole, 1.4), circle((longest,), stage.theme.line))
    written = board.write("joined", "unit", "gamma", "radius")
    yield Shot("bound.radius", say("radius"), together(farthest, after(0.6, written)), rest=0.8)


def _reach(stage: Stage, proof: Bound, board: Board, budget: Budget) -> Iterator[Shot]:
    say, trace = lecturer(stage, "bound"), stage.trace
    leave = hide(Floor, Grid, Axes, Points, Strip, Circled, seconds=1)
    spread = change(Reach, 3.4, easing=ramp, axis=1, fanned=1)
    fan = put(Reach(box=board.picture, bound=proof, near=1)), together(leave, spread)
    yield Shot("bound.forward", say("forward"), *fan, rest=0.6)
    gain = change(Reach, 1, least=1), board.write("unit", "gamma", "radius", "gain")
    yield Shot("bound.gain", say("gain"), *gain, rest=1.2)

    seconds = min(4, 1.5 + 0.4 * len(proof.steps)) * min(1.5, budget.detail)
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
    yield Shot("bound.backward", say("backward"), clear, pushed, rest=_HOLD)
    swung = together(change(Growth, 2.4, swung=1), after(1, board.write(*kept, "expanded", "worst")))
    yield Shot("bound.worst", say("worst"), swung, rest=_HOLD)
    wound = together(change(Growth, 3.4, easing=ramp, wound=1), after(1.6, board.write(*kept, "worst", "ceiling")))
    yield Shot("bound.ceiling", say("ceiling"), wound, rest=_HOLD)


def _squeeze(stage: Stage, proof: Bound, board: Board) -> Iterator[Shot]:
    say, box = lecturer(stage, "bound"), board.picture
    chart, spoke = Proof(box=box, bound=proof), Carried(ends=Growth(box=box, swung=1, wound=1).ends)
    reach = Reach(box=box, bound=proof, axis=1, grown=1)
    lie_down = put(spoke), together(hide(Growth), change(Carried, 1, ends=reach.result_ends(stage))), show(reach)
    both = after(0.8, board.write("gamma", "radius", "floor", "ceiling", "squeeze"))
    yield Shot("bound.shadow", say("shadow"), together(in_turn(*lie_down), both), rest=_HOLD)

    clear = together(hide(Reach), change(Carried, 1.1, ends=chart.result_ends), after(0.4, show(chart)))
    run = together(hide(Carried), change(Proof, 1.6, easing=ramp, charted=1))
    said = [say("trapped"), say("for_ever")]
    yield Shot("bound.trapped", said, clear, change(Proof, 1.2, floor=1, ceiling=1), run, think=THINK)
    yield Shot("bound.cross", say("cross"), change(Proof, 3, zoomed=1))
    solved = [say("solve"), say("limit", limit=stated_limit(proof), updates=len(proof.steps))]
    marked = change(Proof, 1.6, crossed=1), change(Proof, 1.2, beyond=1)
    yield Shot("bound.limit", solved, board.write("gamma", "radius", "squeeze", "limit"), *marked, rest=1)
    yield Shot("bound.theorem", say("theorem"), hide(Proof), board.write_whole(), rest=_HOLD)
