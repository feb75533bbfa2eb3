"""Half-precision products in training, on processors that make them quick. Evaluation is always in float32."""

import torch

HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # elsewhere torch emulates it, slowly


def quick_products(module: torch.nn.Module) -> torch.autocast:
    return torch.autocast("cpu", enabled=module.training and HAS_BFLOAT16)
