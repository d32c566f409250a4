"""From a spot on the floor, with a height, to the page."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import cos, pi, radians, sin

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Array, between, ramp
from perceptron.story.geometry import Spot

# The eye's distance, in diagonals of the frame. Nearer would distort the far side's points.
_DISTANCE = 1.9


@dataclass(frozen=True)
class Camera:
    """Overhead, the floor fills `frame`, with the spot `centre` in its middle and `scale` page units to a spot's unit.

    Pushing in shows less of the floor in the same frame, so nothing needs a mask. `tilt` and `spin` are in degrees.
    `ruled` is the scale that the grid and the ticks are made for, and `settled` dips while they give way to others.
    `heights` scales all heights, and flattens them on the way to or from overhead.
    """

    frame: Box
    centre: Spot
    scale: XY
    tilt: float = 0
    spin: float = 0
    ruled: XY | None = None
    settled: float = 1
    heights: float = 1

    @cached_property
    def reach(self) -> Box:
        """The floor in sight, as spots. `top` is the lowest v."""
        return Box.around(self.centre, self.frame.width / self.scale[0], self.frame.height / self.scale[1])

    @cached_property
    def window(self) -> tuple[Spot, ...]:
        """The corners of the floor in sight."""
        return tuple(self.reach.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1)))

    @property
    def flatness(self) -> float:
        """1 overhead, and 0 once heights can be seen."""
        return 1 - ramp(self.tilt, 0, 30)

    def at(self, spot: Spot, height: float = 0) -> XY:
        """`height` is in page units."""
        across, down, depth = self._projection
        u, v = spot
        nearness = depth[0] * u + depth[1] * v + depth[2] * height + depth[3]
        x = across[0] * u + across[1] * v + across[2] * height + across[3]
        y = down[0] * u + down[1] * v + down[2] * height + down[3]
        return x / nearness, y / nearness

    def many(self, spots: Array, heights: Array | float = 0) -> Array:
        matrix = np.array(self._projection)
        placed = spots @ matrix[:, :2].T + np.multiply.outer(heights, matrix[:, 2]) + matrix[:, 3]
        return np.asarray(placed[:, :2] / placed[:, 2:])

    def spot_under(self, place: XY) -> Spot:
        """The spot at a place on the page, seen from overhead."""
        x, y = self.frame.centre
        return self.centre[0] + (place[0] - x) / self.scale[0], self.centre[1] - (place[1] - y) / self.scale[1]

    def pushed_in(self, spot: Spot, zoom: float) -> "Camera":
        return replace(self, centre=spot, scale=(self.scale[0] * zoom, self.scale[1] * zoom))

    def toward(self, other: "Camera", share: float) -> "Camera":
        if share <= 0 or share >= 1:
            return other if share >= 1 else self

        def mixed(first: float, second: float) -> float:
            return first + (second - first) * share

        # Mixing the window's size, not the scale, keeps one spot still, as a zoom does.
        across, up = (1 / mixed(1 / old, 1 / new) for old, new in zip(self.scale, other.scale, strict=True))
        frame = Box(*map(mixed, self.frame, other.frame))
        # Half tilted, the floor is as deep as ever and the sheet stands on it, so the camera backs off.
        size = 1 - 0.2 * sin(pi * share) * min(1, abs(self.tilt - other.tilt) / 60)
        risen = mixed(bool(self.tilt), bool(other.tilt)) ** 1.6 if self.tilt or other.tilt else 1
        return Camera(
            frame=Box.around(frame.centre, frame.width * size, frame.height * size),
            centre=between(self.centre, other.centre, share),
            scale=(across * size, up * size),
            tilt=mixed(self.tilt, other.tilt),
            spin=mixed(self.spin, other.spin),
            heights=mixed(self.heights, other.heights) * risen,
            ruled=(self if share < 0.5 else other).scale,
            settled=1 if self.scale == other.scale else ramp(abs(share - 0.5), 0, 0.3),
        )

    @cached_property
    def _projection(self) -> list[list[float]]:
        """The rows that give x, y and their divisor from (u, v, height, 1)."""
        tilt, spin = radians(self.tilt), radians(self.spin)
        east = np.array([1, 0, 0, -self.centre[0]]) * self.scale[0]
        north = np.array([0, 1, 0, -self.centre[1]]) * self.scale[1]
        up = np.array([0, 0, self.heights, 0])
        right = east * cos(spin) - north * sin(spin)
        away = east * sin(spin) + north * cos(spin)
        rise = away * cos(tilt) + up * sin(tilt)
        # Times the tilt's sine, so that from overhead a stem's tip hides behind its foot.
        toward_eye = (up * cos(tilt) - away) * sin(tilt)
        depth = np.array([0, 0, 0, 1]) - toward_eye / (_DISTANCE * np.hypot(self.frame.width, self.frame.height))
        x, y = self.frame.centre
        return [(right + x * depth).tolist(), (y * depth - rise).tolist(), depth.tolist()]
