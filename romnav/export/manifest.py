"""The facts that a robot needs beside the networks. Lengths are in metres, and only `view`s are in degrees."""

from typing import Any

import numpy as np

from romnav.deploy.bundle import layout_of
from romnav.evaluate.navigation import CLOSE_IN, SUCCESS_RADIUS
from romnav.locomotion.walker import Walker
from romnav.navigation.policy import Policy
from romnav.navigation.shielded import RIG
from romnav.navigation.task import ARRIVED
from romnav.observe import waist
from romnav.observe.gait import STEP_TICKS, observation
from romnav.observe.ground_memory import KEPT_FRAMES
from romnav.observe.mind import SEEN
from romnav.observe.state import PERIOD, STATE
from romnav.robot import g1
from romnav.robot.model import robot_spec
from romnav.semantic.student import Student
from romnav.sensors.rays import ZED_MINI_VIEW
from romnav.sensors.rig import CROWDING, MIN_RANGE, build_rig
from romnav.sensors.settings import RigSettings
from romnav.world.scene import LEVEL

Facts = dict[str, Any]


def describe(policy: Policy, walker: Walker, student: Student | None) -> Facts:
    model = robot_spec(len(g1.JOINTS), g1.CONTROL_PERIOD).compile()
    return {
        "rates": {
            "navigation": 1 / PERIOD,
            "joints": 1 / g1.CONTROL_PERIOD,
            "waist_camera": 1 / (waist.FRAME_TICKS * g1.CONTROL_PERIOD),
        },
        "command_limits": {"low": g1.COMMAND_LOW.tolist(), "high": g1.COMMAND_HIGH.tolist()},
        "joints": {
            "names": [f"{name}_joint" for name in g1.JOINTS],
            "rest": g1.REST.tolist(),
            "stiffness": g1.STIFFNESS.tolist(),
            "damping": g1.DAMPING.tolist(),
            "lowest": model.jnt_range[1:, 0].tolist(),
            "highest": model.jnt_range[1:, 1].tolist(),
            "most_torque": model.jnt_actfrcrange[1:, 1].tolist(),
        },
        "navigation": _navigation(policy),
        "walker": {
            "observation": layout_of(observation(walker.driven)),
            "driven": walker.driven,
            "step_ticks": STEP_TICKS,
            "corrections": walker.corrections.tolist(),
        },
        **({"student": _student(student, model)} if student else {}),
    }


def _views(radians: np.ndarray) -> Facts:
    """The policy's, and the real camera's, which a user may edit."""
    return dict.fromkeys(("view", "real_view"), np.degrees(radians).round(6).tolist())


def _navigation(policy: Policy) -> Facts:
    settings = RigSettings.model_validate({name: encoder.sensor for name, encoder in policy.encoders.items()})
    sensors = {
        name: getattr(settings, name).model_dump()
        | {
            "min_range": MIN_RANGE,
            "position": np.add(g1.TORSO_OFFSET, sensor.offset).tolist(),
            "rotation": sensor.mount.tolist(),
        }
        for name, sensor in build_rig(settings).items()
    }
    return {
        "observation": layout_of(STATE),
        "memory": policy.actor.settings.memory,
        "arrival": {"there": ARRIVED, "near": SUCCESS_RADIUS, "close_in": CLOSE_IN, "level": LEVEL},
        "lidar": sensors["lidar"] | {"crowding": CROWDING * settings.lidar.levelled},
        "depth": sensors["depth"] | _views(ZED_MINI_VIEW) | {"shape_for_filter": [RIG.depth.rows, RIG.depth.columns]},
    }


def _student(student: Student, model: Any) -> Facts:
    legs = [model.joint(joint + 1) for joint in range(g1.LEG_JOINTS)]  # after the free one
    middle = 2 * np.arctan(np.tan(waist.DEPTH_VIEW / 2) * np.divide(waist.COLOUR_SHAPE, waist.DEPTH_SHAPE)[::-1])
    return {
        "observation": layout_of(SEEN),
        "kept_frames": KEPT_FRAMES if student.senses.memory else 1,
        "depth": _views(waist.DEPTH_VIEW) | {"min_range": waist.NEAREST, "max_range": waist.FARTHEST},
        **({"colour": _views(middle)} if student.spotter else {}),
        "links": [
            {
                "position": model.body_pos[joint.bodyid[0]].tolist(),
                "quat": model.body_quat[joint.bodyid[0]].tolist(),
                "axis": joint.axis.tolist(),
            }
            for joint in legs
        ],
    }
