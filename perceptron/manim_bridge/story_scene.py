"""The Manim scene that plays one of our films."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from manim import Animation, Group, ManimColor, Mobject, Scene

from perceptron.drawing.shapes import Bitmap, Picture, Shape
from perceptron.film.film import Film
from perceptron.film.options import choose
from perceptron.film.plan import Pace
from perceptron.film.request import RenderRequest
from perceptron.manim_bridge.outline import UNIT, Outline, image_of
from perceptron.manim_bridge.settings import configured
from perceptron.stage.timeline import Beat
from perceptron.trace.model import Trace

# Manim opens a file for each wait, which costs more than drawing a picture so many times.
_SHORTEST_WAIT = 4


class PlayedBeat(NamedTuple):
    """`name` is the beat's name in a script. `step` is the step that it completes, which no other beat has."""

    name: str
    step: int | None
    caption: str


class StoryScene(Scene):
    """Plays the scenes in `chapters` for `trace`, by default the default run. `options` are `perceptron.render`'s.

    A subclass can play its own animations around `super().construct()`, and in `after_beat`.
    """

    chapters: ClassVar[tuple[str, ...]] = ("training",)
    trace: ClassVar[Trace | Sequence[Trace] | None] = None
    options: ClassVar[Mapping[str, Any]] = {}

    @cached_property
    def film(self) -> Film:
        """`perceptron.render` sets this. Under stock Manim it is made here, for Manim's own frame."""
        camera: Any = self.camera
        traces = [self.trace] if isinstance(self.trace, Trace) else self.trace or []
        request = RenderRequest(traces, choose({**self.options, "scene": self.chapters}))
        return request.film((camera.pixel_width, camera.pixel_height), Pace())

    @cached_property
    def canvas(self) -> Group:
        """The story's picture as ordinary mobjects: its first before it plays, and then that of the last beat."""
        first = self.film.timeline.beats[0]
        return Group(*_Mobjects(self.film).of(self.film.picture(first, first.start)))

    def after_beat(self, beat: PlayedBeat) -> None:
        """Play your own animations here. Subtitles, chapter marks, speech and slides wait for them."""

    def render(self, preview: bool = False) -> bool:
        camera: Any = self.camera
        page = self.film.stage.layout.page
        camera.frame_width, camera.frame_height = page.width / UNIT, page.height / UNIT
        if camera.background_opacity:
            camera.background_color = background_of(self.film)
        # `to_edge` reads the frame from the configuration, not from the camera.
        frame = {"frame_width": camera.frame_width, "frame_height": camera.frame_height}
        # Manim's hash of an animation misses the title and the data, so its cache would serve another film's frames.
        with configured(frame | {"disable_caching": True}):
            return super().render(preview)

    def construct(self) -> None:
        beats = self.film.timeline.beats
        self._story_mobjects = _Mobjects(self.film)
        for beat, step in zip(beats, steps_completed(beats), strict=True):
            # Manim splits a group into its members when one of them is removed.
            self.remove(*self.canvas.submobjects)
            self.bring_to_back(self.canvas)
            self.beat_player(beat)
            if type(self).after_beat is not StoryScene.after_beat:
                self.after_beat(PlayedBeat(beat.name, step, beat.caption))
                # The last picture's mobjects may have been moved or restyled.
                self._story_mobjects = _Mobjects(self.film)

    @cached_property
    def beat_player(self) -> Callable[[Beat], None]:
        """`perceptron.render` sets its own, which leaves Manim out of the beats that do not need it."""
        camera: Any = self.camera
        return lambda beat: self.play_frames(self.film.frames(beat, camera.frame_rate))

    def show_picture(self, picture: Picture) -> None:
        self.canvas.submobjects = self._story_mobjects.of(picture)

    def play_frames(self, frames: Iterable[tuple[Picture, int]]) -> None:
        """Shows each picture for so many frames."""
        camera: Any = self.camera
        fps = camera.frame_rate
        # A wait is static, so it would stop an updater that goes by the time.
        can_wait = not self._has_timed_updater()
        for held, group in groupby(frames, lambda frame: can_wait and frame[1] >= _SHORTEST_WAIT):
            if not held:
                self._play_pictures([picture for picture, count in group for _ in range(count)], fps)
                continue
            for picture, count in group:
                self.show_picture(picture)
                self.update_mobjects(0)
                # Manim rounds a wait down to whole frames.
                self.wait((count + 0.5) / fps, frozen_frame=True)

    def _play_pictures(self, pictures: list[Picture], fps: float) -> None:
        """Manim draws only once what lies under everything that moves, if that is a mobject of its own."""
        shared, mobjects = _shared_start(pictures), self._story_mobjects
        still = Group(*mobjects.of(pictures[0])[:shared])
        self.canvas.submobjects = []
        self.bring_to_back(still)
        self.play(_Playback(self.canvas, lambda frame: mobjects.of(pictures[frame])[shared:], len(pictures), fps))
        self.remove(still)
        self.show_picture(pictures[-1])

    def _has_timed_updater(self) -> bool:
        timed = any(mobject.has_time_based_updater() for mobject in self.get_mobject_family_members())
        return timed or bool(self.updaters) or self.always_update_mobjects


