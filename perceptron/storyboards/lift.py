"""Where no line separates the classes: why none does, and a third input that lets a flat sheet do it."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from perceptron.data.numbers import EXACT, ONE
from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths, inked
from perceptron.drawing.shapes import Array
from perceptron.learning.lifting import Lift, lift
from perceptron.stage.camera import Camera
from perceptron.stage.heights import around_the_points, free_area, plot_in, side_view
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.lifting import CurvedSides, Lifting, net, sheet_corners
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.raised import Formula
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import (
    Verb,
    after,
    at_once,
    change,
    hide,
    in_turn,
    keep_only,
    move_camera,
    put,
    show,
    together,
    wait,
)
from perceptron.story.conics import Lifted, lifted
from perceptron.story.formula import quoted
from perceptron.story.symbols import as_symbol
from perceptron.storyboards import impasse
from perceptron.storyboards.lecturing import stated
from perceptron.storyboards.lesson import speaker
from perceptron.storyboards.margin import around_points

# The surface's height, in widths of the floor.
_TALL = 0.74
_SPINS = 24, -24


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    if stage.facts.separable:
        raise FalseForTrace("a line separates these classes, so they need no third input, as xor and circles do")
    yield from impasse.no_line(stage)
    yield from impasse.going_round(stage)
    found = lift(stage.trace.dataset)
    yield from _lifting(stage, found) if found else impasse.no_lift(stage)


def third_letter(stage: Stage) -> str:
    facts, symbols = stage.facts, stage.words.symbols
    taken = {*stage.words.weights, symbols.x, symbols.y, *map(as_symbol, stage.trace.dataset.features)}
    letters = ["x₃"] * ((symbols.x, symbols.y) == ("x₁", "x₂")) + ["z"] * (not facts.trace.scaling) + [*"hgsrfd"]
    return next(letter for letter in letters if letter not in taken)


class Views(NamedTuple):
    """`tall` is the height that the points span, in widths of the floor. `rows` hold two formulas."""

    floor: Camera
    raised: Camera
    turned: Camera
    edge_on: Camera
    lowered: Camera
    overhead: Camera
    tall: float
    rows: tuple[Box, Box]


def _lifting(stage: Stage, found: Lift) -> Iterator[Shot]:
    say, facts, letter = speaker(stage, "lift"), stage.facts, third_letter(stage)
    shape, third = lifted(found, facts.view), inked(as_maths(letter), stage.theme.flip)
    views, definition = _views(stage, shape), _third_input(stage, found)
    example = max(
        range(facts.count),
        key=lambda index: (found.heights[index].copy_abs(), found.heights[index], facts.view.spots[index, 0]),
    )
    value = stated(stage, found.heights[example])

    def formula(maths: str, row: int, shorter: str = "") -> Verb:
        part = Formula(
            maths=maths,
            shorter=shorter,
            box=views.rows[row],
            align=0 if stage.layout.name == "wide" else 0.5,
            tag=str(row),
        )
        return in_turn(together(hide(Formula, tag=str(row), seconds=0.3), wait(0.3)), show(part))

    part = Lifting(lifted=shape, reach=around_the_points(stage), tall=views.tall, note=f"{letter} {value}")
    clear = in_turn(keep_only(Floor(), Grid(), Axes(), Points()), hide(Points, seconds=0), put(part))
    tilt = together(at_once(place=None, focus=example), move_camera(views.floor, 2.4), after(1.8, show(Axes())))
    yield Shot("lift.idea", say("idea"), clear, tilt, think=THINK)

    said = say(found.kind, third=letter, point=facts.pair(stage.trace.dataset.points[example]), value=value)
    # A small page has no room for the names of the axes beside the raised floor.
    names = change(Axes, 0.3, names=float(stage.layout.name != "plane"))
    room = in_turn(together(move_camera(views.raised, 1.2), names), formula(f"{third} = {definition}", 0))
    yield Shot("lift.third", said, room, change(Lifting, 1.6, first=1), change(Lifting, 0.5, noted=1))

    rise = in_turn(
        together(change(Lifting, 0.7, bent=1, noted=0), hide(Axes)),
        change(Lifting, 2.6, risen=1),
        change(Lifting, 0, first=0),
    )
    yield Shot("lift.rise", say(f"{found.kind}_surface"), rise, at_once(focus=None))
    yield Shot("lift.flat", say("flat"), move_camera(views.turned, 2.8), think=THINK)

    said = say("sheet", name=facts.classes[found.weights[2] > 0])
    yield Shot("lift.sheet", said, change(Lifting, 1.8, spread=1), move_camera(views.edge_on, 2.4), rest=1.1)

    equation = _equation(stage, found, third)
    back = together(move_camera(views.raised, 3), after(1.2, formula(equation, 1)))
    yield Shot("lift.neuron", say("neuron" if stage.trace.has_bias else "neuron_bias"), back, rest=1.2)
    yield Shot("lift.cut", say(f"{found.kind}_cut"), change(Lifting, 2.6, cut=1))

    down = in_turn(
        change(Lifting, 0.6, sheet=0),
        together(change(Lifting, 2.4, risen=0), after(1.2, move_camera(views.lowered, 1.6))),
    )
    shading = together(change(Lifting, 1, bent=0), show(CurvedSides(total=shape.total), Axes(), seconds=1))
    yield Shot("lift.down", say(_curve_name(stage, found)), down, shading)

    is_bare = found.kind == "product" or found.weights[2] == ONE
    unfolded = formula(_equation(stage, found, definition if is_bare else f"({definition})"), 1, equation)
    overhead = together(move_camera(views.overhead, 2.4), after(1.6, unfolded))
    yield Shot("lift.curve", say("moral"), overhead, put(Points(lifelike=True)), rest=1.6)


def _views(stage: Stage, shape: Lifted) -> Views:
    reach, whole = around_the_points(stage), free_area(stage)
    if stage.layout.name == "wide":
        column, area = whole.cut_left(570, 0)
        first, second = Box.around(column.at(0.5, 0.42), column.width - 30, 220).grid(1, 2, 0)
    else:
        heading, area = whole.cut_top(92 if stage.layout.name == "plane" else 180)
        first, second = heading.grid(1, 2, 0)
    spots, corners = net(shape.surface, reach).reshape(-1, 2), np.array(sheet_corners(shape, reach)).reshape(-1, 2)
    heights = np.append(shape.surface.at(spots), corners @ shape.sheet[:2] + shape.sheet[2])
    tall = _TALL * float(np.clip(area.height / area.width, 1, 1.25)) ** 2 / float(np.ptp(np.append(heights, 0)))
    spots, heights = np.vstack([spots, corners]), heights * tall
    raised, turned = (side_view(stage, area, spots, heights, [spin]) for spin in _SPINS)
    lowered = side_view(stage, area.inset(40, 20), spots, 0 * heights, _SPINS[:1], 58)
    level = _edge_on(turned, shape, tall * turned.frame.width, stage.facts.view.spots)
    edge_on = side_view(stage, area, spots, heights, [level.spin], level.tilt)
    floor = side_view(stage, whole.inset(0.08 * whole.width, 30), spots, 0 * heights, _SPINS[:1], 62)
    return Views(floor, raised, turned, edge_on, lowered, around_points(stage, plot_in(area)), tall, (first, second))


def _edge_on(camera: Camera, shape: Lifted, relief: float, spots: Array) -> Camera:
    """A nearly level view with the eye in the sheet's own plane, in which few points hide each other."""
    corners = np.array(camera.window[:3])
    heights = (corners @ shape.sheet[:2] + shape.sheet[2]) * relief

    def seen_area(view: Camera) -> float:
        first, second, third = view.many(corners, heights)
        return float(np.linalg.det([second - first, third - first]))

    def at_spin(spin: float) -> Camera:
        low, high = 30.0, 150.0
        for _ in range(16):
            view = replace(camera, tilt=(low + high) / 2, spin=spin)
            low, high = (view.tilt, high) if seen_area(view) < 0 else (low, view.tilt)
        return view

    def cost(view: Camera) -> float:
        places = view.many(spots[:8], shape.surface.at(spots[:8]) * relief) / camera.frame.width
        nearest = (np.linalg.norm(places[:, None] - places, axis=2) + np.eye(len(places))).min()
        return float(abs(view.tilt - 84) + abs(view.spin - camera.spin) / 15 - 100 * min(nearest, 0.1))

    return min(map(at_spin, range(-88, 90, 8)), key=cost)


