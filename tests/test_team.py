"""Two workers in one process group, as Ray Train makes them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import distributed

from romnav.learn import loop
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.weights import SHIPPED
from romnav.locomotion.train import train_walker
from romnav.locomotion.walker import load_walker
from romnav.navigation.train_rom import train_rom
from romnav.perception.pretrain import Pretraining
from romnav.perception.scans import scan, write_shard
from romnav.perception.vae import Encoder
from romnav.semantic.distil import distil, pupil_of
from romnav.semantic.policy import load_teacher
from romnav.semantic.teach import teach
from romnav.sensors.rig import build_rig
from romnav.stages.params import load_params
from romnav.world.atlas import Atlas
from romnav.world.tiles.generate import make_tile


def train_everything(folder):
    """Each training's network, and its last loss."""
    params, atlas = load_params("smoke", Path(__file__).parents[1]), Atlas([make_tile("room", 0, "test", 0)])

    def kept(name):
        return Checkpoint(folder / name, Path(loop.__file__), [], []), lambda row: None

    torch.manual_seed(0)
    rig, encoders = (
        build_rig(params.sensors),
        {name: Encoder(sensor, getattr(params.encoders, name)) for name, sensor in params.sensors},
    )
    write_shard(folder / "shard.parquet", scan(atlas, rig, 257, 0, np.random.default_rng(0))["depth"])
    curves = Pretraining(encoders["depth"], rig["depth"], params.encoders).fit(
        [folder / "shard.parquet"], kept("vae")[0]
    )
    yield "vae", encoders["depth"], curves[-1]["loss/range"]
    policy, curves = train_rom(
        atlas, encoders, params.task, params.rom.model_copy(update={"unfrozen": (0.5, 1)}), *kept("rom")
    )
    yield "rom", policy, curves[-1]["loss/value"]
    ppo = params.train_walker.ppo.model_copy(update={"iterations": 2, "robots": 8})
    settings = params.train_walker.model_copy(update={"courses_per_level": 1, "ppo": ppo})
    curves = train_walker(settings, folder / "walker.safetensors", *kept("walker"))
    yield "walker", load_walker(folder / "walker.safetensors").actor, curves[-1]["loss/value"]
    student = pupil_of(teacher := load_teacher(SHIPPED / "robust_teacher.safetensors"), params.students.senses, 0)
    curves = teach(teacher, params.corridors, params.robust_teacher, *kept("teacher"))
    yield "teacher", teacher, curves[-1]["loss/value"]
    curves = distil(student, teacher, params.corridors, params.students, *kept("student"))
    yield "student", student, curves[-1]["loss/actions"]


@pytest.mark.slow
def test_workers_see_different_samples_and_end_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    workers = [subprocess.Popen([sys.executable, __file__, tmp_path, str(rank)]) for rank in range(2)]
    assert [worker.wait() for worker in workers] == [0, 0]
    first, second = (torch.load(tmp_path / f"{rank}/results.pt") for rank in range(2))
    assert first.keys() == {"vae", "rom", "walker", "teacher", "student"}
    for name, (weights, loss) in first.items():
        torch.testing.assert_close(weights, second[name][0], atol=0, rtol=0)
        assert loss != second[name][1]


if __name__ == "__main__":
    shared, rank = Path(sys.argv[1]), sys.argv[2]
    distributed.init_process_group("gloo", (shared / "meeting").as_uri(), rank=int(rank), world_size=2)
    results = {name: (network.state_dict(), loss) for name, network, loss in train_everything(shared / rank)}
    torch.save(results, shared / rank / "results.pt")
