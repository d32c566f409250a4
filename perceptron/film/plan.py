"""Scenes, joined into one timeline and fitted to the time that the author asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from math import inf

from perceptron.catalogue import SCENES
from perceptron.drawing.layout import PAGES, make_layout
from perceptron.limits import require_film_length
from perceptron.messages import InputError, counted, note
from perceptron.stage.parts.labels import Title
from perceptron.stage.shots import Budget, FalseForTrace, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.timeline import Beat, Timeline, fold, length, share_out
from perceptron.stage.verbs import put

# A film that is squeezed to less than this share of its natural length goes without a chapter instead.
_BRISKEST = 0.74
_TITLE_SECONDS = 2.0


@dataclass(frozen=True)
class Pace:
    """What a format asks of a film. `cuts` replaces fades and camera moves, and `detail` below 1 merges more steps.

    `deck` asks for slides to teach from.
    """

    cuts: bool = False
    frames: float = inf
    fps: float = 25
    detail: float = 1
    deck: bool = False


def plan(stage: Stage, scenes: Sequence[str], pace: Pace, speed: float = 1, duration: float | None = None) -> Timeline:
    budget = Budget(pace.detail, pace.frames, pace.fps)
    beats = _told(stage, scenes, budget)
    if stage.facts.at:
        return Timeline.planned(beats)
    require_film_length(duration or length(beats) / speed, "Raise --speed, or show less with --steps or --scene.")
    if duration:
        beats = _fitted(_told_in(duration, stage, scenes, budget, beats), duration)
    elif speed != 1:
        beats = _fitted(beats, length(beats) / speed)
    return Timeline.planned(beats)


def _told(stage: Stage, scenes: Sequence[str], budget: Budget) -> list[Beat]:
    """Every layout keeps the wide one's time, so that subtitles, scripts and speech fit them all."""
    beats = _folded(stage, scenes, budget)
    if stage.layout.name == "wide" or stage.facts.at or SCENES[scenes[0]].sheet:
        return beats
    models = _folded(replace(stage, layout=make_layout("wide", PAGES["wide"])), scenes, budget)
    return [beat.timed_like(model) for beat, model in zip(beats, models, strict=True)]


def _folded(stage: Stage, scenes: Sequence[str], budget: Budget) -> list[Beat]:
    shots: list[Shot] = []
    for name in scenes:
        storyboard = import_module(f"perceptron.storyboards.{SCENES[name].module or name.replace('-', '_')}")
        try:
            shots += list(storyboard.shots(stage, budget))
        except FalseForTrace as reason:
            if not shots and name == scenes[-1]:
                raise InputError(f"The {name} scene would be false here: {reason}. Choose another --scene.") from None
            note(f"The {name} chapter is left out: {reason}.")
    is_film = not (stage.cuts or stage.facts.at or SCENES[scenes[0]].sheet)
    if stage.title and is_film:
        opening = Shot("title.opening", None, setting=put(Title(text=stage.title)), rest=_TITLE_SECONDS)
        shots.insert(0, opening)
    return fold(stage, shots)


def _told_in(seconds: float, stage: Stage, scenes: Sequence[str], budget: Budget, beats: list[Beat]) -> list[Beat]:
    """A shorter film has fewer chapters and fewer steps, and a longer one has more steps."""
    for chapter in (chapter for name in scenes for chapter in SCENES[name].spare):
        if length(beats) * _BRISKEST > seconds:
            budget = replace(budget, without=budget.without | {chapter})
            beats = _told(stage, scenes, budget)
    stretch = seconds / length(beats)
    if stretch > 1 or stretch < _BRISKEST:
        for share in (1, 0.7, 0.45, 0.25, 0.01):
            beats = _told(stage, scenes, replace(budget, detail=budget.detail * stretch * share))
            if sum(map(_floor, beats)) <= seconds:
                break
    return beats


def _floor(beat: Beat) -> float:
    return max(beat.least, min(beat.reading_floor, beat.seconds))


def _fitted(beats: list[Beat], seconds: float) -> list[Beat]:
    """Squeezed or stretched. If there is no time to read every caption, the longest ones go first."""
    least = sum(beat.least for beat in beats)
    if least > seconds:
        raise InputError(
            f"This film cannot be {seconds:.3g} s long without flashing: it needs {least + 0.05:.1f} s. "
            "Raise --duration, lower --speed, or show less with --steps or --scene."
        )
    dropped = 0
    while sum(map(_floor, beats)) > seconds:
        longest = max(beats, key=lambda beat: _floor(beat) - beat.least)
        beats = [replace(beat, caption="", said=()) if beat is longest else beat for beat in beats]
        dropped += 1
    if dropped:
        note(f"At this pace there is no time to read {counted(dropped, 'caption')}, so the film goes without.")
    shares = share_out(seconds, [beat.seconds for beat in beats], [_floor(beat) for beat in beats])
    return [beat.lasting(share) for beat, share in zip(beats, shares, strict=True)]
