"""The floor that the points stand on: its grid, ticks and names."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from perceptron.data.numbers import EXACT, ZERO, canonical
from perceptron.drawing.shapes import Picture, faded, polygon, ramp, strokes
from perceptron.drawing.text import CENTRE, RIGHT, fitting, width, write
from perceptron.stage.camera import Camera
from perceptron.stage.places import BESIDE_PLOT
from perceptron.stage.stage import Stage
from perceptron.stage.state import GRID, GROUND, Part, State
from perceptron.story.geometry import height
from perceptron.trace.neuron import Weights

# The least room for a tick, across and up.
TICK_PITCH = 96, 62
# A longer tick would not fit beside the plot.
_LONGEST_TICK = 64
# Beside the tilted floor, a longer name stands upright.
_SHORT_NAME = 100


@dataclass(frozen=True, kw_only=True)
class Floor(Part):
    layer = GROUND

    def draw(self, stage: Stage, state: State) -> Picture:
        sides = state.find(Cover)
        if sides and sides.hides_floor(state):
            return []
        return [polygon([state.camera.at(corner) for corner in state.camera.window], stage.theme.card, role="floor")]


@dataclass(frozen=True, kw_only=True)
class Cover(Part):
    """Something that is painted over the whole floor, which then need not be."""

    def hides_floor(self, state: State) -> bool:
        return self.opacity == 1 and not state.faint


@dataclass(frozen=True, kw_only=True)
class Raised(Part):
    """Something that lies at the height of the sum, over this much of the floor's width. It was at `before`."""

    spread: float = 1
    before: Weights | None = None


@dataclass(frozen=True, kw_only=True)
class Grid(Part):
    """With `scaled`, it follows the standardised inputs."""

    layer = GRID
    scaled: bool = False

    def draw(self, stage: Stage, state: State) -> Picture:
        return _grid(stage, state.camera, self.scaled)


@dataclass(frozen=True, kw_only=True)
class Axes(Part):
    """Ticks and names. The ticks leave when the camera tilts. With `scaled`, they give the standardised inputs.

    `defined` then writes out how those are made.
    """

    layer = GRID
    defined: bool = True
    ticks: float = 1
    names: float = 1
    scaled: bool = False

    def draw(self, stage: Stage, state: State) -> Picture:
        camera = state.camera
        ticks = faded(_ticks(stage, camera, self.scaled), self.ticks * camera.settled * ramp(camera.tilt, 12, 0))
        return [*ticks, *faded(_names(stage, camera, _droop(stage, state), self.scaled, self.defined), self.names)]


def _droop(stage: Stage, state: State) -> float:
    """How far a sheet hangs below the middle of the floor's near edge, where a name would lie on it."""
    sheet = state.find(Raised)
    if not sheet or not state.camera.tilt:
        return 0
    sheets = [stage.heights(weights, state.relief) for weights in (state.rocked, sheet.before or state.rocked)]
    lowest = min(height(one, state.camera.reach.at(share, 0)) for one in sheets for share in (0.44, 0.6))
    return min(0, lowest) * ramp(sheet.spread, 0.2, 0.5) * sheet.opacity


class Rules(NamedTuple):
    """The grid along one axis. `shift` and `power` say how its labels were shortened."""

    places: list[float]
    labels: list[str]
    shift: Decimal
    power: int


@lru_cache(maxsize=8)
def rules(stage: Stage, camera: Camera, index: int, scaled: bool = False) -> Rules:
    view, reach = stage.facts.view, camera.reach
    axis, ends = (view.y, (reach.top, reach.bottom)) if index else (view.x, (reach.left, reach.right))
    if scaled and (scaling := stage.trace.scaling):
        factor, offset = scaling.factor[index], EXACT.subtract(axis.centre, scaling.centre[index])
        axis = replace(axis, centre=EXACT.multiply(offset, factor), half=EXACT.multiply(axis.half, factor))
    gap = axis.gap(TICK_PITCH[index] / (camera.ruled or camera.scale)[index])
    values = axis.ticks(gap, *ends)
    # Long ticks count from a round value, or in a larger unit, and the axis's name says so.
    far = axis.ticks(axis.gap(0.4), -1, 1)[0]
    for shift, power in ((ZERO, 0), (ZERO, _unit(axis.half)), (far, 0), (far, _unit(axis.half))):
        shown = [canonical(EXACT.scaleb(EXACT.subtract(value, shift), -power)) for value in values]
        labels = [stage.words.number(value) for value in shown]
        if all(width(label) <= _LONGEST_TICK + 18 * (not index) for label in labels):
            break
    return Rules([axis.place(value) for value in values], labels, shift, power)