def _inputs(stage: Stage) -> list[str]:
    symbols = stage.words.symbols
    return [inked(as_maths(name), stage.theme.of_input(index)) for index, name in enumerate((symbols.x, symbols.y))]


def _digits(stage: Stage, value: Decimal) -> str:
    return quoted(stage.words.number(value.copy_abs()))


def _third_input(stage: Stage, found: Lift) -> str:
    if found.kind == "product":
        return " dot ".join(_inputs(stage))
    offsets = [
        f"({name} {'-' if centre > 0 else '+'} {_digits(stage, centre)})" if centre else name
        for name, centre in zip(_inputs(stage), found.centre, strict=True)
    ]
    return " + ".join(f"attach({offset}, tr: 2)" for offset in offsets)


def _equation(stage: Stage, found: Lift, third: str) -> str:
    """Every digit is written, since a rounded sheet might not part the points."""
    maths = ""
    for weight, name in zip(found.weights, (*_inputs(stage), third, ""), strict=True):
        if weight:
            sign = " - " if weight < 0 else " + " * bool(maths)
            maths += sign + (name if name and weight.copy_abs() == ONE else f"{_digits(stage, weight)} {name}")
    return f"{maths} = 0"


def _curve_name(stage: Stage, found: Lift) -> str:
    a, b, c, bias = found.weights
    if found.kind == "distance":
        return "circle" if stage.facts.view.equal else "stretched"
    return "two_lines" if EXACT.multiply(a, b) == EXACT.multiply(c, bias) else "hyperbola"
