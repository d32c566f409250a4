"""The explainer tells any run truly, and keeps to the rules of a film."""

import re
import tomllib
from collections import Counter
from fractions import Fraction
from importlib.resources import files
from itertools import groupby, product

import cairo
import exact
import numpy as np
import pytest
from cases import CASES
from evidence import Evidence
from films import film_of, with_role
from PIL import Image
from reading import moments, numbers_in, value_of

from perceptron import Recorder, train
from perceptron.drawing.canvas import on_page, paint, rgb

LESSON = tomllib.loads((files("perceptron.story") / "languages/en/lesson.toml").read_text("utf-8"))


class Told(Evidence):
    """A sentence at the end of its beat. Here weights are the states' own, in the units trained on."""

    def __init__(self, film, beat, phrase):
        super().__init__(film.stage, beat.start, beat.end, phrase)
        self.film, self.beat = film, beat

    def total(self, weights, index):
        return exact.total(self.real(weights), self.data.points[index])

    def q(self, weights=None):
        return super().q(self.real(weights or self.end.weights))

    def margins(self):
        """The sum of the point in focus times its label, before this beat and after it."""
        index = self.end.focus
        return [self.total(state.weights, index) * self.data.labels[index] for state in (self.beat.start, self.end)]

    sum = property(lambda s: s.total(s.end.weights, s.end.focus))
    label = property(lambda s: s.data.labels[s.end.focus])
    wrong = property(lambda s: s.is_wrong(s.shown, s.end.focus))
    trials = property(lambda s: [part.after for part in s.end.parts if hasattr(part, "after")])
    turns = property(lambda s: [after[dial] - s.end.weights[dial] for dial, after in enumerate(s.trials)])
    inputs = property(lambda s: s.trace.judge.points[s.end.focus])
    before_step = property(lambda s: s.trace.state(s.beat.step - 1).weights)

    def passed(self):
        """The weights from the step at which the beat begins to its last."""
        return [self.trace.state(step).weights for step in range(self.beat.start.place.step, self.beat.step + 1)]

    def nudged(self):
        """The weights after each of those steps' updates, and before any flip."""
        return [self.trace.moment(step + 1).weights for step in range(self.beat.start.place.step, self.beat.step)]

    def made_up(self):
        return any(one.key == "sign_flip.made_up" for beat in self.film.timeline.beats for one in beat.said)

    def is_nearest(self):
        sums = [abs(self.total(self.end.weights, index)) for index in range(len(self.data.points))]
        return not self.q() and float(abs(self.sum)) == pytest.approx(float(min(sums)))

    def moves_only(self, index):
        states = [self.beat.state(share * self.beat.moving).weights for share in (0.3, 0.4)]
        return [one != other for one, other in zip(*states, strict=True)] == [place == index for place in range(3)]

    def new_sum(self):
        point = next(part.point for part in self.end.parts if hasattr(part, "point"))
        return exact.total(self.trace.result.weights, point)

    def solved(self):
        return [one.result.weights for one in self.facts.series[0] if not one.result.q]

    def votes(self):
        stranger = next(part for part in self.end.parts if part.tag == "disputed")
        view, (u, v) = self.facts.view, self.end.camera.spot_under(stranger.box.centre)
        point = [Fraction(axis.centre) + Fraction(axis.half) * Fraction(at) for axis, at in ((view.x, u), (view.y, v))]
        sums = [exact.total(weights, point) for weights in self.solved()]
        return sum(total > 1e-9 for total in sums), sum(total < -1e-9 for total in sums)

    def votes_shown(self):
        picture = self.film.picture(self.beat)
        return tuple(int(with_role(picture, f"votes {label}")[0].text.split()[0]) for label in (1, -1))

    def crosses_throughout(self):
        shares = np.linspace(0.3, 1, 15)
        return all(
            with_role(self.film.picture(self.beat, self.beat.state(s * self.beat.moving)), "mark") for s in shares
        )

    def has_point_on_line(self):
        return any(exact.total(self.end.weights, self.trace.as_input(point)) == 0 for point in self.data.points)

    def has_twins(self):
        return len(set(zip(self.data.points, self.data.labels, strict=True))) > len(set(self.data.points))


