"""A beetle and a caterpillar from above, head up. Each fills exactly its width and length, legs apart."""

from functools import cache
from math import cos, sin, tau

import numpy as np

from perceptron.drawing.shapes import CIRCLE, XY, Array, Curves, Picture, Shape, stamped, straight
from perceptron.drawing.theme import mix

_MIRROR = np.array([-1, 1])
_POSES = 12

# A form, its shade, and its stroke's width as a share of the insect's length.
_Piece = tuple[Array, str, float]


def insect(kind: int, centre: XY, size: XY, colour: str, *, gait: float = 0, heading: float = 0) -> Picture:
    """A beetle for +1, a caterpillar for −1, a stranger for 0. `gait` counts strides; `heading` turns it."""
    across, down = size[0] / 2, size[1] / 2
    place = across * cos(heading), across * sin(heading), -down * sin(heading), down * cos(heading), *centre
    shades = _shades(colour)
    pieces = _forms(kind, round(gait * _POSES) % _POSES)
    return [Shape(form, shades[shade], width=width * size[1], place=place) for form, shade, width in pieces]


@cache
def _shades(colour: str) -> dict[str, str]:
    return {"body": colour, "dark": mix(colour, "#000000", 0.36), "light": mix(colour, "#ffffff", 0.55)}


@cache
def _forms(kind: int, pose: int) -> list[tuple[Curves, str, float]]:
    pieces = (_caterpillar, _stranger, _beetle)[kind + 1](sin(tau * pose / _POSES))
    return [(Curves(curves), shade, width) for curves, shade, width in pieces]


def _ovals(centres: list[XY], across: float, down: float) -> Array:
    return stamped(CIRCLE.points * np.array([across, down]), centres, 1)


def _both(corners: list[XY]) -> Array:
    return straight(np.array([corners, corners * _MIRROR]))


def _beetle(stride: float) -> list[_Piece]:
    legs = []
    for side in (1, -1):
        for row, (hip, knee, foot) in enumerate([(-0.4, -0.52, -0.8), (0.0, -0.05, 0.14), (0.35, 0.46, 0.84)]):
            swing = 0.14 * side * (-1) ** row * stride
            legs.append([(0.5 * side, hip), (1.1 * side, knee + swing / 2), (1.25 * side, foot + swing)])
    feelers = _both([(0.12, -0.93), (0.3, -1.12), (0.52, -1.18)])
    spots = [(side * x, y) for x, y in [(0.45, -0.02), (0.62, 0.34), (0.3, 0.62)] for side in (1, -1)]
    seam = _ovals([(0, 0.28)], 0.028, 0.72)
    return [
        (np.concatenate([straight(np.array(legs)), feelers]), "dark", 0.03),
        (np.concatenate([_ovals([(0, -0.79)], 0.36, 0.21), _ovals([(0, -0.47)], 0.68, 0.26)]), "dark", 0),
        (_ovals([(0, 0.28)], 1, 0.72), "body", 0),
        (np.concatenate([seam, _ovals(spots, 0.12, 0.1)]), "dark", 0),
        (_ovals([(0.17, -0.87), (-0.17, -0.87)], 0.055, 0.045), "light", 0),
    ]


def _stranger(stride: float) -> list[_Piece]:
    """Too plump for a caterpillar, and too ringed for a beetle."""
    rings = [(-0.36, 0.84), (-0.02, 1), (0.34, 0.94), (0.68, 0.7)]
    legs = [
        [(0.9 * girth * side, y), ((girth + 0.16) * side, y + 0.06 + 0.08 * stride * side * (-1) ** row)]
        for row, (y, girth) in enumerate(rings)
        for side in (1, -1)
    ]
    feelers = _both([(0.16, -0.96), (0.28, -1.1), (0.44, -1.13)])
    return [
        (np.concatenate([straight(np.array(legs)), feelers]), "dark", 0.034),
        (_ovals([(0, -0.74)], 0.5, 0.26), "dark", 0),
        (np.concatenate([_ovals([(0, y)], girth, 0.32) for y, girth in rings]), "body", 0),
        (_ovals([(0.2, -0.83), (-0.2, -0.83)], 0.065, 0.055), "light", 0),
    ]


def _caterpillar(stride: float) -> list[_Piece]:
    girths = 0.62, 0.8, 0.86, 0.86, 0.82, 0.74
    rings = [
        ((0.14 + 0.2 * stride) * sin(1.25 * ring), 0.81 - 0.255 * ring, girth) for ring, girth in enumerate(girths)
    ]
    feet = [
        [(x + 0.8 * girth * side, y), (x + (girth + 0.3) * side, y + 0.04)] for x, y, girth in rings for side in (1, -1)
    ]
    feelers = _both([(0.3, -0.93), (0.7, -1.12)])
    return [
        (np.concatenate([straight(np.array(feet)), feelers]), "dark", 0.024),
        (np.concatenate([_ovals([(x, y)], girth, 0.19) for x, y, girth in rings]), "body", 0),
        (np.concatenate([_ovals([(x, y)], 0.3 * girth, 0.05) for x, y, girth in rings]), "dark", 0),
        (_ovals([(0, -0.77)], 0.86, 0.23), "dark", 0),
        (_ovals([(0.36, -0.83), (-0.36, -0.83)], 0.17, 0.05), "light", 0),
    ]
