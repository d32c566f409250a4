"""MP4, WebM and QuickTime files."""

from pathlib import Path

from perceptron.export.codecs import H264, QUICKTIME_ANIMATION, VP9, VP9_WITH_ALPHA
from perceptron.export.encoded import MOV, MP4, WEBM
from perceptron.export.output import Output
from perceptron.export.stretches import encode


def write_mp4(path: Path, output: Output) -> None:
    encode(output, H264).write(path, MP4)


def write_webm(path: Path, output: Output) -> None:
    encode(output, VP9_WITH_ALPHA if output.target.transparent else VP9).write(path, WEBM)


def write_mov(path: Path, output: Output) -> None:
    encode(output, QUICKTIME_ANIMATION if output.target.transparent else H264).write(path, MOV)