def is_vertical(weights):
    return weights[0] and not weights[1]


def negated(weights):
    return tuple(-weight for weight in weights)


def solves_to(s):
    (text,) = (shape.text for shape in s.film.picture(s.beat) if re.match(r"\S+ [=≈] ", shape.text))
    if s.trace.scaling:
        place, rounding = value_of(text.split(" ", 2)[2])
        return abs(place + Fraction(s.end.weights[2]) / Fraction(s.end.weights[0])) <= rounding
    text = text.replace(s.facts.words.symbols.x, "x")
    return exact.is_equation_of(text, s.end.weights, s.facts.view)


CLAIMS = {
    "data.kinds": lambda s: (s.says.second, s.says.first) == s.facts.classes,
    "data.finds": lambda s: s.end.weights in (s.facts.result, negated(s.facts.result)) and not s.q(s.facts.result),
    "data.hunts": lambda s: s.q(s.facts.result) or not s.facts.shows(s.facts.result),
    "neuron.zero": lambda s: s.says.name == s.facts.classes[{"negative": 0, "positive": 1}[s.trace.zero]],
    "neuron.zero_wrong": lambda s: s.trace.zero == "mistake",
    "neuron.bias": lambda s: s.trace.has_bias,
    "neuron.lamp": lambda s: (s.says.below, s.says.above) == s.facts.classes,
    "neuron.right": lambda s: not s.wrong,
    "line.dial_0": lambda s: s.moves_only(0) and s.says.name == s.facts.bare_features[0],
    "line.dial_1": lambda s: s.moves_only(1) and s.says.name == s.facts.bare_features[1],
    "line.dial_2": lambda s: s.moves_only(2),
    "line.ask_on_line": lambda s: s.trace.zero not in ("positive", "negative") and s.has_point_on_line(),
    "line.ask_zero_plus": lambda s: s.trace.zero == "positive" and s.has_point_on_line(),
    "line.ask_zero_minus": lambda s: s.trace.zero == "negative" and s.has_point_on_line(),
    "line.count": lambda s: s.says.q == s.q(),
    "fix.random": lambda s: s.settings and not s.settings.start,
    "fix.given": lambda s: s.end.weights == s.trace.state(0).weights,
    "fix.zeros": lambda s: not any(s.end.weights),
    "fix.mistake": lambda s: s.wrong and s.sum,
    "fix.tie": lambda s: abs(s.sum) < 1e-9,
    "data.numbers_xor": lambda s: {value for point in s.data.points for value in point} == {-1, 1},
    "data.kinds_xor": lambda s: all(
        (x != y) == (label > 0) for (x, y), label in zip(s.data.points, s.data.labels, strict=True)
    ),
    "landing.swings": lambda s: len(turns := [key for key, _ in groupby(s.passed())]) > len(set(turns)),
    "landing.counted": lambda s: (
        s.says.steps == len(s.passed()) - 1
        and s.says.n == sum(s.beat.start.place.step < step <= s.beat.step for step in s.trace.updates)
    ),
    "fix.flips_first": lambda s: (s.says.before, s.says.q) == (s.q(negated(s.end.weights)), s.q()),
    "fix.on_line": lambda s: abs(s.sum) < 1e-9 and not s.trace.verdict(s.beat.step).right,
    "fix.terms_below": lambda s: s.sum < 0,
    "fix.terms_above": lambda s: s.sum > 0,
    "fix.terms_zero": lambda s: abs(s.sum) < 1e-9,
    "fix.ask_up": lambda s: s.label > 0,
    "fix.ask_down": lambda s: s.label < 0,
    "fix.trials": lambda s: s.moment.weights in s.trials and len({s.total(one, s.end.focus) for one in s.trials}) > 1,
    "fix.chance": lambda s: s.settings.rule == "article",
    "fix.all": lambda s: s.settings.rule == "rosenblatt",
    "fix.loop": lambda s: not s.settings,
    "fix.crosses": lambda s: s.margins()[0] < 0 < s.margins()[1],
    "fix.mended": lambda s: not s.wrong,
    "fix.nearer": lambda s: s.wrong and s.margins()[0] < s.margins()[1],
    "fix.same": lambda s: s.margins()[0] == s.margins()[1],
    "fix.backward": lambda s: s.margins()[0] > s.margins()[1],
    "fix.trials_alike": lambda s: len({round(float(s.total(one, s.end.focus)), 9) for one in s.trials}) == 1,
    "landing.restless": lambda s: not exact.separable(s.data),
    "sign_flip.trade": lambda s: (
        (s.says.before, s.says.q) == (s.n - s.q(), s.q()) == (s.q(negated(s.end.weights)), s.q())
    ),
    "sign_flip.negate": lambda s: (
        s.end.weights == negated(s.beat.start.weights) and (s.made_up() or s.end.weights == s.moment.flip.weights)
    ),
    "sign_flip.outcome": lambda s: (s.says.before, s.says.q) == (s.q(negated(s.end.weights)), s.q()),
    "sign_flip.when_better": lambda s: s.settings.flip == "better",
    "vertical.ask": lambda s: s.end.weights[1] and is_vertical(s.moment.weights) and s.wrong,
    "vertical.race": lambda s: is_vertical(s.end.weights),
    "classify.rescale": lambda s: s.trace.scaling,
    "vertical.sheet": lambda s: is_vertical(s.end.weights),
    "landing.descends": lambda s: s.trace.is_gradient and s.trace.ending != "diverged",
    "landing.loop": lambda s: not s.settings or s.trace.is_gradient,
    "landing.last": lambda s: not s.q() and not s.moment.flip,
    "landing.last_flip": lambda s: not s.q() and s.moment.flip,
    "landing.solved": lambda s: s.says.steps == len(s.trace.steps) and not s.q(),
    "landing.ends_right": lambda s: not s.q(),
    "landing.just": lambda s: s.is_nearest() and s.sum,
    "landing.clear": lambda s: s.is_nearest() and s.sum,
    "landing.touches": lambda s: s.is_nearest() and abs(s.sum) < 1e-9,
    "classify.above": lambda s: s.new_sum() > 0 and s.names(1),
    "classify.below": lambda s: s.new_sum() < 0 and s.names(-1),
    "classify.on_line": lambda s: not s.new_sum(),
    "many_lines.fan": lambda s: s.says.runs == len(s.solved()) == len(s.facts.series[0]),
    "many_lines.fan_partly": lambda s: s.says.good == len(s.solved()) < s.says.runs == len(s.facts.series[0]),
    "many_lines.vote": lambda s: s.votes() == s.votes_shown(),
    "summary.three": lambda s: s.trace.has_bias and s.end.weights == s.facts.result,
    "summary.two": lambda s: not s.trace.has_bias and s.end.weights == s.facts.result,
    "summary.overlap": lambda s: not exact.separable(s.data) and not s.has_twins(),
    "summary.twins": lambda s: s.has_twins(),
    "summary.these_four": lambda s: len(s.data.points) == 4 and not exact.separable(s.data),
    "summary.fails": lambda s: s.crosses_throughout(),
    "fix.picks": lambda s: not s.wrong,
    "fix.try_up": lambda s: s.turns[0] == s.says.rate and s.inputs[0] > 0,
    "fix.try_down": lambda s: s.turns[0] == -s.says.rate and s.inputs[0] > 0,
    "fix.against_up": lambda s: s.turns[0] == s.says.rate and s.inputs[0] < 0,
    "fix.against_down": lambda s: s.turns[0] == -s.says.rate and s.inputs[0] < 0,
    "fix.no_input": lambda s: not s.inputs[0],
    "fix.trials_negative": lambda s: s.inputs[1] < 0 and s.turns[0] == -s.turns[1],
    "fix.rule": lambda s: s.settings.rule == "article",
    "fix.rule_all": lambda s: s.settings.rule == "rosenblatt",
    "vertical.solve": solves_to,
    "summary.one_corner": lambda s: len(with_role(s.film.picture(s.beat), "mark")) == 1,
    "neuron.wrong": lambda s: s.wrong and s.names(s.label),
    "line.stems": lambda s: len(s.data.points) <= 40,
    "fix.stays_dark": lambda s: s.wrong and s.label > 0,
    "fix.lights": lambda s: s.wrong and s.label < 0,
    "fix.reaches": lambda s: s.margins()[0] < 0 == s.margins()[1] and not s.wrong and s.names(s.label),
    "sign_flip.trouble": lambda s: s.says.q == s.q(),
    "sign_flip.puzzle": lambda s: s.q(negated(s.end.weights)) < s.q(),
    "vertical.race_made_up": lambda s: is_vertical(s.end.weights),
    "landing.overshoots": lambda s: any(
        not s.q(tuple(old + (new - old) * share / 50 for old, new in zip(*way, strict=True)))
        for way in zip(s.passed(), s.nudged(), strict=False)
        for share in range(1, 50)
    ),
    "neuron.centre": lambda s: s.trace.scaling and s.settings and s.trace.has_bias,
    "neuron.centre_given": lambda s: s.trace.scaling,
    "line.back": lambda s: s.end.weights == s.facts.specimen,
    "fix.push_up": lambda s: s.label > 0,
    "fix.push_down": lambda s: s.label < 0,
    "fix.enough": lambda s: s.margins()[0] < 0 < s.margins()[1],
    "landing.best": lambda s: (
        0 < s.says.q == s.q() == min((one.flip or one).q for one in (s.trace.start, *s.trace.steps))
    ),
    "neuron.rescale": lambda s: s.trace.scaling and s.settings,
    "neuron.rescale_given": lambda s: s.trace.scaling,
    "summary.both": lambda s: s.names(1) and not with_role(s.film.picture(s.beat), "mark"),
    "summary.solved": lambda s: not with_role(s.film.picture(s.beat), "mark"),
    "fix.then_right": lambda s: len(set(s.passed())) == 2 and len(set(s.passed()[-3:])) == 1,
    "landing.would_work": lambda s: not s.q(next(part.weights for part in s.end.parts if hasattr(part, "weights"))),
    "landing.last_other": lambda s: not s.q() and s.moment.weight != s.trace.moment(s.trace.updates[-2]).weight,
    "fix.just_enough": lambda s: s.margins()[0] < 0 and abs(s.sum) < 1e-9 and not s.wrong and s.names(s.label),
    "sign_flip.when_worse": lambda s: s.settings.flip == "worse",
    "summary.solved_xor": lambda s: not with_role(s.film.picture(s.beat), "mark"),
    "landing.by_a_hair": lambda s: s.q(s.before_step) == 1 and not s.q(),
    "neuron.swamp": lambda s: (
        s.says.small == s.facts.bare_features[s.facts.view.y.half < s.facts.view.x.half]
        and not 1 / 4 < s.facts.view.x.half / s.facts.view.y.half < 4
    ),
    "neuron.centre_only": lambda s: s.trace.scaling and s.settings and s.trace.has_bias,
    "vertical.own": lambda s: s.trace.has_bias,
    "vertical.own_two": lambda s: not s.trace.has_bias,
    "fix.hurts": lambda s: s.q() > s.q(s.before_step),
    "fix.undoes": lambda s: s.wrong and not s.is_wrong(s.real(s.before_step), s.end.focus),
    "fix.too_high": lambda s: s.wrong and s.label < 0,
    "fix.too_low": lambda s: s.wrong and s.label > 0,
    "summary.two_lines": lambda s: s.names(1) and not with_role(s.film.picture(s.beat), "mark"),
}
# Questions, and sentences that hold for every run.
NO_CLAIM = {
    *("classify.add", "classify.others", "classify.stranger", "classify.sum"),
    *("data.hunts_xor", "data.numbers", "data.point", "fix.again"),
    *("fix.skips", "fix.watch", "landing.faster", "landing.onward"),
    *("line.ask", "line.floor", "line.sheet", "line.some_stems"),
    *("neuron.add", "neuron.dials", "neuron.meet", "neuron.stretch"),
    *("sign_flip.back", "sign_flip.made_up", "summary.between", "summary.by_hand"),
    *("summary.crosswise", "summary.next", "summary.other", "summary.second"),
    *("summary.why", "vertical.school"),
}
KEYS = {
    f"{section}.{name}".removesuffix("_insects") for section in LESSON.keys() - {"label"} for name in LESSON[section]
}


