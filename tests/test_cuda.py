"""The CUDA kernels against the CPU's: in Numba's simulator, or with NUMBA_ENABLE_CUDASIM=0 on a GPU."""

import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from numba import config
from pretend_gpu import PretendGpu
from scipy.spatial.transform import Rotation

from romnav.core import cuda
from romnav.core.cuda import device_named
from romnav.core.device import CPU, NOBODY
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.weights import SHIPPED
from romnav.locomotion.gaits import GaitLibrary, record_gaits, write_gaits
from romnav.locomotion.train import train_walker
from romnav.navigation.env import NavigationEnv
from romnav.navigation.kickstart import train_on_g1
from romnav.navigation.policy import load_policy
from romnav.navigation.rom import Rom
from romnav.navigation.task import Navigation
from romnav.navigation.train_rom import train_rom
from romnav.perception.pretrain import Pretraining
from romnav.perception.scans import scan, write_shard
from romnav.perception.vae import Encoder
from romnav.semantic.distil import distil, pupil_of
from romnav.semantic.policy import load_teacher
from romnav.semantic.teach import teach
from romnav.sensors import cuda_caster
from romnav.sensors.caster import cast
from romnav.sensors.fan import BAND, make_fan
from romnav.sensors.rays import camera_rays, lidar_rays
from romnav.sensors.rig import build_rig
from romnav.sensors.settings import LidarSettings, RigSettings, SensorSettings
from romnav.stages.params import load_params
from romnav.world import fields
from romnav.world.atlas import Atlas
from romnav.world.geometry import FAR
from romnav.world.scene import Scene
from romnav.world.shapes import Kind, Label, block, shape

RIG = RigSettings(
    lidar=LidarSettings(rows=4, columns=32, max_range=20, levelled=True),
    depth=SensorSettings(rows=2, columns=8, max_range=9),
)


def shared_array(memory, shape, dtype):
    """In place of the simulator's, which now and then gives two threads of a block an array each."""
    return memory._allocations.setdefault(sys._getframe(1).f_lineno, np.empty(shape, dtype))


@pytest.fixture
def gpu(monkeypatch):
    """The simulator makes a Python thread of each CUDA thread, so it gets small blocks."""
    if config.ENABLE_CUDASIM:
        for module, name, value in [(cuda, "THREADS", 2), (fields, "THREADS", 3), (fields, "BLOCKS", 2)]:
            monkeypatch.setattr(module, name, value)
        monkeypatch.setattr("numba.cuda.simulator.kernelapi.FakeCUDAShared.array", shared_array)
        monkeypatch.setattr(cuda_caster, "PATCH", 3)
        monkeypatch.setattr(cuda_caster, "THREADS", 3 * BAND)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield device_named("cuda")
    sys.setswitchinterval(interval)


@pytest.fixture
def pretence(gpu, monkeypatch):
    """The simulator's kernels, on tensors that torch treats as a GPU's."""
    if not config.ENABLE_CUDASIM:
        pytest.skip("there is a real one")

    def in_place(array):
        with torch._C.DisableTorchFunction():
            return array.on_host()

    monkeypatch.setattr(cuda.CudaArray, "for_kernels", property(in_place))
    monkeypatch.setattr(cuda.Cuda, "torch_device", property(lambda _: "cuda:0", lambda *_: None), raising=False)
    with PretendGpu() as mode:
        yield mode


@pytest.fixture(scope="module")
def yards():
    """Two small scenes: one with a wall to walk round, and one with stairs to a landing."""
    floor, wall = block(Label.GROUND, (0, 0, -1), (3.6, 2.4, 0)), block(Label.OBSTACLE, (1.7, 0, 0), (1.8, 1, 2))
    steps = [block(Label.STAIR, (1.8 + 0.3 * step, 0, 0), (3, 1.4, 0.17 * (step + 1))) for step in range(3)]
    climb = [block(Label.GROUND, (0, 0, -1), (3, 1.4, 0)), *steps, block(Label.GROUND, (2.7, 0, 0), (4.6, 1.4, 0.68))]
    return Atlas([Scene(np.concatenate([floor, wall])), Scene(np.concatenate(climb))])


@pytest.fixture(scope="module")
def smoke(root):
    return load_params("smoke", root)


def encoders_of(params):
    torch.manual_seed(0)
    return {name: Encoder(sensor, getattr(params.encoders, name)).eval() for name, sensor in RIG}


def environment(atlas, params, device):
    rng, task = np.random.default_rng(1), params.task.model_copy(update={"episode_seconds": 0.4})
    encoders = {name: encoder.to(device.torch_device) for name, encoder in encoders_of(params).items()}
    return NavigationEnv(Navigation(atlas, Rom(atlas, 3, rng, 0.4, device), encoders, rng, True, device), task, rng)


@pytest.mark.parametrize("rays", [lidar_rays(11, 20), camera_rays(5, 7)], ids=["lidar", "camera"])
def test_the_caster_agrees_with_the_cpus(gpu, rays):
    rng, turns = np.random.default_rng(0), Rotation.random(62, rng=0).as_matrix().astype(np.float32)
    sizes = rng.uniform(0.1, 0.9, (60, 2))[:, [0, 0, 1]]
    parts = [shape(Kind(i % 3), Label.OBSTACLE, rng.uniform(-4, 4, 3), sizes[i], turns[i]) for i in range(60)]
    given = (
        make_fan(rays),
        np.concatenate(parts),
        np.array([[0, 60], [9, 40]]),
        np.zeros((2, 3), np.float32),
        turns[60:],
    )
    ranges, hits = cast(*given, 4.0, np.inf, True)
    ours = cast(*map(gpu.put, given), 4.0, np.inf, True, gpu)
    assert 0.1 < np.isfinite(ranges).mean() < 0.9
    np.testing.assert_allclose(gpu.fetch(ours[0]), ranges, rtol=1e-4)
    np.testing.assert_array_equal(gpu.fetch(ours[1]), hits)


