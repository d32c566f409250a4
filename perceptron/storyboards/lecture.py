"""The textbook's lecture: the chapters that are true of this run, and the question that it leaves."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.network import Feeders
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place
from perceptron.stage.verbs import change, hide, in_turn, put, together
from perceptron.storyboards.lecturing import is_rosenblatt, lecturer
from perceptron.storyboards.margin import around_points


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    middle = ("loss", "epochs") if stage.trace.is_gradient else ("vector", "epochs", "margin")
    for name in ("data", "neuron", "line", *middle, "lift"):
        if name in budget.without or not find_spec(f"perceptron.storyboards.{name}"):
            continue
        try:
            yield from list(import_module(f"perceptron.storyboards.{name}").shots(stage, budget))
        except FalseForTrace:
            continue
    yield from _ending(stage)


def _ending(stage: Stage) -> Iterator[Shot]:
    say, trace, places = lecturer(stage, "lecture"), stage.trace, stage.places
    large = places.large._replace(bottom=min(places.large.bottom, stage.layout.lowest_words))
    whole = Box.around(large.centre, min(large.width, 620), min(large.height, 560))
    parts: list[Part] = [Neuron(box=whole)]
    camera = stage.home
    if places.small_plot:
        parts += [Floor(), Grid(), Sides(), Boundary(), Points(lifelike=True), Marks()]
        camera = around_points(stage, places.small_plot)
    setting = arrange(*parts, camera=camera, weights=stage.facts.result, place=Place(trace.result.step))
    name = "other"
    if trace.settings and (is_rosenblatt(trace) or trace.is_gradient):
        name = trace.settings.rule
    lights = [change(Neuron, 0.7, lit=lit) for lit in ((1, 0, 0), (0, 1, 0), (0, 0, 1))[: 2 + trace.has_bias]]
    yield Shot("lecture.name", say(name), *lights, change(Neuron, 0.7, lit=(0, 0, 0)), setting=setting)

    left, right = Box.around(large.centre, min(large.width, 1000), whole.height).cut_left(min(large.width, 1000) * 0.42)
    aside = together(hide(Marks), change(Neuron, 1.2, box=right, values=0))
    wire = in_turn(
        put(Feeders(box=left._replace(right=right.at(0.2, 0)[0]), wired=0)), change(Feeders, 3, easing=ramp, wired=1)
    )
    said = [say("one_line" if stage.facts.separable else "no_line"), say("next")]
    yield Shot("lecture.next", said, aside, wire, think=THINK)
