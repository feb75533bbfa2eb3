"""Carry a reduced-order policy over to the G1: PPO + λ·KL to that policy."""

import copy

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.cuda import device_named
from romnav.learn import team
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Log, Row
from romnav.learn.guided import GuidedPPO
from romnav.learn.loop import ppo_arguments, train
from romnav.locomotion.gaits import GaitLibrary
from romnav.locomotion.walker import Walker
from romnav.navigation.body import Hosted
from romnav.navigation.env import NavigationEnv
from romnav.navigation.humanoid import Humanoid
from romnav.navigation.policy import Policy
from romnav.navigation.settings import KickstartSettings, TaskSettings
from romnav.navigation.task import Navigation
from romnav.world.atlas import Atlas

DECAY = (100 / 2000, 1100 / 2000)  # the shares of the paper's run between which λ falls


def kl_weight(done: float, settings: KickstartSettings) -> float:
    return float(np.interp(done, DECAY, (settings.first_kl_weight, settings.last_kl_weight)))


def train_on_g1(
    policy: Policy,
    atlas: Atlas,
    walker: Walker,
    library: GaitLibrary,
    task: TaskSettings,
    settings: KickstartSettings,
    checkpoint: Checkpoint,
    log: Log,
) -> list[Row]:
    """Train `policy` in place. A frozen copy of it is the teacher."""
    rng, robots = team.seeded(settings.seed, "kickstart"), settings.ppo.robots // team.size()
    device = device_named(settings.ppo.device)
    policy.to(device.torch_device).actor.forget(robots)
    body = Hosted(Humanoid(atlas, robots, rng, walker, settings.physics, library), device)
    env = NavigationEnv(Navigation(atlas, body, policy.encoders, rng, device=device), task, rng)
    teacher = copy.deepcopy(policy.actor)

    def advise(observations: TensorDict) -> tuple[torch.Tensor, torch.Tensor]:
        teacher(observations, stochastic_output=True)
        return teacher.output_mean, teacher.output_std

    ppo = GuidedPPO(policy.actor, policy.critic, advise, **ppo_arguments(env, settings.ppo))

    def schedule(done: float) -> None:
        ppo.weights["guide_kl"] = kl_weight(done, settings)
        ppo.learning_rate = settings.ppo.learning_rate * float(np.interp(done, [0.6, 1], [1, 0.1]))

    curves = train(ppo, env, settings.ppo, schedule, checkpoint, log)
    policy.cpu()
    return curves
