"""Train the walker with rsl-rl's PPO."""

from pathlib import Path

import numpy as np
import torch
from rsl_rl.models import MLPModel

from romnav.core.cuda import device_named
from romnav.core.seeds import generator
from romnav.learn import team
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Log, Row
from romnav.learn.hosted import HostedEnvironment
from romnav.learn.loop import ppo_arguments, train
from romnav.learn.optimiser import Muon
from romnav.learn.tempered import TemperedPPO
from romnav.locomotion.env import walker_env
from romnav.locomotion.tracking import calibrate
from romnav.locomotion.training_settings import WalkerTraining
from romnav.locomotion.walker import Walker, walker_actor


def train_walker(settings: WalkerTraining, out: Path, checkpoint: Checkpoint, log: Log) -> list[Row]:
    rng, device = team.seeded(settings.seed, "walker"), device_named(settings.ppo.device).torch_device
    env = HostedEnvironment(walker_env(settings, settings.ppo.robots // team.size(), rng), device)
    groups = {"critic": ["walker", "privileged"]}
    critic = MLPModel(env.get_observations(), groups, "critic", 1, settings.hidden, obs_normalization=True)
    ppo = TemperedPPO(walker_actor(settings.hidden, settings.driven), critic, **ppo_arguments(env, settings.ppo))
    ppo.optimizer = Muon(torch.nn.ModuleList([ppo.actor, critic]), settings.ppo.learning_rate)

    def settle(done: float) -> None:
        """Towards the end, take smaller steps, explore less, and let falls count for more."""
        ppo.knee = float(np.interp(done, [0.5, 0.8], [2.0, 6.0]))
        ppo.desired_kl = float(np.interp(done, [0.6, 1.0], [0.02, 0.002]))
        ppo.entropy_coef = settings.ppo.entropy * float(np.interp(done, [0.5, 0.9], [1.0, 0.2]))

    curves = train(ppo, env, settings.ppo, settle, checkpoint, log)
    walker = Walker(ppo.actor.cpu(), settings.hidden)
    calibrate(walker, settings.physics, generator(settings.seed, "calibration"))
    walker.save(out)
    return curves
