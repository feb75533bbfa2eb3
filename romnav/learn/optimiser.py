"""Muon for hidden weight matrices, and Adam for everything else.

torch's own Muon orthogonalises in bfloat16, which is many times slower on a CPU that lacks it.
"""

from typing import Any

import torch
from torch import nn

_NARROWEST = 16  # matrices with a shorter side are inputs, outputs or embeddings


class Muon(torch.optim.Adam):
    def __init__(self, network: nn.Module, rate: float, filters: bool = False) -> None:
        """With `filters`, those of convolutions count as matrices, with a row for each output."""
        parameters, ranks = list(network.parameters()), (2, 4) if filters else (2,)
        self._matrices = [p for p in parameters if p.ndim in ranks and min(p.flatten(1).shape) >= _NARROWEST]
        others = [p for p in parameters if not any(p is matrix for matrix in self._matrices)]
        super().__init__([{"params": others}, {"params": self._matrices}], rate, betas=(0.9, 0.99), fused=True)

    def set_rate(self, rate: float) -> None:
        for group in self.param_groups:
            group["lr"] = rate

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for matrix in self._matrices:
            if matrix.grad is None:
                continue
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            self.state[matrix].setdefault("step", torch.zeros(()))  # Adam expects it of every state that it loads
            momentum.lerp_(matrix.grad, 0.1)
            # The scale gives the step about the size of Adam's, so that one rate serves both.
            step = orthogonalised(matrix.grad.lerp(momentum, 0.9).flatten(1))
            scale = 0.2 * max(step.shape) ** 0.5
            matrix.add_(step.reshape(matrix.shape), alpha=-self.param_groups[1]["lr"] * scale)
            matrix.grad = None  # so that Adam passes over it
        super().step()


class Optimisers:
    """Several that step as one. Only the first shows its rates, so only those adapt to PPO's KL divergence."""

    def __init__(self, *parts: Muon) -> None:
        self.parts, self.param_groups = parts, parts[0].param_groups

    def zero_grad(self) -> None:
        for part in self.parts:
            part.zero_grad()

    def step(self) -> None:
        for part in self.parts:
            part.step()

    def state_dict(self) -> dict[str, Any]:
        return {"parts": [part.state_dict() for part in self.parts]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for part, own in zip(self.parts, state["parts"], strict=True):
            part.load_state_dict(own)
        self.param_groups = self.parts[0].param_groups


def orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """The same singular vectors, with singular values near 1, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    result = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = result @ result.T
        result = torch.addmm(result, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), result, beta=3.4445)
    return result.T if tall else result
