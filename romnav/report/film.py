"""Captions and video files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import imageio.v2 as imageio
import numpy as np
from PIL import Image, ImageDraw

from romnav.core.files import atomic


def captioned(colour: np.ndarray, text: str) -> Image.Image:
    """`colour` runs from 0 to 1."""
    image = Image.fromarray((colour.clip(0, 1) * 255).astype(np.uint8))
    ImageDraw.Draw(image).text((10, 8), text, "black", font_size=image.height / 24, stroke_width=2, stroke_fill="white")
    return image


@contextmanager
def filming(path: Path, frame_period: float) -> Iterator[Any]:
    options: dict[str, Any] = {"fps": 1 / frame_period, "macro_block_size": 2, "output_params": ["-preset", "veryfast"]}
    with atomic(path) as temporary, imageio.get_writer(temporary, **options) as video:
        yield video
