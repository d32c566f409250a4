"""The formats, and what each can honour. All of it is checked before anything is trained or drawn."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from perceptron.drawing.options import Choices
from perceptron.files import PathLike, located, require_writable
from perceptron.messages import InputError
from perceptron.story.plan import LESSON

VIDEOS, LOOPS, STILLS = (".mp4", ".webm", ".html"), (".gif", ".webp"), (".png", ".pdf")
PICTURES = (*VIDEOS, *LOOPS, *STILLS)
SUBTITLES = (".srt", ".vtt")
TEXTS = (*SUBTITLES, ".toml")
# Browsers stretch any GIF delay under 20 ms to 100 ms.
MAX_LOOP_FPS = 50

_HONOURED_BY = {
    **dict.fromkeys(("narrate", "voice"), (*VIDEOS, *SUBTITLES)),
    "max_size": (*VIDEOS, *LOOPS),
    **dict.fromkeys(("fps", "speed", "duration"), (*VIDEOS, *LOOPS, *TEXTS)),
}


def suffix_of(path: Path) -> str:
    return path.suffix.lower()


def check_outputs(outputs: Sequence[PathLike], inputs: Sequence[PathLike] = ()) -> None:
    paths = [located(output) for output in outputs]
    for path in paths:
        if suffix_of(path) not in (*PICTURES, *TEXTS):
            raise InputError(
                f"{path}: the suffix picks the format: .mp4 or .webm for video, .gif or .webp for a loop, .png for a "
                "still, .html or .pdf for slides, .srt or .vtt for subtitles, or .toml for a script."
            )
        require_writable(path, tuple(inputs))
        if sum(other.resolve() == path.resolve() for other in paths) > 1:
            raise InputError(f"{path} is named as an output twice.")


def check_choices(paths: Sequence[Path], choices: Choices) -> None:
    """With several outputs, an option needs only one that honours it: `--narrate` leaves a GIF silent."""
    suffixes = [suffix_of(path) for path in paths]
    for name, able in _HONOURED_BY.items():
        if getattr(choices, name) and set(suffixes).isdisjoint(able):
            option = f"--{name.replace('_', '-')}"
            raise InputError(f"{paths[0]}: this format cannot honour {option}. It works for {' '.join(able)}.")
    for path, suffix in zip(paths, suffixes, strict=True):
        if choices.at is not None and suffix != ".png":
            raise InputError(f"{path}: --at makes one still, which is a .png. For part of a film, use --steps A:B.")
        if choices.scene == ("storyboard",) and suffix not in STILLS:
            raise InputError(f"{path}: the storyboard is one sheet. Write it as .png or .pdf.")
        if choices.script and suffix == ".toml":
            raise InputError(f"{path}: a script is not made from another one. Copy {choices.script}, or drop --script.")
        if suffix in LOOPS and (choices.fps or 0) > MAX_LOOP_FPS:
            raise InputError(f"{path}: browsers slow down more than {MAX_LOOP_FPS} frames a second. Lower --fps.")


def output_paths(output: Any, choices: Choices) -> tuple[Path, ...]:
    if output is None:
        name = "explainer" if choices.scene == LESSON else "-".join(choices.scene)
        output = Path("output", f"{name}.png" if name == "storyboard" or choices.at is not None else f"{name}.mp4")
    outputs = output if isinstance(output, list | tuple) and output else [output]
    if not all(isinstance(one, str | os.PathLike) for one in outputs):
        raise InputError(f"The output must be a path or a list of paths, not {output!r}.")
    return tuple(located(one) for one in outputs)
