"""One point's numbers flow through the weights, the sum and the step function to an answer."""

from perceptron.data.numbers import EXACT, ONE, canonical
from perceptron.drawing.diagram import Diagram
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture, between, disc, faded, smooth
from perceptron.drawing.stage import Stage
from perceptron.story.chapters.neuron import Flow
from perceptron.story.figures import equals, short
from perceptron.story.timeline import Move

_ORDER = ("inputs", "weights", "sum", "step", "answer")


class Neuron(StoryScene):
    chapters = ("neuron",)


def picture(stage: Stage, move: Move[Flow], progress: float) -> Picture:
    flow, diagram, theme, plane = move.facts, stage.part(Diagram), stage.theme, stage.plane
    now = _ORDER.index(move.kind)
    inputs, weights, total, step, answer = (float(now > stop) if stop != now else progress for stop in range(5))
    label = 1 if flow.sum.total >= 0 else -1
    picture = diagram.card()
    if stage.cards:
        picture += [*plane.empty, *stage.surround(marks=False), *plane.points.markers, *stage.pointed_out(flow.point)]

    picture += faded([*diagram.onward(), *diagram.step_function()], smooth(step, 0, 0.3))
    origin = plane.points.at(flow.point)
    for index in range(3):
        if stage.cards and index < 2:
            picture += diagram.pulse(origin, diagram.inputs[index], smooth(inputs, 0, 0.7))
        picture += diagram.pulse(diagram.inputs[index], diagram.products[index], smooth(weights, 0.25, 0.85))
        picture += diagram.pulse(diagram.products[index], diagram.total, smooth(total, 0, 0.75))
    picture += _numbers(stage, diagram, flow, smooth(inputs, 0.6, 0.85), smooth(weights, 0.75, 1))
    picture += diagram.weight_plates(flow.sum.weights, theme.text if now else theme.muted)
    picture += diagram.sum_plate("", theme.muted) if total < 0.7 else []
    picture += faded(
        diagram.sum_plate(f"{flow.sum.relation} {stage.words.number(flow.sum.total)}", theme.update),
        smooth(total, 0.7, 0.9),
    )
    if step > 0.3:
        landing = between(diagram.total, diagram.on_step(0.7 * label * bool(flow.sum.total)), smooth(step, 0.3, 1))
        picture += faded(
            [disc(landing, 17, theme.update, 0.25), disc(landing, 10, theme.update)], smooth(step, 0.45, 0.6)
        )
    return picture + faded(diagram.answer(label), smooth(answer))


def _numbers(stage: Stage, diagram: Diagram, flow: Flow, inputs: float, products: float) -> Picture:
    number, colour, named, worked = stage.words.number, stage.theme.update, [], []
    values = zip(
        (*stage.brief.variables, ""), (*flow.sum.inputs, ONE), stage.words.weights, flow.sum.weights, strict=True
    )
    for name, value, symbol, weight in values:
        named.append([f"{name} = {number(value)}", number(value), name] if name else ["1"] * 3)
        product = canonical(EXACT.multiply(weight, value))
        shown = product if len(product.as_tuple().digits) <= 6 else short(product)
        factors, outcome = f"{symbol}·{name or 1}", f"{equals(shown, product)} {number(shown)}"
        worked.append([f"{factors} {outcome}", outcome.removeprefix("= "), factors])
    return [
        *faded(diagram.row(named, diagram.inputs, colour), inputs),
        *faded(diagram.row(worked, diagram.products, colour, rim=False), products),
    ]
