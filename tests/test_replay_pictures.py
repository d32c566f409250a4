"""What the training scene means, read back from what is drawn, in mid-motion too."""

from functools import cache
from itertools import groupby, pairwise

import exact
import numpy as np
import pytest
from evidence import is_shown_as
from films import GIF, beat_named, drawn, film_of, with_role
from replay_cases import RUNS

from perceptron import train

SHARES = 0.2, 0.45, 0.8, 1


class Seen:
    """One frame. Places are on the page, and are turned into the data's units by the plot's own ticks."""

    def __init__(self, film, name, share=1):
        beat = beat_named(film, f"training.{name}") if isinstance(name, str) else name
        self.film, self.data, self.theme = film, film.stage.trace.dataset, film.stage.theme
        self.picture, self.state = drawn(film, beat, share), beat.state(share * beat.moving)

    def all(self, role):
        return with_role(self.picture, role)

    def text(self, role):
        return "".join(shape.text for shape in self.all(role)).strip()

    def centre(self, role):
        return np.array(self.all(role)[0].bounds().centre)

    def place(self, point):
        return np.array(self.state.camera.at(self.film.stage.facts.view.spot(point)))

    def line(self, role="line"):
        """A spot on the drawn line, and its normal toward the side that is shaded +1."""
        start, end = self.all(role)[0].curves()[[0, -1]]
        normal = np.array([start[1] - end[1], end[0] - start[0]]) / np.linalg.norm(end - start)
        return start, normal * np.sign((self.all("positive side")[0].curves().mean(axis=0) - start) @ normal)

    def sides(self):
        spot, normal = self.line()
        return [np.sign((self.place(point) - spot) @ normal) for point in self.data.points]

    def crossed(self):
        return [bool(self.all(f"mark {index}")) for index in range(len(self.data.points))]

    def bar(self, index):
        """How far the weight's bar reaches to the right of its zero."""
        return 2 * (self.centre(f"bar {index}")[0] - self.centre(f"zero {index}")[0])

    def charted(self, place):
        """The Q at a place on the chart, by its ticks."""
        (low, zero), (high, top) = ((tick.place[5] - 8, int(tick.text)) for tick in self.all("chart tick"))
        assert zero == 0 and high < low
        return round(top * (low - place[1]) / (low - high), 6)


@cache
def film(name="default", gif=False):
    return film_of(RUNS[name](), pace=GIF if gif else None)


@cache
def turning():
    """One large update, whose old and new lines cross in sight."""
    trace = train(start="1,-0.4,-2", seed=11, learning_rate="0.3", max_steps=1, flip="never")
    assert trace.steps[0].weight in (0, 1)
    return film_of(trace)


def frames(one):
    return [Seen(one, beat, share) for beat in one.timeline.beats for share in (SHARES if beat.moving else (1,))]


@pytest.mark.parametrize("share", SHARES)
def test_the_line_turns_about_the_crossing_point_and_leaves_a_dashed_ghost(share):
    seen, trace = Seen(turning(), "step-1.update", share), turning().stage.trace
    (a, b, c), (d, e, f) = trace.start.weights, trace.steps[0].weights
    crossing = (b * f - c * e) / (a * e - b * d), (c * d - a * f) / (a * e - b * d)
    spot, normal = seen.line()
    assert abs((seen.place(crossing) - spot) @ normal) < 0.01
    spot, normal = Seen(turning(), "step-1.sample").line()
    (ghost,) = seen.all("ghost")
    assert np.abs((ghost.curves() - spot) @ normal).max() < 0.01 and len(ghost.form.runs) > 10


def test_the_line_moves_one_way_from_the_old_state_to_the_new():
    normals = [Seen(turning(), "step-1.update", share).line()[1] for share in (0, *SHARES)]
    turns = [np.linalg.det(pair) for pair in pairwise(normals)]
    assert min(map(abs, turns)) > 0.003 and len(set(np.sign(turns))) == 1


@pytest.mark.parametrize("gif", [False, True])
def test_shading_arrow_crosses_and_q_agree_with_the_drawn_line(gif):
    for seen in (one for one in frames(film(gif=gif)) if not one.state.flip):
        spot, normal = seen.line()
        (shading,) = seen.all("positive side")
        assert shading.colour == seen.theme.positive_side and ((shading.curves() - spot) @ normal > -0.01).all()
        start, end = seen.all("normal")[0].curves()[[0, -1]]
        assert (end - start) @ normal > 0.999 * np.linalg.norm(end - start)
        assert seen.sides() == [exact.sign(exact.total(seen.state.weights, point)) for point in seen.data.points]
        assert seen.crossed() == [side != label for side, label in zip(seen.sides(), seen.data.labels, strict=True)]
        assert int(seen.text("q")) == sum(seen.crossed())


