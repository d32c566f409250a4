"""Directed lines on the square from −1 to 1. There is no slope here, so a vertical line is like any other."""

from collections.abc import Sequence
from functools import lru_cache
from math import copysign, dist, hypot

import numpy as np

Spot = tuple[float, float]
# (a, b, c): the +1 side is where a·u + b·v + c ≥ 0.
Line = tuple[float, float, float]

SQUARE: tuple[Spot, ...] = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def opposite(line: Line) -> Line:
    return -line[0], -line[1], -line[2]


def height(line: Line, spot: Spot) -> float:
    return line[0] * spot[0] + line[1] * spot[1] + line[2]


def _cut(polygon: Sequence[Spot], line: Line) -> tuple[list[Spot], list[Spot]]:
    """The part of a convex polygon on the +1 side, and where the line leaves and enters it."""
    a, b, c = line
    kept: list[Spot] = []
    ends: list[Spot] = []
    for (u, v), (next_u, next_v) in zip(polygon, [*polygon[1:], *polygon[:1]], strict=True):
        here, there = a * u + b * v + c, a * next_u + b * next_v + c
        if here >= 0:
            kept.append((u, v))
        if (here >= 0) != (there >= 0):
            share = here / (here - there)
            kept.append((u + (next_u - u) * share, v + (next_v - v) * share))
            ends.insert(0 if here >= 0 else 1, kept[-1])
    return kept, ends


def positive_side(line: Line, polygon: Sequence[Spot] = SQUARE) -> list[Spot]:
    return _cut(polygon, line)[0]


def segment(line: Line, window: Sequence[Spot] = SQUARE) -> tuple[Spot, Spot] | None:
    """The part of the line that is in sight, with +1 on its left."""
    ends = _cut(window, line)[1]
    return (ends[0], ends[1]) if len(ends) == 2 and dist(*ends) > 1e-9 else None


def passes_through_zero(before: Line, after: Line) -> bool:
    """Is there a blend of the two that is no line at all?"""
    return not any(before) or not any(after) or dist(before, opposite(after)) < 1e-9


def blend(before: Line, after: Line, progress: float) -> Line:
    """The straight blend of two lines, timed for an even visible speed.

    Every blend passes through the spot where the two cross, or is parallel to both.
    """
    if progress <= 0 or progress >= 1:
        return after if progress >= 1 else before
    share = even_share(before, after, progress)
    a, b, c = (old + (new - old) * share for old, new in zip(before, after, strict=True))
    size = hypot(a, b, c) or 1
    return a / size, b / size, c / size


def even_share(before: Line, after: Line, progress: float) -> float:
    """How much of `after` is in the blend when the line has gone this share of its visible way."""
    return float(np.interp(progress, *_timing(before, after)))


def visible_change(before: Line, after: Line) -> float:
    """How far a line is seen to move, from 0 to about 3. Out of sight, all places count as one."""

    def seen(line: Line) -> Line:
        a, b, c = line
        size = hypot(a, b)
        if not size or not segment(line):
            return 0, 0, copysign(1.4, c) if c else 0
        return a / size, b / size, c / size

    return dist(seen(before), seen(after))


@lru_cache(maxsize=256)
def _timing(before: Line, after: Line) -> tuple[list[float], list[float]]:
    """How far the picture has moved at each share of the blend, from 0 to 1."""
    arc = 2 * np.arctan2(dist(before, after), dist(before, opposite(after))) + 1e-9
    angles = np.linspace(0, arc, 65)
    shares = np.sin(angles) / (np.sin(angles) + np.sin(arc - angles))
    lines = np.outer(1 - shares, before) + np.outer(shares, after)
    lengths = np.hypot(lines[:, 0], lines[:, 1]) + 1e-12
    in_sight = np.abs(lines[:, 2]) <= np.abs(lines[:, 0]) + np.abs(lines[:, 1])
    moved = np.linalg.norm(np.diff(lines / lengths[:, None], axis=0), axis=1)
    # Out of sight the line covers an endless way, on which little time is spent.
    moved = np.where(in_sight[1:] & in_sight[:-1], moved, 0.3 * arc / 64) + 1e-12
    progress = np.concatenate([[0], np.cumsum(moved)])
    return (progress / progress[-1]).tolist(), shares.tolist()
