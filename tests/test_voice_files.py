"""Downloading a voice, from a hub that runs in the test."""

import errno
import os
import subprocess
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import pytest

from perceptron import InputError
from perceptron.export.voice_files import voice_files


class BusyHub(BaseHTTPRequestHandler):
    """Its main branch gains a commit whenever it is asked for. A file's content is its commit and its name."""

    def do_HEAD(self):
        if "nobody" in self.path or "/resolve/" not in self.path:
            self.send_error(404)
            return
        revision, *_, name = self.path.split("/resolve/")[1].split("/")
        if revision == "main":
            self.server.commits += self.command == "HEAD"
            revision = f"{self.server.commits:040}"
        content = f"{int(revision)} {name}".encode()
        self.send_response(200)
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", sha1(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_GET = do_HEAD


@pytest.fixture
def fetch(tmp_path):
    # The client reads its settings on import, so it needs a process of its own.
    def run(*voices, offline="0"):
        code = (
            "from perceptron.export.voice_files import voice_files\n"
            f"for voice in {voices}: print(*(file.read_text() for file in voice_files(voice)))"
        )
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": offline,
            "no_proxy": "127.0.0.1",
        }
        return subprocess.run([sys.executable, "-c", code], env=os.environ | settings, capture_output=True, text=True)

    with HTTPServer(("127.0.0.1", 0), BusyHub) as hub:
        hub.commits = 0
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        yield run
        hub.shutdown()


def test_a_voice_works_offline_after_another_came_from_a_newer_commit(fetch):
    voices = "en_US-ann-low", "en_US-bob-low"
    expected = "1 en_US-ann-low.onnx 1 en_US-ann-low.onnx.json\n2 en_US-bob-low.onnx 2 en_US-bob-low.onnx.json\n"
    assert fetch(*voices).stdout == expected
    assert fetch(*voices, offline="1").stdout == expected


@pytest.mark.parametrize(("offline", "message"), [("0", "there is no such voice"), ("1", "the server is out of reach")])
def test_a_failed_download_is_explained(fetch, offline, message):
    refusal = fetch("en_US-nobody-low", offline=offline).stderr
    assert f"InputError: Cannot download the voice en_US-nobody-low: {message}" in refusal


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "Plus de place"), RuntimeError("IO Error: No space left on device (os error 28)")]
)
def test_a_full_disk_is_not_blamed_on_the_network(monkeypatch, error):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", Mock(side_effect=error))
    with pytest.raises(InputError, match="the disk is full"):
        voice_files("en_US-nobody-low")