def checked(trace, scene="explainer", **options):
    """The keys of the film's own sentences, each of which has been found true."""
    film, keys = film_of(trace, scene=scene, **({"runs": 4} if scene == "explainer" else {}), **options), set()
    for beat in film.timeline.beats:
        for phrase in beat.said:
            if (key := phrase.key.removesuffix("_insects")) in CLAIMS:
                assert CLAIMS[key](Told(film, beat, phrase)), f"{beat.name}: {phrase.text}"
            keys.add(key)
    return keys


def test_every_sentence_has_a_check():
    assert CLAIMS.keys() ^ NO_CLAIM == KEYS


@pytest.mark.parametrize("name", CASES)
def test_the_special_cases_are_told_truly(name):
    assert checked(CASES[name]()) and checked(CASES[name](), "sign-flip") and checked(CASES[name](), "vertical")


@pytest.mark.parametrize(("rule", "flip"), list(product(["article", "rosenblatt"], ["worse", "never", "better"])))
@pytest.mark.parametrize(
    ("data", "scale"), [("insects", "none"), ("and", "none"), ("xor", "none"), ("vertical", "standard")]
)
def test_many_runs_are_told_truly(data, scale, rule, flip):
    for seed in range(6):
        # Small weights and a large rate reach zeros, ties and parallel lines often.
        options = {"start": [seed % 3 - 1, seed % 4 - 1, seed % 5 - 2], "learning_rate": 1} if seed % 2 else {}
        zero = ("positive", "negative", "mistake")[seed % 3]
        assert checked(train(data, seed=seed, rule=rule, flip=flip, scale=scale, zero=zero, max_steps=30, **options))


