"""Where no line separates the classes: why none does, and a third input that lets a flat sheet do it."""

from collections.abc import Iterator
from decimal import Decimal

from perceptron.data.numbers import ONE, ROUGH
from perceptron.drawing.shapes import ramp
from perceptron.drawing.text import CENTRE
from perceptron.learning.lifting import Lift
from perceptron.stage.heights import around_the_points
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.learner import FourDials
from perceptron.stage.parts.lifting import Halves, Lifting, ThreeAxes
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.raised import Formula
from perceptron.stage.shots import THINK, Budget, FalseForTrace, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import (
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
from perceptron.storyboards import impasse
from perceptron.storyboards.lecturing import stated
from perceptron.storyboards.lesson import speaker
from perceptron.storyboards.lift_formulas import (
    dial_values,
    equation,
    from_dials,
    is_two_lines,
    third,
    third_input,
    third_letter,
    written,
)
from perceptron.storyboards.lift_run import from_above, learning, let_down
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


def _lifting(stage: Stage, found: Lift) -> Iterator[Shot]:
    shape = lifted(found, stage.facts.view)
    views = views_for(stage, shape)
    yield from _raising(stage, found, shape, views)
    yield from _cutting(stage, found, views)
    yield from _lowering(stage, found, shape, views)
    if stage.facts.lifted_run:
        yield from learning(stage, found, views)


def _raising(stage: Stage, found: Lift, shape: Lifted, views: Views) -> Iterator[Shot]:
    say, facts, letter = speaker(stage, "lift"), stage.facts, third_letter(stage)
    example = max(
        range(facts.count),
        key=lambda index: (found.heights[index].copy_abs(), found.heights[index], facts.view.spots[index, 0]),
    )

    def notes(*indices: int) -> tuple[tuple[int, str], ...]:
        return tuple((index, f"{letter} {stated(stage, found.heights[index])}") for index in indices)

    symbols, reach = stage.words.symbols, around_the_points(stage)
    part = Lifting(lifted=shape, reach=reach, patch=reach, tall=views.tall, notes=notes(example))
    clear = in_turn(keep_only(Floor(), Grid(), Axes(), Points()), hide(Points, seconds=0), put(part))
    # A small page has no room for the letters beside the raised floor.
    axes = ThreeAxes(letters=(symbols.x, symbols.y, letter), high=views.axis, grown=0)
    lettered = in_turn(hide(Axes), put(*[axes] * (stage.layout.name != "plane")))
    tilt = together(at_once(place=None, focus=example), move_camera(views.floor, 2.2), lettered)
    yield Shot("lift.idea", say("idea"), clear, tilt, think=THINK)

    maths = f"{third(stage)} = {third_input(stage, found)}"
    definition = show(Formula(maths=maths, box=views.corner, align=CENTRE, tag="0"))
    room = together(move_camera(views.raised, 1.2), after(0.8, definition))
    up = together(change(Lifting, 1.6, first=1), change(ThreeAxes, 1.6, grown=1))
    yield Shot("lift.third", say(found.kind), room, up, change(Lifting, 0.5, noted=1), rest=0.5)

    if facts.count <= _MOST_NOTES and len(set(stage.trace.dataset.points)) == facts.count:
        stay = sum(map(bool, found.heights)) == 1
        order = sorted(range(facts.count), key=lambda index: index != example)
        named = change(Lifting, 0 if stay else 2, risen=1), change(Lifting, 1, notes=notes(*order), all_noted=1)
        yield Shot("lift.others", say("stay" if stay else "others"), *named, rest=0.6)
        twist = change(Lifting, 0, curled=0), change(Lifting, 0.5, noted=0, bent=1)
        rise = in_turn(*twist, change(Lifting, 2.7, curled=1, patch=views.patch))
    else:
        rise = in_turn(change(Lifting, 0.5, bent=1, noted=0), change(Lifting, 2.7, risen=1, patch=views.patch))
    # A saddle that runs on past the floor would lie under the floor's letters.
    unlettered = change(ThreeAxes, 1, opacity=float(views.patch == reach))
    turning = together(rise, move_camera(views.turned, 2.8), unlettered)
    yield Shot(
        "lift.rise", say(f"{found.kind}_surface"), turning, change(Lifting, 0, first=0), at_once(focus=None), rest=0.6
    )


def _cutting(stage: Stage, found: Lift, views: Views) -> Iterator[Shot]:
    say, symbols = speaker(stage, "lift"), stage.words.symbols
    drawn_in = change(Lifting, 1.8, bent=0.3, patch=around_the_points(stage))
    yield Shot("lift.flat", say("flat"), together(drawn_in, after(0.6, move_camera(views.near, 1.6))), think=THINK)

    along = together(move_camera(views.edge_on, 1.9), change(Lifting, 1.2, bent=0), change(ThreeAxes, 0.5, opacity=0))
    yield Shot("lift.slide", say("slide"), change(Lifting, 1.3, spread=1), along, rest=0.1)
    said = say("dots_above" if found.weights[2] > 0 else "triangles_above")
    halves = Halves(box=views.full, above=1 if found.weights[2] > 0 else -1)
    yield Shot("lift.sheet", said, show(halves, seconds=1), change(Lifting, 1.6, tied=1), rest=1.2)

    names, values = (symbols.x, symbols.y, third_letter(stage), "1"), dial_values(stage, found.weights)
    dials = FourDials(box=views.dials, names=names, turns=_turns(stage, found), values=values, grown=0)
    fourth = change(FourDials, 1, easing=ramp, grown=1), change(FourDials, 0.3, valued=1), wait(0.2)
    lettered = after(1.4, change(ThreeAxes, 0.5, opacity=1))
    neuron = after(0.8, show(dials), *fourth, from_dials(stage, views, found.weights, third(stage), 1))
    aside = together(move_camera(views.beside, 1.4), change(Formula, 1, tag="0", box=views.rows[0]))
    said = say("neuron" if stage.trace.has_bias else "neuron_bias")
    yield Shot("lift.neuron", said, hide(Halves, seconds=0.2), together(aside, neuron, lettered))

    floor = change(Floor, 0.7, opacity=0.25), change(Grid, 0.7, opacity=0)
    surface = together(change(Lifting, 0.7, bent=1, tied=0), *floor)
    yield Shot("lift.cut", say(f"{found.kind}_cut"), surface, change(Lifting, 1.6, cut=1))


def _terms(stage: Stage, found: Lift) -> list[Decimal]:
    inputs = *zip(*stage.trace.dataset.points, strict=True), found.heights, [ONE]
    pairs = zip(found.weights, inputs, strict=True)
    return [ROUGH.multiply(weight, max(map(Decimal.copy_abs, values))) for weight, values in pairs]


def _turns(stage: Stage, found: Lift) -> tuple[float, ...]:
    """Each dial shows the most that its term adds to a sum, since the inputs may differ a thousandfold in size."""
    terms = _terms(stage, found)
    return tuple(0.8 * float(ROUGH.divide(term, max(map(Decimal.copy_abs, terms)))) for term in terms)


def _lowering(stage: Stage, found: Lift, shape: Lifted, views: Views) -> Iterator[Shot]:
    say, definition = speaker(stage, "lift"), third_input(stage, found)
    yield Shot("lift.down", say("down"), let_down(views, shape.total), rest=0, quick=stage.deck)

    is_bare = found.kind == "product" or found.weights[2] == ONE
    folded = equation(stage, found.weights, third(stage))
    whole = equation(stage, found.weights, definition if is_bare else f"({definition})")
    # With a centre's digits written twice there would be too many numbers to read.
    is_short = found.kind == "product" or not any(found.centre)
    unfolded = after(1, *[written(views, whole, 1, folded)] * is_short)
    said = [say(_curve_name(stage, found)), say("own_sides"), *[say("moral")] * (not stage.facts.lifted_run)]
    yield Shot("lift.curve", said, together(from_above(views), unfolded), rest=0.9)


def _curve_name(stage: Stage, found: Lift) -> str:
    if found.kind == "distance":
        return "circle" if stage.facts.view.equal else "stretched"
    return "two_lines" if is_two_lines(found) else "hyperbola"
