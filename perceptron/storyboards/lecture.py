"""The textbook's lecture: the chapters that are true of this run, and the question that it leaves."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths, inked
from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.fitting import Probability
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.network import Answer, Feeders, Fence, FenceNeuron, is_logistic
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.theorem import Claim, Contents, Formula
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.stage.verbs import Motion, after, change, in_turn, keep_only, put, show, together, wait
from perceptron.storyboards import data, epochs, lift, line, loss, margin, neuron, vector
from perceptron.storyboards.impasse import good_try
from perceptron.storyboards.lecturing import above_controls, around_points, is_rosenblatt, lecturer
from perceptron.trace.model import Trace


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    chapters = {"data": data, "neuron": neuron, "line": line}
    if stage.trace.is_gradient:
        chapters |= {"loss": loss} if "loss" not in budget.without else {"training": epochs}
    else:
        chapters |= {"vector": vector, "training": epochs, "margin": margin}
    chapters["lift"] = lift
    told: list[Shot] = []
    for name, storyboard in chapters.items():
        # No data has both a margin and a need to be lifted, so a missing chapter is no news.
        with suppress(FalseForTrace):
            told += [] if name in budget.without else list(storyboard.shots(stage, budget))
    names = {shot.name for shot in told}
    was_lifted = "lift.curve" in names
    told += [_recap(stage), *_next_question(stage, was_lifted=was_lifted)]
    yield _title(stage, told)
    yield from told


def _model(trace: Trace) -> str:
    if trace.settings and (is_rosenblatt(trace) or trace.is_gradient):
        return trace.settings.rule
    return "other"


def _title(stage: Stage, told: list[Shot]) -> Shot:
    chapters = dict.fromkeys(stage.words(f"chapter.{shot.name.partition('.')[0]}") for shot in told)
    contents = Contents(text=stage.words(f"titles.{_model(stage.trace)}"), chapters=tuple(chapters), listed=0)
    setting = in_turn(keep_only(), put(contents))
    return Shot("lecture.title", None, change(Contents, 1.5, easing=ramp, listed=1), setting=setting, rest=0.7)


def _halves(stage: Stage) -> tuple[Box, Box]:
    """For a plane, and for neurons beside or under it."""
    area = above_controls(stage, stage.layout.content).inset(0, 10)
    if stage.layout.name == "wide":
        plane, rest = area.cut_left(area.height * 0.84, 60)
    else:
        plane, rest = area.cut_top(area.height * 0.42, 20)
    side = min(plane.width, plane.height)
    return Box.around(plane.centre, side, side), rest


def _formula(stage: Stage) -> str:
    """The neuron's answer, with each input's term in its colour."""
    weights, inputs = ([*map(as_maths, names)] for names in (stage.words.weights, stage.facts.variables))
    terms = [inked(f"{weights[index]} {inputs[index]}", stage.theme.of_input(index)) for index in range(2)]
    total = " + ".join([*terms, *weights[2:] * stage.trace.has_bias])
    return f"sigma({total})" if is_logistic(stage) else f'op("sign")({total})'


def _keep_points(stage: Stage, start: State) -> Motion:
    """The chapter before may have drawn the points with a part of its own. After a proof there are none to keep."""
    is_proof = any(isinstance(part, Claim) for part in start.parts)
    return (wait(0) if is_proof or not stage.places.small_plot else put(Points(lifelike=True)))(stage, start)


def _recap(stage: Stage) -> Shot:
    trace, say, (plane, room) = stage.trace, lecturer(stage, "lecture"), _halves(stage)
    shading = Probability(named=0) if is_logistic(stage) else Sides()
    parts: list[Part] = [Floor(), Grid(), shading, Boundary(), Points(lifelike=True), Marks()]
    if not stage.places.small_plot:
        parts, room = [], above_controls(stage, stage.layout.content)
    above, rest = room.cut_top(90, 10)
    middle, below = rest.cut_top(rest.height - 84, 14)
    neuron_shown = Neuron(box=Box.around(middle.at(0.38, 0.5), min(middle.width * 0.7, 500), min(middle.height, 440)))
    parts.append(neuron_shown)
    camera, weights = around_points(stage, plane), stage.facts.result
    place: Place | None = Place(trace.result.step)
    said = [say(_model(trace))]
    if not stage.facts.separable and not ends_of(camera, stage.facts.line(weights)) and not trace.is_gradient:
        # A summary needs a line, and the run's best is out of sight.
        weights, place = stage.facts.weights_of(good_try(stage)), None
        parts[-1] = replace(neuron_shown, values=0)
        said.append(say("by_hand", q=stage.facts.q(weights)))
    setting = in_turn(_keep_points, arrange(*parts, camera=camera, weights=weights, place=place))
    lights = [change(Neuron, 0.5, lit=lit) for lit in ((1, 0, 0), (0, 1, 0), (0, 0, 1))[: 2 + trace.has_bias]]
    notes: list[Part] = []
    if is_rosenblatt(trace):
        box = Box.around(below.centre, min(below.width, 760), below.height)
        notes.append(Rule(box=box, colour=stage.theme.text, bias=float(trace.has_bias)))
    elif trace.scaling:
        text = say("standardised", first=stage.facts.variables[0], second=stage.facts.variables[1]).text
        notes.append(Label(text=text, at=below.centre, colour=stage.theme.muted, style="prose", room=below.width))
    answer = together(change(Neuron, 0.6, lit=(0, 0, 0)), show(Answer()))
    formula = show(Formula(box=above, maths=_formula(stage)))
    return Shot("recap.name", said, formula, *lights, answer, show(*notes), setting=setting, rest=1)


def _hand_over_dials(stage: Stage, start: State) -> Motion:
    return put(FenceNeuron(box=start.part(Neuron).box))(stage, start)


def _next_question(stage: Stage, *, was_lifted: bool) -> Iterator[Shot]:
    say, (plane, room) = lecturer(stage, "lecture"), _halves(stage)
    room = Box.around(room.at(0.5, 0.54), room.width, min(room.height * 0.9, 480))
    box = room._replace(left=room.at(0.36, 0)[0], right=room.at(0.86, 0)[0])
    clear = together(keep_only(Neuron(box=box), Answer()), change(Neuron, 0.5, values=0))
    tried = change(Fence, 3, tried=1)
    said = say("after_lift" if was_lifted else "one_line")
    # After a lift, the class has already seen the line fail.
    fence = show(Fence(box=plane, tried=float(was_lifted)), seconds=0.7)
    yield Shot("next.limit", said, clear, _hand_over_dials, fence, tried, think=THINK * was_lifted)
    feeders = put(Feeders(box=room._replace(right=room.at(0.46, 0)[0]), wired=0))
    wired = together(change(Feeders, 2.6, easing=ramp, wired=1), after(1, change(Fence, 1.6, parted=1)))
    shaded = change(Fence, 1.6, shaded=1)
    yield Shot("next.two", say("two_lines"), change(Neuron, 0.8, box=box), feeders, wired, shaded)
    yield Shot("next.ask", say("next"), think=THINK)
