"""A race's panels. Each holds a state of its own, which the usual parts draw and the usual verbs move."""

from dataclasses import dataclass, replace
from functools import lru_cache

from perceptron.drawing.layout import SMALLEST_TYPE, Box
from perceptron.drawing.shapes import XY, Picture, as_role, disc, rectangle
from perceptron.drawing.text import LEFT, RIGHT, centred, fits, fitting, paragraph, width, write
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.headings import q_of, step_name
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, Place, State, draw
from perceptron.stage.verbs import Motion, Verb
from perceptron.story.race import race_of

BADGE = 46
# The height of the row with Q, between a run's name and its plot.
STATUS = 46


@lru_cache(maxsize=16)
def stage_of(stage: Stage, run: int) -> Stage:
    """Always the same object, so that what is cached for a stage is found again."""
    return stage.for_run(run)


def colour_of(stage: Stage, run: int) -> str:
    theme = stage.theme
    return (theme.text, theme.update, theme.third_run, theme.fourth_run)[run]


def badge(stage: Stage, run: int, at: XY) -> Picture:
    tag = centred(race_of(stage.facts).tags[run], (at[0], at[1] + 1), stage.theme.card, 28, "bold", role="run tag")
    return [disc(at, 17, colour_of(stage, run)), tag]


@dataclass(frozen=True, kw_only=True)
class SharedAxes(Axes):
    """In a grid of plots, only the outer ones have ticks and names."""

    beside: bool
    under: bool

    def draw(self, stage: Stage, state: State) -> Picture:
        foot = state.camera.frame.bottom + 20
        return [shape for shape in super().draw(stage, state) if (self.under if shape.place[5] > foot else self.beside)]


@dataclass(frozen=True, kw_only=True)
class Lane(Part):
    """One run's plot under its name. A run that has `ended` is framed, and may have gone back to its best state."""

    run: int
    title: Box
    own: State
    ended: bool = False

    @property
    def place(self) -> Place:
        return self.own.place or Place(0)

    def draw(self, stage: Stage, state: State) -> Picture:
        return _lane(stage, self)


@lru_cache(maxsize=8)
def _lane(stage: Stage, lane: Lane) -> Picture:
    own_stage, frame, colour = stage_of(stage, lane.run), lane.own.camera.frame, colour_of(stage, lane.run)
    picture = draw(own_stage, lane.own)
    if lane.ended:
        picture.append(rectangle(frame, colour, width=4, role="ended"))
    name_box = lane.title.cut_left(BADGE)[1]
    # The names of a race are all of one size.
    size = 34 if all(width(name, 34) <= name_box.width for name in race_of(stage.facts).names) else SMALLEST_TYPE
    picture += badge(stage, lane.run, (lane.title.left + 17, lane.title.centre[1]))
    picture += as_role("run name", paragraph(_name(stage, lane.run, name_box), name_box, colour, size, align=LEFT))
    picture += q_of(own_stage, lane.own, (frame.left, frame.top - 15), 36)
    room = frame.width - width(f"Q = {stage.facts.count}", 36, "math") - 12
    note = fitting(_notes(stage, lane), room, "prose")
    return [*picture, write(note, (frame.right, frame.top - 15), stage.theme.muted, align=RIGHT, role="run note")]


def _name(stage: Stage, run: int, box: Box) -> str:
    """Settings that have no room are left out whole, because a cut number would be false."""
    parts = race_of(stage.facts).name_parts[run]
    choices = [", ".join(parts), *(", ".join([*parts[:count], "…"]) for count in range(len(parts) - 1, 0, -1))]
    return next((name for name in choices if fits(name, box)), parts[0])


def _notes(stage: Stage, lane: Lane) -> list[str]:
    """Where the run is, if the clock does not say so. The wordings get shorter."""
    words, step = stage.words, lane.place.step
    if not lane.ended:
        return [step_name(stage, step)] if race_of(stage.facts).by_passes else []
    kind = "ended" if step == len(stage.facts.traces[lane.run].steps) else "best"
    return [words(f"label.run_{kind}{form}", step=step) for form in ("", "_short", "_bare")]


def lanes_of(state: State) -> list[Lane]:
    return sorted((part for part in state.parts if isinstance(part, Lane)), key=lambda lane: lane.run)


def in_lane(run: int, verb: Verb) -> Verb:
    """Plays a verb on one run's own state."""

    def bind(stage: Stage, start: State) -> Motion:
        inner = verb(stage_of(stage, run), start.part(Lane, str(run)).own)

        def play(state: State, progress: float) -> State:
            lane = state.part(Lane, str(run))
            return state.with_part(replace(lane, own=inner.play(lane.own, progress)))

        return inner._replace(play=play)

    return bind


@dataclass(frozen=True, kw_only=True)
class Clock(Part):
    """The step, or the pass over the data, that the race has reached. `at` is the right end of its baseline."""

    layer = WORDS
    at: XY
    tick: int

    def draw(self, stage: Stage, state: State) -> Picture:
        race, text = race_of(stage.facts), step_name(stage, self.tick)
        if race.by_passes and self.tick:
            text = stage.words("label.race_pass", number=race.pass_at(self.tick))
        return [write(text, self.at, stage.theme.text, 36, align=RIGHT, role="step")]
