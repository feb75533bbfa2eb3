"""Train a policy on the reduced-order model, from a warm start on the expert if asked."""

import numpy as np

from romnav.core.cuda import device_named
from romnav.learn import team
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Log, Row
from romnav.learn.loop import ppo_arguments, train
from romnav.navigation.env import NavigationEnv
from romnav.navigation.imitation import ImitatingPPO
from romnav.navigation.policy import Policy
from romnav.navigation.rom import Rom
from romnav.navigation.settings import RomSettings, TaskSettings
from romnav.navigation.task import Navigation
from romnav.navigation.unfreezing import UnfreezingPPO
from romnav.perception.vae import Encoder
from romnav.world.atlas import Atlas

PPO_RATE = 0.4  # of the rate for imitation


def train_rom(
    atlas: Atlas,
    encoders: dict[str, Encoder],
    task: TaskSettings,
    settings: RomSettings,
    checkpoint: Checkpoint,
    log: Log,
) -> tuple[Policy, list[Row]]:
    rng, robots = team.seeded(settings.seed, "rom"), settings.ppo.robots // team.size()
    device = device_named(settings.ppo.device)
    if not settings.pretrained:
        encoders = encoders | {"lidar": Encoder(encoders["lidar"].sensor, encoders["lidar"].shape)}
    thaw, freeze = settings.unfrozen
    unfreezes, policy = thaw < freeze, Policy(encoders, settings.network).to(device.torch_device)
    body = Rom(atlas, robots, rng, settings.lag, device)
    env = NavigationEnv(Navigation(atlas, body, encoders, rng, unfreezes, device), task, rng)
    policy.actor.forget(robots)
    ppo = (UnfreezingPPO if unfreezes else ImitatingPPO)(policy, **ppo_arguments(env, settings.ppo))

    def schedule(done: float) -> None:
        """DAgger first: the policy drives, and the expert labels. Then PPO, with those losses beside it."""
        if isinstance(ppo, UnfreezingPPO):
            ppo.frozen = not thaw <= done < freeze
        env.hold = 2 if done < settings.coarse_share else 1
        ppo.gamma = settings.ppo.discount**env.hold
        fading = float(np.interp(done, [settings.steady_share, 1], [1, 0.03]))
        if settings.warm_start and done < settings.imitation_share:
            ppo.weights = {"surrogate": 0.0, "guide_kl": 0.2, "way": 1.0}
            ppo.learning_rate = settings.ppo.learning_rate * fading
        else:
            lessons = {"guide_kl": settings.expert_weight * max(fading, 0.15), "way": settings.way_weight}
            ppo.weights = {"surrogate": 1.0} | (lessons if settings.warm_start else {})
            ppo.learning_rate = PPO_RATE * settings.ppo.learning_rate * fading

    curves = train(ppo, env, settings.ppo, schedule, checkpoint, log)
    return policy.cpu(), curves
