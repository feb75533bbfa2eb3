"""What a source of pose or depth is given and returns. Users plug in their own by name."""

import pkgutil
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from romnav.core.errors import RomnavError


class Frame(NamedTuple):
    """One moment of the head camera. Its axes are OpenCV's: x right, y down and z ahead."""

    time: float  # s since the start
    colour: np.ndarray  # [rows, columns, 3], RGB, uint8
    depth: np.ndarray  # [rows, columns], m along z; 0 is no return
    intrinsics: np.ndarray  # [3, 3]
    guess: np.ndarray  # [4, 4]: the motion since the last frame, by leg odometry
    right: np.ndarray | None  # the right eye's colour image; only with a depth source
    baseline: float  # m between the eyes


# A motion is this frame's camera pose in the last frame's, in metres. None says that tracking is lost.
PoseSource = Callable[[Frame], np.ndarray | None]
DepthSource = Callable[[Frame], np.ndarray]


class Sources(NamedTuple):
    """Each is called once for each robot, with no arguments, and returns that robot's source."""

    pose: Callable[[], PoseSource] | None  # None leaves leg odometry alone
    depth: Callable[[], DepthSource] | None = None
    columns: int = 160  # of the images


def named(name: str) -> Any:
    """The class or function `module:name`."""
    try:
        found = pkgutil.resolve_name(name)
    except (ValueError, ImportError, AttributeError) as error:
        raise RomnavError(f"cannot import {name!r}, which must be `module:name`: {error}") from None
    if not callable(found):
        raise RomnavError(f"{name!r} must be `module:name` of a class or function")
    return found


def checked_depth(depth: Any, frame: Frame) -> np.ndarray:
    """NaN and infinity become no return."""
    if np.shape(depth) != frame.depth.shape:
        raise RomnavError(
            f"a depth source must return the shape {list(frame.depth.shape)}, not {list(np.shape(depth))}"
        )
    return np.nan_to_num(np.asarray(depth, np.float32), posinf=0).clip(0)


def checked_motion(motion: Any) -> np.ndarray | None:
    """One that is not finite counts as lost."""
    if motion is not None and np.shape(motion) != (4, 4):
        raise RomnavError(f"a pose source must return a 4 × 4 matrix or None, not the shape {list(np.shape(motion))}")
    return np.asarray(motion, float) if motion is not None and np.isfinite(motion).all() else None
