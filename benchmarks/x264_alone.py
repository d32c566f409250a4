"""x264 with nothing to draw: it encodes frames that were finished beforehand, with our settings and all cores.

python x264_alone.py prepare TRACE FRAMES WIDTH HEIGHT FPS     keep the film's frames, as the bytes that change
python x264_alone.py encode FRAMES OUT.mp4
"""

import pickle
import sys
from pathlib import Path

import av
import numpy as np

KEYFRAME_SECONDS = 2


def prepare(trace: str, store: str, width: str, height: str, rate: str) -> None:
    import perceptron
    from perceptron.export.codecs import H264
    from perceptron.export.painter import Painter
    from perceptron.export.planes import Yuv
    from perceptron.export.targets import Target
    from perceptron.film.options import choose
    from perceptron.film.plan import Pace
    from perceptron.film.request import RenderRequest

    size, fps = (int(width), int(height)), int(rate)
    film = RenderRequest([perceptron.load(trace)], choose({})).film(size, Pace())
    pictures = (one for beat in film.timeline.beats for one in film.frames(beat, fps))
    planes, frames = Yuv(size), []
    last = np.zeros(size[0] * size[1] * 3 // 8, np.uint32)
    for frame in Painter(film.stage, Target(size, fps)).frames(pictures):
        now = planes.convert(frame)().to_ndarray().ravel().view(np.uint32).copy()
        places = np.flatnonzero(now != last).astype(np.int32)
        frames.append((places, now[places], frame.times))
        last = now
    options = H264.options(Target(size, fps), False)
    options["x264-params"] += f":keyint={KEYFRAME_SECONDS * fps}"
    Path(store).write_bytes(pickle.dumps((size, fps, options, frames)))


def encode(store: str, output: str) -> None:
    size, fps, options, frames = pickle.loads(Path(store).read_bytes())
    planes, number = np.zeros((size[1] * 3 // 2, size[0]), np.uint8), 0
    picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
    with av.open(output, "w") as file:
        stream = file.add_stream("libx264", fps, options)
        stream.width, stream.height, stream.thread_type = *size, "FRAME"
        for places, values, count in frames:
            planes.ravel().view(np.uint32)[places] = values
            for picture.pts in range(number, number + count):
                file.mux(stream.encode(picture))
            number += count
        file.mux(stream.encode(None))


if __name__ == "__main__":
    {"prepare": prepare, "encode": encode}[sys.argv[1]](*sys.argv[2:])