@pytest.mark.parametrize(
    "options", [{"rule": "logistic"}, {"rule": "adaline"}, {"rule": "adaline", "learning_rate": 9}, {"no_bias": True}]
)
def test_other_rules_are_told_truly(options):
    assert checked(train("blobs", max_steps=40, **options))


def test_a_sign_error_is_pointed_out():
    points, labels, weights = [(1, 4), (2, 6), (5, 1), (6, 2)], [-1, -1, 1, 1], np.array([-1.0, 0.5, 1])
    recorder = Recorder(points, labels, weights=weights[:2], bias=weights[2])
    for index, (point, label) in enumerate(zip(points, labels, strict=True)):
        weights = weights - 0.05 * label * np.array([*point, 1])
        recorder.step(weights[:2], weights[2], point=index)
    assert "fix.backward" in checked(recorder.trace())


def test_a_point_of_both_classes_is_not_blamed_on_the_neuron():
    keys = checked(train([(1, 1), (1, 1), (3, 2), (0, 4)], [0, 1, 1, 0], max_steps=20), "summary")
    assert "summary.twins" in keys and "summary.overlap" not in keys


def test_a_new_point_on_the_line_is_said_to_be():
    assert {"classify.rescale", "classify.above"} <= checked(train(scale="standard"), "classify", new=[(40, 35)])
    assert "classify.on_line" in checked(train(), "classify", new=[(12, 12), (30, 30)])


