"""The landscape scene, for Manim. Its shots are in perceptron/storyboards."""

from perceptron.manim_bridge.story_scene import StoryScene


class Landscape(StoryScene):
    chapters = ("landscape",)
