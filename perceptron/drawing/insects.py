"""A beetle and a caterpillar from above, head up. Each fills exactly its width and length, legs apart."""

from math import sin, tau

import numpy as np

from perceptron.drawing.shapes import CIRCLE, XY, Array, Picture, Shape, stamped, straight
from perceptron.drawing.theme import Theme, mix

_MIRROR = np.array([-1, 1])


def insect(label: int, centre: XY, size: XY, gait: float, theme: Theme) -> Picture:
    """`gait` counts strides."""
    colour = theme.of_class(label)
    shades = {"body": colour, "dark": mix(colour, theme.background, 0.45), "light": mix(colour, "#ffffff", 0.45)}
    parts = _beetle(gait) if label > 0 else _caterpillar(gait)
    scale = np.array(size) / 2
    return [Shape(curves * scale + centre, shades[shade], width=width * size[1]) for curves, shade, width in parts]


def _oval(x: float, y: float, across: float, down: float) -> Array:
    return stamped(CIRCLE * np.array([across, down]), [(x, y)], 1)


def _both(corners: list[XY]) -> Array:
    return straight(np.array([corners, corners * _MIRROR]))


def _beetle(gait: float) -> list[tuple[Array, str, float]]:
    legs = []
    for side in (1, -1):
        for row, (hip, knee, foot) in enumerate([(-0.4, -0.52, -0.8), (0.0, -0.05, 0.14), (0.35, 0.46, 0.84)]):
            swing = 0.07 * side * (-1) ** row * sin(tau * gait)
            legs.append([(0.5 * side, hip), (1.1 * side, knee + swing / 2), (1.25 * side, foot + swing)])
    spots = [(0.45, -0.02), (0.62, 0.34), (0.3, 0.62)]
    return [
        (straight(np.array(legs)), "dark", 0.022),
        (_both([(0.12, -0.93), (0.3, -1.08), (0.52, -1.12)]), "dark", 0.016),
        (np.concatenate([_oval(0, -0.79, 0.36, 0.21), _oval(0, -0.47, 0.68, 0.26)]), "dark", 0),
        (_oval(0, 0.28, 1, 0.72), "body", 0),
        (straight([(0, -0.43), (0, 0.99)]), "dark", 0.012),
        (stamped(_oval(0, 0, 1.5, 1), [*spots, *(spots * _MIRROR)], 0.085), "dark", 0),
        (stamped(_oval(0, 0, 1.5, 1), [(0.17, -0.87), (-0.17, -0.87)], 0.035), "light", 0),
    ]


def _caterpillar(gait: float) -> list[tuple[Array, str, float]]:
    rings = [(0.25 * sin(tau * gait) * sin(1.1 * ring), -0.58 + 0.2 * ring) for ring in range(7, -1, -1)]
    feet = [[(x + 0.7 * side, y), (x + 1.3 * side, y + 0.03)] for x, y in rings for side in (1, -1)]
    parts = [(straight(np.array(feet)), "dark", 0.018), (_both([(0.35, -0.95), (0.85, -1.1)]), "dark", 0.012)]
    for x, y in [*rings, (0, -0.82)]:
        parts += [(_oval(x, y + 0.015, 0.96, 0.165), "dark", 0), (_oval(x, y - 0.015, 1, 0.165), "body", 0)]
    backs = stamped(_oval(0, 0, 5, 1), [(x, y + 0.06) for x, y in rings], 0.035)
    return [*parts, (backs, "light", 0), (stamped(_oval(0, 0, 5, 1), [(0.4, -0.88), (-0.4, -0.88)], 0.036), "dark", 0)]
