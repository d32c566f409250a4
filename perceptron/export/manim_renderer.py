"""Manim's Cairo renderer, handing its frames to one of our writers in place of partial files."""

from collections.abc import Callable
from typing import Any

import numpy as np
from manim import CairoRenderer, Camera, Scene
from manim.scene.scene_file_writer import SceneFileWriter

from perceptron.export.frames import Pixels, Rect
from perceptron.export.manim_painter import MobjectPainter, whole

# RGBA pixels that the next frame paints over, how many frames show them, and where they may have changed.
Take = Callable[[Pixels, int, list[Rect]], None]


class Renderer(CairoRenderer):
    """Takes over a scene that is made, and keeps its camera. Without `take`, it counts frames and paints none.

    `on_section` is called as a section ends.
    """

    def __init__(self, scene: Scene, take: Take | None, on_section: Callable[[], None]) -> None:
        camera: Any = scene.camera
        super().__init__(camera_class=lambda: camera, skip_animations=scene.skip_animations)  # type: ignore[arg-type]
        self.file_writer = _Notes(scene.file_writer_settings, self)
        self.on_section = on_section
        self.frames = 0
        self._take = take
        # Another camera may move, project or draw in its own way.
        self._painter = MobjectPainter(camera) if type(camera) is Camera else None
        self._dirty = [whole(camera)]
        self._clock = [(0.0, 0)]
        scene.renderer = self

    def play(self, scene: Scene, *animations: Any, **options: Any) -> None:
        super().play(scene, *animations, **options)
        self._clock.append((self.time, self.frames))

    def pass_frames(self, count: int) -> None:
        """Time goes by while so many frames are drawn elsewhere."""
        self.time += count / self.camera.frame_rate
        self.frames += count
        self._clock.append((self.time, self.frames))
        self.forget()

    def forget(self) -> None:
        """The writer's last picture is no longer the painter's."""
        if self._painter:
            self._painter.forget()

    def in_film(self, time: float) -> float:
        """Manim's clock runs on through skipped animations. This is the time in what was shown."""
        times, frames = zip(*self._clock, strict=True)
        outside = max(0, time - times[-1]) + min(0, time)
        return float(np.interp(time, times, frames) / self.camera.frame_rate + outside)

    def still(self, scene: Scene) -> Pixels:
        """The scene as it stands."""
        self.static_image = None
        self._paint_by_camera(scene, None)
        return np.array(self.camera.pixel_array, np.uint8)

    def save_static_frame_data(self, scene: Scene, static_mobjects: Any) -> None:
        """Put off until the camera has to paint, since the painter has no use for it."""
        self.static_image = None

    def update_frame(self, scene: Scene, mobjects: Any = None, *_: Any, **__: Any) -> None:
        if self.skip_animations or not self._take:
            return
        self._clear_background()
        # The lists that Manim made as the animation began: it draws these, and not what the scene holds now.
        shown = [*scene.static_mobjects, *mobjects] if mobjects else [*scene.mobjects, *scene.foreground_mobjects]
        dirty = self._painter.paint(shown) if self._painter else None
        if dirty is None:
            if self.static_image is None and mobjects and scene.static_mobjects:
                self._paint_by_camera(scene, scene.static_mobjects)
                self.static_image = self.get_frame()
            self._paint_by_camera(scene, mobjects)
            dirty = [whole(self.camera)]
        self._dirty = dirty

    def render(self, scene: Scene, time: float, moving_mobjects: Any = None) -> None:
        self.update_frame(scene, moving_mobjects)
        self.add_frame(self.camera.pixel_array)

    def freeze_current_frame(self, duration: float) -> None:
        self.add_frame(self.camera.pixel_array, int(duration / (1 / self.camera.frame_rate)))

    def add_frame(self, frame: Any, num_frames: int = 1) -> None:
        if self.skip_animations or not num_frames:
            self.forget()
            return
        self.time += num_frames / self.camera.frame_rate
        self.frames += num_frames
        if self._take:
            self._take(frame, num_frames, self._dirty)

    def scene_finished(self, scene: Scene) -> None:
        pass

    def _paint_by_camera(self, scene: Scene, mobjects: Any) -> None:
        self._clear_background()
        super().update_frame(scene, mobjects)
        self.forget()

    def _clear_background(self) -> None:
        """Manim leaves a colour in a clear background, which Cairo would add to every soft edge."""
        background: Any = self.camera.background
        if not self.camera.background_opacity and background[0, 0, 3] == 0 and background[0, 0].any():
            background[:] = 0


class _Notes(SceneFileWriter):
    """In a dry run, Manim's writer only keeps the sections, subtitles and sounds."""

    def __init__(self, settings: Any, renderer: Renderer) -> None:
        self._renderer = renderer
        super().__init__(settings)

    def next_section(self, name: str, type_: str, skip_animations: bool) -> None:
        if self.sections:
            self._renderer.on_section()
            # Manim waits for the next animation to do this, and so drops a sound that opens a section.
            self._renderer.skip_animations = skip_animations
        super().next_section(name, type_, skip_animations)

    def add_sound(self, sound_file: Any, time: float | None = None, gain: float | None = None, **options: Any) -> None:
        super().add_sound(sound_file, time and self._renderer.in_film(time), gain, **options)
