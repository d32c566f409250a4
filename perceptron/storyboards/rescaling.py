"""What standardising does to the axes, and to one point."""

from dataclasses import replace

from perceptron.data.dataset import Point
from perceptron.data.numbers import ROUGH, ZERO, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp, smooth
from perceptron.drawing.text import LEFT, width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.floor import Axes, Grid
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.specimen import Card, Guides, places_on_axes
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, motion, show, together, tween, wait
from perceptron.story.figures import short
from perceptron.storyboards.lesson import close_ring
from perceptron.storyboards.measuring import ON_AXIS, draw_guides, read_off_axes

_WORKING_SIZE = 44
# A cloud that is so many times longer than wide.
_STREAK = 8


def on_one_scale(stage: Stage) -> Camera | None:
    """The floor with the same unit on both axes, if that squeezes the points into a streak."""
    view, camera = stage.facts.view, stage.centred
    shape = ROUGH.divide(view.x.half, view.y.half)
    if view.fixed or not _STREAK < max(shape, ROUGH.divide(1, shape)) < 10**9:
        return None
    across, up = camera.scale
    ratio = float(shape) * up / across
    return replace(camera, scale=(across * min(1, ratio), up * min(1, 1 / ratio)))


def squeeze(to: Camera, seconds: float) -> Verb:
    """Evenly, where a camera's own move would be nearly all over in its first moment."""

    def bind(stage: Stage, start: State) -> Motion:
        def play(state: State, progress: float) -> State:
            scale = tween(start.camera.scale, to.scale, smooth(progress))
            return replace(
                state,
                camera=to
                if progress >= 1
                else replace(
                    start.camera.toward(to, progress), scale=scale, settled=ramp(abs(progress - 0.5), 0.4, 0.5)
                ),
            )

        return motion(seconds, play)

    return bind


def _readings(stage: Stage, point: Point, tag: str) -> list[Label]:
    """A point's two measurements, on the axes."""
    places = places_on_axes(stage, stage.centred, point, ON_AXIS)
    return [
        Label(
            tag=f"{tag} {axis}",
            text=stage.facts.coordinate(point, axis),
            at=at,
            colour=stage.theme.of_input(axis),
            size=ON_AXIS,
        )
        for axis, at in enumerate(places)
    ]


def find_centre(stage: Stage, *, named: bool) -> list[Verb]:
    """The new centre's two numbers are read off, and become 0."""
    centre = stage.trace.scaling.centre if stage.trace.scaling else (ZERO, ZERO)
    old, (x, y) = _readings(stage, centre, "old"), stage.centred.at(stage.facts.view.spot(centre))
    beside = old[0].at[0] + width(f"{old[0].text}  → 0", ON_AXIS, "math") / 2, old[0].at[1]
    places = beside, (old[1].at[0], min(old[1].at[1], stage.layout.lowest_words - 68) + 44)
    new = [replace(label, tag=f"new {axis}", text="→ 0", at=places[axis]) for axis, label in enumerate(old)]
    name = Label(
        tag="average",
        text=stage.words("label.average"),
        at=(x + 10, y - 22),
        colour=stage.theme.text,
        style="name",
        align=LEFT,
    )
    find = together(change(Points, 0.6, dim=0.8), change(Axes, 0.4, ticks=0, names=0), draw_guides(centre, 0.9))
    return [together(find, after(0.4, show(*old, *[name] * named))), wait(1.1), show(*new, seconds=0.3)]


def rescale_point(stage: Stage, index: int) -> list[Verb]:
    """The point stays where it is, and its measurements give way to what the neuron gets."""
    point = stage.trace.dataset.points[index]
    clear = together(hide(Guides, Label, Grid, Axes, seconds=0.3), close_ring())
    measured = together(draw_guides(point, 0.5), show(Grid(scaled=True), *_readings(stage, point, "measured")))
    swap = together(*(hide(Label, tag=f"measured {axis}", seconds=0.25) for axis in (0, 1)))
    return [clear, measured, show(*_working(stage, index)), wait(1.5), swap, read_off_axes(stage, stage.centred, index)]


def _working(stage: Stage, index: int) -> list[Part]:
    """How each number is rescaled, on a card in the half of the floor that the point is not in."""
    scaling, facts, frame = stage.trace.scaling, stage.facts, stage.centred.frame
    if not scaling:
        return []
    point, rows = stage.trace.dataset.points[index], []
    for axis in (0, 1):
        centre, factor = scaling.centre[axis], stage.words.factor(canonical(short(scaling.factor[axis], 3)))
        shift = f"{'+' if centre < 0 else '−'} {facts.coordinate((centre.copy_abs(),) * 2, axis)}"
        rows.append(f"{facts.variables[axis]} = ({facts.coordinate(point, axis)} {shift})·{factor}")
    length = max(width(row, _WORKING_SIZE, "math") for row in rows)
    if length > frame.width - 80:
        return []
    x, y = stage.centred.at(stage.spot_of(index))
    room = frame._replace(bottom=min(frame.bottom, stage.layout.lowest_words)).inset(length / 2 + 40, 84)
    box = Box.around(room.at(float(x < frame.centre[0]), float(y < room.top + 90)), length + 48, 136)
    labels = [
        Label(
            tag=f"working {axis}",
            text=row,
            at=box.at(0.5, 0.28 + 0.44 * axis),
            colour=stage.theme.of_input(axis),
            size=_WORKING_SIZE,
        )
        for axis, row in enumerate(rows)
    ]
    return [Card(box=box), *labels]


def clear_working() -> Verb:
    return together(hide(Card, seconds=0.3), *(hide(Label, tag=f"working {axis}", seconds=0.3) for axis in (0, 1)))
