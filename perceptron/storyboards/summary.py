"""Three numbers are all that was learned, and one line is all that one neuron can draw."""

from collections.abc import Iterator
from dataclasses import replace
from math import atan2, cos, hypot, pi, sin, tau

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, along, ramp, smooth
from perceptron.learning.separability import conflicts, hulls
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.layers import Network
from perceptron.stage.parts.limits import Actor, Cast, Crossing, Hulls, SecondLine
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.specimen import box_on_floor
from perceptron.stage.parts.switches import Bulb, Settings, Toggle
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import WHOLE_VIEW, Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import (
    Motion,
    Verb,
    after,
    change,
    hide,
    in_turn,
    motion,
    move_camera,
    put,
    show,
    together,
    wait,
)
from perceptron.story.geometry import Line, Spot, height, opposite
from perceptron.storyboards.gate import switch_settings, toggles
from perceptron.storyboards.lesson import light_dial, plot_aside, plot_back, speaker

_UPRIGHT: Line = 1, 0, 0


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts, trace = speaker(stage, "summary"), stage.facts, stage.trace
    parts = Floor(), Grid(), Points(lifelike=True), Sides(), Boundary(), Marks(), *switch_settings(stage)

    def setting(stage: Stage, start: State) -> Motion:
        dials = [part for part in start.parts if isinstance(part, Neuron)]
        return arrange(*parts, *dials, camera=None, weights=facts.result, place=Place(trace.result.step))(stage, start)

    dials = in_turn(*(light_dial(index, 0.2) for index in (*range(2 + trace.has_bias), None)))
    said = say("three" if trace.has_bias else "two")
    yield Shot("summary.numbers", said, _enlarge_neuron(stage), dials, setting=setting)

    yard = _Yard(stage)
    clear = together(_shrink_neuron(stage), plot_back(stage, yard.camera, ticks=False))
    has_twins = not facts.separable and bool(conflicts(trace.dataset))
    is_crosswise = facts.count == 4 and not facts.separable and not facts.labels.sum() and not has_twins
    if not facts.separable and not is_crosswise:
        outlines = tuple(tuple(map(facts.view.spot, hull)) for hull in hulls(trace.dataset))
        why = say("twins" if has_twins else "overlap")
        yield Shot("summary.overlap", why, clear, hide(Sides, Boundary, Marks), _draw_hulls(outlines), rest=1.2)
        clear = hide(Hulls)

    ask = say("these_four" if is_crosswise else "crosswise")
    yield Shot("summary.crosswise", ask, clear, _stand_crosswise(yard), think=THINK - 0.7)

    judged = together(show(Sides(), Boundary()), change(Cast, 0.45, judged=1))
    yield Shot("summary.fails", say("fails"), judged, *_try_lines(yard), rest=0.2)
    if is_crosswise:
        yield from _why(stage, yard)
        yield from _two_lines(stage, yard)
        yield Shot("summary.next", say("by_hand"), wait(1.2), _grow(stage), think=THINK - 1.1)
        return
    second = change(SecondLine, 1.5, arrived=1), change(Network, 1.2, count=2, joined=1)
    said = say("two_lines", name=facts.classes[1])
    yield Shot("summary.two", said, put(SecondLine(line=yard.fence[1], joined=1)), together(*second), rest=2)
    yield Shot("summary.next", say("next"), _grow(stage), think=THINK - 1.3)


def _two_lines(stage: Stage, yard: "_Yard") -> Iterator[Shot]:
    say, facts = speaker(stage, "summary"), stage.facts
    back = show(Sides(), Boundary()), change(Cast, 0.45, judged=1, settings=1), move_camera(yard.camera, 1)
    first = after(0.6, change(Network, 0.45, opacity=1))
    yield Shot("summary.one", say("one_corner"), together(hide(Hulls, Crossing), *back, first), think=THINK - 0.7)
    arrive = change(SecondLine, 2.6, arrived=1), change(Network, 2, count=2, maps=float(stage.layout.name == "wide"))
    # Until a third neuron joins the two, the second one's corner is only tinted.
    yield Shot(
        "summary.two", say("second"), put(SecondLine(line=yard.fence[1], joined=0.5)), together(*arrive), rest=1.2
    )
    join = change(Network, 1.6, joined=1), change(SecondLine, 1.4, joined=1)
    yield Shot("summary.both", say("both", name=facts.classes[1]), *join, rest=1.4)
    yield Shot("summary.solved", say("solved_xor" if facts.lamp else "solved"), _try_cases(yard), rest=0.6)


