"""Frames to an MP4 or GIF file, coded so that what does not change does not flicker."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from unilight.files import atomic
from unilight.formats import check_writable

ENDINGS = (".mp4", ".gif")
MAX_GIF_PIXELS = 400_000_000  # in all its frames, which are held in memory
PALETTE_FRAMES = 8
BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
BT_709, SRGB_CURVE = 1, 13  # ITU-T H.273's codes


def _write_mp4(path: Path, frames: Iterator[Image.Image], size: tuple[int, int], fps: int) -> None:
    import av

    with av.open(str(path), "w", options={"movflags": "faststart"}) as file:
        # One quality for all frames, and no keyframes after the first, which would show as a pulse.
        settings = {"qp": "12", "bf": "0", "g": "1000", "preset": "veryfast"}
        stream = file.add_stream("libx264", fps, settings)
        codec = stream.codec_context
        codec.width, codec.height = (side + side % 2 for side in size)  # as H.264 needs
        codec.colorspace, codec.color_primaries, codec.color_trc = BT_709, BT_709, SRGB_CURVE
        for frame in frames:
            even = np.pad(np.asarray(frame), ((0, size[1] % 2), (0, size[0] % 2), (0, 0)), "edge")
            picture = av.VideoFrame.from_ndarray(even, "rgb24")
            file.mux(stream.encode(picture.reformat(format="yuv420p", dst_colorspace="ITU709")))
        file.mux(stream.encode())


def _write_gif(
    path: Path, frames: Iterator[Image.Image], some: list[Image.Image], fps: int
) -> None:
    """One palette and a fixed dither, since either would crawl if each frame had its own."""
    sample = np.concatenate([np.asarray(frame)[::3, ::3] for frame in some])
    palette = Image.fromarray(sample).quantize(255)
    rows, columns = np.indices(some[0].size[::-1]) % len(BAYER)
    dither = (BAYER[rows, columns, None] - 7.5) * 0.6
    first, *rest = (
        Image.fromarray((np.asarray(frame) + dither).clip(0, 255).astype(np.uint8)).quantize(
            palette=palette, dither=Image.Dither.NONE
        )
        for frame in frames
    )
    duration = 10 * max(2, round(100 / fps))  # a GIF counts in hundredths of a second
    first.save(path, save_all=True, append_images=rest, duration=duration, loop=0)


def write_film(
    path: Path, frame_at: Callable[[int], Image.Image], count: int, fps: int, progress: bool
) -> None:
    check_writable(path, ENDINGS)
    with atomic(path) as draft:
        size = frame_at(0).size
        frames = map(frame_at, tqdm(range(count), unit="frame", disable=None if progress else True))
        if draft.suffix == ".mp4":
            return _write_mp4(draft, frames, size, fps)
        if count * size[0] * size[1] > MAX_GIF_PIXELS:
            raise ValueError(
                f"a GIF takes {MAX_GIF_PIXELS:,} pixels in all: make it smaller, or an MP4"
            )
        some = [frame_at(index) for index in range(0, count, -(-count // PALETTE_FRAMES))]
        return _write_gif(draft, frames, some, fps)
