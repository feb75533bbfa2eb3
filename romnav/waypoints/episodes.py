"""Episodes in the format of VLN-CE-Isaac: gzipped JSON, with z up and quaternions wxyz."""

import gzip
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, ValidationError, model_validator

from romnav.core.errors import RomnavError
from romnav.core.files import atomic
from romnav.core.frames import yaw_of
from romnav.world.importing.convert import FARTHEST
from romnav.world.routes import evenly, lengths_along

MOST_BYTES, LONGEST_ROUTE = 2**28, 1000.0  # of JSON; m
Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Point = tuple[Coordinate, Coordinate, Coordinate]


class Record(BaseModel):
    """Fields that romnav does not use are kept."""

    model_config = ConfigDict(extra="allow", frozen=True, allow_inf_nan=False)


class Goal(Record):
    position: Point
    radius: PositiveFloat


class Instruction(Record):
    instruction_text: str


class Info(Record):
    geodesic_distance: NonNegativeFloat


class Episode(Record):
    episode_id: int | str
    trajectory_id: int | str
    scene_id: str
    start_position: Point
    start_rotation: tuple[float, float, float, float]
    goals: list[Goal] = Field(min_length=1)
    instruction: Instruction
    reference_path: list[Point]
    gt_locations: list[Point]
    gt_actions: list[int]
    info: Info

    @model_validator(mode="after")
    def _is_walkable(self) -> "Episode":
        if abs(np.linalg.norm(self.start_rotation) - 1) > 0.01:
            raise ValueError("start_rotation must be a unit quaternion, wxyz")
        if not 0 < lengths_along(self._corners())[-1] <= LONGEST_ROUTE:
            raise ValueError(f"its route must have a length, of at most {LONGEST_ROUTE:g} m")
        return self

    def start(self) -> np.ndarray:
        return np.r_[self.start_position[:2], yaw_of(np.array(self.start_rotation))]

    def route(self) -> np.ndarray:
        return evenly(self._corners())

    def _corners(self) -> np.ndarray:
        """Of the two paths, the finer: Matterport's viewpoints lie metres apart, and lines between them cut corners."""
        path = max(self.reference_path, self.gt_locations, key=len)
        return np.array([self.start_position, *path, self.goals[0].position])


class _File(Record):
    episodes: list[Episode] = Field(min_length=1)


def read_episodes(path: Path) -> list[Episode]:
    """A name that does not end in `.gz` is plain JSON."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise RomnavError(f"{path} holds more than the limit of {MOST_BYTES >> 20} MiB of JSON")
        return _File.model_validate(json.loads(text)).episodes
    except ValidationError as error:
        faults = [f"  {'.'.join(map(str, fault['loc'])) or 'the file'}: {fault['msg']}" for fault in error.errors()[:5]]
        raise RomnavError("\n".join([f"{path} does not hold VLN-CE-Isaac episodes:", *faults])) from None
    except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise RomnavError(f"cannot read {path}: {error}") from None


def write_episodes(path: Path, episodes: Sequence[Episode]) -> None:
    text = _File(episodes=list(episodes)).model_dump_json().encode()
    with atomic(path) as temporary:
        temporary.write_bytes(gzip.compress(text, mtime=0) if path.suffix.lower() == ".gz" else text)
