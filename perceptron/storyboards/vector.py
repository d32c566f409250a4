"""The weights as an arrow square to the line, and an update as two arrows head to tail."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import hypot, isfinite

import numpy as np

from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.shapes import XY, Array, along, ramp
from perceptron.drawing.text import width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import NAME_SIZE, Rule, Vector, WeightArrow, inputs_of, on_page
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides, ends_of
from perceptron.stage.parts.labels import Key, Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import FEW, Marks, Points, Ring
from perceptron.stage.placing import clear_place
from perceptron.stage.run_verbs import turn, updated
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import at_once, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.figures import short
from perceptron.story.letters import letters_for
from perceptron.story.turning import Update, as_arrows, clearness, is_plain, turning_steps
from perceptron.storyboards.lecturing import is_rosenblatt, lecturer, signed, snug
from perceptron.storyboards.lesson import close_ring, ground, shake_mistakes, small_neuron
from perceptron.storyboards.rows import run_camera
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights, has_line, weighted_sum

_WORTH_A_MOVE = 1.15
# A whole class is left out of the picture only if that makes the arrows this many times longer.
_WORTH_A_CROP = 2.2
# A slide of the line by less than this share of the point's arrow cannot be seen.
_VISIBLE_SLIDE = 0.02


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    update = shown_update(stage.trace)
    swung = update.arrow(update.swung)
    wide = _framing(stage, update, swung)
    yield _opening(stage, update)
    yield _arrow(stage, update, wide)
    if has_line(update.before):
        yield _normal(stage, update)
    near = _closer(wide, _framing(stage, update))
    yield from _point_as_arrow(stage, update, near)
    yield from _scaling(stage, update, near)
    yield from _addition(stage, update, near)
    yield from _bias_and_effect(stage, update)


def shown_update(trace: Trace) -> Update:
    """The first update that turns a line. Where that one would be hard to read, the clearest early one."""
    if not trace.settings or not is_rosenblatt(trace):
        raise FalseForTrace("only Rosenblatt's rule adds the point to the weights")
    if not (steps := turning_steps(trace)):
        raise FalseForTrace("no update of this run turns the line")
    updates = [update for step in steps if (update := as_arrows(trace, step, trace.settings.learning_rate))]
    if not updates:
        raise FalseForTrace("its numbers are too large or too small to draw as arrows")
    if is_plain(trace, updates[0]):
        return updates[0]
    return max(updates, key=lambda update: clearness(trace, update))


def _as_inputs(stage: Stage) -> Array:
    """The points in the units trained on."""
    inputs = inputs_of(stage)
    return np.asarray((stage.facts.view.spots - inputs.origin) / inputs.unit)


def _equal_axes(stage: Stage, update: Update, *more: XY) -> Camera:
    """Holds the update's arrows and these places. A unit of each input is equally long, so right angles look right."""
    inputs, frame = inputs_of(stage), stage.places.plot
    held = [(0, 0), update.point, update.arrow(update.before), update.arrow(update.after), update.push, *more]
    size = np.ptp(held, axis=0).max()
    for weights in filter(has_line, (update.before, update.after)):
        foot = inputs.foot(*map(float, weights))
        if hypot(*foot) < 3.2 * size:
            held.append(foot)
    low, high = np.min(held, axis=0), np.max(held, axis=0)
    clear = frame._replace(bottom=min(frame.bottom, stage.layout.lowest_words + 40))
    room = np.array([clear.width, clear.height]) - 0.24 * min(clear.width, clear.height)
    pitch = 1 / float(((high - low) / room).max())
    scale = pitch / inputs.unit[0], pitch / inputs.unit[1]
    if not all(isfinite(value) and value > 1e-9 for value in scale):
        raise FalseForTrace("the points are too far from the origin to draw as arrows")
    u, v = inputs.spot(((low + high) / 2).tolist())
    return Camera(frame, (u, v - (frame.centre[1] - clear.centre[1]) / scale[1]), scale)


def _framing(stage: Stage, update: Update, *more: XY) -> Camera:
    """Around all the points if the arrows stay long enough, or else around the middle of each class."""
    points, labels, closest = _as_inputs(stage), stage.facts.labels, _equal_axes(stage, update, *more)
    corners = points.min(axis=0), points.max(axis=0)
    middles = [points[labels == label].mean(axis=0) for label in set(labels.tolist())]
    for places, gain in ((corners, _WORTH_A_MOVE), (middles, _WORTH_A_CROP)):
        camera = _equal_axes(stage, update, *(place.tolist() for place in places), *more)
        if closest.scale[0] <= gain * camera.scale[0]:
            return camera
    return closest