def _grow(stage: Stage) -> Verb:
    """The floor leaves, and the network takes the frame."""
    content = stage.layout.content
    box = content._replace(bottom=min(content.bottom, stage.layout.lowest_words)).inset(0, 24)
    leave = hide(Floor, Sides, Boundary, Cast, Bulb, Toggle, seconds=0.5), change(SecondLine, 0.5, opacity=0)
    small = [] if _room_for_network(stage) else [Network(box=box, count=2, joined=1)]
    grown = change(Network, 1.9, box=box, count=9, depth=box.width // 280, lit=(0, 0, 0))
    return together(
        *leave, in_turn(change(Network, 0.25, maps=0), show(*small), grown, change(Network, 1.1, easing=ramp, pulse=1))
    )


def _enlarge_neuron(stage: Stage) -> Verb:
    """The dials take the frame, beside the line that they make."""
    large = stage.places.large
    side = min(large.width, large.height) * 0.86
    neuron = Neuron(box=Box.around(large.centre, min(large.width, side * 1.2), side))
    return together(plot_aside(stage), after(0.55, show(neuron, seconds=0.9)))


def _shrink_neuron(stage: Stage) -> Verb:
    """The dials become one circle, so that many of them will fit."""
    room = _room_for_network(stage)
    if not room:
        return hide(Neuron, seconds=0.3)
    (x, y), _ = Network(box=room).layer_of(0)[0]
    small = change(Neuron, 1.2, box=Box.around((x - 9, y), 156, 156))
    swap = together(hide(Neuron, seconds=0.3), show(Network(box=room), seconds=0.3))
    return in_turn(change(Neuron, 0.15, values=0), small, swap)


class _Yard:
    """The floor as a plain square, on which places are given by their direction and distance from its middle."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.camera: Camera = stage.overhead(_yard_frame(stage), WHOLE_VIEW)
        self._middle = self.camera.at((0, 0))
        frame = self.camera.frame
        self.unit = min(frame.width / 2, self._middle[1] - frame.top)
        # The +1 points take the diagonal along which they lie already, and so have the shorter way to go.
        spots = stage.facts.view.spots[stage.facts.labels > 0]
        self.diagonal = -pi / 4 if np.mean(spots[:, 0] * spots[:, 1]) >= 0 else pi / 4
        self.fence = self.line(0.25), self.line(0.75)

    def spot(self, turn: float, distance: float) -> Spot:
        return self.camera.spot_under(along(self._middle, self.diagonal + turn * tau, distance * self.unit))

    def actor(self, label: int, turn: float, distance: float) -> Actor:
        size: XY = (64 if label > 0 else 30, 92) if self.stage.facts.insects else (48, 48)
        scale = min(1, self.unit / 320)
        return Actor(self.spot(turn, distance), label, (size[0] * scale, size[1] * scale))

    def line(self, turn: float) -> Line:
        """One side of a fence around the middle, with +1 inside."""
        angle, (across, up) = self.diagonal + turn * tau, self.camera.scale
        return -cos(angle) * across / self.unit, sin(angle) * up / self.unit, 0.42


def _stand_crosswise(yard: _Yard) -> Verb:
    """The nearest points of each class leave the rest for the corners of a square."""
    stage, facts = yard.stage, yard.stage.facts
    goals = tuple(yard.actor(label, turn, 0.74) for label, turn in ((1, 0), (1, 0.5), (-1, 0.25), (-1, 0.75)))
    starts, taken = [], list[int]()
    for goal in goals:
        distances = np.linalg.norm(np.clip(facts.view.spots, -9, 9) - goal.spot, axis=1) + 1e3 * (
            facts.labels != goal.label
        )
        distances[taken] += 100
        taken.append(int(np.argmin(distances)))
        box = box_on_floor(stage, yard.camera, stage.trace.dataset.points[taken[-1]])
        starts.append(Actor(yard.camera.reach.nearest(stage.spot_of(taken[-1])), goal.label, (box.width, box.height)))
    walk = after(0.3, change(Cast, 1.3, actors=goals, gait=5))
    leave = hide(Points, Settings, Sides, Grid, Marks)
    return in_turn(put(Cast(actors=tuple(starts))), together(leave, walk, _swing(_UPRIGHT, 1.6)))


def _yard_frame(stage: Stage) -> Box:
    """With no axes beside it, the floor can leave the network more room."""
    frame = stage.squarish(stage.places.plot)
    if stage.layout.name != "wide":
        return frame
    left = stage.layout.content.left + 20
    return frame._replace(left=left, right=left + min(frame.width, 1.1 * frame.height))


def _room_for_network(stage: Stage) -> Box | None:
    corner, plot = stage.places.corner, stage.places.plot
    if not corner:
        return None
    if stage.layout.name == "wide":
        return Box(_yard_frame(stage).right + 70, plot.top + 30, corner.right, plot.bottom - 30)
    return Box.around((plot.centre[0], corner.centre[1] + 16), 620, corner.height + 30)


def _try_lines(yard: _Yard) -> Iterator[Verb]:
    """It stops long enough for its mistakes to be seen."""
    for line in (opposite(yard.line(0)), yard.line(0.75), yard.fence[0]):
        yield from (wait(0.5), _swing(line, 0.7))
    yield wait(0.3)


def _why(stage: Stage, yard: _Yard) -> Iterator[Shot]:
    say = speaker(stage, "summary")
    pairs = tuple((yard.spot(turn, 0.74), yard.spot(turn + 0.5, 0.74)) for turn in (0.25, 0))
    bare = together(
        put(Hulls(corners=pairs, drawn=0)), change(Cast, 0.45, settings=0), change(Network, 0.45, opacity=0)
    )
    frame = yard.camera.frame
    middle = replace(
        yard.camera, frame=Box.around((stage.layout.content.centre[0], frame.centre[1]), frame.width, frame.height)
    )
    one_side = together(bare, move_camera(middle, 1.2), _swing(opposite(yard.line(0)), 1.2))
    yield Shot("summary.between", say("between"), one_side, change(Hulls, 1.6, drawn=0.5), rest=1.2)
    yield Shot("summary.other", say("other"), _swing(yard.fence[0], 1.2), change(Hulls, 1.4, drawn=1), rest=1.2)
    ring = in_turn(put(Crossing(spot=(0, 0), closed=0)), change(Crossing, 0.5, closed=1))
    closer = together(
        hide(Sides, Boundary), change(Cast, 0.45, judged=0), ring, move_camera(middle.pushed_in(middle.centre, 1.25), 2)
    )
    yield Shot("summary.why", say("why"), closer, think=0.7)


def _try_cases(yard: _Yard) -> Verb:
    """The four swell in turn, and the neurons that say +1 light up. XOR's set switches and a lamp too."""

    def bind(stage: Stage, start: State) -> Motion:
        actors, network, verbs = start.part(Cast).actors, start.find(Network), list[Verb]()
        for called in (actors[order] for order in (2, 0, 3, 1)):
            larger = called._replace(size=(1.7 * called.size[0], 1.7 * called.size[1]))
            moves = [change(Cast, 0.45, actors=tuple(larger if one is called else one for one in actors))]
            says = [float(height(line, called.spot) > 0) for line in yard.fence]
            moves.append(change(Network, 0.45, lit=(*says, min(says))))
            if network and stage.facts.lamp:
                places = [(x, y + side * 58) for (x, y), side in zip(network.inputs, (-1, 1), strict=True)]
                lamp = Bulb(at=(network.output[0], network.output[1] - 124), size=32, lit=float(called.label > 0))
                switches = toggles(stage, stage.facts.nearest(called.spot), places, 50)
                moves.append(show(*switches, lamp))
            verbs += [together(*moves), wait(1.3)]
        return in_turn(*verbs)(stage, start)

    return bind


def _swing(end: Line, seconds: float) -> Verb:
    """The short way to this line."""

    def bind(stage: Stage, start: State) -> Motion:
        facts = stage.facts
        first = facts.line(start.weights) if facts.shows(start.weights) else end
        angles = [atan2(line[1], line[0]) for line in (first, end)]
        offsets = [line[2] / hypot(line[0], line[1]) for line in (first, end)]
        sweep = (angles[1] - angles[0] - pi) % tau - pi

        def play(state: State, progress: float) -> State:
            share = smooth(progress)
            angle, offset = angles[0] + sweep * share, offsets[0] + (offsets[1] - offsets[0]) * share
            return replace(state, weights=facts.weights_of((cos(angle), sin(angle), offset)), place=None)

        return motion(seconds, play)

    return bind


def _draw_hulls(corners: tuple[tuple[Spot, ...], ...]) -> Verb:
    return in_turn(put(Hulls(corners=corners, drawn=0)), change(Hulls, 1.6, easing=ramp, drawn=1))
