"""Makes each output of one order: picks its story, draws it, and hands the frames to its writer."""

from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from math import inf
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from perceptron.drawing.layout import is_legible
from perceptron.drawing.order import Film, Order
from perceptron.export import subtitles
from perceptron.export.formats import LOOPS, PICTURES, SUBTITLES, TEXTS, VIDEOS, suffix_of
from perceptron.export.frames import Frame, Take
from perceptron.export.progress import Bar
from perceptron.export.shoot import shoot
from perceptron.export.targets import Target, given_up, smaller, target_for
from perceptron.files import scratch_beside
from perceptron.messages import InputError, note
from perceptron.story.plan import Pace
from perceptron.story.script_writer import script_text
from perceptron.story.timeline import Story, stills

# The tightest upload limits of GitHub, X and dev.to.
GIF_BYTES, GIF_FRAMES = 5_000_000, 350
_IN_MEMORY = 64_000_000


class Studio:
    def __init__(self, order: Order, bar: Bar, scene_class: Any = None) -> None:
        self._order, self._choices, self._bar, self._scene_class = order, order.choices, bar, scene_class
        self._pictures = 0

    def prepare(self, path: Path) -> None:
        """Settle an output's story, so that any refusal comes before the first frame of any output."""
        suffix = suffix_of(path)
        target = target_for(suffix, self._choices)
        story = self._story(suffix, target)
        if suffix not in PICTURES:
            return
        self._order.require_glyphs(story)
        self._bar.expect(self._frames(suffix, target))
        size, layout = "x".join(map(str, target.size)), self._order.layout_name(target.size)
        if self._choices.size and target.size != self._choices.size:
            note(f"{path}: a video's sides must be even, so it is {size}.")
        if layout == "plane" and not self._choices.layout:
            note(f"{path}: {size} is too small for cards and captions, so it shows only the plane and Q.")
        if not is_legible(layout, target.size):
            note(f"{path}: at {size} the text will be hard to read.")

    def make(self, path: Path, draft: Path) -> None:
        suffix, limit = suffix_of(path), self._choices.max_size
        self._bar.name(path.name)
        first = target_for(suffix, self._choices)
        self._write(suffix, first, draft)
        if suffix == ".gif" and self._choices.scene == ("training",) and not limit:
            self._fit(path, draft, first, GIF_BYTES)
        elif limit and (least := self._fit(path, draft, first, limit)) > limit:
            kept = [f"--{name}" for name in ("size", "fps") if getattr(self._choices, name)]
            raise InputError(
                f"{path}: it cannot be made as small as {_amount(limit)}, so nothing was written. "
                f"--max-size {_amount(least, up=True)} can be met. For less, show less with --steps or --duration, "
                f"or use --layout plane{f', or leave out {kept[0]}' if kept else ''}."
            )
        if suffix == ".gif":
            _note_upload_limits(path, draft.stat().st_size, self._pictures)

    def _fit(self, path: Path, draft: Path, first: Target, limit: int) -> int:
        """Put the best version that fits in the draft's place. Return its size, or the least size if none fits."""
        suffix = suffix_of(path)
        sizes, pictures = {first: draft.stat().st_size}, {first: self._pictures}
        if sizes[first] <= limit or suffix not in (*VIDEOS, *LOOPS):
            return sizes[first]
        targets = smaller(first, suffix, self._choices, self._order.layout_name(first.size))[1:]
        best = first

        def fits(target: Target) -> bool:
            nonlocal best
            self._bar.expect(self._frames(suffix, target))
            with scratch_beside(draft) as attempt:
                self._write(suffix, target, attempt)
                sizes[target], pictures[target] = attempt.stat().st_size, self._pictures
                if sizes[target] <= limit:
                    best = target
                    attempt.replace(draft)
            return best is target

        bisect_left(targets, True, key=fits)
        self._pictures = pictures[best]
        if best is first:
            return min(sizes.values())
        note(f"{path}: to fit {_amount(limit)}, it gave up {given_up(first, best)}.")
        return sizes[best]

    @cached_property
    def _voiced(self) -> Story:
        """The story of every output that has sound, or goes with one."""
        from perceptron.export.sound import waiting_for_audio

        story, choices = self._order.story(Pace()), self._choices
        if choices.narrate or choices.voice:
            from perceptron.export.voice import narrated

            self._bar.name("speech")
            self._bar.expect(len(story.beats) * (cost := 100))
            voice = str(choices.voice) if choices.voice else None
            story = narrated(story, self._order.brief.words, voice, lambda: self._bar.advance(cost))
        return waiting_for_audio(story)

    def _story(self, suffix: str, target: Target) -> Story:
        if suffix in LOOPS:
            frames = GIF_FRAMES if self._choices.scene == ("training",) else inf
            fps = max(target.fps, target_for(suffix, self._choices).fps)
            return self._order.story(Pace(cuts=True, frames=frames, fps=fps, detail=target.detail))
        if suffix in (*VIDEOS, *SUBTITLES):
            return self._voiced
        story = self._order.story(Pace())
        if suffix == ".pdf":
            return stills([beat for beat in story.beats if not beat.quick] or story.beats)
        return stills(story.beats[-1:]) if suffix == ".png" else story

    def _frames(self, suffix: str, target: Target) -> float:
        return self._story(suffix, target).seconds * (target.fps if suffix in (*VIDEOS, *LOOPS) else 1)

    def _write(self, suffix: str, target: Target, draft: Path) -> None:
        story = self._story(suffix, target)
        if suffix in TEXTS:
            cues = subtitles.srt if suffix == ".srt" else subtitles.vtt
            text = script_text(story, self._order.brief) if suffix == ".toml" else cues(story, target.fps)
            draft.write_bytes(text.encode())
            return
        film = self._order.film(story, target.size)
        if suffix in VIDEOS:
            self._write_video(suffix, film, target, draft)
        elif suffix in LOOPS:
            self._write_loop(suffix, film, target, draft)
        else:
            from perceptron.export.pages import write_pdf, write_png

            def draw(take: Take) -> None:
                self._shoot(film, replace(target, fps=1), take)

            write_png(draft, draw) if suffix == ".png" else write_pdf(draft, film, target.size, self._title, draw)

    def _write_video(self, suffix: str, film: Film, target: Target, draft: Path) -> None:
        from perceptron.export.video import H264, VP9, VideoWriter

        writer = VideoWriter(
            VP9 if suffix == ".webm" else H264, target.size, target.fps, target.loss, self._choices.jobs
        )
        writer.write(draft, film, lambda take: self._shoot(film, target, take))
        if suffix == ".html":
            from perceptron.export.slides import deck

            video = draft.read_bytes()
            page = deck(
                film.brief, film.story, target.fps, video, size=target.size, title=self._title, theme=film.theme
            )
            draft.write_bytes(page.encode())

    def _write_loop(self, suffix: str, film: Film, target: Target, draft: Path) -> None:
        from perceptron.export.animation import write_gif, write_webp
        from perceptron.export.reel import Reel

        with SpooledTemporaryFile(_IN_MEMORY, dir=str(draft.parent)) as store:
            reel = Reel(target.size, target.fps, store)
            self._shoot(film, target, reel.take)
            (write_gif if suffix == ".gif" else write_webp)(draft, reel, target.colours)
        self._pictures = len(reel)

    def _shoot(self, film: Film, target: Target, take: Take) -> None:
        def counted(frame: Frame) -> None:
            take(frame)
            self._bar.advance(frame.count)

        shoot(film, target.size, target.fps, counted, self._scene_class)

    @property
    def _title(self) -> str:
        scene = self._choices.scene
        return self._choices.title or self._order.brief.words(
            f"chapter.{scene[0] if len(scene) == 1 else 'storyboard'}"
        )


def _note_upload_limits(path: Path, size: int, frames: int) -> None:
    passed = [f"{_amount(size)} is over {_amount(GIF_BYTES)}"] if size > GIF_BYTES else []
    passed += [f"{frames:,} frames are over {GIF_FRAMES}"] if frames > GIF_FRAMES else []
    if passed:
        note(f"{path}: {' and '.join(passed)}, so GitHub, X or dev.to may refuse it. Show less, or write an MP4.")


def _amount(size: int, up: bool = False) -> str:
    """A size as `--max-size` takes it."""
    kilobytes = -(-size // 1000) if up else size / 1000
    return f"{kilobytes:.10g}kB" if up or kilobytes < 1000 else f"{kilobytes / 1000:.3g}MB"
