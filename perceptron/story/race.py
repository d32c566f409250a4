"""Runs on one clock, and what each is called."""

from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

from babel.lists import format_list

from perceptron.story.facts import Facts
from perceptron.story.figures import short
from perceptron.trace.model import Settings, Trace
from perceptron.trace.rules import RULES, is_gradient

# A long name is cut at its end, so what matters most comes first.
_NAMED = "rule", "flip", "bias", "learning_rate", "seed", "start", "order", "zero", "scale", "max_steps"


class Race:
    """The clock ticks once for each step or, when it goes by passes, once for each point that is looked at."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._words, self.traces = facts, facts.words, facts.traces
        self.runs = range(len(self.traces))
        self.tags = self._words("label.run_tags").split()[: len(self.traces)]

    @cached_property
    def in_passes(self) -> bool:
        """Do some runs take a point to a step, and others all the points?"""
        others = [trace for trace in self.traces if not trace.is_gradient]
        if len(others) in (0, len(self.traces)):
            return False
        # A recorded step that names no point may have looked at any number of them.
        return all(step.point is not None for trace in others for step in trace.steps)

    @property
    def by_passes(self) -> bool:
        """`--steps` and `--at` are in steps, whatever the runs."""
        return self.in_passes and not self._facts.steps

    def tick(self, run: int, step: int) -> int:
        return round(self.traces[run].passes(step) * self._facts.count) if self.by_passes else step

    def step(self, run: int, tick: int) -> int:
        """The last step that a run has made by then."""
        steps = range(len(self.traces[run].steps) + 1)
        return bisect_right(steps, tick, key=lambda step: self.tick(run, step)) - 1

    def end(self, run: int) -> int:
        return self.tick(run, len(self.traces[run].steps))

    def pass_at(self, tick: int) -> int:
        """The pass that is under way, from 1."""
        return -(-tick // self._facts.count)

    def step_length(self, run: int) -> float:
        """In the unit that the runs are measured in."""
        return 1 / self._facts.count if self.in_passes and not self.traces[run].is_gradient else 1

    @cached_property
    def given_names(self) -> list[str]:
        names = self._facts.names or [trace.name or "" for trace in self.traces]
        return [" ".join(name.split()) for name in names]

    @cached_property
    def name_parts(self) -> list[list[str]]:
        """The author's name for each run, or else the settings in which it differs from the others."""
        pairs = zip(self.given_names, self.traces, strict=True)
        return [[name] if name else self._described(trace) for name, trace in pairs]

    @property
    def names(self) -> list[str]:
        return [", ".join(parts) for parts in self.name_parts]

    def called(self, *runs: int) -> str:
        """As a caption says them: by the author's names if those tell the runs apart, or else by their tags."""
        names = [self._words.format_field(name, "name") for name in self.given_names if name]
        if len(set(names)) < len(self.traces):
            names = self.tags
        return format_list([names[run] for run in runs], locale=self._words.language)

    def _described(self, trace: Trace) -> list[str]:
        if not (own := trace.settings):
            return [self._words("setting.recorded")]
        everyone = [one.settings for one in self.traces if one.settings]
        fields = [field for field in _differing(everyone) if field != "order" or not trace.is_gradient] or ["rule"]
        # Past the first setting, what most of the runs share goes without saying.
        kept = [fields[0], *(field for field in fields[1:] if not _is_usual(own, field, everyone))]
        return [self._setting(trace, own, field) for field in kept]

    def _setting(self, trace: Trace, settings: Settings, field: str) -> str:
        words, value = self._words, getattr(settings, field)
        if field == "start":
            return self._start(value)
        if field == "max_steps" and trace.is_cyclic and value % self._facts.count == 0:
            return words("setting.epochs", value=value // self._facts.count)
        if isinstance(value, str | bool):
            return words(f"setting.{field}_{str(value).lower()}")
        return words(f"setting.{field}", value=str(value) if field == "seed" else value)

    def _start(self, weights: Sequence[Decimal] | None) -> str:
        if not weights:
            return self._words("setting.start_random")
        if not any(weights):
            return self._words("setting.start_zero")
        numbers = "; ".join(self._words.about(short(weight), weight) for weight in weights)
        return self._words("setting.start_given", start=numbers)


@lru_cache(maxsize=4)
def race_of(facts: Facts) -> Race:
    return Race(facts)


def _differing(settings: Sequence[Settings]) -> list[str]:
    fields = []
    for field in _NAMED:
        # Gradient descent takes the points in no order.
        among = [one for one in settings if field != "order" or not is_gradient(one.rule)]
        if len({getattr(one, field) for one in among}) < 2:
            continue
        # What merely comes with each rule is named by the rule.
        if field in ("flip", "zero") and all(getattr(one, field) == getattr(RULES[one.rule], field) for one in among):
            continue
        fields.append(field)
    return fields


def _is_usual(own: Settings, field: str, everyone: Sequence[Settings]) -> bool:
    return 2 * sum(getattr(one, field) == getattr(own, field) for one in everyone) > len(everyone)
