"""The lecture's training: the first steps row by row, then epoch by epoch, to wherever the run ends."""

from collections.abc import Generator, Iterator

from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.labels import Counter
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Ring
from perceptron.stage.parts.table import Epochs, Table
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.ending import reason
from perceptron.story.stops import within
from perceptron.storyboards import descent
from perceptron.storyboards.landing import back_to_best
from perceptron.storyboards.lecturing import is_rosenblatt, lecturer, tour
from perceptron.storyboards.lesson import close_ring, ground, shake_mistakes, small_neuron
from perceptron.storyboards.rows import brisk_rows, right_row, slow_update, table_and_plot
from perceptron.trace.model import Trace

_SLOW_UPDATES = 2
# An epoch with more updates than this is swept, and one with no more points is worked a second time.
_FEW = 5
# The record has room for so many epochs beside the table, and then in its place, before it has to shrink.
_FIRST_EPOCHS, _LATER_EPOCHS = 3, 10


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
        step = yield from _first_epochs(stage, slow[-1], budget)
    yield from _sweep(stage, step, budget)
    yield from _ending(stage)


def _start(stage: Stage) -> Iterator[Shot]:
    say, trace = lecturer(stage, "epochs"), stage.trace
    heading: Part = Counter()
    if is_rosenblatt(trace):
        heading = Rule(box=stage.places.tally, colour=stage.theme.text, bias=float(trace.has_bias))
    parts = [*ground(stage), Sides(), Boundary(), Marks(), *small_neuron(stage), heading]
    setting = arrange(*parts, camera=stage.home, weights=trace.start.weights, place=updated(trace, 0))
    said = [say("perceptron" if is_rosenblatt(trace) else "neuron")]
    said.append(say("from_start" if any(trace.start.weights) else "from_zero", q=trace.start.q))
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
    step, has_passed = 0, False
    for next_update in updates:
        verdict = trace.verdict(step + 1)
        if step + 1 < next_update and not has_passed and verdict and verdict.right:
            step, has_passed = step + 1, True
            yield right_row(stage, step)
        if step + 1 < next_update:
            quiet = say("quiet", steps=next_update - 1 - step)
            yield Shot(f"training.quiet-{step + 1}", quiet, brisk_rows(stage, step, next_update - 1))
        yield from slow_update(stage, next_update, first=next_update == updates[0])
        step = next_update


def _open_table(stage: Stage) -> Verb:
    box, camera = table_and_plot(stage)
    record = []
    if stage.trace.is_cyclic and stage.places.corner:
        corner = stage.places.corner.inset(10, 16)
        record.append(Epochs(box=corner._replace(bottom=min(corner.bottom, corner.top + 260)), span=_FIRST_EPOCHS))
    return in_turn(
        move_camera(camera, 1),
        put(Table(box=box, docked=0)),
        change(Neuron, 0, values=0),
        together(change(Table, 1.6, easing=ramp, docked=1), hide(Neuron, seconds=0.8), after(1, show(*record))),
    )


def _has_many_epochs(trace: Trace) -> bool:
    return trace.is_cyclic and trace.passes(len(trace.steps)) > _FIRST_EPOCHS


def _close_table(stage: Stage) -> Verb:
    """The weights go back to their dials, and a long record of epochs takes the table's place."""
    trace, box = stage.trace, table_and_plot(stage)[0]
    neuron = [Neuron(box=stage.places.corner, values=0)] if stage.places.corner else []
    record, camera = hide(Epochs), stage.home
    if _has_many_epochs(trace):
        record = show(Epochs(box=box, span=_LATER_EPOCHS), seconds=1.2)
        camera = table_and_plot(stage)[1]
    back = together(change(Table, 1.5, easing=ramp, docked=0), after(0.3, record), after(0.9, show(*neuron)))
    closing = in_turn(
        together(hide(Ring, Ghost, Rule, seconds=0.3), back, wait(1.5)),
        hide(Table, seconds=0),
        change(Neuron, 0, values=1),
        together(show(Counter(steps=1)), move_camera(camera, 0.8)),
    )
    never_opened = in_turn(hide(Rule), together(show(Counter(steps=1)), move_camera(camera, 0.8)), record)
    return lambda stage, start: (closing if start.find(Table) else never_opened)(stage, start)


def _first_epochs(stage: Stage, step: int, budget: Budget) -> Generator[Shot, None, int]:
    """To the end of the epoch that is under way, and of one more if it is short. Gives the step that it gets to."""
    say, trace, count = lecturer(stage, "epochs"), stage.trace, stage.facts.count
    end = (trace.epoch(step) or 0) * count
    if not end or end >= len(trace.steps):
        return step
    in_rows = len(within(trace.updates, step, end)) <= _FEW
    if end > step:
        rest = brisk_rows(stage, step, end) if in_rows else in_turn(_close_table(stage), fast_forward(step, end, 4))
        yield Shot("training.rest", say("rest"), rest)
    said = [say("epoch", updates=len(within(trace.updates, end - count, end)))]
    if q := trace.state(end).q:
        said.append(say("settle", q=q))
    yield Shot("training.epoch", said, hide(Ring, Ghost), shake_mistakes(), think=THINK * bool(q))
    if count > _FEW or end + count >= len(trace.steps) or budget.detail < 0.8:
        return end
    yield Shot("training.again", say("again"), brisk_rows(stage, end, end + count))
    return end + count


def _sweep(stage: Stage, step: int, budget: Budget) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    lands = trace.ending == "solved" and last > step
    end = last - 1 if lands else last
    if updates := within(trace.updates, step, end):
        seconds = min(9, 1 + 0.7 * len(updates)) * budget.detail
        said = [say("sweep_epochs" if _has_many_epochs(trace) else "sweep")]
        if within(trace.flips, step, end):
            said.append(say("flips"))
        yield Shot("training.sweep", said, _close_table(stage), fast_forward(step, end, seconds))
    if lands:
        look = in_turn(sample(trace, last), close_ring(1), shake_mistakes())
        yield Shot("training.last", say("last", step=last), _close_table(stage), look)
        landed = say("landed", updates=len(trace.updates))
        yield Shot("training.landed", landed, update(trace, last, 2.2), flip_of(trace, last), hide(Ring))


def _ending(stage: Stage) -> Iterator[Shot]:
    say, trace, last = lecturer(stage, "epochs"), stage.trace, len(stage.trace.steps)
    tidy = in_turn(_close_table(stage), go_to(trace, last))
    if trace.ending == "solved":
        said = [say("clean"), say("converged" if is_rosenblatt(trace) else "done")]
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
        leave = in_turn(hide(Epochs), move_camera(stage.home, 1))
        kept = [say("best", step=best, q=trace.result.q), *why]
        yield Shot("training.best", kept, leave, back_to_best(stage), shake_mistakes())
