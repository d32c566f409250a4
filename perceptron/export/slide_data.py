"""All that the deck's player knows: its slides, the numbers of every frame, and the way to every step."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from perceptron.export.slide_plan import Slide, slides_of
from perceptron.export.step_sheet import Numbers, Sight, Table, sight_of
from perceptron.film.film import Film
from perceptron.limits import MAX_DECK_STEPS
from perceptron.stage.timeline import Beat
from perceptron.story.facts import Facts
from perceptron.story.words import Words

_LEAVING = 0.25


class Cue(NamedTuple):
    """Frames of one beat that have the same numbers."""

    chapter: str
    frames: range
    sight: Sight


class Pictured(NamedTuple):
    """`position` is a step's number when its outcome is on screen, and lies between two steps otherwise."""

    position: float
    frame: int
    name: str


class _Sheets:
    """Tables as indices into one list of texts, since a long run says the same things again and again."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {}
        self.sheets: dict[tuple[tuple[int, ...], ...], int] = {}

    def index(self, tables: Sequence[Table]) -> int:
        return self.sheets.setdefault(tuple(map(self._flat, tables)), len(self.sheets))

    def _flat(self, table: Table) -> tuple[int, ...]:
        texts = [table.heading, *(text for row in table.rows for text in row)]
        return tuple(self.texts.setdefault(text, len(self.texts)) for text in texts)


def player_data(film: Film, fps: float) -> dict[str, Any]:
    """player/deck.js says what each field means."""
    facts, slides = film.stage.facts, slides_of(film.timeline, fps)
    beats = list(_first_frames(slides, fps))
    cues = [cue for beat, first in beats for cue in _cues(beat, first, fps)]
    stops = {slide.frames[-1] for slide in slides}
    pictured = _pictured_steps(facts, cues, stops)
    numbers, sheets = Numbers(facts), _Sheets()
    listed = _listed_steps(facts, numbers.last_step) if pictured else range(0)
    described = {one: sheets.index(numbers.of_picture(one)) for one in dict.fromkeys(cue.sight for cue in cues)}
    step_sheets = [sheets.index(numbers.of_step(step)) for step in listed]
    return {
        "fps": float(fps),
        "narrated": film.timeline.has_sound,
        "slides": [_slide(slide, fps, film.timeline.sound is not None) for slide in slides],
        "beats": [{"first": first, "name": beat.name, "caption": beat.caption} for beat, first in beats],
        "cues": [{"first": cue.frames.start, "sheet": described[cue.sight]} for cue in cues],
        "pictured": pictured,
        "steps": {"last": numbers.last_step, "firstListed": listed.start, "sheets": step_sheets},
        "menu": _menu(film, beats, [one for one in pictured if one.frame in stops]),
        "sheets": list(sheets.sheets),
        "texts": list(sheets.texts),
    }


def _first_frames(slides: Sequence[Slide], fps: float) -> Iterator[tuple[Beat, int]]:
    for slide in slides:
        first = slide.frames.start
        for beat in slide.beats:
            yield beat, first
            first += beat.frames(fps)


def _slide(slide: Slide, fps: float, has_own_sound: bool) -> dict[str, int]:
    stop, last = slide.stop, slide.frames[-1]
    main = slide.frames.stop - stop.frames(fps)
    rest = last if stop.audio or has_own_sound else min(last, main + stop.moving_frames(fps) + 1)
    return {"first": slide.frames.start, "main": main, "rest": rest, "last": last}


def _cues(beat: Beat, first: int, fps: float) -> Iterator[Cue]:
    moving, end = beat.moving_frames(fps), first + beat.frames(fps)
    for sight, group in groupby(range(moving), lambda frame: sight_of(beat.state_of_frame(frame, fps))):
        frames = list(group)
        is_held = frames[-1] == moving - 1
        yield Cue(beat.chapter, range(first + frames[0], end if is_held else first + frames[-1] + 1), sight)


def _pictured_steps(facts: Facts, cues: Sequence[Cue], stops: set[int]) -> list[Pictured]:
    """One frame for each place in the run that is on screen: a stop if there is one, and in the run's own replay."""
    updates = {step for trace in facts.traces for step in trace.updates}
    candidates = [(cue.chapter, one) for cue in cues if (one := _pictured(cue, updates, facts.words))]
    # The chapter with the most steps is the replay. Others only quote from it.
    variety = Counter(chapter for chapter, _ in {(chapter, one.position) for chapter, one in candidates})
    found: dict[float, Pictured] = {}
    for _, one in sorted(candidates, key=lambda pair: (pair[1].frame not in stops, -variety[pair[0]])):
        found.setdefault(one.position, one)
    for position in list(found):
        # A line that is leaving a step's weights will do only if they are never shown at rest.
        if position % 1 == _LEAVING and not found.keys().isdisjoint((position - _LEAVING, position + _LEAVING)):
            del found[position]
    return sorted(found.values())


def _pictured(cue: Cue, updates: set[int], words: Words) -> Pictured | None:
    place = cue.sight.place
    if not place or place.phase == "updated":
        return None
    if not cue.sight.is_still:
        left = place.step - (place.phase == "sampled")
        return Pictured(left + _LEAVING, cue.frames[0], words("player.leaving", place=_step_name(left, words)))
    if place.phase == "sampled" and place.step in updates:
        return Pictured(place.step - 0.5, cue.frames[-1], words("player.sampled", step=place.step))
    return Pictured(place.step, cue.frames[-1], _step_name(place.step, words))


def _step_name(step: int, words: Words) -> str:
    return words("player.step", step=step) if step else words("player.start")


def _listed_steps(facts: Facts, last_step: int) -> range:
    """The steps whose numbers the page holds even if they have no picture."""
    count = MAX_DECK_STEPS // len(facts.traces)
    first = min(facts.steps[0] if facts.steps else 0, max(0, last_step - count))
    return range(first, min(last_step, first + count) + 1)


def _menu(film: Film, beats: Sequence[tuple[Beat, int]], stops: Sequence[Pictured]) -> dict[str, Any]:
    traces = film.stage.facts.traces
    openings = [next(group) for _, group in groupby(beats, lambda pair: pair[0].chapter)]
    flips = {step for trace in traces for step in trace.flips}
    verticals = {step for trace in traces for step in trace.verticals}
    return {
        "chapters": [{"first": first, "title": film.chapter_title(beat)} for beat, first in openings],
        "flips": [one for one in stops if one.position in flips],
        "verticals": [one for one in stops if one.position in verticals],
    }
