"""The navigation task, the same for both bodies and devices, and for training and evaluation."""

import math
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.cuda import tensor_of
from romnav.core.device import CPU, NOBODY, Array, Device
from romnav.core.jit import helper, kernel
from romnav.navigation.body import Body
from romnav.navigation.expert import cost_to_go, expert_command, look_ahead, room_ahead
from romnav.navigation.eyes import Eyes
from romnav.observe.state import PERIOD, STATE, observe_state
from romnav.observe.trail import TRAIL, clear_trail, extend_trail, familiarity
from romnav.perception.vae import Encoder
from romnav.robot import g1
from romnav.world.atlas import Atlas
from romnav.world.fields import Fields
from romnav.world.geometry import FAR
from romnav.world.graph import Graphs
from romnav.world.scene import LEVEL

ARRIVED = 0.25  # m from the goal, at which the robot is told to stop
ACTION_SCALE = np.array([1.0, 0.5, 1.0], np.float32)  # command per unit of action

JOURNEY = np.dtype(
    [
        ("scene", "i8"),
        ("goal_node", "i8"),
        ("goal", "f8", 3),
        ("goal_error", "f8", 2),  # in the plan, from the goal to where the actor is told that it is
        ("steps", "i8"),
        ("command_change", "f8"),  # squared, in the last step
        ("retracing", "f8"),  # the familiarity underfoot
    ],
    align=True,
)
# What the map says of each robot. Critics, rewards and the expert may use it; the actor may not.
MAP_FACTS = np.dtype(
    [("cost_to_go", "f4"), ("look_ahead", "f4", 2), ("clearance", "f4"), ("expert", "f4", 3)], align=True
)
PRIVILEGED_SIZE = 6  # numbers that the critic makes of them


class Navigation:
    """Its arrays, and those of its body, are the `device`'s."""

    def __init__(
        self,
        atlas: Atlas,
        body: Body,
        encoders: dict[str, Encoder],
        rng: np.random.Generator,
        with_lidar_image: bool = False,
        device: Device = CPU,
    ) -> None:
        count, journeys = len(body.poses), np.zeros(len(body.poses), JOURNEY)
        journeys["goal_node"] = -1
        self.atlas, self.body, self.device = atlas, body, device
        self.everyone, self.journeys = device.put(np.arange(count)), device.put(journeys)
        self._commands, self._trails = device.zeros((count, 3), np.float64), device.zeros(count, TRAIL)
        solids, self._graphs = atlas.on(device)
        self._guides = Fields(device, self._graphs, count, atlas.most_nodes, FAR, guide=True)
        self._eyes = Eyes(solids, encoders, count, rng, device, with_lidar_image)

    def begin(self, which: Array, episodes: Array) -> Array:
        """Start new episodes. Returns the robots that the body could not place; they need other episodes."""
        self.redirect(which, episodes)
        return self.body.place(which, episodes)

    def redirect(self, which: Array, episodes: Array) -> None:
        """Give robots new goals and forget their journeys, but leave their bodies where they are."""
        new_goals = self.device.empty((len(which), 3), np.int64)
        state = self.journeys, self._commands, self._trails, self._graphs
        self.device.run(_begin, len(which), new_goals, which, episodes, *state)
        self._guides.renew(new_goals)

    def advance(self, actions: Array, active: Array) -> None:
        self.device.run(_command, len(active), active, actions, self.journeys, self._commands)
        self.body.move(self._commands, active)
        self.device.run(_take_step, len(active), active, self.body.sensed, self.journeys, self._trails)

    def goal_distances(self, as_sensed: bool = False) -> Array:
        distances, poses = self.device.empty(len(self.everyone), np.float64), self.body.poses
        self.device.run(_measure, len(distances), distances, self.body.sensed if as_sensed else poses, self.journeys)
        return distances

    def consult_map(self, facts: Array, which: Array) -> Array:
        """Bring the MAP_FACTS of the robots `which` up to date, and return those of all."""
        known = self.body.poses, self._commands, self._guides.values, self._graphs
        self.device.run(_consult_map, len(which), which, facts, *known)
        return facts

    def expert_actions(self) -> Array:
        """On the CPU."""
        return self.consult_map(np.empty(len(self.everyone), MAP_FACTS), self.everyone)["expert"] / ACTION_SCALE

    def observe(self, active: Array) -> TensorDict:
        """All that the actor sees, in new tensors. Images of robots that are not `active` are left zero."""
        count = len(self.everyone)
        states, starting = self.device.empty(count, STATE), self.device.empty(count, bool)
        known = self.body.sensed, self.journeys, self._commands, self._trails
        self.device.run(_observe_states, count, states, starting, *known)
        seen: dict[str, torch.Tensor] = self._eyes.look(self.body.poses, starting, active)
        return TensorDict(seen | {"state": tensor_of(states), "first": tensor_of(starting)}, [count])


