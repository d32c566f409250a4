"""The verbs that measure one object and carry its two numbers to the axes."""

from perceptron.data.dataset import Point
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, ramp
from perceptron.drawing.text import width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.labels import Label, send
from perceptron.stage.parts.specimen import Calipers, Guides, Row, places_on_axes
from perceptron.stage.parts.working import INPUT_TAGS, input_text
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, put, show, together
from perceptron.storyboards.gate import toggles

NAME_TAGS = "name 0", "name 1", "name 2"
OTHER_ROWS = "row 2", "row 3", "row 4", "row 5"
MORE_TAG = "more rows"
ON_AXIS = 40
_CLOSE_UP = 64


def close_up(stage: Stage, point: Point, room: Box) -> Box:
    """Where an object stands to be measured, with room for its numbers."""
    room = room._replace(bottom=min(room.bottom, stage.layout.lowest_words))
    if not stage.facts.insects:
        size = min(170, room.height * 0.3)
        return Box.around(room.at(0.5, 0.36), size, size)
    across, down = (min(max(abs(float(value)), 5), 90) for value in point)
    unit = min((room.height - 230) / down, (room.width - 390) / across, 13)
    return Box.around((room.centre[0] + 40, room.centre[1] - 44), across * unit, down * unit)


def measure(stage: Stage, point: Point, box: Box, room: Box) -> Verb:
    """Calipers open on an insect. Any other object just shows its two numbers."""
    gap = 0.14 * box.width + 22, 34
    if stage.facts.insects:
        places = (box.centre[0], box.bottom + gap[1] + 52), (box.left - gap[0] - 84, box.centre[1] - 16)
        name_room = 220.0
    else:
        name_room = min(room.width / 2 - 20, 460)
        apart = max(130, *(min(name_room, width(name, 36, "name")) / 2 + 24 for name in stage.facts.features))
        places = (box.centre[0] - apart, box.bottom + 100), (box.centre[0] + apart, box.bottom + 100)
    readings = [after(0.5 + 0.9 * axis, _reading(stage, point, axis, places[axis], name_room)) for axis in (0, 1)]
    if not stage.facts.insects:
        return together(*readings)
    calipers = in_turn(put(Calipers(box=box, gap=gap, opened=0)), change(Calipers, 1.8, easing=ramp, opened=1))
    return together(calipers, *readings)


def _reading(stage: Stage, point: Point, axis: int, at: XY, room: float) -> Verb:
    colour, name = stage.theme.of_input(axis), stage.facts.features[axis]
    text = stage.facts.coordinate(point, axis)
    return show(
        Label(tag=INPUT_TAGS[axis], text=text, at=at, colour=colour, size=_CLOSE_UP, room=room),
        Label(tag=NAME_TAGS[axis], text=name, at=(at[0], at[1] + 54), colour=colour, style="name", room=room),
    )


def tabulate(stage: Stage, indices: list[int]) -> tuple[dict[int, Box], Verb]:
    """Points as the rows of a table: the box of each one's marker, and the verb that fills in the rest."""
    room, data = stage.layout.content, stage.trace.dataset
    room = room._replace(bottom=min(room.bottom, stage.layout.lowest_words))
    more = stage.facts.count - len(indices)
    lines = 1 + len(indices) + bool(more)
    table = Box.around(room.centre, min(room.width, 1100), min(room.height, 112 * lines))
    head, *rows = table.grid(1, lines, 0)
    size, cell = min(56, head.height * 0.5), table.width * 0.3
    labels, rest = [], []
    for axis in (0, 1):
        across, colour = Row.COLUMNS[axis], stage.theme.of_input(axis)
        name, text = stage.facts.features[axis], stage.facts.coordinate(data.points[indices[0]], axis)
        labels.append(
            Label(
                tag=NAME_TAGS[axis],
                text=name,
                at=head.at(across, 0.55),
                colour=colour,
                size=42,
                style="name",
                room=cell,
            )
        )
        labels.append(
            Label(tag=INPUT_TAGS[axis], text=text, at=rows[0].at(across, 0.5), colour=colour, size=size, room=cell)
        )
    if more:
        text, at = stage.words("label.more_rows", n=more), rows.pop().at(0.5, 0.4)
        rest = [Label(tag=MORE_TAG, text=text, at=at, colour=stage.theme.muted, size=38, style="prose")]
    filled = [
        Row(tag=str(order), box=rows[order], index=index, size=size, numbers=order > 0)
        for order, index in enumerate(indices)
    ]
    boxes = {
        index: Box.around((row.left + 30, row.centre[1]), 40, 40) for index, row in zip(indices, rows, strict=True)
    }
    switches = [
        toggles(stage, index, [rows[order].at(across - 0.1, 0.5) for across in Row.COLUMNS], 0.8 * size, order)
        for order, index in enumerate(indices)
    ]
    later = [show(row, *pair, seconds=0.3) for row, pair in zip(filled[1:], switches[1:], strict=True)]
    return boxes, in_turn(show(filled[0], *labels, *switches[0]), *later, show(*rest, seconds=0.3))


def hide_names() -> Verb:
    return together(*(hide(Label, tag=tag, seconds=0.3) for tag in NAME_TAGS))


def send_to_axes(stage: Stage, camera: Camera, point: Point, seconds: float = 1.4) -> Verb:
    places = places_on_axes(stage, camera, point, ON_AXIS)
    return together(*(send(INPUT_TAGS[axis], places[axis], ON_AXIS, seconds) for axis in (0, 1)))


def read_off_axes(stage: Stage, camera: Camera, index: int) -> Verb:
    """The two numbers of a point that is already on the floor, as the neuron gets them."""
    places = places_on_axes(stage, camera, stage.trace.dataset.points[index], ON_AXIS)
    texts = [input_text(stage, index, axis) for axis in (0, 1)]
    colours = stage.theme.x_input, stage.theme.y_input
    return show(
        *(Label(tag=INPUT_TAGS[i], text=texts[i], at=places[i], colour=colours[i], size=ON_AXIS) for i in (0, 1))
    )


def draw_guides(point: Point, seconds: float = 1) -> Verb:
    return in_turn(put(Guides(point=point, drawn=0)), change(Guides, seconds, drawn=1))