def test_a_run_with_no_flip_of_its_own_gets_a_made_up_one_unless_its_rule_never_flips():
    assert "sign_flip.made_up" in checked(train("blobs", seed=3, flip="better"))
    assert not [key for key in checked(train(flip="never")) if key.startswith("sign_flip")]


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("name", ["default", "xor", "scaled"])
def test_it_lasts_about_three_minutes_asks_often_and_shows_few_numbers(name, lang):
    film = film_of(CASES[name](), scene="explainer", lang=lang, runs=12)
    sentences = Counter(one for beat in film.timeline.beats for one in re.findall(r"[^.?]+[.?]", beat.caption))
    assert 160 <= film.timeline.seconds <= 215
    assert sum(sentence.endswith("?") for sentence in sentences) >= 5 and max(sentences.values()) < 3
    assert max(len(numbers_in(picture)) for _, _, picture in moments(film, (0.25, 0.5, 0.75, 1))) <= 12


def changes(film):
    """For each tenth of a second, its beat and whether the picture changed in it."""
    surface, previous = cairo.ImageSurface(cairo.FORMAT_RGB24, 480, 270), 0
    context = on_page(surface, film.stage.layout.page, 480)
    for beat in film.timeline.beats:
        for picture, count in film.frames(beat, 10):
            context.set_source_rgb(*rgb(film.stage.theme.background))
            context.paint()
            paint(context, picture)
            grey = np.asarray(
                Image.frombuffer("RGB", (480, 270), surface.get_data(), "raw", "BGRX").convert("L"), np.int16
            )
            yield from [(beat, np.count_nonzero(np.abs(grey - previous) > 10) > 12), *[(beat, False)] * (count - 1)]
            previous = grey


