"""The size, rate and detail of one output, and what it gives up, step by step, to fit a size limit."""

from dataclasses import dataclass, replace
from math import ceil

from perceptron.drawing.layout import PAGES, SHEET, SMALLEST_TYPE, SMALLEST_TYPE_PIXELS, Size, pixel_of
from perceptron.drawing.options import QUALITIES, Choices
from perceptron.export.formats import LOOPS, VIDEOS
from perceptron.story.plan import REPLAYS

LOOP_FPS = 25
_LOOP_SIZES = {"wide": (800, 450), "square": (620, 620), "tall": (450, 800), "plane": (480, 480)}


@dataclass(frozen=True)
class Target:
    """`loss` coarsens a video. `detail` below 1 merges more steps."""

    size: Size
    fps: int
    colours: int = 255
    loss: int = 0
    detail: float = 1


def target_for(suffix: str, choices: Choices) -> Target:
    side, fps = QUALITIES[choices.quality or "high"]
    shape, long_side = choices.layout or "wide", 2 * round(side * 8 / 9)
    size = {"wide": (long_side, side), "tall": (side, long_side)}.get(shape, (side, side))
    if suffix in LOOPS:
        size, fps = size if choices.quality else _LOOP_SIZES[shape], min(fps, LOOP_FPS)
    if choices.scene == ("storyboard",):
        size = (side * 3 // 2, side) if choices.quality else SHEET
    size = choices.size or size
    if suffix in VIDEOS:
        # yuv420p has one colour for each 2×2 block.
        size = size[0] + size[0] % 2, size[1] + size[1] % 2
    return Target(size, choices.fps or fps)


def smaller(first: Target, suffix: str, choices: Choices, layout: str) -> list[Target]:
    """Ever smaller targets, from `first` on. What the author chose stays as chosen, and text stays legible."""
    least = pixel_of(PAGES[layout], first.size) * SMALLEST_TYPE_PIXELS / SMALLEST_TYPE
    scales = [max(least, scale) for scale in (2 / 3, 0.01)]
    medium, small = ((2 * ceil(first.size[0] * scale / 2), 2 * ceil(first.size[1] * scale / 2)) for scale in scales)
    steps: list[tuple[str, object]]
    if suffix in LOOPS:
        steps = [("colours", 96), ("colours", 48), ("fps", 16), ("size", medium), ("fps", 12), ("detail", 0.6)]
        steps += [("colours", 28), ("size", small), ("detail", 0.35), ("fps", 8), ("detail", 0.1), ("fps", 5)]
    else:
        steps = [("loss", 2), ("fps", 30), ("loss", 6), ("size", medium), ("loss", 10), ("size", small)]
        steps += [("fps", 15), ("loss", 14)]
    kept = {"fps": choices.fps, "size": choices.size, "detail": set(choices.scene).isdisjoint(REPLAYS)}
    targets = [first]
    for name, value in steps:
        if not kept.get(name) and (name == "loss" or value < getattr(targets[-1], name)):
            targets.append(replace(targets[-1], **{name: value}))  # type: ignore[arg-type]
    return targets


def given_up(first: Target, last: Target) -> str:
    losses = {
        "loss": "a little sharpness" if last.loss <= 6 else "sharpness",
        "colours": f"shades ({last.colours} colours)",
        "fps": f"smoothness ({last.fps} frames a second)",
        "size": f"size ({last.size[0]}x{last.size[1]})",
        "detail": "detail (more steps are fast-forwarded)",
    }
    return ", ".join(text for name, text in losses.items() if getattr(first, name) != getattr(last, name))
