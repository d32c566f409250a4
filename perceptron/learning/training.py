"""From a user's data and options to a trace: the defaults, `--scale auto`, and advice when errors are left."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, TypedDict, Unpack, get_args, get_type_hints

import numpy as np
from msgspec.structs import replace

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import exact
from perceptron.data.source import DataOptions, load_dataset
from perceptron.learning import defaults
from perceptron.learning.scaling import standard_scaling
from perceptron.learning.separability import is_separable
from perceptron.learning.series import require_runs
from perceptron.learning.trainer import run
from perceptron.limits import MAX_STEPS
from perceptron.messages import InputError, counted, note, require_choice, require_whole
from perceptron.trace.model import Settings, Trace
from perceptron.trace.neuron import Weights


class TrainingOptions(TypedDict, total=False):
    seed: int | None
    rule: str | None
    flip: str | None
    order: str | None
    learning_rate: float | str | Decimal | None
    max_steps: int | None
    start: str | Sequence[float | str | Decimal] | None
    scale: str | None


class Options(DataOptions, TrainingOptions, total=False):
    pass


def train(data: Any = defaults.DEFAULT_DATA, labels: Any = None, **options: Unpack[Options]) -> Trace:
    """Train one neuron on a built-in set, a table, or points with their labels. Options mirror the command line's."""
    return first_run(data, labels, options, runs=1)


def first_run(data: Any, labels: Any, options: Mapping[str, Any], runs: int) -> Trace:
    """The first of so many runs. A series that is past the limits is refused before this one starts."""
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise InputError(f"There is no option {unknown[0]!r}. Training takes: {', '.join(Options.__annotations__)}.")
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    training = {name: given.pop(name) for name in TrainingOptions.__annotations__ if name in given}
    scale = training.pop("scale", None)
    require_choice("--scale", "auto" if scale is None else scale, ("auto", "none", "standard"))
    raw = _raw_settings(training)
    dataset = load_dataset(data, labels, **given)
    if dataset.builtin == "insects" and "seed" not in training:
        raw = replace(raw, seed=defaults.INSECTS_SEED)
    require_runs(len(dataset.points), raw.max_steps, runs)
    trace = _best_scaling(dataset, raw, scale, training, runs)
    if trace.steps or trace.result.q or training.keys() & {"seed", "start"} or not (seed := _livelier_seed(trace, raw)):
        return trace
    note(f"Seed {raw.seed} starts with no errors, which leaves nothing to watch. Using seed {seed}.")
    return _best_scaling(dataset, replace(raw, seed=seed), scale, training, runs)


def _livelier_seed(trace: Trace, settings: Settings) -> int | None:
    """The next seed whose first line lies among the points, and is wrong on many whichever way it faces."""
    judge, count = trace.judge, len(trace.dataset.points)
    positive = np.array(judge.labels) > 0
    for seed in range(settings.seed + 1, settings.seed + 1000):
        start = run(trace.dataset, replace(settings, seed=seed, max_steps=0), trace.scaling, judge).start
        if 0.2 <= start.q / count <= 0.8 and 0 < (judge.mistakes(start.weights) != positive).sum() < count:
            return seed
    return None


def _best_scaling(dataset: Dataset, raw: Settings, scale: str | None, training: dict[str, Any], runs: int) -> Trace:
    if scale == "standard":
        return _scaled_run(dataset, raw, training, runs)
    trace = run(dataset, raw, None)
    if (scale or ("none" if dataset.builtin else "auto")) == "none" or not trace.result.q or raw.start:
        return trace
    note(
        f"On the raw numbers, {counted(raw.max_steps, 'step')} left {counted(trace.result.q, 'point')} on the wrong "
        "side. Training again on standardised features; --scale none keeps the raw ones."
    )
    scaled = _scaled_run(dataset, raw, training, runs)
    if scaled.result.q >= trace.result.q:
        note("That did no better, so the run on the raw numbers is kept.")
    return min(trace, scaled, key=lambda one: one.result.q)


def advice(trace: Trace) -> str:
    """What to try when errors are left."""
    if not is_separable(trace.dataset):
        return (
            "No line separates these classes (an exact test), so some errors must remain. "
            "The result is the best line seen. Other columns may separate better."
        )
    scale = "" if trace.scaling else "--scale standard, "
    steps = min(MAX_STEPS, 10 * max(len(trace.steps), defaults.RAW_STEPS))
    return f"A separating line exists, but this run did not find it. Try {scale}--max-steps {steps} or another --seed."


def _raw_settings(given: dict[str, Any]) -> Settings:
    choices = get_type_hints(Settings)
    for name in given.keys() & {"rule", "flip", "order"}:
        require_choice(f"--{name}", given[name], get_args(choices[name]))
    rate = exact(given.get("learning_rate", defaults.DEFAULT_RATE), "--learning-rate")
    if rate <= 0:
        raise InputError(f"--learning-rate must be above 0, not {rate}.")
    rule = given.get("rule", "article")
    return Settings(
        seed=require_whole("--seed", given.get("seed", defaults.OTHER_SEED), 0, 2**53),
        rule=rule,
        flip=given.get("flip", "worse" if rule == "article" else "never"),
        order=given.get("order", "random"),
        learning_rate=rate,
        max_steps=require_whole("--max-steps", given.get("max_steps", defaults.RAW_STEPS), 0, MAX_STEPS),
        start=_start(given["start"]) if "start" in given else None,
        scale="none",
    )


def _start(value: Any) -> Weights:
    parts = value.split(",") if isinstance(value, str) else list(value) if hasattr(value, "__iter__") else []
    if len(parts) != 3:
        raise InputError(f"--start takes three weights, such as 1.5,-2,0, not {value!r}.")
    a, b, c = (exact(part, "--start") for part in parts)
    return a, b, c


def _scaled_run(dataset: Dataset, raw: Settings, given: dict[str, Any], runs: int) -> Trace:
    """What the user set stays as set; the rest takes the defaults that suit standardised features."""
    settings = replace(raw, scale="standard")
    if "flip" not in given and raw.rule == "article":
        settings = replace(settings, flip="better")
    if "max_steps" not in given:
        settings = replace(
            settings, max_steps=defaults.SEPARABLE_STEPS if is_separable(dataset) else defaults.SCALED_STEPS
        )
    require_runs(len(dataset.points), settings.max_steps, runs)
    return run(dataset, settings, standard_scaling(dataset))
