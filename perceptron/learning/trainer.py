"""One deterministic run. The draws come from one generator, in the article's own order."""

from decimal import Decimal
from random import Random

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import ZERO
from perceptron.learning.descent import descend
from perceptron.learning.flips import flip_of
from perceptron.trace.judge import Judge, judge_for
from perceptron.trace.model import Ending, Scaling, Settings, Start, Step, Trace
from perceptron.trace.neuron import ANSWER_ON_LINE, weighted_sum
from perceptron.trace.rules import RULES, GradientRule, MistakeRule
from perceptron.trace.run import best_of, last_of


def run(dataset: Dataset, settings: Settings, scaling: Scaling | None, judge: Judge | None = None) -> Trace:
    """`judge` spares a series of runs from preparing the same points again."""
    if judge is None or judge.zero != settings.zero:
        judge = judge_for(dataset, scaling, settings.zero)
    rng = Random(settings.seed)
    start = _start(settings, judge, rng)
    rule = RULES[settings.rule]
    ending: Ending
    if isinstance(rule, GradientRule):
        start, steps, ending = descend(rule, settings, judge, start)
        result = last_of(start, steps, scaling)
    else:
        steps = _correct_mistakes(rule, settings, judge, start, rng)
        result = best_of(start, steps, scaling)
        ending = "out of steps" if result.q else "solved"
    return Trace(dataset, settings, scaling, start, tuple(steps), result, ending)


def _correct_mistakes(rule: MistakeRule, settings: Settings, judge: Judge, start: Start, rng: Random) -> list[Step]:
    count, on_line = len(judge.points), ANSWER_ON_LINE[settings.zero]
    weights, q = (start.flip or start).weights, (start.flip or start).q
    steps: list[Step] = []
    while q > 0 and len(steps) < settings.max_steps:
        index = rng.randint(0, count - 1) if settings.order == "random" else len(steps) % count
        point, label = judge.points[index], judge.labels[index]
        predicted = on_line
        if total := weighted_sum(weights, point):
            predicted = -1 if total.is_signed() else 1
        chosen = flip = None
        if predicted != label:
            weights, chosen = rule.update(weights, point, label, settings.learning_rate, settings.bias, rng)
            previous_q, (q, flipped_q) = q, judge.both_ways(weights)
            flip = flip_of(settings.flip, weights, q, flipped_q, previous_q)
        steps.append(Step(index, predicted, chosen, weights, q, flip))
        if flip:
            weights, q = flip.weights, flip.q
    return steps


def _start(settings: Settings, judge: Judge, rng: Random) -> Start:
    # Adding 0.0 turns a drawn -0.0 into 0.0. The draws are made even when --start replaces them.
    a, b, c = (Decimal(repr(round(rng.random() * 10 - 5, 1) + 0.0)) for _ in range(3))
    weights = settings.start or (a, b, c if settings.bias else ZERO)
    q, flipped_q = judge.both_ways(weights)
    # At the start, "worse" means that every point is wrong.
    return Start(weights, q, flip_of(settings.flip, weights, q, flipped_q, len(judge.points) - 1))
