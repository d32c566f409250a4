"""Still pictures: the last one as PNG or SVG, or one to a page as PDF."""

import re
from io import BytesIO
from pathlib import Path

import cairo

from perceptron.catalogue import SCENES
from perceptron.drawing.canvas import on_page, paint, rgb
from perceptron.drawing.shapes import Bitmap, Picture, fitted
from perceptron.export.frames import Copier, Pixels, Rect, png_of
from perceptron.export.output import Output
from perceptron.export.painter import Painter
from perceptron.export.screen import Screen
from perceptron.export.text_layer import Page, with_text
from perceptron.film.film import Film
from perceptron.stage.timeline import Beat

# A wide page is 13⅓ inches across, as slides are.
_LONG_SIDE = 960


class _Endings(Screen):
    """Keeps what each beat ends on."""

    needs = "ends"

    def __init__(self, output: Output) -> None:
        self._film, self._transparent = output.film, output.target.transparent
        self._endings: list[Beat | Bitmap] = []
        self._copier = Copier(output.target.size)

    def beat(self, beat: Beat) -> None:
        self._endings.append(beat)

    def pixels(self, rgba: Pixels, count: int = 1, dirty: list[Rect] | None = None) -> None:
        self._copier.frame(rgba, count, None)

    def cut(self) -> None:
        pixels = self._copier.pixels
        png = png_of(pixels, transparent=self._transparent)
        self._endings.append(Bitmap(png, (pixels.shape[1], pixels.shape[0])))

    def picture(self, index: int) -> Picture:
        ending = self._endings[index]
        if isinstance(ending, Bitmap):
            return [fitted(ending, self._film.stage.layout.page)]
        return self._film.picture(ending)


def write_png(path: Path, output: Output) -> None:
    painter = Painter(output.film.stage, output.target)
    painter.paint(_still(output))
    path.write_bytes(png_of(painter.pixels, transparent=output.target.transparent))


def write_svg(path: Path, output: Output) -> None:
    with cairo.SVGSurface(svg := BytesIO(), *output.target.size) as surface:
        surface.set_document_unit(cairo.SVGUnit.PX)
        _paint_page(surface, output, _still(output), output.target.size[0])
    path.write_bytes(_renumbered(svg.getvalue()))


def write_pdf(path: Path, output: Output) -> None:
    endings = _Endings(output)
    film = output.play(endings)
    size, paper = output.target.size, SCENES[output.options.scene[0]].paper
    scale = (max(paper) if paper else _LONG_SIDE) / max(size)
    width, height = size[0] * scale, size[1] * scale
    pages, chapter = [], None
    with cairo.PDFSurface(drawn := BytesIO(), width, height) as surface:
        for index in _stops(film, output):
            beat, picture = film.timeline.beats[index], endings.picture(index)
            _paint_page(surface, output, picture, width)
            surface.show_page()
            bookmark = film.chapter_title(beat) if beat.chapter != chapter else None
            pages.append(Page([shape for shape in picture if shape.text], bookmark))
            chapter = beat.chapter
    path.write_bytes(with_text(drawn.getvalue(), pages, (width, height), film.stage, output.title))


def _still(output: Output) -> Picture:
    """A film's last picture, or a sheet's first page."""
    endings = _Endings(output)
    output.play(endings)
    has_pages = SCENES[output.options.scene[0]].sheet and len(output.film.timeline.beats) > 1
    return endings.picture(0 if has_pages else -1)


def _stops(film: Film, output: Output) -> list[int]:
    beats = film.timeline.beats
    if SCENES[output.options.scene[0]].sheet:
        return list(range(len(beats)))
    if output.options.at:
        return [len(beats) - 1]
    return [index for index, beat in enumerate(beats) if not beat.quick or index == len(beats) - 1]


def _paint_page(surface: cairo.Surface, output: Output, picture: Picture, width: float) -> None:
    stage = output.film.stage
    context = on_page(surface, stage.layout.page, width)
    if not output.target.transparent:
        context.set_source_rgb(*rgb(stage.theme.background))
        context.paint()
    paint(context, picture)


def _renumbered(svg: bytes) -> bytes:
    """Cairo's names count the surfaces that the process has made, so the same picture would give another file."""
    numbers: dict[bytes, int] = {}

    def rename(name: re.Match[bytes]) -> bytes:
        return b"%s%s%d" % (name[1], name[2], numbers.setdefault(name[3], len(numbers)))

    return re.sub(rb'(id="|href="#)(surface|image|source-)([0-9]+)', rename, svg)
