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
from perceptron.stage.parts.number_line import NumberLine
from perceptron.stage.parts.points import FEW, Points, Ring
from perceptron.stage.parts.working import INPUT_TAGS, input_text, terms_of, total_of
from perceptron.stage.placing import clear_place
from perceptron.stage.run_verbs import sample, update
from perceptron.stage.shots import THINK, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import Motion, Verb, after, change, hide, in_turn, move_camera, put, show, together, wait
from perceptron.story.facts import with_weight
from perceptron.story.geometry import Line, Spot, height, segment, visible_change
from perceptron.story.stops import before_landing
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import close_ring, light_dial, speaker
from perceptron.trace.neuron import Weights

_SEARCHED = 40


def step_to_explain(stage: Stage) -> int | None:
    """The update that shows the idea best: in sight, with most still to learn, and crossing its point."""
    trace, facts = stage.trace, stage.facts

    def worth(step: int) -> tuple[bool, ...]:
        index, before, after = (
            trace.steps[step - 1].point or 0,
            trace.state(step - 1).weights,
            trace.moment(step).weights,
        )
        in_sight = facts.shows(before) and facts.shows(after)
        moves = visible_change(facts.line(before), facts.line(after)) > 0.04
        old, new = (total_of(terms_of(stage, weights, index)) for weights in (before, after))
        crosses = old * new < 0
        plainly = crosses and 6 * min(abs(old), abs(new)) > abs(new - old)
        return (
            max(map(abs, stage.spot_of(index))) <= 1,
            in_sight,
            4 * trace.state(step - 1).q >= 3 * trace.state(0).q,
            crosses,
            moves,
            all(trace.judge.points[index]),
            plainly,
        )

    steps = [step for step in trace.updates[:_SEARCHED] if (verdict := trace.verdict(step)) and not verdict.right]
    return max(before_landing(facts, steps, 0) or steps[:1], key=worth, default=None)


def one_fix(stage: Stage, step: int) -> Iterator[Shot]:
    say, trace = speaker(stage, "fix"), stage.trace
    index, before = trace.steps[step - 1].point or 0, trace.state(step - 1).weights
    side, label = trace.judge.side(before, trace.judge.points[index]), trace.dataset.labels[index]
    trials, camera = _trials(stage, step), _close_camera(stage, step)

    push_in = together(move_camera(camera, 1.5), hide(Counter, Key, Axes), change(Points, 1, dim=0.9))
    said = [say("mistake" if side else "on_line"), *([say("rescaled")] if trace.scaling else [])]
    yield Shot("training.mistake", said, sample(trace, step), close_ring(), push_in, _show_inputs(stage, camera, step))

    lay = in_turn(show(_number_line(stage, step, trials)), change(NumberLine, 3.2, easing=ramp, laid=1))
    yield Shot("training.terms", say(("terms_below", "terms_zero", "terms_above")[side + 1]), lay)

    ask = say("ask_up" if label > 0 else "ask_down")
    yield Shot("training.ask", ask, together(hide(Label), change(NumberLine, 1, wanted=1)), think=THINK - 0.8)

    if trials and trace.settings:
        yield from _try_each(stage, step, trials, trace.settings.learning_rate)

    clear = together(hide(Ghost), change(NumberLine, 0.45, wanted=0, faded=1), change(Neuron, 0, aim=None))
    chosen, said_first = trace.steps[step - 1].weight, [say("all" if trace.settings else "loop")]
    if chosen is not None:
        hops = [light_dial((chosen + hop) % (2 + trace.has_bias), 0.26) for hop in (1, 2, 4, 5)]
        yield Shot("training.chance", say("chance"), together(clear, in_turn(*hops, light_dial(chosen))))
        said_first = []
    trail = show(Ghost(tag="before", weights=before), seconds=0)
    said = [*said_first, _outcome(stage, step)]
    old, now = trace.state(step - 1).q, trace.moment(step)
    if now.q < old and not trace.judge.verdict(now.weights, index).right:
        said.append(say("others_gain", before=old, q=now.q))
        clear = together(clear, show(Counter()))
    yield Shot("training.fix", said, clear, trail, update(trace, step, 3), rest=0.7)
    if trace.settings:
        yield from _rule(stage, step)


def _try_each(stage: Stage, step: int, trials: tuple[Weights, ...], rate: Decimal) -> Iterator[Shot]:
    say, trace = speaker(stage, "fix"), stage.trace
    index, before = trace.steps[step - 1].point or 0, trace.state(step - 1).weights
    tries = [_try(stage, before, weights, order, len(trials)) for order, weights in enumerate(trials)]
    begin, point = change(NumberLine, 0.2, wanted=0), trace.judge.points[index]
    if min(point) >= 0:
        sums = {total_of(terms_of(stage, weights, index)) for weights in trials}
        said = [say("trials" if len(sums) > 1 else "trials_alike", rate=rate)]
        yield Shot("training.trials", said, begin, *tries, rest=0)
        return
    # With a negative input the dials turn different ways, so each gets its own reason.
    for order, (weights, verb) in enumerate(zip(trials, tries, strict=True)):
        way = "up" if weights[order] > before[order] else "down"
        if order == 2:
            said = [say(f"bias_{way}")]
        elif point[order]:
            said = [
                say("positive" if point[order] > 0 else "negative", value=input_text(stage, index, order)),
                say(f"try_{way}", rate=rate),
            ]
        else:
            said = [say("no_input")]
        yield Shot(f"training.trial-{order + 1}", said, begin, verb, rest=0)


