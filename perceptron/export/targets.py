"""The size, rate and detail of one output, and what it gives up, step by step, to fit a size limit."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Any

from perceptron.catalogue import SCENES
from perceptron.drawing.layout import PAGES, SHEET, SMALLEST_TYPE, SMALLEST_TYPE_PIXELS, Size, pixel_of
from perceptron.export.formats import Format
from perceptron.film.options import QUALITIES, Options

LOOP_FPS = 25
_LOOP_SIZES = {"wide": (800, 450), "square": (620, 620), "tall": (450, 800), "plane": (480, 480)}


@dataclass(frozen=True)
class Target:
    """`loss` coarsens a video. `detail` below 1 merges more steps."""

    size: Size
    fps: int | Fraction
    transparent: bool = False
    colours: int = 255
    loss: int = 0
    detail: float = 1


def target_for(chosen: Format, options: Options) -> Target:
    side, fps = QUALITIES[options.quality or "high"]
    shape, long_side = options.layout or "wide", 2 * round(side * 8 / 9)
    size = {"wide": (long_side, side), "tall": (side, long_side)}.get(shape, (side, side))
    if chosen.kind == "loop":
        fps = min(fps, LOOP_FPS)
        size = size if options.quality else _LOOP_SIZES[shape]
    scene = SCENES[options.scene[0]]
    if scene.sheet:
        size = _sheet_size(scene.paper or SHEET, side if options.quality else None)
    size = options.size or size
    if chosen.kind == "video":
        # yuv420p has one colour for each 2×2 block.
        size = size[0] + size[0] % 2, size[1] + size[1] % 2
    return Target(size, options.fps or fps, options.transparent)


def _sheet_size(shape: tuple[float, float], short_side: int | None) -> Size:
    scale = (short_side or min(SHEET)) / min(shape)
    return round(shape[0] * scale), round(shape[1] * scale)


def smaller(first: Target, chosen: Format, options: Options, layout: str) -> list[Target]:
    """Ever smaller targets, from `first` on. What the author chose stays as chosen, and text stays legible."""
    least = pixel_of(PAGES[layout], first.size) * SMALLEST_TYPE_PIXELS / SMALLEST_TYPE
    medium, small = _scaled(first.size, max(least, 2 / 3)), _scaled(first.size, least)
    steps: list[tuple[str, Any]]
    if chosen.kind == "loop":
        steps = [("colours", 96), ("colours", 48), ("fps", 16), ("size", medium), ("fps", 12), ("detail", 0.6)]
        steps += [("colours", 28), ("size", small), ("detail", 0.35), ("fps", 8), ("detail", 0.1), ("fps", 5)]
    else:
        steps = [("loss", 2), ("fps", 30), ("loss", 6), ("size", medium), ("loss", 10), ("size", small)]
        steps += [("fps", 15), ("loss", 14), ("loss", 18)]
    replays = any("steps" in SCENES[name].options for name in options.scene)
    kept = {"fps": options.fps, "size": options.size, "detail": not replays, "loss": first.transparent}
    targets = [first]
    for name, value in steps:
        if not kept.get(name) and (name == "loss" or value < getattr(targets[-1], name)):
            change: dict[str, Any] = {name: value}
            targets.append(replace(targets[-1], **change))
    return targets


def _scaled(size: Size, scale: float) -> Size:
    return 2 * ceil(size[0] * scale / 2), 2 * ceil(size[1] * scale / 2)


def given_up(first: Target, last: Target) -> str:
    losses = {
        "loss": "a little sharpness" if last.loss <= 6 else "sharpness",
        "colours": f"shades ({last.colours} colours)",
        "fps": f"smoothness ({last.fps} frames a second)",
        "size": f"size ({last.size[0]}x{last.size[1]})",
        "detail": "detail (more steps are fast-forwarded)",
    }
    return ", ".join(text for name, text in losses.items() if getattr(first, name) != getattr(last, name))
