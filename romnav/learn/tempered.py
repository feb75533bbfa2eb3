"""PPO for a task whose rare failures are far larger than its rewards."""

from rsl_rl.algorithms import PPO
from tensordict import TensorDict


class TemperedPPO(PPO):
    """Advantages grow only logarithmically past `knee` times their median size.

    Otherwise a rollout's few falls make up most of its gradient, and drown what the other samples say.
    """

    knee = 2.0

    def compute_returns(self, obs: TensorDict) -> None:
        super().compute_returns(obs)
        centred = self.storage.advantages - self.storage.advantages.median()
        tempered = (centred / (self.knee * centred.abs().median() + 1e-8)).asinh()
        self.storage.advantages = (tempered - tempered.mean()) / (tempered.std() + 1e-8)
