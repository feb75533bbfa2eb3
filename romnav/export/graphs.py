"""The trained networks as plain functions of tensors, and those as ONNX."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from unittest.mock import patch

import torch
from torch import Tensor, nn

from romnav.learn import precision
from romnav.locomotion.walker import Walker
from romnav.navigation.glance import STATE_SIZE
from romnav.navigation.policy import Policy
from romnav.navigation.task import ACTION_SCALE
from romnav.observe import waist
from romnav.observe.ground_memory import LAYERS
from romnav.observe.images import CHANNELS
from romnav.observe.mind import SEEN
from romnav.observe.survey import COLUMNS, ROWS
from romnav.robot import g1
from romnav.semantic.student import Student
from romnav.semantic.vision import as_planes, load_backbone

OPSET = 17


class Graph(NamedTuple):
    """For one robot. Its `function` runs in float32 inside `exactly`."""

    function: Callable[..., Any]
    inputs: dict[str, Tensor]  # examples
    outputs: Sequence[str]


def navigation_graph(policy: Policy) -> Graph:
    actor, encoders = policy.eval().requires_grad_(False).actor, policy.encoders
    scale, low, high = (torch.tensor(values).float() for values in (ACTION_SCALE, g1.COMMAND_LOW, g1.COMMAND_HIGH))

    def navigate(lidar: Tensor, depth: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        tokens, glance = actor.glance(encoders["lidar"].latent(lidar), encoders["depth"].latent(depth), state)
        memory = actor.gru(glance, memory)
        return (actor.mlp(actor.decide(tokens, glance, memory)[-1]) * scale).clamp(low, high), memory

    images = {name: torch.zeros(1, each.sensor.columns, each.sensor.rows, CHANNELS) for name, each in encoders.items()}
    inputs = {"lidar": images["lidar"], "depth": images["depth"], "state": torch.zeros(1, STATE_SIZE)}
    return Graph(navigate, inputs | {"memory": torch.zeros(1, actor.settings.memory)}, ["command", "next_memory"])


def walker_graph(walker: Walker) -> Graph:
    seen = torch.zeros(1, walker.actor.mlp[0].in_features)
    return Graph(nn.Sequential(walker.actor.obs_normalizer, walker.actor.mlp).forward, {"seen": seen}, ["actions"])


def student_graphs(student: Student) -> dict[str, Graph]:
    student, senses = student.eval().requires_grad_(False), student.senses

    def spot(colours: Tensor) -> Tensor:
        assert student.spotter
        planes = as_planes(colours)
        features = (
            load_backbone(senses.backbone, senses.backbone_blocks, precise=True)(planes)
            if senses.backbone_blocks
            else planes
        )
        return student.spotter(planes, features).sigmoid()

    def survey(recalled: Tensor) -> Tensor:
        return student.surveyor(as_planes(recalled)).survey()

    graphs = {
        "student": Graph(student.actor.means, {"seen": torch.zeros(1, SEEN.itemsize // 4)}, ["actions"]),
        "surveyor": Graph(survey, {"recalled": torch.zeros(1, ROWS, COLUMNS, len(LAYERS))}, ["survey"]),
    }
    colours = torch.zeros(1, *waist.COLOUR_SHAPE, 3, dtype=torch.uint8)
    return graphs | ({"spotter": Graph(spot, {"colours": colours}, ["hazards"])} if student.spotter else {})


def exactly() -> Any:
    """A context without half-precision products."""
    return patch.object(precision, "HAS_BFLOAT16", False)


def _running_maximum(graph: Any, planes: Any, _: Any) -> tuple[Any, Any]:
    """ONNX has no `cummax`. The surveyor's is down the rows, and its indices are unused."""
    return (graph.op("MaxPool", planes, kernel_shape_i=[ROWS, 1], pads_i=[ROWS - 1, 0, 0, 0]),) * 2


def as_onnx(graph: Graph) -> bytes:
    module, file, examples = nn.Module(), io.BytesIO(), tuple(graph.inputs.values())
    module.forward = graph.function
    torch.onnx.register_custom_op_symbolic("aten::cummax", _running_maximum, OPSET)
    torch.onnx.register_custom_op_symbolic("aten::sinh", lambda traced, x: traced.op("Sinh", x), OPSET)
    with exactly(), torch.no_grad(), warnings.catch_warnings(action="ignore"):
        graph.function(*examples)  # whatever loads on first use must not be traced
        torch.onnx.export(
            module,
            examples,
            file,  # type: ignore[arg-type]
            input_names=list(graph.inputs),
            output_names=graph.outputs,
            opset_version=OPSET,
            dynamo=False,
        )
    return file.getvalue()
