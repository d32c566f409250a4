"""Finds text that is outside the page, under a phone's controls, too small, cut short, or on other text."""

from math import hypot

import numpy as np


def faults(film, *, may_cut=False, shares=(0.4, 1), flying=("term",)):
    """Each fault, with a beat that has it. Text with a `flying` role may pass over other text while it moves."""
    found = {}
    for beat in film.timeline.beats:
        for share in shares if beat.moving else (1,):
            picture = film.picture(beat, beat.state(share * beat.moving))
            texts = [one for one in picture if one.text.strip() and one.opacity > 0.3]
            texts = [one for one in texts if share == 1 or one.role not in flying]
            found |= dict.fromkeys(_faults(film.stage.layout, texts, may_cut), beat.name)
    return found


def _faults(layout, texts, may_cut):
    boxes = np.array([shape.bounds() for shape in texts]).reshape(-1, 2, 2)
    for shape, box in zip(texts, boxes, strict=True):
        if (np.abs(box) > (layout.page.right, layout.page.bottom)).any():
            yield f"outside: {shape.text}"
        # A descender may hang below the last baseline.
        if box[1, 1] > layout.lowest_words + 10:
            yield f"too low: {shape.text}"
        if hypot(*shape.place[:2]) / layout.pixel < 13:
            yield f"small: {shape.text}"
        if shape.text.endswith("…") and not may_cut:
            yield f"cut: {shape.text}"
    meets = (boxes[:, None, 0] < boxes[None, :, 1] - 1).all(axis=2)
    for first, second in zip(*np.nonzero(np.triu(meets & meets.T, 1)), strict=True):
        yield f"overlap: {texts[first].text} / {texts[second].text}"
