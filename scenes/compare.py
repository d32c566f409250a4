"""Runs side by side on one step counter and one chart, and then each setting's record over many seeds."""

from typing import NamedTuple

import numpy as np

from perceptron.drawing.axes import bare_axes, legend
from perceptron.drawing.chart import FIRST_HORIZON, Graph, History
from perceptron.drawing.layout import Box
from perceptron.drawing.plane import Plane
from perceptron.drawing.replay import FLIPPING, eased
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture, disc, rectangle, rounded, smooth
from perceptron.drawing.stage import Stage
from perceptron.drawing.text import LEFT, RIGHT, paragraph, width, write
from perceptron.story.chapters.compare import LETTERS, Race, Score, Standings, finish
from perceptron.story.timeline import Move
from perceptron.trace.model import State, Trace

_CHART, _NAME = 196, 70


class Compare(StoryScene):
    chapters = ("compare",)


class Lane(NamedTuple):
    plane: Plane
    history: History
    colour: str
    score: Box


def picture(stage: Stage, move: Move[Race | Standings], progress: float) -> Picture:
    facts = move.facts
    race, kind = (facts.race, "rest") if isinstance(facts, Standings) else (facts, move.kind)
    fixed, lanes, chart = stage.part(_track, race.names)
    step = int(_clock(kind, race, progress)) if kind == "leap" else race.step
    picture = [*fixed, *stage.step_status(step, max(step, *map(finish, stage.brief.traces)))]
    for run, lane in enumerate(lanes):
        picture += _runner(stage, lane, run, kind, race, progress)
    if isinstance(facts, Race):
        return picture + _chart(stage, lanes, chart, kind, race, progress)
    for lane, score in zip(lanes, facts.scores, strict=True):
        picture += _score(stage, lane, score, smooth(progress))
    return picture


def _clock(kind: str, race: Race, progress: float) -> float:
    return race.origin + (race.step - race.origin) * progress if kind in ("leap", "turn") else race.step


def _track(stage: Stage, names: tuple[str, ...]) -> tuple[Picture, list[Lane], Box]:
    theme, brief = stage.theme, stage.brief
    classes, marks, area = legend(brief, theme, stage.layout.content)
    top, chart = area.cut_top(area.height - _CHART - 12, 12)
    fixed, lanes, gap = [*classes, *marks], [], 120 / len(names)
    colours = theme.text, theme.update, theme.third_run, theme.fourth_run
    rows = zip(names, top.grid(len(names), 1, gap), chart.grid(len(names), 1, gap), strict=True)
    for run, (name, cell, score) in enumerate(rows):
        head, plot = cell.cut_top(_NAME if len(names) == 2 else _NAME + 40, 2)
        q_room = _q_room(stage) + 16
        title = (
            head._replace(left=head.left + 46, right=head.right - q_room)
            if len(names) == 2
            else head.cut_top(_NAME)[0]._replace(left=head.left + 46)
        )
        fixed.append(write(LETTERS[run], (head.left, title.centre[1] + 14), colours[run], 44, "bold"))
        fixed += paragraph(name, title, colours[run], 36, align=LEFT)
        lanes.append(
            Lane(stage.plane_in(bare_axes(brief, theme, plot)), History(brief.traces[run]), colours[run], score)
        )
    return fixed, lanes, chart


def _held(trace: Trace, step: int, kind: str) -> State:
    """A run that has finished holds its result, from the beat that says so."""
    finished = step > finish(trace) or (step == finish(trace) and kind == "rest")
    return trace.state(trace.result.step if finished else step)


def _is_before_flip(run: int, kind: str, race: Race) -> bool:
    return kind == "before" or (run in race.flipping and kind != "flipped")


def _runner(stage: Stage, lane: Lane, run: int, kind: str, race: Race, progress: float) -> Picture:
    trace, theme, plane, share = stage.brief.traces[run], stage.theme, lane.plane, eased(kind, progress)
    now = trace.after_update(race.step) if _is_before_flip(run, kind, race) else _held(trace, race.step, kind)
    pose, colour, travelling = stage.pose(now.weights, run), theme.text, kind in ("leap", "turn")
    if kind in FLIPPING and run in race.flipping:
        old, new = (stage.pose(state.weights, run) for state in (trace.after_update(race.step), trace.state(race.step)))
        share = {"negate": 0, "flipped": 1}.get(kind, share)
        picture, pose, colour = plane.flip(old, new, share), old if share < 0.5 else new, theme.flip
    elif travelling and (before := _held(trace, race.origin, "rest")) != now:
        origin = stage.pose(before.weights, run)
        picture, pose = plane.turn(origin, pose, share, ghost=False), plane.midway(origin, pose, share)
    else:
        picture = plane.still(pose)
    step, text = race.origin if travelling else race.step, f"Q = {pose.q}"
    if kind == "leap":
        # The run never had the lines between two stops, so one of those must not announce a finish.
        text, colour = text if pose.q or not now.q else "Q = –", theme.muted
    if step > finish(trace) or (step == finish(trace) and (travelling or kind == "rest")):
        picture.append(rectangle(plane.box, colour := lane.colour, width=4))
        text = stage.words("label.best_q", q=pose.q) if pose.q else text
    at = plane.box.right, plane.box.top - (22 if len(stage.brief.traces) == 2 else 10)
    return [*picture, write(text, at, colour, 40, "prose", RIGHT, _q_room(stage))]


