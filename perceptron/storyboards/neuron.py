"""One point's numbers pass through the dials, add up, and light the lamp."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron.data.numbers import ONE, ZERO, canonical
from perceptron.drawing.layout import SMALLEST_TYPE
from perceptron.drawing.shapes import ramp
from perceptron.drawing.text import LEFT, RIGHT, fitting, width
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Label, send
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import FEW, Points
from perceptron.stage.parts.specimen import Guides
from perceptron.stage.parts.working import INPUT_TAGS, Lamp, Products, Total, input_names, input_text
from perceptron.stage.run_verbs import turn
from perceptron.stage.shots import Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, at_once, change, hide, in_turn, put, show, together, wait
from perceptron.story.facts import Facts
from perceptron.story.figures import short
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import close_ring, ground, plot_aside, plot_back, speaker
from perceptron.storyboards.measuring import NAME_TAGS, draw_guides, read_off_axes
from perceptron.trace.neuron import ANSWER_ON_LINE

_INPUT_SIZE, _NOTE_SIZE = 58, 36
_NOTE_TAGS = ("raw 0", "rescaled 0"), ("raw 1", "rescaled 1"), ("average", "average name")
_SEARCHED = 300


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts = speaker(stage, "neuron"), stage.facts
    index = example_point(facts)
    neuron = Neuron(box=stage.places.large, detail=1, dials=0, values=0)
    setting = arrange(*ground(stage, key=False), camera=stage.centred, weights=facts.specimen, focus=index)
    yield Shot("neuron.meet", say("meet"), *_lift_the_inputs(stage, index, neuron), setting=setting)
    if stage.trace.scaling:
        # A recorded loop may have centred its data on something other than the average.
        by_average = stage.trace.settings and stage.trace.has_bias
        centre = _mark_the_average(stage) if by_average else wait(0)
        moves = (_rescale(stage, index, neuron, axis) for axis in (0, 1))
        yield Shot("neuron.rescale", say("rescale" if by_average else "rescale_given"), centre, *moves, rest=1)

    notes = together(*(hide(Label, tag=tag, seconds=0.3) for tags in _NOTE_TAGS for tag in tags))
    dials = in_turn(notes, at_once(weights=(ZERO, ZERO, ZERO), place=None), change(Neuron, 0.7, dials=1, values=1))
    said = [say("dials"), say("bias")] if stage.trace.has_bias else [say("dials")]
    yield Shot(
        "neuron.dials", said, dials, together(turn(facts.specimen, 1.5), after(0.8, _third_input(stage, neuron)))
    )

    multiply = in_turn(put(Products(multiplied=0)), change(Products, 2.1, easing=ramp, multiplied=1))
    add = in_turn(change(Products, 1.8, easing=ramp, added=1), put(Total(sent=0)))
    yield Shot("neuron.add", say("add"), multiply, after(0.4, add), rest=0.6)

    light = in_turn(show(Lamp(lit=0)), change(Lamp, 1.4, easing=ramp, lit=1))
    sides = say("lamp", above=facts.classes[1], below=facts.classes[0])
    yield Shot("neuron.lamp", [sides, *about_zero(stage)], light)

    right = stage.trace.judge.verdict(facts.specimen, index).right
    yield Shot("neuron.others", [say("right" if right else "wrong"), say("others")], *_shrink(stage), think=0.2)


def example_point(facts: Facts) -> int:
    """A point of the +1 class whose stem is tall, though not an outlier's."""
    a, b, c = facts.line(facts.specimen)
    indices = facts.examples
    order = np.argsort(np.abs(facts.view.spots[indices] @ (a, b) + c))
    return int(indices[order[int(len(order) * 0.97)]])


def about_zero(stage: Stage) -> list[Phrase]:
    """What a sum of 0 counts as, if the run has one."""
    trace, facts, say = stage.trace, stage.facts, speaker(stage, "neuron")
    verdicts = [trace.verdict(step) for step in range(1, min(len(trace.steps), _SEARCHED) + 1)]
    if facts.count <= FEW:
        verdicts += [trace.judge.verdict(one, i) for one in (facts.specimen, facts.result) for i in range(facts.count)]
    if trace.judge.zero == "observed" or not any(verdict and verdict.on_line for verdict in verdicts):
        return []
    answer = ANSWER_ON_LINE[trace.judge.zero]
    return [say("zero", name=facts.classes[answer > 0]) if answer else say("zero_wrong")]


