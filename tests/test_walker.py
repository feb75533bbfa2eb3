from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from romnav import RomnavError
from romnav.evaluate.walker import climb_stairs
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.weights import SHIPPED
from romnav.locomotion import train
from romnav.locomotion.courses import ramp_course, stair_course, yard
from romnav.locomotion.crossing import cross
from romnav.locomotion.gaits import GaitLibrary, record_gaits, write_gaits
from romnav.locomotion.legs import Legs
from romnav.locomotion.tracking import calibrate, hold_commands
from romnav.locomotion.walker import load_walker
from romnav.observe.correction import CORRECTS, command_terms
from romnav.observe.gait import GAIT, GROUND, STEP_TICKS, apply_action, observation, observe_gait
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings
from romnav.world.shapes import Label, block, placed

PHYSICS = PhysicsSettings(joints=12, timestep=0.005)


def on_floor(shapes, count):
    legs = Legs([shapes], count, PHYSICS, np.random.default_rng(0), 12)
    legs.place(np.arange(count), np.zeros(count, int), standing(np.zeros((count, 3)), np.zeros(count)))
    return legs


def mirrored(values):
    """Sides swap, and rolls and yaws change sign."""
    names = g1.JOINTS[: len(values)]
    twins = [name.replace("left", "right") if "left" in name else name.replace("right", "left") for name in names]
    return np.array([values[names.index(twin)] * (-1 if twin.endswith(("roll", "yaw")) else 1) for twin in twins])


@given(st.integers(0, 10**6), st.integers(0, STEP_TICKS - 1), st.sampled_from([12, 29]))
def test_the_right_step_is_the_left_step_in_a_mirror(seed, tick, driven):
    rng = np.random.default_rng(seed)
    robots, gaits, ground, seen = (np.zeros(2, dtype) for dtype in (g1.STATE, GAIT, GROUND, observation(driven)))
    for name, signs in {"position_w": (1, -1, 1), "spin_b": (-1, 1, -1), "quat": (1, -1, 1, -1)}.items():
        vector = rng.normal(size=len(signs))
        robots[name] = np.array([vector, vector * signs]) / np.linalg.norm(vector)
    for records, name in [(robots, "joint_angle"), (robots, "joint_speed"), (gaits, "action")]:
        values = rng.normal(size=29)
        records[name] = values, mirrored(values)
    soles = rng.normal(size=(2, 3))
    robots["sole_position_w"] = soles, soles[::-1] * (1, -1, 1)
    for name in GROUND.names:
        heights = rng.normal(size=GROUND[name].shape)
        ground[name] = heights, heights[::-1]
    gaits["tick"], gaits["stepping"], gaits["yaw_rate"] = (tick, tick + STEP_TICKS), True, (0.7, -0.7)

    action, targets = rng.normal(size=driven), np.zeros((2, driven))
    for side, command in enumerate(np.array([(0.5, 0.2, 0.7), (0.5, -0.2, -0.7)])):
        observe_gait(seen[side], robots[side], gaits[side], ground[side], command)
        apply_action(targets[side], gaits[side], action, 1.0)
    np.testing.assert_allclose(*seen.view(np.float32).reshape(2, -1), atol=1e-5)
    np.testing.assert_allclose(targets[1], mirrored(targets[0]), atol=1e-9)


def test_the_map_is_of_the_robots_own_storey():
    storeys = np.concatenate([block(Label.GROUND, (-5, -5, z - 0.2), (5, 5, z)) for z in (-3, 0, 2.6)])
    assert np.abs(on_floor(storeys, 4).ground["around"]).max() <= 0.01


def test_the_shipped_walker_stands_turns_and_side_steps(walker):
    commands = np.array([(0, 0, 0), (0, 0, 0.5), (0, 0.25, 0), (0.8, 0, 0), (-0.25, 0, 0)], float)
    legs = on_floor(yard(np.random.default_rng(0), obstacles=0).shapes, len(commands))
    for _ in range(200):
        legs.walk(walker, commands)
    quat = legs.robots["quat"]
    moved = np.column_stack([legs.robots["position_w"][:, :2], 2 * np.arctan2(quat[:, 3], quat[:, 0])])
    assert not legs.fallen().any()
    assert not legs.gaits["stepping"][0]
    np.testing.assert_allclose(moved[:4] / 4, commands[:4], atol=0.1)  # m/s, from a standing start
    np.testing.assert_allclose(moved[4] / 4, commands[4], atol=0.17)  # it backs up at only about 0.1 m/s


