"""Options that several commands share, and what they stand for."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from romnav.core.errors import RomnavError
from romnav.core.limits import MOST_PERTURBATION

PUBLISHED_TIMESTEP = 0.005  # s


class Joints(StrEnum):
    whole = "29"
    legs = "12"


class Engine(StrEnum):
    mujoco = "mujoco"
    isaaclab = "isaaclab"


def not_nan(value: float) -> float:
    if math.isnan(value):
        raise BadParameter("it is not a number")
    return value


def _png(figure: Path | None) -> Path | None:
    if figure and not (figure.suffix == ".png" and figure.parent.is_dir()):
        raise RomnavError(f"--figure must name a .png file in a folder that exists, not {figure}")
    return figure


def _parquet(file: Path | None) -> Path | None:
    if file and not (file.suffix == ".parquet" and file.parent.is_dir()):
        raise RomnavError(f"--save must name a .parquet file in a folder that exists, not {file}")
    return file


Save = Annotated[Path | None, Option(callback=_parquet, help="A Parquet file for the episodes, for `romnav view`.")]
Up = Annotated[str | None, Option(help="The scene's up axis, in place of the file's: x, y or z.")]
Units = Annotated[str | None, Option(help="The scene's, in place of the file's: m, cm, mm, ft or in.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, Option(min=0, help="0 is for reports; tune on another.")]
JointCount = Annotated[Joints, Option(help="With 12, the upper body is rigid.")]
Physics = Annotated[Engine, Option(help="Isaac Lab has its own environment: `make setup-isaaclab`.")]
PolicyFile = Annotated[Path | None, Option(help="In place of the shipped policy.")]
WalkerFile = Annotated[Path | None, Option(help="In place of the shipped walker.")]
Backbone = Annotated[str | None, Option(help="A folder that holds DINOv2-S, in place of the hub's.")]
Figure = Annotated[Path | None, Option(callback=_png, help="A PNG file for the routes.")]
Perturbation = Annotated[float, Option(min=0, max=MOST_PERTURBATION, callback=not_nan, help="1 is the paper's 1×.")]
Pose = Annotated[str | None, Option(help="`visual` (the default), `legs`, `true`, or your own `module:name`.")]
Depth = Annotated[str | None, Option(help="Your own `module:name`, in place of the head camera's depth.")]
Columns = Annotated[int | None, Option(min=64, max=2048, help="The width of the images that those get; 160.")]


def physics(joints: Joints, engine: Engine) -> Any:
    from romnav.robot.settings import PhysicsSettings

    return PhysicsSettings.model_validate(
        {"engine": engine.value, "joints": int(joints), "timestep": PUBLISHED_TIMESTEP}
    )


def weights(file: Path | None, shipped: str) -> Path:
    from romnav.learn.weights import SHIPPED

    return file or SHIPPED / f"{shipped}.safetensors"


def sources(pose: str | None, depth: str | None, columns: int | None) -> Any:
    from romnav.pose.localiser import ONBOARD, POSES
    from romnav.pose.sources import named

    if pose in ("legs", "true"):
        if depth or columns:
            raise RomnavError(f"--pose {pose} uses no camera, so it takes no --depth or --columns")
        return POSES[pose]
    own_pose = ONBOARD.pose if pose in (None, "visual") else named(pose)
    return ONBOARD._replace(pose=own_pose, depth=named(depth) if depth else None, columns=columns or ONBOARD.columns)