def _unit(half: Decimal) -> int:
    """The power of a thousand in which such values are short."""
    return 3 * (half.adjusted() // 3)


@lru_cache(maxsize=8)
def _grid(stage: Stage, camera: Camera, scaled: bool) -> Picture:
    reach, colour = camera.reach, stage.theme.muted

    def lines(columns: list[float], rows: list[float], opacity: float) -> Picture:
        ends = [((u, reach.top), (u, reach.bottom)) for u in columns if reach.left <= u <= reach.right]
        ends += [((reach.left, v), (reach.right, v)) for v in rows if reach.top <= v <= reach.bottom]
        return faded([strokes(((camera.at(a), camera.at(b)) for a, b in ends), colour, 1.5, role="grid")], opacity)

    scaling = stage.trace.scaling
    origin = stage.facts.view.spot(scaling.centre if scaled and scaling else (ZERO, ZERO))
    across, up = (rules(stage, camera, index, scaled) for index in (0, 1))
    edge = polygon([camera.at(corner) for corner in camera.window], colour, width=2)
    return [
        *lines(across.places, up.places, 0.15 * camera.settled),
        *lines([origin[0]], [origin[1]], 0.45),
        *faded([edge], 0.6 * (1 - camera.flatness)),
    ]


def ticks_above(stage: Stage, camera: Camera) -> bool:
    """Under a plot that reaches a phone's controls, they could not be read."""
    return stage.layout.name == "tall" and camera.frame.bottom + 70 > stage.layout.lowest_words


@lru_cache(maxsize=8)
def _ticks(stage: Stage, camera: Camera, scaled: bool) -> Picture:
    frame, colour, picture = camera.frame, stage.theme.muted, Picture()
    baseline = frame.top - 12 if ticks_above(stage, camera) else frame.bottom + 31
    across, up = (rules(stage, camera, index, scaled) for index in (0, 1))
    for place, label in zip(across.places, across.labels, strict=True):
        x = frame.centre[0] + (place - camera.centre[0]) * camera.scale[0]
        if x + width(label) / 2 <= frame.right + 14:
            picture.append(write(label, (x, baseline), colour, align=CENTRE, role="tick"))
    for place, label in zip(up.places, up.labels, strict=True):
        y = frame.centre[1] - (place - camera.centre[1]) * camera.scale[1] + 8
        if frame.top + 12 <= y <= min(frame.bottom + 9, stage.layout.lowest_words):
            picture.append(write(label, (frame.left - 10, y), colour, align=RIGHT, role="tick"))
    return picture


def input_name(stage: Stage, index: int) -> str:
    """A rescaled input must not pass for the measurement."""
    name = stage.facts.bare_features[index]
    return stage.words("label.rescaled", name=name) if stage.trace.scaling else name


def axis_name(stage: Stage, camera: Camera, index: int, scaled: bool = False, defined: bool = False) -> str:
    words, (_, _, shift, power) = stage.words, rules(stage, camera, index, scaled)
    name, letter = stage.facts.features[index], (words.symbols.x, words.symbols.y)[index]
    name = name if name == letter else f"{name}, {letter}"
    if scaled and (scaling := stage.trace.scaling):
        centre, factor = canonical(scaling.centre[index]), words.number(canonical(scaling.factor[index]))
        offset = f"{'+' if centre < 0 else '−'} {words.number(centre.copy_abs())}"
        feature, variable = stage.facts.bare_features[index], stage.facts.variables[index]
        names = [f"{variable} = ({feature} {offset})·{factor}"] * defined
        names += [f"{input_name(stage, index)}, {variable}", variable]
        name = fitting(names, (camera.frame.width, camera.frame.height)[index], "name") or variable
    if shift:
        name += f" {'−' if shift > 0 else '+'} {words.number(shift.copy_abs())}"
    if power:
        name = words("label.in_units", name=name, unit=EXACT.scaleb(Decimal(1), power))
    return name


@lru_cache(maxsize=8)
def _names(stage: Stage, camera: Camera, droop: float, scaled: bool, defined: bool) -> Picture:
    """Overhead they stand beside the ticks. On the tilted floor they lie along its near and left edges."""
    frame, theme, reach = camera.frame, stage.theme, camera.reach
    baseline = frame.top - 46 if ticks_above(stage, camera) else frame.bottom + 66
    widest = max((width(label) for label in rules(stage, camera, 1, scaled).labels), default=0)
    bottom = min(frame.bottom, stage.layout.lowest_words)
    beside = frame.left - min(BESIDE_PLOT - 26, widest + 30), (frame.top + bottom) / 2
    across, up = (axis_name(stage, camera, index, scaled, defined) for index in (0, 1))
    flat = [
        write(across, (frame.centre[0], baseline), theme.x_input, 30, "name", CENTRE, frame.width, role="axis"),
        write(up, beside, theme.y_input, 30, "name", CENTRE, bottom - frame.top, upright=True, role="axis"),
    ]
    if not camera.tilt:
        return flat
    near, left = camera.at((reach.centre[0], reach.top), droop), camera.at((reach.left, reach.centre[1]))
    across, up = (input_name(stage, index) if scaled else stage.facts.bare_features[index] for index in (0, 1))
    sideways = write(up, (left[0] - 26, left[1] + 14), theme.y_input, 32, "name", RIGHT, role="axis")
    if width(up, 32, "name") > _SHORT_NAME:
        edge = min(camera.at(corner)[0] for corner in camera.window) - 16
        at = max(edge, stage.layout.content.left + 20), min(left[1], stage.layout.lowest_words - 190)
        sideways = write(up, at, theme.y_input, 32, "name", CENTRE, 380, upright=True, role="axis")
    lying = [
        write(
            across,
            (near[0] + 20, min(near[1] + 52, stage.layout.content.bottom - 8, stage.layout.lowest_words)),
            theme.x_input,
            32,
            "name",
            CENTRE,
            frame.width * 0.7,
            role="axis",
        ),
        sideways,
    ]
    return [*faded(flat, ramp(camera.tilt, 12, 0)), *faded(lying, ramp(camera.tilt, 36, 56))]