def _lift_the_inputs(stage: Stage, index: int, neuron: Neuron) -> list[Verb]:
    point = stage.trace.dataset.points[index]
    reading = together(change(Axes, 0.4, ticks=0, names=0), after(0.4, read_off_axes(stage, stage.centred, point)))
    flights = [send(INPUT_TAGS[axis], neuron.wiring.inputs[axis], _INPUT_SIZE, 1.5) for axis in (0, 1)]
    names = show(*(_name(stage, neuron, axis, stage.facts.bare_features[axis]) for axis in (0, 1)))
    return [
        together(close_ring(), change(Points, 0.6, dim=0.6), draw_guides(point, 0.7), reading),
        together(hide(Guides), plot_aside(stage), *flights, after(1.1, together(show(neuron), names))),
    ]


def _name(stage: Stage, neuron: Neuron, axis: int, text: str) -> Label:
    x, y = neuron.wiring.inputs[axis]
    room = min(300, 2 * (x - neuron.box.left + 30))
    colour = stage.theme.of_input(axis)
    return Label(tag=NAME_TAGS[axis], text=text, at=(x, y - 54), colour=colour, size=32, style="name", room=room)


def _mark_the_average(stage: Stage) -> Verb:
    frame, scaling, colour = stage.places.small_plot, stage.trace.scaling, stage.theme.text
    if not frame or not scaling or frame.bottom > stage.layout.lowest_words:
        return wait(0)
    at = stage.overhead(frame).at(stage.facts.view.spot(scaling.centre))
    name = stage.words("label.average")
    return show(
        Label(tag="average", text="+", at=at, colour=colour, size=64, style="bold"),
        Label(
            tag="average name", text=name, at=(frame.centre[0], frame.top - 26), colour=colour, size=32, style="name"
        ),
    )


def _rescale(stage: Stage, index: int, neuron: Neuron, axis: int) -> Verb:
    """The measured number steps down into its formula, and the result takes its place."""
    (x, y), tag, (raw_tag, note_tag) = neuron.wiring.inputs[axis], INPUT_TAGS[axis], _NOTE_TAGS[axis]
    colour, text = stage.theme.of_input(axis), input_text(stage, index, axis)
    measured = stage.facts.coordinate(stage.trace.dataset.points[index], axis)
    raw = Label(tag=raw_tag, text=measured, at=(x, y), colour=colour, size=_INPUT_SIZE)
    half = width(measured, _NOTE_SIZE, "math") / 2
    below = max(x, neuron.box.left + half), y + 60
    start = below[0] - half - width("(", _NOTE_SIZE, "math"), below[1]
    formula, room = _scaling_formula(stage, measured, axis), neuron.wiring.body[0] - start[0] - 90
    formula = formula if width(formula, SMALLEST_TYPE, "math") <= room else f" {measured}"
    note = Label(tag=note_tag, text=formula, at=start, colour=colour, size=_NOTE_SIZE, align=LEFT, room=room)
    step_down = in_turn(hide(Label, tag=tag, seconds=0), put(raw), send(raw_tag, below, _NOTE_SIZE, 0.5))
    name = _name(stage, neuron, axis, stage.facts.bare_features[axis])
    lettered = fitting([f"{name.text}, {input_names(stage)[axis]}"], name.room, "name")
    name = replace(name, text=lettered or name.text)
    work = together(show(note), hide(Label, tag=raw_tag))
    return in_turn(step_down, work, after(0.3, show(replace(raw, tag=tag, text=text), name)))


def _scaling_formula(stage: Stage, measured: str, axis: int) -> str:
    scaling, words = stage.trace.scaling, stage.words
    centre, factor = (scaling.centre[axis], scaling.factor[axis]) if scaling else (ZERO, ONE)
    shift = stage.facts.coordinate((centre.copy_abs(),) * 2, axis)
    return f"({measured} {'+' if centre < 0 else '−'} {shift})·{words.factor(canonical(short(factor, 3)))}"


def _third_input(stage: Stage, neuron: Neuron) -> Verb:
    if not stage.trace.has_bias:
        return show()
    one = Label(tag=INPUT_TAGS[2], text="1", at=neuron.wiring.inputs[2], colour=stage.theme.text, size=_INPUT_SIZE)
    (x, y), radius = neuron.wiring.dials[2], neuron.wiring.dial_radius
    bias = replace(
        _name(stage, neuron, 2, stage.words("label.bias")),
        tag="bias",
        at=(x - radius - 12, y + 38),
        align=RIGHT,
        room=170,
    )
    return show(one, _name(stage, neuron, 2, stage.words("label.always")), bias)


def crowd_dim(stage: Stage) -> float:
    return 0.7 if stage.facts.count > FEW else 0


def _shrink(stage: Stage) -> list[Verb]:
    """The neuron takes its corner for good, and its sum goes back to the point."""
    corner = stage.places.corner
    neuron = change(Neuron, 1.6, box=corner, detail=0) if corner else hide(Neuron)
    return [
        after(0.9, hide(Label, Lamp, Products)),
        together(neuron, plot_back(stage, stage.home, dim=crowd_dim(stage)), change(Total, 1.6, sent=1)),
    ]
