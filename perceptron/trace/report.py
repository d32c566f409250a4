"""A trace in plain text, for a terminal, a notebook or a spreadsheet."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from perceptron.data.numbers import ONE, ZERO, canonical
from perceptron.messages import counted
from perceptron.trace.equation import equation
from perceptron.trace.judge import Judge, LoopJudge, judge_for
from perceptron.trace.neuron import Weights, negated, rounded, weighted_sum
from perceptron.trace.parts import Result, Step
from perceptron.trace.run import Run

_DIGITS = range(6, 35)

Cell = str | int | Decimal | None


class Notation(NamedTuple):
    inputs: tuple[str, str]
    weights: tuple[str, str, str]


NOTATIONS = {
    "article": Notation(("x", "y"), ("w0", "w1", "w2")),
    "textbook": Notation(("x1", "x2"), ("w1", "w2", "b")),
}


def notation_of(trace: Run, chosen: str | None = None) -> str:
    return chosen or ("textbook" if trace.is_textbook else "article")


def plain(number: Decimal) -> str:
    return format(number, "f" if -7 < number.adjusted() < 16 else "e")


def printed_weights(result: Result, judge: Judge) -> Weights:
    """The result's weights with the fewest digits that keep its Q, and at least six where it has them."""
    shorter = (rounded(result.weights, digits) for digits in _DIGITS)
    return next((weights for weights in shorter if judge.q(weights) == result.q), result.weights)


def printed_line(result: Result, judge: Judge, notation: str = "article") -> str:
    """The result's line, with enough digits to keep its Q."""
    weights = result.weights

    def keeps_q(k: Decimal, b: Decimal) -> bool:
        line = (k, -ONE, b) if weights[1] else (-ONE, k, b)
        if (weights[1] or weights[0]) > 0:
            line = negated(line)
        return judge.q(line) == result.q

    names = NOTATIONS[notation].inputs
    text = equation(weights, spell=plain, enough=keeps_q, names=names, fewest=_DIGITS[0], minus="-", about="~")
    return text or "no line"


def data_judge(trace: Run) -> Judge:
    """The judge of weights in the data's units."""
    if not trace.scaling:
        return trace.judge
    if trace.loop:
        return LoopJudge(trace.dataset, None, trace.loop, {})
    return judge_for(trace.dataset, None, trace.zero)


def summary(trace: Run, notation: str | None = None) -> str:
    data, result, judge = trace.dataset, trace.result, data_judge(trace)
    notation = notation_of(trace, notation)
    across, up = NOTATIONS[notation].inputs
    return "\n".join(
        [
            f"data     {counted(len(data.points), 'point')}: {data.classes[0]} (-1), {data.classes[1]} (+1)",
            f"axes     {across} = {data.features[0]}, {up} = {data.features[1]}",
            f"run      {', '.join(_run_facts(trace))}",
            f"steps    {', '.join(_counts(trace))}",
            f"errors   {_errors(trace)}",
            *_loss_lines(trace),
            f"weights  {', '.join(map(plain, printed_weights(result, judge)))}",
            f"line     {printed_line(result, judge, notation)}",
            *_scaled_lines(trace, notation),
            *_warnings(trace),
        ]
    )


def _run_facts(trace: Run) -> Iterator[str]:
    if trace.name:
        yield trace.name
    if settings := trace.settings:
        yield f"seed {settings.seed}, rule {settings.rule}, flip {settings.flip}, scale {settings.scale}"
    else:
        yield "recorded loop"
    if trace.zero not in ("positive", "observed"):
        yield f"zero {trace.zero}"
    if not trace.has_bias:
        yield "no bias"


def _counts(trace: Run) -> Iterator[str]:
    steps = counted(len(trace.steps), "step")
    if epochs := trace.epoch(len(trace.steps)):
        steps += f" in {counted(epochs, 'epoch')}"
    yield steps
    yield counted(len(trace.updates), "update")
    yield counted(len(trace.flips), "flip")


def _errors(trace: Run) -> str:
    result, best = trace.result, trace.best
    text = f"Q = {trace.start.q} at the start, Q = {result.q} at step {result.step}"
    if best.q < result.q:
        text += f"; the lowest was Q = {best.q}, at step {best.step}"
    return text