def test_markers_and_the_legend_keep_each_class_its_shape_colour_and_name():
    seen = Seen(film(), "start")
    for index, label in enumerate(seen.data.labels):
        (point,), (key, name) = seen.all(f"point {index}"), seen.all(f"key {label:+}")
        colour, side = (seen.theme.negative, seen.theme.positive)[label > 0], seen.all(f"swatch {label:+}")[0]
        assert (point.form, point.colour, key.colour) == (key.form, colour, colour)
        assert name.text == seen.data.classes[label > 0]
        assert side.colour == seen.all("positive side" if label > 0 else "negative side")[0].colour
    assert (seen.text("rule ≥"), seen.text("rule <")) == ("beetle", "caterpillar")


@pytest.mark.parametrize("name", ["default", "sign error", "svm"])
def test_the_card_works_out_the_ringed_points_sum_and_gives_the_answer_of_its_side(name):
    worked = [seen for seen in frames(film(name)) if seen.all("verdict") and seen.all("line")]
    worked = [seen for seen in worked if seen.text("sum") not in ("= 0", "≈ 0")]
    assert len(worked) > 8
    for seen in worked:
        distances = [np.linalg.norm(seen.place(point) - seen.centre("ring")) for point in seen.data.points]
        index, classes = int(np.argmin(distances)), seen.film.stage.facts.classes
        side, label = seen.sides()[index], seen.data.labels[index]
        numbers = [shape for shape in seen.all("term") if shape.text[-1:] in "0123456789)"]
        assert [shape.colour for shape in numbers] == [seen.theme.of_input(term) for term in (0, 0, 1, 1, 2)]
        assert tuple(exact.number(numbers[at].text.strip("()")) for at in (1, 3)) == seen.data.points[index]
        relation, value, sign, _ = seen.text("sum").split()
        true = exact.total(seen.state.weights, seen.data.points[index])
        assert is_shown_as(relation.strip("=") + value, true) and sign == "<>"[int(side > 0)]
        assert (seen.text("answer"), seen.text("true class")) == (classes[int(side > 0)], classes[label > 0])
        assert seen.all("answer marker")[0].colour == (seen.theme.negative, seen.theme.positive)[int(side > 0)]
        assert seen.text("verdict") == ("right" if side == label else "wrong")
        assert seen.crossed()[index] == (side != label)


@pytest.mark.parametrize(
    ("name", "answer", "verdict"),
    [("and", "neither", "wrong"), ("and, zero negative", "class −1", "right"), ("and loop", "neither", "wrong")],
)
def test_the_card_follows_the_runs_convention_for_a_sum_of_zero(name, answer, verdict):
    one = film_of(RUNS[name](), at=1)
    seen = Seen(one, "step-1.sample")
    assert [seen.text(role) for role in ("sum", "answer", "verdict")] == ["= 0", answer, verdict]
    assert seen.crossed()[0] == (verdict == "wrong")


def test_rounded_coordinates_still_tell_the_points_apart():
    trace = RUNS["gps"]()
    pairs = {}
    for step in range(1, 12):
        seen = Seen(film_of(trace, at=step), f"step-{step}.sample")
        pairs[seen.text("pair").split(" →")[0]] = trace.dataset.points[trace.steps[step - 1].point]
        true = exact.total(seen.state.weights, trace.judge.points[seen.state.focus])
        assert is_shown_as("".join(seen.text("sum").split()[:2]).strip("="), true)
    assert len(pairs) > 2 and all(text == f"({x}, {y})" for text, (x, y) in pairs.items())


@pytest.mark.parametrize("gif", [False, True])
def test_each_bar_has_its_weights_colour_sign_and_length(gif):
    for index in range(3):
        scales = []
        for seen in (one for one in frames(film(gif=gif)) if not one.state.flip):
            weight, text = seen.state.weights[index], seen.text(f"weight {index}")
            assert seen.all(f"bar {index}")[0].colour == seen.theme.of_input(index)
            if "→" not in text:
                assert is_shown_as(text, exact.fractions([weight])[0])
            scales += [seen.bar(index) / float(weight)] if weight else []
        assert min(scales) > 0 and max(scales) == pytest.approx(min(scales))


