"""The lecture's training: the first steps row by row, then epoch by epoch, to wherever the run ends."""

from collections.abc import Generator, Iterator

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.learning.separability import conflicts
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Ghost, Sides
from perceptron.stage.parts.labels import Counter
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import FEW, Points, Ring
from perceptron.stage.parts.record import Epochs, QuietMarks, RunCounter, RunLine
from perceptron.stage.parts.table import TABLE_HEIGHT, Table
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.ending import reason
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards import descent
from perceptron.storyboards.landing import back_to_best
from perceptron.storyboards.lecturing import close_on, is_rosenblatt, lecturer, snug, tour
from perceptron.storyboards.lesson import close_ring, ground, light_dial, shake_mistakes, small_neuron
from perceptron.storyboards.rows import (
    ROWS_ALONE,
    board_and_plot,
    brisk_rows,
    is_kept_whole,
    judged,
    quiet_rows,
    row_by_row,
    run_camera,
    slow_update,
    table_and_plot,
    worked,
)
from perceptron.trace.model import Trace

_SLOW_UPDATES = 2
# An epoch with more updates than this is swept.
_FEW = 3
# The record has room for so many epochs before it has to shrink.
_EPOCHS = 10
# The plot's width beside the record, in its own heights.
_PLOT_SHAPE = 1.15
_SHORT_RUN = 40
_BY_EYE = 6
# So many updates are played one by one, with the seconds of the first and of the last.
_ONE_BY_ONE, _PACES = 20, (0.9, 0.5)
# Weights count as large from this size on, if they are also so many times any one update.
_LARGE, _MANY_UPDATES = 20, 5


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace = stage.trace
    if trace.is_gradient or any(step.point is None for step in trace.steps):
        yield from descent.shots(stage, budget)
        return
    step, is_tabled = 0, bool(trace.updates) and "table" not in budget.without
    yield from _start(stage, is_tabled=is_tabled)
    if is_tabled:
        for update_step in _slow_updates(trace, budget):
            yield from quiet_rows(stage, step, update_step - 1)
            yield from slow_update(stage, update_step, first=update_step == trace.updates[0])
            step = update_step
        step = yield from _first_epoch(stage, step)
        if is_kept_whole(stage) and budget.detail >= 1 and not step % stage.facts.count:
            step = yield from _tabled_epochs(stage, step)
    if _repeats(trace) and "lift" not in budget.without:
        # The next chapter follows the cycle, and looks for a better line.
        yield from _skip_to_end(stage, step)
        return
    yield from _sweep(stage, step, budget)
    yield from _ending(stage)
    yield from _large_weights(stage)


def _start(stage: Stage, *, is_tabled: bool) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    parts = [*ground(stage, key=False, scaled=True), Sides(), RunLine(), QuietMarks(), *small_neuron(stage)]
    if is_rosenblatt(trace):
        parts.append(Rule(box=stage.places.tally, colour=stage.theme.text, bias=float(trace.has_bias)))
    camera = board_and_plot(stage)[2] if is_tabled else run_camera(stage, snug(stage))
    setting = arrange(*parts, camera=camera, weights=trace.start.weights, place=updated(trace, 0))
    said = [say("from_start" if any(trace.start.weights) else "from_zero", q=trace.start.q)]
    if trace.start.flip:
        yield Shot("training.start", said, shake_mistakes(), setting=setting)
        yield Shot("training.flip-0", say("flip", before=trace.start.q, q=trace.state(0).q), flip_of(trace, 0, 1.6))
        if is_tabled:
            yield Shot("training.table", _order(stage), _open_table(stage))
    elif is_tabled:
        yield Shot("training.start", said + _order(stage), _open_table(stage), setting=setting)
    else:
        yield Shot("training.start", said, shake_mistakes(), setting=setting)


def _slow_updates(trace: Trace, budget: Budget) -> list[int]:
    """The first update, and the second if it comes in the same epoch."""
    first = trace.updates[: _SLOW_UPDATES if budget.detail > 0.6 else 1]
    return [step for step in first if trace.epoch(step) == trace.epoch(first[0])]


