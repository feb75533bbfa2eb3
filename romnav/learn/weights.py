"""Trained networks on disk: safetensors, stamped with the facts needed to rebuild and check them."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from romnav.core.errors import RomnavError
from romnav.core.files import atomic, read_stamp, stamp

SHIPPED = Path(__file__).parents[1] / "policies"


def write_weights(path: Path, holds: str, network: torch.nn.Module, /, **facts: Any) -> None:
    tensors = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    with atomic(path) as temporary:
        temporary.write_bytes(save(tensors, {"romnav": stamp(holds, facts)}))


def read_weights(path: Path, holds: str) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            facts = read_stamp(path, (file.metadata() or {}).get("romnav"), holds)
            return {name: file.get_tensor(name) for name in file.keys()}, facts  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise RomnavError(f"cannot read {path}: {error}") from None
