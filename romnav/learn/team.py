"""The workers of one training. Each rolls out its share of the robots, and all average their gradients.

They are the members of torch's default process group. Without one, this process works alone.
"""

from collections.abc import Iterable

import numpy as np
import torch
from torch import distributed

from romnav.core.seeds import generator


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def seeded(seed: int, purpose: str) -> np.random.Generator:
    """Seed torch alike on all workers, so that they make the same networks. Returns this one's own generator."""
    torch.manual_seed(seed)
    return generator(seed, purpose, rank())


def draw_apart() -> None:
    """Give each worker but the first its own random numbers in torch."""
    if rank():
        torch.manual_seed(int(torch.randint(2**62, ())) + rank())


def average_gradients(parameters: Iterable[torch.nn.Parameter]) -> None:
    if size() > 1:
        # rsl-rl's own reduction takes flat views, which channels-last gradients do not have.
        gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
        distributed.all_reduce(total := torch.cat([gradient.flatten() for gradient in gradients]))
        for gradient, part in zip(gradients, total.split([gradient.numel() for gradient in gradients]), strict=True):
            gradient.copy_(part.view(gradient.shape) / size())
