"""One point's numbers pass through the dials, add up, and light the lamp."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron.data.numbers import ZERO
from perceptron.drawing.shapes import ramp
from perceptron.drawing.text import RIGHT
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Label, send
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.specimen import Guides
from perceptron.stage.parts.switches import Toggle
from perceptron.stage.parts.working import INPUT_TAGS, Lamp, Products, Total
from perceptron.stage.run_verbs import turn
from perceptron.stage.shots import Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, at_once, change, hide, in_turn, put, show, together, wait
from perceptron.story.facts import Facts
from perceptron.story.words import Phrase
from perceptron.storyboards.gate import switch_settings, toggles
from perceptron.storyboards.lesson import close_ring, ground, plot_aside, plot_back, speaker
from perceptron.storyboards.measuring import NAME_TAGS, draw_guides, read_off_axes
from perceptron.storyboards.rescaling import clear_working, find_centre, on_one_scale, rescale_point, squeeze
from perceptron.trace.neuron import ANSWER_ON_LINE

_INPUT_SIZE = 58
_SEARCHED = 300


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts = speaker(stage, "neuron"), stage.facts
    index = example_point(facts)
    neuron = Neuron(box=stage.places.large, detail=1, dials=0, values=0)
    setting = arrange(
        *ground(stage, key=False), *switch_settings(stage), camera=stage.centred, weights=facts.specimen, focus=index
    )
    if stage.trace.scaling:
        # A recorded loop may have centred its data on something other than the average.
        by_average = stage.trace.settings and stage.trace.has_bias
        if streak := on_one_scale(stage):
            is_tall = streak.scale[0] < stage.centred.scale[0]
            yield Shot(
                "neuron.swamp",
                say("swamp", small=facts.bare_features[not is_tall]),
                squeeze(streak, 1.7),
                setting=setting,
                rest=0.8,
            )
            yield Shot("neuron.stretch", say("stretch"), squeeze(stage.centred, 1.8), rest=0.2)
            setting = wait(0)
        centre = say(("centre" if streak else "centre_only") if by_average else "centre_given")
        yield Shot("neuron.centre", centre, *find_centre(stage, named=bool(by_average)), setting=setting, rest=0.8)
        yield Shot(
            "neuron.rescale", say("rescale" if by_average else "rescale_given"), *rescale_point(stage, index), rest=1
        )
        setting = wait(0)
    yield Shot("neuron.meet", say("meet"), *_lift_the_inputs(stage, index, neuron), setting=setting)

    dials = in_turn(at_once(weights=(ZERO, ZERO, ZERO), place=None), change(Neuron, 0.7, dials=1, values=1))
    first_two = (*facts.specimen[:2], ZERO)
    yield Shot("neuron.dials", say("dials"), dials, turn(first_two, 1.5), rest=0.8)
    if stage.trace.has_bias:
        yield Shot("neuron.bias", say("bias"), _third_input(stage, neuron), turn(facts.specimen, 1.1), rest=0.9)

    multiply = in_turn(put(Products(multiplied=0)), change(Products, 2.2, easing=ramp, multiplied=1))
    add = in_turn(change(Products, 1.6, easing=ramp, added=1), put(Total(sent=0)))
    yield Shot("neuron.add", say("add"), multiply, after(0.4, add), rest=0.6)

    light = in_turn(show(Lamp(lit=0)), change(Lamp, 1.4, easing=ramp, lit=1))
    sides = say("lamp", above=facts.classes[1], below=facts.classes[0])
    yield Shot("neuron.lamp", [sides, *about_zero(stage)], light)

    right = stage.trace.judge.verdict(facts.specimen, index).right
    verdict = say("right" if right else "wrong", name=facts.classes[stage.trace.dataset.labels[index] > 0])
    judge = [] if right else [change(Lamp, 0.3, struck=1), wait(0.8)]
    yield Shot("neuron.others", verdict, *judge, *_shrink(stage, 0.7 if right else 0.1), rest=0.2)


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
    reading = together(change(Axes, 0.4, ticks=0, names=0), after(0.4, read_off_axes(stage, stage.centred, index)))
    flights = [send(INPUT_TAGS[axis], neuron.wiring.inputs[axis], _INPUT_SIZE, 1.5) for axis in (0, 1)]
    switches = toggles(stage, index, [(x, y + 58) for x, y in neuron.wiring.inputs], 44)
    titles = [_name(stage, neuron, axis, stage.facts.bare_features[axis]) for axis in (0, 1)]
    if stage.trace.scaling and stage.layout.name != "wide":
        titles = [
            replace(one, text=letter, style="math") for one, letter in zip(titles, stage.facts.variables, strict=True)
        ]
    elif stage.trace.scaling:
        note = stage.words("label.rescaled_note")
        titles += [replace(one, tag=f"{one.tag} note", text=note, at=(one.at[0], one.at[1] + 108)) for one in titles]
    names = show(*titles, *switches)
    pick = together(close_ring(), change(Points, 0.6, dim=0.6), draw_guides(point, 0.7), reading)
    return [
        # A rescaled point has been read off already.
        clear_working() if stage.trace.scaling else pick,
        together(hide(Guides), plot_aside(stage), *flights, after(1.1, together(show(neuron), names))),
    ]


def _name(stage: Stage, neuron: Neuron, axis: int, text: str) -> Label:
    x, y = neuron.wiring.inputs[axis]
    room = min(360, 2 * (x - neuron.box.left + 30))
    colour = stage.theme.of_input(axis)
    return Label(tag=NAME_TAGS[axis], text=text, at=(x, y - 54), colour=colour, size=32, style="name", room=room)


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


def _shrink(stage: Stage, pause: float) -> list[Verb]:
    """The neuron takes its corner for good, and its sum goes back to the point."""
    corner = stage.places.corner
    neuron = change(Neuron, 1.6, box=corner, detail=0) if corner else hide(Neuron)
    return [
        after(pause, hide(Label, Lamp, Products, Toggle)),
        together(
            neuron,
            plot_back(stage, stage.home, dim=crowd_dim(stage)),
            change(Total, 1.6, sent=1),
        ),
    ]
