"""Where no line separates the classes: why none does, and a third input that lets a flat sheet do it."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from perceptron.data.numbers import EXACT, ONE, ROUGH
from perceptron.drawing.markup import as_maths, inked
from perceptron.learning.lifting import Lift
from perceptron.stage.heights import around_the_points
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.lifting import CurvedSides, FourDials, Lifting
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
from perceptron.storyboards.lift_run import learning
from perceptron.storyboards.lift_views import Views, views_for

# So many points can each have their height written out.
_MOST_NOTES = 5


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    if stage.facts.separable:
        raise FalseForTrace("a line separates these classes, so they need no third input, as xor and circles do")
    yield from impasse.no_line(stage)
    yield from impasse.algebra(stage)
    yield from impasse.going_round(stage)
    found = stage.facts.lift
    yield from _lifting(stage, found) if found else impasse.no_lift(stage)


def third_letter(stage: Stage) -> str:
    facts, symbols = stage.facts, stage.words.symbols
    taken = {*stage.words.weights, symbols.x, symbols.y, *map(as_symbol, stage.trace.dataset.features)}
    letters = ["x₃"] * ((symbols.x, symbols.y) == ("x₁", "x₂")) + ["z"] * (not facts.trace.scaling) + [*"hgsrfd"]
    return next(letter for letter in letters if letter not in taken)


def _lifting(stage: Stage, found: Lift) -> Iterator[Shot]:
    shape = lifted(found, stage.facts.view)
    views = views_for(stage, shape)
    yield from _raising(stage, found, shape, views)
    yield from _cutting(stage, found, views)
    yield from _lowering(stage, found, shape, views)
    if stage.facts.lifted_run:
        yield from learning(stage, found, views)


def _third(stage: Stage) -> str:
    return inked(as_maths(third_letter(stage)), stage.theme.flip)


def _formula(stage: Stage, views: Views, maths: str, row: int, shorter: str = "") -> Verb:
    align = 0 if stage.layout.name == "wide" else 0.5
    part = Formula(maths=maths, shorter=shorter, box=views.rows[row], align=align, tag=str(row))
    return in_turn(together(hide(Formula, tag=str(row), seconds=0.3), wait(0.3)), show(part))


def _raising(stage: Stage, found: Lift, shape: Lifted, views: Views) -> Iterator[Shot]:
    say, facts, letter = speaker(stage, "lift"), stage.facts, third_letter(stage)
    example = max(
        range(facts.count),
        key=lambda index: (found.heights[index].copy_abs(), found.heights[index], facts.view.spots[index, 0]),
    )

    def notes(*indices: int) -> tuple[tuple[int, str], ...]:
        return tuple((index, f"{letter} {stated(stage, found.heights[index])}") for index in indices)

    part = Lifting(lifted=shape, reach=around_the_points(stage), tall=views.tall, notes=notes(example))
    clear = in_turn(keep_only(Floor(), Grid(), Axes(), Points()), hide(Points, seconds=0), put(part))
    tilt = together(at_once(place=None, focus=example), move_camera(views.floor, 3), after(2.2, show(Axes())))
    yield Shot("lift.idea", say("idea"), clear, tilt, think=THINK)

    point, value = facts.pair(stage.trace.dataset.points[example]), stated(stage, found.heights[example])
    # A small page has no room for the names of the axes beside the raised floor.
    names = change(Axes, 0.3, names=float(stage.layout.name != "plane"))
    definition = _formula(stage, views, f"{_third(stage)} = {_third_input(stage, found)}", 0)
    room = in_turn(together(move_camera(views.raised, 1.2), names), definition)
    said = say(found.kind, third=letter, point=point, value=value)
    yield Shot("lift.third", said, room, change(Lifting, 1.6, first=1), change(Lifting, 0.5, noted=1))

    rest = in_turn(together(hide(Axes), change(Lifting, 0.4, noted=0)), change(Lifting, 2.4, risen=1))
    if facts.count <= _MOST_NOTES and len(set(stage.trace.dataset.points)) == facts.count:
        if stay := sum(map(bool, found.heights)) == 1:
            rest = in_turn(together(hide(Axes), change(Lifting, 0.4, noted=0)), change(Lifting, 0, risen=1))
        named = change(Lifting, 1.2, notes=notes(*range(facts.count)), noted=1)
        yield Shot("lift.others", say("stay" if stay else "others", third=letter), rest, named, rest=0.8)
        twist = change(Lifting, 0, curled=0), change(Lifting, 0.7, noted=0, bent=1), change(Lifting, 2.6, curled=1)
        rest = together(in_turn(*twist), move_camera(views.turned, 3.3))
    else:
        rest = together(hide(Axes), in_turn(change(Lifting, 0.7, bent=1, noted=0), change(Lifting, 2.6, risen=1)))
    yield Shot("lift.rise", say(f"{found.kind}_surface"), rest, change(Lifting, 0, first=0), at_once(focus=None))


def _cutting(stage: Stage, found: Lift, views: Views) -> Iterator[Shot]:
    say, symbols = speaker(stage, "lift"), stage.words.symbols
    ask = together(move_camera(replace(views.turned, spin=views.edge_on.spin / 2), 2.8), change(Lifting, 2, bent=0.2))
    yield Shot("lift.flat", say("flat"), ask, think=THINK)

    along = together(move_camera(views.edge_on, 2.4), change(Lifting, 2.4, bent=0))
    yield Shot("lift.slide", say("slide"), change(Lifting, 1.8, spread=1), along)
    said = say("sheet", name=stage.facts.classes[found.weights[2] > 0])
    yield Shot("lift.sheet", said, change(Lifting, 2.4, tied=1), rest=1.1)

    dials = FourDials(
        box=views.dials, names=(symbols.x, symbols.y, third_letter(stage), "1"), turns=_turns(stage, found)
    )
    equation = _formula(stage, views, _equation(stage, found, _third(stage)), 1)
    neuron = after(1.6, show(dials, seconds=1), equation)
    said = say("neuron" if stage.trace.has_bias else "neuron_bias")
    yield Shot("lift.neuron", said, together(move_camera(views.beside, 2.6), neuron), rest=0.8)

    surface = together(change(Lifting, 1, bent=1, tied=0), move_camera(views.beside, 2))
    yield Shot("lift.cut", say(f"{found.kind}_cut"), surface, change(Lifting, 2.6, cut=1))


def _terms(stage: Stage, found: Lift) -> list[Decimal]:
    inputs = *zip(*stage.trace.dataset.points, strict=True), found.heights, [ONE]
    pairs = zip(found.weights, inputs, strict=True)
    return [ROUGH.multiply(weight, max(map(Decimal.copy_abs, values))) for weight, values in pairs]


def _turns(stage: Stage, found: Lift) -> tuple[float, ...]:
    """Each dial shows the most that its term adds to a sum, since the inputs may differ a thousandfold in size."""
    terms = _terms(stage, found)
    return tuple(0.8 * float(ROUGH.divide(term, max(map(Decimal.copy_abs, terms)))) for term in terms)


def _lowering(stage: Stage, found: Lift, shape: Lifted, views: Views) -> Iterator[Shot]:
    say, definition = speaker(stage, "lift"), _third_input(stage, found)
    down = in_turn(
        change(Lifting, 0.6, sheet=0),
        together(change(Lifting, 2.4, risen=0), after(1.2, move_camera(views.lowered, 1.6))),
    )
    shading = together(change(Lifting, 1, bent=0), show(CurvedSides(total=shape.total), Axes(), seconds=1))
    yield Shot("lift.down", say(_curve_name(stage, found)), down, shading)

    is_bare = found.kind == "product" or found.weights[2] == ONE
    whole = _equation(stage, found, definition if is_bare else f"({definition})")
    unfolded = _formula(stage, views, whole, 1, _equation(stage, found, _third(stage)))
    overhead = together(move_camera(views.overhead, 2.4), after(1.6, unfolded))
    said = [say("own_sides"), say("chosen" if stage.facts.lifted_run else "moral")]
    yield Shot("lift.curve", said, overhead, put(Points(lifelike=True)), rest=1.6)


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
