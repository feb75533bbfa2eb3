import numpy as np
import pytest
import torch

from romnav import RomnavError
from romnav.evaluate.hazard_arms import closed, load_arm
from romnav.evaluate.hazards import Ending, rates, run_level
from romnav.evaluate.settings import HazardSettings
from romnav.evaluate.walker import evaluate_walker
from romnav.learn.weights import SHIPPED
from romnav.observe.footsteps import LAST, TARGET
from romnav.observe.gait import GAIT
from romnav.observe.mind import SEEN
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.distil import pupil_of
from romnav.semantic.legs import SurveyingLegs
from romnav.semantic.network import WALKER
from romnav.semantic.perturbations import Shoves, perturbed_build
from romnav.semantic.policy import load_teacher
from romnav.semantic.rewards import FOOT_TERMS, score_hazard
from romnav.semantic.student import load_student
from romnav.semantic.teach import from_walker
from romnav.semantic.truth import FURNISHED
from romnav.world.hazards import ITEM, Hazard, solids_of
from romnav.world.shapes import Label, block

PHYSICS = PhysicsSettings(joints=12, timestep=0.005)
FLOOR = block(Label.GROUND, (-5, -5, -1), (12, 5, 0))


@pytest.fixture(scope="module")
def oracle():
    return load_teacher(SHIPPED / "robust_teacher.safetensors")


def item(kind, x, y, length, width, height=0.0):
    return np.array([((x, y, 0), (length / 2, width / 2), (1, 0), height, kind, False, 0)], ITEM)


def robots_among(items, make_legs=SurveyingLegs, feet=((0, 0, 0),), yaw=0.0):
    count, shapes = len(feet), np.concatenate([FLOOR, solids_of(items)])
    legs = make_legs([shapes], count, PHYSICS, np.random.default_rng(0), [items])
    legs.place(np.arange(count), legs.scene, standing(np.array(feet, float), np.full(count, yaw)))
    return legs


def settings(episodes):
    return HazardSettings(seed=1, episodes=episodes, levels=[2], perturbations=[0], time_limit=30, physics=PHYSICS)