def _q_room(stage: Stage) -> float:
    return max(width(stage.words("label.best_q", q=len(stage.trace.dataset.points)), 34), 180)


def _chart(stage: Stage, lanes: list[Lane], box: Box, kind: str, race: Race, progress: float) -> Picture:
    theme, words = stage.theme, stage.words
    step = _clock(kind, race, progress)
    key = 50 + max(width(words("label.flips", flips=len(trace.flips))) for trace in stage.brief.traces) + 30
    # The chart makes room as it goes.
    horizon, top = max(min(race.horizon, FIRST_HORIZON), step), max(lane.history.top for lane in lanes)
    graph = Graph(Box(box.left + 60, box.top + 24, box.right - key - 30, box.bottom - 44), top, horizon, theme)
    picture = [
        rounded(box, theme.card),
        *graph.frame,
        write("Q", (box.left + 20, graph.box.centre[1] + 8), theme.muted, 32, "math"),
    ]
    ticks = ("0", graph.box.left, LEFT), (words("label.step_only", step=int(horizon)), graph.box.right, RIGHT)
    picture += [write(text, (x, box.bottom - 10), theme.muted, align=align) for text, x, align in ticks]
    for run, (lane, trace) in enumerate(zip(lanes, stage.brief.traces, strict=True)):
        reached = min(int(step), finish(trace))
        flipped = not (_is_before_flip(run, kind, race) and reached == race.step)
        # Runs from one start share their first steps, where a thinner curve lets the one below it show.
        thickness = 2.5 + (3.5 * (len(lanes) - 1 - run) / (len(lanes) - 1)) * min(1, 30 / horizon)
        corners = lane.history.curve(reached, flipped, int(horizon))
        picture += [graph.line(corners, lane.colour, thickness), *lane.history.drops(graph, reached, flipped, theme)]
        picture.append(disc(graph.at(*corners[-1]), 7, lane.colour))
        y = box.inset(0, 14).at(0, (run + 0.5) / len(lanes))[1]
        flips = words("label.flips", flips=int(np.count_nonzero(lane.history.flips < reached + flipped)))
        picture.append(write(LETTERS[run], (box.right - key, y + 10), lane.colour, 32, "bold"))
        picture.append(write(flips, (box.right - key + 40, y + 10), lane.colour))
    return picture


def _score(stage: Stage, lane: Lane, score: Score | None, share: float) -> Picture:
    theme, words, box = stage.theme, stage.words, lane.score.inset(20, 0)
    picture: Picture = [rounded(lane.score, theme.card)]
    if not score:
        return picture + paragraph(words("label.no_figures"), box, theme.muted, 32)
    bar = Box(box.left, box.top + 72, box.right, box.top + 96)
    picture += [
        rectangle(bar, theme.track),
        rectangle(bar.cut_left(bar.width * share * score.solved / score.seeds)[0], lane.colour),
    ]
    if share < 1:
        return picture
    # Rounded down, so that 100% means all.
    rate = words("label.share", percent=100 * score.solved // score.seeds)
    left = box.left + width(rate, 50, "name") + 14
    median = (
        words("label.median_q", q=score.q) if score.steps is None else words("label.median_steps", steps=score.steps)
    )
    return [
        *picture,
        write(rate, (box.left, box.top + 56), lane.colour, 50, "name"),
        *paragraph(words("label.solved"), Box(left, box.top + 4, box.right, box.top + 72), theme.text, 32, align=LEFT),
        write(
            words("label.of_seeds", solved=score.solved, seeds=score.seeds),
            (box.left, box.top + 134),
            theme.muted,
            30,
            room=box.width,
        ),
        write(median, (box.left, box.top + 174), theme.text, 32, room=box.width),
    ]
