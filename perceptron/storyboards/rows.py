"""The first steps of a run, worked in a table as on the board."""

from collections.abc import Iterator

import numpy as np

from perceptron.data.numbers import canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Ghost
from perceptron.stage.parts.points import Ring
from perceptron.stage.parts.table import TABLE_HEIGHT, Table
from perceptron.stage.run_verbs import flip_of, sample, update
from perceptron.stage.shots import THINK, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import SHORTEST, Verb, at_once, change, hide, in_turn, put, show, together, wait
from perceptron.story.figures import short
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards.lecturing import is_rosenblatt, lecturer, signed, stated
from perceptron.trace.neuron import weighted_sum

_GAP = 14
# Of a longer stretch of steps, only the updates and so many others get a row.
_MOST_ROWS = 6


def table_and_plot(stage: Stage, height: float = TABLE_HEIGHT) -> tuple[Box, Camera]:
    """The table goes under the plot, or above it where the plot is at the page's foot."""
    places, room = stage.places, height + _GAP
    strip, plot = places.strip, places.plot
    if strip.centre[1] > plot.centre[1]:
        box, plot = strip._replace(top=strip.bottom - height), plot._replace(bottom=plot.bottom - room)
    else:
        box, plot = strip._replace(bottom=strip.top + height), plot._replace(top=plot.top + room)
    return box, stage.overhead(plot)


def right_row(stage: Stage, step: int) -> Shot:
    verdict = stage.trace.verdict(step)
    name = "right_on_line" if verdict and verdict.on_line else "right"
    said = [_worked(stage, step), lecturer(stage, "epochs")(name)]
    return Shot(f"training.right-{step}", said, _look(stage, step, 1), _keep(step, 0.7))


def slow_update(stage: Stage, step: int, *, first: bool) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    said = [_worked(stage, step), _judged(stage, step)]
    if not first and is_rosenblatt(trace):
        said.append(say("predict"))
    yield Shot(f"training.mistake-{step}", said, _look(stage, step, 1), think=THINK * (len(said) > 2))
    ghost = put(Ghost(weights=trace.state(step - 1).weights))
    moved = in_turn(_add(1), ghost, update(trace, step, 1.8))
    yield Shot(f"training.update-{step}", _changed(stage, step), moved)
    if trace.moment(step).flip:
        flipped = say("flip", before=trace.after_update(step).q, q=trace.state(step).q)
        yield Shot(f"training.flip-{step}", flipped, hide(Ghost), flip_of(trace, step, 1.6))


def brisk_rows(stage: Stage, after: int, last: int) -> Verb:
    """Every update between two steps has its row, so the line never jumps."""
    trace, verbs = stage.trace, []
    updates = within(trace.updates, after, last)
    others = np.linspace(after + 1, last, min(last - after, _MOST_ROWS)).round().astype(int).tolist()
    for step in sorted({*updates, *others}):
        if step in updates:
            verbs += [_look(stage, step, 0.28, follows=step == after + 1), _add(0.32), update(trace, step, 0.7)]
            verbs.append(flip_of(trace, step))
        elif step == after + 1:
            verbs += [_look(stage, step, 0.36), _keep(step, 0.3)]
        else:
            row = Table(box=table_and_plot(stage)[0], row=step)
            verbs += [sample(trace, step), at_once(place=Place(step)), put(row, Ring()), wait(SHORTEST + 0.1)]
        after = step
    return in_turn(hide(Ghost, seconds=0.2), *verbs)


def _look(stage: Stage, step: int, pace: float, *, follows: bool = True) -> Verb:
    """The row before scrolls up, the point's numbers come off the plot, and its sum is judged."""
    trace = stage.trace
    row = Table(box=table_and_plot(stage)[0], row=step, scrolled=float(not follows), read=0, judged=0, kept=0)
    colour = stage.theme.of_class(trace.dataset.labels[trace.steps[step - 1].point or 0])
    return in_turn(
        sample(trace, step),
        put(row, Ring(closed=0)),
        change(Rule, 0, colour=colour),
        together(
            change(Table, 0.7 * pace, easing=ramp, scrolled=1),
            show(Ring(), seconds=0.7 * pace),
            hide(Ghost, seconds=0.7 * pace),
        ),
        change(Table, 1.5 * pace, easing=ramp, read=1),
        change(Table, pace, easing=ramp, judged=1),
    )


def _keep(step: int, seconds: float) -> Verb:
    return in_turn(change(Table, seconds, easing=ramp, kept=1), at_once(place=Place(step)))


def _add(pace: float) -> Verb:
    return in_turn(
        change(Table, 1.6 * pace, easing=ramp, pushed=1),
        wait(0.6 * pace),
        change(Table, 0.7 * pace, easing=ramp, kept=1),
    )


def _worked(stage: Stage, step: int) -> Phrase:
    """The arithmetic is spelled out where it can be followed exactly."""
    trace, words = stage.trace, stage.words
    weights, index = trace.state(step - 1).weights, trace.steps[step - 1].point or 0
    worked = stage.facts.sum(weights, trace.dataset.points[index])
    say, total = lecturer(stage, "epochs"), canonical(weighted_sum(weights, trace.judge.points[index]))
    if worked.relation != "=" or short(total) != total:
        return say("long_sum", value=stated(stage, total))
    a, b, c = map(canonical, weights)
    terms = worked._replace(weights=(a, b, c)).terms(words)
    if not trace.has_bias:
        terms = terms.removesuffix(" + 0")
    return say("sum", terms=terms, total=total)


def _judged(stage: Stage, step: int) -> Phrase:
    say, trace = lecturer(stage, "epochs"), stage.trace
    verdict, label = trace.verdict(step), trace.dataset.labels[trace.steps[step - 1].point or 0]
    if verdict and verdict.right:
        return say("right_anyway")
    return say("on_line" if verdict and verdict.on_line else "wrong", sign=signed(label))


def _changed(stage: Stage, step: int) -> Phrase:
    say, trace = lecturer(stage, "epochs"), stage.trace
    moment = trace.steps[step - 1]
    if not trace.settings:
        return say("changed")
    if moment.weight is not None:
        return say("nudged", weight=stage.words.weights[moment.weight])
    name = "add" if trace.dataset.labels[moment.point or 0] > 0 else "subtract"
    if trace.settings.learning_rate != 1:
        return say(f"{name}_times", value=trace.settings.learning_rate)
    return say(name if trace.has_bias else f"{name}_no_bias")
