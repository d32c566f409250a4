"""A deck in one HTML file: the finished film, and a player that stops at the end of each beat."""

import json
from base64 import b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import asdict
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from perceptron.drawing.theme import Theme
from perceptron.export.step_sheet import Table, sheet
from perceptron.story.brief import Brief
from perceptron.story.timeline import Beat, Span, Story
from perceptron.story.words import Words

_PLAYER = files("perceptron.export") / "player"


def deck(
    brief: Brief, story: Story, fps: float, video: bytes, *, size: tuple[int, int], title: str, theme: Theme
) -> str:
    """The page for `video`, which is the story's film as an H.264 MP4."""
    words, spans = brief.words, story.spans(fps)
    page, style, script = ((_PLAYER / name).read_text("utf-8") for name in ("page.html", "page.css", "player.js"))
    colours = "".join(f"--{name}: {colour}; " for name, colour in asdict(theme).items())
    style = f":root {{ {colours}--aspect: {size[0]} / {size[1]}; }}\n{style}"
    texts = {name: words(f"player.{name}") for name in words.table["player"]} | {"title": title}
    return Template(page).substitute(
        {name: escape(text) for name, text in texts.items()},
        language=words.language,
        policy=_policy(style, script),
        style=style,
        script=script,
        width=size[0],
        height=size[1],
        seconds=spans[-1].end,
        jumps=_jumps(story.beats, words),
        # With no "<" left, no caption can close the element that holds it.
        timeline=json.dumps(_timeline(brief, spans, fps), ensure_ascii=False).replace("<", "\\u003c"),
        video=b64encode(video).decode(),
    )


def _policy(style: str, script: str) -> str:
    """The browser may run the page's own style and script, and may fetch nothing."""
    style_hash, script_hash = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    return (
        f"default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; "
        "media-src blob:; img-src data:; base-uri 'none'; form-action 'none'"
    )


def _timeline(brief: Brief, spans: Sequence[Span], fps: float) -> dict[str, Any]:
    stops = [index for index, span in enumerate(spans) if not span.beat.quick or span is spans[-1]]
    sheets: dict[tuple[Table, ...], int] = {}
    beats = []
    for index, span in enumerate(spans):
        one, place = span.beat, bisect_left(stops, index)
        tables = sheet(brief, one)
        # Seeking to a frame's edge could land on its neighbour.
        first, last = span.start + 0.5 / fps, span.end - 0.5 / fps
        beats.append(
            {
                "name": one.name,
                "caption": one.caption,
                "counter": f"{max(1, bisect_right(stops, index))} / {len(stops)}",
                "start": span.start,
                "first": first,
                "last": last,
                "rest": last if one.audio else min(last, max(first, span.end - one.moves[-1].hold + 2 / fps)),
                "stop": stops[place],
                "back": stops[place - 1] if place else None,
                "sheet": sheets.setdefault(tables, len(sheets)) if tables else None,
            }
        )
    narrated = any(span.beat.audio for span in spans)
    return {"beats": beats, "sheets": list(sheets), "narrated": narrated, "noStep": brief.words("player.no_step")}


def _jumps(beats: Sequence[Beat], words: Words) -> str:
    """The menu of the chapters, and of the flips and vertical lines that have a beat of their own."""
    in_run = {index: one for index, one in enumerate(beats) if one.step is not None}
    several = len({one.chapter for one in in_run.values()}) > 1

    def chapter(one: Beat) -> str:
        return str(words.table["chapter"].get(one.chapter, one.chapter))

    def step(one: Beat) -> str:
        label = words("label.step_only", step=one.step) if one.step else words("label.start")
        return f"{chapter(one)}: {label}" if several else label

    groups = {
        "chapters": {i: chapter(one) for i, one in enumerate(beats) if not i or one.chapter != beats[i - 1].chapter},
        "flips": {i: step(one) for i, one in in_run.items() if one.name.endswith(".flip")},
        "verticals": {i: step(one) for i, one in in_run.items() if one.name.endswith(".vertical")},
    }
    return "".join(_menu_group(words(f"player.{name}"), entries) for name, entries in groups.items() if entries)


def _menu_group(label: str, entries: dict[int, str]) -> str:
    options = "".join(f'<option value="{index}">{escape(text)}</option>' for index, text in entries.items())
    return f'<optgroup label="{escape(label)}">{options}</optgroup>'
