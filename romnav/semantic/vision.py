"""A student's two networks of sight: hazards in a colour image, and a survey from the memory."""

import os
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from romnav.core.errors import RomnavError
from romnav.learn.precision import HAS_BFLOAT16, quick_products
from romnav.observe.ground_memory import LAYERS
from romnav.observe.survey import HEIGHT_LIMIT

WIDTH, BACKBONE_FEATURES, PATCH = 32, 384, 14
PRECISION = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
_IMAGENET = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]  # DINOv2's mean and deviation
_LAYER_SCALES = torch.tensor([1.0, 4.0, 15.0, 1.0, 2.0, 1.0])[:, None, None]


def as_planes(images: torch.Tensor) -> torch.Tensor:
    """[N, rows, columns, channels] as torch wants it, without a copy."""
    return images.permute(0, 3, 1, 2)


@cache
def load_backbone(
    source: str, blocks: int, device: torch.device | str = "cpu", precise: bool = False
) -> Callable[[torch.Tensor], torch.Tensor]:
    """The first blocks of a frozen DINOv2-S, from the hub or a folder: uint8 images in, feature planes out."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from transformers import Dinov2Model, logging

    logging.set_verbosity_error()  # it would list the weights of the blocks that are left out
    logging.disable_progress_bar()
    dtype = torch.float32 if precise else PRECISION
    try:
        model = Dinov2Model.from_pretrained(source, num_hidden_layers=blocks, dtype=dtype, use_safetensors=True)
    except (OSError, ValueError, RuntimeError) as error:
        raise RomnavError(f"cannot load DINOv2 from {source!r}: {error}") from None
    if model.config.hidden_size != BACKBONE_FEATURES:
        raise RomnavError(f"{source!r} has {model.config.hidden_size} features, and DINOv2-S has {BACKBONE_FEATURES}")
    torch.nn.Module.to(model.requires_grad_(False), device)
    mean, deviation = _IMAGENET.to(device)

    @torch.no_grad()
    def features(images: torch.Tensor) -> torch.Tensor:
        tokens = model(((images / 255 - mean) / deviation).to(dtype)).last_hidden_state[:, 1:]
        return tokens.unflatten(1, (images.shape[2] // PATCH, -1)).permute(0, 3, 1, 2)

    return features


class Estimate(NamedTuple):
    tops: torch.Tensor  # heights; in a gap, of no meaning
    gaps: torch.Tensor  # logits, as is the next
    hazards: torch.Tensor

    def survey(self) -> torch.Tensor:
        """A cell with a fair chance of being a gap is one."""
        return torch.stack([torch.where(self.gaps > -0.5, -HEIGHT_LIMIT, self.tops), self.hazards.sigmoid()], dim=1)


class Hourglass(nn.Module):
    """A U-Net that works at a half and a quarter of the image's size."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.stem = nn.Conv2d(inputs, WIDTH, 4, stride=2, padding=1)
        self.down, self.up = nn.Conv2d(WIDTH, 2 * WIDTH, 3, stride=2, padding=1), nn.Conv2d(2 * WIDTH, WIDTH, 1)
        self.fine = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(2))
        self.coarse = nn.ModuleList(nn.Conv2d(2 * WIDTH, 2 * WIDTH, 3, padding=gap, dilation=gap) for gap in (1, 2))
        self.last = nn.ReLU()  # a module, so that Grad-CAM can watch it
        self.head = nn.Conv2d(WIDTH, 4 * outputs, 3, padding=1)

    def forward(self, planes: torch.Tensor, context: torch.Tensor | None = None) -> torch.Tensor:
        with quick_products(self, also_in_evaluation=True):
            fine = self.stem(planes).relu_()
            fine = fine + self.fine[0](fine).relu_()
            coarse = self.down(fine)
            if context is not None:
                coarse = coarse + functional.interpolate(context.to(coarse.dtype), coarse.shape[2:])
            coarse = coarse.relu_()
            for layer in self.coarse:
                coarse = coarse + layer(coarse).relu_()
            fine = self.last(self.fine[1](fine + functional.interpolate(self.up(coarse), fine.shape[2:])))
            return functional.pixel_shuffle(self.head(fine).float(), 2)


class Spotter(nn.Module):
    """The logit that each pixel of a colour image shows a hazard."""

    def __init__(self, with_backbone: bool) -> None:
        super().__init__()
        self.hourglass = Hourglass(4, 1)
        self.context = nn.Conv2d(BACKBONE_FEATURES, 2 * WIDTH, 1) if with_backbone else None

    def forward(self, images: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        light = (images + 8.0).log_()  # a stain multiplies the floor's colour, so here it adds
        planes = torch.cat([4 * (light - light.mean((2, 3), keepdim=True)), light[:, 1:2] - 4.8], dim=1)
        context = self.context(0.2 * features.float()) if self.context else None
        return self.hourglass(planes.contiguous(memory_format=torch.channels_last), context)[:, 0] - 3


class Surveyor(nn.Module):
    """From what the memory recalls to a survey: it sharpens, and fills in what was hidden.

    Gaps are mostly seen as a lack of points, and a blurred one is worthless. So they are a class, not a height.
    """

    def __init__(self) -> None:
        super().__init__()
        self.hourglass = Hourglass(len(LAYERS) + 2, 4)

    def forward(self, recalled: torch.Tensor) -> Estimate:
        sureness, heights = recalled[:, :1], recalled[:, 1:2]
        seen = 1.0 * (sureness > 0)
        share, sureness_around, height_around = _around(torch.cat([seen, sureness, heights], dim=1)).split(1, dim=1)
        relief = (25 * (heights - height_around / (share + 1e-3))).tanh() * seen
        last_seen = (seen * torch.arange(seen.shape[2], device=seen.device)[:, None]).cummax(dim=2).values.long()
        heights = heights.gather(2, last_seen)  # unseen ground goes on as it was last seen, as above a flight
        planes = torch.cat([sureness, heights, recalled[:, 2:]], dim=1)
        planes = torch.cat([planes * _LAYER_SCALES.to(planes.device), relief, 5 * (sureness - sureness_around)], dim=1)
        kept, added, gaps, hazards = self.hourglass(planes.contiguous(memory_format=torch.channels_last)).unbind(1)
        tops = (kept + 1).sigmoid() * heights[:, 0] + 0.03 * added.clamp(-5, 5).sinh()
        return Estimate(tops + (tops.clamp(-HEIGHT_LIMIT, HEIGHT_LIMIT) - tops).detach(), gaps - 1, hazards - 3)


def _around(planes: torch.Tensor) -> torch.Tensor:
    return functional.avg_pool2d(planes.contiguous(memory_format=torch.channels_last), 5, stride=1, padding=2)


def gaps_in(heights: torch.Tensor) -> torch.Tensor:
    """The cells of true surveys that lie far below some ground within 20 cm. Walls do not count as ground."""
    ground = torch.where(heights < 0.4, heights, -HEIGHT_LIMIT)[:, None]
    highest = functional.max_pool2d(functional.max_pool2d(ground, (11, 1), 1, (5, 0)), (1, 11), 1, (0, 5))
    return highest[:, 0] - heights > 0.42
