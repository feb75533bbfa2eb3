"""A stand-in for torch's `cuda` device. It computes on the CPU, and refuses what a GPU would refuse."""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

GPU = torch.device("cuda:0")
WAITS = {"item", "tolist", "nonzero", "__bool__", "__float__", "__int__", "__index__"}
TAKES_BOTH = {"copy_", "_has_compatible_shallow_copy_type", "__set__", "view_as", "expand_as"}


def is_there(tensor):
    return getattr(tensor.untyped_storage(), "on_gpu", False)


def marked(value):
    for tensor in filter(torch.is_tensor, tree_leaves(value)):
        tensor.untyped_storage().on_gpu = True
    return value


class PretendGpu(TorchFunctionMode):
    """`transfers` names each call that copied to or from the host, or made it wait."""

    def __init__(self):
        super().__init__()
        self.transfers = []

    def __torch_function__(self, function, types, arguments=(), options=None):
        name, options = function.__name__, dict(options or {})
        if name == "__get__":
            return self._attribute(function, arguments[0])
        if name == "_parse_to":
            return function(*arguments, **options)
        if name == "cpu":
            return self._moved(arguments[0], torch.device("cpu"), None)
        if name == "to":
            return self._moved(arguments[0], *torch._C._nn._parse_to(*arguments[1:], **options)[:2])
        tensors = list(
            filter(torch.is_tensor, tree_leaves(arguments[0] if name == "__deepcopy__" else [arguments, options]))
        )
        there = any(map(is_there, tensors))
        if there:
            self._check(name, tensors)
        if options.get("device") is not None:
            there, options["device"] = torch.device(options["device"]).type == "cuda", "cpu"
        if there and name in ("tensor", "as_tensor", "new_tensor"):
            self.transfers.append(name)
        result = function(*arguments, **options)
        return marked(result) if there and name not in ("copy_", "view_as", "expand_as") else result

    def _attribute(self, getter, tensor):
        value = getter(tensor)
        answers = {"device": GPU, "is_cuda": True, "is_cpu": False}
        return answers.get(getter.__self__.__name__, marked(value)) if is_there(tensor) else value

    def _moved(self, tensor, device, dtype):
        there = is_there(tensor) if device is None else device.type == "cuda"
        if there != is_there(tensor):
            self.transfers.append("to")
            tensor = tensor.clone()
        tensor = tensor.to(dtype or tensor.dtype)
        return marked(tensor) if there else tensor

    def _check(self, name, tensors):
        assert name not in ("numpy", "__array__"), "NumPy cannot read a GPU's tensor"
        mixed, indexing = any(each.ndim and not is_there(each) for each in tensors), name.endswith("etitem__")
        indexed_from_host = indexing and is_there(tensors[0]) and (name == "__getitem__" or is_there(tensors[-1]))
        assert not mixed or indexed_from_host or name in TAKES_BOTH, f"`{name}` was given tensors of two devices"
        if mixed or name in WAITS or (indexing and any(each.dtype == torch.bool for each in tensors[1:])):
            self.transfers.append(name)
