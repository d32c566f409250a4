"""Traces that between them hold every state a film has to show."""

from collections.abc import Callable
from functools import cache
from random import Random

from perceptron import Recorder, Trace, train
from perceptron.data.builtin import BUILTINS


def flats() -> Trace:
    """A made-up table whose columns differ in size, and lie far from the origin."""
    rng = Random(5)
    homes = [(38, 310_000, "studio"), (64, 420_000, "family")] * 12
    points = [(round(rng.gauss(area, 6), 1), round(rng.gauss(price, 30_000), -2)) for area, price, _ in homes]
    kinds = [kind for *_, kind in homes]
    return train(points, kinds, classes="studio,family", axis_names="area,price", scale="standard", seed=2)


def recorded(*, with_point: bool) -> Trace:
    """A user's own textbook loop on the insects, in floats."""
    data = BUILTINS["insects"]()
    points = [(float(x), float(y)) for x, y in data.points]
    weights, bias = [0.5, 0.1], -8.0
    recorder = Recorder(points, data.labels, weights=weights, bias=bias)
    for index in list(range(len(points))) * 3:
        (x, y), label = points[index], data.labels[index]
        if (weights[0] * x + weights[1] * y + bias >= 0) != (label > 0):
            weights, bias = [weights[0] + 0.003 * label * x, weights[1] + 0.003 * label * y], bias + 0.003 * label
        recorder.step(weights, bias, point=index if with_point else None)
    return recorder.trace()


_MAKERS: dict[str, Callable[[], Trace]] = {
    "default": train,
    "xor": lambda: train("xor"),
    "scaled": flats,
    "recorded": lambda: recorded(with_point=True),
    "recorded-no-point": lambda: recorded(with_point=False),
    "horizontal": lambda: train(seed=8, start="0.2,-0.2,8.5", max_steps=4),
    "out-of-sight": lambda: train(seed=1041, max_steps=6),
    "no-line": lambda: train(seed=1, start="0.2,0,1.5", max_steps=4),
    "all-zero": lambda: train(seed=1, start="0.2,0,0", max_steps=4),
    # Step 1 puts a point on the line, and step 2 samples it.
    "on-line": lambda: train(seed=130, start="0.4,-0.4,10.2", max_steps=4),
    "start-flip": lambda: train(seed=14),
    "worse-flip": lambda: train(seed=796, max_steps=8),
    "opposed": lambda: train(seed=133, max_steps=26),
    "no-steps": lambda: train(start="1.4,-0.8,1.4"),
    "errors-left": lambda: train(seed=1, max_steps=12),
}
CASES: dict[str, Callable[[], Trace]] = {name: cache(make) for name, make in _MAKERS.items()}

# The step on which each special case shows.
STEP_OF: dict[str, int] = {
    "horizontal": 1,
    "out-of-sight": 5,
    "no-line": 1,
    "all-zero": 1,
    "on-line": 1,
    "start-flip": 0,
    "worse-flip": 7,
    "opposed": 25,
    "no-steps": 0,
    "errors-left": 12,
}
