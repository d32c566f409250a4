"""Still pictures: the last one as PNG or SVG, or one to a page as PDF."""

import re
from io import BytesIO
from pathlib import Path

import cairo

from perceptron.catalogue import SCENES
from perceptron.drawing.canvas import on_page, paint, rgb
from perceptron.drawing.shapes import Bitmap, Picture, fitted, stroke
from perceptron.drawing.text import RIGHT, in_font, write
from perceptron.export.frames import Copier, Pixels, Rect, png_of
from perceptron.export.output import Output
from perceptron.export.painter import Painter
from perceptron.export.screen import Screen
from perceptron.export.slide_plan import HEADING, heading_of
from perceptron.export.text_layer import Page, with_text
from perceptron.film.film import Film
from perceptron.stage.stage import Stage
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
        for number, index in enumerate(_stops(film, output), 1):
            beat, picture = film.timeline.beats[index], endings.picture(index)
            if heading := heading_of(film, beat):
                picture = _headed(film.stage, picture, heading, number)
            _paint_page(surface, output, picture, width)
            surface.show_page()
            bookmark = film.chapter_title(beat) if beat.chapter != chapter else None
            pages.append(Page([shape for shape in picture if shape.text], bookmark))
            chapter = beat.chapter
    path.write_bytes(with_text(drawn.getvalue(), pages, (width, height), film.stage, output.title))


def _headed(stage: Stage, picture: Picture, heading: str, number: int) -> Picture:
    page, theme, scale = stage.layout.page, stage.theme, 1 - HEADING
    band = page.cut_top(HEADING * page.height)[0].inset((page.width - scale * stage.layout.content.width) / 2, 0)
    size, baseline = min(40, 0.55 * band.height), band.at(0, 0.66)[1]
    head = [
        write(heading, (band.left, baseline), theme.text, size, "bold", room=band.width - 70),
        write(str(number), (band.right, baseline), theme.muted, align=RIGHT),
        stroke((band.at(0, 0.92), band.at(1, 0.92)), theme.track, 2),
    ]
    # The page's origin is its middle, so the picture shrinks about that, and then goes down to the foot.
    lowered = HEADING * page.height / 2
    for shape in picture:
        xx, yx, xy, yy, x, y = (scale * value for value in shape.place)
        head.append(shape._replace(place=(xx, yx, xy, yy, x, y + lowered), width=scale * shape.width))
    return [*in_font(head[:2], theme.font), *head[2:]]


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
