"""How the lecture's training is laid out: first as a table, and then as a record of epochs."""

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Ghost
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points, Ring
from perceptron.stage.parts.record import Epochs, RunCounter
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.table import TABLE_HEIGHT, Table
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.storyboards.lecturing import snug
from perceptron.storyboards.rows import (
    PLOT_SHAPE,
    board_and_plot,
    has_slim_table,
    run_camera,
    table_and_plot,
)
from perceptron.trace.model import Trace

# The record has room for so many epochs before it has to shrink.
EPOCHS = 10
SHORT_RUN = 40
_BY_EYE = 6


def open_table(stage: Stage) -> Verb:
    rule, box, _ = board_and_plot(stage)
    docking = [change(Table, 1.6, easing=ramp, docked=1), hide(Neuron, seconds=0.8)]
    if has_slim_table(stage) and _is_counted_by_eye(stage):
        # Its first column fills as the rows are worked.
        docking.append(after(1.1, show(Epochs(box=record_and_plot(stage)[0], span=EPOCHS))))
    return in_turn(
        put(Table(box=box, docked=0)),
        change(Neuron, 0, values=0),
        together(
            *docking, after(0.7, change(Rule, 0.9, box=rule)), change(Points, dim=0.3 * (stage.facts.count > FEW))
        ),
    )


def has_many_epochs(trace: Trace) -> bool:
    return trace.is_cyclic and len(trace.steps) > len(trace.dataset.points)


def _is_counted_by_eye(stage: Stage) -> bool:
    """A few crosses need no counter, and on a wide page the record of epochs takes its room."""
    return stage.layout.name == "wide" and stage.facts.count <= _BY_EYE and has_many_epochs(stage.trace)


def _raised(stage: Stage, corner: Box) -> Box:
    top = stage.places.tally.top + 10
    return corner._replace(top=top, bottom=top + corner.height)


def record_and_plot(stage: Stage) -> tuple[Box, Box]:
    """On a wide page the record of epochs stands beside the plot, which then keeps its height."""
    plot, corner = stage.places.plot, stage.places.corner
    if stage.layout.name == "wide" and corner and has_many_epochs(stage.trace):
        frame = plot._replace(right=plot.left + PLOT_SHAPE * plot.height)
        top = _raised(stage, corner).bottom + 76 if _is_counted_by_eye(stage) else corner.bottom + 10
        return Box(frame.right + 50, top, corner.right, stage.layout.content.bottom - 24), frame
    box, camera = table_and_plot(stage, TABLE_HEIGHT)
    return box, camera.frame if has_many_epochs(stage.trace) else snug(stage)


def _watching(stage: Stage) -> Camera:
    """For the run at speed. A few points leave room for all the lines of a short run."""
    trace = stage.trace
    is_short = stage.facts.count <= FEW and len(trace.updates) <= SHORT_RUN
    lines = [trace.state(step).weights for step in trace.updates if is_short]
    return run_camera(stage, record_and_plot(stage)[1], *lines)


def close_table(stage: Stage) -> Verb:
    """The weights go back to their dials, and a counter takes over, with a record if there are several epochs."""
    neuron = [Neuron(box=stage.places.corner, values=0)] if stage.places.corner else []
    record = [Epochs(box=record_and_plot(stage)[0], span=EPOCHS)] * has_many_epochs(stage.trace)
    back = together(change(Table, 1.2, easing=ramp, docked=0), after(0.7, show(*neuron)), wait(1.2))
    cleared = together(hide(Ring, Ghost, seconds=0.3), change(Points, dim=0), back)
    closing = in_turn(cleared, hide(Table, seconds=0), change(Neuron, 0, values=1))
    counting = after(0.6, show(*record, RunCounter(steps=1)))
    if record and stage.places.corner and _is_counted_by_eye(stage):
        counting = together(change(Neuron, 0.7, box=_raised(stage, stage.places.corner)), after(0.6, show(*record)))
    opening = together(move_camera(_watching(stage), 1), counting, wait(1.05))

    def bind(stage: Stage, start: State) -> Motion:
        if not start.find(Table) and (start.find(RunCounter) or start.find(Epochs)):
            return wait(0)(stage, start)
        return in_turn(together(hide(Rule), closing if start.find(Table) else wait(0)), opening)(stage, start)

    return bind
