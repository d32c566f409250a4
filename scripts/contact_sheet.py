"""Contact sheets of a film, for looking at it after a change.

python scripts/contact_sheet.py sheet.png [TRACE...] [OPTION=VALUE...]     for example: scene=explainer lang=ru

Besides the options of `render`:
    shares=0.5,1    where in each beat's motion to look
    only=line,sign  the beats whose names begin so
    cuts=1          a burst of frames across each cut, in place of the shares
    gif=1           the film as a GIF tells it
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import cairo
from PIL import Image, ImageDraw

import perceptron
from perceptron.drawing.canvas import on_page, paint, rgb
from perceptron.drawing.layout import Size
from perceptron.film.film import Film
from perceptron.film.options import choose
from perceptron.film.plan import Pace
from perceptron.film.request import RenderRequest
from perceptron.stage.timeline import Span

SIZES = {"wide": (800, 450), "square": (620, 620), "tall": (450, 800), "plane": (480, 480)}
SHEET = 2450, 1900
BURST = 0.2, 0.6, 1.2
_FOOT = 18

Moment = tuple[Span, float]


def image_of(film: Film, size: Size, span: Span, seconds: float) -> Image.Image:
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, *size)
    context = on_page(surface, film.stage.layout.page, size[0])
    context.set_source_rgb(*rgb(film.stage.theme.background))
    context.paint()
    paint(context, film.picture(span.beat, span.beat.state(seconds)))
    image = Image.new("RGB", (size[0], size[1] + _FOOT), "grey")
    image.paste(Image.frombuffer("RGB", size, bytes(surface.get_data()), "raw", "BGRX", surface.get_stride(), 1))
    name = f"{span.start + seconds:.1f} s   {span.beat.name}   ({span.start:.1f} to {span.end:.1f})"
    ImageDraw.Draw(image).text((4, size[1]), name, "white", font_size=14)
    return image


def in_motion(spans: Sequence[Span], shares: Sequence[float]) -> Iterator[Moment]:
    for span in spans:
        yield from ((span, seconds) for seconds in sorted({share * span.beat.moving for share in shares}))


def across_cuts(spans: Sequence[Span]) -> Iterator[Moment]:
    for before, after in pairwise(spans):
        yield before, before.beat.seconds
        yield from ((after, min(seconds, after.beat.seconds)) for seconds in BURST)


def sheets(images: Sequence[Image.Image]) -> Iterator[Image.Image]:
    width, height = images[0].width + 6, images[0].height + 6
    columns, rows = max(1, SHEET[0] // width), max(1, SHEET[1] // height)
    for start in range(0, len(images), columns * rows):
        some = images[start : start + columns * rows]
        sheet = Image.new("RGB", (min(columns, len(some)) * width, -(-len(some) // columns) * height), "grey")
        for index, image in enumerate(some):
            sheet.paste(image, (index % columns * width + 3, index // columns * height + 3))
        yield sheet


def main(output: str, *arguments: str) -> None:
    given = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
    own = {name: given.pop(name, "") for name in ("shares", "only", "cuts", "gif")}
    request = RenderRequest([perceptron.load(one) for one in arguments if "=" not in one], choose(given))
    size = request.options.size or SIZES[request.options.layout or "wide"]
    drawn = size if request.options.size else (size[0] * 2, size[1] * 2)
    film = request.film(drawn if min(size) > 400 else (1600, 900), Pace(cuts=bool(own["gif"])))
    spans = [span for span in film.timeline.spans(60) if span.beat.name.startswith(tuple(own["only"].split(",")))]
    shares = [float(share) for share in (own["shares"] or "0.45,1").split(",")]
    moments = across_cuts(spans) if own["cuts"] else in_motion(spans, shares)
    for number, sheet in enumerate(sheets([image_of(film, size, *moment) for moment in moments]), 1):
        sheet.save(path := Path(output).with_stem(f"{Path(output).stem}-{number:02}"), compress_level=1)
        print(path)
    print(f"{film.timeline.seconds:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
