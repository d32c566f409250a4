"""The many-lines scene, for Manim. Its shots are in perceptron/storyboards."""

from perceptron.manim_bridge.story_scene import StoryScene


class ManyLines(StoryScene):
    chapters = ("many-lines",)
