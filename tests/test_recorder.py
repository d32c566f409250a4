"""Recording a user's own loop, and the two examples that show how."""

import runpy
from decimal import Decimal
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pandas as pd
import pytest

import perceptron
from perceptron import InputError, Recorder

POINTS, LABELS = [(1, 2), (3, 1), (4, 0)], [-1, 1, 1]
EXAMPLES = Path(__file__).parent.parent / "examples"


def recorder():
    return Recorder(POINTS, LABELS, weights=(-1, 0), bias=0)


def test_arguments_are_copied():
    weights = np.array([-1.0, 0.0])
    recording = Recorder(POINTS, LABELS, weights=weights, bias=0)
    weights += (2, -1)
    recording.step(weights, 0)
    weights *= 9
    assert [recording.trace().state(step).weights for step in (0, 1)] == [(-1, 0, 0), (1, -1, 0)]


def test_nothing_is_claimed_that_was_not_recorded():
    recording = recorder()
    recording.step((1, -1), 0, point=np.int64(1))
    recording.step((1, 1), 0)
    trace = recording.trace()
    assert (trace.settings, trace.scaling, trace.flips) == (None, None, [])
    assert [(step.point, step.predicted, step.weight, step.q) for step in trace.steps] == [
        (1, -1, None, 0),
        (None, None, None, 1),
    ]
    assert (trace.result.step, trace.result.weights, trace.best.step) == (2, (1, 1, 0), 1)


def test_a_trace_is_a_snapshot():
    recording = recorder()
    early = recording.trace()
    recording.step((1, -1), 0)
    assert (len(early.steps), len(recording.trace().steps)) == (0, 1)


def test_a_float_means_its_shortest_spelling():
    recording = Recorder(POINTS, iter(LABELS), weights=np.float32([[0.1, -0.0]]), bias=np.array([0.1 + 0.2]))
    assert recording.trace().start.weights == (Decimal("0.1"), 0, Decimal("0.30000000000000004"))


@pytest.mark.parametrize(
    ("weights", "bias", "point", "message"),
    [
        ((1, np.nan), 0, None, "nan is not a finite"),
        ((1, 1), np.inf, None, "inf is not a finite"),
        ((1, 1), None, None, "not a number"),
        ((1, 1, 1), 0, None, "split it off"),
        ((1, 1), 0, 3, "from 0 to 2"),
        ((1, 1), 0, -1, "from 0 to 2"),
    ],
)
def test_a_bad_step_is_named_and_not_recorded(weights, bias, point, message):
    recording = recorder()
    recording.step((1, 1), 0)
    with pytest.raises(InputError, match=f"step 2.*{message}"):
        recording.step(weights, bias, point=point)
    assert len(recording.trace().steps) == 1


@pytest.mark.parametrize(
    "data",
    [([(np.nan, 1), *POINTS], [1, *LABELS]), (pd.DataFrame({"x": [None, 1, 3], "y": [5, 2, 1], "label": [1, -1, 1]}),)],
)
def test_points_that_would_shift_the_indices_are_refused(data):
    with pytest.raises(InputError, match="indices"):
        Recorder(*data, weights=(0, 0), bias=0)


@pytest.mark.parametrize("name", ["numpy_loop", "sklearn_partial_fit"])
def test_an_example_saves_its_loop_and_renders_it(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    script = runpy.run_path(str(EXAMPLES / f"{name}.py"))
    gif = script["film"].paths[0]
    trace = perceptron.load(gif.with_suffix(".json"))
    assert (trace, trace.result.q) == (script["trace"], 0)
    assert trace.predict(script["points"]) == [1 if label > 0 else -1 for label in script["labels"]]
    assert len(trace.updates) > 3
    assert iio.improps(gif).n_images > 20
