"""w and −w are one line with its sides swapped."""

from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture, smooth
from perceptron.drawing.stage import Stage
from perceptron.drawing.tally import tally
from perceptron.story.chapters.sign_flip import Swap
from perceptron.story.timeline import Move


class SignFlip(StoryScene):
    chapters = ("sign-flip",)


def picture(stage: Stage, move: Move[Swap], progress: float) -> Picture:
    kind, before, after, theme = move.kind, move.facts.before, move.facts.after, stage.theme
    old, new, cards = stage.pose(before.weights), stage.pose(after.weights), stage.cards
    if kind == "before":
        beside = [*cards.weights.show(before.weights), *cards.sum.rule()] if cards else []
        return [*stage.plane.still(old), *stage.surround(), *beside, *tally(stage, before.q, theme.text)]
    share = {"negate": 0, "after": 1}.get(kind, smooth(progress))
    picture = [*stage.plane.flip(old, new, share), *stage.surround()]
    if cards:
        picture += cards.weights.change(before.weights, after.weights, share, theme.flip, range(3))
        picture += cards.sum.flip(before.q, after.q if kind == "after" else None)
    if share >= 1:
        return picture + tally(stage, after.q, theme.flip)
    return picture + tally(stage, before.q, theme.muted if share else theme.text)
