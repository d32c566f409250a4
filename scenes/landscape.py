"""The plane beside the map of all its lines. One line on the left is one dot on the right."""

from perceptron.drawing.axes import axes, legend
from perceptron.drawing.layout import Box
from perceptron.drawing.plane import Plane
from perceptron.drawing.replay import FLIPPING, eased, on_plane, q_colour, run_status, shown
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture, between, faded, smooth
from perceptron.drawing.stage import Stage
from perceptron.drawing.terrain import Terrain
from perceptron.drawing.text import RIGHT, write
from perceptron.story.chapters.landscape import Tour, Walk
from perceptron.story.error_map import ErrorMap
from perceptron.story.geometry import Line, blend, opposite
from perceptron.story.timeline import Move

# Older parts of the path are dimmed, and the oldest are dropped.
_BRIGHT, _KEPT = 8, 40


class Landscape(StoryScene):
    chapters = ("landscape",)


def picture(stage: Stage, move: Move[Tour | Walk], progress: float) -> Picture:
    plane, surround, terrain = stage.part(_setting, move.facts.map)
    if isinstance(move.facts, Tour):
        return [*surround, *terrain.frame(), *_tour(stage, plane, terrain, move.kind, move.facts, progress)]
    ground = [*surround, *terrain.frame(), *terrain.key(), *terrain.bands()]
    return ground + _walk(stage, plane, terrain, move.kind, move.facts, progress)


def _setting(stage: Stage, error_map: ErrorMap) -> tuple[Plane, Picture, Terrain]:
    left, right = stage.layout.content.cut_left(stage.layout.content.width * 0.46, 30)
    classes, marks, area = legend(stage.brief, stage.theme, left)
    plane = stage.plane_in(axes(stage.brief, stage.theme, area))
    return plane, [*classes, *marks, *plane.axes.labels], Terrain(stage, error_map, right)


def _tour(stage: Stage, plane: Plane, terrain: Terrain, kind: str, tour: Tour, progress: float) -> Picture:
    share, theme = smooth(progress), stage.theme
    picture = terrain.blank() if kind == "blank" else [*terrain.bands(), *terrain.key()]
    picture += terrain.blank(progress) if kind == "paint" else terrain.columns() if kind == "columns" else []
    picture += terrain.goal() if kind in ("goal", "jump", "jumped") else []
    if kind in ("jump", "jumped"):
        line = tour.map.line(tour.start)
        before, after = plane.pose(line), plane.pose(opposite(line))
        picture += [*plane.flip(before, after, share), *terrain.way(line, after.line, "flip", share)]
        picture += terrain.dot(terrain.hop(tour.start, tour.end, share), theme.flip)
        return picture + _q(terrain.box, (after if share >= 1 else before).q, theme.flip if share >= 1 else theme.muted)
    across, up = between(tour.start, tour.end, share)
    spot = (across + 1) % 2 - 1, up
    pose = plane.pose(tour.map.line(spot))
    picture += [*plane.glide(pose), *plane.centre_mark(tour.map.centre, pose.line), *terrain.dot(terrain.at(spot))]
    return picture + _q(terrain.box, pose.q, theme.text)


def _walk(stage: Stage, plane: Plane, terrain: Terrain, kind: str, walk: Walk, progress: float) -> Picture:
    trace, at, share = stage.trace, walk.moment, eased(kind, progress)
    now = shown(trace, kind, at, progress)
    picture = on_plane(stage, plane, kind, at, progress)
    for age, old in reversed(list(enumerate(walk.legs[: -_KEPT - 1 : -1]))):
        picture += faded(terrain.trail(old.before, old.after, old.kind), 1 if age < _BRIGHT else 0.35)
    picture += terrain.goal()
    line, q = stage.pose(now.state.weights).line, now.state.q
    if leg := walk.leg:
        picture += terrain.way(leg.before, leg.after, leg.kind, share) if kind != "return" else []
        line = blend(leg.before, leg.after, share)
    if kind == "turn":
        before, after = (stage.pose(state.weights) for state in (trace.state(at.step - 1), trace.after_update(at.step)))
        q = plane.midway(before, after, share).q
    start, end = (terrain.map.spot(one) for one in ((leg.before, leg.after) if leg else (line, line)))
    colour = stage.theme.flip if kind in FLIPPING else None
    if leg and leg.kind == "flip" and start and end:
        picture += terrain.dot(terrain.hop(start, end, share), colour)
    else:
        picture += _dot(stage, terrain, line, colour)
    return [
        *picture,
        *run_status(stage, kind, at, now),
        *_q(terrain.box, q, stage.theme.text if kind in ("turn", "count") else q_colour(stage, kind, progress)),
    ]


def _dot(stage: Stage, terrain: Terrain, line: Line, colour: str | None) -> Picture:
    if not (spot := terrain.map.spot(line)):
        return terrain.remark(stage.words("label.no_line"), 0)
    off_map = terrain.remark(stage.words("label.off_map"), spot[1]) if abs(spot[1]) > 1 else []
    return [*off_map, *terrain.dot(terrain.at(spot), colour)]


def _q(box: Box, q: int, colour: str) -> Picture:
    return [write(f"Q = {q}", (box.right, box.top - 12), colour, 42, "math", RIGHT)]
