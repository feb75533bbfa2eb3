"""Train a teacher with PPO. The AME policy, the semantic teacher and the robust teacher differ only in settings."""

import numpy as np
import torch

from romnav.core.cuda import device_named
from romnav.learn import team
from romnav.learn.aimed import AimedPPO
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Log, Row
from romnav.learn.hosted import HostedEnvironment
from romnav.learn.loop import ppo_arguments, train
from romnav.learn.optimiser import Muon, Optimisers
from romnav.locomotion.walker import Walker
from romnav.observe.gait import STEP_TICKS
from romnav.semantic.env import CorridorEnv
from romnav.semantic.network import Actor
from romnav.semantic.policy import Teacher
from romnav.semantic.settings import CorridorTask, TeacherTraining

HIDDEN = [384, 192]
CRITIC_RATE = 1.5e-3
MAP_ERROR = 0.012  # m at a perturbation of 1
RAMP = 0.5  # of a run, over which perturbations grow


def from_walker(walker: Walker, seed: int) -> Teacher:
    torch.manual_seed(seed)
    actor = Actor(HIDDEN, semantic=False)
    actor.take_over(walker)
    return Teacher(actor)


def teach(
    teacher: Teacher, task: CorridorTask, settings: TeacherTraining, checkpoint: Checkpoint, log: Log
) -> list[Row]:
    """Train `teacher` in place."""
    rng, robots = team.seeded(settings.seed, "teacher"), settings.ppo.robots // team.size()
    if settings.hazards:
        teacher.actor.add_semantics()
    env = CorridorEnv(task, robots, settings.hazards, rng, teacher.legs, settings.perturbation[0])
    env.legs.map_error = MAP_ERROR
    hosted = HostedEnvironment(env, device_named(settings.ppo.device).torch_device)
    arguments = ppo_arguments(hosted, settings.ppo)
    ppo = AimedPPO(teacher.actor, teacher.critic, phases=STEP_TICKS, weights=task.aim, **arguments)
    ppo.optimizer = Optimisers(Muon(teacher.actor, settings.ppo.learning_rate), Muon(teacher.critic, CRITIC_RATE))
    ppo.knee = 10.0

    def schedule(done: float) -> None:
        env.perturbation = float(np.interp(done, [0, RAMP], settings.perturbation))
        ppo.desired_kl = float(np.interp(done, [0.4, 1], settings.step_kl))

    curves = train(ppo, hosted, settings.ppo, schedule, checkpoint, log)
    teacher.cpu().eval()
    return curves
