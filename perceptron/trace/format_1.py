"""Traces of format 1, which open whole for ever."""

from typing import TypeVar

from msgspec import Struct

from perceptron.data.dataset import Dataset
from perceptron.trace.check import check_numbers, check_result
from perceptron.trace.parts import Ending, Loop, Result, Scaling, Settings, Start, Step
from perceptron.trace.run import Run, best_of, last_of

AnyRun = TypeVar("AnyRun", bound=Run)


class Format1(Struct):
    dataset: Dataset
    settings: Settings | None
    scaling: Scaling | None
    start: Start
    steps: tuple[Step, ...]
    result: Result


def migrated(old: Format1, kind: type[AnyRun]) -> AnyRun:
    """A sum of exactly 0 was always +1, and every result was the best state. A recorded loop's is now its last."""
    states = old.start, old.steps, old.scaling
    if old.settings:
        ending: Ending = "out of steps" if old.result.q else "solved"
        return kind(old.dataset, old.settings, old.scaling, old.start, old.steps, old.result, ending)
    check_numbers(*states)
    check_result(old.result, best_of(*states), "best")
    loop = Loop("positive", None, None)
    return kind(old.dataset, None, old.scaling, old.start, old.steps, last_of(*states), "recorded", loop)