@pytest.mark.parametrize(("limit", "guide"), [(FAR, False), (2.0, False), (FAR, True)])
def test_the_wavefront_agrees_with_the_cpus(gpu, yards, limit, guide):
    def spread(device):
        spreading = fields.Fields(device, yards.on(device)[1], 4, yards.most_nodes, limit, guide)
        spreading.renew(device.put(np.array([(2, 0, 3), (NOBODY, 0, 0), (0, 1, 5), (3, 1, 60)])))
        return device.fetch(spreading.values)

    expected = spread(CPU)
    assert not expected[1].any() and expected[expected < FAR].max() > 1.9
    np.testing.assert_allclose(spread(gpu), expected, rtol=1e-4)


def test_the_whole_environment_agrees_with_the_cpus_through_new_episodes_and_goals(gpu, yards, params):
    def run(device):
        env, seen = environment(yards, params, device), []
        for step, actions in enumerate(torch.rand(9, 3, 3, generator=torch.Generator().manual_seed(0))):
            env.hold = 1 + step % 2
            observations, rewards, dones, _ = env.step(actions.to(device.torch_device))
            seen.append(observations.clone().update({"rewards": rewards, "dones": dones}).cpu())
        return torch.stack(seen).to_dict()

    expected = run(CPU)
    assert (expected["dones"].sum(0) >= 4).all() and expected["lidar_image"].std() > 0.1
    torch.testing.assert_close(run(gpu), expected, atol=2e-3, rtol=1e-3)


def test_a_step_copies_nothing_to_or_from_the_host(pretence, yards, params):
    env, actions = environment(yards, params, device_named("cuda")), torch.ones(3, 3, device="cuda")
    assert pretence.transfers  # the world went there
    pretence.transfers.clear()
    endings = [env.step(actions)[2] for _ in range(2)]
    assert pretence.transfers == []
    assert endings[-1].is_cuda and endings[-1].all()


def on_gpu(settings, part="ppo", **changes):
    loop = getattr(settings, part).model_copy(update={"device": "cuda", "iterations": 1, **changes})
    return settings.model_copy(update={part: loop})


def kept_in(folder):
    return Checkpoint(folder, Path(cuda.__file__), [], []), lambda row: None


@pytest.mark.filterwarnings("ignore:.*CUDA is not available")
class TestLearningKeepsItsTensorsOnOneDevice:
    """Each training must come back to the CPU with changed weights."""

    def test_navigation(self, pretence, yards, smoke, walker, tmp_path):
        small, encoders = {"robots": 2, "steps": 2, "batches": 1}, encoders_of(smoke)
        settings = on_gpu(smoke.rom, **small).model_copy(update={"unfrozen": (0, 1)})
        train_rom(yards, encoders, smoke.task, settings, *kept_in(tmp_path / "rom"))[0].save(tmp_path / "policy")
        policy = load_policy(tmp_path / "policy")
        before = policy.actor.gru.weight_ih.detach().numpy().copy()
        write_gaits(tmp_path / "gaits.parquet", record_gaits(walker, smoke.gaits)[0])
        legs, settings = (walker, GaitLibrary(tmp_path / "gaits.parquet")), on_gpu(smoke.kickstart, **small)
        train_on_g1(policy, yards, *legs, smoke.task, settings, *kept_in(tmp_path / "g1"))
        assert pretence.transfers and (policy.actor.gru.weight_ih.detach().numpy() != before).any()

    def test_encoders(self, pretence, yards, smoke, tmp_path):
        rig, encoder = build_rig(RIG), encoders_of(smoke)["depth"]
        write_shard(tmp_path / "shard.parquet", scan(yards, rig, 8, 0.5, np.random.default_rng(0))["depth"])
        before, settings = encoder.mean.weight.clone(), smoke.encoders.model_copy(update={"device": "cuda"})
        Pretraining(encoder, rig["depth"], settings).fit([tmp_path / "shard.parquet"], kept_in(tmp_path)[0])
        assert pretence.transfers and (encoder.mean.weight != before).any()

    def test_the_walker(self, pretence, smoke, tmp_path):
        settings = on_gpu(smoke.train_walker, robots=4, steps=2).model_copy(update={"courses_per_level": 1})
        (row,) = train_walker(settings, tmp_path / "walker.safetensors", *kept_in(tmp_path))
        assert pretence.transfers and row["action_std"] != pytest.approx(0.35)

    def test_a_teacher_and_a_student(self, pretence, smoke, tmp_path):
        teacher = load_teacher(SHIPPED / "robust_teacher.safetensors")
        before = teacher.actor.mlp[0].weight.clone()
        teach(teacher, smoke.corridors, on_gpu(smoke.robust_teacher, steps=20), *kept_in(tmp_path / "teacher"))
        teacher.save(tmp_path / "teacher.safetensors")
        teacher = load_teacher(tmp_path / "teacher.safetensors")
        student = pupil_of(teacher, smoke.students.senses, 0)
        settings = on_gpu(smoke.students, "dagger", steps=2)
        distil(student, teacher, smoke.corridors, settings, *kept_in(tmp_path / "student"))
        assert pretence.transfers and (teacher.actor.mlp[0].weight != before).any()
        assert (student.actor.mlp[0].weight != teacher.actor.mlp[0].weight).any()


def test_the_pretence_refuses_what_a_gpu_would(pretence):
    there = torch.ones(2, device="cuda")
    for mistake in (lambda: there + torch.ones(2), there.numpy, lambda: torch.ones(2)[there.long()]):
        with pytest.raises(AssertionError):
            mistake()
