"""Under a race's panels: every run's Q on one chart, and then each setting's record over many seeds."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np

from perceptron.data.numbers import ROUGH
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Array, Picture, disc, rectangle, rounded, stroke, strokes
from perceptron.drawing.text import CENTRE, RIGHT, fitting, width, write
from perceptron.stage.parts.chart import Graph, history, last_counted, q_corners, top_and_foot
from perceptron.stage.parts.lanes import BADGE, badge, colour_of, lanes_of, stage_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.story.figures import short
from perceptron.story.race import race_of
from perceptron.story.standings import Score, scores_of, share
from perceptron.story.stops import within

# Beside a run so many times longer, a short one would be a speck on an even axis.
_UNEVEN = 8
_MOST_DROPS, _FEW_UPDATES = 12, 60


class Track(NamedTuple):
    """The chart's axes. Lengths are in steps or in passes, on an even scale or a logarithmic one."""

    box: Box
    horizon: float
    top: int
    logarithmic: bool

    def at(self, length: float, q: float) -> XY:
        if self.logarithmic:
            return Graph(self.box, 1, self.top).at(log1p(length) / log1p(self.horizon), q)
        return Graph(self.box, self.horizon, self.top).at(length, q)

    def ticks(self) -> list[int]:
        if self.logarithmic:
            return [0, *(10**power for power in range(len(str(int(self.horizon)))))]
        gaps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        return list(range(0, int(self.horizon) + 1, next(gap for gap in gaps if gap * 5 >= self.horizon)))


@dataclass(frozen=True, kw_only=True)
class RaceChart(Part):
    """Each curve goes as far as its lane has got. The axis ends with the race, or on the step `last`."""

    box: Box
    last: int | None = None

    def draw(self, stage: Stage, state: State) -> Picture:
        track, picture = _track(stage, self.box, self.last), list(_axes(stage, self.box, self.last))
        for lane in lanes_of(state):
            place = last_counted(lane.place)
            reached = Place(len(stage.facts.traces[lane.run].steps)) if lane.ended else place
            picture += _curve(stage, track, lane.run, reached, place)
            picture += self._flips(stage, lane.run, reached)
        return picture

    def _flips(self, stage: Stage, run: int, place: Place) -> Picture:
        if not _flips_room(stage):
            return []
        x = self.box.right - _flips_room(stage)
        y = self.box.inset(0, 10).at(0, (run + 0.5) / len(stage.facts.traces))[1]
        text = stage.words("label.race_flips", flips=len(_flips_by(stage, run, place)))
        return [*badge(stage, run, (x + 17, y)), write(text, (x + BADGE, y + 9), colour_of(stage, run), role="flips")]


def _flips_by(stage: Stage, run: int, place: Place) -> list[int]:
    return list(within(stage.facts.traces[run].flips, -1, place.step - (place.phase == "updated")))


@lru_cache(maxsize=4)
def _flips_room(stage: Stage) -> float:
    most = max(len(trace.flips) for trace in stage.facts.traces)
    if not most:
        return 0
    return BADGE + max(width(stage.words("label.race_flips", flips=count)) for count in (0, 2, most)) + 30


@lru_cache(maxsize=4)
def _track(stage: Stage, box: Box, last: int | None) -> Track:
    race, lengths = race_of(stage.facts), []
    for run, trace in enumerate(race.traces):
        steps = len(trace.steps) if last is None else min(last, len(trace.steps))
        lengths.append(max(1, steps * race.step_length(run)))
    top = max(1, *(int(history(stage_of(stage, run)).max()) for run in race.runs))
    left = box.left + 62 + width(str(top))
    area = Box(left, box.top + 22, box.right - _flips_room(stage) - 36, box.bottom - 44)
    return Track(area, max(lengths), top, max(lengths) > _UNEVEN * min(lengths))


@lru_cache(maxsize=4)
def _axes(stage: Stage, box: Box, last: int | None) -> Picture:
    track, theme, words = _track(stage, box, last), stage.theme, stage.words
    area, baseline = track.box, box.bottom - 12
    unit = words("label.race_passes" if race_of(stage.facts).in_passes else "label.race_steps")
    picture = [
        rounded(box, theme.card),
        top_and_foot(stage, area),
        write("Q", (box.left + 14, area.centre[1] + 9), theme.muted, 32, "math"),
        write(unit, (area.right + 20, baseline), theme.muted, align=RIGHT, role="chart unit"),
    ]
    for q in (0, track.top):
        picture.append(write(str(q), (area.left - 14, track.at(0, q)[1] + 8), theme.muted, align=RIGHT, role="tick"))
    free = box.left
    for length in track.ticks():
        x, text = track.at(length, 0)[0], words.format_field(length, "")
        if free < x - width(text) / 2 and x + width(text) / 2 < area.right - width(unit):
            picture.append(stroke(((x, area.top), (x, area.bottom)), theme.track, 1.5))
            picture.append(write(text, (x, baseline), theme.muted, align=CENTRE, role="chart tick"))
            free = x + width(text) / 2 + 14
    return picture


