"""The one timeline. Frames, stills, subtitles, scripts, speech and slides are all read from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from perceptron.stage.shots import Shot
from perceptron.stage.stage import Stage
from perceptron.stage.state import State
from perceptron.stage.verbs import SHORTEST, Motion, in_turn
from perceptron.story.words import Phrase

# Characters a second: at an easy pace, and at the quickest that is still readable.
EASY_READING, QUICK_READING = 19, 30
# A motion that is slowed more than this looks like drift.
_SLOWEST = 3


@dataclass(frozen=True)
class Beat:
    """A shot with its times: it moves from `start` to `end` for `moving` seconds, and is then held.

    `planned` is when it began before any edit. Its frames are rounded from there, so that editing one beat leaves
    every other one as it was.
    """

    name: str
    said: tuple[Phrase, ...]
    caption: str
    start: State
    end: State
    motion: Motion
    moving: float
    hold: float
    think: float = 0
    spread: bool = True
    quick: bool = False
    audio: Path | None = None
    planned: float = 0
    # An edited caption as its author wrote it. `caption` has its formulas as plain text.
    authored: str = ""

    @property
    def chapter(self) -> str:
        return self.name.partition(".")[0]

    @property
    def step(self) -> int | None:
        """The step of the run that the beat ends on, if it shows one."""
        return self.end.place.step if self.end.place else None

    @property
    def seconds(self) -> float:
        return self.moving + self.hold

    @property
    def least(self) -> float:
        """Any shorter, and it would flash."""
        return min(self.seconds, max(SHORTEST, self.motion.least))

    @property
    def reading_floor(self) -> float:
        return 0.3 + len(self.caption) / QUICK_READING if self.caption else 0

    def state(self, seconds: float) -> State:
        if seconds >= self.moving:
            return self.end
        return self.motion.play(self.start, seconds / self.moving) if seconds > 0 else self.start

    def frames(self, fps: float) -> int:
        return max(1, round((self.planned + self.seconds) * fps + 1e-6) - round(self.planned * fps + 1e-6))

    def moving_frames(self, fps: float) -> int:
        """So many frames differ. The last of them shows `end`, and is held for the rest."""
        return max(1, min(self.frames(fps), round(self.moving * fps)))

    def state_of_frame(self, frame: int, fps: float) -> State:
        """Frames count from 0 within the beat."""
        moving = self.moving_frames(fps)
        return self.end if frame + 1 >= moving else self.state(self.moving * (frame + 1) / moving)

    def lasting(self, seconds: float) -> "Beat":
        """The same beat played faster or slower."""
        moving = max(self.moving * seconds / self.seconds, min(seconds, self.moving, self.motion.least))
        return replace(self, moving=moving, hold=seconds - moving)

    def timed_like(self, model: "Beat") -> "Beat":
        return replace(
            self, moving=model.moving, hold=model.hold, motion=self.motion._replace(least=model.motion.least)
        )

    def saying_for(self, seconds: float) -> "Beat":
        """The same beat, long enough for a sentence that takes so long. Its motion is spread over the sentence."""
        moving = max(self.moving, seconds - SHORTEST) if self.spread and self.moving else self.moving
        return replace(self, moving=moving, hold=max(self.seconds, seconds + self.think, moving + SHORTEST) - moving)


def fold(stage: Stage, shots: Iterable[Shot]) -> list[Beat]:
    """Each shot starts from the state in which the last one ended."""
    beats: list[Beat] = []
    state = State(stage.home)
    for shot in shots:
        verb = in_turn(shot.setting, shot.verb)
        if not beats:
            state, verb = shot.setting(stage, state).play(state, 1), shot.verb
        beats.append(_timed(shot, state, verb(stage, state)))
        state = beats[-1].end
    return beats


def _timed(shot: Shot, start: State, motion: Motion) -> Beat:
    caption = " ".join(phrase.text for phrase in shot.said)
    reading = reading_time(caption) * (EASY_READING / QUICK_READING if shot.quick else 1)
    moving = motion.seconds
    if shot.spread:
        moving = max(moving, min(reading - shot.rest, _SLOWEST * moving))
    hold = max(shot.rest, reading - moving, SHORTEST - moving) + shot.think
    end = motion.play(start, 1)
    return Beat(shot.name, shot.said, caption, start, end, motion, moving, hold, shot.think, shot.spread, shot.quick)


def reading_time(caption: str) -> float:
    return 0.6 + len(caption) / EASY_READING if caption else 0


def length(beats: Iterable[Beat]) -> float:
    return sum(beat.seconds for beat in beats)


def share_out(total: float, natural: Sequence[float], floors: Sequence[float]) -> list[float]:
    """Scale the natural lengths to add up to `total`, with none under its floor unless the floors are too much."""
    # Within rounding of the floors, every length would be pinned and none left to scale.
    if sum(floors) >= total - 1e-9:
        return [floor * total / sum(floors) for floor in floors]
    ratio = total / sum(natural)
    while True:
        pinned = [floor > ratio * seconds for seconds, floor in zip(natural, floors, strict=True)]
        free = sum(seconds for seconds, pin in zip(natural, pinned, strict=True) if not pin)
        lower = (total - sum(floor for floor, pin in zip(floors, pinned, strict=True) if pin)) / free
        if lower >= ratio:
            return [max(floor, ratio * seconds) for seconds, floor in zip(natural, floors, strict=True)]
        ratio = lower


class Span(NamedTuple):
    beat: Beat
    start: float
    end: float


class Subtitle(NamedTuple):
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Timeline:
    """A Manim scene can add `subtitles` of its own, and a `sound`, which is a WAV file that plays from `sound_from`."""

    beats: tuple[Beat, ...]
    subtitles: tuple[Subtitle, ...] = ()
    sound: bytes | None = None
    sound_from: float = 0

    @property
    def has_sound(self) -> bool:
        return self.sound is not None or any(beat.audio for beat in self.beats)

    @staticmethod
    def planned(beats: Sequence[Beat]) -> "Timeline":
        starts = accumulate((beat.seconds for beat in beats), initial=0.0)
        return Timeline(tuple(replace(beat, planned=start) for beat, start in zip(beats, starts, strict=False)))

    @property
    def seconds(self) -> float:
        return length(self.beats)

    def part(self, first: int, stop: int | None, fps: float) -> "Timeline":
        passed = sum(beat.frames(fps) for beat in self.beats[:first]) / fps
        return Timeline(self.beats[first:stop], sound=self.sound, sound_from=self.sound_from + passed)

    def spans(self, fps: float) -> list[Span]:
        """When each beat is on screen, to the frame."""
        edges = [frame / fps for frame in accumulate((beat.frames(fps) for beat in self.beats), initial=0)]
        return list(map(Span, self.beats, edges, edges[1:]))

    def chapters(self, fps: float) -> Iterator[Span]:
        """Each chapter's first beat, with the whole chapter's times."""
        for _, group in groupby(self.spans(fps), lambda span: span.beat.chapter):
            spans = list(group)
            yield Span(spans[0].beat, spans[0].start, spans[-1].end)
