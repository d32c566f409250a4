"""XOR's lamp and switches, wherever the lesson brings them back. For other data these verbs do nothing."""

from collections.abc import Sequence

from perceptron.drawing.shapes import XY
from perceptron.stage.camera import Camera
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.switches import Circuit, Settings, Toggle
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, put, show, together, wait

# Off and off, then one switch at a time.
_ORDER = 0, 2, 3, 1
_SMALL = 36


def large_circuit(stage: Stage) -> Circuit:
    room = stage.layout.content._replace(bottom=min(stage.layout.content.bottom, stage.layout.lowest_words))
    return Circuit(at=room.at(0.5, 0.36), size=min(room.width / 11, room.height / 8))


def try_every_case(stage: Stage, camera: Camera) -> Verb:
    """The large lamp goes through the four cases, and each leaves a copy at its point."""
    large, data, verbs = large_circuit(stage), stage.trace.dataset, list[Verb]()
    for index in _ORDER:
        (first, second), lit = data.points[index], float(data.labels[index] > 0)
        copy = Circuit(tag=str(index), at=large.at, size=large.size, on=(float(first > 0), float(second > 0)), lit=lit)
        press = change(Circuit, 0.35, on=copy.on), change(Circuit, 0.15, lit=lit), wait(0.5)
        leave = hide(Circuit, tag="", seconds=0) if index == _ORDER[-1] else wait(0)
        fly = change(Circuit, 0.6, tag=copy.tag, at=camera.at(stage.spot_of(index)), size=_SMALL)
        verbs += [*press, put(copy), leave, fly]
    return in_turn(*verbs)


def switch_settings(stage: Stage) -> list[Settings]:
    return [Settings()] * stage.facts.lamp


def circuits_to_points() -> Verb:
    shrink = (change(Circuit, 0.6, tag=str(index), size=20, opacity=0) for index in _ORDER)
    return in_turn(together(*shrink, after(0.1, show(Points(lifelike=True), Settings()))), hide(Circuit, seconds=0))


def toggles(stage: Stage, index: int, places: Sequence[XY], size: float, row: int = 0) -> list[Toggle]:
    """One point's switches, at these places. Those of the same `row` change into each other."""
    values = stage.trace.dataset.points[index] if stage.facts.lamp else ()
    return [
        Toggle(tag=f"{row} {axis}", at=places[axis], size=size, on=float(value > 0), index=axis)
        for axis, value in enumerate(values)
    ]
