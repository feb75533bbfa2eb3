"""Train a policy on the reduced-order model, from a warm start on the expert if asked."""

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.seeds import generator
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Log, Row
from romnav.learn.guided import GuidedPPO
from romnav.learn.loop import ppo_arguments, train
from romnav.navigation.actor import FIRST_STD
from romnav.navigation.env import NavigationEnv
from romnav.navigation.policy import Policy
from romnav.navigation.rom import Rom
from romnav.navigation.settings import RomSettings, TaskSettings
from romnav.navigation.task import Navigation
from romnav.navigation.unfreezing import UnfreezingPPO
from romnav.perception.vae import Encoder
from romnav.world.atlas import Atlas

PPO_RATE = 0.45  # of the rate for imitation


def _expert(observations: TensorDict) -> tuple[torch.Tensor, torch.Tensor]:
    return observations["expert"], torch.tensor(FIRST_STD)


def train_rom(
    atlas: Atlas,
    encoders: dict[str, Encoder],
    task: TaskSettings,
    settings: RomSettings,
    checkpoint: Checkpoint,
    log: Log,
) -> tuple[Policy, list[Row]]:
    torch.manual_seed(settings.seed)
    rng, robots = generator(settings.seed, "rom"), settings.ppo.robots
    if not settings.pretrained:
        encoders = encoders | {"lidar": Encoder(encoders["lidar"].sensor, encoders["lidar"].shape)}
    unfreezes, body = settings.frozen_share < 1, Rom(atlas, robots, rng, settings.lag)
    env = NavigationEnv(Navigation(atlas, body, encoders, rng, with_lidar_image=unfreezes), task, rng)
    policy = Policy(encoders, settings.network)
    policy.actor.forget(robots)
    arguments = ppo_arguments(env, settings.ppo)
    ppo = (
        UnfreezingPPO(policy, _expert, **arguments)
        if unfreezes
        else GuidedPPO(policy.actor, policy.critic, _expert, **arguments)
    )

    def schedule(done: float) -> None:
        """DAgger first: the policy drives, and the expert labels. Then PPO, with a little of that loss."""
        if isinstance(ppo, UnfreezingPPO):
            ppo.frozen = done < settings.frozen_share
        if settings.warm_start and done < settings.imitation_share:
            ppo.ppo_weight, ppo.guide_weight, ppo.learning_rate = 0.0, 1.0, settings.ppo.learning_rate
        else:
            fading = float(np.interp(done, [settings.steady_share, 1], [1, 0.03]))
            ppo.ppo_weight, ppo.guide_weight = 1.0, settings.warm_start * settings.expert_weight * max(fading, 0.15)
            ppo.learning_rate = PPO_RATE * settings.ppo.learning_rate * fading

    return policy, train(ppo, env, settings.ppo, schedule, checkpoint, log)