@helper
def goal_distance(pose: Any, journey: Any) -> float:
    """In the plan; FAR from another level."""
    if abs(journey.goal[2] - pose.feet[2]) > LEVEL:
        return FAR
    return math.hypot(journey.goal[0] - pose.feet[0], journey.goal[1] - pose.feet[1])


@kernel
def _begin(
    first: int,
    last: int,
    new_goals: np.ndarray,
    which: np.ndarray,
    episodes: np.ndarray,
    journeys: np.ndarray,
    commands: np.ndarray,
    trails: np.ndarray,
    graphs: Graphs,
) -> None:
    for row in range(first, last):
        new_goals[row, 0] = NOBODY
        i = which[row]
        if i != NOBODY:
            journey, scene, goal = journeys[i], episodes[row].scene, episodes[row].goal
            if journey.scene != scene or journey.goal_node != goal:
                new_goals[row, 0], new_goals[row, 1], new_goals[row, 2] = i, scene, goal
            journey.scene, journey.goal_node, journey.steps = scene, goal, 0
            for axis in range(3):
                journey.goal[axis], commands[i, axis] = graphs.nodes[graphs.first_node[scene] + goal].position[axis], 0
            clear_trail(trails[i])


@kernel
def _command(
    first: int, last: int, active: np.ndarray, actions: np.ndarray, journeys: np.ndarray, commands: np.ndarray
) -> None:
    for row in range(first, last):
        i = active[row]
        if i != NOBODY:
            journeys[i].command_change = 0
            for axis in range(3):
                command = g1.within_limits(actions[i, axis] * ACTION_SCALE[axis], axis)
                journeys[i].command_change += (command - commands[i, axis]) ** 2
                commands[i, axis] = command


@kernel
def _take_step(
    first: int, last: int, active: np.ndarray, poses: np.ndarray, journeys: np.ndarray, trails: np.ndarray
) -> None:
    for row in range(first, last):
        i = active[row]
        if i != NOBODY:
            height = poses[i].feet[2] - journeys[i].goal[2]
            extend_trail(trails[i], poses[i].velocity, height, PERIOD)
            journeys[i].retracing = familiarity(trails[i], height, 0)
            journeys[i].steps += 1


@kernel
def _measure(first: int, last: int, distances: np.ndarray, poses: np.ndarray, journeys: np.ndarray) -> None:
    for i in range(first, last):
        distances[i] = goal_distance(poses[i], journeys[i])


@kernel
def _consult_map(
    first: int,
    last: int,
    which: np.ndarray,
    facts: np.ndarray,
    poses: np.ndarray,
    commands: np.ndarray,
    guides: np.ndarray,
    graphs: Graphs,
) -> None:
    for row in range(first, last):
        i = which[row]
        if i != NOBODY:
            fact, pose, nodes = facts[i], poses[i], graphs.nodes[graphs.first_node[poses[i].scene] :]
            fact.cost_to_go, fact.clearance = cost_to_go(pose, nodes, guides[i]), nodes[pose.node].clearance
            fact.look_ahead[0], fact.look_ahead[1] = look_ahead(pose, nodes, guides[i])
            expert_command(fact.expert, fact.look_ahead, room_ahead(pose, nodes), fact.cost_to_go, commands[i, 2])


@kernel
def _observe_states(
    first: int,
    last: int,
    states: np.ndarray,
    starting: np.ndarray,
    poses: np.ndarray,
    journeys: np.ndarray,
    commands: np.ndarray,
    trails: np.ndarray,
) -> None:
    for i in range(first, last):
        pose, goal, error = poses[i], journeys[i].goal, journeys[i].goal_error
        to_goal = goal[0] + error[0] - pose.feet[0], goal[1] + error[1] - pose.feet[1], goal[2] - pose.feet[2]
        observe_state(states[i], to_goal, pose.yaw, pose.velocity, pose.torso_quat, commands[i], trails[i])
        starting[i] = journeys[i].steps == 0
