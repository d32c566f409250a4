"""One point's numbers flow through the weights, the sum and the step function."""

from dataclasses import dataclass

import numpy as np

from perceptron.story.brief import Brief, Budget
from perceptron.story.figures import Sum, short
from perceptron.story.timeline import Beat, Move, beat


@dataclass(frozen=True)
class Flow:
    point: int
    sum: Sum


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    trace, say = brief.trace, brief.words.phrase
    # A point that is answered rightly and clearly, if there is one: mistakes are the next chapter's idea.
    line = brief.line(brief.specimen)
    margins = (brief.view.spots @ line[:2] + line[2]) * trace.dataset.labels
    index = int(np.argmax(margins))
    flow = Flow(index, brief.sum(brief.specimen, trace.dataset.points[index]))
    positive = flow.sum.total >= 0
    answer = say("neuron.positive" if positive else "neuron.negative", name=brief.classes[positive])
    found = [beat("inputs", [say("neuron.inputs")], Move("inputs", flow, 1.6))]
    if trace.scaling:
        x, y = trace.dataset.points[index]
        said = say(
            "neuron.scaled", point=brief.words.pair((short(x), short(y))), inputs=brief.words.pair(flow.sum.inputs)
        )
        found.append(beat("scaled", [said], Move("inputs", flow)))
    weights = [say("neuron.weights"), *([say("neuron.example")] if brief.specimen != trace.start.weights else [])]
    return [
        *found,
        beat("weights", weights, Move("weights", flow, 1.8, hold=1.6)),
        beat("sum", [say("neuron.sum")], Move("sum", flow, 1.2, hold=1.6)),
        beat("step", [say("neuron.step")], Move("step", flow, 1.4)),
        beat("answer", [answer], Move("answer", flow, 0.8, hold=1.5)),
    ]
