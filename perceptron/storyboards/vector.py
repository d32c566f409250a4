"""The weights as an arrow square to the line, and an update as two arrows head to tail."""

from collections.abc import Iterator
from dataclasses import replace
from math import hypot, pi

import numpy as np

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import along, ramp
from perceptron.drawing.text import width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import NAME_SIZE, LiveSum, Rule, Vector, WeightArrow
from perceptron.stage.parts.boundary import Ghost, Sides
from perceptron.stage.parts.labels import Key
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points, Ring
from perceptron.stage.parts.record import RunLine
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.theorem import Formula
from perceptron.stage.run_verbs import turn, updated
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import at_once, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.story.turning import Update, as_arrows, clearness, example, is_plain, turning_steps
from perceptron.storyboards.lecturing import is_rosenblatt, lecturer, signed, snug, sum_as_maths
from perceptron.storyboards.lesson import close_ring, ground, light_dial, shake_mistakes, small_neuron
from perceptron.storyboards.rows import run_camera
from perceptron.storyboards.vector_views import closer, framing, named_clear, on_triangle, swung_foot
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, has_line, weighted_sum

# A slide of the line by less than this share of the point's arrow cannot be seen.
_VISIBLE_SLIDE = 0.02
# An arrow stops so far short of a marker's middle.
_MARKER = 18


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    update = shown_update(stage.trace)
    swung = update.arrow(update.swung)
    wide = framing(stage, update, swung, *swung_foot(stage, update))
    yield _opening(stage, update)
    yield _labels(stage)
    yield _arrow(stage, update, wide)
    if has_line(update.before):
        yield _normal(stage, update)
    near = closer(wide, framing(stage, update))
    yield from _point_as_arrow(stage, update, near)
    yield from _scaling(stage, update, near)
    yield from _addition(stage, update, on_triangle(stage, update, near))
    yield from _bias_and_effect(stage, update, near)


def shown_update(trace: Trace) -> Update:
    """The first update that turns a line. If it would be hard to read, the clearest early one, or an example."""
    if not trace.settings or not is_rosenblatt(trace):
        raise FalseForTrace("only Rosenblatt's rule adds the point to the weights")
    if not (steps := turning_steps(trace)):
        raise FalseForTrace("no update of this run turns the line")
    updates = [update for step in steps if (update := as_arrows(trace, step, trace.settings.learning_rate))]
    if not updates:
        raise FalseForTrace("its numbers are too large or too small to draw as arrows")
    if is_plain(trace, updates[0]):
        return updates[0]
    clearest = max(updates, key=lambda update: clearness(trace, update))
    if has_line(clearest.before) and not is_plain(trace, clearest):
        return example(trace, trace.settings.learning_rate) or clearest
    return clearest


def _place(update: Update, place: Place) -> Place | None:
    """Made-up weights have no place in the run."""
    return place if update.step else None


def _among_points(stage: Stage, weights: Weights) -> Camera:
    """The points fill the frame, with a piece of this line."""
    return run_camera(stage, snug(stage), weights)


def _dimmed(stage: Stage) -> Points:
    """A crowd has to fade further for the arrows and their names to be read over it."""
    return Points(lifelike=True, dim=1, opacity=0.55 if stage.facts.count > FEW else 1)


def _opening(stage: Stage, update: Update) -> Shot:
    say, camera = lecturer(stage, "vector"), _among_points(stage, update.before)
    parts = [
        *ground(stage, key=False, scaled=True),
        Sides(),
        RunLine(),
        Marks(),
        *small_neuron(stage),
    ]
    setting = arrange(*parts, camera=camera, weights=update.before, place=_place(update, Place(update.step - 1)))
    total = show(Formula(box=stage.places.tally.inset(6, 0), maths=sum_as_maths(stage)))
    lights = [light_dial(index, 0.3) for index in (*range(2 + stage.trace.has_bias), None)]
    return Shot("vector.opening", say("opening" if update.step else "example"), total, *lights, setting=setting)


def _labels(stage: Stage) -> Shot:
    """The rule would fail with the labels 0 and 1."""
    negative, positive = stage.facts.classes
    said = lecturer(stage, "vector")("labels", positive=positive, negative=negative)
    return Shot("vector.labels", said, show(Key(signs=True)), shake_mistakes())


