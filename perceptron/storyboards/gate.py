"""XOR as a lamp with two switches."""

from dataclasses import replace

from perceptron.data.builtin import BUILTINS
from perceptron.drawing.shapes import XY
from perceptron.stage.camera import Camera
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.switches import Switches
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, put, show, together, wait

# Off and off, then one switch at a time.
_ORDER = 0, 2, 3, 1
_SMALL = 36


def is_xor(stage: Stage) -> bool:
    return stage.trace.dataset == BUILTINS["xor"]()


def large_lamp(stage: Stage) -> Switches:
    room = stage.layout.content._replace(bottom=min(stage.layout.content.bottom, stage.layout.lowest_words))
    return Switches(at=room.at(0.5, 0.36), size=min(room.width / 11, room.height / 8))


def case(stage: Stage, index: int, at: XY, size: float) -> Switches:
    (first, second), label = stage.trace.dataset.points[index], stage.trace.dataset.labels[index]
    on = float(first > 0), float(second > 0)
    return Switches(tag=f"case {index}", at=at, size=size, on=on, lit=float(label > 0))


def beside_point(stage: Stage, index: int, at: XY) -> Switches:
    """Above the top right corner, where a line passes under it."""
    switches = case(stage, index, at, _SMALL)
    return replace(switches, bulb=0, down=-2.4 if all(switches.on) else 1.6)


def try_every_case(stage: Stage, camera: Camera) -> Verb:
    """The large lamp goes through the four cases, and each leaves a copy at its point."""
    large, verbs = large_lamp(stage), list[Verb]()
    for order, index in enumerate(_ORDER):
        copy, at = case(stage, index, large.at, large.size), camera.at(stage.spot_of(index))
        press = change(Switches, 0.35, on=copy.on), change(Switches, 0.15, lit=copy.lit), wait(0.5)
        leave = hide(Switches, tag="", seconds=0) if order == len(_ORDER) - 1 else wait(0)
        fly = change(Switches, 0.6, tag=copy.tag, at=at, size=_SMALL)
        verbs += [*press, put(copy), leave, fly]
    return in_turn(*verbs)


def lamps_to_points(stage: Stage) -> Verb:
    shrink = (change(Switches, 0.6, tag=f"case {index}", size=20, opacity=0) for index in _ORDER)
    return in_turn(together(*shrink, after(0.1, show(Points(lifelike=True)))), hide(Switches, seconds=0))
