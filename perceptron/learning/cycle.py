"""Where a run that can never finish starts to repeat itself."""

from bisect import bisect_right

from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights
from perceptron.trace.rules import draws_at_random


def cycle(trace: Trace) -> tuple[int, int] | None:
    """The first two steps that end with the same weights at the same place in an epoch, with updates between them.

    From there the run repeats for ever. That holds only where nothing is drawn at random: Rosenblatt's rule in order.
    """
    if not trace.settings or not trace.is_cyclic or draws_at_random(trace.settings.rule, "cyclic"):
        return None
    count = len(trace.dataset.points)
    first_seen: dict[tuple[int, Weights], int] = {}
    for step in range(len(trace.steps) + 1):
        first = first_seen.setdefault((step % count, trace.state(step).weights), step)
        if bisect_right(trace.updates, first) < bisect_right(trace.updates, step):
            return first, step
    return None
