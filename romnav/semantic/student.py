"""A student: a policy whose surveys come from the waist camera alone, and the legs that carry that camera."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from romnav.core.errors import RomnavError
from romnav.core.jit import in_parallel
from romnav.learn.weights import write_weights
from romnav.observe import waist
from romnav.observe.ground_memory import KEPT_FRAMES, LAYERS, MEMORY, forget, recall, remember
from romnav.observe.survey import COLUMNS, ROWS
from romnav.robot import g1
from romnav.semantic.legs import SurveyingLegs
from romnav.semantic.network import Actor
from romnav.semantic.policy import Stepper, read_stepper
from romnav.semantic.settings import Senses
from romnav.semantic.vision import Spotter, Surveyor, as_planes, load_backbone
from romnav.sensors.d435 import Cameras, Frames

LATENCY = (0.06, 0.1)  # s at a perturbation of 1. A frame comes late, with the time at which it was taken.
_BATCH = 64  # images, which then stay in the processor's cache


class Student(Stepper):
    def __init__(self, actor: Actor, senses: Senses) -> None:
        super().__init__(actor)
        self.senses, self.blanked = senses, False  # the second hides the colour image, as a test of what it adds
        self.spotter, self.surveyor = Spotter(senses.backbone_blocks > 0) if senses.colour else None, Surveyor()
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def legs(self, *arguments: Any) -> SurveyingLegs:
        return SurveyingLegs(*arguments) if self.senses.true_maps else SeeingLegs(self, *arguments)

    def take_sight(self, other: "Student") -> None:
        """Copy its networks of sight."""
        weights = other.state_dict() | {f"actor.{name}": value for name, value in self.actor.state_dict().items()}
        if other.senses.shape_of_sight() != self.senses.shape_of_sight():
            raise RomnavError("a student can start only from one with the same `colour` and `backbone_blocks`")
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def features(self, colours: np.ndarray) -> torch.Tensor:
        planes = self.planes(colours)
        if not self.senses.backbone_blocks:
            return planes.new_empty(len(colours), 0)
        return load_backbone(self.senses.backbone, self.senses.backbone_blocks, planes.device)(planes)

    def planes(self, images: np.ndarray) -> torch.Tensor:
        return as_planes(self.tensor(images))

    def save(self, path: Path) -> None:
        write_weights(path, "a student", self, **self.facts(), senses=self.senses.model_dump())


def load_student(path: Path, backbone: str | None = None) -> Student:
    """`backbone` is a folder, or a name on the hub, in place of the one that it was trained with."""
    actor, weights, facts = read_stepper(path, "a student")
    student = Student(actor, Senses(**facts["senses"] | ({"backbone": backbone} if backbone else {})))
    student.load_state_dict(weights)
    return student.eval()


class SeeingLegs(SurveyingLegs):
    def __init__(self, student: Student, *arguments: Any) -> None:
        super().__init__(*arguments)
        count, self._student, self._tick = len(self.robots), student, 0
        self.cameras = Cameras(self.solids, self.litter, count, self._rng)
        self._memories, self._rays = np.zeros(count, MEMORY), self.cameras.rays @ waist.MOUNT.T
        self._scales, self._fresh = np.zeros(count), np.zeros(count, bool)
        # Each robot's frame on its way to the memory: control periods left, and what it holds.
        self._delay, self._taken_at = np.full(count, -1), np.zeros(count, g1.STATE)
        self._ranges = np.zeros((count, *waist.DEPTH_SHAPE), np.float32)
        self._hazards = np.zeros((count, *(waist.COLOUR_SHAPE if student.spotter else (0, 0))), np.float32)

    def perturb(self, which: np.ndarray, scales: np.ndarray) -> None:
        super().perturb(which, scales)
        self.cameras.perturb(which, scales)
        self._scales[which] = scales

    def place(self, which: np.ndarray, *arguments: Any, **named: Any) -> None:
        super().place(which, *arguments, **named)
        forget(self._memories, which)
        self._fresh[which] = True

    @torch.no_grad()
    def survey(self, due: np.ndarray, active: np.ndarray) -> None:
        shooting = active if self._tick % waist.FRAME_TICKS == 0 else active[self._fresh[active]]
        for first in range(0, len(shooting), _BATCH):
            self._shoot(shooting[first : first + _BATCH])
        arrived, kept = active[self._delay[active] == 0], KEPT_FRAMES if self._student.senses.memory else 1
        frames = self._taken_at, self._ranges, self._hazards, self._rays
        in_parallel(remember, len(arrived), arrived, self._memories, *frames, kept)
        self._delay[active] -= 1
        self._tick += 1
        for first in range(0, len(due), _BATCH):
            some = due[first : first + _BATCH]
            self._estimate(some, self.recall(some))

    def recall(self, which: np.ndarray) -> np.ndarray:
        """What the memories hold, in the frames of the latest surveys."""
        recalled = np.empty((len(which), ROWS, COLUMNS, len(LAYERS)), np.float32)
        in_parallel(recall, len(which), recalled, which, self._memories, self.minds["anchor"][which])
        return recalled

    def _shoot(self, which: np.ndarray) -> None:
        frames = self.cameras.capture(which, self.scene, self.robots, self._student.senses.colour)
        late = self._scales[which] * self._rng.uniform(*LATENCY, len(which)) * ~self._fresh[which]  # it stood there
        self._delay[which] = np.minimum((late / g1.CONTROL_PERIOD).round(), waist.FRAME_TICKS - 1)
        self._taken_at[which], self._ranges[which], self._fresh[which] = self.believed[which], frames.ranges, False
        if self._student.blanked:
            frames.colours[:] = 128
        if self._student.senses.colour:
            self._spot(which, frames, self._student.features(frames.colours))

    def _spot(self, which: np.ndarray, frames: Frames, features: torch.Tensor) -> None:
        assert self._student.spotter
        self._hazards[which] = self._student.spotter(self._student.planes(frames.colours), features).sigmoid().cpu()

    def _estimate(self, which: np.ndarray, recalled: np.ndarray) -> None:
        self.surveys[which] = self._student.surveyor(self._student.planes(recalled)).survey().cpu()
