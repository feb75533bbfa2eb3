"""The navigation task, the same for both bodies and for training and evaluation."""

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.jit import in_parallel, kernel
from romnav.navigation.body import EPISODE, Body
from romnav.navigation.expert import cost_to_go, expert_command, look_ahead, room_ahead
from romnav.observe.images import image_features
from romnav.observe.state import PERIOD, STATE, observe_state
from romnav.observe.trail import TRAIL, extend_trail, familiarity
from romnav.perception.vae import Encoder
from romnav.robot import g1
from romnav.sensors.rig import MASKS, build_rig
from romnav.sensors.settings import RigSettings
from romnav.world.atlas import Atlas
from romnav.world.geometry import FAR
from romnav.world.graph import Graphs
from romnav.world.scene import LEVEL
from romnav.world.wavefront import spread

ARRIVED = 0.25  # m from the goal, at which the robot is told to stop
DROPOUT = 0.02  # share of pixels lost, besides holes and the head's shadow
ACTION_SCALE = np.array([1.0, 0.5, 1.0], np.float32)  # command per unit of action

# What the map says of each robot. Critics, rewards and the expert may use it; the actor may not.
MAP_FACTS = np.dtype([("cost_to_go", "f4"), ("look_ahead", "f4", 2), ("clearance", "f4"), ("expert", "f4", 3)])
PRIVILEGED_SIZE = 6  # numbers that the critic makes of them


class Navigation:
    def __init__(
        self,
        atlas: Atlas,
        body: Body,
        encoders: dict[str, Encoder],
        rng: np.random.Generator,
        with_lidar_image: bool = False,
    ) -> None:
        count = len(body.poses)
        self.atlas, self.body, self.poses = atlas, body, body.poses
        self.episodes, self.goals = np.zeros(count, EPISODE), np.zeros((count, 3))
        self.episodes["goal"], self._with_lidar_image = -1, with_lidar_image
        self.goal_errors = np.zeros((count, 3))  # from each goal to where the actor is told that it is
        self.commands, self.steps = np.zeros((count, 3)), np.zeros(count, np.int64)
        self.trails, self.retracing = np.zeros(count, TRAIL), np.zeros(count)
        self._guides = np.zeros((count, np.diff(atlas.graphs.first_node).max()), np.float32)
        self._encoders, self._rng, self._masks = encoders, rng, np.zeros(count, np.int64)
        sensors = {name: encoder.sensor for name, encoder in encoders.items()}
        self._rig = build_rig(RigSettings.model_validate(sensors)) if encoders else {}

    def begin(self, which: np.ndarray, episodes: np.ndarray) -> np.ndarray:
        """Start new episodes. Returns the robots that the body could not place; they need other episodes."""
        graphs, earlier = self.atlas.graphs, self.episodes[which]
        new_goal = which[(earlier["scene"] != episodes["scene"]) | (earlier["goal"] != episodes["goal"])]
        self.episodes[which], self.commands[which], self.steps[which], self.trails[which] = episodes, 0, 0, 0
        self.goals[which] = graphs.nodes["position"][graphs.first_node[episodes["scene"]] + episodes["goal"]]
        self._masks[which] = self._rng.integers(MASKS, size=len(which))
        in_parallel(_spread_guides, len(new_goal), new_goal, self._guides, self.episodes, graphs)
        return self.body.place(which, episodes)

    def advance(self, actions: np.ndarray, active: np.ndarray) -> None:
        self.commands = (actions * ACTION_SCALE).clip(g1.COMMAND_LOW, g1.COMMAND_HIGH)
        self.body.move(self.commands, active)
        self.retracing = _extend_trails(self.trails, self.body.sensed, self.goals)
        self.steps[active] += 1

    def goal_distance(self, as_sensed: bool = False) -> np.ndarray:
        """In the plan; inf from another level."""
        offset = self.goals - (self.body.sensed if as_sensed else self.poses)["feet"]
        return np.where(np.abs(offset[:, 2]) <= LEVEL, np.hypot(offset[:, 0], offset[:, 1]), np.inf)

    def map_facts(self, which: np.ndarray | None = None) -> np.ndarray:
        """Of the robots `which`, or of all."""
        which = np.arange(len(self.poses)) if which is None else which
        facts = np.empty(len(which), MAP_FACTS)
        _consult_map(facts, which, self.poses, self.commands, self._guides, self.atlas.graphs)
        return facts

    def observe(self, active: np.ndarray) -> TensorDict:
        """All that the actor sees, in new tensors. Images of robots that are not `active` are left zero."""
        count, poses = len(self.poses), self.poses[active]
        state = np.empty(count, STATE)
        _observe_states(state, self.body.sensed, self.goals + self.goal_errors, self.commands, self.trails)
        seen = {
            "state": torch.from_numpy(state.view(np.float32).reshape(count, -1)),
            "first": torch.from_numpy(self.steps == 0),
        }
        for name, sensor in self._rig.items():
            capture = sensor.capture(self.atlas.solids, poses["scene"], poses["torso_position"], poses["torso_quat"])
            ranges = sensor.spoil(capture.ranges, self._masks[active], np.full(len(poses), DROPOUT), self._rng)
            features = image_features(ranges, sensor.rays, capture.rotations[:, 2])
            latent = self._encoders[name].encode(features)
            if name == "lidar" and self._with_lidar_image:  # only in training, where all robots are active
                seen["lidar_image"] = torch.from_numpy(features)
            seen[name] = torch.zeros(count, *latent.shape[1:]).index_copy_(0, torch.from_numpy(active), latent)
        return TensorDict(seen, [count])


@kernel
def _spread_guides(
    first: int, last: int, which: np.ndarray, guides: np.ndarray, episodes: np.ndarray, graphs: Graphs
) -> None:
    for i in which[first:last]:
        scene = episodes[i].scene
        nodes = graphs.nodes[graphs.first_node[scene] : graphs.first_node[scene + 1]]
        spread(guides[i], nodes, np.array([episodes[i].goal]), np.float64(FAR), True)


@kernel
def _consult_map(
    facts: np.ndarray, which: np.ndarray, poses: np.ndarray, commands: np.ndarray, guides: np.ndarray, graphs: Graphs
) -> None:
    for row, i in enumerate(which):
        fact, pose, nodes = facts[row], poses[i], graphs.nodes[graphs.first_node[poses[i].scene] :]
        fact.cost_to_go, fact.clearance = cost_to_go(pose, nodes, guides[i]), nodes[pose.node].clearance
        fact.look_ahead[:] = look_ahead(pose, nodes, guides[i])
        expert_command(fact.expert, fact.look_ahead, room_ahead(pose, nodes), fact.cost_to_go, commands[i, 2])


@kernel
def _observe_states(
    states: np.ndarray, poses: np.ndarray, goals: np.ndarray, commands: np.ndarray, trails: np.ndarray
) -> None:
    for i, pose in enumerate(poses):
        to_goal = goals[i, 0] - pose.feet[0], goals[i, 1] - pose.feet[1], goals[i, 2] - pose.feet[2]
        observe_state(states[i], to_goal, pose.yaw, pose.velocity, pose.torso_quat, commands[i], trails[i])


@kernel
def _extend_trails(trails: np.ndarray, poses: np.ndarray, goals: np.ndarray) -> np.ndarray:
    """Returns the familiarity underfoot."""
    underfoot = np.empty(len(poses))
    for i, pose in enumerate(poses):
        extend_trail(trails[i], pose.velocity, pose.feet[2] - goals[i, 2], PERIOD)
        underfoot[i] = familiarity(trails[i], pose.feet[2] - goals[i, 2], 0)
    return underfoot
