"""One Manim scene to a file. Installed as `perceptron.scenes`."""
