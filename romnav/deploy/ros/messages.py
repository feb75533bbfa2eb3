"""ROS 2's standard messages, as it names and lays them out in DDS."""

from typing import Any

from cyclonedds.idl import make_idl_struct, types
from cyclonedds.idl.types import float64, int32, uint8, uint32

array: Any = types.array  # mypy takes these for classes with no subscript
sequence: Any = types.sequence


def _message(package: str, name: str, /, **fields: Any) -> Any:
    return make_idl_struct(name, f"{package}::msg::dds_::{name}_", fields)


_XYZ, _COVARIANCE = dict.fromkeys("xyz", float64), array[float64, 36]
Time = _message("builtin_interfaces", "Time", sec=int32, nanosec=uint32)
Header = _message("std_msgs", "Header", stamp=Time, frame_id=str)
Point, Vector3 = _message("geometry_msgs", "Point", **_XYZ), _message("geometry_msgs", "Vector3", **_XYZ)
Quaternion = _message("geometry_msgs", "Quaternion", **_XYZ, w=float64)
Pose = _message("geometry_msgs", "Pose", position=Point, orientation=Quaternion)
PoseStamped = _message("geometry_msgs", "PoseStamped", header=Header, pose=Pose)
PoseWithCovariance = _message("geometry_msgs", "PoseWithCovariance", pose=Pose, covariance=_COVARIANCE)
Twist = _message("geometry_msgs", "Twist", linear=Vector3, angular=Vector3)
TwistWithCovariance = _message("geometry_msgs", "TwistWithCovariance", twist=Twist, covariance=_COVARIANCE)
Odometry = _message(
    "nav_msgs", "Odometry", header=Header, child_frame_id=str, pose=PoseWithCovariance, twist=TwistWithCovariance
)
PointField = _message("sensor_msgs", "PointField", name=str, offset=uint32, datatype=uint8, count=uint32)
_GRID = {"header": Header, "height": uint32, "width": uint32}
PointCloud2 = _message(
    "sensor_msgs",
    "PointCloud2",
    **_GRID,
    fields=sequence[PointField],
    is_bigendian=bool,
    point_step=uint32,
    row_step=uint32,
    data=sequence[uint8],
    is_dense=bool,
)
Image = _message("sensor_msgs", "Image", **_GRID, encoding=str, is_bigendian=uint8, step=uint32, data=sequence[uint8])
String = _message("std_msgs", "String", data=str)
