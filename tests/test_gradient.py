"""Adaline and logistic regression, and what is said of how they end."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss

import perceptron
from perceptron.learning.advice import advice, least_loss_is_not_least_q


def overlapping(seed):
    labels = np.resize([-1, 1], 80)
    points = np.random.default_rng(seed).normal(size=(80, 2)) + 0.6 * labels[:, None]
    return (points * (3, 200) + (2, 100)).round(2), labels


def floats(weights):
    return np.array(weights, dtype=float)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("rule", ["adaline", "logistic"])
def test_it_ends_where_unpenalised_scikit_learn_does(rule, bias, seed):
    points, labels = overlapping(seed)
    trace = perceptron.train(points, labels, rule=rule, no_bias=not bias, seed=seed)
    if rule == "adaline":
        model = LinearRegression(fit_intercept=bias).fit(points, labels)
        loss = np.mean((model.predict(points) - labels) ** 2)
    else:
        model = LogisticRegression(C=1e300, fit_intercept=bias, solver="newton-cholesky", tol=1e-12).fit(points, labels)
        loss = log_loss(labels, model.predict_proba(points))
    theirs = [*np.ravel(model.coef_), *np.ravel(model.intercept_)]
    assert floats(trace.result.weights) == pytest.approx(theirs, rel=2e-3)
    assert trace.loss(len(trace.steps)) == pytest.approx(loss, rel=1e-5)
    assert (trace.ending, trace.result.step) == ("converged", len(trace.steps))


def test_a_step_is_one_move_against_the_gradient_to_six_digits():
    points, labels = overlapping(0)
    trace = perceptron.train(points, labels, rule="adaline", max_steps=1)
    inputs = np.column_stack([floats(trace.judge.points), np.ones(80)])
    before = floats(trace.start.weights)
    after = before - 0.2 * 2 * (inputs @ before - labels) @ inputs / 80
    assert floats(trace.steps[0].weights).tolist() == [float(f"{weight:.6g}") for weight in after]
    assert (trace.is_gradient, trace.verdict(1), trace.epoch(1), trace.passes(1)) == (True, None, None, 1)
    assert trace.ending == "out of steps"


@pytest.mark.parametrize("rule", ["adaline", "logistic"])
@pytest.mark.parametrize("textbook", [False, True])
def test_by_default_it_standardises_and_goes_on_after_the_last_error(rule, textbook):
    trace = perceptron.train(rule=rule, textbook=textbook)
    losses = [trace.loss(step) for step in range(len(trace.steps) + 1)]
    assert trace.scaling and not trace.flips and losses == sorted(losses, reverse=True)
    assert trace.result.q == 0 and trace.best.step < trace.result.step


def test_weights_that_tend_to_zero_arrive():
    trace = perceptron.train("xor", rule="adaline")
    assert (trace.result.weights, trace.ending) == ((0, 0, 0), "converged")


@pytest.mark.parametrize(("rate", "diverges"), [(0.0003, False), (0.0004, True), (0.2, True), (1e100, True)])
def test_a_run_that_diverges_says_so(caplog, tmp_path, rate, diverges):
    trace = perceptron.train(rule="adaline", scale="none", learning_rate=rate, max_steps=300)
    assert (trace.ending == "diverged") == ("diverged" in caplog.text) == diverges
    trace.save(tmp_path / "run.json")
    assert perceptron.load(tmp_path / "run.json") == trace


def test_a_rate_too_low_to_move_a_weight_is_not_called_convergence():
    trace = perceptron.train(rule="adaline", learning_rate=1e-9)
    assert trace.ending == "stalled" and "too small" in advice(trace)


def test_logistic_weights_grow_without_end_on_separable_data():
    trace = perceptron.train("and", rule="logistic", max_steps=400)
    lengths = [np.linalg.norm(floats(trace.state(step).weights)) for step in (200, 300, 400)]
    assert lengths == sorted(set(lengths))
    assert trace.ending == "growing without end" and "without end" in advice(trace)


def test_the_least_loss_need_not_be_the_least_q():
    # The far points are right, but Adaline is charged for their large sums.
    points = [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (20, 0), (20, 3)]
    trace = perceptron.train(points, [-1, -1, -1, -1, 1, 1, 1], rule="adaline")
    assert trace.result.q == 1 and least_loss_is_not_least_q(trace)
    assert "least loss is not the least Q" in advice(trace)
    assert not least_loss_is_not_least_q(perceptron.train(rule="adaline"))


def test_it_flips_when_told_to(tmp_path):
    trace = perceptron.train(rule="adaline", flip="better", start="-1,1,0")
    trace.save(tmp_path / "run.json")
    assert perceptron.load(tmp_path / "run.json").flips == [0]
