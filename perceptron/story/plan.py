"""Chapters, joined and fitted to the time that the author asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module

from perceptron.limits import require_film_length
from perceptron.messages import InputError, counted, note
from perceptron.story.brief import Brief, Budget, FalseForTrace
from perceptron.story.pacing import RUN_SECONDS
from perceptron.story.timeline import Beat, Story, length, share_out

LESSON = ("data", "neuron", "line", "training", "sign-flip", "vertical", "classify", "many-lines", "summary")
CHAPTERS = (*LESSON, "landscape", "compare", "storyboard")
# The chapters that go through a run's steps.
REPLAYS = ("training", "landscape", "compare", "storyboard")
_SHORTEST_LESSON, _LONGEST_LESSON = 122.0, 238.0


@dataclass(frozen=True)
class Pace:
    """`cuts` replaces fades, which cost a GIF many frames. `detail` below 1 merges more steps."""

    speed: float = 1
    duration: float | None = None
    cuts: bool = False
    frames: float = float("inf")
    fps: float = 25
    detail: float = 1


def plan(brief: Brief, chapters: Sequence[str], pace: Pace) -> Story:
    budget = Budget(RUN_SECONDS * pace.detail, pace.frames, pace.fps)
    parts = _true_chapters(brief, chapters, budget)

    def told(run_seconds: float) -> list[Beat]:
        again = replace(budget, seconds=run_seconds)
        changes = run_seconds != budget.seconds
        return [
            b
            for name, beats in parts.items()
            for b in (_beats(name, brief, again) if changes and name in REPLAYS else beats)
        ]

    beats = told(budget.seconds)
    natural = length(beats)
    if tuple(chapters) == LESSON:
        natural = min(max(natural, _SHORTEST_LESSON), _LONGEST_LESSON)
    target = pace.duration or natural / pace.speed
    require_film_length(target, "Raise --speed, or show less with --steps or --scene.")
    if target != length(beats) and not brief.still:
        fixed = length([one for one in beats if one.chapter not in REPLAYS])
        # A shorter film is brisker as well as less detailed, and a longer one shows more steps.
        seconds = budget.seconds
        if pace.duration:
            seconds = max(min(seconds, 1.4 * seconds * target / natural), (target - fixed) * pace.detail)
        for share in (1, 0.8, 0.6, 0.45, 0.3, 0.15, 0.01):
            beats = told(seconds * share)
            if sum(map(_floor, beats)) <= target:
                break
        beats = _fitted(beats, target)
    if pace.cuts:
        beats = [replace(b, moves=tuple(replace(m, fade=0, hold=m.hold + m.fade) for m in b.moves)) for b in beats]
    return Story(tuple(beats))


def _beats(chapter: str, brief: Brief, budget: Budget) -> list[Beat]:
    module = import_module(f"perceptron.story.chapters.{chapter.replace('-', '_')}")
    return [replace(one, name=f"{chapter}.{one.name}", chapter=chapter) for one in module.beats(brief, budget)]


def _true_chapters(brief: Brief, chapters: Sequence[str], budget: Budget) -> dict[str, list[Beat]]:
    parts = {}
    for chapter in chapters:
        try:
            parts[chapter] = _beats(chapter, brief, budget)
        except FalseForTrace as reason:
            if len(chapters) == 1:
                raise InputError(
                    f"The {chapter} scene would be false here: {reason}. Choose another --scene."
                ) from None
            note(f"The {chapter} chapter is left out: {reason}.")
    return parts


def _floor(one: Beat) -> float:
    return max(sum(one.move_floors), min(one.reading_floor, one.seconds))


def _fitted(beats: list[Beat], seconds: float) -> list[Beat]:
    """Squeezed or stretched. If there is no time to read every caption, the longest ones go first."""
    least = sum(sum(one.move_floors) for one in beats)
    if least > seconds:
        raise InputError(
            f"This film cannot be {seconds:.3g} s long without flashing: it needs {least + 0.05:.1f} s. "
            "Raise --duration, lower --speed, or show less with --steps or --scene."
        )
    dropped = 0
    while sum(map(_floor, beats)) > seconds:
        longest = max(beats, key=lambda one: _floor(one) - sum(one.move_floors))
        beats = [replace(one, caption="", said=()) if one is longest else one for one in beats]
        dropped += 1
    if dropped:
        note(f"At this pace there is no time to read {counted(dropped, 'caption')}, so the film goes without.")
    shares = share_out(seconds, [one.seconds for one in beats], [_floor(one) for one in beats])
    return [one.lasting(share) for one, share in zip(beats, shares, strict=True)]
