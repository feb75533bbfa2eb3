"""The student, as a robot runs it: from the waist camera, the IMU and the joints to joint targets."""

import math
import os
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from romnav.core.frames import into_world
from romnav.core.jit import kernel
from romnav.deploy.bundle import Bundle
from romnav.deploy.imaging import Camera
from romnav.deploy.inputs import STALE_AFTER, Stamped, Unusable, finite, moment, reading, unit
from romnav.deploy.kinematics import LINK, place_soles
from romnav.observe import waist
from romnav.observe.gait import GAIT, GROUND
from romnav.observe.ground_memory import LAYERS, MEMORY, forget, recall, remember
from romnav.observe.mind import MIND, SEEN, act, heed, plan, still_foot, view
from romnav.observe.odometry import ODOMETER, reckon
from romnav.observe.steppability import COST_LAYERS
from romnav.observe.survey import COLUMNS, ROWS
from romnav.robot import g1

WALKING = "walking"
GRAVITY = 9.81  # m/s²
SELF = np.dtype(
    [("believed", g1.STATE), ("odometer", ODOMETER), ("gait", GAIT), ("mind", MIND), ("ground", GROUND)], align=True
)
_ONLY = np.zeros(1, np.int64)  # the list of robots


class Targets(NamedTuple):
    angles: np.ndarray  # [29], in the order of Unitree's SDK
    status: str  # WALKING, or the reason for standing or holding still


