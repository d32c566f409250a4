"""A film that is ready to draw. Any of its frames can be drawn without the ones before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from perceptron.drawing.markup import Inks, Style
from perceptron.drawing.shapes import Picture, fitted
from perceptron.drawing.text import RIGHT, in_font, paragraph
from perceptron.stage.stage import Stage
from perceptron.stage.state import State, draw
from perceptron.stage.timeline import Beat, Timeline

_CAPTION_SIZE = 38


@dataclass(frozen=True)
class Film:
    stage: Stage
    timeline: Timeline

    def picture(self, beat: Beat, state: State | None = None) -> Picture:
        """Everything on the page but its background, by default at the beat's end."""
        return [*draw(self.stage, state or beat.end), *self._caption(beat), *self._logo()]

    def frames(self, beat: Beat, fps: float, numbers: range | None = None) -> Iterator[tuple[Picture, int]]:
        """The pictures of the beat, or of some of its frames, each with how many frames show it."""
        states = (beat.state_of_frame(number, fps) for number in numbers or range(beat.frames(fps)))
        pictures = ((self.picture(beat, state), len(list(same))) for state, same in groupby(states))
        for picture, same in groupby(pictures, itemgetter(0)):
            yield picture, sum(count for _, count in same)

    def chapter_title(self, beat: Beat) -> str:
        """The title of the chapter that this beat opens. A run's training may go on after another chapter."""
        title = self.stage.words(f"chapter.{beat.chapter}")
        first = next(one for one in self.timeline.beats if one.chapter == beat.chapter)
        return title if first.name == beat.name else self.stage.words("label.continued", title=title)

    def _logo(self) -> Picture:
        logo, box = self.stage.theme.logo, self.stage.layout.logo
        return [fitted(logo, box, RIGHT, role="logo")] if logo and box else []

    def _caption(self, beat: Beat) -> Picture:
        box = self.stage.layout.caption
        if not box or not beat.caption:
            return []
        size = _CAPTION_SIZE + 8 * (self.stage.layout.name == "tall")
        style: Style = "authored" if beat.authored else "prose"
        lines = paragraph(beat.authored or beat.caption, box, self.stage.theme.text, size, style, inks=self._inks)
        return in_font([shape._replace(role=shape.role or "caption") for shape in lines], self.stage.theme.font)

    @property
    def _inks(self) -> Inks:
        """Each input's letter and weight have its colour, as they do in the picture."""
        symbols, theme = self.stage.words.symbols, self.stage.theme
        inputs = ((symbols.x, symbols.w0, symbols.z0), (symbols.y, symbols.w1, symbols.z1))
        return tuple((symbol, theme.of_input(index)) for index, own in enumerate(inputs) for symbol in own)