def test_calibration_makes_side_steps_true_and_is_saved(tmp_path):
    walker, rng = load_walker(SHIPPED / "walker.safetensors"), np.random.default_rng(0)
    commands = np.array([(0.4, 0.25, 0), (0.4, -0.25, 0)])

    def error(walker):
        return np.abs(hold_commands(walker, commands, PHYSICS, rng)[1].mean(axis=0) - commands)[:, 1].max()

    walker.corrections[:] = 0
    before = error(walker)
    calibrate(walker, PHYSICS, rng)
    walker.save(tmp_path / "walker.safetensors")
    assert error(load_walker(tmp_path / "walker.safetensors")) < 0.05 < before


@given(st.tuples(*[st.floats(-1, 1)] * 3))
def test_a_correction_is_the_same_in_a_mirror(command):
    corrections, flip = CORRECTS * np.arange(1, 19).reshape(6, 3), (1, -1, -1)
    plain, flipped = command_terms(np.array([command, np.multiply(command, flip)])) @ corrections
    np.testing.assert_allclose(flipped, plain * flip, atol=1e-12)


@pytest.mark.parametrize("joints", [12, 29])
def test_the_shipped_walker_takes_stairs_both_ways(walker, joints):
    assert min(climb_stairs(walker, PhysicsSettings(joints=joints, timestep=0.005), 20, seed=3).values()) >= 0.9


def test_the_stair_test_can_fail(walker):
    assert climb_stairs(walker, PHYSICS, 3, seed=3, rise=0.45) == {"up": 0, "down": 0}


def test_the_shipped_walker_takes_ramps_both_ways(walker):
    course, ways = ramp_course(4, np.tan(np.radians(15)), 1.5), np.array([1, -1] * 3)
    assert cross(walker, [course], np.zeros(6, int), ways, np.full(6, 0.8), PHYSICS, np.random.default_rng(0)).all()


def test_robots_spawned_in_mid_stride_walk_on(walker, params, tmp_path):
    library, _ = record_gaits(walker, params.gaits.model_copy(update={"flights": 24}))
    assert set(library["tick"]) == set(range(2 * STEP_TICKS))
    write_gaits(tmp_path / "gaits.parquet", library)
    library, rng = GaitLibrary(tmp_path / "gaits.parquet"), np.random.default_rng(0)
    legs = Legs([placed(stair_course(16, 0.15, 0.31, 6).shapes, (0, 0, 0), np.pi / 2)], 30, PHYSICS, rng, 12)
    places = [((0, y, y * 0.15 / 0.31), way * np.pi / 2) for y in np.linspace(2, 3, 15) for way in (1, -1)]
    strides = [stride for feet, yaw in places if (stride := library.fit(legs.solids, 0, feet, yaw, rng))]
    assert len(strides) >= 15
    which = np.arange(len(strides))
    legs.place(which, which * 0, *map(np.array, zip(*strides, strict=True)))
    for _ in range(75):
        legs.walk(walker, np.tile([0.7, 0, 0], (30, 1)), which)
    assert legs.fallen()[which].mean() <= 0.1
    assert library.fit(legs.solids, 0, (0, 2, 1), 0.0, rng) is None  # across the stairs, nothing fits


def test_a_walker_of_all_29_joints_trains_and_moves_its_arms(params, tmp_path):
    whole, file = PhysicsSettings(joints=29, timestep=0.005), tmp_path / "walker.safetensors"
    ppo = params.train_walker.ppo.model_copy(update={"iterations": 2, "robots": 8})
    changes = {"driven": 29, "physics": whole, "ppo": ppo, "courses_per_level": 1}
    checkpoint = Checkpoint(tmp_path, Path(train.__file__), [], [])
    curves = train.train_walker(params.train_walker.model_copy(update=changes), file, checkpoint, lambda row: None)
    assert curves[-1]["reward/upper_body"] < -0.005  # ten times the sag of arms that are only held
    assert climb_stairs(load_walker(file), whole, 1, 0, steps=1, rise=0.45) == {"up": 0, "down": 0}
    with pytest.raises(RomnavError, match="drives 29 joints cannot run on the 12-joint model"):
        climb_stairs(load_walker(file), PHYSICS, 1, 0)
