"""Half-precision products in training, on processors that make them quick. Evaluation is always in float32."""

import torch

HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # elsewhere torch emulates it, slowly


def device_of(module: torch.nn.Module) -> torch.device:
    return next(module.parameters()).device


def quick_products(module: torch.nn.Module, also_in_evaluation: bool = False) -> torch.autocast:
    kind = "cuda" if device_of(module).type == "cuda" else "cpu"
    quick = (module.training or also_in_evaluation) and (kind == "cuda" or HAS_BFLOAT16)
    return torch.autocast(kind, torch.bfloat16, enabled=quick)
