"""The formats that draw nothing: subtitles and scripts."""

from pathlib import Path

from perceptron.export import subtitles
from perceptron.export.output import Output
from perceptron.export.screen import Screen
from perceptron.film.script_writer import script_text


def write_srt(path: Path, output: Output) -> None:
    path.write_bytes(subtitles.srt(output.play(Screen()).timeline, float(output.target.fps)).encode())


def write_vtt(path: Path, output: Output) -> None:
    path.write_bytes(subtitles.vtt(output.play(Screen()).timeline, float(output.target.fps)).encode())


def write_script(path: Path, output: Output) -> None:
    path.write_bytes(script_text(output.film.timeline, output.film.stage).encode())