def _order(stage: Stage) -> list[Phrase]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    said = [say("in_order" if trace.is_cyclic else "at_random" if trace.settings else "as_recorded")]
    if trace.settings and is_rosenblatt(trace):
        said.append(say("rate", value=trace.settings.learning_rate))
    return said


def _open_table(stage: Stage) -> Verb:
    rule, box, _ = board_and_plot(stage)
    docking = change(Table, 1.6, easing=ramp, docked=1), hide(Neuron, seconds=0.8)
    return in_turn(
        put(Table(box=box, docked=0)),
        change(Neuron, 0, values=0),
        together(
            *docking, after(0.7, change(Rule, 0.9, box=rule)), change(Points, dim=0.3 * (stage.facts.count > FEW))
        ),
    )


def _has_many_epochs(trace: Trace) -> bool:
    return trace.is_cyclic and len(trace.steps) > len(trace.dataset.points)


def _is_counted_by_eye(stage: Stage) -> bool:
    """A few crosses need no counter, and on a wide page the record of epochs takes its room."""
    return stage.layout.name == "wide" and stage.facts.count <= _BY_EYE and _has_many_epochs(stage.trace)


def _raised(stage: Stage, corner: Box) -> Box:
    top = stage.places.tally.top + 10
    return corner._replace(top=top, bottom=top + corner.height)


def _record_and_plot(stage: Stage) -> tuple[Box, Box]:
    """On a wide page the record of epochs stands beside the plot, which then keeps its height."""
    plot, corner = stage.places.plot, stage.places.corner
    if stage.layout.name == "wide" and corner and _has_many_epochs(stage.trace):
        frame = plot._replace(right=plot.left + _PLOT_SHAPE * plot.height)
        top = _raised(stage, corner).bottom + 50 if _is_counted_by_eye(stage) else corner.bottom + 10
        return Box(frame.right + 50, top, corner.right, stage.layout.content.bottom - 24), frame
    box, camera = table_and_plot(stage, TABLE_HEIGHT)
    return box, camera.frame if _has_many_epochs(stage.trace) else snug(stage)


def _watching(stage: Stage) -> Camera:
    """For the run at speed. A few points leave room for all the lines of a short run."""
    trace = stage.trace
    is_short = stage.facts.count <= FEW and len(trace.updates) <= _SHORT_RUN
    lines = [trace.state(step).weights for step in trace.updates if is_short]
    return run_camera(stage, _record_and_plot(stage)[1], *lines)


def _close_table(stage: Stage, *, has_record: bool = True) -> Verb:
    """The weights go back to their dials, and a counter takes over, with a record if there are several epochs."""
    neuron = [Neuron(box=stage.places.corner, values=0)] if stage.places.corner else []
    record = [Epochs(box=_record_and_plot(stage)[0], span=_EPOCHS)] * (has_record and _has_many_epochs(stage.trace))
    back = together(change(Table, 1.2, easing=ramp, docked=0), after(0.7, show(*neuron)), wait(1.2))
    cleared = together(hide(Ring, Ghost, seconds=0.3), change(Points, dim=0), back)
    closing = in_turn(cleared, hide(Table, seconds=0), change(Neuron, 0, values=1))
    counting = after(0.6, show(*record, RunCounter(steps=1)))
    if record and stage.places.corner and _is_counted_by_eye(stage):
        counting = together(change(Neuron, 0.7, box=_raised(stage, stage.places.corner)), after(0.6, show(*record)))
    opening = together(move_camera(_watching(stage), 1), counting)

    def bind(stage: Stage, start: State) -> Motion:
        if start.find(RunCounter) or start.find(Epochs):
            return wait(0)(stage, start)
        return in_turn(together(hide(Rule), closing if start.find(Table) else wait(0)), opening)(stage, start)

    return bind


