"""The textbook's lecture: the chapters that are true of this run, and the question that it leaves."""

from collections.abc import Iterator
from contextlib import suppress

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.network import Feeders
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.proof import Proof
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place
from perceptron.stage.verbs import change, hide, in_turn, put, show, together
from perceptron.storyboards import data, epochs, lift, line, loss, margin, neuron, vector
from perceptron.storyboards.lecturing import above_controls, insects_to_markers, is_rosenblatt, lecturer
from perceptron.storyboards.margin import around_points


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    chapters = {"data": data, "neuron": neuron, "line": line}
    if stage.trace.is_gradient:
        chapters |= {"loss": loss} if "loss" not in budget.without else {"training": epochs}
    else:
        chapters |= {"vector": vector, "training": epochs, "margin": margin}
    chapters["lift"] = lift
    for name, storyboard in chapters.items():
        # No data has both a margin and a need to be lifted, so a missing chapter is no news.
        with suppress(FalseForTrace):
            yield from [] if name in budget.without else list(storyboard.shots(stage, budget))
    yield _recap(stage)
    yield _next_question(stage)


def _room(stage: Stage) -> tuple[Box, Box, Box]:
    """For the neuron's formula, the neuron, and its rule."""
    large = above_controls(stage, stage.places.large)
    above, rest = Box.around(large.centre, min(large.width, 1000), min(large.height, 720)).cut_top(80, 14)
    middle, below = rest.cut_top(rest.height - 94, 22)
    return above, middle, Box.around(below.centre, min(below.width, 760), below.height)


def _recap(stage: Stage) -> Shot:
    trace, small = stage.trace, stage.places.small_plot
    above, middle, below = _room(stage)
    parts: list[Part] = [Neuron(box=Box.around(middle.at(0.44, 0.5), min(middle.width * 0.86, 560), middle.height))]
    camera = stage.home
    if small:
        parts += [Floor(), Grid(), Sides(), Boundary(), Points(), Marks()]
        camera = around_points(stage, small)
    # The chapter before may have drawn the points with a part of its own.
    stay = put(*(part for part in parts if isinstance(part, Points)))
    ready = arrange(*parts, camera=camera, weights=stage.facts.result, place=Place(trace.result.step))
    setting = in_turn(insects_to_markers, stay, hide(Proof, Label), ready)
    name = "other"
    if trace.settings and (is_rosenblatt(trace) or trace.is_gradient):
        name = trace.settings.rule
    total = Label(
        tag="formula", text=stage.facts.formula, at=above.centre, colour=stage.theme.text, size=58, room=above.width
    )
    lights = [change(Neuron, 0.6, lit=lit) for lit in ((1, 0, 0), (0, 1, 0), (0, 0, 1))[: 2 + trace.has_bias]]
    rule = [Rule(box=below, colour=stage.theme.text, bias=float(trace.has_bias))] * is_rosenblatt(trace)
    ending = together(change(Neuron, 0.6, lit=(0, 0, 0)), show(*rule))
    return Shot("lecture.name", lecturer(stage, "lecture")(name), show(total), *lights, ending, setting=setting)


def _next_question(stage: Stage) -> Shot:
    say, middle = lecturer(stage, "lecture"), _room(stage)[1]
    left, right = middle.cut_left(middle.width * 0.44)
    aside = together(hide(Label, Rule), change(Neuron, 1.2, box=right, values=0))
    feeders = Feeders(box=left._replace(right=right.at(0.2, 0)[0]), wired=0)
    said = [say("one_line" if stage.facts.separable else "no_line"), say("next")]
    return Shot("lecture.next", said, aside, put(feeders), change(Feeders, 3, easing=ramp, wired=1), think=THINK)
