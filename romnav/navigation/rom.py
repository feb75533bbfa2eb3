"""The reduced-order model: a single integrator with heading, which slides along occupied cells."""

import math
from typing import Any

import numpy as np

from romnav.core.device import CPU, NOBODY, Array, Device
from romnav.core.frames import turn
from romnav.core.jit import helper, kernel
from romnav.core.seeds import normal, streams, uniform
from romnav.navigation.body import POSE, record_motion
from romnav.observe.state import PERIOD
from romnav.robot import g1
from romnav.world.atlas import Atlas
from romnav.world.graph import Graphs, slide

SUBSTEPS = 2  # keeps each move within half a cell
# The model does not sway, but its sensors do, by about as much as a walking G1's.
ROLL, PITCH = (-0.09, 0.09), (-0.15, 0.06)  # rad
BOB = (-0.08, 0.01)  # m
VELOCITY_NOISE = 0.15  # m/s and rad/s
STRAYING = 0.25  # m/s and rad/s of random error in what is followed, per second of lag
LAG_SHARES = np.array([1.0, 1.0, 0.4])  # by axis: a G1 takes up a turn sooner than a speed
FOLLOWING = np.dtype([("lag", "f8"), ("command", "f8", 3)], align=True)


class Rom:
    def __init__(
        self, atlas: Atlas, count: int, rng: np.random.Generator, lag: float = 0.0, device: Device = CPU
    ) -> None:
        """With a `lag` (s), each episode follows its commands late by up to that, and strays, as a G1 does."""
        self.poses = self.sensed = device.zeros(count, POSE)
        self._device, self._longest_lag, (_, graphs) = device, float(lag), atlas.on(device)
        self._state = self.poses, device.zeros(count, FOLLOWING), device.put(streams(rng, count)), graphs

    def place(self, which: Array, episodes: Array) -> Array:
        self._device.run(_place, len(which), which, episodes, self._longest_lag, *self._state)
        return self._device.empty(0, np.int64)

    def move(self, commands: Array, active: Array) -> None:
        self._device.run(_move, len(active), active, commands, *self._state)


@helper
def integrate(pose: Any, command: np.ndarray, nodes: np.ndarray) -> None:
    x, y, yaw, node = pose.feet[0], pose.feet[1], pose.yaw, pose.node
    duration, blocked = PERIOD / SUBSTEPS, 0.0
    for _ in range(SUBSTEPS):
        dx, dy = turn(command[0] * duration, command[1] * duration, yaw + command[2] * duration / 2)
        node, reached_x, reached_y = slide(nodes, node, x, y, dx, dy)
        blocked += abs(x + dx - reached_x) + abs(y + dy - reached_y)
        x, y, yaw = reached_x, reached_y, yaw + command[2] * duration
    z = np.float64(nodes[node].position[2])
    record_motion(pose, (x, y, z), yaw)
    pose.node, pose.collided = node, blocked > 1e-3


@helper
def _mount_sensors(pose: Any, stream: np.ndarray) -> None:
    pose.torso_position[0], pose.torso_position[1] = pose.feet[0], pose.feet[1]
    pose.torso_position[2] = pose.feet[2] + g1.PELVIS_HEIGHT + g1.TORSO_OFFSET[2] + uniform(stream, BOB[0], BOB[1])
    cos, sin = math.cos(pose.yaw / 2), math.sin(pose.yaw / 2)
    roll = uniform(stream, ROLL[0], ROLL[1]) / 2  # half angles, and small
    pitch = uniform(stream, PITCH[0], PITCH[1]) / 2
    level = math.sqrt(1 - roll**2 - pitch**2)
    quat = pose.torso_quat
    quat[0], quat[1], quat[2], quat[3] = (cos * level, cos * roll - sin * pitch, cos * pitch + sin * roll, sin * level)
    for axis in range(4):
        pose.velocity[axis] += uniform(stream, -VELOCITY_NOISE, VELOCITY_NOISE)


@kernel
def _place(
    first: int,
    last: int,
    which: np.ndarray,
    episodes: np.ndarray,
    longest_lag: float,
    poses: np.ndarray,
    following: np.ndarray,
    random: np.ndarray,
    graphs: Graphs,
) -> None:
    for row in range(first, last):
        i = which[row]
        if i != NOBODY:
            pose, episode = poses[i], episodes[row]
            nodes = graphs.nodes[graphs.first_node[episode.scene] :]
            pose.scene, pose.node, pose.yaw = episode.scene, episode.start, episode.yaw
            following[i].lag = uniform(random[i], 0.0, longest_lag)
            for axis in range(3):
                pose.feet[axis], following[i].command[axis] = nodes[episode.start].position[axis], 0.0
            integrate(pose, following[i].command, nodes)
            _mount_sensors(pose, random[i])


@kernel
def _move(
    first: int,
    last: int,
    active: np.ndarray,
    commands: np.ndarray,
    poses: np.ndarray,
    following: np.ndarray,
    random: np.ndarray,
    graphs: Graphs,
) -> None:
    for row in range(first, last):
        i = active[row]
        if i != NOBODY:
            lag, followed = following[i].lag, following[i].command
            for axis in range(3):
                wanted = commands[i, axis] + STRAYING * lag * normal(random[i])
                followed[axis] += PERIOD / (PERIOD + LAG_SHARES[axis] * lag) * (wanted - followed[axis])
            integrate(poses[i], followed, graphs.nodes[graphs.first_node[poses[i].scene] :])
            _mount_sensors(poses[i], random[i])
