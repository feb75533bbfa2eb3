import mujoco
import numpy as np
import pytest

from romnav import RomnavError
from romnav.robot import g1
from romnav.robot.model import read_urdf
from romnav.robot.physics import Build, Physics, standing
from romnav.robot.settings import PhysicsSettings
from romnav.world.shapes import Label, block

FLOOR = block(Label.GROUND, (-5, -5, -1), (5, 5, 0))
REST = g1.REST[None, : g1.LEG_JOINTS]


def stand_in(scenes, joints=12, height=0.0, builds=None):
    count = len(scenes)
    physics = Physics(scenes, count, PhysicsSettings(joints=joints, timestep=0.005))
    physics.place(
        np.arange(count), np.arange(count), standing(np.tile([0, 0, height], (count, 1)), np.zeros(count)), builds
    )
    return physics


def test_both_models_have_the_urdfs_mass_and_one_pose():
    legs, whole = stand_in([FLOOR], 12), stand_in([FLOOR], 29)
    assert [whole.models[0].joint(1 + index).name for index in range(29)] == [f"{name}_joint" for name in g1.JOINTS]
    mass = sum(float(mass.get("value")) for mass in read_urdf().iter("mass"))
    centres = []
    for physics in (legs, whole):
        model, data = physics.models[0], mujoco.MjData(physics.models[0])
        assert model.body_mass.sum() == pytest.approx(mass, abs=1e-3)
        data.qpos = physics.state[0, 1 : 1 + model.nq]
        mujoco.mj_forward(model, data)
        centres.append(data.subtree_com[1].copy())
        assert physics.robots["sole_position_w"][0, :, 2] == pytest.approx(0, abs=3e-3)
        assert physics.robots["torso_position_w"][0] == pytest.approx(
            np.add(g1.TORSO_OFFSET, (0, 0, g1.PELVIS_HEIGHT)), abs=1e-4
        )
    assert centres[0] == pytest.approx(centres[1], abs=1e-5)


def test_a_robot_in_the_air_falls_freely():
    physics = stand_in([FLOOR], height=5)
    for _ in range(10):
        physics.step(REST)
    assert physics.robots["velocity_w"][0] == pytest.approx([0, 0, -9.81 * 0.2], abs=1e-3)


def test_the_feet_carry_the_weight_and_the_payload():
    physics = stand_in([FLOOR, FLOOR], builds=[Build(1, 0, 1), Build(1, 5, 1)])
    forces = []
    for _ in range(30):
        physics.step(REST)
        forces.append(physics.robots["foot_force_w"][:, :, 2].sum(axis=1))
    assert np.mean(forces[15:], axis=0) == pytest.approx(9.81 * np.array([33.34, 38.34]), rel=0.05)


@pytest.mark.parametrize("joints", [12, 29])
def test_each_part_collides_but_standing_is_no_collision(joints):
    toe = block(Label.OBSTACLE, (0.12, -1, 0), (1, 1, 0.1))
    head = block(Label.GROUND, (-1, -1, 1.28), (1, 1, 2))
    arm = block(Label.OBSTACLE, (-1, 0.24, 0.6), (1, 1, 0.9))
    physics = stand_in([FLOOR, *(np.concatenate([FLOOR, part]) for part in (toe, head, arm))], joints)
    physics.step(REST)
    assert physics.robots["collided"].tolist() == [False, True, True, True]


def test_a_robot_moves_the_same_alone_as_in_a_batch_and_not_at_all_when_inactive():
    alone, batch = stand_in([FLOOR]), stand_in([FLOOR.repeat(3), FLOOR, FLOOR])
    start = batch.robots[2].copy()
    for _ in range(10):
        alone.step(REST + 0.1)
        batch.step(REST + 0.1, np.array([0, 1]))
    assert batch.robots["joint_angle"][1] == pytest.approx(alone.robots["joint_angle"][0], abs=1e-6)
    assert batch.robots[2] == start


def test_latency_holds_the_last_targets():
    prompt, late = (stand_in([FLOOR], height=5, builds=[Build(1, 0, 1, latency=latency)]) for latency in (0, 0.02))
    for targets in (REST, REST + 0.3):
        prompt.step(targets)
    for targets in (REST + 0.3, REST - 1):
        late.step(targets)
    assert late.robots["joint_angle"] == pytest.approx(prompt.robots["joint_angle"])
    assert np.abs(prompt.robots["joint_angle"] - g1.REST).max() > 0.05


def test_a_nan_target_is_named():
    with pytest.raises(RomnavError, match="NaN or infinity in the physics' `joint targets`"):
        stand_in([FLOOR]).step(REST * np.nan)
