"""The first steps of a run, worked in a table as on the board."""

from collections.abc import Iterator

import numpy as np

from perceptron.data.numbers import canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Ghost, ends_of
from perceptron.stage.parts.points import Ring
from perceptron.stage.parts.record import label_of
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.table import PITCH, TABLE_HEIGHT, Table
from perceptron.stage.run_verbs import flip_of, sample, update
from perceptron.stage.shots import THINK, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import Motion, Verb, at_once, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.figures import short
from perceptron.story.geometry import segment
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards.lecturing import close_on, close_on_any, is_rosenblatt, lecturer, signed, square_on, stated
from perceptron.trace.neuron import Weights, has_line, weighted_sum

_GAP = 14
# So many of the first updates have their lines kept in sight.
_FIRST_LINES = 3
# Early lines pass near the origin, so for a few lines the camera may take in this much more than the view.
_BEYOND_VIEW = 2.2
# Of a longer stretch of steps, only the updates and so many others get a row.
_MOST_ROWS = 2
# So few steps are all worked in full.
ROWS_ALONE = 3
# A deck's table has every row of an epoch that is no longer than this.
_FULL_EPOCH = 8
# On a wide page, the plot's share of the width: in a film, and on a slide.
_BESIDE_TABLE = 0.5, 0.425
# The plot's width beside a table of short numbers or a record of epochs, in its own heights.
PLOT_SHAPE = 1.25


def is_kept_whole(stage: Stage) -> bool:
    return stage.deck and stage.trace.is_cyclic and stage.facts.count <= _FULL_EPOCH


def has_slim_table(stage: Stage) -> bool:
    """In a wide film, short numbers leave most of the page to the plot."""
    trace, count = stage.trace, stage.facts.count
    if stage.deck or stage.layout.name != "wide" or count > FEW or not trace.updates:
        return False
    last = min(len(trace.steps), trace.updates[0] + count)
    rows = [*trace.judge.points, *(trace.state(step).weights for step in range(max(0, last - 2 * count), last + 1))]
    return all(len(stage.words.number(canonical(value))) <= 2 for row in rows for value in row)


def board_and_plot(stage: Stage) -> tuple[Box, Box, Camera]:
    """For the rule, the table and the plot. On a wide page the first two stand beside the plot."""
    if stage.layout.name != "wide":
        # A deck's further rows take their room from the plot, which a crowd needs.
        more = 3 if is_kept_whole(stage) else 1
        more *= stage.deck and stage.layout.name != "plane"
        return stage.places.tally, *table_and_plot(stage, TABLE_HEIGHT + more * PITCH)
    content, plot, tally = stage.layout.content, stage.places.plot, stage.places.tally
    if has_slim_table(stage):
        plot = plot._replace(right=plot.left + PLOT_SHAPE * plot.height)
        rule, rest = content._replace(left=plot.right + 14, right=content.right + 20).cut_top(tally.height, 12)
        return Box.around(rule.centre, 400, rule.height), rest.cut_top(TABLE_HEIGHT)[0], run_camera(stage, plot)
    left, right = content.cut_left(_BESIDE_TABLE[stage.deck] * content.width, 30 if stage.deck else 10)
    if not stage.deck:
        right = Box.around(right.at(0.5, 0.42), right.width, stage.places.tally.height + 60 + TABLE_HEIGHT)
    rule, table = right.cut_top(stage.places.tally.height, 20 if stage.deck else 60)
    plot = plot._replace(right=left.right)
    return Box.around(rule.centre, 400, rule.height), table, run_camera(stage, plot.inset(0, 10))


def table_and_plot(stage: Stage, height: float) -> tuple[Box, Camera]:
    """The table goes under the plot, or above it where the plot is at the page's foot."""
    places, room = stage.places, height + _GAP
    strip, plot = places.strip, places.plot
    if strip.centre[1] > plot.centre[1]:
        box, plot = (
            strip._replace(top=strip.bottom - height - _GAP, bottom=strip.bottom - _GAP),
            plot._replace(bottom=plot.bottom - room - _GAP),
        )
    else:
        box, plot = strip._replace(bottom=strip.top + height), plot._replace(top=plot.top + room)
    return box, run_camera(stage, plot)


def run_camera(stage: Stage, frame: Box, *lines: Weights) -> Camera:
    """The points fill the frame, but these lines stay in sight: by default, those of the first updates."""
    facts, trace, feet = stage.facts, stage.trace, []
    if facts.view.fixed:
        return stage.overhead(frame)
    lines = lines or tuple(trace.state(step).weights for step in trace.updates[:_FIRST_LINES])
    far = _BEYOND_VIEW if len(lines) <= _FIRST_LINES else 1
    for weights in lines:
        if ends := segment(facts.line(weights), ((-far, -far), (far, -far), (far, far), (-far, far))):
            spots = np.linspace(*ends, 60)
            u, v = spots[np.hypot(*(spots - facts.middle).T).argmin()].tolist()
            feet.append((u, v))
    return square_on(stage, frame, *feet)


