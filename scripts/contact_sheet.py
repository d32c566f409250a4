"""A contact sheet of a film, for looking at it after a change: the end of each move, and the middle of each motion.

python scripts/contact_sheet.py sheet.png [TRACE...] [OPTION=VALUE...]     for example: scene=explainer lang=ru
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

import perceptron
from perceptron.drawing.options import choose
from perceptron.drawing.order import Order
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture
from perceptron.export.frames import Frame
from perceptron.export.shoot import shoot
from perceptron.story.plan import Pace
from perceptron.story.timeline import Beat, Move, Story

COLUMNS, ROWS = 3, 4


class Sampled(StoryScene):
    def picture(self, beat: Beat, move: Move[Any], progress: float) -> Picture:
        # Exactly half way, a swing is at rest.
        return super().picture(beat, move, progress if progress == 1 else 0.4)


def pictures(traces: Sequence[perceptron.Trace], options: dict[str, Any]) -> list[Image.Image]:
    order = Order(traces, choose(options))
    size, found = order.choices.size or (800, 450), []

    def take(frame: Frame) -> None:
        found.append(Image.fromarray(frame.pixels[..., :3]))

    # At one frame a second, a motion of two seconds gives its middle and its end.
    beats = [
        replace(beat, moves=tuple(replace(m, fade=0, motion=2 * bool(m.motion), hold=not m.motion) for m in beat.moves))
        for beat in order.story(Pace()).beats
    ]
    shoot(order.film(Story(tuple(beats)), size), size, 1, take, Sampled)
    return found


def sheets(images: Sequence[Image.Image]) -> Iterator[Image.Image]:
    width, height = images[0].width + 6, images[0].height + 6
    columns = COLUMNS if width > 1.5 * height else ROWS
    for start in range(0, len(images), COLUMNS * ROWS):
        some = images[start : start + COLUMNS * ROWS]
        sheet = Image.new("RGB", (columns * width, -(-len(some) // columns) * height), "grey")
        for index, image in enumerate(some):
            sheet.paste(image, (index % columns * width + 3, index // columns * height + 3))
        yield sheet


def main(output: str, *arguments: str) -> None:
    options = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
    traces = [perceptron.load(argument) for argument in arguments if "=" not in argument]
    for number, sheet in enumerate(sheets(pictures(traces, options)), 1):
        sheet.save(path := Path(output).with_stem(f"{Path(output).stem}-{number:02}"), compress_level=1)
        print(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
