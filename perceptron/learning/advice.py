"""What to tell a user whose run did not simply succeed."""

from perceptron.data.numbers import ROUGH, canonical
from perceptron.learning import defaults
from perceptron.learning.cycle import cycle
from perceptron.learning.separability import conflicts, is_separable
from perceptron.learning.series import varies_with_seed
from perceptron.limits import MAX_STEPS
from perceptron.trace.model import Settings, Trace
from perceptron.trace.report import plain


def advice(trace: Trace) -> str | None:
    if not (settings := trace.settings):
        return None
    if trace.ending in ("diverged", "stalled"):
        return _on_the_rate(trace, settings)
    if trace.ending == "growing without end":
        return (
            "These weights separate the classes, and larger ones would lower the loss further, "
            "so they grow without end. More steps only make the neuron surer."
        )
    if trace.result.q:
        return _on_the_errors(trace, settings)
    return None


def least_loss_is_not_least_q(trace: Trace) -> bool:
    """Did gradient descent settle with more errors than some other line is known to make?"""
    if trace.ending != "converged" or not trace.result.q:
        return False
    return trace.best.q < trace.result.q or is_separable(trace.dataset, bias=trace.has_bias)


def _on_the_rate(trace: Trace, settings: Settings) -> str:
    scale = "" if trace.scaling else "--scale standard or "
    if trace.ending == "diverged":
        lower = plain(canonical(ROUGH.divide(settings.learning_rate, 10)))
        return f"The run diverged: its steps overshoot, and raise the loss. Try {scale}--learning-rate {lower}."
    higher = plain(canonical(ROUGH.multiply(settings.learning_rate, 10)))
    return (
        "The run stalled short of the least loss: its steps are too small to change a weight's sixth digit. "
        f"Try {scale}--learning-rate {higher}."
    )


def _on_the_errors(trace: Trace, settings: Settings) -> str:
    data = trace.dataset
    if twins := conflicts(data):
        x, y = map(plain, data.points[twins[0]])
        return (
            f"The point ({x}, {y}) is in both classes, and no model can separate a point from itself. "
            "Check its labels, or choose columns that tell those rows apart."
        )
    separable = is_separable(data, bias=settings.bias)
    if least_loss_is_not_least_q(trace):
        fewer = "A separating line exists" if separable else f"Step {trace.best.step} had Q = {trace.best.q}"
        return f"The least loss is not the least Q. {fewer}, but --rule {settings.rule} lowers the loss, not Q."
    if separable:
        scale = "" if trace.scaling else "--scale standard, "
        steps = min(MAX_STEPS, 10 * max(len(trace.steps), defaults.RAW_STEPS))
        seed = " or another --seed" if varies_with_seed(settings) else ""
        return f"A separating line exists, but this run did not find it. Try {scale}--max-steps {steps}{seed}."
    if not settings.bias and is_separable(data):
        return "No line through the origin separates these classes (an exact test), but another does. Drop --no-bias."
    verdict = "No line separates these classes (an exact test), so some errors must remain."
    if repeats := cycle(trace):
        return (
            f"{verdict} The weights of step {repeats[0]} come back at step {repeats[1]}, so the run repeats for ever."
        )
    result = "the last line" if trace.is_gradient else "the best line seen"
    return f"{verdict} The result is {result}. Other columns may separate better."
