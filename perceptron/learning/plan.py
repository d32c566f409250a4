"""From data and checked options to the run of any seed: the defaults, and `--scale auto`."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import ONE, ZERO
from perceptron.learning import defaults
from perceptron.learning.cycle import cycle
from perceptron.learning.scaling import standard_scaling
from perceptron.learning.separability import is_separable
from perceptron.learning.trainer import run
from perceptron.limits import MAX_RUNS, MAX_STEPS, require_work
from perceptron.messages import InputError, counted, note, require_whole
from perceptron.trace.judge import Judge, judge_for
from perceptron.trace.model import Scaling, Settings, Trace
from perceptron.trace.rules import RULES, is_gradient


def require_runs(points: int, max_steps: int, runs: int) -> None:
    require_work(points, max_steps, require_whole("--runs", runs, 1, MAX_RUNS))


class Plan:
    """Everything but the seed. What is slow to prepare is shared by all `runs` seeds."""

    def __init__(self, dataset: Dataset, given: Mapping[str, Any], runs: int = 1) -> None:
        self.dataset, self.given, self.runs = dataset, given, runs
        self.raw = _raw_settings(dataset, given)
        require_runs(len(dataset.points), self.raw.max_steps, runs)

    def run(self, seed: int, *, quietly: bool = False) -> Trace:
        if self._scale == "standard":
            return self._scaled_run(seed)
        raw = run(self.dataset, replace(self.raw, seed=seed), None, self._raw_judge)
        if self._scale == "none" or not raw.result.q or self._is_worked_example(raw):
            return raw
        if not quietly:
            note(
                f"On the raw numbers, {counted(self.raw.max_steps, 'step')} left {counted(raw.result.q, 'point')} on "
                "the wrong side. Training again on standardised features; --scale none keeps the raw ones."
            )
        scaled = self._scaled_run(seed)
        if scaled.result.q < raw.result.q:
            return scaled
        if not quietly:
            note("That did no better, so the run on the raw numbers is kept.")
        return raw

    def _is_worked_example(self, raw: Trace) -> bool:
        """A few points on which the textbook's weights go round are meant to fail, in the board's own numbers."""
        is_small = len(self.dataset.points) <= defaults.HANDFUL
        return self.raw.textbook and "scale" not in self.given and is_small and cycle(raw) is not None

    @cached_property
    def _scale(self) -> str:
        chosen: str | None = self.given.get("scale")
        if chosen in ("none", "standard"):
            return chosen
        if is_gradient(self.raw.rule):
            return "standard"
        # A worked example that is cut short is meant to leave errors.
        cut_short = self.raw.textbook and self._has_limit
        if "start" in self.given or (chosen is None and (self.dataset.builtin or cut_short)):
            return "none"
        return "auto"

    @property
    def _has_limit(self) -> bool:
        return "max_steps" in self.given or "epochs" in self.given

    @cached_property
    def _raw_judge(self) -> Judge:
        return judge_for(self.dataset, None, self.raw.zero)

    @cached_property
    def _scaled(self) -> tuple[Settings, Scaling, Judge]:
        """What the user set stays as set; the rest takes the defaults that suit standardised features."""
        flip = self.given.get("flip", RULES[self.raw.rule].flip_once_scaled)
        settings = replace(self.raw, scale="standard", flip=flip)
        if not self._has_limit and not is_gradient(settings.rule):
            separable = is_separable(self.dataset, bias=settings.bias)
            settings = replace(settings, max_steps=defaults.SEPARABLE_STEPS if separable else defaults.SCALED_STEPS)
        require_runs(len(self.dataset.points), settings.max_steps, self.runs)
        scaling = standard_scaling(self.dataset, centred=settings.bias)
        return settings, scaling, judge_for(self.dataset, scaling, settings.zero)

    def _scaled_run(self, seed: int) -> Trace:
        settings, scaling, judge = self._scaled
        return run(self.dataset, replace(settings, seed=seed), scaling, judge)


def _raw_settings(dataset: Dataset, given: Mapping[str, Any]) -> Settings:
    textbook = given.get("textbook", False)
    name = given.get("rule", "rosenblatt" if textbook else "article")
    if is_gradient(name) and "order" in given:
        raise InputError(f"--order does not apply to --rule {name}, whose every step uses all points. Leave it out.")
    usual: dict[str, Any] = {
        "seed": defaults.INSECTS_SEED if dataset.builtin == "insects" else defaults.OTHER_SEED,
        "flip": RULES[name].flip,
        "order": "random",
        "learning_rate": defaults.DEFAULT_RATE,
        "start": None,
        "zero": RULES[name].zero,
    }
    if textbook:
        usual["start"] = ZERO, ZERO, ZERO
    # At a rate of 1 Adaline never settles on standardised features.
    if textbook and not is_gradient(name):
        usual |= {"order": "cyclic", "learning_rate": ONE}
    chosen = {field: given.get(field, value) for field, value in usual.items()}
    steps = _max_steps(name, len(dataset.points), given)
    return Settings(
        rule=name, max_steps=steps, scale="none", bias=not given.get("no_bias"), textbook=textbook, **chosen
    )


def _max_steps(rule: str, points: int, given: Mapping[str, Any]) -> int:
    limits: list[int] = [given["max_steps"]] if "max_steps" in given else []
    if "epochs" in given:
        limits.append(given["epochs"] * (1 if is_gradient(rule) else points))
    steps = min(limits, default=defaults.GRADIENT_STEPS if is_gradient(rule) else defaults.RAW_STEPS)
    if steps > MAX_STEPS:
        raise InputError(
            f"--epochs {given['epochs']} over {points:,} points is past the limit of {MAX_STEPS:,} steps. "
            f"Use at most {MAX_STEPS // points:,}."
        )
    return steps