def _first_epoch(stage: Stage, step: int) -> Generator[Shot, None, int]:
    """To the end of the epoch that is under way. Gives the step that it gets to."""
    say, trace, count = lecturer(stage, "epochs"), stage.trace, stage.facts.count
    end = (trace.epoch(step) or 0) * count
    if not end or end >= len(trace.steps):
        return step
    in_rows = len(within(trace.updates, step, end)) <= _FEW or is_kept_whole(stage)
    if end - step <= ROWS_ALONE:
        yield from row_by_row(stage, step, end)
    elif not within(trace.updates, step, end):
        yield from quiet_rows(stage, step, end)
    else:
        rest = brisk_rows(stage, step, end) if in_rows else in_turn(_close_table(stage), fast_forward(step, end, 3))
        yield Shot("training.rest", say("rest"), rest)
    said = [say("epoch", updates=len(within(trace.updates, end - count, end)))]
    if q := trace.state(end).q:
        said.append(say("settle", q=q))
    look = in_turn(hide(Ring, Ghost, seconds=0.8), shake_mistakes())
    yield Shot("training.epoch", said, look, think=THINK * bool(q))
    return end


def _tabled_epochs(stage: Stage, step: int) -> Generator[Shot, None, int]:
    """A slide for each epoch of a short run, and for one more of a long one. Gives the step that it gets to."""
    say, trace, count = lecturer(stage, "epochs"), stage.trace, stage.facts.count
    last = len(trace.steps) if len(trace.steps) <= _EPOCHS * count else min(step + count, len(trace.steps) - 1)
    while step < last:
        done, step = step, min(step + count, last)
        updates, q = len(within(trace.updates, done, step)), trace.state(step).q
        said = [say("tabled", epoch=trace.epoch(step), updates=updates, q=q)]
        if not q:
            said = [say("landed", updates=len(within(trace.updates, 0, step)))]
        yield Shot(f"training.epoch-{trace.epoch(step)}", said, brisk_rows(stage, done, step), hide(Ring))
    return step


def _played(stage: Stage, done: int, last: int, budget: Budget, *, seen: int = 0) -> Verb:
    """A few updates come one by one, ever faster, each with a ring on its point. More are fast-forwarded."""
    trace = stage.trace
    updates = within(trace.updates, done, last)
    if len(updates) > _ONE_BY_ONE * min(1, budget.detail) or within(trace.flips, done, last):
        return fast_forward(done, last, min(8, 1 + 0.7 * len(updates)) * budget.detail)
    verbs = []
    for order, step in enumerate(updates, seen):
        seconds = float(np.interp(order, (0, 6), _PACES))
        verbs += [sample(trace, step), put(Ring(closed=0.5)), change(Ring, 0.3 * seconds, closed=1)]
        verbs.append(update(trace, step, 0.7 * seconds))
    return in_turn(*verbs, hide(Ring, seconds=0.2), go_to(trace, last))


def _sweep(stage: Stage, step: int, budget: Budget) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    lands = trace.ending == "solved" and last > step
    end = last - 1 if lands else last
    if updates := within(trace.updates, step, end):
        said = [say("sweep")]
        if within(trace.flips, step, end):
            said.append(say("flips"))
        elif any(trace.state(one).q > trace.state(one - 1).q for one in updates[:_SHORT_RUN]):
            said.append(say("rises"))
        # The record is explained once it has something in it.
        seen = len(updates) // 4 if _has_many_epochs(trace) and len(updates) <= _ONE_BY_ONE else 0
        middle = updates[seen - 1] if seen else end
        later = [said.pop()] if seen and len(said) > 1 else []
        yield Shot("training.sweep", said, _close_table(stage), _played(stage, step, middle, budget))
        if _has_many_epochs(trace):
            rest = _played(stage, middle, end, budget, seen=seen) if seen else shake_mistakes()
            yield Shot("training.record", [say("record"), *later], rest)
    elif _has_many_epochs(trace):
        yield Shot("training.record", say("record"), _close_table(stage))
    if lands:
        yield from _last_update(stage, last)


