"""Finding room on the floor for a label."""

import numpy as np

from perceptron.drawing.shapes import XY
from perceptron.stage.camera import Camera
from perceptron.stage.parts.sight import FEW, in_sight
from perceptron.stage.stage import Stage
from perceptron.story.geometry import Line, height


def clear_place(stage: Stage, camera: Camera, near: XY, size: XY, line: Line | None = None, gap: float = 34) -> XY:
    """The middle of a label of this size: beside a place, and off the points and the line if it can be."""
    half, room = np.array(size) / 2, camera.frame._replace(bottom=min(camera.frame.bottom, stage.layout.lowest_words))
    ways = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (0.8, -0.8), (0.8, 0.8), (-0.8, -0.8), (-0.8, 0.8)])
    tried = [near + way * (half + gap * far) for far in (1, 1.8, 3, 4.5) for way in ways]
    places = np.array([room.inset(half[0] + 8, half[1] + 8).nearest(tuple(place)) for place in tried])
    centres = in_sight(stage, camera)[1]
    centres = np.vstack([centres[:: 1 + len(centres) // 500], [near] * 9])
    reach = half + (gap - 2 if stage.facts.count <= FEW else 12)
    cost = (np.abs(places[:, None] - centres) < reach).all(axis=2).sum(axis=1).astype(float)
    if line:
        heights = np.array([height(line, camera.spot_under(tuple(place))) for place in places])
        cost += 2.5 * (np.abs(heights) < (half + 8) @ np.abs(np.divide(line[:2], camera.scale)))
    x, y = places[np.argmin(cost + np.linalg.norm(places - near, axis=1) / 600)].tolist()
    return x, y


def emptiest_place(stage: Stage, camera: Camera, size: XY, side: Line) -> XY | None:
    """The middle of a label of this size: on the +1 side of a line, far from it and from the points, or None."""
    half, room = np.array(size) / 2, camera.frame._replace(bottom=min(camera.frame.bottom, stage.layout.lowest_words))
    room, shares = room.inset(half[0] + 16, half[1] + 16), np.linspace(0, 1, 15).tolist()
    places = np.array([room.at(across, down) for across in shares for down in shares])
    centres = in_sight(stage, camera)[1]
    gaps = (np.abs(places[:, None] - centres[:: 1 + len(centres) // 500]) - half).max(axis=2)
    slopes = np.abs(np.divide(side[:2], camera.scale))
    heights = np.array([height(side, camera.spot_under(tuple(place))) for place in places])
    from_line = (heights - half @ slopes) / (np.hypot(*slopes) or 1)
    from_middle = np.linalg.norm(places - room.centre, axis=1)
    clear = np.minimum(gaps.min(axis=1, initial=110) - 22, 3 * from_line)
    best = np.argmax(clear - from_middle / 100)
    x, y = places[best].tolist()
    return (x, y) if clear[best] > 0 and room.width > 0 else None
