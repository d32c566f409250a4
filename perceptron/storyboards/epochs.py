"""The lecture's training: the first steps row by row, then epoch by epoch, to wherever the run ends."""

from collections.abc import Generator, Iterator

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp
from perceptron.learning.separability import conflicts
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import FEW, Points, Ring
from perceptron.stage.parts.record import Epochs, HeldCounter, HeldMarks
from perceptron.stage.parts.table import Table
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.ending import reason
from perceptron.story.stops import within
from perceptron.storyboards import descent
from perceptron.storyboards.landing import back_to_best
from perceptron.storyboards.lecturing import is_rosenblatt, lecturer, tour, trained_ground
from perceptron.storyboards.lesson import close_ring, shake_mistakes, small_neuron
from perceptron.storyboards.rows import (
    ROWS_ALONE,
    brisk_rows,
    quiet_rows,
    row_by_row,
    run_camera,
    slow_update,
    table_and_plot,
)
from perceptron.trace.model import Trace

_SLOW_UPDATES = 2
# An epoch with more updates than this is swept.
_FEW = 3
# The record has room for so many epochs before it has to shrink.
_EPOCHS = 10
# The plot's width beside the record, in its own heights.
_PLOT_SHAPE = 1.15
_PUSH_IN = 1.5
_SHORT_RUN = 40


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    trace = stage.trace
    if trace.is_gradient or any(step.point is None for step in trace.steps):
        yield from descent.shots(stage, budget)
        return
    yield from _start(stage)
    step = 0
    if trace.updates and "table" not in budget.without:
        slow = _slow_updates(trace, budget)
        yield from _slowly(stage, slow)
        step = yield from _first_epoch(stage, slow[-1])
    if cycle := _cycle(trace):
        yield from _repeats(stage, step, *cycle)
    else:
        yield from _sweep(stage, step, budget)
    yield from _ending(stage)


def _start(stage: Stage) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    parts = [*trained_ground(stage), Sides(), Boundary(), HeldMarks(), *small_neuron(stage)]
    if is_rosenblatt(trace):
        parts.append(Rule(box=stage.places.tally, colour=stage.theme.text, bias=float(trace.has_bias)))
    camera = run_camera(stage, stage.places.plot)
    setting = arrange(*parts, camera=camera, weights=trace.start.weights, place=updated(trace, 0))
    said = say("from_start" if any(trace.start.weights) else "from_zero", q=trace.start.q)
    yield Shot("training.start", said, shake_mistakes(), setting=setting)
    if trace.start.flip:
        yield Shot("training.flip-0", say("flip", before=trace.start.q, q=trace.state(0).q), flip_of(trace, 0, 1.6))


def _slow_updates(trace: Trace, budget: Budget) -> list[int]:
    """The first update, and the second if it comes in the same epoch."""
    first = trace.updates[: _SLOW_UPDATES if budget.detail > 0.6 else 1]
    return [step for step in first if trace.epoch(step) == trace.epoch(first[0])]


def _slowly(stage: Stage, updates: list[int]) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    said = [say("in_order" if trace.is_cyclic else "at_random" if trace.settings else "as_recorded")]
    if trace.settings and is_rosenblatt(trace):
        said.append(say("rate", value=trace.settings.learning_rate))
    if trace.scaling:
        said.append(say("scaled"))
    yield Shot("training.table", said, _open_table(stage))
    step = 0
    for next_update in updates:
        yield from quiet_rows(stage, step, next_update - 1)
        yield from slow_update(stage, next_update, first=next_update == updates[0])
        step = next_update


def _open_table(stage: Stage) -> Verb:
    box, camera = table_and_plot(stage)
    return in_turn(
        together(move_camera(camera, 1), change(Points, dim=0.6 * (stage.facts.count > FEW))),
        put(Table(box=box, docked=0)),
        change(Neuron, 0, values=0),
        together(change(Table, 1.6, easing=ramp, docked=1), hide(Neuron, seconds=0.8)),
    )


def _has_many_epochs(trace: Trace) -> bool:
    return trace.is_cyclic and len(trace.steps) > len(trace.dataset.points)


def _record_and_plot(stage: Stage) -> tuple[Box, Box]:
    """On a wide page the record of epochs stands beside the plot, which then keeps its height."""
    plot, corner = stage.places.plot, stage.places.corner
    if stage.layout.name == "wide" and corner and _has_many_epochs(stage.trace):
        frame = plot._replace(right=plot.left + _PLOT_SHAPE * plot.height)
        return Box(frame.right + 30, corner.bottom + 4, corner.right, stage.layout.content.bottom - 8), frame
    box, camera = table_and_plot(stage)
    return box, camera.frame if _has_many_epochs(stage.trace) else plot


def _watching(stage: Stage) -> Camera:
    """For the run at speed. A few points leave room for all the lines of a short run."""
    trace = stage.trace
    is_short = stage.facts.count <= FEW and len(trace.updates) <= _SHORT_RUN
    lines = [trace.state(step).weights for step in trace.updates if is_short]
    return run_camera(stage, _record_and_plot(stage)[1], *lines)


