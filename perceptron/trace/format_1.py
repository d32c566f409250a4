"""Traces of format 1, which open whole for ever."""

from decimal import Decimal
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, astuple

from perceptron.data.dataset import Dataset, Label
from perceptron.trace.check import check_numbers, check_result
from perceptron.trace.parts import Ending, Loop, Result, Scaling, Settings, Start, State, Step
from perceptron.trace.rules import Flip, Order, Weights
from perceptron.trace.run import Run, best_of, last_of

AnyRun = TypeVar("AnyRun", bound=Run)


# Format 1 ignored unknown keys, so a file may hold a "loss" or a "zero" of its own. These classes do not see them.
class _Start(Struct):
    weights: Weights
    q: int
    flip: State | None


class _Step(Struct, gc=False):
    point: int | None
    predicted: Label | None
    weight: Literal[0, 1, 2] | None
    weights: Weights
    q: int
    flip: State | None


class _Settings(Struct):
    seed: int
    rule: Literal["article", "rosenblatt"]
    flip: Flip
    order: Order
    learning_rate: Decimal
    max_steps: int
    start: Weights | None
    scale: Literal["none", "standard"]


class Format1(Struct):
    dataset: Dataset
    settings: _Settings | None
    scaling: Scaling | None
    start: _Start
    steps: tuple[_Step, ...]
    result: Result


def migrated(old: Format1, kind: type[AnyRun]) -> AnyRun:
    """A sum of exactly 0 was always +1, and every result was the best state. A recorded loop's is now its last."""
    start = Start(*astuple(old.start))
    steps = tuple(Step(*astuple(step)) for step in old.steps)
    if old.settings:
        settings = Settings(**asdict(old.settings), zero="positive", bias=True, textbook=False)
        ending: Ending = "out of steps" if old.result.q else "solved"
        return kind(old.dataset, settings, old.scaling, start, steps, old.result, ending)
    check_numbers(start, steps, old.scaling)
    check_result(old.result, best_of(start, steps, old.scaling), "best")
    result = last_of(start, steps, old.scaling)
    return kind(old.dataset, None, old.scaling, start, steps, result, "recorded", Loop("positive", None, None))
