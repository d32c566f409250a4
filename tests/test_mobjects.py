"""The figures are ordinary mobjects, and stay true to the run whatever Manim's animations do to them."""

from functools import cache

import manim
import numpy as np
import pytest

from perceptron import InputError, train
from perceptron.manim_bridge.settings import configured, drawing_only
from perceptron.mobjects import ErrorChart, Neuron, Plane

FIGURES = [Plane, Neuron, ErrorChart]
run = cache(train)


@pytest.fixture
def scene():
    with drawing_only((160, 90), 5, False):
        yield manim.Scene()


def shown(mobject):
    """Its members that draw something."""
    return [member for member in mobject.family_members_with_points() if np.ptp(member.points, axis=0).any()]


def look(mobject):
    return [(one.points, one.fill_rgbas, one.stroke_rgbas, one.stroke_width) for one in shown(mobject)]


def same_look(first, second):
    one, other = ([np.ravel(value) for member in look(mobject) for value in member] for mobject in (first, second))
    return list(map(len, one)) == list(map(len, other)) and all(map(np.allclose, one, other))


def moved(figure):
    return figure.shift([1, -2, 0]).scale(0.4, about_point=manim.ORIGIN).rotate(0.7, about_point=manim.ORIGIN)


def in_data_units(plane, place):
    origin = plane.c2p(0, 0)
    axes = np.array([plane.c2p(1, 0) - origin, plane.c2p(0, 1) - origin])
    return np.linalg.lstsq(axes.T, place - origin)[0]


def sums_at_the_ends(plane, weights):
    ends = [in_data_units(plane, end) for end in (plane.line.get_start(), plane.line.get_end())]
    return [float(weights[0]) * x + float(weights[1]) * y + float(weights[2]) for x, y in ends]


def played(animation, count=40):
    animation.begin()
    for alpha in np.linspace(0, 1, count):
        animation.interpolate(alpha)
        yield alpha
    animation.finish()


def weights_read(neuron):
    return [float(value.text.replace("−", "-")) for value in neuron.values]


@pytest.mark.parametrize("kind", FIGURES)
def test_a_figure_is_a_group_in_the_middle_of_the_frame(kind):
    figure = kind(run())
    assert isinstance(figure, manim.VGroup) and figure.step == 0
    assert np.allclose(figure.get_center(), 0)
    assert 3 < figure.height <= 8 and 3 < figure.width <= 14


def test_c2p_finds_the_markers_after_any_move(scene):
    plane, data = Plane(run()), run().dataset
    scene.play(plane.animate.scale(0.5).rotate(1).shift(manim.LEFT))
    manim.VGroup(plane, manim.Dot()).stretch(0.7, 0).flip()
    for marker, point in zip(plane.markers, data.points, strict=True):
        assert np.allclose(marker.get_center(), plane.c2p(*point), atol=0.03)
    assert np.allclose(plane.c2p(np.float32(35), np.int64(40)), plane.c2p(35, 40))


@pytest.mark.parametrize("step", [1, 4, 13])
def test_the_line_marks_and_numbers_are_those_of_the_step(scene, step):
    plane, neuron, chart = (moved(kind(run())) for kind in FIGURES)
    scene.play(plane.to_step(step), neuron.to_step(step), chart.to_step(step))
    state = run().state(step)
    assert np.allclose(sums_at_the_ends(plane, state.weights), 0, atol=1e-6)
    assert len(shown(plane.marks)) == state.q
    assert weights_read(neuron) == [float(weight) for weight in state.weights]
    assert np.allclose(chart.dot.get_center(), chart.c2p(step, state.q), atol=1e-3)


@pytest.mark.parametrize("kind", FIGURES)
def test_stepping_and_moving_can_be_done_in_either_order(scene, kind):
    first, second = moved(kind(run())), kind(run()).set_step(6)
    scene.play(first.animate.to_step(6))
    assert first.step == 6 and same_look(first, moved(second))


@pytest.mark.parametrize("kind", FIGURES)
def test_going_back_ends_where_it_began(scene, kind):
    figure = kind(run())
    scene.play(manim.Succession(figure.to_step(7), figure.to_step(2), figure.to_step(0)), run_time=1)
    assert figure.step == 0 and same_look(figure, kind(run()))


@pytest.mark.parametrize(("first", "last"), [(3, 4), (4, 3)])
def test_a_flip_is_never_a_blend(first, last):
    trace = run()
    assert 4 in trace.flips
    neuron = Neuron(trace, first)
    # Step 4 leaves the bias alone, so only its flip changes it.
    biases = [weights_read(neuron)[2] for _ in played(neuron.to_step(last))]
    assert set(biases) == {float(trace.state(step).weights[2]) for step in (3, 4)}
    assert biases[0] == float(trace.state(first).weights[2]) == -biases[-1]


