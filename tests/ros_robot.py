"""The simulator as a ROS 2 robot. Run as a script, it walks to another floor on `romnav serve`'s commands."""

import json
import time

import numpy as np

from romnav.deploy.ros import messages as ros
from romnav.deploy.ros.node import STATUS_TOPIC, Node, received

LIVOX = np.dtype(
    {"names": ["x", "y", "z", "intensity", "tag", "line", "timestamp"], "formats": 4 * ["<f4"] + ["u1", "u1", "<f8"]}
)


def header(seconds, frame):
    return ros.Header(ros.Time(*divmod(round(seconds * 1000) * 10**6, 10**9)), frame)


def cloud_of(points, seconds):
    """Packed in 26 bytes, as Livox's driver does."""
    packed = np.zeros(len(points), LIVOX)
    packed["x"], packed["y"], packed["z"] = points.T
    codes = {"<f4": 7, "|u1": 2, "<f8": 8}
    fields = [ros.PointField(name, offset, codes[kind.str], 1) for name, (kind, offset) in LIVOX.fields.items()]
    return ros.PointCloud2(
        header(seconds, "livox"), 1, len(points), fields, False, 26, packed.nbytes, packed.tobytes(), True
    )


def image_of(depth, seconds):
    data = (depth * 1000).round().astype("<u2").tobytes()
    return ros.Image(header(seconds, "zed"), *depth.shape, "16UC1", 0, 2 * depth.shape[1], data)


def odometry_of(pose, seconds):
    placed, still = ros.Pose(ros.Point(*pose[:3]), ros.Quaternion(*pose[4:], pose[3])), ros.Vector3(0.0, 0.0, 0.0)
    unknown = 36 * [0.0]
    twist = ros.TwistWithCovariance(ros.Twist(still, still), unknown)
    return ros.Odometry(header(seconds, "odom"), "pelvis", ros.PoseWithCovariance(placed, unknown), twist)


def goal_of(point, seconds, frame="odom"):
    return ros.PoseStamped(header(seconds, frame), ros.Pose(ros.Point(*point), ros.Quaternion(0.0, 0.0, 0.0, 1.0)))


def main():
    from namespaces import wait_until
    from numpy.lib.recfunctions import require_fields

    from romnav.evaluate.benchmark import make_benchmark
    from romnav.evaluate.onboard import Drivers
    from romnav.learn.weights import SHIPPED
    from romnav.locomotion.walker import load_walker
    from romnav.navigation.body import EPISODE
    from romnav.navigation.humanoid import Humanoid
    from romnav.robot.settings import PhysicsSettings
    from romnav.world.atlas import Atlas

    benchmark, rng, only = make_benchmark(0, 3), np.random.default_rng(0), np.arange(1)
    atlas, (start, goal) = Atlas(benchmark.scenes), benchmark.ends()[2].astype(float)
    body = Humanoid(
        atlas, 1, rng, load_walker(SHIPPED / "walker.safetensors"), PhysicsSettings(joints=29, timestep=0.005)
    )
    body.place(only, require_fields(benchmark.trials[2:], EPISODE))
    drivers, node, clock = Drivers(body, atlas, rng), Node(0), iter(np.arange(1.7e9, 1.7e9 + 300, 0.2))
    kinds = {"/depth": ros.Image, "/odom": ros.Odometry, "/livox/lidar": ros.PointCloud2, "/goal_pose": ros.PoseStamped}
    writers = {topic: node.writer(topic, kind) for topic, kind in kinds.items()}
    twists, statuses = node.reader("/cmd_vel", ros.Twist, 1, True), node.reader(STATUS_TOPIC, ros.String, 1, True)
    first = wait_until(lambda: received(statuses))[0].data
    wait_until(lambda: all(writer.get_matched_subscriptions() for writer in writers.values()))

    def step(lidar=True):
        """The simulator waits for each answer, so a busy machine changes little."""
        (points, depth, pose), now = drivers.read(0), next(clock)
        received(statuses)
        writers["/depth"].write(image_of(depth, now))
        writers["/odom"].write(odometry_of(pose, now))
        if lidar:
            writers["/livox/lidar"].write(cloud_of(points, now))
        deadline = time.monotonic() + 60
        while not (said := received(statuses)):
            assert time.monotonic() < deadline
            time.sleep(0.002)
        twist = wait_until(lambda: received(twists))[-1]
        body.move(np.array([[twist.linear.x, twist.linear.y, twist.angular.z]]), only)
        assert not body.poses["fallen"][0]
        return said[-1].data

    def speed():
        return np.linalg.norm(body.poses["velocity"][0, :2])

    writers["/goal_pose"].write(goal_of(goal, 0))
    while step() != "moving" or speed() < 0.6:
        pass
    quiet = {step(lidar=False) for _ in range(12)}
    speed_when_quiet = speed()
    while step() != "arrived":
        pass
    after = {step() for _ in range(8)}
    ends = {"climb": goal[2] - start[2], "miss": np.linalg.norm(body.poses["feet"][0] - goal), "speed": speed()}
    print(
        json.dumps({"first": first, "quiet": [*quiet], "speed_when_quiet": speed_when_quiet, "after": [*after], **ends})
    )


if __name__ == "__main__":
    main()