class Stepper:
    """Call `step` every 20 ms, and `see` with each frame. It starts from a robot that stands at rest."""

    def __init__(self, bundle: Bundle) -> None:
        facts, joints = bundle.section("student", SEEN), bundle.facts["joints"]
        self._actor, self._surveyor = bundle.network("student"), bundle.network("surveyor")
        self._spotter, self._kept = bundle.network("spotter") if "colour" in facts else None, facts["kept_frames"]
        self._depth, self._colour = (
            Camera(facts["depth"], waist.DEPTH_SHAPE),
            Camera(facts.get("colour", facts["depth"]), waist.COLOUR_SHAPE),
        )
        self.links = np.array(
            [tuple(link[name] for name in LINK.names or ()) for link in facts["links"]], LINK
        ).reshape(g1.LEG_JOINTS)
        self.stiffness, self.damping = np.array(joints["stiffness"]), np.array(joints["damping"])
        self.reset()

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> "Stepper":
        """It takes a trial step, so that its kernels are compiled before the robot moves."""
        with (bundle := Bundle(folder)).checking():
            stepper = cls(bundle)
            stepper.see(np.zeros((4, 4, 3)), np.ones((4, 4)), 0.0)
            stepper.step(g1.REST, 0 * g1.REST, (1, 0, 0, 0), (0, 0, 0), (0, 0, GRAVITY), (0, 0, 0), 0.0)
        stepper.reset()
        return stepper

    def reset(self) -> None:
        self._self, self._memory, self._targets = np.zeros(1, SELF), np.zeros(1, MEMORY), g1.REST.copy()
        self._survey, self._costs = (
            np.zeros((2, ROWS, COLUMNS), np.float32),
            np.zeros((COST_LAYERS, ROWS, COLUMNS), np.float32),
        )
        self._past = deque[tuple[float, np.ndarray]](maxlen=round(STALE_AFTER / g1.CONTROL_PERIOD))  # believed states
        self._frame: tuple[float, np.ndarray, np.ndarray] | None = None  # on its way to the memory
        self._seen_at, self._blindness = -math.inf, "missing camera"
        forget(self._memory, _ONLY)

    def see(self, colour: ArrayLike | None, depth: ArrayLike | None, time: float) -> None:
        """RGB [rows, columns, 3] from 0 to 255, and depth in metres along the camera's axis, taken at `time`.

        It uses a frame every 0.24 s, and passes over the others.
        """
        try:
            if 0 <= (taken := moment(time)) - self._seen_at < (waist.FRAME_TICKS - 0.5) * g1.CONTROL_PERIOD:
                return
            ranges, hazards = (
                self._depth.ranges(reading(depth, "depth", (None, None), taken)),
                np.zeros((1, 0, 0), np.float32),
            )
            if self._spotter:
                colours = self._colour.colours(reading(colour, "colour", (None, None, 3), taken))
                if not np.isfinite(colours).all():
                    raise Unusable("non-finite colour")
                (hazards,) = self._spotter(colours[None].clip(0, 255).round().astype(np.uint8))
            self._frame, self._seen_at, self._blindness = (taken, ranges[None], hazards), taken, "stale camera"
        except Unusable as reason:
            self._blindness = str(reason)

    def step(
        self,
        joint_angles: ArrayLike | Stamped | None,
        joint_speeds: ArrayLike | Stamped | None,
        quaternion: ArrayLike | Stamped | None,
        gyroscope: ArrayLike | Stamped | None,
        accelerometer: ArrayLike | Stamped | None,
        command: ArrayLike | Stamped | None,
        time: float,
    ) -> Targets:
        """Joints are [29], and the IMU is the pelvis's. Without a camera or a command, it balances on the spot.

        Without joints or an IMU it cannot, and repeats its last targets.
        """
        believed, status = self._self["believed"], WALKING
        try:
            now, count = moment(time), len(g1.JOINTS)
            believed["joint_angle"] = finite(joint_angles, "joint angles", count, now)
            believed["joint_speed"] = finite(joint_speeds, "joint speeds", count, now)
            believed["quat"] = unit(finite(quaternion, "quaternion", 4, now), "the IMU")
            believed["spin_b"] = finite(gyroscope, "gyroscope", 3, now)
            force = finite(accelerometer, "accelerometer", 3, now)
        except Unusable as reason:
            return Targets(self._targets.copy(), str(reason))
        try:
            if not abs(now - self._seen_at) <= STALE_AFTER:
                raise Unusable(self._blindness)
            wanted = finite(command, "command", 3, now).clip(g1.COMMAND_LOW, g1.COMMAND_HIGH)
        except Unusable as reason:
            wanted, status = np.zeros(3), str(reason)

        due, seen = _feel(self._self, self.links, force, wanted), np.zeros(1, SEEN)
        self._past.append((now, believed.copy()))
        self._remember()
        if due:
            recalled = np.empty((1, ROWS, COLUMNS, len(LAYERS)), np.float32)
            recall(0, 1, recalled, _ONLY, self._memory, self._self["mind"]["anchor"].copy())
            self._survey = self._surveyor(recalled)[0][0]
        _view(seen, self._self, wanted, self._survey, self._costs, due)
        _act(self._targets, self._self, self._actor(seen.view(np.float32)[None])[0][0])
        return Targets(self._targets.copy(), status)

    def _remember(self) -> None:
        """A frame is placed by the state that was believed when it was taken."""
        if self._frame:
            (taken, ranges, hazards), self._frame = self._frame, None
            then, believed = min(self._past, key=lambda past: abs(past[0] - taken))
            if abs(then - taken) <= g1.CONTROL_PERIOD or len(self._past) == 1:
                remember(
                    0, 1, _ONLY, self._memory, believed, ranges, hazards, self._depth.rays @ waist.MOUNT.T, self._kept
                )


@kernel
def _feel(selves: np.ndarray, links: np.ndarray, force: np.ndarray, command: np.ndarray) -> bool:
    """Whether a survey is due."""
    own: Any = selves[0]
    place_soles(own.believed, links)
    if not own.mind.surveyed:
        own.odometer.soles[:] = own.believed.sole_position_w
    gained = (np.array(into_world(own.believed.quat, force)) - np.array((0.0, 0.0, GRAVITY))) * g1.CONTROL_PERIOD
    reckon(own.believed, own.odometer, gained, still_foot(own.gait))
    return heed(own.mind, own.gait, own.believed, command)


@kernel
def _view(
    seen: np.ndarray, selves: np.ndarray, command: np.ndarray, survey: np.ndarray, costs: np.ndarray, due: bool
) -> None:
    own: Any = selves[0]
    if due:
        plan(own.mind, own.gait, own.believed, command, survey, costs)
    view(seen[0], own.ground, own.mind, own.gait, own.believed, command, survey, costs)


@kernel
def _act(targets: np.ndarray, selves: np.ndarray, action: np.ndarray) -> None:
    act(targets, selves[0].mind, selves[0].gait, action)