def test_in_mid_motion_the_line_is_that_of_the_numbers():
    plane, neuron = moved(Plane(run())), Neuron(run())
    lines = set()
    for _ in zip(played(plane.to_step(4)), played(neuron.to_step(4)), strict=True):
        # The numbers are rounded to hundredths.
        assert np.allclose(sums_at_the_ends(plane, weights_read(neuron)), 0, atol=0.005 * 140)
        lines.add(plane.line.points.tobytes())
    assert len(lines) > 20


def test_a_step_can_be_played_with_a_move(scene):
    plane = Plane(run())
    scene.play(plane.animate.shift(manim.LEFT), plane.to_step(13))
    assert same_look(plane, Plane(run()).set_step(13).shift(manim.LEFT))


def test_a_copy_has_its_own_parts_and_restore_brings_back_the_step(scene):
    plane = Plane(run()).save_state()
    twin = plane.copy().set_step(4)
    assert twin.line in twin.submobjects and same_look(plane, Plane(run()))
    scene.play(plane.to_step(4))
    assert same_look(plane, twin)
    scene.play(manim.Restore(plane))
    assert plane.step == 0 and same_look(plane, Plane(run()))


@pytest.mark.parametrize("kind", FIGURES)
def test_manims_animations_leave_it_whole_and_reach_no_cached_shape(scene, kind):
    figure, fresh = kind(run()), kind(run())
    untouched = fresh.copy()
    for animation in (manim.FadeIn, manim.Indicate, manim.Create, manim.Write, manim.GrowFromCenter, manim.FadeOut):
        scene.play(animation(figure), run_time=0.4)
    assert same_look(figure.set_step(4), fresh.set_step(4))
    scene.play(figure.animate.shift(manim.UP).set_color(manim.RED).fade(0.5), run_time=0.2)
    assert not same_look(figure, fresh) and same_look(kind(run()), untouched)


def test_a_style_outlasts_a_step():
    plane, plain = Plane(run()).fade(0.5), Plane(run(), 4)
    plane.line.set_color(manim.PURE_RED).set_stroke(width=9, family=False)
    plane.set_step(13).set_step(4)
    assert np.allclose(plane.line.stroke_rgbas, [1, 0, 0, 0.5]) and plane.line.stroke_width == pytest.approx(9)
    assert [mark.get_stroke_opacity() for mark in shown(plane.marks)] == [0.5] * run().state(4).q
    assert same_look(plane.set_opacity(1).sides, plain.sides) and same_look(plane.grid, plain.grid)


def test_stock_manims_cache_tells_apart_runs_that_start_alike(tmp_path):
    def name_in_cache(trace, step):
        with configured({"media_dir": tmp_path, "pixel_width": 160, "pixel_height": 90, "frame_rate": 2}):
            scene = manim.Scene()
            scene.play(Neuron(trace).to_step(step, run_time=1))
            scene.renderer.file_writer.join_all_encode_jobs()
        return scene.renderer.animations_hashes[0]

    slow, slower = (train(learning_rate=rate, max_steps=2, scale="none") for rate in ("0.002", "0.001"))
    assert same_look(Neuron(slow), Neuron(slower))
    names = [name_in_cache(*asked) for asked in ((slow, 2), (slow, 1), (slower, 2), (slow, 2))]
    assert len(set(names)) == 3 and names[0] == names[3]


def test_options_and_runs_of_other_kinds():
    texts = [member.text for member in Plane(run(), lang="ru", theme="light").axes.get_family()]
    assert any("ширина" in text for text in texts)
    blank = Plane(train("and", textbook=True))
    assert not shown(blank.line) and shown(blank.set_step(len(blank.stage.trace.steps)).line)
    assert len(Neuron(train("or", no_bias=True, max_steps=3)).dials) == 2
    labels = np.arange(60) % 2
    crowd = train(np.random.default_rng(2).normal(size=(60, 2)) + 2 * labels[:, None], labels, max_steps=9)
    plane = Plane(crowd)
    assert np.allclose(plane.markers[59].get_center(), plane.c2p(*crowd.dataset.points[59]), atol=0.03)


@pytest.mark.parametrize("step", [-1, 10**6, 1.5])
def test_a_step_that_the_run_lacks_is_refused(step):
    with pytest.raises(InputError, match="step"):
        Plane(run()).to_step(step)
