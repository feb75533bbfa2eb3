"""The physics interface's contract, which both back ends must keep."""

import mujoco
import numpy as np
import pytest

from romnav import RomnavError
from romnav.robot import g1
from romnav.robot.engines import make_physics
from romnav.robot.model import read_urdf, robot_spec
from romnav.robot.physics import Build, standing
from romnav.robot.settings import PhysicsSettings
from romnav.world.shapes import Kind, Label, block, rod, shape

FLOOR = block(Label.GROUND, (-5, -5, -1), (5, 5, 0))
REST = g1.REST[None, : g1.LEG_JOINTS]


@pytest.fixture(params=["mujoco", pytest.param("isaaclab", marks=pytest.mark.isaaclab)])
def stand_in(request):
    def place(scenes, joints=12, height=0.0, builds=None, engine=request.param, **changes):
        count, everyone = len(scenes), np.arange(len(scenes))
        physics = make_physics(scenes, count, PhysicsSettings(engine=engine, joints=joints, timestep=0.005))
        states = standing(np.tile([0, 0, height], (count, 1)), np.zeros(count))
        for name, value in changes.items():
            states[name] = value
        physics.place(everyone, everyone, states, builds)
        return physics

    return place


def test_both_models_have_the_urdfs_mass_and_one_centre_of_it():
    legs, whole = (robot_spec(joints, 0.005).compile() for joints in (12, 29))
    assert [whole.joint(1 + index).name for index in range(29)] == [f"{name}_joint" for name in g1.JOINTS]
    mass = sum(float(mass.get("value")) for mass in read_urdf().iter("mass"))
    centres = []
    for model in (legs, whole):
        data = mujoco.MjData(model)
        assert model.body_mass.sum() == pytest.approx(mass, abs=1e-3)
        data.qpos[7:] = g1.REST[: model.nu]
        mujoco.mj_forward(model, data)
        centres.append(data.subtree_com[1].copy())
    assert centres[0] == pytest.approx(centres[1], abs=1e-5)


@pytest.mark.parametrize("joints", [12, 29])
def test_a_robot_is_placed_with_its_soles_on_the_floor(stand_in, joints):
    (robot,) = stand_in([FLOOR], joints).robots
    assert robot["sole_position_w"][:, 2] == pytest.approx(0, abs=3e-3)
    assert robot["torso_position_w"] == pytest.approx(np.add(g1.TORSO_OFFSET, (0, 0, g1.PELVIS_HEIGHT)), abs=1e-4)


def test_velocity_is_the_worlds_and_spin_is_the_bodys(stand_in):
    facing_left = (0.5**0.5, 0, 0, 0.5**0.5)
    physics = stand_in([FLOOR], height=5, quat=facing_left, velocity_w=(1, 0, 0), spin_b=(2, 0, 0))
    (robot,) = physics.robots.copy()
    swept = np.cross((0, 2, 0), robot["sole_position_w"] - robot["position_w"])
    assert robot["sole_velocity_w"] == pytest.approx(swept + (1, 0, 0), abs=1e-4)
    physics.step(REST)
    assert physics.robots["position_w"][0, :2] == pytest.approx((0.02, 0), abs=1e-3)
    assert physics.robots["spin_b"][0] == pytest.approx((2, 0, 0), abs=0.1)


def test_a_push_adds_to_the_velocity(stand_in):
    physics = stand_in([FLOOR, FLOOR], height=5)
    physics.push(np.array([(0.5, -0.2), (0, 0)]))
    physics.step(REST)
    assert physics.robots["velocity_w"][:, :2] == pytest.approx(np.array([(0.5, -0.2), (0, 0)]), abs=1e-4)


def test_friction_gain_and_imbalance_are_each_robots_own(stand_in):
    builds = [Build(0.05, 0, 1), Build(0.1, 0, 1), Build(1, 0, 1), Build(1, 0, 0.5), Build(1, 0, 1, imbalance=0.2)]
    physics = stand_in([FLOOR] * 5, builds=builds, velocity_w=[(3, 0, 0)] * 2 + [(0, 0, 0)] * 3)
    forces = []
    for _ in range(15):
        physics.step(REST)
        forces.append(physics.robots["foot_force_w"][:2].sum(axis=1))
    (drag, _, support), knees = np.sum(forces, axis=0).T, physics.robots["joint_angle"][:, 3] - g1.REST[3]
    assert -drag / support == pytest.approx([0.05, 0.1], rel=0.02)  # Coulomb's law, while they slide
    assert knees[3] > 1.5 * knees[2] > 0
    assert physics.robots["position_w"][4, 0] > physics.robots["position_w"][2, 0] + 0.005


def test_a_slipping_foot_is_not_kicked_by_the_solver(stand_in):
    physics = stand_in([FLOOR] * 8, builds=[Build(mu, 4, 0.8, 0.03, 0.01) for mu in np.linspace(0.3, 0.65, 8)])
    for _ in range(20):
        physics.step(REST + 0.1)
        assert np.abs(physics.robots["joint_speed"]).max() < 5  # with four iterations, it reaches 45 rad/s