def test_an_update_shows_its_weights_old_and_new_value_and_an_arrow_between_them():
    trace = RUNS["default"]()
    for step in trace.updates:
        seen, index = Seen(film(), f"step-{step}.update"), trace.steps[step - 1].weight
        old, new = trace.state(step - 1).weights[index], trace.moment(step).weights[index]
        assert [exact.number(text) for text in seen.text(f"weight {index}").split("→")] == [old, new]
        assert [bool(seen.all(f"change {one}")) for one in range(3)] == [one == index for one in range(3)]
        tip = seen.all(f"change {index}")[-1].curves()[0]
        assert np.sign(tip[0] - seen.centre(f"was {index}")[0]) == np.sign(new - old)


@pytest.mark.parametrize("name", ["default", "xor"])
def test_the_chart_has_q_upward_and_the_steps_rightward(name):
    trace, dots = RUNS[name](), {}
    for seen in (Seen(film(name), beat) for beat in film(name).timeline.beats):
        assert seen.charted(seen.centre("dot")) == int(seen.text("q")) == sum(seen.crossed())
        dots[seen.state.place.step - (seen.state.place.phase == "sampled")] = seen.centre("dot")[0]
    if name == "default":
        assert [dots[step] for step in sorted(dots)] == sorted(set(dots.values()))
        corners = [seen.charted(corner) for corner in seen.all("curve")[0].form.runs[0]]
        assert [q for q, _ in groupby(corners)] == [8, 7, 5, 7, 3, 0]
    else:
        assert seen.charted(seen.centre("marked")) == trace.best.q


def test_the_loss_is_charted_beside_q_and_falls_when_it_falls():
    trace, seen = RUNS["descent"](), Seen(film("descent"), "result")
    curve = np.array(seen.all("loss curve")[0].form.runs[0])
    assert curve[0, 0] > seen.all("curve")[0].bounds().right and (np.diff(curve, axis=0) >= -1e-9).all()
    assert curve[-1, 1] > curve[0, 1] + 40
    assert float(seen.text("loss").split()[-1]) == pytest.approx(trace.loss(len(trace.steps)), rel=0.005)


def test_the_strip_shows_what_each_step_did_in_the_colours_of_its_key():
    trace, seen = RUNS["default"](), Seen(film(), "step-13.update")
    key = seen.all("strip key")
    colours = {name.text: swatch.colour for swatch, name in zip(key[::2], key[1::2], strict=True)}
    shapes = [shape for shape in seen.picture if shape.role.startswith("strip ") and shape not in key]
    cells = [colour for _, colour in sorted((run[0][0], shape.colour) for shape in shapes for run in shape.form.runs)]
    kinds = ["flip" if n in trace.flips else "update" if n in trace.updates else "no change" for n in range(1, 14)]
    assert len(set(colours.values())) == 3 and cells == [colours[kind] for kind in kinds] + [seen.theme.track] * 6


def test_a_vertical_line_is_drawn_upright_at_its_x():
    seen = Seen(film(), "step-13.vertical")
    spot, normal = seen.line()
    ticks = {tick.text: tick.place[4] + tick.bounds().width / 2 for tick in seen.all("tick")[::-1]}
    assert seen.text("equation") == "x = 12" and normal[0] > 0.9999
    assert spot[0] == pytest.approx(0.8 * ticks["10"] + 0.2 * ticks["20"], abs=4)


def test_a_flip_keeps_the_line_and_trades_the_sides():
    before, *during, after = (Seen(film(), "step-4.flipped", share) for share in (0, 0.3, 0.7, 1))
    assert all(np.allclose(seen.all("line")[0].curves(), before.all("line")[0].curves()) for seen in (*during, after))
    assert before.line()[1] @ after.line()[1] < -0.9999
    assert [sum(seen.crossed()) for seen in (before, after)] == [7, 3]
    assert [after.bar(index) for index in range(3)] == pytest.approx([-before.bar(index) for index in range(3)])


@pytest.mark.parametrize("name", ["no-line", "all-zero"])
def test_with_no_line_the_whole_plane_is_one_class(name):
    seen = Seen(film(name), "step-1.update")
    top = [shape for shape in seen.picture if shape.role.endswith(" side")][-1]
    assert top.colour == seen.theme.positive_side and top.bounds() == pytest.approx(seen.state.camera.frame)
    assert not seen.all("line") and seen.crossed() == [label < 0 for label in seen.data.labels]


@pytest.mark.parametrize(("start", "way"), [("1,0,-900", 1), ("-1,0,900", 1), ("1,0,900", -1)])
def test_an_arrow_points_to_a_line_that_is_out_of_sight(start, way):
    seen = Seen(film_of(train(start=start, max_steps=1, flip="never")), "start")
    frame = seen.state.camera.frame
    assert (seen.centre("pointer")[0] - frame.centre[0]) * way > frame.width / 4
