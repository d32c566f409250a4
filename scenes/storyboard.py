"""The storyboard scene, for Manim. Its shots are in perceptron/storyboards."""

from perceptron.manim_bridge.story_scene import StoryScene


class Storyboard(StoryScene):
    chapters = ("storyboard",)
