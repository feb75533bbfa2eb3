"""The one training loop: roll out, update, check, log and checkpoint."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import torch
from rsl_rl.algorithms import PPO
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict

from romnav.core.finite import require_finite
from romnav.core.progress import progress
from romnav.learn import team
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Log, Row
from romnav.learn.settings import LoopSettings, PpoSettings


class Environment(Protocol):
    """As rsl-rl's `VecEnv`. `extras["log"]` maps names to arrays, which are averaged over an iteration."""

    num_actions: int
    curriculum: np.ndarray  # whatever must survive a restart

    def get_observations(self) -> TensorDict: ...

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]: ...


def ppo_arguments(env: Environment, settings: PpoSettings) -> dict[str, Any]:
    """The arguments of rsl-rl's PPO, apart from the networks. It learns on the device of the observations."""
    seen = env.get_observations()
    device, workers = str(next(iter(seen.values())).device), {"global_rank": team.rank(), "world_size": team.size()}
    return {
        "storage": RolloutStorage("rl", len(seen), settings.steps, seen, [env.num_actions], device),
        "device": device,
        "multi_gpu_cfg": workers if team.size() > 1 else None,
        "num_learning_epochs": settings.epochs,
        "num_mini_batches": settings.batches,
        "gamma": settings.discount,
        "entropy_coef": settings.entropy,
        "learning_rate": settings.learning_rate,
        "use_clipped_value_loss": False,
    }


def train(
    algorithm: PPO,
    env: Environment,
    settings: LoopSettings,
    schedule: Callable[[float], None],
    checkpoint: Checkpoint,
    log: Log,
) -> list[Row]:
    """Return this worker's learning curves. Each iteration starts with `schedule(share of the run that is done)`."""
    curves: list[Row] = []
    if saved := checkpoint.load():
        algorithm.load(saved["algorithm"], None, strict=True)
        env.curriculum[:] = saved["curriculum"].numpy()
        curves = saved["curves"]
        for row in curves:
            log(row)

    team.draw_apart()
    algorithm.train_mode()
    observations = env.get_observations()
    remaining = range(len(curves), settings.iterations)
    for iteration in progress(remaining, "training", settings.iterations, len(curves)):
        schedule(iteration / settings.iterations)
        started = time.perf_counter()
        observations, measured = _roll_out(algorithm, env, observations, settings.steps)
        rolled_out = time.perf_counter()
        losses = algorithm.update()
        require_finite(losses, "loss")
        samples = settings.robots * settings.steps
        curves.append(
            {
                "iteration": iteration + 1,
                "samples": (iteration + 1) * samples,
                **measured,
                **{f"loss/{name}": value for name, value in losses.items()},
                "action_std": algorithm.actor.output_std.mean().item(),
                "learning_rate": algorithm.learning_rate,
                "time/rollout": rolled_out - started,
                "time/update": time.perf_counter() - rolled_out,
            }
        )
        log(curves[-1])
        checkpoint.save_if_due(
            lambda: {"algorithm": algorithm.save(), "curriculum": torch.tensor(env.curriculum), "curves": curves}
        )
    return curves


@torch.no_grad()
def _roll_out(algorithm: PPO, env: Environment, observations: TensorDict, steps: int) -> tuple[TensorDict, Row]:
    logged, unchecked = defaultdict(list), list[tuple[dict[str, Any], str]]()

    def check(values: Any, kind: str) -> None:
        """A GPU's are checked after the rollout, since looking at them makes the host wait."""
        sums = {name: value.sum() for name, value in values.items()}
        if all(value.is_cpu for value in sums.values()):
            require_finite(sums, kind)
        else:
            unchecked.append((sums, kind))

    for _ in range(steps):
        check(observations, "observation")
        actions = algorithm.act(observations)
        check({"actions": actions}, "policy's")
        observations, rewards, dones, extras = env.step(actions)
        algorithm.process_env_step(observations, rewards, dones, extras)
        for name, values in extras["log"].items():
            logged[name].append(values)
    algorithm.compute_returns(observations)
    for sums, kind in unchecked:
        require_finite({name: value.item() for name, value in sums.items()}, kind)
    joined = {name: np.concatenate(list(map(np.asarray, parts))) for name, parts in logged.items()}
    require_finite(joined, "term")
    return observations, {name: float(values.mean()) for name, values in joined.items() if len(values)}
