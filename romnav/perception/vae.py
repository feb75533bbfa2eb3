"""A denoising VAE whose latent is one token for each sector of an image's columns."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from romnav.learn.weights import read_weights, write_weights
from romnav.observe.images import CHANNELS
from romnav.perception.settings import EncoderShape
from romnav.sensors.settings import SensorSettings
from romnav.world.shapes import Label


class Encoder(nn.Module):
    """Convolutions along the columns, with rows as channels.

    Each kernel is as wide as its stride, so each layer is a reshape and one matrix product.
    """

    def __init__(self, sensor: SensorSettings, shape: EncoderShape) -> None:
        super().__init__()
        self.sensor, self.shape = sensor, shape
        half_sector = sensor.columns // (2 * shape.tokens) * sensor.rows * CHANNELS
        self.half_sectors = nn.Linear(half_sector, shape.width * 3 // 4)
        self.sectors = nn.Linear(2 * self.half_sectors.out_features, shape.width)
        self.mean, self.log_std = nn.Linear(shape.width, shape.latent), nn.Linear(shape.width, shape.latent)
        nn.init.constant_(self.log_std.bias, -3)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """[N, columns, rows, CHANNELS] -> [N, tokens, width]"""
        halves = self.half_sectors(features.view(-1, self.half_sectors.in_features)).relu_()
        return self.sectors(halves.view(len(features), self.shape.tokens, -1)).relu_()

    @torch.no_grad()
    def encode(self, features: np.ndarray) -> torch.Tensor:
        """The latent's mean, [N, tokens, latent]."""
        return self.mean(self(torch.from_numpy(features)))


class Decoded(NamedTuple):
    """Pixels are [N, tokens, pixels of a sector]. Parts, where there are several, come first."""

    log_range: torch.Tensor  # log(1 + metres)
    xyz: torch.Tensor  # in the sensor's frame; each part is sign · log(1 + |metres|)
    valid: torch.Tensor  # logit
    classes: torch.Tensor  # logits


class Decoder(nn.Module):
    def __init__(self, sensor: SensorSettings, shape: EncoderShape) -> None:
        super().__init__()
        self.entry = nn.Linear(shape.latent, shape.width)
        self.sector = nn.Parameter(torch.zeros(shape.tokens, shape.width))
        self.hidden = nn.Linear(shape.width, shape.width)
        pixels = sensor.rows * sensor.columns // shape.tokens
        self.heads = nn.ModuleList(nn.Linear(shape.width, pixels) for _ in range(5 + len(Label)))

    def forward(self, latent: torch.Tensor) -> Decoded:
        hidden = self.hidden((self.entry(latent) + self.sector).relu_()).relu_()
        log_range, x, y, z, valid, *classes = (head(hidden) for head in self.heads)
        return Decoded(log_range, torch.stack([x, y, z]), valid, torch.stack(classes))


def describe_encoder(encoder: Encoder) -> dict[str, Any]:
    return {"sensor": encoder.sensor.model_dump(), "shape": encoder.shape.model_dump()}


def encoder_from(description: dict[str, Any]) -> Encoder:
    return Encoder(SensorSettings(**description["sensor"]), EncoderShape(**description["shape"]))


def save_encoder(path: Path, encoder: Encoder) -> None:
    write_weights(path, "an encoder", encoder, **describe_encoder(encoder))


def load_encoder(path: Path) -> Encoder:
    weights, description = read_weights(path, "an encoder")
    encoder = encoder_from(description)
    encoder.load_state_dict(weights)
    return encoder
