"""Makes each output of one request: picks its film, hands it to its writer, and keeps it within a size limit."""

from bisect import bisect_left
from dataclasses import replace
from functools import cache
from importlib import import_module
from math import inf
from pathlib import Path

from perceptron.catalogue import SCENES
from perceptron.drawing.layout import is_legible
from perceptron.export.cache import Cache
from perceptron.export.formats import Format, format_of
from perceptron.export.hosts import GIF_BYTES, amount, most_frames, passed_limits
from perceptron.export.output import Output
from perceptron.export.progress import Bar
from perceptron.export.screen import Player
from perceptron.export.sound import waiting_for_audio
from perceptron.export.spool import Spool
from perceptron.export.targets import Target, given_up, smaller, target_for
from perceptron.files import scratch_beside
from perceptron.film.film import Film
from perceptron.film.plan import Pace
from perceptron.film.request import RenderRequest
from perceptron.messages import InputError, note

# Speaking a sentence takes about as long as making so many frames.
_SENTENCE_FRAMES = 100


class Exporter:
    def __init__(self, request: RenderRequest, player: Player, kept: Cache, spool: Spool, bar: Bar) -> None:
        self._request, self._options = request, request.options
        self._player, self._cache, self._spool, self._bar = player, kept, spool, bar
        self._with_sound = cache(self._voiced)

    def prepare(self, path: Path) -> None:
        """Settle an output's film, so that any refusal comes before the first frame of any output."""
        chosen, options = format_of(path), self._options
        target = target_for(chosen, options)
        self._expect(chosen, target)
        if not chosen.is_drawn:
            return
        size, layout = "x".join(map(str, target.size)), self._request.layout_name(target.size)
        if options.size and target.size != options.size:
            note(f"{path}: a video's sides must be even, so it is {size}.")
        if options.outsider:
            return
        if layout == "plane" and not options.layout:
            note(f"{path}: {size} is too small for cards and captions, so it shows only the plane and Q.")
        if not self._request.is_sheet and not is_legible(layout, target.size):
            note(f"{path}: at {size} the text will be hard to read.")

    def make(self, path: Path, draft: Path) -> None:
        chosen, limit = format_of(path), self._options.max_size
        is_gif = path.suffix.lower() == ".gif"
        self._bar.name(path.name)
        self._write(chosen, target_for(chosen, self._options), draft)
        if is_gif and self._is_for_posting and not limit:
            self._fit(path, draft, GIF_BYTES)
        elif limit and (least := self._fit(path, draft, limit)) > limit:
            raise self._too_large(path, limit, least)
        if is_gif and (passed := passed_limits(draft)):
            note(f"{path}: {' and '.join(passed)}, so GitHub, X or dev.to may refuse it. Show less, or write an MP4.")

    @property
    def _is_for_posting(self) -> bool:
        """The training loop is kept within the limits of GIF hosts. Other scenes keep their pace."""
        return self._options.scene == ("training",) and not self._options.outsider

    def _fit(self, path: Path, draft: Path, limit: int) -> int:
        """Put the best version that fits in the draft's place. Return its size, or the least size if none fits."""
        chosen = format_of(path)
        best = first = target_for(chosen, self._options)
        sizes = {first: draft.stat().st_size}
        if sizes[first] <= limit or not chosen.moves:
            return sizes[first]

        def fits(target: Target) -> bool:
            nonlocal best
            self._expect(chosen, target)
            with scratch_beside(draft) as attempt:
                self._write(chosen, target, attempt)
                sizes[target] = attempt.stat().st_size
                if sizes[target] <= limit:
                    best = target
                    attempt.replace(draft)
            return best is target

        bisect_left(smaller(first, chosen, self._options, self._request.layout_name(first.size))[1:], True, key=fits)
        if best is first:
            return min(sizes.values())
        note(f"{path}: to fit {amount(limit)}, it gave up {given_up(first, best)}.")
        return sizes[best]

    def _too_large(self, path: Path, limit: int, least: int) -> InputError:
        kept = [f", or leave out --{name}" for name in ("size", "fps") if getattr(self._options, name)]
        return InputError(
            f"{path}: it cannot be made as small as {amount(limit)}, so nothing was written. "
            f"--max-size {amount(least, up=True)} can be met. For less, show less with --steps or --duration, "
            f"or use --layout plane{''.join(kept[:1])}."
        )

    def _expect(self, chosen: Format, target: Target) -> None:
        seconds = self._output(chosen, target).film.timeline.seconds
        self._bar.expect(seconds * target.fps if chosen.moves else 0)

    def _write(self, chosen: Format, target: Target, draft: Path) -> None:
        module, function = chosen.writer.split(".")
        getattr(import_module(f"perceptron.export.{module}"), function)(draft, self._output(chosen, target))

    def _output(self, chosen: Format, target: Target) -> Output:
        pace = Pace(deck=chosen.use == "slides" and SCENES[self._options.scene[0]].taught)
        if chosen.kind == "loop":
            first = target_for(chosen, self._options)
            frames = most_frames(first.size) if self._is_for_posting else inf
            pace = Pace(cuts=True, frames=frames, fps=float(first.fps), detail=target.detail)
        film = self._with_sound(target.size, pace) if chosen.has_sound else self._request.film(target.size, pace)
        return Output(film, target, self._options, pace, self._player, self._cache, self._spool, self._bar)

    def _voiced(self, size: tuple[int, int], pace: Pace) -> Film:
        film, options = self._request.film(size, pace), self._options
        timeline = film.timeline
        if options.narrate or options.voice:
            from perceptron.export.voice import narrated

            self._bar.name("speech")
            self._bar.expect(len(timeline.beats) * _SENTENCE_FRAMES)
            voice = str(options.voice) if options.voice else None
            timeline = narrated(timeline, film.stage.words, voice, lambda: self._bar.advance(_SENTENCE_FRAMES))
        return replace(film, timeline=waiting_for_audio(timeline))
