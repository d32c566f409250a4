"""A Manim renderer that hands frames to a writer, with no hashing and no partial files."""

from typing import Any

import numpy as np
from manim import CairoRenderer, Scene

from perceptron.export.frames import Frame, Take
from perceptron.export.painter import Painter


class FastRenderer(CairoRenderer):
    def __init__(self, take: Take) -> None:
        super().__init__()
        self._take = take
        self._painter: Painter | None = None

    def init_scene(self, *_: Any, **__: Any) -> None:
        self.file_writer = _NoFiles()

    def play(self, scene: Scene, *animations: Any, **options: Any) -> None:
        scene.compile_animation_data(*animations, **options)
        scene.begin_animations()
        if scene.is_current_animation_frozen_frame():
            self._show(scene, int(scene.duration * self.camera.frame_rate + 1e-6))
        else:
            scene.play_internal()
        self.num_plays += 1

    def render(self, scene: Scene, *_: Any, **__: Any) -> None:
        self._show(scene, 1)

    def scene_finished(self, scene: Scene) -> None:
        pass

    def _show(self, scene: Scene, count: int) -> None:
        if count:
            # Made late, because a scene sets the camera's frame in `setup`.
            self._painter = self._painter or Painter(self.camera)
            dirty = self._painter.paint([*scene.mobjects, *scene.foreground_mobjects])
            self.time += count / self.camera.frame_rate
            self._take(Frame(self.camera.pixel_array.view(np.uint8), dirty, count))


class _NoFiles:
    """What a scene may ask of Manim's file writer, when that writes nothing."""

    def next_section(self, *_: Any) -> None:
        pass

    def abort_encode_jobs(self) -> None:
        pass
