"""Three numbers are all that was learned, and one line is all that one neuron can draw."""

from collections.abc import Iterator
from dataclasses import replace
from math import atan2, cos, hypot, pi, sin, tau

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp, smooth
from perceptron.learning.separability import conflicts, hulls
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Axes, Grid
from perceptron.stage.parts.labels import Key
from perceptron.stage.parts.limits import Crosswise, Hulls, TwoLines
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, motion, move_camera, put, show, together
from perceptron.story.geometry import Line, Spot
from perceptron.storyboards.lesson import ground, light_dial, small_neuron, speaker


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts, trace = speaker(stage, "summary"), stage.facts, stage.trace
    parts = *ground(stage), Sides(), Boundary(), *small_neuron(stage)
    setting = arrange(*parts, camera=stage.home, weights=facts.result, place=Place(trace.result.step))
    count = 2 + trace.has_bias
    dials = in_turn(*(after(0.15, light_dial(index)) for index in range(count)), light_dial(None))
    yield Shot("summary.numbers", say("three" if count == 3 else "two"), _enlarge_neuron(stage), dials, setting=setting)

    clear = together(hide(Neuron, Key, Axes), after(0.2, move_camera(stage.wide)))
    if not facts.separable:
        corners = tuple(tuple(map(facts.view.spot, hull)) for hull in hulls(trace.dataset))
        said = say("twins" if conflicts(trace.dataset) else "overlap")
        yield Shot("summary.overlap", said, clear, hide(Sides, Boundary), _draw_hulls(corners), rest=1.2)
        clear = hide(Hulls)

    corners, start = _corners(stage), _diagonal(stage, 1)
    yield Shot("summary.crosswise", say("crosswise"), clear, _stand_crosswise(stage, corners), think=THINK - 0.5)

    judged = together(show(Sides(), Boundary()), change(Crosswise, 0.45, judged=1))
    pairs = _draw_hulls((corners[2:], corners[:2]))
    yield Shot("summary.fails", say("fails"), judged, together(_spin(start), after(2.4, pairs)), rest=0.5)

    second = in_turn(put(TwoLines(other=_diagonal(stage, -1), parted=0)), change(TwoLines, 2.2, parted=1))
    mended = together(second, after(1.2, change(Crosswise, 0.3, judged=0)))
    yield Shot("summary.next", say("next"), hide(Hulls), mended, think=1.2)


def _enlarge_neuron(stage: Stage) -> Verb:
    """The three dials take the frame, beside the line that they make."""
    large, small = stage.places.large, stage.places.small_plot
    side = min(large.width, large.height) * 0.8
    neuron = Neuron(box=Box.around(large.centre, side, side))
    plot = move_camera(stage.overhead(small)) if small else hide(Sides, Boundary, Points, Grid)
    return together(hide(Axes, Key), plot, show(neuron, seconds=1.4))


def _corners(stage: Stage) -> tuple[Spot, ...]:
    """A square on the page: two corners for +1, then two for −1."""
    camera = stage.wide
    x, y = camera.at((0, 0))
    half = min(camera.frame.width, 2 * (y - camera.frame.top)) * 0.25
    return tuple(camera.spot_under((x + half * u, y + half * v)) for u, v in ((-1, 1), (1, -1), (-1, -1), (1, 1)))


def _diagonal(stage: Stage, side: int) -> Line:
    """A line beside the diagonal of the two +1 points, with both of them on its +1 side."""
    u, v = _corners(stage)[1]
    return side / u, -side / v, 1


def _stand_crosswise(stage: Stage, corners: tuple[Spot, ...]) -> Verb:
    facts, indices = stage.facts, []
    for corner, label in zip(corners, (1, 1, -1, -1), strict=True):
        distances = np.linalg.norm(facts.view.spots - corner, axis=1) + 1e3 * (facts.labels != label)
        distances[indices] += 100
        indices.append(int(np.argmin(distances)))
    four = put(Crosswise(indices=tuple(indices), corners=corners, moved=0))
    return in_turn(four, together(hide(Points, Sides, seconds=0.7), show(Grid()), change(Crosswise, 2, moved=1)))


def _spin(end: Line) -> Verb:
    """Once round, and on to this line."""

    def bind(stage: Stage, start: State) -> Motion:
        facts = stage.facts
        first = facts.line(start.weights) if facts.shows(start.weights) else end
        angles = [atan2(line[1], line[0]) for line in (first, end)]
        offsets = [line[2] / hypot(line[0], line[1]) for line in (first, end)]
        sweep = (angles[1] - angles[0] - pi) % tau + pi

        def play(state: State, progress: float) -> State:
            share = smooth(progress)
            angle, offset = angles[0] + sweep * share, offsets[0] + (offsets[1] - offsets[0]) * share
            return replace(state, weights=facts.weights_of((cos(angle), sin(angle), offset)), place=None)

        return motion(4.2, play)

    return bind


def _draw_hulls(corners: tuple[tuple[Spot, ...], ...]) -> Verb:
    return in_turn(put(Hulls(corners=corners, drawn=0)), change(Hulls, 2, easing=ramp, drawn=1))