def _closer(camera: Camera, other: Camera) -> Camera:
    """A slight move would only look like drift."""
    return other if other.scale[0] > _WORTH_A_MOVE * camera.scale[0] else camera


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
        Key(signs=True),
        Sides(),
        Boundary(),
        Marks(),
        *small_neuron(stage),
    ]
    setting = arrange(*parts, camera=camera, weights=update.before, place=Place(update.step - 1))
    return Shot("vector.opening", say("opening"), shake_mistakes(), setting=setting)


def _arrow(stage: Stage, update: Update, camera: Camera) -> Shot:
    say = lecturer(stage, "vector")
    # The name starts on the side that the two legs leave free.
    side = -1 if (update.before[0] > 0) == (update.before[1] > 0) else 1
    unseen = put(WeightArrow(zoom=update.zoom, side=side, share=update.clear_share(update.before), grown=0))
    if not has_line(update.before):
        dials = in_turn(change(Neuron, 0.8, lit=(1, 1, 0)), change(Neuron, 0.8, lit=(0, 0, 0)))
        fade = together(show(_dimmed(stage), seconds=1.6), hide(Marks), dials)
        return Shot(
            "vector.arrow", say("no_arrow"), move_camera(camera, 1), unseen, change(WeightArrow, 0, grown=1), fade
        )
    said = [say("arrow_scaled" if stage.trace.scaling else "arrow")]
    if update.zoom != 1:
        said.append(say("zoom", zoom=update.zoom))
    legs = together(change(WeightArrow, 2.2, easing=ramp, legs=1), show(_dimmed(stage)), hide(Marks))
    return Shot("vector.arrow", said, move_camera(camera, 1), unseen, legs, change(WeightArrow, 1, grown=1))


def _normal(stage: Stage, update: Update) -> Shot:
    say = lecturer(stage, "vector")
    squared = change(WeightArrow, 0.7, legs_opacity=0, square=1, side=update.side)
    back = turn(update.before, 1.5, place=Place(update.step - 1))
    return Shot("vector.normal", say("normal"), squared, turn(update.swung, 1.5), back)


def _point_as_arrow(stage: Stage, update: Update, camera: Camera) -> Iterator[Shot]:
    say, letters, theme = lecturer(stage, "vector"), letters_for(stage.facts), stage.theme
    colour, verdict = theme.of_class(update.label), stage.trace.verdict(update.step)
    found = say("on_line" if verdict and verdict.on_line else "wrong", sign=signed(update.label))
    look = in_turn(at_once(place=Place(update.step, "sampled"), focus=update.index), put(Ring(closed=0)))
    close_in = together(change(Ring, 1.2, closed=1), show(Marks()))
    yield Shot("vector.mistake", [found, say("ask")], look, close_in, shake_mistakes(), think=THINK)

    point = Vector(tag="point", vector=(0, 0), text=letters.point, colour=colour, side=-update.side * update.label)
    point = _clear(stage, camera, update, replace(point, vector=update.point), update.before)
    drawn = change(Vector, 1.2, tag="point", vector=update.point)
    yield Shot(
        "vector.point",
        say("point"),
        together(hide(Marks, seconds=1), move_camera(camera, 1), wait(1)),
        put(replace(point, vector=(0, 0))),
        drawn,
    )


def _scaling(stage: Stage, update: Update, camera: Camera) -> Iterator[Shot]:
    """The point's arrow is multiplied by the label and the rate, and carried to the tip of the weights'."""
    say, carried = lecturer(stage, "vector"), _push(stage, update)
    push = _clear(stage, camera, update, replace(carried, tail=(0, 0)), update.before)
    scaled = together(
        change(Vector, 1.8, tag="push", vector=update.push), change(Vector, 0.5, tag="point", ghost=1, named=0)
    )
    times = [say("times_positive" if update.label > 0 else "times_negative", value=update.rate)]
    if update.zoom != 1 and not has_line(update.before):
        times.append(say("zoom", zoom=update.zoom))
    # Multiplied by 1 it would not move, so it is drawn afresh.
    unnamed = put(replace(push, vector=(0, 0) if np.allclose(update.push, update.point) else update.point, named=0))
    yield Shot("vector.push", times, unnamed, scaled, change(Vector, 0.4, tag="push", named=1))
    carried = _clear(stage, camera, update, carried, update.before)
    yield Shot("vector.carry", say("carry"), show(carried, seconds=1.8))


