"""Bags and DDS. rosbags, which has ROS's own definitions, is the reference for our messages."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import psutil
import pytest
import ros_robot
from namespaces import Machine, wait_until
from ros_robot import cloud_of, goal_of, image_of, odometry_of
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore
from test_runtime import on_open_ground

from romnav import Navigator, RomnavError
from romnav.deploy.inputs import Unusable
from romnav.deploy.ros import messages as ros
from romnav.deploy.ros.bags import open_bag, replay_bag
from romnav.deploy.ros.decoding import depth_in, points_in
from romnav.deploy.ros.relay import TYPES

ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_HUMBLE)
ANY_TOPICS, START = dict.fromkeys(TYPES), 1.7e9


def type_of(message):
    return message.__idl_typename__.replace("::dds_", "").replace("::", "/").removesuffix("_")


def walk(goal_frame="odom"):
    """Topics and messages of 2 s, in whose second half the LiDAR is quiet."""
    yield "/goal_pose", goal_of((5.0, 1.0, 0.0), 0, goal_frame)
    for step in range(20):
        now, given = START + step / 10, on_open_ground(step / 10)
        yield "/odom", odometry_of((step / 20, 0, 0.77, 1, 0, 0, 0), now)
        yield "/zed/depth", image_of(given["depth"], now)
        yield "/zed/colour", replace(image_of(given["depth"], now), encoding="rgb8")
        if step < 10:
            yield "/livox/lidar", cloud_of(given["points"], now)


def record(path, sent):
    storage = rosbag2.StoragePlugin.MCAP if "mcap" in path.name else rosbag2.StoragePlugin.SQLITE3
    old, connections = path.suffix == ".bag", {}
    with rosbag1.Writer(path) if old else rosbag2.Writer(path, version=9, storage_plugin=storage) as writer:
        for order, (topic, message) in enumerate(sent):
            kind, raw = type_of(message), message.serialize(use_version_2=False)
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=ROS1 if old else ROS2)
            writer.write(connections[topic], order + 1, ROS2.cdr_to_ros1(raw, kind) if old else raw)
    return path


def replayed(path, bundle, goal=None, **topics):
    with open_bag(path, ANY_TOPICS | topics, goal) as recording:
        return replay_bag(recording, Navigator.load(bundle), goal)


def test_our_messages_are_laid_out_as_ros_lays_them():
    twist = ros.Twist(ros.Vector3(1.0, 2.0, 3.0), ros.Vector3(4.0, 5.0, 6.0))

    def plain(value):
        if hasattr(value, "__dataclass_fields__"):
            return {name: plain(part) for name, part in vars(value).items() if name.islower() and name[0] != "_"}
        return [plain(part) for part in value] if isinstance(value, list | bytes | np.ndarray) else value

    small = cloud_of(np.arange(9.0).reshape(3, 3), START), image_of(np.ones((2, 3)), 1.5), ros.String("moving"), twist
    for ours in (*small, odometry_of(np.arange(7.0), START), goal_of((1.0, 2.0, 3.0), 2)):
        theirs = ROS2.deserialize_cdr(ours.serialize(use_version_2=False), type_of(ours))
        assert plain(theirs) == plain(ours)
        assert plain(type(ours).deserialize(bytes(ROS2.serialize_cdr(theirs, type_of(ours))))) == plain(ours)


def test_clouds_and_images_are_read_by_their_own_layout():
    points = np.arange(18.0).reshape(2, 3, 3)
    rows = np.zeros(2, [("points", [("pad", "u1", 3), ("z", ">f8"), ("x", ">f4"), ("y", ">f4")], 3), ("pad", "u1", 5)])
    rows["points"]["x"], rows["points"]["y"], rows["points"]["z"] = points.transpose(2, 0, 1)
    fields = [ros.PointField("z", 3, 8, 1), ros.PointField("x", 11, 7, 1), ros.PointField("y", 15, 7, 1)]
    cloud = ros.PointCloud2(None, 2, 3, fields, True, 19, rows.itemsize, rows.tobytes(), False)
    np.testing.assert_array_equal(points_in(cloud), points.reshape(6, 3))
    image = ros.Image(None, 2, 2, "32FC1", 1, 12, np.arange(6, dtype=">f4").tobytes())
    np.testing.assert_array_equal(depth_in(image), [[0, 1], [3, 4]])
    for broken in (replace(cloud, data=cloud.data[:-9]), replace(cloud, width=2**31, point_step=0, row_step=0)):
        with pytest.raises(Unusable, match="truncated points"):
            points_in(broken)


@pytest.mark.parametrize("name", ["walk.bag", "sqlite", "mcap", "mcap/mcap.mcap", "sqlite/sqlite.db3"])
def test_a_replay_gives_the_navigators_commands_and_stops_when_the_lidar_does(bundle, tmp_path, name):
    record(tmp_path / name.split("/")[0], walk())
    decisions, navigator = replayed(tmp_path / name, bundle), Navigator.load(bundle)
    for step, decision in enumerate(decisions[:10]):
        given = on_open_ground(step / 10, odometry=(step / 20, 0, 0.77, 1, 0, 0, 0), goal_xyz=(5, 1, 0))
        np.testing.assert_allclose(decision.command.velocity, navigator.step(**given).velocity, atol=0.02)
    assert decisions[9].command.velocity[0] > 0.2 and decisions[10].time - decisions[9].time < 0.65
    assert {(*decision.command.velocity, decision.command.status) for decision in decisions[10:]} == {
        (0, 0, 0, "stale points")
    }


def test_the_command_writes_a_table_and_a_plot(bundle, tmp_path, romnav_json):
    bag = record(tmp_path / "my walk.bag", (pair for pair in walk() if pair[0] != "/goal_pose"))
    result = romnav_json("replay", bag, "--bundle", bundle, "--out", tmp_path, "--goal-xyz", 5, -3, 0)
    rows = list(csv.DictReader((tmp_path / "commands.csv").read_text().splitlines()))
    assert result["statuses"]["moving"] == 10 and len(rows) == result["commands"] and float(rows[9]["turn"]) < -0.1
    assert (tmp_path / "commands.png").read_bytes().startswith(b"\x89PNG")


def test_a_goal_in_another_frame_is_not_followed(bundle, tmp_path):
    decisions = replayed(record(tmp_path / "walk.bag", walk("map")), bundle)
    assert {decision.command.status for decision in decisions} == {"the goal is not in the odometry's frame"}


def test_a_bag_that_cannot_serve_is_refused_by_name(bundle, tmp_path):
    whole, sent = record(tmp_path / "whole.bag", walk()), list(walk())
    (tmp_path / "cut.bag").write_bytes(whole.read_bytes()[:9000])
    (tmp_path / "empty.mcap").touch()
    for path, cause in {
        tmp_path / "absent": "there is no bag",
        tmp_path / "cut.bag": "cannot read the bag",
        tmp_path / "empty.mcap": "cannot read the bag",
        tmp_path: "cannot read the bag",
        record(tmp_path / "none.bag", []): "has no messages",
        record(tmp_path / "blind.bag", sent[:4]): "no sensor_msgs/msg/PointCloud2",
        record(tmp_path / "aimless.bag", sent[1:]): "--goal-xyz",
        record(tmp_path / "two.bag", [*sent, ("/lio", sent[1][1])]): "--odometry must name one of .*'/lio', '/odom'",
    }.items():
        with pytest.raises(RomnavError, match=cause):
            replayed(path, bundle)
    assert replayed(tmp_path / "two.bag", bundle, odometry="/odom")


@pytest.mark.slow
def test_the_g1_reaches_another_floor_over_dds_and_stops_when_its_lidar_is_quiet(bundle):
    machine = Machine(dict(os.environ))
    try:
        server = machine.start(sys.executable, "-m", "romnav", "serve", "--bundle", bundle)
        result = json.loads(machine.run(sys.executable, ros_robot.__file__).splitlines()[-1])
    finally:
        machine.power_off()
    server.wait()
    assert (
        result["first"] == "missing points" and result["quiet"] == ["stale points"] and result["after"] == ["arrived"]
    )
    assert abs(result["climb"]) > 2.5 and result["miss"] < 0.6
    assert result["speed_when_quiet"] < 0.1 and result["speed"] < 0.1


@pytest.mark.slow
def test_serving_keeps_to_loopback_and_ends_with_a_stop(bundle):
    machine = Machine(dict(os.environ))
    try:  # a network that leads nowhere, and that says nothing of its own accord
        cable = "link add v0 type veth peer name v1", "link set v0 addrgenmode none", "addr add 192.0.2.1/24 dev v0"
        for setting in (*cable, "link set v0 up", "link set v1 up", "route add default dev v0"):
            machine.run("ip", *setting.split())
        server = machine.start(sys.executable, "-m", "romnav", "serve", "--bundle", bundle)
        wait_until(lambda: "missing points" in server.output())
        sockets = machine.run("ss", "-Htuan").splitlines()
        psutil.Process(server.pid).children()[0].terminate()
        server.wait(60)
        (link,) = json.loads(machine.run("ip", "-s", "-j", "link", "show", "v0"))
    finally:
        machine.power_off()
    assert sockets and all("%lo:" in line for line in sockets) and link["stats64"]["tx"]["packets"] == 0
    assert server.output().splitlines() == ["missing points", "stopped"]


def test_an_unknown_interface_is_refused():
    done = subprocess.run(
        [sys.executable, "-m", "romnav", "serve", "--interface", "none9"], capture_output=True, text=True
    )
    assert done.returncode and "there is no network interface 'none9'" in done.stderr
