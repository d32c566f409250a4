"""Whatever the user gives, as a Dataset."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

from perceptron.data.builtin import BUILTINS
from perceptron.data.dataset import Dataset


class DataOptions(TypedDict, total=False):
    x: str | int | None
    y: str | int | None
    label: str | int | None
    classes: str | Sequence[object] | None
    class_names: str | Sequence[str] | None
    axis_names: str | Sequence[str] | None
    sheet: str | int | None
    encoding: str | None


def load_dataset(source: Any = "insects", labels: Any = None, **options: Unpack[DataOptions]) -> Dataset:
    return BUILTINS[source]()