def _push(stage: Stage, update: Update) -> Vector:
    """What is added, with its tail at the old arrow's tip."""
    text, colour = letters_for(stage.facts).push, stage.theme.of_class(update.label)
    tail = update.arrow(update.before)
    return Vector(tag="push", tail=tail, vector=update.push, text=text, colour=colour, side=update.side)


def _clear(
    stage: Stage, camera: Camera, update: Update, arrow: Vector, *states: Weights, others: Sequence[Vector] = ()
) -> Vector:
    """The same arrow, with its name where it best clears these weights' lines and arrows, the point, and others."""
    origin, point = on_page(stage, camera, (0, 0)), on_page(stage, camera, update.point)
    strokes = [arrow.ends(stage, camera), (along(point, 0, -24), along(point, 0, 24))]
    strokes += [(origin, on_page(stage, camera, update.arrow(weights))) for weights in states]
    strokes += filter(None, (ends_of(camera, stage.facts.line(weights)) for weights in states))
    for other in others:
        (x, y), half_name = other.name_place(stage, camera), width(other.text, NAME_SIZE, other.style) / 2
        strokes += [((x - half_name, y + down), (x + half_name, y + down)) for down in (-20, 20)]
        strokes.append(other.ends(stage, camera))
    ink = np.concatenate([np.linspace(*ends, 80) for ends in strokes])
    half = width(arrow.text, NAME_SIZE, arrow.style) / 2, 0.36 * NAME_SIZE

    def clearance(one: Vector) -> float:
        gap = float((np.abs(ink - one.name_place(stage, camera)) - half).max(axis=1).min())
        return min(gap, 6) + 2 * (one.side == arrow.side)

    shares = 0.5, 0.62, 0.38, 0.75, 0.25, 0.88
    return max((replace(arrow, side=side, share=share) for share in shares for side in (1, -1)), key=clearance)


def _addition(stage: Stage, update: Update, camera: Camera) -> Iterator[Shot]:
    say, letters, push = lecturer(stage, "vector"), letters_for(stage.facts), _push(stage, update)
    states = update.turned, update.before
    new = Vector(vector=update.arrow(update.turned), text=letters.w, colour=stage.theme.line, side=-update.side)
    push = _clear(stage, camera, update, push, *states)
    new = _clear(stage, camera, update, new, *states, others=[push])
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
    old = _clear(stage, camera, update, old, *states, others=[push, new])
    # The old arrow stays behind, and the name comes back on the other side of the new one.
    renamed = in_turn(change(WeightArrow, 0.4, named=0), change(WeightArrow, 0, side=new.side, share=new.share))
    leave = in_turn(renamed, show(old, push, Ghost(weights=update.before), seconds=0.3))
    place = updated(stage.trace, update.step) if update.turned == update.after else None
    outcome = "first"
    if has_line(update.before):
        outcome = "toward" if update.label > 0 else "away"
    added = together(turn(update.turned, 2.4, place=place), change(WeightArrow, 2.4, square=1))
    yield Shot("vector.add", say(outcome), leave, added, change(WeightArrow, 0.4, named=1))

    sources = (
        new.name_place(stage, camera),
        along(old.name_place(stage, camera), 0, (width(old.text, NAME_SIZE) - width(letters.w, NAME_SIZE)) / 2),
        push.name_place(stage, camera),
    )
    rule = Rule(box=stage.places.tally, colour=push.colour, sources=sources, built=0, bias=0)
    yield Shot("vector.rule", say("rule"), put(rule), change(Rule, 2.6, easing=ramp, built=1))


def _bias_and_effect(stage: Stage, update: Update) -> Iterator[Shot]:
    say, trace = lecturer(stage, "vector"), stage.trace
    if trace.has_bias:
        clear = together(hide(Vector, Ghost), change(Rule, 0.8, bias=1), change(Neuron, 0.8, lit=(0, 0, 1)))
        slide = turn(update.after, 2.2, place=updated(trace, update.step))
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
    # A crowd leaves no room for them.
    sums = show(_sums(stage, update, camera, f"{old} → {new}")) if stage.facts.count <= FEW else wait(0)
    leave = together(settle, hide(WeightArrow), move_camera(camera, 1.4))
    yield Shot("vector.effect", said_of_sum, leave, together(close_ring(1), sums))


def _sums(stage: Stage, update: Update, camera: Camera, text: str) -> Label:
    """Beside the point whose sums they are."""
    near, size = camera.at(stage.spot_of(update.index)), (width(text, 44, "math"), 44)
    at = clear_place(stage, camera, near, size, stage.facts.line(update.after), gap=56)
    return Label(tag="sums", text=text, at=at, colour=stage.theme.text, size=44)
