"""Runs whose replays have something of their own to say: textbook runs, gradient descent and recorded loops."""

from functools import cache

import numpy as np
from cases import CASES

from perceptron import Recorder, train

AND = [(0, 0), (0, 1), (1, 0), (1, 1)], [-1, -1, -1, 1]


def blobs(count=14, apart=3.0):
    labels = np.where(np.arange(count) % 2, 1, -1)
    return (np.random.default_rng(1).normal(size=(count, 2)) + apart * (labels[:, None] > 0)).round(2), labels


def loop(data, wants_update, *, start=(0, 0, 0), rate=1.0, decay=0.0, epochs=9):
    points, labels = np.array(data[0], float), np.array(data[1])
    weights, bias = np.array(start[:2], float), float(start[2])
    recorder = Recorder(points, labels, weights=weights, bias=bias)
    for index in list(range(len(points))) * epochs:
        total, label = points[index] @ weights + bias, labels[index]
        weights = weights * (1 - decay)
        if wants_update(total, label):
            weights, bias = weights + rate * label * points[index], bias + rate * label
        recorder.step(weights, bias, point=index)
    return recorder.trace()


def descent():
    """A user's own gradient descent: the line does its moving in the first hundredth of the steps."""
    (points, labels), weights = blobs(), np.array([-1.0, 0.3, 0.5])
    inputs = np.column_stack([points, np.ones(len(points))])
    recorder = Recorder(points, labels, weights=weights[:2], bias=weights[2])
    for _ in range(3000):
        weights = weights - 0.05 * inputs.T @ (inputs @ weights - labels) / len(points)
        recorder.step(weights[:2], weights[2], loss=float(np.mean((inputs @ weights - labels) ** 2)))
    return recorder.trace()


_OUTLIER = [(0, 0), (1, 1), (2, 0), (3, 1), (40, 0), (42, 1)], [-1, -1, 1, 1, 1, 1]
_GPS = [(55.7512, 37.6184), (55.7531, 37.6192), (55.7523, 37.6171), (55.7519, 37.6236), (55.7544, 37.6219)]
_MAKERS = {
    "and": lambda: train(*AND, textbook=True),
    "and, zero negative": lambda: train(*AND, textbook=True, zero="negative"),
    "no bias": lambda: train(*AND, textbook=True, no_bias=True, epochs=3),
    "twins": lambda: train([(1, 1), (1, 1), (2, 3), (0, 2)], [1, -1, 1, -1], max_steps=9),
    "gps": lambda: train(_GPS, [-1, -1, -1, 1, 1], scale="standard"),
    "svm": lambda: loop(blobs(), lambda total, label: label * total < 1, rate=0.05, decay=0.002),
    "sign error": lambda: loop(
        blobs(), lambda total, label: label * total <= 0, start=(1, 0.2, -1), rate=-0.3, epochs=2
    ),
    "and loop": lambda: loop(AND, lambda total, label: (total >= 0) != (label > 0), rate=0.1),
    "descent": descent,
    "adaline": lambda: train(*_OUTLIER, rule="adaline", scale="standard"),
    "logistic": lambda: train(*blobs(apart=1), rule="logistic", max_steps=60),
    "growing": lambda: train(*blobs(apart=6), rule="logistic", scale="standard", max_steps=200),
    "diverged": lambda: train(rule="adaline", scale="none", learning_rate=1),
    "stalled": lambda: train(rule="adaline", scale="standard", learning_rate="1e-9"),
    "empty loop": lambda: Recorder("insects", weights=(1.4, -0.8), bias=1.4).trace(),
}
RUNS = CASES | {name: cache(make) for name, make in _MAKERS.items()}
