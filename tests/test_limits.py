"""Past a limit the refusal comes before the work: the process has neither the memory nor the time for that."""

import subprocess
import sys

import pytest
from command import finish, names_in, run, start

import perceptron
from perceptron import limits
from perceptron.learning import training
from perceptron.trace import check, file, recorder

# Only Linux enforces a cap on memory. The one on processor time is far above what a refusal needs.
CAPS = """
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (450_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
"""
# Each thread of NumPy's linear algebra reserves memory that would count against the cap.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def refusal(folder, line, **streams):
    status, out, err = finish(start(folder, line, first=CAPS, env=ONE_THREAD, **streams))
    assert (status, out) == (2, ""), err
    assert not (folder / "output").exists()
    return err


def test_the_limits_leave_room_for_large_jobs_each_alone():
    assert limits.MAX_POINTS >= 100_000 and limits.MAX_SIDE >= 3840
    for points, steps, runs in [(limits.MAX_POINTS, 50_000, 1), (10, 1_000_000, 1), (10, 50_000, 1_000)]:
        assert limits.work(points, steps) * runs <= limits.MAX_WORK
        assert steps <= limits.MAX_STEPS and runs <= limits.MAX_RUNS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train xor --max-steps 1000001", "to 1,000,000"),
        ("train xor --runs 1001", "to 1,000,"),
        ("train xor --max-steps 1000000 --runs 51", "× 51 runs is past the limit"),
        ("render xor --max-steps 1000000 --runs 51 --scene many-lines", "× 51 runs is past the limit"),
        ("render --size 4097x2160", "to 4,096"),
        ("render --duration 3601", "to 3600"),
    ],
)
def test_an_option_past_its_limit(tmp_path, line, message):
    assert message in refusal(tmp_path, line)


@pytest.mark.parametrize(("command", "limit"), [("train", limits.MAX_TABLE_BYTES), ("show", limits.MAX_TRACE_BYTES)])
def test_a_file_past_its_limit_is_not_read(tmp_path, command, limit):
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(limit + 1)
    assert f"limit of {limit // 10**6} MB" in refusal(tmp_path, f"{command} huge")


def test_too_many_rows(tmp_path):
    (tmp_path / "long.csv").write_text("1,2,a\n3,4,b\n" * 3_000_000)
    assert "limit of 200,000 points" in refusal(tmp_path, "train long.csv")


def test_standard_input_that_never_ends(tmp_path):
    endless = [sys.executable, "-c", "while True: print('1,2,a\\n' * 100_000)"]
    with subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as source:
        assert "limit of 100 MB" in refusal(tmp_path, "train -", stdin=source.stdout)


def test_the_work_of_a_scaled_series_is_counted_before_its_first_run(tmp_path, monkeypatch):
    (tmp_path / "wide.csv").write_text("".join(f"{n},{n % 7},{int(n > 500)}\n" for n in range(1_001)))
    monkeypatch.setattr(training, "run", lambda *_: pytest.fail("it trained"))
    status, _, err = run(tmp_path, "train wide.csv --scale standard --runs 1000")
    assert (status, names_in(tmp_path)) == (2, ["wide.csv"])
    assert "1,001 points × 50,000 steps × 1,000 runs" in err


@pytest.mark.parametrize(("home", "limit"), [(check, "MAX_POINTS"), (check, "MAX_STEPS"), (limits, "MAX_WORK")])
def test_a_trace_past_a_limit_is_not_counted_again(tmp_path, monkeypatch, home, limit):
    perceptron.train().save(tmp_path / "run.json")
    monkeypatch.setattr(home, limit, 9)
    monkeypatch.setattr(check, "_check_state", lambda *_: pytest.fail("it counted"))
    with pytest.raises(perceptron.InputError, match="past the limit"):
        perceptron.load(tmp_path / "run.json")


def test_a_trace_that_could_not_be_loaded_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "MAX_TRACE_BYTES", 100)
    with pytest.raises(perceptron.InputError, match="would pass the limit"):
        perceptron.train().save(tmp_path / "run.json")
    assert names_in(tmp_path) == []


def test_a_recorder_stops_at_the_limit_and_keeps_what_it_has(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_STEPS", 1)
    recording = perceptron.Recorder([(1, 2), (3, 1)], [-1, 1], weights=(0, 0), bias=0)
    recording.step((1, 1), 0)
    with pytest.raises(perceptron.InputError, match="at most 1 steps"):
        recording.step((1, 2), 0)
    assert len(recording.trace().steps) == 1