def _rule(stage: Stage, step: int) -> Iterator[Shot]:
    say, (down, up) = speaker(stage, "fix"), stage.facts.classes
    bare = together(change(NumberLine, 0.4, cleared=1), hide(Ghost, Ring, Counter), light_dial(None))
    how = "dial" if stage.trace.settings and stage.trace.settings.rule == "article" else "dials"
    said = say("rule_up", name=up), say(f"{how}_up")
    yield Shot("training.rule", said, bare, _centre_zero, together(_push(1), _sketch_a_nudge(step, 1)))
    said = say("rule_down", name=down), say(f"{how}_down")
    yield Shot("training.rule-down", said, together(_push(2), _sketch_a_nudge(step, -1)), change(Neuron, 0, aim=None))


def _sketch_a_nudge(step: int, way: int) -> Verb:
    """One more nudge of the true size, on the dial that this step turned, which moves its point's sum this way."""

    def bind(stage: Stage, start: State) -> Motion:
        trace, weights = stage.trace, start.weights
        now = trace.steps[step - 1]
        if now.weight is None or not trace.settings:
            return wait(0)(stage, start)
        given = (*trace.judge.points[now.point or 0], ONE)[now.weight]
        sign = way if given >= 0 else -way
        aim = with_weight(weights, now.weight, EXACT.fma(sign, trace.settings.learning_rate, weights[now.weight]))
        ready = together(light_dial(now.weight), hide(Ghost, seconds=0.3))
        begin = change(Neuron, 0, aim=weights), put(Ghost(weights=weights, colour=stage.theme.of_class(way)))
        move = together(change(Neuron, 1.2, aim=aim), change(Ghost, 1.2, weights=aim))
        return in_turn(ready, *begin, after(0.3, move))(stage, start)

    return bind


def _centre_zero(stage: Stage, start: State) -> Motion:
    line = start.part(NumberLine)
    reach = max(line.low.copy_abs(), line.high.copy_abs())
    return change(NumberLine, 0.5, low=EXACT.minus(reach), high=reach)(stage, start)


def _push(count: int) -> Verb:
    return change(NumberLine, 1.9, easing=ramp, pushed=count)


def _trials(stage: Stage, step: int) -> tuple[Weights, ...]:
    """What the article's rule would do if chance chose each weight. Other rules have no choice to make."""
    trace, now = stage.trace, stage.trace.steps[step - 1]
    if now.weight is None or now.point is None or not trace.settings:
        return ()
    before, rate = trace.state(step - 1).weights, trace.settings.learning_rate
    inputs = (*trace.judge.points[now.point], ONE)[: 2 + trace.has_bias]
    signs = [trace.dataset.labels[now.point] * (1 if value >= 0 else -1) for value in inputs]
    return tuple(with_weight(before, i, EXACT.fma(sign, rate, before[i])) for i, sign in enumerate(signs))


def _try(stage: Stage, before: Weights, weights: Weights, order: int, count: int) -> Verb:
    tag = f"trial {order}"
    ghost = in_turn(
        put(Ghost(tag=tag, weights=before, colour=stage.theme.of_input(order))),
        change(Ghost, 1.2, tag=tag, weights=weights),
    )
    needle = in_turn(change(Neuron, 0, aim=before), light_dial(order, 0.2), change(Neuron, 1, aim=weights))
    total = change(NumberLine, 1.2, easing=ramp, tried=(order + 1) / count)
    last = hide(Ghost, tag=f"trial {order - 1}", seconds=0.3)
    return in_turn(together(last, needle, ghost, total), wait(0.75))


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
    x, y = clear_place(stage, camera, at, (first + second + 70, 48), line, gap=74)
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


def _number_line(stage: Stage, step: int, trials: tuple[Weights, ...]) -> NumberLine:
    trace, index = stage.trace, stage.trace.steps[step - 1].point or 0
    states = trace.state(step - 1).weights, trace.moment(step).weights, *trials
    ends = [end for weights in states for end in accumulate(terms_of(stage, weights, index), EXACT.add, initial=ZERO)]
    room = ROUGH.multiply(ROUGH.subtract(max(ends), min(ends)) or ONE, Decimal("0.09"))
    box = stage.places.strip._replace(left=stage.places.short_plot.left, right=stage.places.short_plot.right)
    return NumberLine(
        box=box, low=ROUGH.subtract(min(ends), room), high=ROUGH.add(max(ends), room), laid=0, trials=trials
    )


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
        effect = "mended"
    else:
        effect = "nearer" if new > old else "same"
    return say(effect)


def pull_back(stage: Stage) -> Verb:
    """Undoes the close-up."""
    leave = together(
        hide(NumberLine, Label, Ghost, Ring), change(Neuron, 0.45, lit=(0, 0, 0)), change(Points, 0.8, dim=0)
    )
    return together(leave, after(0.25, move_camera(stage.home, 1)))
