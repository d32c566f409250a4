"""The set-up script, on made-up systems whose package managers only record what they are asked."""

import shutil
import subprocess
from pathlib import Path

import pytest
from programs import NAMES

SCRIPT = Path(__file__).parent.parent / "scripts" / "setup.sh"
APT = "apt-get install -y -qq --no-install-recommends"

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")


@pytest.fixture
def setup(tmp_path):
    def fake(path, body):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def run(part, *programs, system="debian", user=0):
        tools = tmp_path / "bin"
        fake(tools / "id", f"echo {user}")
        for name in ("dirname", "env", "grep"):
            (tools / name).symlink_to(shutil.which(name))
        for name in programs:
            fake(tools / name.lstrip("/"), f'echo "{name} $*"')
        (tools / "os-release").write_text(f"ID={system}\n")
        script = SCRIPT.read_text().replace("/Applications", f"{tools}/Applications").replace("/etc/", f"{tools}/")
        (tools / "setup.sh").write_text(script)
        command = [shutil.which("sh"), tools / "setup.sh", part]
        return subprocess.run(command, env={"PATH": str(tools)}, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("part", "manager", "command"),
    [
        ("browser", "apt-get", f"{APT} chromium firefox-esr ffmpeg"),
        ("browser", "dnf", "dnf install -y chromium firefox ffmpeg-free"),
        ("browser", "brew", "brew install --cask google-chrome --cask firefox"),
        ("office", "apt-get", f"{APT} libreoffice-impress"),
        ("office", "dnf", "dnf install -y libreoffice-impress"),
        ("office", "brew", "brew install --cask libreoffice"),
        ("ffmpeg", "apt-get", f"{APT} ffmpeg"),
        ("ffmpeg", "dnf", "dnf install -y ffmpeg-free"),
        ("ffmpeg", "brew", "brew install ffmpeg"),
    ],
)
def test_each_system_gets_its_own_packages(setup, part, manager, command):
    ran = setup(part, manager)
    assert (ran.returncode, ran.stdout.splitlines()[-1]) == (0, command)


def test_ubuntu_has_no_firefox_esr(setup):
    assert setup("browser", "apt-get", "chromium", "ffmpeg", system="ubuntu").stdout.endswith(f"{APT} firefox\n")


@pytest.mark.parametrize(("chrome", "firefox"), list(zip(NAMES["Chrome"], NAMES["Firefox"] * 2, strict=True)))
def test_any_browser_that_the_tests_can_use_is_enough(setup, chrome, firefox):
    ran = setup("browser", "brew", chrome, firefox)
    assert (ran.returncode, ran.stdout) == (0, "")


@pytest.mark.parametrize(
    ("present", "installs"), [("soffice", True), ("loimpress", False), (NAMES["LibreOffice"][-1], False)]
)
def test_libreoffice_must_have_impress(setup, present, installs):
    assert ("install" in setup("office", "dnf", present).stdout) == installs


def test_an_ffmpeg_without_x264_is_pointed_out(setup):
    assert "lacks libx264" in setup("ffmpeg", "dnf", "ffmpeg").stderr


def test_a_user_installs_through_sudo(setup):
    assert setup("office", "dnf", "sudo", user=1000).stdout == "sudo dnf install -y libreoffice-impress\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["office"], "install that yourself"), (["office", "dnf"], "needs root"), (["ofice"], "no part named ofice")],
)
def test_what_cannot_be_done_is_explained(setup, arguments, message):
    ran = setup(*arguments, user=1000)
    assert ran.returncode == 1
    assert message in ran.stderr
