"""From the robots' poses to the latents of their LiDAR and depth images."""

import numpy as np
import torch

from romnav.core.cuda import tensor_of
from romnav.core.device import Array, Device
from romnav.core.jit import kernel
from romnav.core.seeds import below, branch, streams
from romnav.observe.images import image_features
from romnav.perception.vae import Encoder
from romnav.sensors.rig import MASKS, build_rig
from romnav.sensors.settings import RigSettings
from romnav.world.solids import Solids

DROPOUT = 0.02  # share of pixels lost, besides holes and the head's shadow


class Eyes:
    def __init__(
        self,
        solids: Solids,
        encoders: dict[str, Encoder],
        count: int,
        rng: np.random.Generator,
        device: Device,
        with_lidar_image: bool,
    ) -> None:
        self._solids, self._encoders, self._device, self._with_lidar_image = solids, encoders, device, with_lidar_image
        sensors = {name: encoder.sensor for name, encoder in encoders.items()}
        self._rig = build_rig(RigSettings.model_validate(sensors), device) if encoders else {}
        self._masks, self._random = device.zeros(count, np.int64), device.put(streams(rng, count))
        self._dropout = device.put(np.full(count, DROPOUT))

    @torch.no_grad()
    def look(self, poses: Array, starting: Array, active: Array) -> dict[str, torch.Tensor]:
        """Latents of all robots, zero for those not in `active`. Robots that are `starting` get a new head mask."""
        device, count, seen = self._device, len(active), {}
        scenes, masks, random = (
            device.empty(count, np.int64),
            device.empty(count, np.int64),
            device.empty((count, 1), np.uint64),
        )
        torsos = scenes, device.empty((count, 3), np.float64), device.empty((count, 4), np.float64)
        device.run(_gather, count, active, *torsos, masks, random, poses, starting, self._masks, self._random)
        for name, sensor in self._rig.items():
            capture = sensor.capture(self._solids, *torsos)
            ranges = sensor.spoil(capture.ranges, masks, self._dropout, random)
            features = tensor_of(image_features(ranges, sensor.ray_parts, capture.up, device))
            latent = self._encoders[name].latent(features)
            seen[name] = latent.new_zeros(len(poses), *latent.shape[1:]).index_copy_(0, tensor_of(active), latent)
            if name == "lidar" and self._with_lidar_image:  # only in training, where all robots are active
                seen["lidar_image"] = features
        return seen


@kernel
def _gather(
    first: int,
    last: int,
    active: np.ndarray,
    scenes: np.ndarray,
    positions: np.ndarray,
    quats: np.ndarray,
    masks: np.ndarray,
    random: np.ndarray,
    poses: np.ndarray,
    starting: np.ndarray,
    robots_masks: np.ndarray,
    robots_random: np.ndarray,
) -> None:
    for row in range(first, last):
        i = active[row]
        if starting[i]:
            robots_masks[i] = below(robots_random[i], MASKS)
        scenes[row], masks[row], random[row, 0] = poses[i].scene, robots_masks[i], branch(robots_random[i])
        for axis in range(3):
            positions[row, axis] = poses[i].torso_position[axis]
        for part in range(4):
            quats[row, part] = poses[i].torso_quat[part]
