"""Where a deck stops, and what heads its slides. Every kind of deck has the same stops."""

from typing import NamedTuple

from perceptron.film.film import Film
from perceptron.stage.parts.labels import Title
from perceptron.stage.timeline import Beat, Timeline

# The share of a slide's height that its heading takes. The picture shrinks to fit under it.
HEADING = 0.09


class Slide(NamedTuple):
    """A beat to stop on, after the quick beats that lead to it. The ranges count from the start of the film."""

    beats: tuple[Beat, ...]
    indices: range
    frames: range

    @property
    def stop(self) -> Beat:
        return self.beats[-1]


def heading_of(film: Film, beat: Beat) -> str | None:
    """A deck to teach from has its chapter over every slide but a title."""
    if not film.stage.deck or beat.end.find(Title):
        return None
    return film.stage.words(f"chapter.{beat.chapter}")


def slides_of(timeline: Timeline, fps: float) -> list[Slide]:
    slides: list[Slide] = []
    beats: list[Beat] = []
    first = end = 0
    for number, beat in enumerate(timeline.beats, 1):
        beats.append(beat)
        end += beat.frames(fps)
        if not beat.quick or number == len(timeline.beats):
            slides.append(Slide(tuple(beats), range(number - len(beats), number), range(first, end)))
            beats, first = [], end
    return slides
