"""Train one sensor's VAE on shards, holding one shard in memory at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from romnav.core.cuda import device_named
from romnav.core.finite import require_finite
from romnav.core.progress import progress
from romnav.core.seeds import generator, streams
from romnav.learn import team
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Row
from romnav.learn.optimiser import Muon
from romnav.observe.images import image_features
from romnav.perception.scans import NO_CLASS, read_shard
from romnav.perception.settings import EncoderSettings
from romnav.perception.vae import Decoded, Decoder, Encoder
from romnav.sensors.rig import MASKS, Sensor
from romnav.world.shapes import Label

# Stairs and ramps fill few pixels, and matter most.
_CLASS_WEIGHTS = torch.tensor([1.0, 1.0, 6.0, 4.0])
_WAY_WEIGHTS = torch.tensor([2.0, 8.0, 10.0, 10.0])  # of the numbers of a WAY; the last three are mostly zero
_TYPICAL_RANGE = 3.0  # m. Farther pixels count for more: each covers more of the world, and routes depend on them.


class Batch(NamedTuple):
    """A spoilt image, and the exact one by sector, as in `Decoded`."""

    features: torch.Tensor
    ranges: torch.Tensor
    xyz: torch.Tensor
    classes: torch.Tensor
    ways: torch.Tensor


class Pretraining:
    def __init__(self, encoder: Encoder, sensor: Sensor, settings: EncoderSettings) -> None:
        self.encoder, self.decoder = encoder, Decoder(encoder.sensor, encoder.shape)
        self.sensor, self.settings = sensor, settings
        self._rays = self._by_sector(sensor.rays.transpose(2, 0, 1).astype(np.float32))[:, None]

    def fit(self, shards: Sequence[Path], checkpoint: Checkpoint) -> list[Row]:
        """Return the learning curves, with a point for each shard visited."""
        settings, networks = self.settings, nn.ModuleList([self.encoder, self.decoder])
        networks.to(device := device_named(settings.device).torch_device)
        optimiser = Muon(networks, settings.learning_rate)
        curves: list[Row] = []
        if saved := checkpoint.load():
            networks.load_state_dict(saved["networks"])
            optimiser.load_state_dict(saved["optimiser"])
            curves = saved["curves"]
        team.draw_apart()
        visits = settings.epochs * len(shards)
        for visit in progress(range(len(curves), visits), "encoder", visits, len(curves)):
            optimiser.set_rate(settings.learning_rate * min(1.0, 1.5 * (1 - visit / visits)))
            history = []
            for batch in self._batches(
                shards[visit % len(shards)], generator(settings.seed, "encoder", visit), team.rank(), team.size()
            ):
                losses = self._losses(Batch(*(part.to(device) for part in batch)))
                optimiser.zero_grad()
                torch.stack(list(losses.values())).sum().backward()
                team.average_gradients(networks.parameters())
                optimiser.step()
                history.append({f"loss/{name}": loss.item() for name, loss in losses.items()})
                require_finite(history[-1], "term")
            means = {name: float(np.mean([row[name] for row in history])) for name in history[0]}
            curves.append({"iteration": visit + 1, **means})
            checkpoint.save_if_due(
                lambda: {"networks": networks.state_dict(), "optimiser": optimiser.state_dict(), "curves": curves}
            )
        networks.cpu()
        return curves

    @torch.no_grad()
    def assess(self, shard: Path) -> dict[str, float]:
        """Errors (m), per-class IoU and the explained share of the ways' variance, on images spoilt as in training."""
        confusion, sums = np.zeros((len(Label),) * 2), np.zeros(4)
        ways = []
        for batch in self._batches(shard, generator(self.settings.seed, "assess")):
            decoded, valid = self.reconstruct(batch), batch.classes != NO_CLASS
            xyz = decoded.xyz.sign() * decoded.xyz.abs().expm1()
            errors = (decoded.log_range.expm1() - batch.ranges).abs(), (xyz - batch.xyz).norm(dim=0)
            sums += [
                *(float(error[valid].sum()) for error in errors),
                int(((decoded.valid > 0) == valid).sum()),
                valid.numel(),
            ]
            np.add.at(confusion, (batch.classes[valid].numpy(), decoded.classes.argmax(0)[valid].numpy()), 1)
            ways.append(torch.stack([batch.ways, decoded.ways]).flatten(1, 2))
        true_ways, seen_ways = torch.cat(ways, dim=1)
        explained = 1 - (seen_ways - true_ways).square().mean(0) / (true_ways.var(0) + 1e-9)
        union = confusion.sum(axis=0) + confusion.sum(axis=1) - confusion.diagonal()
        return {
            "range_error": sums[0] / confusion.sum(),
            "xyz_error": sums[1] / confusion.sum(),
            "valid_accuracy": sums[2] / sums[3],
            **dict(zip(("r2_reach", "r2_climb", "r2_foot", "r2_head"), explained.tolist(), strict=True)),
            **{f"iou_{label.name.lower()}": confusion[label, label] / union[label] for label in Label if union[label]},
        }

    @torch.no_grad()
    def examples(self, shard: Path, count: int) -> dict[str, np.ndarray]:
        """Images [count, rows, columns] to look at, chosen for their stairs."""
        batch = next(self._batches(shard, generator(self.settings.seed, "assess")))
        decoded, sensor = self.reconstruct(batch), self.encoder.sensor
        chosen = (batch.classes == Label.STAIR).sum(dim=(1, 2)).argsort(descending=True)[: 8 * count : 8]
        images = {
            "input nearness": batch.features[..., 0],
            "true range": batch.ranges,
            "decoded range": decoded.log_range.expm1() * (decoded.valid > 0),
            "true class": batch.classes,
            "decoded class": decoded.classes.argmax(0).where(decoded.valid > 0, NO_CLASS),
        }
        return {
            name: image[chosen].reshape(-1, sensor.columns, sensor.rows).mT.numpy() for name, image in images.items()
        }

    def reconstruct(self, batch: Batch) -> Decoded:
        return self.decoder(self.encoder.mean(self.encoder(batch.features)))

    def _losses(self, batch: Batch) -> dict[str, torch.Tensor]:
        hidden = self.encoder(batch.features)
        mean, log_std = self.encoder.mean(hidden), self.encoder.log_std(hidden)
        decoded = self.decoder(mean + log_std.exp() * torch.randn_like(mean))
        valid = (batch.classes != NO_CLASS).float()
        classes = batch.classes.clamp(min=0)
        surprise = -decoded.classes.log_softmax(0).gather(0, classes[None])[0]
        weight = valid * (batch.ranges / _TYPICAL_RANGE).clamp(0.4, 3)
        return {
            "range": 3 * ((decoded.log_range - batch.ranges.log1p()).abs() * weight).mean(),
            "xyz": ((decoded.xyz - batch.xyz.abs().log1p().copysign(batch.xyz)).abs() * weight).mean(),
            "valid": F.binary_cross_entropy_with_logits(decoded.valid, valid),
            "class": (surprise * _CLASS_WEIGHTS.to(classes.device)[classes] * weight).mean(),
            "ways": (decoded.ways - batch.ways).square().mean(dim=(0, 1)) @ _WAY_WEIGHTS.to(mean.device),
            "kl": self.settings.kl_weight * (0.5 * (mean**2 + (2 * log_std).exp() - 1) - log_std).mean(),
        }

    def _batches(self, shard: Path, rng: np.random.Generator, part: int = 0, parts: int = 1) -> Iterator[Batch]:
        """One of `parts` even shares of each batch."""
        images, size = read_shard(shard), self.settings.batch
        count = len(images["range"])
        order, masks, random = rng.permutation(count), rng.integers(MASKS, size=count), streams(rng, count)
        dropout = self.settings.max_dropout * rng.random(count) ** 4  # mostly light, as on the robot
        for start in range(0, count - parts + 1, size):
            chosen = order[start : start + size][part::parts]
            exact = images["range"][chosen]
            spoilt = self.sensor.spoil(exact, masks[chosen], dropout[chosen], random[chosen])
            features = torch.from_numpy(image_features(spoilt, self.sensor.ray_parts, images["up"][chosen]))
            ranges = self._by_sector(exact)
            classes, ways = self._by_sector(images["class"][chosen]).long(), torch.from_numpy(images["ways"][chosen])
            yield Batch(features, ranges, ranges * self._rays, classes, ways)

    def _by_sector(self, images: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(images).mT.reshape(len(images), self.encoder.shape.tokens, -1)
