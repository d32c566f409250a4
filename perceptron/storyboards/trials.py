"""What each dial would do to a mistake's sum, tried side by side on the number line."""

from collections.abc import Iterator
from decimal import Decimal, localcontext

from perceptron.data.numbers import EXACT, ONE, ROUGH
from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.boundary import Ghost
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.number_line import NumberLine, Trial
from perceptron.stage.parts.working import terms_of, total_of
from perceptron.stage.shots import Shot
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, change, hide, in_turn, put, together, wait
from perceptron.story.facts import with_weight
from perceptron.storyboards.lesson import light_dial, speaker
from perceptron.trace.neuron import Weights

Span = tuple[Decimal, Decimal]


def about_one_place(value: Decimal, *spans: Span) -> list[Span]:
    """The shortest spans that hold these, with the value at the same place in each, so that a zoom leaves it still."""

    def lengths(share: Decimal) -> list[Decimal]:
        with localcontext(ROUGH):
            return [max((value - low) / share, (high - value) / (1 - share)) for low, high in spans]

    share = min((Decimal(tenths) / 10 for tenths in range(2, 9)), key=lambda one: ROUGH.multiply(*lengths(one)))
    return [(EXACT.fma(-share, length, value), EXACT.fma(1 - share, length, value)) for length in lengths(share)]


def room_for(values: list[Decimal], spare: str = "0.12") -> Span:
    room = ROUGH.multiply(ROUGH.subtract(max(values), min(values)) or ONE, Decimal(spare))
    return ROUGH.subtract(min(values), room), ROUGH.add(max(values), room)


def try_each(stage: Stage, step: int, trials: tuple[Weights, ...], near: Span) -> Iterator[Shot]:
    """The first dial slowly, then the others beside it, and then the one that chance picks."""
    say, trace = speaker(stage, "fix"), stage.trace
    now, before = trace.steps[step - 1], trace.state(step - 1).weights
    index, point = now.point or 0, trace.judge.points[now.point or 0]
    sums = [total_of(terms_of(stage, weights, index)) for weights in (before, *trials)]
    first, second, *third = (_try(stage, before, weights, dial) for dial, weights in enumerate(trials))

    zoom = in_turn(change(NumberLine, 0.3, wanted=0, cleared=1), change(NumberLine, 0.9, low=near[0], high=near[1]))
    nudge = EXACT.subtract(trials[0][0], before[0])
    way = "up" if nudge > 0 else "down"
    said = say(("against_" + way, "no_input", "try_" + way)[int(point[0].compare(0)) + 1], rate=nudge.copy_abs())
    yield Shot(
        "training.try",
        said,
        change(Neuron, 0, aim=trials[0]),
        together(zoom, in_turn(light_dial(0), change(Neuron, 0.4, aim_written=1))),
        first,
        rest=1.3,
    )

    name = "trials" if len(set(sums[1:])) > 1 else "trials_alike"
    if point[1] < 0 <= point[0]:
        name = "trials_negative"
    yield Shot(
        "training.trials",
        say(name),
        hide(Label, seconds=0.2),
        second,
        change(Neuron, 0.2, aim_written=0),
        *third,
        light_dial(None),
        rest=1,
    )

    chosen = now.weight or 0
    hops = [light_dial((chosen + hop) % len(trials), 0.26) for hop in (1, 2, 4, 5)]
    tags = [f"trial {dial}" for dial in range(len(trials)) if dial != chosen]
    losers = together(*(hide(Trial, Ghost, tag=tag) for tag in tags))
    pick = (
        change(Neuron, 0, aim=None),
        *hops,
        together(light_dial(chosen), losers, change(Ghost, 0.3, tag=f"trial {chosen}", opacity=1)),
        change(Trial, 0.4, tag=f"trial {chosen}", row=2),
    )
    yield Shot("training.chance", say("chance"), *pick, rest=0.2)


def trials_of(stage: Stage, step: int) -> tuple[Weights, ...]:
    """What the article's rule would do if chance chose each weight. Other rules have no choice to make."""
    trace, now = stage.trace, stage.trace.steps[step - 1]
    if now.weight is None or now.point is None or not trace.settings:
        return ()
    before, rate = trace.state(step - 1).weights, trace.settings.learning_rate
    inputs = (*trace.judge.points[now.point], ONE)[: 2 + trace.has_bias]
    signs = [trace.dataset.labels[now.point] * (1 if value >= 0 else -1) for value in inputs]
    return tuple(with_weight(before, i, EXACT.fma(sign, rate, before[i])) for i, sign in enumerate(signs))


def _try(stage: Stage, before: Weights, weights: Weights, dial: int) -> Verb:
    tag = f"trial {dial}"
    ghost = Ghost(tag=tag, weights=before, colour=stage.theme.of_input(dial))
    trial = Trial(tag=tag, dial=dial, row=dial, before=before, after=weights, drawn=0)
    moves = (
        change(Ghost, 1.1, tag=tag, weights=weights),
        change(Trial, 1.1, tag=tag, easing=ramp, drawn=1),
    )
    others = (change(Ghost, 0.3, tag=f"trial {other}", opacity=0.6) for other in range(dial))
    ready = together(light_dial(dial, 0.3), *others)
    return in_turn(
        change(Neuron, 0, aim=weights),
        ready,
        put(ghost, trial),
        together(*moves),
        wait(0.3),
    )
