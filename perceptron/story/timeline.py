"""The one timeline. Frames, stills, subtitles, scripts, speech and slides are all read from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from perceptron.story.words import Phrase

FADE = 0.24
# A picture lasts at least this long, so that nothing flashes more than three times a second.
SHORTEST_MOVE = 0.34
# Characters a second: at an easy pace, and at the quickest that is still readable.
EASY_READING, QUICK_READING = 18, 30

Facts = TypeVar("Facts", covariant=True)


@dataclass(frozen=True)
class Move(Generic[Facts]):
    """One picture: it fades in from the one before, moves for `motion` seconds, and is held.

    `facts` is all that its scene needs, so drawing can begin at any move.
    """

    kind: str
    facts: Facts
    motion: float = 0
    hold: float = 0.3
    fade: float = FADE

    @property
    def seconds(self) -> float:
        return self.fade + self.motion + self.hold

    def lasting(self, seconds: float) -> "Move[Facts]":
        ratio = seconds / self.seconds
        fade = self.fade * min(ratio, 1)
        return replace(self, fade=fade, motion=self.motion * ratio, hold=seconds - fade - self.motion * ratio)


@dataclass(frozen=True)
class Beat:
    """One idea under one caption. A `quick` beat is silent, and slides do not stop on it."""

    name: str
    said: tuple[Phrase, ...]
    caption: str
    moves: tuple[Move[Any], ...]
    step: int | None = None
    quick: bool = False
    chapter: str = ""
    audio: Path | None = None

    @property
    def seconds(self) -> float:
        return sum(move.seconds for move in self.moves)

    @property
    def move_floors(self) -> list[float]:
        return [min(move.seconds, SHORTEST_MOVE) for move in self.moves]

    @property
    def reading_floor(self) -> float:
        return 0.3 + len(self.caption) / QUICK_READING if self.caption else 0

    def lasting(self, seconds: float) -> "Beat":
        """The same beat played faster or slower."""
        shares = share_out(seconds, [move.seconds for move in self.moves], self.move_floors)
        return replace(self, moves=tuple(move.lasting(share) for move, share in zip(self.moves, shares, strict=True)))

    def held_for(self, seconds: float) -> "Beat":
        """The same beat, with its last picture held until it is at least this long."""
        *moves, last = self.moves
        return replace(self, moves=(*moves, replace(last, hold=last.hold + max(0, seconds - self.seconds))))


def beat(name: str, said: Sequence[Phrase], *moves: Move[Any], step: int | None = None, quick: bool = False) -> Beat:
    """A beat that lasts long enough for its moves and its caption."""
    made = Beat(name, tuple(said), " ".join(phrase.text for phrase in said), moves, step, quick)
    return made.held_for(made.reading_floor if quick else reading_time(made.caption))


def reading_time(caption: str) -> float:
    return 0.7 + len(caption) / EASY_READING if caption else 0


def length(beats: Sequence[Beat]) -> float:
    return sum(one.seconds for one in beats)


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


class Cue(NamedTuple):
    """A move, placed on the frames of a film."""

    beat: Beat
    move: Move[Any]
    frames: int


class Span(NamedTuple):
    beat: Beat
    start: float
    end: float


@dataclass(frozen=True)
class Story:
    beats: tuple[Beat, ...]

    @property
    def seconds(self) -> float:
        return length(self.beats)

    def cues(self, fps: float) -> list[Cue]:
        """Rounded on the running total, so that no error builds up. Every move gets a frame."""
        cues, elapsed, used = [], 0.0, 0
        for one in self.beats:
            for move in one.moves:
                elapsed += move.seconds
                frames = max(1, round(elapsed * fps + 1e-6) - used)
                cues.append(Cue(one, move, frames))
                used += frames
        return cues

    def spans(self, fps: float) -> list[Span]:
        """When each beat is on screen, to the frame."""
        frames = [sum(cue.frames for cue in cues) for _, cues in groupby(self.cues(fps), lambda cue: id(cue.beat))]
        ends = accumulate(frames)
        return [Span(b, (end - n) / fps, end / fps) for b, n, end in zip(self.beats, frames, ends, strict=True)]

    def chapters(self, fps: float) -> Iterator[Span]:
        """Each chapter's first beat, with the whole chapter's times."""
        for _, group in groupby(self.spans(fps), lambda span: span.beat.chapter):
            spans = list(group)
            yield Span(spans[0].beat, spans[0].start, spans[-1].end)


def stills(beats: Sequence[Beat]) -> Story:
    """The last picture of each beat: a film of one frame for each, at one frame a second."""
    return Story(tuple(replace(b, moves=(replace(b.moves[-1], fade=0, motion=0, hold=1),)) for b in beats))
