"""A denoising VAE whose latent is one token for each sector of an image's columns."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from romnav.learn.precision import quick_products
from romnav.learn.weights import read_weights, write_weights
from romnav.observe.images import CHANNELS
from romnav.perception.settings import EncoderShape
from romnav.perception.ways import WAY_SIZE
from romnav.sensors.settings import LidarSettings, SensorSettings
from romnav.world.shapes import Label


class Encoder(nn.Module):
    """Convolutions along the columns, with rows as channels.

    A token sees its own sector and half of each neighbour. Each layer is one matrix product.
    """

    def __init__(self, sensor: SensorSettings, shape: EncoderShape) -> None:
        super().__init__()
        self.sensor, self.shape = sensor, shape
        half_sector = sensor.columns // (2 * shape.tokens) * sensor.rows * CHANNELS
        self.half_sectors = nn.Linear(half_sector, shape.width // 2)
        self.sectors = nn.Linear(4 * self.half_sectors.out_features, shape.width)
        self.hidden = nn.Linear(shape.width, shape.width)
        self.mean, self.log_std = nn.Linear(shape.width, shape.latent), nn.Linear(shape.width, shape.latent)
        nn.init.constant_(self.log_std.bias, -3)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """[N, columns, rows, CHANNELS] -> [N, tokens, width]"""
        halves = self.half_sectors(features.view(-1, self.half_sectors.in_features)).relu_()
        ring = halves.view(len(features), 2 * self.shape.tokens, -1)
        windows = torch.cat([ring[:, -1:], ring, ring[:, :1]], dim=1).unfold(1, 4, 2).transpose(-1, -2)
        return self.hidden(self.sectors(windows.flatten(2).contiguous()).relu_()).relu_()

    def latent(self, features: torch.Tensor) -> torch.Tensor:
        """The latent's mean, [N, tokens, latent]."""
        with quick_products(self):
            return self.mean(self(features)).float()


class Decoded(NamedTuple):
    """Pixels are [N, tokens, pixels of a sector]. Parts, where there are several, come first."""

    log_range: torch.Tensor  # log(1 + metres)
    xyz: torch.Tensor  # in the sensor's frame; each part is sign · log(1 + |metres|)
    valid: torch.Tensor  # logit
    classes: torch.Tensor  # logits
    ways: torch.Tensor  # [N, columns, WAY_SIZE]


class Decoder(nn.Module):
    def __init__(self, sensor: SensorSettings, shape: EncoderShape) -> None:
        super().__init__()
        self.entry = nn.Linear(shape.latent, shape.width)
        self.sector = nn.Parameter(torch.zeros(shape.tokens, shape.width))
        self.hidden = nn.Linear(shape.width, shape.width)
        pixels = sensor.rows * sensor.columns // shape.tokens
        self.heads = nn.ModuleList(nn.Linear(shape.width, pixels) for _ in range(5 + len(Label)))
        self.ways = nn.Linear(shape.latent, WAY_SIZE * sensor.columns // shape.tokens)  # linear, for the policy's sake

    def forward(self, latent: torch.Tensor) -> Decoded:
        hidden = self.hidden((self.entry(latent) + self.sector).relu_()).relu_()
        log_range, x, y, z, valid, *classes = (head(hidden) for head in self.heads)
        ways = self.ways(latent).view(len(latent), -1, WAY_SIZE)
        return Decoded(log_range, torch.stack([x, y, z]), valid, torch.stack(classes), ways)


def describe_encoder(encoder: Encoder) -> dict[str, Any]:
    return {"sensor": encoder.sensor.model_dump(), "shape": encoder.shape.model_dump()}


def encoder_from(description: dict[str, Any]) -> Encoder:
    kind = LidarSettings if "levelled" in description["sensor"] else SensorSettings
    return Encoder(kind(**description["sensor"]), EncoderShape(**description["shape"]))


def save_encoder(path: Path, encoder: Encoder) -> None:
    write_weights(path, "an encoder", encoder, **describe_encoder(encoder))


def load_encoder(path: Path) -> Encoder:
    weights, description = read_weights(path, "an encoder")
    encoder = encoder_from(description)
    encoder.load_state_dict(weights)
    return encoder
