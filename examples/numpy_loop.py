"""Film your own training loop. The three marked lines are all that it takes.

Run: python examples/numpy_loop.py
"""

import numpy as np

import perceptron

rng = np.random.default_rng(4)
labels = np.resize([-1, 1], 24)
points = rng.normal(size=(24, 2)).round(1) + np.outer(labels, [1.5, 1])

w, b = np.array([-2.0, 1.0]), 1.0
recorder = perceptron.Recorder(points, labels, weights=w, bias=b)  # 1
for _ in range(20):
    mistakes = 0
    for i, (point, label) in enumerate(zip(points, labels, strict=True)):
        if (1 if w @ point + b >= 0 else -1) != label:
            w += 0.25 * label * point
            b += 0.25 * label
            mistakes += 1
        recorder.step(w, b, point=i)  # 2
    if not mistakes:
        break
trace = recorder.trace()  # 3

trace.save("output/numpy-loop.json")
film = perceptron.render(trace, "output/numpy-loop.gif")
print(trace, *film.paths, sep="\n")
