"""One deterministic run. The draws come from one generator, in the article's own order."""

from decimal import Decimal
from random import Random

from perceptron.data.dataset import Dataset
from perceptron.learning.rules import RULES, flip_of
from perceptron.trace.model import Scaling, Settings, Start, Step, Trace, best_of, judge_for
from perceptron.trace.neuron import Judge, answer


def run(dataset: Dataset, settings: Settings, scaling: Scaling | None, judge: Judge | None = None) -> Trace:
    """`judge` spares a series of runs from preparing the same points again."""
    judge = judge or judge_for(dataset, scaling)
    rng = Random(settings.seed)
    start = _start(settings, judge, rng)
    rule, count = RULES[settings.rule], len(judge.points)
    weights, q = (start.flip or start).weights, (start.flip or start).q
    steps: list[Step] = []
    while q > 0 and len(steps) < settings.max_steps:
        index = rng.randint(0, count - 1) if settings.order == "random" else len(steps) % count
        point, label = judge.points[index], judge.labels[index]
        predicted = answer(weights, point)
        chosen = flip = None
        if predicted != label:
            weights, chosen = rule(weights, point, label, settings.learning_rate, rng)
            previous_q, (q, flipped_q) = q, judge.both_ways(weights)
            flip = flip_of(settings.flip, weights, q, flipped_q, previous_q)
        steps.append(Step(index, predicted, chosen, weights, q, flip))
        if flip:
            weights, q = flip.weights, flip.q
    return Trace(dataset, settings, scaling, start, tuple(steps), best_of(start, steps, scaling))


def _start(settings: Settings, judge: Judge, rng: Random) -> Start:
    # Adding 0.0 turns a drawn -0.0 into 0.0. The draws are made even when --start replaces them.
    a, b, c = (Decimal(repr(round(rng.random() * 10 - 5, 1) + 0.0)) for _ in range(3))
    weights = settings.start or (a, b, c)
    q, flipped_q = judge.both_ways(weights)
    # At the start, "worse" means that every point is wrong.
    return Start(weights, q, flip_of(settings.flip, weights, q, flipped_q, len(judge.points) - 1))
