"""PPO that can train the LiDAR's encoder too, for the paper's ablation of pretraining."""

from typing import Any

import torch
from tensordict import TensorDict

from romnav.learn.guided import Guide, GuidedPPO
from romnav.navigation.policy import Policy


class UnfreezingPPO(GuidedPPO):
    """Observations must hold the `lidar_image` from which the latent came."""

    def __init__(self, policy: Policy, guide: Guide, **arguments: Any) -> None:
        self.encoder, self.frozen = policy.encoders["lidar"].requires_grad_(True), True
        super().__init__(policy.actor, policy.critic, guide, also_trains=[self.encoder], **arguments)

    def observations_of(self, robots: torch.Tensor) -> TensorDict:
        observations = super().observations_of(robots)
        if not self.frozen:
            latent = self.encoder.mean(self.encoder(observations["lidar_image"].flatten(0, 1)))
            observations["lidar"] = latent.view_as(observations["lidar"])
        return observations

    def save(self) -> dict[str, Any]:
        return super().save() | {"encoder": self.encoder.state_dict()}

    def load(self, loaded: dict[str, Any], *arguments: Any, **options: Any) -> Any:
        self.encoder.load_state_dict(loaded["encoder"])
        return super().load(loaded, *arguments, **options)
