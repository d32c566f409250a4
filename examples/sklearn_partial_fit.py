"""Film scikit-learn's Perceptron, fed one point at a time. The three marked lines are all that it takes.

Run: python examples/sklearn_partial_fit.py
"""

from itertools import cycle, islice

from sklearn.datasets import make_blobs
from sklearn.linear_model import Perceptron

import perceptron

points, labels = make_blobs(n_samples=30, centers=[(1, 4), (4, 1.5)], cluster_std=0.8, random_state=2)

model = Perceptron()
# scikit-learn starts from zeros, and gives +1 to the higher label, as a trace does.
recorder = perceptron.Recorder(points, labels, weights=(0, 0), bias=0)  # 1
for i in islice(cycle(range(len(points))), 300):
    model.partial_fit(points[[i]], labels[[i]], classes=[0, 1])
    recorder.step(model.coef_, model.intercept_, point=i)  # 2
    if model.score(points, labels) == 1:
        break
trace = recorder.trace()  # 3

trace.save("output/sklearn-partial-fit.json")
film = perceptron.render(trace, "output/sklearn-partial-fit.gif")
print(trace, *film.paths, sep="\n")
