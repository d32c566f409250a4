"""Data that the benchmarks make for themselves."""

import random
from pathlib import Path

import numpy as np


def crowd(rng: random.Random, folder: Path, count: int = 10_000) -> Path:
    """A table of two overlapping Gaussian clouds."""
    labels = np.arange(count) % 2 * 2 - 1
    points = np.random.default_rng(rng.randrange(10**6)).normal(size=(count, 2)) + labels[:, None] * (1, 0.8) + 4
    path = folder / "crowd.csv"
    np.savetxt(path, np.column_stack([points, labels]), "%.5g", ",", header="a,b,c", comments="")
    return path