def background_of(film: Film) -> ManimColor:
    return ManimColor(film.stage.theme.background)


def steps_completed(beats: Sequence[Beat]) -> Iterator[int | None]:
    """A step goes to the first beat that ends with it done, flip and all, or else to the last beat that shows it."""
    last_shown = {beat.step: index for index, beat in enumerate(beats)}
    given: set[int | None] = set()
    for index, beat in enumerate(beats):
        done = beat.end.place is not None and beat.end.place.phase == "done"
        if beat.step not in given and (done or last_shown[beat.step] == index):
            given.add(beat.step)
            yield beat.step
        else:
            yield None


def _shared_start(pictures: list[Picture]) -> int:
    """How many shapes, from the bottom up, are the same in all these pictures."""
    layers = zip(*pictures, strict=False)
    changing = (index for index, shapes in enumerate(layers) if shapes.count(shapes[0]) < len(shapes))
    return next(changing, min(map(len, pictures)))


class _Mobjects:
    """A shape keeps its mobject from one picture to the next. The outlines of those that left are used again."""

    def __init__(self, film: Film) -> None:
        self._pixel = film.stage.layout.pixel
        self._shown: list[tuple[Shape, Mobject]] = []
        self._spare: list[Outline] = []

    def of(self, picture: Picture) -> list[Mobject]:
        old = defaultdict(list)
        for shape, mobject in reversed(self._shown):
            old[shape].append(mobject)
        kept = [old[shape].pop() if old[shape] else None for shape in picture]
        self._spare += [mobject for left in old.values() for mobject in left if isinstance(mobject, Outline)]
        pairs = zip(picture, kept, strict=True)
        self._shown = [(shape, self._new(shape) if mobject is None else mobject) for shape, mobject in pairs]
        return [mobject for _, mobject in self._shown]

    def _new(self, shape: Shape) -> Mobject:
        if isinstance(shape.form, Bitmap):
            return image_of(shape, shape.form, self._pixel)
        return (self._spare.pop() if self._spare else Outline()).set_shape(shape)


class _Playback(Animation):
    """Fills a group with the mobjects of each frame in turn."""

    def __init__(self, group: Group, mobjects_of: Callable[[int], list[Mobject]], frames: int, fps: float) -> None:
        # Manim rounds an animation up to whole frames.
        super().__init__(group, run_time=max(1, frames - 0.5) / fps)
        self._group, self._mobjects_of, self._frames, self._fps = group, mobjects_of, frames, fps

    def begin(self) -> None:
        """The group stays empty here, since Manim would go on drawing whatever it held at this moment."""

    def update_mobjects(self, dt: float) -> None:
        pass

    def finish(self) -> None:
        pass

    def interpolate(self, alpha: float) -> None:
        frame = min(self._frames - 1, round(alpha * self.run_time * self._fps))
        self._group.submobjects = self._mobjects_of(frame)
