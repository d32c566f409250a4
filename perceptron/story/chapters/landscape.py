"""The map of all lines, coloured by Q, and the run as a path over it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from perceptron.story import remarks
from perceptron.story.brief import Brief, Budget
from perceptron.story.chapters.training import RunTeller, is_new
from perceptron.story.error_map import COLUMNS, ROWS, ErrorMap
from perceptron.story.geometry import Line, Spot, blend, opposite
from perceptron.story.pacing import Moment, replay, within
from perceptron.story.timeline import Beat, Move, beat


@dataclass(frozen=True)
class Tour:
    """A line that goes from one spot of the map to another."""

    map: ErrorMap
    start: Spot
    end: Spot


@dataclass(frozen=True)
class Leg:
    before: Line
    after: Line
    kind: Literal["update", "flip", "leap"]


@dataclass(frozen=True)
class Walk:
    """A moment of the run, the way so far, and the leg that this move walks."""

    map: ErrorMap
    moment: Moment
    legs: tuple[Leg, ...]
    leg: Leg | None


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    error_map = ErrorMap(brief)
    run = replay(brief, replace(budget, seconds=budget.seconds * 0.6), _PathTeller(brief))
    return [*([] if brief.steps else _introduction(brief, error_map)), *_with_path(brief, error_map, run)]


def _introduction(brief: Brief, error_map: ErrorMap) -> list[Beat]:
    say, count = brief.words.phrase, len(brief.trace.dataset.points)

    def tour(kind: str, start: Spot, end: Spot, motion: float = 0, hold: float = 0.4) -> Move[Tour]:
        return Move(kind, Tour(error_map, start, end), motion, hold)

    home, low = (-0.25, 0.0), _lowest(brief, error_map)
    peak = error_map.spot(opposite(error_map.line(low))) or low
    upright = (-0.5, 0.1), (0.5, 0.1)
    # Where every line errs on half of the points, there is no hill to leap from.
    helps = 2 * int(error_map.q.min()) < count
    found = [
        beat("dot", [say("landscape.dot", name=brief.classes[1])], tour("blank", home, home)),
        beat("turn", [say("landscape.turn")], tour("blank", home, (home[0] + 2, 0), 5.5)),
        beat(
            "slide",
            [say("landscape.slide")],
            tour("blank", home, (home[0], 0.55), 1.5),
            tour("blank", (home[0], 0.55), home, 1.5),
        ),
        beat("colour", [say("landscape.colour")], tour("paint", home, home, 2.5)),
        beat(
            "vertical",
            [say("landscape.vertical")],
            tour("columns", home, upright[0], 0.8, 0.9),
            tour("columns", *upright, 2, 0.9),
        ),
        beat(
            "lowest",
            [say("landscape.zero" if brief.separable else "landscape.lowest")],
            tour("goal", upright[1], low, 1.8, 1.5),
        ),
    ]
    if helps:
        found += [
            beat("peak", [say("landscape.peak")], tour("goal", low, peak, 2.5, 1.5)),
            beat(
                "jump",
                [say("landscape.jump", n=count)],
                tour("goal", peak, peak, hold=1.2),
                tour("jump", peak, low, 2, 1),
            ),
            beat("why", [say("landscape.why")], tour("jumped", peak, low)),
        ]
    return found


def _lowest(brief: Brief, error_map: ErrorMap) -> Spot:
    """A spot well inside the lowest region."""
    if brief.separable:
        outline = error_map.correct_region()[0]
        inner = [(outline[len(outline) * part // 12], outline[-1 - len(outline) * part // 12]) for part in range(1, 6)]
        spots = [
            ((u + 1) % 2 - 1, low + (high - low) * share) for (u, low), (_, high) in inner for share in (0.25, 0.75)
        ]
        # Away from offset 0, where the mirroring would not show.
        return max(spots, key=lambda spot: abs(spot[1]))
    lowest = error_map.q == error_map.q.min()
    column = int(np.argmax(lowest.sum(axis=1)))
    rows = np.flatnonzero(lowest[column])
    return (column + 0.5) * 2 / COLUMNS - 1, (int(rows[len(rows) // 2]) + 0.5) * 2 / ROWS - 1


class _PathTeller(RunTeller):
    """Only what moves the dot is told."""

    def opening(self, step: int, told: set[str]) -> list[Beat]:
        if step:
            return super().opening(step, told)
        said = self.say("landscape.run", q=self.trace.start.q)
        found = [beat("start", [said], Move("start", Moment(0)), step=0)]
        return found + (self.flip("start", 0, told) if self.trace.start.flip else [])

    def step(self, step: int, told: set[str]) -> list[Beat]:
        name, at, now = f"step-{step}", Moment(step), self.trace.moment(step)
        before = self.trace.state(step - 1).q
        slope = "down" if now.q < before else "up" if now.q > before else "level"
        said = self.say(f"landscape.{slope}", before=before, q=now.q)
        if before and now.q and self._passes_zero(step):
            slope, said = "overshoot", self.say("landscape.overshoot", q=now.q)
        moves = Move("turn", at, 0.9, 0), Move("count", at, hold=0.3)
        found = [beat(f"{name}.update", [said], *moves, step=step, quick=not is_new(slope, told))]
        remark = remarks.state(self.brief, now.weights)
        if remark and remark.key in ("state.no_line", "state.all_zero") and is_new("no line", told):
            found.append(beat(f"{name}.no_line", [self.say("landscape.no_line")], Move("count", at), step=step))
        return found + (self.flip(name, step, told) if now.flip else [])

    def _passes_zero(self, step: int) -> bool:
        brief, labels = self.brief, np.array(self.trace.dataset.labels)
        ends = brief.line(self.trace.state(step - 1).weights), brief.line(self.trace.moment(step).weights)
        lines = np.array([blend(*ends, share) for share in np.linspace(0, 1, 25)])
        # A sample of the points rules out nearly every update, and quickly.
        return all(
            (((brief.view.spots[::every] @ lines[:, :2].T + lines[:, 2]).T * labels[::every]) > 1e-9).all(axis=1).any()
            for every in (1 + len(labels) // 100, 1)
        )

    def idle(self, after: int, last: int, told: set[str]) -> list[Beat]:
        if not self.brief.still:
            return []
        return [beat(f"step-{last}", [self.say("change.none")], Move("rest", Moment(last)), step=last)]


def _with_path(brief: Brief, error_map: ErrorMap, run: list[Beat]) -> list[Beat]:
    trace = brief.trace

    def leg(kind: str, at: Moment) -> Leg | None:
        if kind == "flip":
            return Leg(brief.line(trace.moment(at.step).weights), brief.line(trace.state(at.step).weights), "flip")
        if kind == "turn":
            return Leg(
                brief.line(trace.state(at.step - 1).weights), brief.line(trace.moment(at.step).weights), "update"
            )
        if kind in ("leap", "return"):
            return Leg(brief.line(trace.state(at.origin).weights), brief.line(trace.state(at.step).weights), "leap")
        return None

    # A still shows the last stretch of the way that led to it.
    earlier = within(trace.updates, 0, brief.steps[0] - 1)[-40:] if brief.steps and brief.still else []
    kinds = [(kind, step) for step in earlier for kind in ("turn", "flip") if kind == "turn" or trace.moment(step).flip]
    legs = [found for kind, step in kinds if (found := leg(kind, Moment(step)))]
    walked = []
    for one in run:
        moves = []
        for move in one.moves:
            current = leg(move.kind, move.facts)
            moves.append(replace(move, facts=Walk(error_map, move.facts, tuple(legs), current)))
            legs += [current] if current and move.kind != "return" else []
        walked.append(replace(one, moves=tuple(moves)))
    return walked
