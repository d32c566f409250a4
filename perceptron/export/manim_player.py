"""Runs a Manim scene once, puts it on a writer's screen, and notes how long everything took."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
from manim import Camera, Scene

from perceptron.export.manim_renderer import Renderer
from perceptron.export.screen import Screen
from perceptron.export.targets import Target
from perceptron.film.film import Film
from perceptron.manim_bridge.outline import UNIT
from perceptron.manim_bridge.settings import drawing_only
from perceptron.manim_bridge.story_scene import StoryScene, background_of
from perceptron.messages import InputError
from perceptron.stage.state import State
from perceptron.stage.timeline import Beat, Subtitle, Timeline
from perceptron.stage.verbs import wait


def play_scene(scene_class: type[Scene], film: Film, target: Target, screen: Screen) -> Film:
    """The film that is returned has a beat with no caption for each stretch of the scene's own animations."""
    with drawing_only(target.size, float(target.fps), target.transparent):
        scene = scene_class()
        performance = _Performance(scene, film, float(target.fps), screen)
        scene.render()
        return replace(film, timeline=performance.finish())


class _Performance:
    def __init__(self, scene: Scene, film: Film, fps: float, screen: Screen) -> None:
        self._scene, self._film, self._fps, self._screen = scene, film, fps, screen
        self._renderer = Renderer(scene, screen.pixels if screen.needs == "frames" else None, self._cut)
        self._beats: list[Beat] = []
        self._frames_at_cut = 0
        self._mobjects_at_cut: list[Any] = []
        if isinstance(scene, StoryScene):
            scene.film = film
            scene.beat_player = lambda beat: self._play_beat(scene, beat)

    def finish(self) -> Timeline:
        self._cut()
        if not self._beats and not self._visible():
            advice = "Call super().construct() in it." if isinstance(self._scene, StoryScene) else "Add a mobject."
            raise InputError(f"{self._scene} played nothing and shows nothing. {advice}")
        # Mobjects that were added after the last animation belong in a still.
        if not self._beats or (self._screen.needs == "ends" and self._visible() != self._mobjects_at_cut):
            if self._screen.needs == "frames":
                self._screen.pixels(self._renderer.still(self._scene))
            self._renderer.pass_frames(1)
            self._cut()
        return Timeline(tuple(self._beats), self._subtitles(), self._sound())

    def _play_beat(self, scene: StoryScene, beat: Beat) -> None:
        self._cut()
        last, count = self._film.picture(beat), beat.frames(self._fps)
        if self._renderer.file_writer.sections[-1].skip_animations:
            scene.show_picture(last)
        elif self._has_only_the_story(scene):
            scene.show_picture(last)
            self._screen.beat(beat)
            self._renderer.pass_frames(count)
            self._note(beat)
        else:
            scene.play_frames(self._film.frames(beat, self._fps) if self._screen.needs == "frames" else [(last, count)])
            self._cut(beat)

    def _has_only_the_story(self, scene: StoryScene) -> bool:
        """Then a beat looks as it would with no Manim, and can be painted, cached and set as vectors that way."""
        camera: Any = scene.camera
        if type(camera) is not Camera or np.any(camera.frame_center) or camera.background_image:
            return False
        if not np.isclose(camera.frame_width * UNIT, self._film.stage.layout.page.width):
            return False
        if camera.background_opacity and camera.background_color != background_of(self._film):
            return False
        has_updaters = scene.updaters or any(mobject.updaters for mobject in scene.get_mobject_family_members())
        return not has_updaters and set(self._visible()) <= set(scene.canvas.submobjects)

    def _visible(self) -> list[Any]:
        return [member for mobject in self._scene.mobjects for member in mobject.family_members_with_points()]

    def _cut(self, beat: Beat | None = None) -> None:
        """The frames since the last cut are this beat, or else the scene's own."""
        count = self._renderer.frames - self._frames_at_cut
        if not count:
            return
        if self._screen.needs == "ends":
            self._screen.pixels(self._renderer.still(self._scene), count)
        self._screen.cut()
        self._renderer.forget()
        self._note(beat or self._own_beat(count))

    def _note(self, beat: Beat) -> None:
        self._beats.append(beat)
        self._frames_at_cut, self._mobjects_at_cut = self._renderer.frames, self._visible()

    def _own_beat(self, count: int) -> Beat:
        """It stays in the chapter and at the step of the beat before it. Before the story, it is the title."""
        stage = self._film.stage
        chapter, state = "title", State(stage.home)
        if self._beats:
            chapter, state = self._beats[-1].chapter, self._beats[-1].end
        name, seconds = f"{chapter}.own-{len(self._beats) + 1}", count / self._fps
        return Beat(name, (), "", state, state, wait(seconds)(stage, state), moving=seconds, hold=0)

    def _subtitles(self) -> tuple[Subtitle, ...]:
        found = []
        for one in self._renderer.file_writer.subcaptions:
            start, end = (max(0, self._renderer.in_film(time.total_seconds())) for time in (one.start, one.end))
            if start < end:
                found.append(Subtitle(start, end, one.content))
        return tuple(found)

    def _sound(self) -> bytes | None:
        notes = self._renderer.file_writer
        if not notes.includes_sound:
            return None
        return bytes(notes.audio_segment.export(BytesIO(), format="wav").getvalue())