@pytest.mark.parametrize("scene", ["explainer", "lecture"])
def test_it_seldom_stands_still_and_never_for_long(scene):
    tenths = list(changes(film_of(scene=scene, captions=False)))
    assert np.mean([moved for _, moved in tenths]) >= 0.65
    for moved, stretch in groupby(tenths, lambda tenth: tenth[1]):
        beats = [beat for beat, _ in stretch]
        assert moved or len(beats) <= (60 if any("?" in beat.caption for beat in beats) else 35), beats[0].name


def test_a_minute_drops_chapters_keeps_its_captions_and_gives_the_training_a_third():
    whole, short = (film_of(scene="explainer", runs=4, **options).timeline for options in ({}, {"duration": 60}))
    assert short.seconds == pytest.approx(60) and all(beat.caption for beat in short.beats)
    assert sum(beat.seconds for beat in short.beats if beat.chapter == "training") >= 20
    assert {beat.chapter for beat in whole.beats} - {beat.chapter for beat in short.beats} >= {"many-lines", "vertical"}


def test_with_narration_a_motion_lasts_as_long_as_its_sentence():
    for beat in film_of(scene="explainer", runs=4).timeline.beats:
        spoken = beat.saying_for(9)
        assert spoken.moving > 8.5 and spoken.seconds >= 9 + beat.think


@pytest.mark.parametrize("layout", ["square", "tall", "plane"])
def test_every_layout_tells_the_wide_ones_beats(layout):
    for height in (3, 6, 9, 14, 30):
        trace = train([(0, 0), (1, height), (0.5, 1)], [0, 1, 0], scale="standard", max_steps=0)
        wide, other = (film_of(trace, scene="neuron", layout=name).timeline.beats for name in ("wide", layout))
        assert [beat.caption for beat in wide] == [beat.caption for beat in other]
