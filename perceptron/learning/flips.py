"""When all three weights are negated."""

from perceptron.trace.model import State
from perceptron.trace.neuron import Weights, negated
from perceptron.trace.rules import Flip


def flip_of(policy: Flip, weights: Weights, q: int, flipped_q: int, previous_q: int) -> State | None:
    """The negated state, if the policy calls for it."""
    if (policy == "worse" and q > previous_q) or (policy == "better" and flipped_q < q):
        return State(negated(weights), flipped_q)
    return None
