"""Seconds for each update on 10,000 points: python trainers.py {ours|article} TABLE SEED"""

import random
import sys
import time

import numpy as np


def ours(table: str, seed: int) -> float:
    from perceptron.data.source import load_dataset
    from perceptron.learning.training import train

    data = load_dataset(table)
    start = time.perf_counter()
    trace = train(data, seed=seed, scale="none", max_steps=20_000)
    return (time.perf_counter() - start) / len(trace.updates)


def article(table: str, seed: int) -> float:
    """The rule as the article runs it, with Q counted by one `np.dot` a point."""
    rows, rng = np.loadtxt(table, delimiter=",", skiprows=1), random.Random(seed)
    inputs, labels = np.column_stack([rows[:, :2], np.ones(len(rows))]), rows[:, 2]

    def is_wrong(index: int) -> bool:
        return (1 if np.dot(weights, inputs[index]) >= 0 else -1) != labels[index]

    start, updates = time.perf_counter(), 0
    weights = np.array([round(rng.random() * 10 - 5, 1) for _ in range(3)])
    q = sum(map(is_wrong, range(len(rows))))
    while updates < 100:
        if is_wrong(index := rng.randint(0, len(rows) - 1)):
            weights[rng.randint(0, 2)] += 0.2 * labels[index]
            before, q, updates = q, sum(map(is_wrong, range(len(rows)))), updates + 1
            if q > before:
                weights *= -1
                q = sum(map(is_wrong, range(len(rows))))
    return (time.perf_counter() - start) / updates


if __name__ == "__main__":
    print({"ours": ours, "article": article}[sys.argv[1]](sys.argv[2], int(sys.argv[3])))