@lru_cache(maxsize=16)
def _curve(stage: Stage, track: Track, run: int, reached: Place, shown: Place) -> Picture:
    own, race, colour = stage_of(stage, run), race_of(stage.facts), colour_of(stage, run)

    def at(step: float, q: float) -> XY:
        return track.at(step * race.step_length(run), q)

    # Runs from one start share their first steps, where a thinner curve lets the one below it show.
    thickness = 2.5
    if len(own.trace.updates) <= _FEW_UPDATES:
        thickness += 2.5 * (1 - run / race.runs[-1])
    picture = [stroke([at(*corner) for corner in _corners(own, reached).tolist()], colour, thickness, role="curve")]
    if 0 < len(own.trace.flips) <= _MOST_DROPS:
        drops = [[at(step, q) for q in history(own)[step].tolist()] for step in _flips_by(stage, run, reached)]
        picture += [strokes(drops, stage.theme.flip, 5, role="drops")] if drops else []
    q = float(history(own)[shown.step, int(shown.phase == "done")])
    return [*picture, disc(at(shown.step, q), 7.5, colour, role="dot")]


def _corners(stage: Stage, place: Place) -> Array:
    """Thinned for each power of ten by itself, since a logarithmic axis gives each as much room."""
    pieces, done, limit = [], -1, 100
    while done < place.step:
        corners = q_corners(stage, place if limit >= place.step else Place(limit))
        pieces.append(corners[corners[:, 0] > done])
        done, limit = limit, limit * 10
    return np.concatenate(pieces)


@dataclass(frozen=True, kw_only=True)
class Scores(Part):
    """A bar for each setting's share of successes. The figures come when the bars have `grown`."""

    box: Box
    grown: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, scores, count = stage.theme, scores_of(stage.facts), len(stage.facts.traces)
        head, body = self.box.inset(20, 6).cut_top(38)
        heading = write(stage.words("label.race_solved"), (head.left, head.bottom - 9), theme.muted, room=head.width)
        picture = [rounded(self.box, theme.card), heading]
        for run, row in enumerate(body.grid(1, count, 0)):
            picture += badge(stage, run, (row.left + 17, row.centre[1]))
            row = row.cut_left(BADGE + 4)[1]
            if run in scores:
                picture += self._score(stage, run, scores[run], row)
            else:
                key = "label.race_no_chance" if stage.facts.traces[run].settings else "label.race_recorded"
                at = row.left, row.centre[1] + 9
                picture.append(write(stage.words(key), at, theme.muted, room=row.width, role="no score"))
        return picture

    def _score(self, stage: Stage, run: int, score: Score, row: Box) -> Picture:
        theme, words, colour, y = stage.theme, stage.words, colour_of(stage, run), row.centre[1]
        bar = Box(row.left, y - 10, row.left + max(130, row.width - 680), y + 10)
        filled = bar.cut_left(bar.width * self.grown * score.solved / score.seeds)[0]
        picture = [rectangle(bar, theme.track, role="bar track"), rectangle(filled, colour, role="bar")]
        if self.grown < 1:
            return picture
        count, left = words("label.race_count", solved=score.solved, seeds=score.seeds), bar.right + 128
        median = _median(stage, run, score)
        figures = fitting([f"{count} · {median}", median, count], row.right - left, "prose")
        rate = share(words, score.solved, score.seeds)
        return [
            *picture,
            write(rate, (left - 20, y + 10), colour, 34, "name", RIGHT, role="share"),
            write(figures, (left, y + 9), theme.text, 30, room=row.right - left, role="figures"),
        ]


def _median(stage: Stage, run: int, score: Score) -> str:
    words, race = stage.words, race_of(stage.facts)
    if score.steps is None:
        return words("label.race_median_q", q=score.q)
    if not race.in_passes:
        return words("label.race_median_steps", steps=score.steps)
    if race.traces[run].is_gradient:
        return words("label.race_median_passes", passes=score.steps)
    passes = ROUGH.divide(Decimal(score.steps), stage.facts.count)
    return words("label.race_median_passes", passes=words.about(short(passes, 3), passes))
