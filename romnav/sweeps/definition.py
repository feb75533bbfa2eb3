"""A sweep's file, and the trials that it stands for."""

from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from romnav.core.config import Settings, checked, load_settings, merged

MOST_TRIALS = 1000  # in one sweep
Overrides = dict[str, Any]  # of a `Recipe`


class SweepSettings(Settings):
    """What a profile makes of every sweep."""

    most_seeds: PositiveInt
    episodes: PositiveInt
    base: Overrides


class Arm(Settings):
    """Each study adds the ways in which its arms are trained."""

    set: Overrides = Field(default_factory=dict)
    # What a paper reports: metrics; the reference's lead, by `group/metric`; and its finding.
    paper: dict[str, float] = Field(default_factory=dict)
    paper_lead: dict[str, float] = Field(default_factory=dict)
    finding: Literal["worse", "equal"] | None = None


class Recipe(Settings):
    """Each study adds the sections of `params.yaml` that its sweeps can change."""

    seeded: ClassVar[tuple[str, ...]]  # the sections that take a trial's seed
    arm: ClassVar[type[Arm]]


A = TypeVar("A", bound=Arm)


class Sweep(Settings, Generic[A]):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # an arm may be named by a number

    title: str
    seeds: list[NonNegativeInt] = Field(min_length=1)
    base: Overrides = Field(default_factory=dict)
    arms: dict[str, A] = Field(min_length=1)  # the first is the reference

    @model_validator(mode="after")
    def _is_of_a_sound_size(self) -> "Sweep":
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is listed twice")
        if len(self.seeds) * len(self.arms) > MOST_TRIALS:
            raise ValueError(f"arms times seeds exceed the limit of {MOST_TRIALS:,} trials")
        return self


class Trial(NamedTuple):
    name: str  # of its arm
    seed: int
    arm: Any  # of its study, as is the next
    recipe: Any


def read_sweeps(folder: Path, start: Recipe, settings: SweepSettings) -> dict[str, tuple[Sweep, list[Trial]]]:
    """By the files' names. Each of these overrides the last: `start`, the profile's base, the file's, and the arm."""
    sweeps = {}
    for file in sorted(folder.glob("[!.]*.y*ml")):
        sweep, trials = load_settings(Sweep[start.arm], file), []  # type: ignore[name-defined]
        for name, arm in sweep.arms.items():
            for seed in sweep.seeds[: settings.most_seeds]:
                seeds = {section: {"seed": seed} for section in start.seeded}
                values = merged(start.model_dump(), settings.base, sweep.base, arm.set, seeds)
                trials.append(Trial(name, seed, arm, checked(type(start), values, f"the arm {name!r} of {file}")))
        sweeps[file.stem] = sweep, trials
    return sweeps