def _loss_lines(trace: Run) -> list[str]:
    known = [step for step in range(len(trace.steps) + 1) if trace.loss(step) is not None]
    if not known:
        return []
    ends = dict.fromkeys((known[0], known[-1]))
    text = ", ".join(f"{trace.loss(step):.6g} at {f'step {step}' if step else 'the start'}" for step in ends)
    return [f"loss     {text} ({trace.ending})" if trace.is_gradient else f"loss     {text}"]


def _scaled_lines(trace: Run, notation: str) -> list[str]:
    """Without these, the weights above would seem to contradict the film's."""
    if not (scaling := trace.scaling):
        return []
    formulas = ", ".join(
        f"({name} {'+' if centre < 0 else '-'} {plain(centre.copy_abs())}) * {plain(factor)}"
        for name, centre, factor in zip(NOTATIONS[notation].inputs, scaling.centre, scaling.factor, strict=True)
    )
    weights = ", ".join(map(plain, rounded(trace.state(trace.result.step).weights, _DIGITS[0])))
    return [
        f"scaled   each step's sum and weights use {formulas}",
        f"         In those units, which the film shows rounded, the weights are {weights}",
    ]


def _warnings(trace: Run) -> list[str]:
    if not (step := trace.backward_step):
        return []
    return [f"check    Step {step} moved its point's sum away from the label. Is the sign of the update right?"]


def step_rows(trace: Run, notation: str | None = None) -> Iterator[list[Cell]]:
    """A header, then a row for the start, each step and each flip. Points count from 1, as a table's rows do."""
    notation = notation_of(trace, notation)
    textbook = notation == "textbook"
    names = NOTATIONS[notation].weights
    features = NOTATIONS[notation].inputs if textbook else trace.dataset.features
    header: list[Cell] = ["step", "event", "point", *features, "y" if textbook else "class", "sum", "answer", "weight"]
    header += [*names, "Q"]
    # New columns come last, so that the others are in the same places in every run's table.
    has_epoch = trace.is_cyclic
    has_loss = trace.start.loss is not None or any(step.loss is not None for step in trace.steps)
    yield header + ["epoch"] * has_epoch + ["loss"] * has_loss
    classes: tuple[Cell, Cell] = (-1, 1) if textbook else trace.dataset.classes
    unsampled: list[Cell] = [None] * 7
    before = trace.start.weights
    for number in range(len(trace.steps) + 1):
        moment = trace.moment(number)
        event, sample = "start", unsampled
        if isinstance(moment, Step):
            event = "no change" if moment.weights == before else "update"
            sample = _sample(trace, moment, before, classes, names) or unsampled
        rows: list[list[Cell]] = [[number, event, *sample, *moment.weights, moment.q]]
        if moment.flip:
            rows.append([number, "flip", *unsampled, *moment.flip.weights, moment.flip.q])
        for row in rows:
            if has_epoch:
                row.append(trace.epoch(number) or None)
            if has_loss:
                row.append(_loss_cell(moment.loss) if row is rows[-1] else None)
            yield row
        before = (moment.flip or moment).weights


def _loss_cell(loss: float | None) -> Cell:
    return None if loss is None else canonical(Decimal(repr(loss)))


def _sample(
    trace: Run, step: Step, before: Weights, classes: tuple[Cell, Cell], names: tuple[str, str, str]
) -> list[Cell]:
    """The point that a step looked at, and what the neuron made of it."""
    if (index := step.point) is None:
        return []
    judge = trace.judge
    answer = step.predicted or judge.verdict(before, index, step.weights == before).answer
    total = canonical(weighted_sum(before, judge.points[index]))
    # What is −2e-17 for us was 0 in the loop's own floats.
    if trace.loop and not judge.side(before, judge.points[index]):
        total = ZERO
    return [
        index + 1,
        *trace.dataset.points[index],
        classes[judge.labels[index] > 0],
        total,
        classes[answer > 0] if answer else "on the line",
        None if step.weight is None else names[step.weight],
    ]
