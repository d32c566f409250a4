"""The lecture's training: the first steps row by row, then epoch by epoch, to wherever the run ends."""

from collections.abc import Generator, Iterator

from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.labels import Counter
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Ring
from perceptron.stage.parts.record import Epochs, HeldMarks
from perceptron.stage.parts.table import Table
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.ending import reason
from perceptron.story.stops import within
from perceptron.storyboards import descent
from perceptron.storyboards.landing import back_to_best
from perceptron.storyboards.lecturing import is_rosenblatt, lecturer, tour
from perceptron.storyboards.lesson import close_ring, ground, shake_mistakes, small_neuron
from perceptron.storyboards.rows import IDLE, brisk_rows, run_camera, slow_update, table_and_plot
from perceptron.trace.model import Trace

_SLOW_UPDATES = 2
# An epoch with more updates than this is swept.
_FEW = 3
# The record has room for so many epochs before it has to shrink.
_EPOCHS = 10
# So few fit beside the plot, which then keeps its height.
_EPOCHS_ASIDE = 4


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
    yield from _sweep(stage, step, budget)
    yield from _ending(stage)


def _start(stage: Stage) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    parts = [*ground(stage, key=False), Sides(), Boundary(), HeldMarks(), *small_neuron(stage)]
    if is_rosenblatt(trace):
        parts.append(Rule(box=stage.places.tally, colour=stage.theme.text, bias=float(trace.has_bias), opacity=IDLE))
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
    if trace.scaling:
        said.append(say("scaled"))
    yield Shot("training.table", said, _open_table(stage))
    step = 0
    for next_update in updates:
        if step + 1 < next_update:
            quiet = say("quiet", steps=next_update - 1 - step)
            yield Shot(f"training.quiet-{step + 1}", quiet, brisk_rows(stage, step, next_update - 1))
        yield from slow_update(stage, next_update, first=next_update == updates[0])
        step = next_update


def _open_table(stage: Stage) -> Verb:
    box, camera = table_and_plot(stage)
    return in_turn(
        move_camera(camera, 1),
        put(Table(box=box, docked=0)),
        change(Neuron, 0, values=0),
        together(change(Table, 1.6, easing=ramp, docked=1), hide(Neuron, seconds=0.8)),
    )


def _has_many_epochs(trace: Trace) -> bool:
    return trace.is_cyclic and len(trace.steps) > len(trace.dataset.points)


def _close_table(stage: Stage) -> Verb:
    """The weights go back to their dials, and the record of epochs, or else a counter, takes over."""
    trace, (box, camera) = stage.trace, table_and_plot(stage)
    neuron = [Neuron(box=stage.places.corner, values=0)] if stage.places.corner else []
    record: Part = Epochs(box=box, span=_EPOCHS)
    if not _has_many_epochs(trace):
        record, camera = Counter(steps=1), run_camera(stage, stage.places.plot)
    elif (
        (aside := stage.places.key)
        and aside.height > 100
        and len(trace.steps) <= (_EPOCHS_ASIDE - 1) * stage.facts.count
    ):
        record, camera = (
            Epochs(box=aside, span=_EPOCHS_ASIDE),
            run_camera(stage, stage.places.plot),
        )
    back = together(change(Table, 1.2, easing=ramp, docked=0), after(0.7, show(*neuron)), wait(1.2))
    closing = in_turn(
        together(hide(Ring, Ghost, seconds=0.3), back), hide(Table, seconds=0), change(Neuron, 0, values=1)
    )
    opening = together(show(record), move_camera(camera, 0.8), wait(0.8))

    def bind(stage: Stage, start: State) -> Motion:
        if start.find(type(record)):
            return wait(0)(stage, start)
        return in_turn(together(hide(Rule), closing if start.find(Table) else wait(0)), opening)(stage, start)

    return bind


def _count(stage: Stage, *, shown: bool = True) -> Verb:
    """Beside a record of epochs, Q is there only while the line rests. A run with no record has it throughout."""
    if not _has_many_epochs(stage.trace):
        return wait(0)
    return show(Counter()) if shown else hide(Counter)


def _first_epoch(stage: Stage, step: int) -> Generator[Shot, None, int]:
    """To the end of the epoch that is under way. Gives the step that it gets to."""
    say, trace, count = lecturer(stage, "epochs"), stage.trace, stage.facts.count
    end = (trace.epoch(step) or 0) * count
    if not end or end >= len(trace.steps):
        return step
    in_rows = len(within(trace.updates, step, end)) <= _FEW
    if end > step:
        rest = brisk_rows(stage, step, end) if in_rows else in_turn(_close_table(stage), fast_forward(step, end, 3))
        yield Shot("training.rest", say("rest"), rest)
    said = [say("epoch", updates=len(within(trace.updates, end - count, end)))]
    if q := trace.state(end).q:
        said.append(say("settle", q=q))
    yield Shot("training.epoch", said, _close_table(stage), _count(stage), shake_mistakes(), think=THINK * bool(q))
    return end


def _sweep(stage: Stage, step: int, budget: Budget) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    lands = trace.ending == "solved" and last > step
    end = last - 1 if lands else last
    if updates := within(trace.updates, step, end):
        seconds = min(7, 1 + 0.7 * len(updates)) * budget.detail
        said = [say("sweep_epochs" if _has_many_epochs(trace) else "sweep")]
        if within(trace.flips, step, end):
            said.append(say("flips"))
        ready = together(_close_table(stage), _count(stage, shown=False))
        yield Shot("training.sweep", said, ready, fast_forward(step, end, seconds))
    if lands:
        look = in_turn(sample(trace, last), together(_count(stage), close_ring(1)), shake_mistakes())
        yield Shot("training.last", say("last", step=last), _close_table(stage), look)
        landed = say("landed", updates=len(trace.updates))
        moved = in_turn(update(trace, last, 2), flip_of(trace, last))
        yield Shot("training.landed", landed, _count(stage, shown=False), moved, together(hide(Ring), _count(stage)))


def _ending(stage: Stage) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    tidy = in_turn(_close_table(stage), go_to(trace, last), _count(stage))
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
    why = [phrase for phrase in [reason(stage.facts)] if phrase and phrase.key != "ending.inseparable"]
    if (best := trace.result.step) == last:
        yield Shot("training.end", said + why, tidy, shake_mistakes())
    else:
        yield Shot("training.end", said, tidy, shake_mistakes())
        leave = in_turn(hide(Epochs), move_camera(run_camera(stage, stage.places.plot), 1))
        kept = [say("best", step=best, q=trace.result.q), *why]
        yield Shot("training.best", kept, leave, back_to_best(stage), shake_mistakes())
