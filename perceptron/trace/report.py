"""A trace in plain text, for a terminal, a notebook or a spreadsheet."""

from collections.abc import Iterator
from decimal import Decimal

from perceptron.data.numbers import ONE, canonical, significant
from perceptron.messages import counted
from perceptron.trace.model import Result, Step, Trace, judge_for
from perceptron.trace.neuron import Judge, Weights, answer, has_line, negated, rounded, slope_form, weighted_sum

_DIGITS = range(6, 35)

Cell = str | int | Decimal | None


def plain(number: Decimal) -> str:
    return format(number, "f" if -7 < number.adjusted() < 16 else "e")


def printed_weights(result: Result, judge: Judge) -> Weights:
    """The result's weights with the fewest digits that keep its Q, and at least six where it has them."""
    shorter = (rounded(result.weights, digits) for digits in _DIGITS)
    return next((weights for weights in shorter if judge.q(weights) == result.q), result.weights)


def equation(result: Result, judge: Judge) -> str:
    """The result's line, with enough digits to keep its Q."""
    weights = result.weights
    if not has_line(weights):
        return "no line"
    true_k, true_b = slope_form(weights)

    def keeps_q(k: Decimal, b: Decimal) -> bool:
        line = (k, -ONE, b) if weights[1] else (-ONE, k, b)
        return judge.q(negated(line) if (weights[1] or weights[0]) > 0 else line) == result.q

    shorter = [(canonical(significant(true_k, n)), canonical(significant(true_b, n))) for n in _DIGITS]
    k, b = next((pair for pair in shorter if keeps_q(*pair)), shorter[0])
    left = f"{'y' if weights[1] else 'x'} {'=' if (k, b) == (true_k, true_b) else '~'} "
    if not k:
        return left + plain(b)
    offset = f" {'+' if b > 0 else '-'} {plain(b.copy_abs())}" if b else ""
    return f"{left}{'' if k == 1 else '-' if k == -1 else plain(k)}x{offset}"


def data_judge(trace: Trace) -> Judge:
    return judge_for(trace.dataset, None) if trace.scaling else trace.judge


def summary(trace: Trace) -> str:
    data, result, judge = trace.dataset, trace.result, data_judge(trace)
    run = "recorded loop"
    if settings := trace.settings:
        run = f"seed {settings.seed}, rule {settings.rule}, flip {settings.flip}, scale {settings.scale}"
    counts = counted(len(trace.steps), "step"), counted(len(trace.updates), "update"), counted(len(trace.flips), "flip")
    return "\n".join(
        [
            f"data     {counted(len(data.points), 'point')}: {data.classes[0]} (-1), {data.classes[1]} (+1)",
            f"axes     x = {data.features[0]}, y = {data.features[1]}",
            f"run      {run}",
            f"steps    {', '.join(counts)}",
            f"errors   Q = {trace.start.q} at the start, Q = {result.q} at step {result.step}",
            f"weights  {', '.join(map(plain, printed_weights(result, judge)))}",
            f"line     {equation(result, judge)}",
            *_scaled_lines(trace),
        ]
    )


def _scaled_lines(trace: Trace) -> list[str]:
    """Without these, the weights above would seem to contradict the film's."""
    if not (scaling := trace.scaling):
        return []
    formulas = ", ".join(
        f"({name} {'+' if centre < 0 else '-'} {plain(centre.copy_abs())}) * {plain(factor)}"
        for name, centre, factor in zip("xy", scaling.centre, scaling.factor, strict=True)
    )
    weights = ", ".join(map(plain, rounded(trace.state(trace.result.step).weights, _DIGITS[0])))
    return [
        f"scaled   each step's sum and weights use {formulas}",
        f"         In those units, which the film shows rounded, the weights are {weights}",
    ]


def step_rows(trace: Trace) -> Iterator[list[Cell]]:
    """A header, then a row for the start, each step and each flip. Points count from 1, as a table's rows do."""
    data = trace.dataset
    yield ["step", "event", "point", *data.features, "class", "sum", "answer", "weight", "w0", "w1", "w2", "Q"]
    before = trace.start.weights
    for number in range(len(trace.steps) + 1):
        moment = trace.moment(number)
        sample: list[Cell] = [None] * 7
        event = "start" if not number else "update" if moment.weights != before else "no change"
        if isinstance(moment, Step) and (index := moment.point) is not None:
            inputs = trace.judge.points[index]
            names = data.class_name(data.labels[index]), data.class_name(answer(before, inputs))
            chosen = None if moment.weight is None else f"w{moment.weight}"
            sample = [
                index + 1,
                *data.points[index],
                names[0],
                canonical(weighted_sum(before, inputs)),
                names[1],
                chosen,
            ]
        yield [number, event, *sample, *moment.weights, moment.q]
        if moment.flip:
            yield [number, "flip", *[None] * 7, *moment.flip.weights, moment.flip.q]
        before = (moment.flip or moment).weights
