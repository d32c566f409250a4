"""Where the `loss` scene looks from."""

from dataclasses import replace
from math import atan2, degrees
from typing import NamedTuple

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths, inked
from perceptron.stage.camera import Camera
from perceptron.stage.heights import (
    around_the_points,
    deepened,
    free_area,
    plot_in,
    side_view,
    with_heading,
    with_panel,
)
from perceptron.stage.parts.fitting import CERTAIN, REACH
from perceptron.stage.parts.raised import Formula
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part
from perceptron.stage.verbs import (
    Verb,
    hide,
    in_turn,
    move_camera,
    show,
    together,
)
from perceptron.story.formula import quoted
from perceptron.story.letters import letters_for
from perceptron.storyboards.lecturing import around_points
from perceptron.trace.neuron import Weights

_TILT = 75
# In degrees, how far from end on the line is seen.
_ASLANT = 20
_PANEL_HEIGHTS = {"plane": 52, "square": 270, "tall": 310}


class Views(NamedTuple):
    """`flat`, `side` and `plan` have the whole page. The others leave room for the `panel`.

    `graph`, `dials` and the two `scores` take turns in it.
    """

    flat: Camera
    side: Camera
    plan: Camera
    beside: Camera
    turned: Camera
    overhead: Camera
    heading: Box
    panel: Box
    graph: Box
    dials: Box
    scores: list[Box]


def views_for(stage: Stage, logistic: bool, example: Weights) -> Views:
    top, whole = with_heading(stage, free_area(stage))
    area, panel = with_panel(stage, whole, 440, _PANEL_HEIGHTS.get(stage.layout.name, 0))
    reach = around_the_points(stage)
    corners = np.array([reach.at(across, down) for across in (0, 1) for down in (0, 1)] * 2)
    level = side_view(stage, area, corners, np.zeros(8), [0])
    first, last = (_spin_for(stage, level, weights) for weights in (example, stage.facts.result))
    last += 180 * round((first - last) / 180)

    def view(box: Box, span: tuple[float, float], *spins: float) -> Camera:
        """Heights are stretched as far as the box has room to spare."""
        cameras = []
        for stretch in (1, 1.3, 1.6, 2, 2.4):
            # The eye rises with them, or it would see the upper level edge on.
            camera = side_view(
                stage, deepened(stage, box), corners, np.repeat(span, 4) * stretch, spins, _TILT - 15 * (stretch - 1)
            )
            cameras.append(replace(camera, heights=stretch))
        return [camera for camera in cameras if camera.frame.width > 0.92 * cameras[0].frame.width][-1]

    span = (0, CERTAIN) if logistic else (-REACH, REACH)
    beside, side = view(area, span, first, last), view(whole, span, first)
    flat = view(whole, (-REACH, REACH), first) if logistic else side
    if stage.layout.name == "wide":
        graph = panel.cut_top(90)[1].cut_top(420)[0]
        scores = Box.around(panel.at(0.5, 0.38), panel.width - 60, 300).grid(1, 2, 30)
        plot = area._replace(top=top.top)
    else:
        graph = panel.cut_left(0.44 * panel.width)[1]
        scores, plot = top.grid(2, 1, 30), whole
    plan, overhead = (around_points(stage, _narrowed(plot_in(box))) for box in (whole, plot))
    dials = Box.around(panel.at(0.5, 0.45), min(panel.width, 400), min(panel.height * 0.9, 320))
    return Views(flat, side, plan, beside, replace(beside, spin=last), overhead, top, panel, graph, dials, scores)


def _narrowed(frame: Box) -> Box:
    """On equal axes, a very wide plot would run far past the points."""
    return Box.around(frame.centre, min(frame.width, 1.6 * frame.height), frame.height)


def heading(stage: Stage, views: Views, name: str, index: int = 0) -> Verb:
    """Changes the formula over the picture. A slope is that for the weight with this `index`."""
    letters, loss = letters_for(stage.facts), inked(quoted(stage.words("loss.name")), stage.theme.hill)
    total, mean, chance, own = (
        quoted(stage.words(f"loss.{key}_label")) for key in ("sum", "mean", "probability", "own")
    )
    w, rate, label = map(as_maths, (letters.w, letters.rate, letters.label))
    weight, own_input = (
        inked(as_maths(names[index]), stage.theme.of_input(index))
        for names in (stage.words.weights, stage.facts.variables)
    )
    slope, target = f"partial {loss} slash thin partial {weight}", quoted(stage.words("loss.target_label"))
    maths = {
        "gradient_adaline": f"{slope} = 2 dot {mean} thin [({total} - {label}) dot {own_input}]",
        "gradient_logistic": f"{slope} = {mean} thin [({chance} - {target}) dot {own_input}]",
        "squares": f"{loss} = {mean} thin [({total} - {label})^2]",
        "sigmoid": f"{chance} = 1 slash (1 + e^(-{total}))",
        "logarithms": f"{loss} = {mean} thin [-ln({own})]",
        "descent": f"{w} arrow.l {w} - {rate} thin nabla {loss}",
    }[name]
    return in_turn(hide(Formula, seconds=0.3), show(Formula(maths=maths, box=views.heading, align=0.5, tag=name)))


def _spin_for(stage: Stage, camera: Camera, weights: Weights) -> float:
    """The least spin from which the line is seen nearly end on, with the sheet's upper face in sight."""
    a, b, _ = stage.facts.line(weights)
    uphill = degrees(atan2(b / camera.scale[1], a / camera.scale[0]))
    return min(((goal - uphill + 180) % 360 - 180 for goal in (_ASLANT, 180 - _ASLANT)), key=abs)


def unspun(camera: Camera) -> Camera:
    """A floor that is still far round when it lies flat would not fit the page."""
    return replace(camera, spin=0.15 * camera.spin)


def look_down(side: Camera, overhead: Camera, shading: Part) -> Verb:
    return in_turn(move_camera(unspun(side), 0.9), together(move_camera(overhead, 1.9), show(shading, seconds=1.6)))
