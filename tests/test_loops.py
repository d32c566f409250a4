"""A recorded loop is never contradicted: on ties, in its own floats, and in its own units."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import perceptron
from perceptron import InputError, Recorder
from perceptron.trace.report import step_rows, summary

GATE = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
IS_WRONG = {
    "positive": lambda total, label: (total >= 0) != (label > 0),
    "negative": lambda total, label: (total > 0) != (label > 0),
    "mistake": lambda total, label: label * total <= 0,
}


def loop(points, labels, test, rate=0.1, *, kind=np.float64, scaler=None, plain=False, sign=1, **options):
    """The trace of a user's loop, whether it found each step's point wrong, and its errors at the end."""
    points = np.array(points, dtype=kind)
    inputs = scaler.fit_transform(points) if scaler else points
    w, b, found_wrong = np.zeros(2, kind), kind(0), []
    recorder = Recorder(points, labels, weights=w, bias=b, scaler=scaler, **options)
    for index in list(range(len(points))) * 12:
        found_wrong.append(bool(IS_WRONG[test](w @ inputs[index] + b, labels[index])))
        if found_wrong[-1]:
            change = kind(sign * rate * labels[index])
            w, b = w + change * inputs[index], b + change
        recorder.step(w.tolist() if plain else w, float(b) if plain else b, point=index)
    errors = sum(IS_WRONG[test](w @ point + b, label) for point, label in zip(inputs, labels, strict=True))
    return recorder.trace(), found_wrong, errors


def blobs(gap=1.0):
    labels = np.resize([-1, 1], 40)
    return np.random.default_rng(3).normal(size=(40, 2)) + gap * labels[:, None], labels


def fed(model, points, labels, epochs, given=None, **options):
    recorder = Recorder(points if given is None else given, labels, weights=(0, 0), bias=0, **options)
    for index in list(range(len(points))) * epochs:
        model.partial_fit(points[[index]], labels[[index]], classes=np.unique(labels))
        recorder.step(model.coef_, model.intercept_, point=index)
    return recorder.trace()


tenths = st.integers(-4, 4).map(lambda number: number / 10)
tables = st.lists(
    st.tuples(tenths, tenths) | st.sampled_from(GATE.tolist()).map(tuple), min_size=3, max_size=6, unique=True
)


@pytest.fixture(scope="module")
def reloaded(tmp_path_factory):
    path = tmp_path_factory.mktemp("loops") / "run.json"

    def reloaded(trace):
        trace.save(path)
        return perceptron.load(path)

    return reloaded


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("test", IS_WRONG)
@settings(max_examples=40)
@given(points=tables, cut=st.integers(1, 2), rate=st.sampled_from([0.1, 0.3, 1]), scaled=st.booleans())
@example(points=[(0, 0), (0, 1), (1, 0), (1, 1)], cut=1, rate=0.1, scaled=False)
@example(points=[(1e3, 7), (1000.1, 7.1), (1000.2, 7), (1000.1, 6.9)], cut=2, rate=0.1, scaled=True)
def test_every_verdict_is_the_loops_own(reloaded, test, kind, points, cut, rate, scaled):
    labels = [-1] * (len(points) - cut) + [1] * cut
    scaler = StandardScaler() if scaled else None
    trace, found_wrong, errors = loop(points, labels, test, rate, kind=kind, scaler=scaler)
    assert [not trace.verdict(step).right for step in range(1, len(trace.steps) + 1)] == found_wrong
    assert trace.result.q <= errors or not any(trace.result.weights)
    assert errors or (trace.result.q, trace.predict(trace.dataset.points)) == (0, labels)
    assert reloaded(trace) == trace and trace.backward_step is None


@pytest.mark.parametrize("test", IS_WRONG)
def test_a_float32_loop_is_known_through_plain_floats(test):
    recorder = Recorder(GATE, [-1, -1, -1, 1], weights=(0, 0), bias=0)
    trace = loop(GATE, [-1, -1, -1, 1], test, kind=np.float32, plain=True)[0]
    for step in trace.steps:
        recorder.step([float(w) for w in step.weights[:2]], float(step.weights[2]), point=step.point)
    assert (recorder.trace().loop.sum_type, recorder.trace().steps) == ("float32", trace.steps)


@pytest.mark.parametrize("zero", IS_WRONG)
def test_zero_fixes_the_convention(zero):
    trace = loop(GATE, [-1, -1, -1, 1], "negative", 1, zero=zero)[0]
    assert trace.result.weights == (2, 1, -2)
    assert (trace.start.q, trace.result.q) == {"positive": (3, 1), "negative": (1, 0), "mistake": (4, 1)}[zero]


def test_an_unseen_point_on_the_line_is_right_except_under_three_zeros():
    recorder = Recorder(GATE, [-1, -1, -1, 1], weights=(0, 0), bias=0)
    recorder.step((2, 1), -2)
    assert [recorder.trace().state(step).q for step in (0, 1)] == [4, 0]


def test_a_loop_that_waits_for_the_end_of_a_batch_is_not_right_from_the_start():
    recorder = Recorder(GATE, [-1, -1, -1, 1], weights=(0, 0), bias=0)
    for index in range(4):
        recorder.step((0, 0), 0, point=index)
    assert (recorder.trace().best.q, recorder.trace().verdict(1)) == (4, (True, None, False))


def test_the_table_of_steps_has_the_sum_that_the_loop_had():
    recorder = Recorder(GATE, [-1, -1, -1, 1], weights=(0.1, 0.2), bias=-(0.1 + 0.2))
    recorder.step((0.1, 0.2), -(0.1 + 0.2), point=3)
    header, _, row = step_rows(recorder.trace())
    assert (row[header.index("sum")], row[header.index("answer")], row[-1]) == (0, "1", 0)


def test_a_point_clearly_off_the_line_is_not_excused():
    recorder = Recorder(GATE, [-1, -1, -1, 1], weights=(2, 1), bias=-2 + 1e-12)
    assert recorder.trace().result.q == 1


@pytest.mark.parametrize("labels", [[0, 0, 0, 1], [0, 1, 1, 1]])
@pytest.mark.parametrize("rate", [1, 0.1])
def test_scikit_learns_perceptron_on_gates(labels, rate):
    trace = fed(model := Perceptron(eta0=rate), GATE, np.array(labels), 10)
    assert model.score(GATE, labels) == 1 and trace.result.q == 0
    assert all(trace.verdict(step).right == (step not in trace.updates) for step in range(1, 41))
    assert (trace.epoch(5), trace.passes(6)) == (2, 1.5)


@pytest.mark.parametrize("options", [{}, {"alpha": 0.1}, {"penalty": "l1", "alpha": 0.05}, {"loss": "log_loss"}])
def test_an_svm_predicts_as_its_model_does_and_has_no_sign_error(options):
    trace = fed(model := SGDClassifier(**options), *blobs(), 2)
    new = np.random.default_rng(0).normal(size=(2000, 2))
    assert trace.predict(new) == model.predict(new).tolist()
    assert (trace.result.step, trace.backward_step) == (80, None)


def test_the_delta_rule_has_no_sign_error_though_it_shrinks_large_sums():
    trace = fed(SGDClassifier(loss="squared_error", learning_rate="constant", eta0=0.05, alpha=0), *blobs(2), 1)
    margins = [[label * (np.array(trace.state(n).weights, float) @ (*point, 1)) for n in (step, step + 1)]
               for step, (point, label) in enumerate(zip(*blobs(2), strict=True))]  # fmt: skip
    assert any(after < before for before, after in margins) and trace.backward_step is None


def test_a_sign_error_is_found_and_the_loop_ends_where_it_ended():
    trace = loop(*blobs(), "mistake", sign=-1)[0]
    assert trace.backward_step == 1 and "Step 1 moved its point's sum away" in summary(trace)
    assert trace.result.step == len(trace.steps) and trace.result.q >= trace.best.q


def test_a_loop_on_z_scores_is_told_in_the_datas_units():
    points, labels = blobs()
    points = points * (5, 900) + (40, 7e4)
    scaler = StandardScaler().fit(points)
    trace = fed(model := SGDClassifier(), scaler.transform(points), labels, 1, given=points, scaler=scaler)
    new = np.random.default_rng(0).normal(size=(300, 2)) * (5, 900) + (40, 7e4)
    assert trace.predict(new) == model.predict(scaler.transform(new)).tolist()
    assert np.array(trace.dataset.points, float).tolist() == points.tolist()
    with pytest.raises(InputError, match="already scaled"):
        Recorder(scaler.transform(points), labels, weights=(0, 0), bias=0, scaler=scaler)


def test_a_scaler_that_does_not_centre():
    scaler = StandardScaler(with_mean=False).fit(GATE * 4)
    scaling = Recorder(GATE * 4, [0, 0, 0, 1], weights=(1, 1), bias=0, scaler=scaler).trace().scaling
    assert (scaling.centre, scaling.factor) == ((0, 0), (0.5, 0.5))


@pytest.mark.parametrize("scaler", [StandardScaler(), MinMaxScaler().fit(GATE), StandardScaler().fit(np.eye(3))])
def test_other_scalers_are_refused(scaler):
    with pytest.raises(InputError, match="scaler"):
        Recorder(GATE, [0, 0, 0, 1], weights=(1, 1), bias=0, scaler=scaler)


def test_columns_named_y_and_x_stay_with_their_weights():
    frame = pd.DataFrame({"y": [1, 2, 5, 6], "x": [9, 1, 8, 2]})
    trace = Recorder(frame, [0, 0, 1, 1], weights=(1, 0), bias=-3).trace()
    assert (trace.dataset.features, trace.result.q) == (("y", "x"), 0)


def test_a_name_and_losses_are_kept(reloaded):
    recorder = Recorder(GATE, [0, 0, 0, 1], weights=(1, 1), bias=0, name="SVM,\nC = 1", loss=2)
    recorder.step((1, 1), -1)
    recorder.step((1, 1), -1.5, loss=np.float32([0.1]))
    with pytest.raises(InputError, match=r"step 3, loss"):
        recorder.step((1, 1), -1.5, loss=np.nan)
    trace = reloaded(recorder.trace())
    assert (trace.name, [trace.loss(step) for step in range(3)]) == ("SVM, C = 1", [2, None, 0.1])


class Tensor:
    """Like torch's: it gives no array while it has a gradient."""

    def __init__(self, values, gradient=True):
        self.values, self.gradient = np.asarray(values), gradient
        self.dtype, self.shape = f"torch.{self.values.dtype}", self.values.shape

    def detach(self):
        return Tensor(self.values, gradient=False)

    def cpu(self):
        return self

    def numpy(self):
        assert not self.gradient
        return self.values

    __array__ = numpy


def test_tensors_work_with_gradients_and_as_labels():
    tensors = [Tensor(np.float32(values)) for values in (GATE, [[0], [0], [0], [1]], [[0.1, 0.1]], [-0.15], 0.7)]
    points, labels, weights, bias, loss = tensors
    recorder = Recorder(points, labels, weights=(Tensor(0.0), Tensor(0.0)), bias=0)
    recorder.step(weights, bias, loss=loss)
    trace = recorder.trace()
    assert (list(map(str, trace.result.weights)), trace.result.q, trace.loss(1)) == (["0.1", "0.1", "-0.15"], 0, 0.7)
    assert trace.loop.sum_type == "float32"
    assert perceptron.train(points, labels, textbook=True).predict(points) == [-1, -1, -1, 1]
