"""The reduced-order model: a single integrator with heading, which slides along occupied cells."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import turn
from romnav.core.jit import helper, kernel
from romnav.core.seeds import streams, uniform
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


class Rom:
    def __init__(self, atlas: Atlas, count: int, rng: np.random.Generator, lag: float = 0.0) -> None:
        """With a `lag` (s), each episode follows its commands late by up to that, and strays, as a G1 does."""
        self.poses = self.sensed = np.zeros(count, POSE)
        self._rng, self._longest_lag = rng, lag
        self._lags, self._followed = np.zeros((count, 1)), np.zeros((count, 3))
        self._graphs, self._streams = atlas.graphs, streams(rng, count)

    def place(self, which: np.ndarray, episodes: np.ndarray) -> np.ndarray:
        poses, graphs = self.poses, self._graphs
        poses["scene"][which], poses["node"][which] = episodes["scene"], episodes["start"]
        poses["feet"][which] = graphs.nodes["position"][graphs.first_node[episodes["scene"]] + episodes["start"]]
        poses["yaw"][which] = episodes["yaw"]
        self._lags[which], self._followed[which] = self._longest_lag * self._rng.random((len(which), 1)), 0
        _move(poses, self._followed, which, graphs, self._streams)
        return which[:0]

    def move(self, commands: np.ndarray, active: np.ndarray) -> None:
        wanted = commands + STRAYING * self._lags * self._rng.standard_normal(commands.shape)
        self._followed += PERIOD / (PERIOD + LAG_SHARES * self._lags) * (wanted - self._followed)
        _move(self.poses, self._followed, active, self._graphs, self._streams)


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
    roll, pitch = (
        uniform(stream, ROLL[0], ROLL[1]) / 2,
        uniform(stream, PITCH[0], PITCH[1]) / 2,
    )  # half angles, and small
    level = math.sqrt(1 - roll**2 - pitch**2)
    quat = pose.torso_quat
    quat[0], quat[1], quat[2], quat[3] = (cos * level, cos * roll - sin * pitch, cos * pitch + sin * roll, sin * level)
    for axis in range(4):
        pose.velocity[axis] += uniform(stream, -VELOCITY_NOISE, VELOCITY_NOISE)


@kernel
def _move(poses: np.ndarray, commands: np.ndarray, active: np.ndarray, graphs: Graphs, random: np.ndarray) -> None:
    for i in active:
        integrate(poses[i], commands[i], graphs.nodes[graphs.first_node[poses[i].scene] :])
        _mount_sensors(poses[i], random[i])
