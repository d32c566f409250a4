"""Every format, declared once. The checks, their messages and the help all read this table.

`--help` imports this, so it imports nothing slow.
"""

import os
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from perceptron.catalogue import SCENES
from perceptron.files import PathLike, located, require_writable
from perceptron.messages import InputError

if TYPE_CHECKING:
    from perceptron.film.options import Options

Kind = Literal["video", "loop", "still", "pages", "subtitles", "script"]

# Browsers stretch any GIF delay under 20 ms to 100 ms.
MAX_LOOP_FPS = 50


class Format(NamedTuple):
    """`writer` names a function of a path and an `Output` in this package. `inline` is its media type in a notebook."""

    kind: Kind
    use: str
    writer: str
    alpha: bool = False
    inline: str | None = None

    @property
    def is_drawn(self) -> bool:
        return self.kind not in ("subtitles", "script")

    @property
    def moves(self) -> bool:
        return self.kind in ("video", "loop")

    @property
    def is_fixed(self) -> bool:
        return self.kind in ("still", "pages")

    @property
    def has_sound(self) -> bool:
        """Subtitles count, since they go with a video and wait for its speech."""
        return self.kind in ("video", "subtitles")


FORMATS = {
    ".mp4": Format("video", "video", "video.write_mp4", inline="video/mp4"),
    ".webm": Format("video", "video", "video.write_webm", alpha=True, inline="video/webm"),
    ".mov": Format("video", "video", "video.write_mov", alpha=True),
    ".gif": Format("loop", "a loop", "gif.write_gif", inline="image/gif"),
    ".webp": Format("loop", "a loop", "webp.write_webp", inline="image/webp"),
    ".png": Format("still", "a still", "pages.write_png", alpha=True, inline="image/png"),
    ".svg": Format("still", "a still", "pages.write_svg", alpha=True, inline="image/svg+xml"),
    ".html": Format("video", "slides", "slides.write_html"),
    ".pptx": Format("video", "slides", "powerpoint.write_pptx"),
    ".pdf": Format("pages", "slides", "pages.write_pdf"),
    ".srt": Format("subtitles", "subtitles", "texts.write_srt"),
    ".vtt": Format("subtitles", "subtitles", "texts.write_vtt"),
    ".toml": Format("script", "a script", "texts.write_script"),
}

# With several outputs, these options need only one that honours them: `--narrate` leaves a GIF silent.
_HONOURED_BY: dict[str, Callable[[Format], bool]] = {
    **dict.fromkeys(("narrate", "voice"), lambda one: one.has_sound),
    **dict.fromkeys(("fps", "speed", "duration"), lambda one: not one.is_fixed),
    "max_size": lambda one: one.moves,
    "transparent": lambda one: one.alpha,
}


def format_of(path: Path) -> Format:
    return FORMATS[path.suffix.lower()]


def describe_formats() -> str:
    """Each use with its suffixes, as in ".gif or .webp for a loop"."""
    uses = groupby(FORMATS, lambda suffix: FORMATS[suffix].use)
    return "; ".join(f"{_either(list(suffixes))} for {use}" for use, suffixes in uses)


def _either(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _suffixes(able: Callable[[Format], bool]) -> str:
    return _either([suffix for suffix, one in FORMATS.items() if able(one)])


def check_outputs(outputs: Sequence[PathLike], inputs: Sequence[PathLike] = ()) -> None:
    paths = [located(output) for output in outputs]
    for path in paths:
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"{path}: the suffix picks the format: {describe_formats()}.")
        require_writable(path, tuple(inputs))
        if sum(other.resolve() == path.resolve() for other in paths) > 1:
            raise InputError(f"{path} is named as an output twice.")


def check_options(paths: Sequence[Path], options: "Options") -> None:
    for name, able in _HONOURED_BY.items():
        if getattr(options, name) and not any(able(format_of(path)) for path in paths):
            option = f"--{name.replace('_', '-')}"
            raise InputError(f"{paths[0]}: this format cannot honour {option}. It works for {_suffixes(able)}.")
    for path in paths:
        if refusal := _refusal(format_of(path), options):
            raise InputError(f"{path}: {refusal}")


def _refusal(chosen: Format, options: "Options") -> str | None:
    scene = options.scene[0]
    if SCENES[scene].sheet and not chosen.is_fixed:
        return f"the {scene} is a sheet, not a film. Write it as {_suffixes(lambda one: one.is_fixed)}."
    if options.at and not chosen.is_fixed:
        stills = _suffixes(lambda one: one.is_fixed)
        return f"--at makes one still, which is a {stills}. For part of a film, use --steps A:B."
    if options.transparent and chosen.is_drawn and not chosen.alpha:
        return f"this format cannot honour --transparent. It works for {_suffixes(lambda one: one.alpha)}."
    if options.outsider and chosen.kind == "script":
        return f"{options.outsider} is not one of our scenes, so it has no script."
    if options.script and chosen.kind == "script":
        return f"a script is not made from another one. Copy {options.script}, or drop --script."
    if chosen.kind == "loop" and (options.fps or 0) > MAX_LOOP_FPS:
        return f"browsers slow down more than {MAX_LOOP_FPS} frames a second. Lower --fps."
    return None


def output_paths(output: Any, options: "Options") -> tuple[Path, ...]:
    if output is None:
        output = Path("output", (options.outsider or "-".join(options.scene)) + _usual_suffix(options))
    outputs = output if isinstance(output, list | tuple) and output else [output]
    if not all(isinstance(one, str | os.PathLike) for one in outputs):
        raise InputError(f"The output must be a path or a list of paths, not {output!r}.")
    return tuple(located(one) for one in outputs)


def _usual_suffix(options: "Options") -> str:
    scene = SCENES[options.scene[0]]
    if scene.paper:
        return ".pdf"
    if scene.sheet or options.at:
        return ".png"
    return ".mov" if options.transparent else ".mp4"
