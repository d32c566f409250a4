"""Where a deck stops. The HTML deck and the PowerPoint deck have the same slides."""

from typing import NamedTuple

from perceptron.stage.timeline import Beat, Timeline


class Slide(NamedTuple):
    """A beat to stop on, after the quick beats that lead to it. The ranges count from the start of the film."""

    beats: tuple[Beat, ...]
    indices: range
    frames: range

    @property
    def stop(self) -> Beat:
        return self.beats[-1]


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
