"""Films of one artificial neuron learning to separate two classes of points."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from perceptron.messages import InputError

if TYPE_CHECKING:
    from perceptron.export.render import Render, render
    from perceptron.learning.training import train
    from perceptron.trace.model import Trace, load
    from perceptron.trace.recorder import Recorder

__version__ = "0.2.0"
__all__ = ["InputError", "Recorder", "Render", "Trace", "load", "render", "train"]

_HOMES = {
    "Recorder": "trace.recorder",
    "Render": "export.render",
    "Trace": "trace.model",
    "load": "trace.model",
    "render": "export.render",
    "train": "learning.training",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` waits for nothing and `train` does not wait for Manim.
    if name not in _HOMES:
        raise AttributeError(f"module 'perceptron' has no attribute {name!r}")
    return getattr(import_module(f"perceptron.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
