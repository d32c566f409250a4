"""The whole lesson."""

from perceptron.drawing.scene import StoryScene
from perceptron.story.plan import LESSON


class Explainer(StoryScene):
    chapters = LESSON