def slow_update(stage: Stage, step: int, *, first: bool) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    said = [worked(stage, step), judged(stage, step)]
    verdict = trace.verdict(step)
    if not any(trace.state(step - 1).weights) and verdict and not verdict.right:
        said = [say("all_zero")]
    elif not first and is_rosenblatt(trace):
        said.append(say("predict"))
    whole = board_and_plot(stage)[2]
    before, index = trace.state(step - 1).weights, trace.steps[step - 1].point or 0
    close, line = close_on_any(stage, whole, index), stage.facts.line(before)
    if first or (ends_of(whole, line) and not ends_of(close, line)):
        close = close_on(stage, whole, index)
    look = together(_look(stage, step, 0.7), move_camera(close, 1.6))
    yield Shot(f"training.mistake-{step}", said, look, think=THINK * (len(said) > 2))
    back = together(move_camera(whole, 1), wait(1))
    is_first_line = has_line(trace.moment(step).weights) and not has_line(before)
    moved = in_turn(put(Ghost(weights=before)), _land(stage, step, 2 if is_first_line else 1.2))
    if stage.facts.count <= FEW:
        # Pulling back shows what the update does to the other points.
        moved = in_turn(_add(0.6), together(moved, move_camera(whole, 1.4)))
    elif any(ends_of(close, stage.facts.line(weights)) for weights in (before, trace.moment(step).weights)):
        # The camera stays close only if it would see the line move.
        moved = in_turn(_add(0.6), moved, back)
    else:
        moved = in_turn(together(_add(0.7), back), moved)
    yield Shot(f"training.update-{step}", _changed(stage, step), moved)
    if trace.moment(step).flip:
        flipped = say("flip", before=trace.after_update(step).q, q=trace.state(step).q)
        yield Shot(f"training.flip-{step}", flipped, hide(Ghost), flip_of(trace, step, 1.6))


def quiet_rows(stage: Stage, done: int, last: int) -> Iterator[Shot]:
    """Steps that change nothing."""
    if last == done:
        return
    rows = brisk_rows(stage, done, last)
    if last - done <= ROWS_ALONE:
        rows = in_turn(*(in_turn(_look(stage, step, 0.3), _keep(step, 0.3)) for step in range(done + 1, last + 1)))
    verdicts = (stage.trace.verdict(step) for step in range(done + 1, last + 1))
    name = "right" if all(verdict and verdict.right for verdict in verdicts) else "quiet"
    yield Shot(f"training.quiet-{done + 1}", lecturer(stage, "epochs")(name, steps=last - done), rows)


def row_by_row(stage: Stage, done: int, last: int) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    for step in within(trace.updates, done, last):
        yield from quiet_rows(stage, done, step - 1)
        if any(trace.state(step).weights) or any(trace.start.weights):
            yield Shot(f"training.update-{step}", _again(stage, step), brisk_rows(stage, step - 1, step))
        else:
            said = [_again(stage, step), say("what_is_left")]
            yield Shot(f"training.mistake-{step}", said, _look(stage, step, 0.6), think=THINK)
            undone = _add(0.6), _land(stage, step, 1), hide(Ring)
            yield Shot(f"training.update-{step}", say("back_to_zero"), *undone)
        done = step
    yield from quiet_rows(stage, done, last)


def _again(stage: Stage, step: int) -> Phrase:
    say, settings = lecturer(stage, "epochs"), stage.trace.settings
    if not settings or not is_rosenblatt(stage.trace) or settings.learning_rate != 1:
        return say("another", step=step)
    return say("add_again" if label_of(stage.trace, step) > 0 else "subtract_again", step=step)


def brisk_rows(stage: Stage, done: int, last: int) -> Verb:
    """Every update between two steps has its row, so the line never jumps."""
    trace, verbs = stage.trace, []
    updates = within(trace.updates, done, last)
    most = _FULL_EPOCH if is_kept_whole(stage) else _MOST_ROWS
    others = np.linspace(done + 1, last, min(last - done, most)).round().astype(int).tolist()
    for step in sorted({*updates, *others}):
        if step in updates:
            verbs += [_look(stage, step, 0.28), _add(0.32), _land(stage, step, 0.7), flip_of(trace, step)]
        else:
            verbs += [_look(stage, step, 0.3), _keep(step, 0.3)]
    return in_turn(hide(Ghost, seconds=0.2), *verbs)


def _new_row(step: int) -> Verb:
    def bind(stage: Stage, start: State) -> Motion:
        table = start.part(Table)
        return put(Table(box=table.box, rows=(*table.rows, step), scrolled=0, read=0, judged=0, kept=0))(stage, start)

    return bind


def _look(stage: Stage, step: int, pace: float) -> Verb:
    """The rows before make room, the point's numbers come in, and its sum is judged."""
    trace = stage.trace
    colour = stage.theme.of_class(label_of(trace, step))
    return in_turn(
        sample(trace, step),
        _new_row(step),
        put(Ring(closed=0)),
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
    return in_turn(change(Table, 1.6 * pace, easing=ramp, pushed=1), wait(0.4 * pace))


def _land(stage: Stage, step: int, seconds: float) -> Verb:
    """The changes stay in the table until the line has arrived, so that it is never ahead of the plot."""
    return in_turn(update(stage.trace, step, seconds), change(Table, 0.35, easing=ramp, kept=1))


def worked(stage: Stage, step: int) -> Phrase:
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
    return say("sum", terms=terms.replace("·", " × "), total=total)


def judged(stage: Stage, step: int) -> Phrase:
    say, trace = lecturer(stage, "epochs"), stage.trace
    verdict, label = trace.verdict(step), label_of(trace, step)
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
    weights = trace.moment(step).weights
    if trace.has_bias and not any(trace.judge.points[moment.point or 0]):
        return say("at_origin", value=canonical(weights[2]))
    if weights[2] and not has_line(weights):
        return say("only_bias", sign=signed(1 if weights[2] > 0 else -1))
    name = "add" if label_of(trace, step) > 0 else "subtract"
    if trace.settings.learning_rate != 1:
        return say(f"{name}_times", value=trace.settings.learning_rate)
    return say(name if trace.has_bias else f"{name}_no_bias")
