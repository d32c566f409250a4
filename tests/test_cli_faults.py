"""The command as a real process, when its surroundings fail or tell it to stop."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from command import TABLE, finish, names_in, run, start

import perceptron
from perceptron.cli import actions

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

# Holds the command in the middle of writing its draft.
STALL = """
import pathlib, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def stall(path, content):
    path.write_text("half")
    print("writing", file=sys.stderr, flush=True)
    time.sleep(100)
pathlib.Path.write_bytes = stall
"""
EARLIER = (Path(__file__).parent / "fixtures/format-1-recorded.json").read_text()


def test_it_runs_as_a_module():
    done = subprocess.run([sys.executable, "-m", "perceptron", "--nothing"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "--nothing" in done.stderr


def test_a_table_on_standard_input(tmp_path):
    status, out, _ = finish(start(tmp_path, "train -", stdin=subprocess.PIPE), TABLE)
    assert status == 0
    assert "bee (-1), moth (+1)" in out


@posix_only
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_stopped_command_leaves_the_earlier_file_and_no_draft(tmp_path, stop, status):
    (tmp_path / "run.json").write_text(EARLIER)
    process = start(tmp_path, "train -o run.json", first=STALL)
    assert process.stderr.readline() == "writing\n"
    assert len(names_in(tmp_path)) == 2
    process.send_signal(stop)
    ran = finish(process)
    assert (ran.status, ran.err, names_in(tmp_path)) == (status, "Stopped.\n", ["run.json"])
    assert (tmp_path / "run.json").read_text() == EARLIER


@posix_only
def test_a_full_disk_is_one_line_and_leaves_the_earlier_file(tmp_path):
    (tmp_path / "run.json").write_text(EARLIER)
    full = "import resource; sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    ran = finish(start(tmp_path, "train -o run.json", first=full))
    assert (ran.status, ran.err, names_in(tmp_path)) == (1, "Error: File too large.\n", ["run.json"])
    assert (tmp_path / "run.json").read_text() == EARLIER


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_results_that_cannot_be_printed_are_a_failure(tmp_path):
    with Path("/dev/full").open("w") as full:
        ran = finish(start(tmp_path, "--version", stdout=full))
    assert (ran.status, ran.err) == (1, "Error: No space left on device.\n")


@pytest.mark.parametrize(("line", "written"), [("--help", []), ("show xor.json", []), ("train -o b.json", ["b.json"])])
def test_a_closed_pipe_is_quiet_and_the_work_is_still_done(tmp_path, line, written):
    perceptron.train("xor").save(tmp_path / "xor.json")
    reader, writer = os.pipe()
    os.close(reader)
    process = start(tmp_path, line, stdout=writer)
    os.close(writer)
    ran = finish(process)
    assert (ran.status, ran.err, names_in(tmp_path)) == (0, "", [*written, "xor.json"])


def test_a_console_without_cyrillic(tmp_path):
    (tmp_path / "жуки.csv").write_text(TABLE.replace("bee", "жук"), "utf-8")
    status, out, err = finish(start(tmp_path, "train жуки.csv", env={"PYTHONIOENCODING": "ascii"}))
    assert status == 0
    assert r"moth (-1), \u0436\u0443\u043a (+1)" in out
    assert '"moth" is -1' in err


@pytest.mark.parametrize(("error", "message"), [(RuntimeError("two\nlines"), "two lines"), (MemoryError(), "memory")])
def test_any_other_failure_is_one_line_unless_debugging(tmp_path, monkeypatch, error, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(actions, "first_run", fail)
    monkeypatch.delenv("PERCEPTRON_DEBUG", raising=False)
    status, _, err = run(tmp_path, "train")
    assert (status, err.count("\n")) == (1, 1)
    assert message in err
    monkeypatch.setenv("PERCEPTRON_DEBUG", "1")
    with pytest.raises(type(error)):
        run(tmp_path, "train")
