"""One update in close-up: the sum crosses zero as the line crosses the point."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate
from math import hypot

from perceptron.data.numbers import EXACT, ONE, ROUGH, ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import between, ramp
from perceptron.drawing.text import width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Ghost
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Counter, Key, Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.number_line import NumberLine, Trial
from perceptron.stage.parts.points import Points, Ring
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.working import INPUT_TAGS, Total, input_text, terms_of, total_of
from perceptron.stage.placing import clear_place
from perceptron.stage.run_verbs import blended, sample, turn, update
from perceptron.stage.shots import THINK, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import (
    Motion,
    Verb,
    after,
    at_once,
    change,
    hide,
    in_turn,
    move_camera,
    show,
    together,
    wait,
)
from perceptron.story.geometry import Line, Spot, height, segment
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import close_ring, light_dial, speaker
from perceptron.storyboards.trials import about_one_place, room_for, trials_of, try_each


def one_fix(stage: Stage, step: int) -> Iterator[Shot]:
    say, trace = speaker(stage, "fix"), stage.trace
    index, before = trace.steps[step - 1].point or 0, trace.state(step - 1).weights
    side, label = trace.judge.side(before, trace.judge.points[index]), trace.dataset.labels[index]
    camera = _close_camera(stage, step)

    push_in = together(move_camera(camera, 1.5), hide(Counter, Key, Axes), change(Points, 1, dim=0.9))
    look = _ring_on(stage, step), push_in, _show_inputs(stage, camera, step)
    yield Shot("training.mistake", say(_wrongness(stage, step) if side else "on_line"), *look)

    states = before, trace.moment(step).weights
    ends = [end for weights in states for end in accumulate(terms_of(stage, weights, index), EXACT.add, initial=ZERO)]
    trials = trials_of(stage, step)
    sums = [total_of(terms_of(stage, weights, index)) for weights in (*states, *trials)]
    whole, near = (
        about_one_place(sums[0], room_for(ends), room_for([ZERO, *sums], "0.3")) if trials else [room_for(ends)] * 2
    )
    crosses = sums[0] * sums[1] < 0
    line = NumberLine(
        box=_strip(stage), low=whole[0], high=whole[1], unit=_unit(*near), beyond=70 * (crosses or not side), laid=0
    )
    lay = show(line), change(NumberLine, 2.9, easing=ramp, laid=1)
    yield Shot("training.terms", say(("terms_below", "terms_zero", "terms_above")[side + 1]), *lay, rest=0.9)

    ask = say(f"{'ask' if crosses else 'push'}_{'up' if label > 0 else 'down'}")
    yield Shot("training.ask", ask, change(NumberLine, 0.9, wanted=1), think=THINK - 0.9)

    said = [_outcome(stage, step)]
    if trials:
        yield from try_each(stage, step, trials, near)
    else:
        said.insert(0, say("all" if trace.settings else "loop"))
    clear = together(
        hide(Ghost, Label), change(NumberLine, 0.45, wanted=0), change(Neuron, 0, aim=None), show(Counter())
    )
    trail = show(Ghost(tag="before", weights=before), seconds=0)
    yield Shot("training.fix", said, clear, trail, *_through_zero(stage, step), rest=1)


def _ring_on(stage: Stage, step: int) -> Verb:
    def bind(stage: Stage, start: State) -> Motion:
        is_ringed = start.place == Place(step, "sampled")
        move = in_turn(hide(Ring, seconds=0.15), sample(stage.trace, step), close_ring())
        return (wait(0) if is_ringed else move)(stage, start)

    return bind


def crossing(stage: Stage, step: int) -> Shot:
    """For a run whose first nudges all fall short: one that does not, with its sum on the number line."""
    trace, now = stage.trace, stage.trace.steps[step - 1]
    sums = [
        total_of(terms_of(stage, weights, now.point or 0)) for weights in (trace.state(step - 1).weights, now.weights)
    ]
    low, high = room_for([ZERO, *sums], "0.8")
    line = NumberLine(box=_strip(stage), low=low, high=high, unit=_unit(low, high), cleared=1)
    push_in = (
        move_camera(_close_camera(stage, step), 1.2),
        hide(Axes, Key),
        change(Points, 1, dim=0.9),
        light_dial(now.weight),
    )
    look = sample(trace, step), together(close_ring(), *push_in), show(line), wait(0.5)
    said = speaker(stage, "fix")("enough" if sums[1] else "just_enough", name=stage.facts.classes[sums[0] < 0])
    return Shot("training.crossing", said, *look, *_through_zero(stage, step), change(Ring, 0.3, ticked=1), rest=0.7)


def _strip(stage: Stage) -> Box:
    return stage.places.strip._replace(left=stage.places.short_plot.left, right=stage.places.short_plot.right)


def _unit(low: Decimal, high: Decimal) -> Decimal:
    return EXACT.scaleb(ONE, ROUGH.divide(ROUGH.subtract(high, low), 3).adjusted())


def _wrongness(stage: Stage, step: int) -> str:
    if stage.facts.lamp:
        return "stays_dark" if stage.trace.dataset.labels[stage.trace.steps[step - 1].point or 0] > 0 else "lights"
    return "mistake"


def _through_zero(stage: Stage, step: int) -> list[Verb]:
    """The update. If the sum changes its sign, it rests a moment at 0, with the line on the point."""
    trace, index = stage.trace, stage.trace.steps[step - 1].point or 0
    before, after = trace.state(step - 1).weights, trace.moment(step).weights
    old, new = (total_of(terms_of(stage, weights, index)) for weights in (before, after))
    if old * new >= 0:
        return [update(trace, step, 2.8)]
    # A hair past 0, so that the point has a side.
    share = min(1, float(ROUGH.divide(old, ROUGH.subtract(old, new))) + 1e-4)
    arrive = turn(blended(before, after, share), 0.7 + 1.2 * share, place=Place(step, "sampled")), at_once(moving=True)
    return [*arrive, close_ring(0.7), update(trace, step, 1.9 - 1.2 * share)]


def _close_camera(stage: Stage, step: int) -> Camera:
    """As near to the point as keeps the line in sight, before and after."""
    trace, spot = stage.trace, stage.spot_of(stage.trace.steps[step - 1].point or 0)
    lines = [stage.facts.line(weights) for weights in (trace.state(step - 1).weights, trace.moment(step).weights)]
    across, up = stage.home.scale
    spot = between(spot, _foot(lines[0], spot, stage.home), 0.4)
    frame = stage.places.short_plot
    clear = min(frame.bottom, stage.layout.lowest_words)
    for zoom in (*((5, 3.6) if stage.facts.count > FEW else ()), 3.2, 2.6, 2.1, 1.6, 1.2, 0.9, 0.6):
        centre = spot[0], spot[1] - (frame.bottom - clear) / 2 / (up * zoom)
        camera = Camera(frame, centre, (across * zoom, up * zoom))
        inner = Camera(Box.around((0, 0), frame.width * 0.6, (clear - frame.top) * 0.6), spot, camera.scale)
        if all(segment(line, inner.window) or not hypot(*line[:2]) for line in lines):
            break
    return camera


def _foot(line: Line, spot: Spot, camera: Camera) -> Spot:
    """The spot on the line that looks nearest."""
    a, b = (line[axis] / camera.scale[axis] ** 2 for axis in (0, 1))
    if not segment(line):
        return spot
    away = height(line, spot) / (a * line[0] + b * line[1])
    return spot[0] - a * away, spot[1] - b * away


def _show_inputs(stage: Stage, camera: Camera, step: int) -> Verb:
    """Beside the point, on the side that the line does not come from."""
    index, line = stage.trace.steps[step - 1].point or 0, stage.facts.line(stage.trace.state(step - 1).weights)
    texts = [input_text(stage, index, axis) for axis in (0, 1)]
    first, second = (width(text, 44, "math") for text in texts)
    at = camera.at(stage.spot_of(index))
    x, y = clear_place(stage, camera, at, (first + second + 70, 48), line, gap=150 if stage.facts.lamp else 74)
    places = (x - second / 2 - 14, y), (x + first / 2 + 14, y)
    colours = stage.theme.x_input, stage.theme.y_input
    numbers = [Label(tag=INPUT_TAGS[i], text=texts[i], at=places[i], colour=colours[i], size=44) for i in (0, 1)]
    signs = stage.words("format.pair", x="", y="").replace(" ", "")
    edges = places[0][0] - first / 2 - 10, places[0][0] + first / 2 + 8, places[1][0] + second / 2 + 10
    marks = [
        Label(tag=sign, text=sign, at=(at, y), colour=stage.theme.muted, size=44)
        for sign, at in zip(signs, edges, strict=True)
    ]
    return show(*numbers, *marks)


def _outcome(stage: Stage, step: int) -> Phrase:
    say, trace, facts = speaker(stage, "fix"), stage.trace, stage.facts
    now, before = trace.steps[step - 1], trace.state(step - 1).weights
    index = now.point or 0
    label, point = trace.dataset.labels[index], trace.judge.points[index]
    sums = (total_of(terms_of(stage, weights, index)) for weights in (before, now.weights))
    old, new = (EXACT.multiply(total, label) for total in sums)
    crosses = trace.judge.side(before, point) * trace.judge.side(now.weights, point) < 0
    if new < old:
        effect = "backward"
    elif crosses and facts.shows(before) and facts.shows(now.weights):
        effect = "crosses"
    elif trace.judge.verdict(now.weights, index).right:
        effect = "mended" if new else "reaches"
    else:
        effect = "nearer" if new > old else "same"
    return say(effect, name=facts.classes[label > 0])


def pull_back(stage: Stage) -> Verb:
    """Undoes the close-up."""
    leave = together(
        hide(NumberLine, Trial, Label, Ghost, Ring),
        hide(Total, seconds=0.2),
        change(Neuron, 0.45, lit=(0, 0, 0)),
        change(Points, 0.8, dim=0),
    )
    return together(leave, after(0.25, move_camera(stage.home, 1)))
