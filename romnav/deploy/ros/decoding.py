"""Arrays from ROS's standard messages, whichever library read them."""

from typing import Any

import numpy as np

from romnav.deploy.inputs import Unusable

_FLOATS = {7: "f4", 8: "f8"}  # PointField's codes
DEPTH_ENCODINGS = {"32FC1": ("f4", 1.0), "16UC1": ("u2", 0.001), "mono16": ("u2", 0.001)}  # and their metres


def stamp_of(message: Any) -> float:
    return float(message.header.stamp.sec + 1e-9 * message.header.stamp.nanosec)


def points_in(cloud: Any) -> np.ndarray:
    """A PointCloud2's x, y and z, wherever its fields put them."""
    fields = {field.name: field for field in cloud.fields if field.datatype in _FLOATS}
    if not fields.keys() >= set("xyz"):
        raise Unusable("points have no x, y and z in floats")
    steps = cloud.row_step or cloud.width * cloud.point_step, cloud.point_step
    axes = [_grid(cloud, "points", _FLOATS[fields[axis].datatype], steps, fields[axis].offset) for axis in "xyz"]
    return np.stack(axes, axis=-1).reshape(-1, 3)


def depth_in(image: Any) -> np.ndarray:
    if image.encoding not in DEPTH_ENCODINGS:
        raise Unusable(f"depth is not encoded as one of {', '.join(DEPTH_ENCODINGS)}")
    kind, metres = DEPTH_ENCODINGS[image.encoding]
    return _grid(image, "depth", kind, (image.step, np.dtype(kind).itemsize), 0) * np.float32(metres)


def pose_in(odometry: Any) -> tuple[float, ...]:
    place, turn = odometry.pose.pose.position, odometry.pose.pose.orientation
    return place.x, place.y, place.z, turn.w, turn.x, turn.y, turn.z


def goal_in(pose: Any) -> tuple[float, ...]:
    return pose.pose.position.x, pose.pose.position.y, pose.pose.position.z


def _grid(message: Any, name: str, kind: str, steps: tuple[int, int], offset: int) -> np.ndarray:
    data, typed = bytes(message.data), np.dtype(">" + kind if message.is_bigendian else "<" + kind)
    if not message.height * message.width:
        raise Unusable(f"missing {name}")
    try:
        if message.height * message.width > len(data):  # with steps of 0, any size would fit
            raise ValueError
        return np.ndarray((message.height, message.width), typed, data, offset, steps)
    except (TypeError, ValueError):
        raise Unusable(f"truncated {name}") from None
