import mujoco
import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation

from romnav import RomnavError
from romnav.locomotion.legs import Legs
from romnav.observe import waist
from romnav.observe.ground_memory import LAYERS, MEMORY, forget, recall, remember
from romnav.observe.survey import ANCHOR, BEHIND, CELL, COLUMNS, RIGHT, ROWS
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.vision import load_backbone
from romnav.sensors.d435 import STEREO_NOISE, Cameras
from romnav.world.hazards import Hazard, gather_litter, random_item, solids_of
from romnav.world.shapes import Label, block

FLOOR = block(Label.GROUND, (-5, -5, -1), (12, 5, 0))


def scene(kind, count=1, harmless=False, seed=0):
    """Robots at the origin, with one item 0.8 m ahead."""
    rng, everyone = np.random.default_rng(seed), np.arange(count)
    item = random_item(kind, np.random.default_rng(1), harmless)
    item["centre"] = 0.8, 0, 0
    legs = Legs([np.concatenate([FLOOR, solids_of(item)])], count, PhysicsSettings(joints=12, timestep=0.005), rng, 12)
    legs.place(everyone, legs.scene, standing(np.zeros((count, 3)), np.zeros(count)))
    cameras = Cameras(legs.solids, gather_litter([item]), count, rng)
    return legs, cameras, item[0], lambda: cameras.capture(everyone, legs.scene, legs.robots)


def test_depth_agrees_with_mujocos_rays_and_shows_the_legs():
    legs, cameras, _, capture = scene(Hazard.CRATE)
    state = standing(np.zeros((1, 3)), np.array([0.3]))
    state["joint_angle"][0, :6] = -0.9, 0.1, 0.1, 0.7, -0.1, 0  # the left foot is well forward
    legs.place(np.arange(1), legs.scene, state)
    model = legs.physics.models[0]
    data, pelvis = mujoco.MjData(model), Rotation.from_euler("z", 0.3)
    data.qpos = legs.physics.state[0, 1 : 1 + model.nq]
    mujoco.mj_forward(model, data)
    eye, rays = (
        state["position_w"][0] + pelvis.apply(waist.OFFSET),
        pelvis.apply(cameras.rays.reshape(-1, 3) @ waist.MOUNT.T),
    )
    geom = np.zeros(1, np.int32)
    theirs, bodies = np.array(
        [(mujoco.mj_ray(model, data, eye, ray, None, 1, -1, geom), model.geom_bodyid[geom[0]]) for ray in rays]
    ).T
    ours, on_robot = capture().ranges.ravel(), model.body_rootid[bodies.astype(int)] == model.body("pelvis").id
    world = ~on_robot & (theirs < 2)  # our legs are simpler than the colliders, so a few pixels differ at their edges
    assert np.mean(np.abs(ours - theirs)[world] < 4 * STEREO_NOISE * theirs[world] ** 2) > 0.96
    assert on_robot.sum() > 100 and np.median(np.abs(ours - theirs)[on_robot]) < 0.03


def test_water_is_flat_faint_and_glossier_than_its_mark():
    wet, marked = (scene(Hazard.WATER, 48, harmless)[3]() for harmless in (False, True))
    inside = wet.hazards[0] == 1
    assert inside.sum() > 20 and not marked.hazards.any()
    assert np.array_equal(wet.ranges, marked.ranges)
    bright, dull = (frames.colours[:, inside].astype(float) for frames in (wet, marked))
    assert np.mean(bright.max(axis=(1, 2)) > dull.max(axis=(1, 2)) + 5) > 0.8
    assert np.abs(np.median(bright, axis=1) - np.median(dull, axis=1)).mean() < 20
    assert np.median(bright, axis=1).std(axis=0).min() > 15  # its colour is that of whatever floor it is on


def remembered(kind, perturbation, kept_frames=25):
    """The item is seen, and then the robot is put past it."""
    legs, cameras, item, capture = scene(kind, seed=3)
    memories, one, rays = np.zeros(1, MEMORY), np.arange(1), cameras.rays @ waist.MOUNT.T
    cameras.perturb(one, np.array([perturbation]))
    forget(memories, one)
    for x in np.arange(-0.4, 0.9, 0.15):
        legs.place(one, legs.scene, standing(np.array([[x, 0.3, 0]]), np.zeros(1)))
        frames = capture()
        remember(0, 1, one, memories, legs.robots, frames.ranges, frames.hazards, rays, kept_frames)
    anchor, layers = np.array([((0.8, 0.3, 0), 0)], ANCHOR), np.empty((1, ROWS, COLUMNS, len(LAYERS)), np.float32)
    recall(0, 1, layers, one, memories, anchor)
    return dict(zip(LAYERS, layers[0].transpose(2, 0, 1), strict=True)), item


def test_the_memory_keeps_a_stain_that_has_left_the_view():
    layers, stain = remembered(Hazard.OIL, 0)
    rows, columns = np.nonzero(layers["hazard"] > 0.5)
    assert (rows.mean() * CELL - BEHIND, columns.mean() * CELL - RIGHT) == pytest.approx((0, -0.3), abs=0.015)
    assert len(rows) * CELL**2 == pytest.approx(np.pi * stain["half"].prod(), rel=0.15)
    assert not remembered(Hazard.OIL, 0, kept_frames=1)[0]["hazard"].any()


def test_a_misaligned_camera_still_gives_a_level_floor():
    layers, _ = remembered(Hazard.OIL, 1.5)
    ahead = layers["height"][15:45, 14:34][layers["sureness"][15:45, 14:34] > 0]
    assert len(ahead) > 500 and np.abs(ahead.mean()) < 0.015 and ahead.std() < 0.012


def test_the_backbone_loads_from_a_folder_and_a_wrong_one_is_named(tmp_path):
    from transformers import Dinov2Config, Dinov2Model

    for name, features in (("small", 384), ("other", 48)):
        config = Dinov2Config(
            hidden_size=features, num_hidden_layers=2, num_attention_heads=6, mlp_ratio=1, patch_size=14
        )
        Dinov2Model(config).save_pretrained(tmp_path / name)
    images = torch.zeros(2, 3, *waist.COLOUR_SHAPE, dtype=torch.uint8)
    images[1, :, :14, 56:] = 255
    planes = load_backbone(str(tmp_path / "small"), 1)(images).float()
    assert planes.shape == (2, 384, 3, 5) and (planes[1] - planes[0]).norm(dim=0).argmax() == 4  # the top right patch
    with pytest.raises(RomnavError, match="48 features"):
        load_backbone(str(tmp_path / "other"), 1)
    with pytest.raises(RomnavError, match=r"cannot load DINOv2 from .*missing"):
        load_backbone(str(tmp_path / "missing"), 1)