def test_every_kind_of_shape_is_where_the_scene_says(stand_in):
    """Each just touches the head in one scene, and misses it by 2 cm in the next. Clutter must not displace it."""
    top, scenes = g1.PELVIS_HEIGHT + g1.TORSO_OFFSET[2] + 0.48, []
    clutter = [block(Label.OBSTACLE, (0.5, 0.01 * i, 0.5), (0.6, 0.01 * i + 0.01, 0.6)) for i in range(50)]
    for make in (
        lambda z: block(Label.OBSTACLE, (-9, -0.1, z), (0.1, 0.1, z + 0.1)),
        lambda z: rod(Label.OBSTACLE, (0, 0, z), (0, 0, z + 3), 0.1),
        lambda z: shape(Kind.CAPSULE, Label.OBSTACLE, (0.006, 0, z + 2.1), (0.1, 0.1, 2)),
    ):
        scenes += [np.concatenate([*clutter, FLOOR, make(top + gap)]) for gap in (-0.005, 0.02)]
    physics = stand_in(scenes)
    physics.step(REST)
    assert physics.robots["collided"].tolist() == [True, False] * 3


@pytest.mark.isaaclab
@pytest.mark.parametrize("stand_in", ["isaaclab"], indirect=True)
@pytest.mark.parametrize("joints", [12, 29])
def test_isaac_lab_follows_mujoco_through_a_stumble(stand_in, joints):
    scene = np.concatenate([FLOOR, block(Label.STAIR, (0.16, -1, 0), (1, 1, 0.1))])
    ours, reference = stand_in([scene], joints), stand_in([scene], joints, engine="mujoco")
    for physics in (ours, reference):
        physics.push(np.array([(0.6, 0.2)]))
    for step in range(20):
        for physics in (ours, reference):
            physics.step(REST + 0.2 * np.sin(step / 3 + np.arange(12)))
    assert np.abs(ours.robots["position_w"][0, :2]).max() > 0.1
    for name in ("position_w", "quat", "joint_angle"):
        assert ours.robots[name] == pytest.approx(reference.robots[name], abs=5e-3)


def test_a_robot_in_the_air_falls_freely(stand_in):
    physics = stand_in([FLOOR], height=5)
    for _ in range(10):
        physics.step(REST)
    assert physics.robots["velocity_w"][0] == pytest.approx([0, 0, -9.81 * 0.2], abs=1e-3)


def test_the_feet_carry_the_weight_and_the_payload(stand_in):
    physics = stand_in([FLOOR, FLOOR], builds=[Build(1, 0, 1), Build(1, 5, 1)])
    forces = []
    for _ in range(30):
        physics.step(REST)
        forces.append(physics.robots["foot_force_w"][:, :, 2].sum(axis=1))
    assert np.mean(forces[15:], axis=0) == pytest.approx(9.81 * np.array([33.34, 38.34]), rel=0.05)


@pytest.mark.parametrize("joints", [12, 29])
def test_each_part_collides_but_standing_is_no_collision(stand_in, joints):
    toe = block(Label.OBSTACLE, (0.12, -1, 0), (1, 1, 0.1))
    head = block(Label.GROUND, (-1, -1, 1.28), (1, 1, 2))
    arm = block(Label.OBSTACLE, (-1, 0.24, 0.6), (1, 1, 0.9))
    physics = stand_in([FLOOR, *(np.concatenate([FLOOR, part]) for part in (toe, head, arm))], joints)
    physics.step(REST)
    assert physics.robots["collided"].tolist() == [False, True, True, True]


def test_a_robot_moves_the_same_alone_as_in_a_batch_and_not_at_all_when_inactive(stand_in):
    alone, batch = stand_in([FLOOR]), stand_in([FLOOR.repeat(3), FLOOR, FLOOR])
    start = batch.robots[2].copy()
    for _ in range(10):
        alone.step(REST + 0.1)
        batch.step(REST + 0.1, np.array([0, 1]))
    assert batch.robots["joint_angle"][1] == pytest.approx(alone.robots["joint_angle"][0], abs=1e-6)
    assert batch.robots[2] == start


def test_latency_holds_the_last_targets(stand_in):
    prompt, late = (stand_in([FLOOR], height=5, builds=[Build(1, 0, 1, latency=latency)]) for latency in (0, 0.02))
    for targets in (REST, REST + 0.3):
        prompt.step(targets)
    for targets in (REST + 0.3, REST - 1):
        late.step(targets)
    assert late.robots["joint_angle"] == pytest.approx(prompt.robots["joint_angle"])
    assert np.abs(prompt.robots["joint_angle"] - g1.REST).max() > 0.05


def test_a_nan_target_is_named(stand_in):
    with pytest.raises(RomnavError, match="NaN or infinity in the physics' `joint targets`"):
        stand_in([FLOOR]).step(REST * np.nan)
