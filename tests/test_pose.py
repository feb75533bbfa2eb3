"""Visual odometry, its fusion with the legs', and users' own sources."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from romnav import RomnavError
from romnav.pose.fusion import Fusion
from romnav.pose.sources import Frame, checked_depth, checked_motion, named
from romnav.pose.visual import VisualOdometry
from romnav.robot import g1
from romnav.sensors.d435 import Cameras
from romnav.sensors.head import BASELINE, HeadCameras
from romnav.sensors.looks import Floor
from romnav.world.hazards import ITEM, gather_litter
from romnav.world.shapes import Label, block
from romnav.world.solids import gather_solids

ONE = np.zeros(1, int)


def pose(x=0.0, y=0.0, z=0.0, yaw=0.0, pitch=0.0, roll=0.0):
    matrix = np.eye(4)
    matrix[:3] = np.c_[Rotation.from_euler("ZYX", [yaw, pitch, roll]).as_matrix(), (x, y, z)]
    return matrix


@pytest.fixture
def head():
    shapes = [block(Label.GROUND, (-9, -9, -1), (9, 9, 0)), block(Label.OBSTACLE, (3, -9, 0), (4, 9, 3))]
    rng = np.random.default_rng(0)
    waist = Cameras(gather_solids([np.concatenate(shapes)]), gather_litter([np.empty(0, ITEM)]), 1, rng)
    waist.looks[["floor", "gloss"]] = Floor.MARBLE, 0
    return HeadCameras(waist, 160, rng)


def robot_at(torso):
    robot = np.zeros(1, g1.STATE)
    robot["torso_position_w"], robot["position_w"] = torso[:3, 3], (-5, 0, 0.8)  # its legs are out of sight
    robot["torso_quat"] = Rotation.from_matrix(torso[:3, :3]).as_quat(scalar_first=True)
    robot["quat"][:, 0] = robot["sole_quat"][..., 0] = 1
    robot["sole_position_w"] = (-5, 0, 0)
    return robot


def frame_at(head, torso, guess):
    (colour,), (depth,) = head.left_eye(ONE, ONE, robot_at(torso))
    return Frame(0.0, colour, depth, head.intrinsics, guess, None, BASELINE)


def test_depth_intrinsics_and_mount_put_each_pixel_on_the_floor_or_the_wall(head):
    torso = pose(z=0.8, yaw=0.2)
    depth = frame_at(head, torso, np.eye(4)).depth
    rows, columns = np.nonzero(depth)
    points = np.linalg.solve(head.intrinsics, [columns, rows, np.ones(len(rows))]) * depth[rows, columns]
    x, _, z, _ = torso @ head.on_torso @ np.vstack([points, np.ones(len(rows))])
    assert len(rows) > 0.9 * depth.size
    assert np.median(np.abs(z[x < 2.7])) < 0.012 and np.median(x[z > 0.2]) == pytest.approx(3, abs=0.005)


def test_the_right_eye_is_one_baseline_to_the_right(head):
    left, right = head.left_eye(ONE, ONE, robot_at(pose(z=0.8)))[0], head.right_eye(ONE, ONE, robot_at(pose(z=0.8)))
    moved = head.left_eye(ONE, ONE, robot_at(pose(y=-BASELINE, z=0.8)))[0]
    assert np.abs(np.int16(right) - moved).mean() < 0.5 * np.abs(np.int16(right) - left).mean()


def test_visual_odometry_corrects_a_wrong_guess(head):
    torsos, odometry = [pose(0.2 * k, 0.03 * k, 0.8, 0.08 * k, 0.01 * k) for k in range(5)], VisualOdometry()
    assert odometry(frame_at(head, torsos[0], np.eye(4))) is None
    travelled = np.eye(4)
    for before, after in pairwise(torsos):
        true = np.linalg.solve(before @ head.on_torso, after @ head.on_torso)
        travelled = travelled @ odometry(frame_at(head, after, true @ pose(x=0.015, z=0.02, pitch=0.004)))
    error = np.linalg.solve(np.linalg.solve(torsos[0] @ head.on_torso, torsos[-1] @ head.on_torso), travelled)
    assert np.linalg.norm(error[:3, 3]) < 0.02  # the guesses add up to 0.1 m
    assert Rotation.from_matrix(error[:3, :3]).magnitude() < 0.008  # and to 0.016 rad


def test_a_blank_image_loses_the_track_and_the_next_ones_find_it(head):
    odometry, frame = VisualOdometry(), frame_at(head, pose(z=0.8), np.eye(4))
    blank = frame._replace(colour=np.zeros_like(frame.colour), depth=np.zeros_like(frame.depth))
    motions = [odometry(each) for each in (frame, frame, blank, frame, frame)]
    assert [motion is None for motion in motions] == [True, False, True, True, False]
    assert motions[-1] == pytest.approx(np.eye(4), abs=1e-3)


def walk_a_curve(seen):
    """How far off the fused pose and the legs' end. The gyro drifts, and the camera is 4° off its mount."""
    fusion, true, felt, mount = Fusion(np.eye(4)), np.eye(4), np.eye(4), pose(yaw=0.07, pitch=-0.05)
    fusion.take(felt, None)
    for frame in range(80):
        step = pose(x=0.2, yaw=0.1 * np.sin(frame / 6))
        true, felt = true @ step, felt @ step @ pose(yaw=0.0015)
        fusion.take(felt, seen(frame, mount.T @ step @ mount))
    return [np.linalg.norm((end - true)[:3, 3]) for end in (fusion.correction @ felt, felt)]


def test_fusion_finds_the_mount_and_removes_the_gyros_drift():
    fused, legs = walk_a_curve(lambda frame, motion: motion)
    assert fused < 0.05 and legs > 0.7


def test_the_legs_bridge_lost_frames_with_the_gyros_drift_as_it_was_learned():
    fused, legs = walk_a_curve(lambda frame, motion: None if 40 <= frame < 60 else motion)
    assert fused < 0.1 * legs


@pytest.mark.parametrize("wrong", [None, pose(y=0.3), pose(yaw=0.2)])
def test_with_no_usable_motion_the_pose_is_the_legs(wrong):
    fused, legs = walk_a_curve(lambda frame, motion: wrong if wrong is None else motion @ wrong)
    assert fused == pytest.approx(legs)


def test_what_a_users_source_returns_is_checked(head):
    frame = frame_at(head, pose(z=0.8), np.eye(4))
    assert checked_motion(np.full((4, 4), np.nan)) is None
    assert not checked_depth(np.resize([np.nan, np.inf, -1], frame.depth.shape), frame).any()
    with pytest.raises(RomnavError, match="4 × 4"):
        checked_motion([0, 0, 0])
    with pytest.raises(RomnavError, match=r"\[70, 160\]"):
        checked_depth(frame.depth.T, frame)
    for name in ("no_such_module:Source", "romnav.pose.visual:Nothing", "romnav.pose.visual:CORNERS", "a b"):
        with pytest.raises(RomnavError, match="module:name"):
            named(name)
