"""What the training scene means, read back from its pixels, in mid-motion too."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from cases import CASES
from films import film_of, frames_of, scene_of

from perceptron import train
from perceptron.drawing.scene import StoryScene
from perceptron.story.timeline import Story

SIZE = (930, 930)


class Shot:
    """One frame. Places are pixels, as (x, y)."""

    def __init__(self, trace, kind, step, progress):
        film = film_of(trace, size=SIZE, layout="plane", steps=f"{step}:{step}")
        beat, move = next((b, m) for b in film.story.beats for m in b.moves if m.kind == kind)

        class Frozen(StoryScene):
            def picture(self, *_):
                return super().picture(beat, move, progress)

        one = Story((replace(beat, moves=(replace(move, fade=0, motion=0, hold=1),)),))
        self.pixels = frames_of(replace(film, story=one), SIZE, 1, Frozen)[0]
        self.film, self.trace, self._plane = film, trace, scene_of(film).stage.plane

    def place(self, point):
        page = self._plane.at(self.film.brief.view.spot(point))
        return np.divide(page, self.film.layout.pixel) + SIZE[0] / 2

    def where(self, colour):
        """The pixels of the plot that have exactly this colour of the theme."""
        found = np.argwhere((self.pixels == list(bytes.fromhex(getattr(self.film.theme, colour)[1:]))).all(axis=2))
        box = np.divide(self._plane.box, self.film.layout.pixel) + SIZE[0] / 2
        found = found[:, ::-1] + 0.5
        return found[((found > box[:2]) & (found < box[2:])).all(axis=1)]

    def line(self, colour="line"):
        """A spot on the drawn line, and its normal toward the side that is shaded +1."""
        ink = self.where(colour)
        centre = ink.mean(axis=0)
        normal = np.linalg.svd(ink - centre, full_matrices=False)[2][1]
        return centre, normal * np.sign((self.where("positive_side").mean(axis=0) - centre) @ normal)

    def arrow(self):
        """The arrow has the colour of the +1 points, so those are left out."""
        ink, points = self.where("positive"), np.array([self.place(point) for point in self.trace.dataset.points])
        return ink[np.linalg.norm(ink[:, None] - points, axis=2).min(axis=1) > 22]

    def crossed(self):
        """For each point, whether a cross stands at its upper right."""
        ink, reach = self.where("text"), self._plane.points.radius / self.film.layout.pixel
        spots = [self.place(point) + np.array([1.45, -1.35]) * reach for point in self.trace.dataset.points]
        return [bool((np.linalg.norm(ink - spot, axis=1) < 2).any()) for spot in spots]


@cache
def turning():
    """One large update, whose old and new lines cross in sight."""
    trace = train(start="1,-0.4,-2", seed=11, learning_rate="0.3", max_steps=1, flip="never")
    assert trace.steps[0].weight in (0, 1)
    return trace


MOMENTS = [0.2, 0.45, 0.8]


@pytest.mark.parametrize("progress", MOMENTS)
def test_the_line_turns_about_the_crossing_point(progress):
    shot = Shot(trace := turning(), "turn", 1, progress)
    (a, b, c), (d, e, f) = trace.start.weights, trace.steps[0].weights
    crossing = (b * f - c * e) / (a * e - b * d), (c * d - a * f) / (a * e - b * d)
    centre, normal = shot.line()
    assert abs((shot.place(crossing) - centre) @ normal) < 1.5


def test_the_line_moves_one_way_from_the_old_state_to_the_new():
    normals = [Shot(turning(), "turn", 1, progress).line()[1] for progress in (0, *MOMENTS, 1)]
    turns = [np.linalg.det(pair) for pair in pairwise(normals)]
    assert min(map(abs, turns)) > 0.003 and len(set(np.sign(turns))) == 1


@pytest.mark.parametrize("progress", [0, *MOMENTS, 1])
def test_shading_arrow_and_crosses_agree_with_the_drawn_line(progress):
    shot = Shot(trace := turning(), "turn", 1, progress)
    centre, normal = shot.line()
    assert ((shot.where("positive_side") - centre) @ normal > 0).all()
    assert ((shot.where("negative_side") - centre) @ normal < 0).all()
    arrow = shot.arrow()
    along = np.linalg.svd(arrow - arrow.mean(axis=0), full_matrices=False)[2][0]
    assert abs(along @ normal) > 0.999 and ((arrow - centre) @ normal > 0).all()
    sides = [(shot.place(point) - centre) @ normal >= 0 for point in trace.dataset.points]
    assert shot.crossed() == [side != (label > 0) for side, label in zip(sides, trace.dataset.labels, strict=True)]


def test_a_vertical_line_is_drawn_upright_at_its_x():
    trace = train()
    w0, _, w2 = trace.state(step := trace.verticals[0]).weights
    shot = Shot(trace, "turn", step, 1)
    centre, normal = shot.line()
    assert centre[0] == pytest.approx(shot.place((-w2 / w0, w0))[0], abs=1)
    assert normal[0] * np.sign(float(w0)) > 0.9999


def test_a_flip_keeps_the_line_and_trades_the_sides():
    trace = train()
    shots = [Shot(trace, "flip", step := trace.flips[0], progress) for progress in (0, 0.3, 1)]
    (centre, normal), (_, flipped) = shots[0].line("flip"), Shot(trace, "sample", step + 1, 1).line()
    assert normal @ flipped < -0.9999
    for shot in shots:
        on_line = np.abs((shot.where("flip") - centre) @ normal) < 5
        assert on_line.sum() > 0.9 * len(shots[0].where("flip"))
    before, during, after = (((shot.arrow() - centre) @ normal).mean() for shot in shots)
    assert before > during + 3 and after == pytest.approx(-before, rel=0.2)
    assert [sum(shot.crossed()) for shot in shots[::2]] == [trace.moment(step).q, trace.state(step).q]


@pytest.mark.parametrize("name", ["no-line", "all-zero"])
def test_with_no_line_the_whole_plane_is_one_class(name):
    shot = Shot(trace := CASES[name](), "turn", 1, 1)
    assert trace.steps[0].weights[:2] == (0, 0) and trace.steps[0].weights[2] >= 0
    assert len(shot.where("positive_side")) and not len(shot.where("negative_side")) and not len(shot.where("line"))
    assert shot.crossed() == [label < 0 for label in trace.dataset.labels]


def test_a_turning_line_leaves_a_ghost_where_it_was():
    old, moving = (Shot(turning(), "turn", 1, progress) for progress in (0, 0.8))
    centre, normal = old.line()
    along = (centre + np.outer(np.arange(150), (-normal[1], normal[0]))).astype(int)
    ground = np.array([list(bytes.fromhex(old.film.theme.of_side(label)[1:])) for label in (-1, 1)])
    inked = np.abs(moving.pixels[along[:, 1], along[:, 0], None] - ground).max(axis=2).min(axis=1) > 60
    # Dashed: neither absent nor solid.
    assert 0.3 < inked.mean() < 0.8


@pytest.mark.parametrize(("start", "way"), [("1,0,-90", 1), ("-1,0,90", 1), ("1,0,90", -1)])
def test_an_arrow_points_to_a_line_that_is_out_of_sight(start, way):
    shot = Shot(train(start=start, max_steps=1, flip="never"), "sample", 1, 1)
    assert (shot.where("line").mean(axis=0)[0] - SIZE[0] / 2) * way > SIZE[0] / 4


def test_q_on_screen_changes_only_when_the_line_has_moved():
    trace = train()
    film = film_of(trace, steps="4:4")
    scene, shown = scene_of(film), {}
    for beat, move, _ in film.story.cues(1):
        texts = [shape.label.text for shape in scene.picture(beat, move, 1) if shape.label]
        shown[move.kind] = next(text for text in texts if "Q = " in text)
    old, updated, flipped = trace.state(3).q, trace.moment(4).q, trace.state(4).q
    wanted = {"verdict": old, "turn": old, "count": updated, "negate": updated, "flipped": flipped}
    assert {kind: shown[kind] for kind in wanted} == {kind: f"Q = {q}" for kind, q in wanted.items()}
