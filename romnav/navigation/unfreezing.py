"""PPO that can train the LiDAR's encoder too."""

from typing import Any

import torch
from tensordict import TensorDict

from romnav.navigation.imitation import ImitatingPPO
from romnav.navigation.policy import Policy


class UnfreezingPPO(ImitatingPPO):
    """Observations must hold the `lidar_image` from which the latent came."""

    def __init__(self, policy: Policy, **arguments: Any) -> None:
        self.encoder, self.frozen = policy.encoders["lidar"].requires_grad_(True), True
        super().__init__(policy, also_trains=[self.encoder], **arguments)

    def observations_of(self, robots: torch.Tensor) -> TensorDict:
        if self.frozen:
            return self.storage.observations.exclude("lidar_image")[:, robots]
        observations = super().observations_of(robots)
        latent = self.encoder.latent(observations["lidar_image"].flatten(0, 1))
        observations["lidar"] = latent.view_as(observations["lidar"])
        return observations

    def save(self) -> dict[str, Any]:
        return super().save() | {"encoder": self.encoder.state_dict()}

    def load(self, loaded: dict[str, Any], *arguments: Any, **options: Any) -> Any:
        self.encoder.load_state_dict(loaded["encoder"])
        return super().load(loaded, *arguments, **options)
