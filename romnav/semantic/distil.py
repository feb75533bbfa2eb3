"""DAgger: a student learns the teacher's actions and maps, in states that it reaches more and more by itself."""

import copy
from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from romnav.core.cuda import device_named
from romnav.learn import team
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Log, Row
from romnav.learn.loop import train
from romnav.learn.optimiser import Muon, Optimisers
from romnav.learn.replay import Replay
from romnav.observe.survey import BEHIND, CELL, COLUMNS, HAZARD, HEIGHT, RIGHT, ROWS
from romnav.semantic.env import CorridorEnv
from romnav.semantic.policy import Teacher
from romnav.semantic.settings import CorridorTask, Senses, StudentTraining
from romnav.semantic.student import SeeingLegs, Student
from romnav.semantic.vision import as_planes, gaps_in
from romnav.sensors.d435 import Frames

HAND_OVER = (0.2, 0.8)  # shares of a run: the teacher drives until the first, and has yielded by the second
KEPT, IMAGES, SAMPLES = 24_000, 32, 1024  # views of each kind in the replay; images and actions in a batch
_AHEAD, _ASIDE = torch.arange(ROWS)[:, None] * CELL - BEHIND, torch.arange(COLUMNS) * CELL - RIGHT
_MATTERS = 0.15 + torch.exp(-(((_AHEAD - 0.5) / 0.8) ** 4) - (_ASIDE / 0.6) ** 4)  # where feet will soon be


def pupil_of(teacher: Teacher, senses: Senses, seed: int) -> Student:
    """Its actor starts as the teacher's. Without colour, it has no semantic branch."""
    torch.manual_seed(seed)
    actor = copy.deepcopy(teacher.actor)
    if actor.is_semantic and not (senses.colour or senses.true_maps):
        del actor.branches["semantics"]
    return Student(actor, senses)


class TutoredLegs(SeeingLegs):
    """They keep the true surveys beside the student's, and what its networks are to learn from."""

    def __init__(self, student: Student, *arguments: Any) -> None:
        super().__init__(student, *arguments)
        self.truths, self.estimates = np.zeros_like(self.surveys), np.zeros_like(self.surveys)
        self.guided = np.ones(len(self.robots), bool)  # the teacher drives these, and plans on its own maps
        self.views, self.recollections = Replay(KEPT), Replay(KEPT)

    def survey(self, due: np.ndarray, active: np.ndarray) -> None:
        self.survey_truly(due, self.truths)
        if self._student.senses.true_maps:
            self.surveys[due] = self.estimates[due] = self.truths[due]
        else:
            super().survey(due, active)

    def _spot(self, which: np.ndarray, frames: Frames, features: torch.Tensor) -> None:
        super()._spot(which, frames, features)
        self.views.add(self._student.tensor(frames.colours), features, self._student.tensor(frames.hazards).half())

    def _estimate(self, which: np.ndarray, recalled: np.ndarray) -> None:
        super()._estimate(which, recalled)
        self.recollections.add(*(self._student.tensor(part).half() for part in (recalled, self.truths[which])))
        self.estimates[which], guided = self.surveys[which], which[self.guided[which]]
        self.surveys[guided] = self.truths[guided]


