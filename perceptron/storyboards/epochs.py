"""The lecture's training: the first steps row by row, then epoch by epoch, to wherever the run ends."""

from collections.abc import Generator, Iterator

import numpy as np

from perceptron.learning.separability import conflicts
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Ghost, Sides
from perceptron.stage.parts.labels import Counter
from perceptron.stage.parts.points import Ring
from perceptron.stage.parts.record import Epochs, QuietMarks, RunLine
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, change, hide, in_turn, move_camera, put, together, wait
from perceptron.story.ending import reason
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards import descent
from perceptron.storyboards.epoch_views import (
    EPOCHS,
    SHORT_RUN,
    close_table,
    has_many_epochs,
    open_table,
    record_and_plot,
)
from perceptron.storyboards.landing import back_to_best
from perceptron.storyboards.lecturing import close_on_any, is_rosenblatt, lecturer, snug, tour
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
    worked,
)
from perceptron.trace.model import Trace

_SLOW_UPDATES = 2
# An epoch with more updates than this is swept.
_FEW = 3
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
            yield Shot("training.table", _order(stage), open_table(stage))
    elif is_tabled:
        yield Shot("training.start", said + _order(stage), open_table(stage), setting=setting)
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
        rest = brisk_rows(stage, step, end) if in_rows else in_turn(close_table(stage), fast_forward(step, end, 3))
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
    last = len(trace.steps) if len(trace.steps) <= EPOCHS * count else min(step + count, len(trace.steps) - 1)
    while step < last:
        done, step = step, min(step + count, last)
        updates, q = len(within(trace.updates, done, step)), trace.state(step).q
        said = [say("tabled", epoch=trace.epoch(step), updates=updates, q=q)]
        if not q:
            said = [say("landed", updates=len(within(trace.updates, 0, step)))]
        yield Shot(f"training.epoch-{trace.epoch(step)}", said, brisk_rows(stage, done, step), hide(Ring))
    return step


def _played(stage: Stage, done: int, last: int, budget: Budget) -> Verb:
    """A few updates come one by one, ever faster, each with a ring on its point. More are fast-forwarded."""
    trace = stage.trace
    updates = within(trace.updates, done, last)
    if len(updates) > _ONE_BY_ONE * min(1, budget.detail) or within(trace.flips, done, last):
        return fast_forward(done, last, min(8, 1 + 0.7 * len(updates)) * budget.detail)
    verbs = []
    for order, step in enumerate(updates):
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
        elif any(trace.state(one).q > trace.state(one - 1).q for one in updates[:SHORT_RUN]):
            said.append(say("rises"))
        # The record is explained at rest, once it has something in it.
        if has_many_epochs(trace) and step:
            yield Shot("training.record", say("record"), close_table(stage))
        yield Shot("training.sweep", said, close_table(stage), _played(stage, step, end, budget))
    if has_many_epochs(trace) and not (updates and step):
        yield Shot("training.record", say("record"), close_table(stage))
    if lands:
        yield from _last_update(stage, last)


def _last_update(stage: Stage, last: int) -> Iterator[Shot]:
    """Close on the last mistake while it is mended, and then back to see every point."""
    say, trace = lecturer(stage, "epochs"), stage.trace
    frame, before, final = record_and_plot(stage)[1], trace.state(last - 1).weights, trace.state(last).weights
    whole = run_camera(stage, frame, final)
    close = close_on_any(stage, run_camera(stage, frame, before, final), trace.steps[-1].point or 0)
    look = in_turn(sample(trace, last), together(move_camera(close, 1.4), close_ring(1.4)))
    said = [say("last", step=last)]
    if is_rosenblatt(trace) and (stage.deck or len(trace.updates) <= _FEW + _SLOW_UPDATES):
        said += [worked(stage, last), judged(stage, last)]
    elif (verdict := trace.verdict(last)) and verdict.on_line and not verdict.right:
        said = [say("last_on_line")]
    yield Shot("training.last", said, close_table(stage), look)
    moved = in_turn(put(Ghost(weights=before)), update(trace, last, 1.6), flip_of(trace, last))
    back = together(hide(Ring, Ghost, seconds=1.2), move_camera(whole, 1.2), wait(1.2))
    yield Shot("training.mended", say("mended"), moved)
    yield Shot("training.landed", say("landed", updates=len(trace.updates)), back)


def _repeats(trace: Trace) -> bool:
    """Do two early epochs of a long run begin with the same weights?"""
    count = len(trace.dataset.points)
    if not trace.is_cyclic or not is_rosenblatt(trace) or trace.flips or len(trace.steps) <= EPOCHS * count:
        return False
    starts = [trace.state(epoch * count).weights for epoch in range(EPOCHS // 2)]
    return len(set(starts)) < len(starts)


def _skip_to_end(stage: Stage, step: int) -> Iterator[Shot]:
    """It cuts from one whole step to another: a blend across a cycle would show weights that the run never had."""
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    count = stage.facts.count
    if (
        count <= _FEW + _SLOW_UPDATES
        and step >= count
        and trace.state(step).weights == trace.state(step - count).weights
    ):
        lap = _played(stage, step, step + count, Budget())
        yield Shot("training.again", say("again"), close_table(stage), lap)
        step += count
    stops = np.geomspace(step + 1, last, 6).round().astype(int).tolist()
    cuts = [in_turn(wait(0.4), go_to(trace, stop)) for stop in stops]
    yield Shot("training.run-on", say("run_on"), close_table(stage), *cuts)
    said = [say("stopped", steps=last, q=trace.state(last).q)]
    if not any(trace.state(last).weights) and trace.zero == "mistake":
        said.append(say("all_sums_zero"))
    yield Shot("training.end", said, shake_mistakes())


def _ending(stage: Stage) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    tidy = in_turn(close_table(stage), go_to(trace, last))
    if trace.ending == "solved":
        said = [
            say("clean" if has_many_epochs(trace) else "clean_pass"),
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