def test_the_ame_policy_starts_as_the_walker_and_the_semantic_branch_as_nothing(walker):
    seen, actor = torch.randn(64, SEEN.itemsize // 4), from_walker(walker, 0).eval().actor
    before = actor.means(seen)
    walkers = walker.actor.mlp(walker.actor.obs_normalizer(seen[:, :WALKER]))
    assert torch.allclose(before[:, :-1], walkers, atol=1e-3, rtol=1e-4) and not before[:, -1].any()
    actor.add_semantics()
    assert torch.allclose(actor.eval().means(seen), before, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize(
    ("gap", "tick", "speed", "clearance", "descent"),
    [
        (9.0, 7, 0.6, 0, 0),  # no hazard under the sole
        (0.04, 7, 0.6, np.tanh(4 * 0.5) * 0.5, 0.95 * np.tanh(0.2)),
        (0.13, 7, 0.6, np.tanh(4 * 0.5), 0.5 * np.tanh(0.2)),
        (0.02, 7, 0.6, 0, 0),  # inside the margin
        (0.13, 16, 0.6, 0, 0),  # both feet are down
        (0.13, 7, 0.05, 0, 0),  # not told to move
    ],
)
def test_the_foot_rewards_are_the_papers(gap, tick, speed, clearance, descent):
    terms, robot, gait = (np.zeros(1, kind).view(np.recarray)[0] for kind in (FOOT_TERMS, g1.STATE, GAIT))
    robot.sole_velocity_w[0], gait.tick, gait.stepping = (0.3, 0.4, -0.2), tick, True
    score_hazard(terms, gap, robot, gait, np.array([speed, 0, 0]))
    assert (terms.clearance, terms.early_descent) == pytest.approx((clearance / 2, descent / 2), abs=1e-6)


def test_a_sole_touches_a_stain_with_its_toe_but_not_from_above_or_beside():
    # At rest, the left sole spans 0.079 to 0.159 m aside, and its toe is about 0.13 m ahead of the pelvis.
    feet = (-0.2, 0, 0), (-0.26, 0, 0), (0, 0, 0.02), (0, -0.09, 0), (0, -0.16, 0)
    assert list(robots_among(item(Hazard.WATER, 0, 0.12, 0.2, 0.18), feet=feet).touched()) == [0, -1, -1, 0, -1]


def test_a_collision_is_put_down_to_the_hazard_that_was_struck():
    items = np.concatenate(
        [item(Hazard.CRATE, 0.5, 0, 0.3, 0.4, 0.2), item(Hazard.PHONE, 0, 0.12, 0.163, 0.079, 0.014)]
    )
    assert list(robots_among(items, feet=((0, 0, 0), (0.23, 0, 0), (-1, 0, 0))).touched()) == [1, 0, -1]


def test_among_furniture_a_collision_is_not_put_down_to_a_hazard_nearby():
    legs = robots_among(item(Hazard.CRATE, 0.5, 0, 0.3, 0.4, 0.2), feet=((0, 0, 0), (0.23, 0, 0)))
    legs.robots["collided"] = True
    assert list(legs.touched()) == [0, 0] and list(legs.touched(FURNISHED)) == [-1, 0]


def test_a_push_from_the_front_is_met_by_a_step_back():
    legs = robots_among(np.empty(0, ITEM))
    legs.believed["velocity_w"] = -0.7, 0, 0
    legs.observe(np.array([[0, 0, 0.5]]))
    steps = legs.minds["plan"]["steps"][0]
    assert steps[TARGET, 0] - steps[TARGET - 1, 0] < -0.3


def test_a_rewound_robot_meets_its_last_push_again():
    shoves, both = Shoves(1, np.random.default_rng(0)), []
    for _ in range(2):
        gains = [np.zeros(2)]
        while np.linalg.norm(gains[-1]) < 0.02:
            gains.append(shoves.next(np.ones(1))[0])
        both.append((gains[-1], len(gains) - 1))
        shoves.rewind(np.zeros(1, int), np.array([0.99]))
    assert both[1][0] == pytest.approx(both[0][0], abs=0.01) and both[1][1] == 50


def test_footholds_follow_the_command_and_keep_off_a_stain():
    command, across = np.array([[0.6, 0, 0]]), item(Hazard.OIL, 0.45, 0, 0.14, 3.0)
    free, hemmed = robots_among(across[:0]), robots_among(across)
    for legs in (free, hemmed):
        legs.observe(command)
    first, *later = np.diff(free.minds["plan"]["steps"][0, 1:, 0])
    assert later == pytest.approx([0.6 * 0.34] * 2, abs=0.02)
    assert 0.7 * later[0] < first <= later[0]  # from rest, balance holds it back
    assert np.abs(hemmed.minds["plan"]["steps"][0, TARGET : LAST + 1, 0] - 0.45).min() > 0.07 + 0.1


def test_leg_odometry_drifts_by_under_3_per_cent_and_is_not_the_true_pose(oracle):
    legs = robots_among(np.empty(0, ITEM), feet=[(1, 2, 0)] * 8, yaw=0.4)
    start = legs.robots["position_w"].copy()
    for _ in range(300):
        legs.walk(oracle, np.tile([0.6, 0, -0.1], (8, 1)))
    legs.observe(np.zeros((8, 3)))
    walked = legs.robots["position_w"] - start
    drift = np.linalg.norm(legs.believed["position_w"] - walked, axis=1) / np.linalg.norm(walked, axis=1)
    assert drift.min() > 0.001 and drift.mean() < 0.03


def test_perturbations_at_1x_are_the_papers():
    rng = np.random.default_rng(0)
    friction, payload, gain, *_ = np.array([perturbed_build(1, rng) for _ in range(2000)]).T
    ranges = [(values.min(), values.max()) for values in (friction, payload, gain)]
    assert np.array(ranges) == pytest.approx(np.array([(0.4, 1), (-2, 2), (0.85, 1.15)]), abs=0.01)
    assert perturbed_build(0, rng) == (1, 0, 1, 0, 0)
    shoves = Shoves(50, rng)
    gains = np.linalg.norm([shoves.next(np.ones(50)) for _ in range(3000)], axis=2)
    assert gains.max() == pytest.approx(0.8, abs=0.02) and 60 / (gains > 0.01).sum(axis=0).mean() == pytest.approx(
        5.2, abs=0.3
    )


def test_the_oracle_crosses_corridors_that_the_walker_does_not(oracle, walker):
    assert rates(run_level(oracle, 2, 0, settings(4)))["success"] > 0.8
    blind = run_level(walker, 2, 0, settings(6))
    assert rates(blind)["success"] < 0.25
    touched = sum(blind[f"touched.{name}"] for name in ("visible", "ambiguous", "invisible"))
    assert touched.any() and np.array_equal(touched, blind["ending"] == Ending.TOUCHED)


def test_the_oracle_still_follows_commands_and_climbs_a_storey(oracle):
    result = evaluate_walker(oracle, PHYSICS, 12, seed=1)
    assert min(result["up"], result["down"]) > 0.9 and result["velocity_error"] < 0.1


def test_a_student_knows_the_ground_only_through_its_camera():
    """Its survey finds a box ahead, and not one behind."""
    boxes = np.concatenate([item(Hazard.BOX, x, 0, 0.24, 0.3, 0.15) for x in (0.9, -0.36)])
    legs = robots_among(boxes, load_student(SHIPPED / "elevation.safetensors").legs)
    legs.observe(np.zeros((1, 3)))
    (behind, ahead), (unseen, seen) = legs.surveys[0][:, [3, 34], 24]
    assert (behind, ahead) == pytest.approx((0, 0.15), abs=0.03) and unseen < 0.2 and seen > 0.8


@pytest.mark.slow
def test_the_student_needs_its_colour_image_to_miss_invisible_hazards():
    """It downloads DINOv2."""
    seeing, blanked = (
        rates(run_level(load_arm(arm, SHIPPED / "student.safetensors"), 2, 0, settings(5)))
        for arm in ("student", "blanked")
    )
    assert seeing["success"] >= 0.65
    assert seeing["contact_per_hazard"]["invisible"] < 0.29 * blanked["contact_per_hazard"]["invisible"]


def test_files_and_senses_that_do_not_fit_are_refused(oracle, params):
    with pytest.raises(RomnavError, match="a teacher"):
        load_student(SHIPPED / "robust_teacher.safetensors")
    with pytest.raises(RomnavError, match="same `colour` and `backbone_blocks`"):
        pupil_of(oracle, params.students.senses, 0).take_sight(load_student(SHIPPED / "elevation.safetensors"))


def test_the_gap_closed_is_the_papers():
    assert closed(0.019, 0.211, 0.061) == pytest.approx(0.781, abs=1e-3)
    assert closed(0.1, 0.1, 0.0) is None
