"""A bundle's networks against the torch modules as evaluations call them."""

import json
import shutil

import numpy as np
import pytest
import torch
from numpy.lib.recfunctions import require_fields
from transformers import Dinov2Config, Dinov2Model

from romnav import Navigator, RomnavError, Stepper
from romnav.deploy.bundle import Bundle, Network
from romnav.evaluate.benchmark import make_benchmark
from romnav.export.graphs import as_onnx, exactly, student_graphs
from romnav.export.writer import write_bundle
from romnav.learn.weights import SHIPPED
from romnav.navigation.body import EPISODE
from romnav.navigation.policy import load_policy
from romnav.navigation.rom import Rom
from romnav.navigation.task import ACTION_SCALE, Navigation
from romnav.observe import waist
from romnav.observe.correction import correct_commands
from romnav.observe.gait import observation
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.student import load_student
from romnav.semantic.vision import load_backbone
from romnav.world.atlas import Atlas
from romnav.world.corridors import make_corridor

ONLY, PHYSICS = np.arange(1), PhysicsSettings(joints=12, timestep=0.01)


@torch.no_grad()
def test_navigation_matches_torch_over_200_recurrent_steps_with_resets(bundle, monkeypatch):
    policy, network = load_policy(SHIPPED / "rom_nav.safetensors").eval(), Bundle(bundle).network("navigation")
    benchmark, rng, images, commands = make_benchmark(3, 4), np.random.default_rng(0), {}, []
    for name, encoder in policy.encoders.items():

        def latent(image, name=name, inner=encoder.latent):
            images[name] = image.numpy()
            return inner(image)

        monkeypatch.setattr(encoder, "latent", latent)
    task = Navigation(atlas := Atlas(benchmark.scenes), Rom(atlas, 1, rng), policy.encoders, rng)
    policy.actor.forget(1)
    with exactly():
        for step in range(200):
            if step % 50 == 0:
                task.begin(ONLY, require_fields(benchmark.trials[step // 50, None], EPISODE))
                memory = np.zeros((1, policy.actor.settings.memory), np.float32)
            actions = policy.actor(seen := task.observe(ONLY)).numpy()
            command, memory = network(images["lidar"], images["depth"], seen["state"].numpy(), memory)
            np.testing.assert_allclose(
                command, (actions * ACTION_SCALE).clip(g1.COMMAND_LOW, g1.COMMAND_HIGH), atol=1e-3
            )
            task.advance(actions, ONLY)
            commands.append(command[0])
    assert np.std(commands, axis=0).min() > 0.05


def on_stairs(policy):
    rng = np.random.default_rng(0)
    legs = policy.legs([make_corridor("stairs", 1, rng)[0]], 1, PHYSICS, rng)
    legs.place(ONLY, legs.scene, standing(np.zeros((1, 3)), np.zeros(1)))
    return legs


def test_the_walker_matches_torch(bundle, walker):
    facts, network, legs = Bundle(bundle).facts["walker"], Bundle(bundle).network("walker"), on_stairs(walker)
    for _ in range(200):
        actions = walker(seen := legs.observe(np.array([[0.6, 0, 0]])))
        correct_commands(seen.view(observation(facts["driven"]))[:, 0], np.array(facts["corrections"]))
        np.testing.assert_allclose(network(seen)[0], actions, atol=1e-4)
        legs.act(actions)


@torch.no_grad()
def test_the_student_matches_torch(bundle):
    student, exported = load_student(SHIPPED / "elevation.safetensors"), Bundle(bundle)
    legs = on_stairs(student)
    with exactly():
        for _ in range(200):
            actions = student(seen := legs.observe(np.array([[0.6, 0, 0]])))
            np.testing.assert_allclose(exported.network("student")(seen)[0], actions, atol=1e-4)
            legs.act(actions)
        survey = student.surveyor(student.planes(recalled := legs.recall(ONLY))).survey()
    np.testing.assert_allclose(exported.network("surveyor")(recalled)[0], survey, atol=1e-4)
    assert survey[0, 0].std() > 0.02


@torch.no_grad()
def test_the_spotter_matches_torch_with_its_backbone(tmp_path):
    torch.manual_seed(0)
    Dinov2Model(Dinov2Config(hidden_size=384, num_attention_heads=6, num_hidden_layers=3)).save_pretrained(tmp_path)
    student = load_student(SHIPPED / "student.safetensors", str(tmp_path))
    network = Network(as_onnx(student_graphs(student)["spotter"]))
    colours = np.random.default_rng(0).integers(256, size=(1, *waist.COLOUR_SHAPE, 3), dtype=np.uint8)
    with exactly():
        features = load_backbone(str(tmp_path), student.senses.backbone_blocks, precise=True)(student.planes(colours))
        expected = student.spotter(student.planes(colours), features).sigmoid()
    np.testing.assert_allclose(network(colours)[0], expected, rtol=5e-3, atol=1e-6)


def test_the_manifest_has_the_sdks_joint_order(bundle):
    joints = json.loads((bundle / "bundle.json").read_bytes())["joints"]
    known = {0: "left_hip_pitch", 3: "left_knee", 11: "right_ankle_roll", 12: "waist_yaw", 28: "right_wrist_yaw"}
    assert all(joints["names"][index] == f"{name}_joint" for index, name in known.items())
    assert {len(column) for column in joints.values()} == {29}
    assert (np.less(joints["lowest"], joints["rest"]) & np.less(joints["rest"], joints["highest"])).all()


def edited(old, new):
    return lambda content: content.replace(old, new, 1)


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("bundle.json", None, "has no bundle.json"),
        ("bundle.json", lambda content: b"", "holds no romnav data"),
        ("bundle.json", lambda content: content[:200], "cannot use the bundle"),
        ("bundle.json", lambda content: content + b" " * 2**20, "over the limit"),
        ("bundle.json", edited(b'"format": 1', b'"format": 2'), "has format 2"),
        ("bundle.json", edited(b'"memory"', b'"other"'), "memory"),
        ("bundle.json", edited(b'"<f4"', b'"<f8"'), "other observations"),
        ("navigation.onnx", None, "has no navigation.onnx"),
        ("navigation.onnx", lambda content: content[:-1], "damaged"),
    ],
)
def test_a_broken_bundle_is_refused_by_name(bundle, tmp_path, file, change, cause):
    target = shutil.copytree(bundle, tmp_path / "copy") / file
    target.write_bytes(change(target.read_bytes())) if change else target.unlink()
    with pytest.raises(RomnavError, match=cause):
        Navigator.load(tmp_path / "copy")


def test_an_export_overwrites_nothing_and_may_leave_out_the_student(tmp_path):
    files = SHIPPED / "rom_nav.safetensors", SHIPPED / "walker.safetensors", None
    assert write_bundle(tmp_path, *files)["bytes"].keys() == {"navigation", "walker"}
    with pytest.raises(RomnavError, match="new or empty"):
        write_bundle(tmp_path, *files)
    with pytest.raises(RomnavError, match="has no student"):
        Stepper.load(tmp_path)