def _close_table(stage: Stage) -> Verb:
    """The weights go back to their dials, and a counter takes over, with a record if there are several epochs."""
    neuron = [Neuron(box=stage.places.corner, values=0)] if stage.places.corner else []
    record = [Epochs(box=_record_and_plot(stage)[0], span=_EPOCHS)] if _has_many_epochs(stage.trace) else []
    back = together(change(Table, 1.2, easing=ramp, docked=0), after(0.7, show(*neuron)), wait(1.2))
    cleared = together(hide(Ring, Ghost, seconds=0.3), change(Points, dim=0), back)
    closing = in_turn(cleared, hide(Table, seconds=0), change(Neuron, 0, values=1))
    opening = together(move_camera(_watching(stage), 1), after(0.6, show(*record, HeldCounter(steps=1))))

    def bind(stage: Stage, start: State) -> Motion:
        if start.find(HeldCounter):
            return wait(0)(stage, start)
        return in_turn(together(hide(Rule), closing if start.find(Table) else wait(0)), opening)(stage, start)

    return bind


def _first_epoch(stage: Stage, step: int) -> Generator[Shot, None, int]:
    """To the end of the epoch that is under way. Gives the step that it gets to."""
    say, trace, count = lecturer(stage, "epochs"), stage.trace, stage.facts.count
    end = (trace.epoch(step) or 0) * count
    if not end or end >= len(trace.steps):
        return step
    in_rows = len(within(trace.updates, step, end)) <= _FEW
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
    yield Shot("training.epoch", said, _close_table(stage), shake_mistakes(), think=THINK * bool(q))
    return end


def _sweep(stage: Stage, step: int, budget: Budget) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    lands = trace.ending == "solved" and last > step
    end = last - 1 if lands else last
    if updates := within(trace.updates, step, end):
        seconds = min(5, 1 + 0.7 * len(updates)) * budget.detail
        said = [say("sweep_epochs" if _has_many_epochs(trace) else "sweep")]
        if within(trace.flips, step, end):
            said.append(say("flips"))
        yield Shot("training.sweep", said, _close_table(stage), fast_forward(step, end, seconds))
    if lands:
        yield from _last_update(stage, last)


def _last_update(stage: Stage, last: int) -> Iterator[Shot]:
    """Close on the last mistake while it is mended, and then back to see every point."""
    say, trace = lecturer(stage, "epochs"), stage.trace
    frame, before, final = _record_and_plot(stage)[1], trace.state(last - 1).weights, trace.state(last).weights
    close, whole = run_camera(stage, frame, before, final), run_camera(stage, frame, final)
    # Any closer, and a few points would leave hardly one in sight.
    if stage.facts.count > FEW and not stage.facts.view.fixed:
        close = whole.pushed_in(between(whole.centre, stage.spot_of(trace.steps[-1].point or 0), 0.6), _PUSH_IN)
    look = in_turn(sample(trace, last), together(move_camera(close, 1.4), close_ring(1.4)), shake_mistakes(1))
    yield Shot("training.last", say("last", step=last), _close_table(stage), look)
    moved = in_turn(put(Ghost(weights=before)), update(trace, last, 2), flip_of(trace, last))
    yield Shot("training.mended", say("mended"), moved)
    back = together(hide(Ring, Ghost, seconds=1.4), move_camera(whole, 1.6), wait(1.6))
    yield Shot("training.landed", say("landed", updates=len(trace.updates)), back)


def _cycle(trace: Trace) -> tuple[int, int] | None:
    """Two early epochs that begin with the same weights, in a run that must then repeat itself."""
    if trace.ending == "solved" or not trace.is_cyclic or not is_rosenblatt(trace) or trace.flips:
        return None
    count = len(trace.dataset.points)
    if len(trace.steps) <= _EPOCHS * count:
        return None
    starts = [trace.state(epoch * count).weights for epoch in range(_EPOCHS // 2)]
    for later, weights in enumerate(starts):
        if (earlier := starts.index(weights)) < later:
            return earlier + 1, later + 1
    return None


def _cycle_shown(trace: Trace) -> int:
    """The step by which the record holds the cycle at least twice."""
    earlier, later = _cycle(trace) or (0, 0)
    return max(4, 2 * later - earlier - 1) * len(trace.dataset.points)


def _repeats(stage: Stage, step: int, earlier: int, later: int) -> Iterator[Shot]:
    say, end = lecturer(stage, "epochs"), _cycle_shown(stage.trace)
    yield Shot("training.sweep", say("sweep_epochs"), _close_table(stage), fast_forward(step, end, 3))
    said = say("repeats", earlier=earlier, later=later)
    yield Shot("training.repeats", said, fast_forward(end, end + stage.facts.count, 2.5))


def _ending(stage: Stage) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    tidy = in_turn(_close_table(stage), go_to(trace, last))
    if trace.ending == "solved":
        said = [
            say("clean" if _has_many_epochs(trace) else "clean_pass"),
            say("converged" if is_rosenblatt(trace) else "done"),
        ]
        yield Shot("training.end", said, tidy, tour(stage))
        return
    q = trace.state(last).q
    said = [say("stopped" if trace.settings else "recorded", steps=last, q=q)]
    # That no line can do it is for the next chapter to show.
    why = []
    if (stage.facts.separable or conflicts(trace.dataset)) and (phrase := reason(stage.facts)):
        why.append(phrase)
    if _cycle(trace):
        # The record would only fill with the same columns.
        leave = together(hide(Epochs), move_camera(run_camera(stage, stage.places.plot), 1))
        tidy = in_turn(leave, fast_forward(_cycle_shown(trace) + stage.facts.count, last, 1.5))
    if (best := trace.result.step) == last:
        yield Shot("training.end", said + why, tidy, shake_mistakes())
    else:
        yield Shot("training.end", said, tidy, shake_mistakes())
        leave = in_turn(hide(Epochs), move_camera(run_camera(stage, stage.places.plot), 1))
        kept = [say("best", step=best, q=trace.result.q), *why]
        yield Shot("training.best", kept, leave, back_to_best(stage), shake_mistakes())