def _last_update(stage: Stage, last: int) -> Iterator[Shot]:
    """Close on the last mistake while it is mended, and then back to see every point."""
    say, trace = lecturer(stage, "epochs"), stage.trace
    frame, before, final = _record_and_plot(stage)[1], trace.state(last - 1).weights, trace.state(last).weights
    whole = run_camera(stage, frame, final)
    close = close_on(stage, run_camera(stage, frame, before, final), trace.steps[-1].point or 0)
    look = in_turn(sample(trace, last), together(move_camera(close, 1.4), close_ring(1.4)))
    said = [say("last", step=last)]
    if is_rosenblatt(trace) and (stage.deck or len(trace.updates) <= _FEW + _SLOW_UPDATES):
        said += [worked(stage, last), judged(stage, last)]
    yield Shot("training.last", said, _close_table(stage), look)
    moved = in_turn(put(Ghost(weights=before)), update(trace, last, 2), flip_of(trace, last))
    back = together(hide(Ring, Ghost, seconds=1.2), move_camera(whole, 1.2), wait(1.2))
    yield Shot("training.mended", say("mended"), moved)
    yield Shot("training.landed", say("landed", updates=len(trace.updates)), back)


def _repeats(trace: Trace) -> bool:
    """Do two early epochs of a long run begin with the same weights?"""
    count = len(trace.dataset.points)
    if not trace.is_cyclic or not is_rosenblatt(trace) or trace.flips or len(trace.steps) <= _EPOCHS * count:
        return False
    starts = [trace.state(epoch * count).weights for epoch in range(_EPOCHS // 2)]
    return len(set(starts)) < len(starts)


def _skip_to_end(stage: Stage, step: int) -> Iterator[Shot]:
    """It cuts from one whole step to another: a blend across a cycle would show weights that the run never had."""
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    stops = np.geomspace(step + 1, last, 6).round().astype(int).tolist()
    cuts = [in_turn(wait(0.4), go_to(trace, stop)) for stop in stops]
    yield Shot("training.run-on", say("run_on"), _close_table(stage, has_record=False), *cuts)
    said = [say("stopped", steps=last, q=trace.state(last).q)]
    if not any(trace.state(last).weights) and trace.zero == "mistake":
        said.append(say("all_sums_zero"))
    yield Shot("training.end", said, shake_mistakes(), shake_mistakes())


def _ending(stage: Stage) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    tidy = in_turn(_close_table(stage), go_to(trace, last))
    if trace.ending == "solved":
        said = [
            say("clean" if _has_many_epochs(trace) else "clean_pass"),
            say("converged" if is_rosenblatt(trace) else "done"),
        ]
        yield Shot("training.end", said, tidy, change(Counter, 0.3, steps=0), tour(stage))
        return
    q = trace.state(last).q
    said = [say("stopped" if trace.settings else "recorded", steps=last, q=q)]
    # That no line can do it is for the next chapter to show.
    why = []
    if (stage.facts.separable or conflicts(trace.dataset)) and (phrase := reason(stage.facts)):
        why.append(phrase)
    if (best := trace.result.step) == last:
        yield Shot("training.end", said + why, tidy, shake_mistakes())
    else:
        yield Shot("training.end", said, tidy, shake_mistakes())
        leave = in_turn(hide(Epochs), move_camera(run_camera(stage, snug(stage), stage.facts.result), 1))
        kept = [say("best", step=best, q=trace.result.q), *why]
        yield Shot("training.best", kept, leave, back_to_best(stage), shake_mistakes())


def _large_weights(stage: Stage) -> Iterator[Shot]:
    """Where the weights have grown far past the inputs, a class will ask why."""
    trace = stage.trace
    if not trace.settings or not is_rosenblatt(trace) or any(trace.start.weights):
        return
    largest = float(max(weight.copy_abs() for weight in stage.facts.result))
    push = float(trace.settings.learning_rate) * float(np.abs(np.array(trace.judge.points, float)).max())
    if largest >= max(_LARGE, _MANY_UPDATES * push):
        said = lecturer(stage, "epochs")("large", updates=len(within(trace.updates, 0, trace.result.step)))
        lights = [light_dial(index, 0.7) for index in (*range(2 + trace.has_bias), None)]
        yield Shot("training.large", said, *lights)
