"""The lecture's last shots, read back from their pictures."""

from functools import cache

import legibility
import numpy as np
import pytest
from films import SIZES, beat_named, drawn, film_of, with_role

from perceptron import train
from perceptron.film.film import Film
from perceptron.stage.parts.lifting import CurvedSides
from perceptron.stage.timeline import Timeline

LABELS = {"and": [-1, -1, -1, 1], "xor": [1, -1, 1, -1]}
POINTS = [(1, 0), (0, 0), (0, 1), (1, 1)]


@cache
def lecture(name, **options):
    return film_of(train(POINTS, LABELS[name], textbook=True), scene="lecture", **options)


def picture_of(name, shot, share=1):
    return drawn(lecture(name), beat_named(lecture(name), shot), share)


def as_inputs(picture, places):
    zero, one = (np.array(point.place[4:]) for point in with_role(picture, "crosswise -1"))
    return (places - zero) / (one - zero)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8, 1])
def test_all_three_needles_give_the_line_that_is_tried(share):
    picture = picture_of("and", "next.fail", share)
    ways = [np.subtract(*with_role(picture, f"dial {index}")[0].curves()[[-1, 0]]) for index in range(3)]
    weights = np.array([np.arctan2(x, -y) for x, y in ways])
    ends = as_inputs(picture, with_role(picture, "fence")[0].curves()[[0, -1]])
    assert ends @ weights[:2] + weights[2] == pytest.approx([0, 0], abs=1e-6)
    right = (np.array(POINTS) @ weights[:2] + weights[2] > 0) == (np.array(LABELS["xor"]) > 0)
    assert len(with_role(picture, "wrong")) == 4 - right.sum()


@pytest.mark.parametrize("name", LABELS)
def test_no_more_neurons_are_in_sight_than_are_spoken_of(name):
    counts = [len(with_role(picture_of(name, "next.two", k / 10), "activation")) for k in range(11)]
    assert counts == sorted(counts) and (counts[0], counts[-1]) == (1, 2)
    assert not with_role(picture_of(name, "next.two"), "body")


@pytest.mark.parametrize(("shot", "label"), [("next.dot", 1), ("next.triangle", -1)])
def test_a_point_sent_through_the_network_gets_its_own_class(shot, label):
    picture = picture_of("and", shot)
    x, y = as_inputs(picture, np.array(with_role(picture, "probed")[0].place[4:])).round()
    terms = [float(with_role(picture, f"probe {row}")[0].text.replace("−", "-").strip("= ")) for row in range(4)]
    assert terms[:2] == [np.sign(x + y - 0.5), np.sign(1.5 - x - y)] and sum(terms[:3]) == terms[3]
    assert np.sign(terms[3]) == label == LABELS["xor"][POINTS.index((x, y))] and with_role(picture, f"says {label}")


def test_the_lifted_cut_straightens_into_the_recap_s_line():
    film = lecture("xor")
    beat, facts = beat_named(film, "recap.name"), film.stage.facts
    curved = [part for at in np.linspace(0, beat.moving, 200) if (part := beat.state(at).find(CurvedSides))]
    flat = np.array(curved[-1].total)
    line = np.array([0, 0, 0, *facts.line(beat.end.weights)])
    assert curved[0].total.uv and flat / np.linalg.norm(flat) == pytest.approx(line / np.linalg.norm(line), abs=0.01)


@pytest.mark.parametrize("layout", SIZES)
def test_the_ending_of_a_lifted_run_is_legible(layout):
    film = lecture("xor", layout=layout, lang="ru")
    beats = [beat for beat in film.timeline.beats if beat.chapter in ("recap", "next")]
    assert not legibility.faults(Film(film.stage, Timeline.planned(beats)), shares=(1,))
