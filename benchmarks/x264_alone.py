"""x264 with nothing to draw: it encodes frames that were finished beforehand, with our settings and all cores.

python x264_alone.py prepare TRACE FRAMES      keep the film's frames, as the blocks that change
python x264_alone.py encode FRAMES OUT.mp4
"""

import pickle
import sys
from pathlib import Path

import av
import numpy as np

SIZE, FPS = (1920, 1080), 60


def prepare(trace: str, store: str) -> None:
    import perceptron
    from perceptron.drawing.options import Choices
    from perceptron.drawing.order import Order
    from perceptron.export.shoot import shoot
    from perceptron.export.video import H264, STRETCH_SECONDS
    from perceptron.export.yuv import Converter
    from perceptron.story.plan import Pace

    order, converter, frames = Order([perceptron.load(trace)], Choices()), Converter(SIZE), []
    film = order.film(order.story(Pace()), SIZE)
    shoot(film, SIZE, FPS, lambda frame: frames.append((converter.update(frame), frame.count)))
    options = H264.options(0)
    options["x264-params"] += f":keyint={STRETCH_SECONDS * FPS}"
    Path(store).write_bytes(pickle.dumps((options, frames)))


def encode(store: str, output: str) -> None:
    options, frames = pickle.loads(Path(store).read_bytes())
    planes, number = np.zeros((SIZE[1] * 3 // 2, SIZE[0]), np.uint8), 0
    picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
    with av.open(output, "w") as file:
        stream = file.add_stream("libx264", FPS, options)
        stream.width, stream.height, stream.thread_type = *SIZE, "FRAME"
        for patch, count in frames:
            if patch:
                patch.apply(planes)
            for picture.pts in range(number, number + count):
                file.mux(stream.encode(picture))
            number += count
        file.mux(stream.encode(None))


if __name__ == "__main__":
    {"prepare": prepare, "encode": encode}[sys.argv[1]](*sys.argv[2:])