class Dagger:
    """It answers to `train` as rsl-rl's algorithms do.

    The teacher is asked about the footholds that the driver planned. Were it to plan others, its advice would
    contradict the student's observation.
    """

    def __init__(self, student: Student, teacher: Teacher, env: CorridorEnv, settings: StudentTraining) -> None:
        assert isinstance(env.legs, TutoredLegs)
        self.actor, self.learning_rate = student.actor, settings.dagger.learning_rate
        self._student, self._teacher, self._env, self._legs, self._settings = student, teacher, env, env.legs, settings
        self._advice = Replay(8 * len(env.legs.robots) * settings.dagger.steps)
        sight = torch.nn.ModuleList(filter(None, [student.spotter, student.surveyor]))
        self._optimiser = Optimisers(
            Muon(sight, self.learning_rate, filters=True), Muon(self.actor, self.learning_rate)
        )

    def act(self, _: TensorDict) -> torch.Tensor:
        legs, everyone = self._legs, np.arange(len(self._legs.robots))
        advised = self._teacher(legs.view(everyone, self._env.commands, legs.truths))
        seen = self._student.tensor(legs.view(everyone, self._env.commands, legs.estimates))
        self._advice.add(seen, self._student.tensor(advised))
        own = self.actor(TensorDict({"seen": seen}, [len(seen)])).cpu()
        return torch.where(torch.from_numpy(legs.guided)[:, None], torch.from_numpy(advised), own)

    def update(self) -> dict[str, float]:
        history, settings = defaultdict(list), self._settings
        for optimiser, share in zip(self._optimiser.parts, (1.0, settings.actor_rate), strict=True):
            optimiser.set_rate(share * self.learning_rate)
        for _ in range(settings.dagger.batches):
            losses = self._losses()
            self._optimiser.zero_grad()
            torch.stack([*losses.values()]).sum().backward()
            team.average_gradients(self._student.parameters())
            for network in self._student.children():
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            self._optimiser.step()
            for name, loss in losses.items():
                history[name].append(loss.item())
        return {name: float(np.mean(values)) for name, values in history.items()}

    def _losses(self) -> dict[str, torch.Tensor]:
        student, legs, (seen, advised) = self._student, self._legs, self._advice.sample(SAMPLES)
        losses = {"actions": (self.actor.means(seen) - advised).square().mean()}
        if student.spotter and len(legs.views):
            colours, features, hazards = legs.views.sample(IMAGES)
            losses["spotting"] = cross_entropy(student.spotter(as_planes(colours), features), hazards.float())
        if len(legs.recollections):
            recalled, truths = (part.float() for part in legs.recollections.sample(IMAGES))
            estimate, gaps = student.surveyor(as_planes(recalled)), gaps_in(truths[:, HEIGHT])
            matters = _MATTERS.to(truths.device)
            losses["heights"] = (matters * ~gaps * ((estimate.tops - truths[:, HEIGHT]).abs() / 0.03).log1p()).mean()
            losses["gaps"] = 3 * cross_entropy(estimate.gaps, gaps.float(), matters)
            losses["hazards"] = 8 * cross_entropy(estimate.hazards, truths[:, HAZARD], matters)
        return losses

    def train_mode(self) -> None:
        self._student.train()

    def process_env_step(self, *_: Any) -> None:
        """Rewards teach a student nothing."""

    def compute_returns(self, _: TensorDict) -> None:
        """Nor do returns."""

    def save(self) -> dict[str, Any]:
        return {"student": self._student.state_dict(), "optimiser": self._optimiser.state_dict()}

    def load(self, saved: dict[str, Any], *_: Any, **__: Any) -> None:
        self._student.load_state_dict(saved["student"])
        self._optimiser.load_state_dict(saved["optimiser"])


def distil(
    student: Student, teacher: Teacher, task: CorridorTask, settings: StudentTraining, checkpoint: Checkpoint, log: Log
) -> list[Row]:
    """Train `student` in place."""
    rng, robots = team.seeded(settings.seed, "student"), settings.dagger.robots // team.size()
    networks = torch.nn.ModuleList([student, teacher]).to(device_named(settings.dagger.device).torch_device)
    env = CorridorEnv(task, robots, True, rng, partial(TutoredLegs, student), settings.perturbation)
    env.retry_chance = 0.0  # a robot that went back would have lost its memory
    dagger, legs = Dagger(student, teacher, env, settings), env.legs
    assert isinstance(legs, TutoredLegs)

    def schedule(done: float) -> None:
        legs.guided[:] = np.arange(robots) >= robots * np.interp(done, HAND_OVER, [0, 1])
        dagger.learning_rate = settings.dagger.learning_rate * float(
            np.interp(done, [0, 0.03, 0.5, 1], [0.2, 1, 1, 0.03])
        )

    curves = train(dagger, env, settings.dagger, schedule, checkpoint, log)
    networks.cpu().eval()
    return curves