def _arrow(stage: Stage, update: Update, camera: Camera) -> Shot:
    say = lecturer(stage, "vector")
    # The name starts on the side that the two legs leave free.
    side = -1 if (update.before[0] > 0) == (update.before[1] > 0) else 1
    unseen = put(WeightArrow(zoom=update.zoom, side=side, share=update.clear_share(update.before), grown=0))
    if not has_line(update.before):
        dials = in_turn(change(Neuron, 0.8, lit=(1, 1, 0)), change(Neuron, 0.8, lit=(0, 0, 0)))
        fade = together(show(_dimmed(stage), seconds=1.6), hide(Marks, Formula), dials)
        return Shot(
            "vector.arrow", say("no_arrow"), move_camera(camera, 1), unseen, change(WeightArrow, 0, grown=1), fade
        )
    said = [say("arrow_scaled" if stage.trace.scaling else "arrow")]
    if update.zoom != 1:
        said.append(say("zoom", zoom=update.zoom))
    legs = together(change(WeightArrow, 1.8, easing=ramp, legs=1), show(_dimmed(stage)), hide(Marks, Formula))
    return Shot("vector.arrow", said, move_camera(camera, 1), unseen, legs, change(WeightArrow, 1, grown=1))


def _normal(stage: Stage, update: Update) -> Shot:
    say = lecturer(stage, "vector")
    squared = change(WeightArrow, 0.7, legs_opacity=0, square=1, side=update.side)
    back = turn(update.before, 1.5, place=_place(update, Place(update.step - 1)))
    return Shot("vector.normal", say("normal"), squared, turn(update.swung, 1.5), back)


def _point_as_arrow(stage: Stage, update: Update, camera: Camera) -> Iterator[Shot]:
    say, letters, theme = lecturer(stage, "vector"), letters_for(stage.facts), stage.theme
    colour, total = theme.of_class(update.label), weighted_sum(update.before, stage.trace.judge.points[update.index])
    found = say("wrong" if total else "on_line", sign=signed(update.label))
    sampled = at_once(place=_place(update, Place(update.step, "sampled")), focus=update.index)
    look = in_turn(sampled, put(Ring(closed=0)))
    close_in = together(change(Ring, 1.2, closed=1), show(Marks()))
    # A crowd leaves no room for the sum, and its marks would hide the arrows.
    is_crowd = stage.facts.count > FEW
    if not is_crowd:
        close_in = together(close_in, show(LiveSum(index=update.index)))
    yield Shot("vector.mistake", [found, say("ask")], look, close_in, shake_mistakes(), think=THINK)

    point = Vector(tag="point", vector=(0, 0), text=letters.point, colour=colour, side=-update.side * update.label)
    point = named_clear(stage, camera, update, replace(point, vector=update.point, gap=_MARKER), update.before)
    drawn = change(Vector, 1.2, tag="point", vector=update.point)
    yield Shot(
        "vector.point",
        say("point"),
        together(hide(Key, *[Marks] * is_crowd), move_camera(camera, 1), wait(1)),
        put(replace(point, vector=(0, 0))),
        drawn,
    )


def _scaling(stage: Stage, update: Update, camera: Camera) -> Iterator[Shot]:
    """The point's arrow is multiplied by the label and the rate, and carried to the tip of the weights'."""
    say, carried = lecturer(stage, "vector"), _push(stage, update)
    is_same = np.allclose(update.push, update.point)
    push = named_clear(stage, camera, update, replace(carried, tail=(0, 0), gap=_MARKER * is_same), update.before)
    times = [say("times_positive" if update.label > 0 else "times_negative", value=update.rate)]
    if update.zoom != 1 and not has_line(update.before):
        times.append(say("zoom", zoom=update.zoom))
    unnamed = put(replace(push, vector=update.point, named=0, gap=_MARKER))
    faint = change(Vector, 0.5, tag="point", ghost=1, named=0)
    scaled = together(show(replace(push, named=0), seconds=1.8), faint)
    if is_same:
        # Times 1 nothing would move, so a smaller rate is shown on the way.
        half = change(Vector, 0.8, tag="push", vector=(update.push[0] / 2, update.push[1] / 2))
        scaled = in_turn(together(half, faint), show(replace(push, named=0), seconds=0.9))
    yield Shot("vector.push", times, unnamed, scaled, change(Vector, 0.4, tag="push", named=1))
    if update.label > 0 and stage.deck:
        opposite = -update.push[0], -update.push[1]
        other = Vector(tag="reversed", vector=update.push, text="", named=0, colour=stage.theme.negative, gap=push.gap)
        turned = change(Vector, 1.4, tag="reversed", vector=opposite, gap=0)
        wider = move_camera(framing(stage, update, opposite), 1.4)
        yield Shot("vector.reverse", say("reverse"), show(other, seconds=0.2), together(turned, wider))
    camera = on_triangle(stage, update, camera)
    carried = named_clear(stage, camera, update, carried, update.before)
    back = together(hide(Vector, tag="reversed"), move_camera(camera, 1.4))
    yield Shot("vector.carry", say("carry"), together(back, show(carried, seconds=1.8)))


def _push(stage: Stage, update: Update) -> Vector:
    """What is added, with its tail at the old arrow's tip."""
    text, colour = letters_for(stage.facts).push, stage.theme.of_class(update.label)
    tail = update.arrow(update.before)
    return Vector(tag="push", tail=tail, vector=update.push, text=text, colour=colour, side=update.side)


