"""A deck in one HTML file: the finished film, and a player that stops at the end of each slide."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from perceptron.drawing.layout import Size
from perceptron.export.codecs import H264
from perceptron.export.output import Output
from perceptron.export.slide_data import player_data
from perceptron.export.stretches import encode
from perceptron.film.film import Film

_PLAYER = files("perceptron.export") / "player"
# A page that fetches nothing cannot import, so these are joined into one module, in this order.
_SCRIPTS = ("deck", "film", "moves", "numbers", "status", "address", "slider", "menu", "controls", "start")
_STYLES = ("page", "small")
_COLOURS = ("background", "card", "track", "text", "muted", "line", "update")


def write_html(path: Path, output: Output) -> None:
    video, target = encode(output, H264, as_clips=True), output.target
    page = deck(video.film, float(target.fps), video.mp4(), size=target.size, title=output.title)
    path.write_bytes(page.encode())


def deck(film: Film, fps: float, video: bytes, *, size: Size, title: str) -> str:
    """The page for `video`, which is the film as an H.264 MP4."""
    words = film.stage.words
    colours = "".join(f"--{name}: {getattr(film.stage.theme, name)}; " for name in _COLOURS)
    style = f":root {{ {colours}--aspect: {size[0]} / {size[1]}; }}\n{_joined(_STYLES, 'css')}"
    script = _joined(_SCRIPTS, "js")
    texts = words.table["controls"] | {"title": title}
    data = player_data(film, fps) | {"words": words.table["notices"]}
    return Template((_PLAYER / "page.html").read_text("utf-8")).substitute(
        {name: escape(text) for name, text in texts.items()},
        language=words.language,
        policy=_policy(style, script),
        style=style,
        script=script,
        # With no "<" left, no caption can close the element that holds it.
        timeline=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        video=b64encode(video).decode(),
    )


def _joined(names: tuple[str, ...], suffix: str) -> str:
    return "\n".join((_PLAYER / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _policy(style: str, script: str) -> str:
    """The browser may run the page's own style and script, and may fetch nothing."""
    style_hash, script_hash = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    return (
        f"default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; "
        "media-src blob:; img-src data:; base-uri 'none'; form-action 'none'"
    )