def _addition(stage: Stage, update: Update, camera: Camera) -> Iterator[Shot]:
    say, letters, push = lecturer(stage, "vector"), letters_for(stage.facts), _push(stage, update)
    states = update.turned, update.before
    new = Vector(vector=update.arrow(update.turned), text=letters.w, colour=stage.theme.line, side=-update.side)
    push = named_clear(stage, camera, update, push, *states)
    new = named_clear(stage, camera, update, new, *states, others=[push])
    old = Vector(
        tag="old",
        vector=push.tail,
        text=say("old").text,
        style="prose",
        colour=stage.theme.muted,
        side=update.side,
    )
    if width(old.text, NAME_SIZE) > 0.25 * camera.frame.width:
        old = replace(old, text=letters.w)
    point = Vector(vector=update.point, text=letters.point, colour=push.colour)
    old = named_clear(stage, camera, update, old, *states, others=[push, new, point])
    # The old arrow stays behind, and the name comes back on the other side of the new one.
    renamed = in_turn(change(WeightArrow, 0.4, named=0), change(WeightArrow, 0, side=new.side, share=new.share))
    leave = in_turn(renamed, show(old, push, Ghost(weights=update.before), seconds=0.3))
    place = _place(update, updated(stage.trace, update.step)) if update.turned == update.after else None
    outcome = "first"
    if has_line(update.before):
        outcome = "toward" if update.label > 0 else "away"
    added = together(turn(update.turned, 2.4, place=place), change(WeightArrow, 2.4, square=1))
    said = [say(outcome)]
    if stage.trace.has_bias and stage.facts.mistakes(update.turned)[update.index]:
        said.append(say("still_wrong"))
    yield Shot("vector.add", said, leave, added, change(WeightArrow, 0.4, named=1))

    sources = (
        new.name_place(stage, camera),
        along(old.name_place(stage, camera), 0, (width(old.text, NAME_SIZE) - width(letters.w, NAME_SIZE)) / 2),
        push.name_place(stage, camera),
    )
    box, room = stage.places.tally, wait(0)
    if stage.layout.name == "wide" and (corner := stage.places.corner):
        # The key has left, so the neuron can make room.
        box = Box.around(along(box.centre, pi / 2, 60), box.width + 30, box.height)
        room = change(Neuron, 1, box=Box.around(along(corner.centre, pi / 2, 170), corner.width, corner.height))
    rule = Rule(box=box, colour=push.colour, sources=sources, built=0, bias=0)
    told = say("rule_tested" if stage.trace.zero == "mistake" else "rule")
    yield Shot("vector.rule", told, put(rule), together(room, change(Rule, 2.6, easing=ramp, built=1)), rest=0.8)


def _bias_and_effect(stage: Stage, update: Update, camera: Camera) -> Iterator[Shot]:
    say, trace = lecturer(stage, "vector"), stage.trace
    if trace.has_bias:
        clear = together(hide(Vector, Ghost), change(Rule, 0.8, bias=1), change(Neuron, 0.8, lit=(0, 0, 1)))
        name = Vector(vector=update.arrow(update.after), text=letters_for(stage.facts).w, colour="", side=-update.side)
        name = named_clear(stage, camera, update, name, update.after, update.turned)
        clear = together(clear, move_camera(camera, 0.8), change(WeightArrow, 0.8, side=name.side, share=name.share))
        slide = turn(update.after, 2, place=_place(update, updated(trace, update.step)))
        said = [say("bias", change=EXACT.multiply(update.rate, update.label)), say("slides")]
        if float(update.rate) < _VISIBLE_SLIDE * hypot(*update.point) * hypot(*map(float, update.after[:2])):
            said[1] = say("barely_slides")
        yield Shot("vector.bias", said, clear, put(Ghost(weights=update.turned)), slide)
    point = trace.judge.points[update.index]
    before, after = (canonical(weighted_sum(weights, point)) for weights in (update.before, update.after))
    digits = next((count for count in range(3, 12) if short(before, count) != short(after, count)), 12)
    old, new = (stage.words.about(short(total, digits), total) for total in (before, after))
    was_wrong, is_wrong = stage.facts.mistakes(update.before), stage.facts.mistakes(update.after)
    broken = int((is_wrong & ~was_wrong).sum())
    verdict = "breaks" if broken else "enough"
    if is_wrong[update.index]:
        verdict = "not_enough"
    said_of_sum = [say("effect", before=old, after=new), say(verdict, broken=broken)]
    settle = together(hide(Vector, Ghost), change(Neuron, lit=(0, 0, 0)), show(Points(lifelike=True)), show(Marks()))
    camera = _among_points(stage, update.after)
    leave = together(settle, hide(WeightArrow), move_camera(camera, 1.4))
    yield Shot("vector.effect", said_of_sum, leave, close_ring(0.7), shake_mistakes())
