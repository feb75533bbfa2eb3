from pathlib import Path

import numpy as np
import pytest
import torch
from rsl_rl.models import MLPModel
from rsl_rl.storage import RolloutStorage
from tensordict import TensorDict

from romnav import RomnavError, Scene
from romnav.learn import checkpoint as checkpoints
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.optimiser import Muon, orthogonalised
from romnav.learn.tempered import TemperedPPO
from romnav.navigation import train_rom
from romnav.perception.pretrain import Pretraining
from romnav.perception.scans import scan, write_shard
from romnav.perception.vae import Encoder
from romnav.sensors.rig import build_rig
from romnav.world.atlas import Atlas
from romnav.world.shapes import Label, block


@pytest.fixture
def train(atlas, params, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "PERIOD", 0)

    def run(log=lambda row: None, world=atlas, warm_start=True, imitation_share=1.0, unfrozen=(0, 0), **ppo):
        torch.manual_seed(0)
        ppo = params.rom.ppo.model_copy(update={"iterations": 4, "robots": 12, "steps": 8, "batches": 2} | ppo)
        settings = params.rom.model_copy(
            update={
                "ppo": ppo,
                "warm_start": warm_start,
                "imitation_share": imitation_share,
                "unfrozen": unfrozen,
            }
        )
        encoders = {name: Encoder(sensor, getattr(params.encoders, name)) for name, sensor in params.sensors}
        checkpoint = Checkpoint(tmp_path, Path(train_rom.__file__), [settings], [])
        # Without the expert, train as the sweeps of the paper's ablations do.
        rewards = params.task.rewards.model_copy(update={} if warm_start else {"retracing": 0})
        task = params.task.model_copy(update={"rewards": rewards})
        run.encoder = encoders["lidar"]
        return train_rom.train_rom(world, encoders, task, settings, checkpoint, log)[1]

    return run


def killed_after(iteration, rows):
    def log(row):
        if row["iteration"] > iteration:
            raise KeyboardInterrupt
        rows.append(row)

    return log


def test_a_killed_training_resumes_and_repeats_no_iteration(train):
    before = []
    with pytest.raises(KeyboardInterrupt):
        train(killed_after(2, before))
    curves = train()
    assert [row["iteration"] for row in curves] == [1, 2, 3, 4]
    assert curves[:2] == before  # timings and all, so they were not run again


def test_the_encoder_learns_only_once_unfrozen_and_a_resume_restores_it(train):
    def weights():
        return train.encoder.sectors.weight.sum().item()

    unbroken, resumed = [], []
    train(lambda row: unbroken.append(weights()), unfrozen=(0.5, 1))
    assert unbroken[0] == unbroken[1] != unbroken[2] != unbroken[3]
    train(lambda row: resumed.append(weights()), unfrozen=(0.5, 1))
    assert resumed == [unbroken[3]] * 4


def test_a_checkpoint_of_other_settings_is_not_used(train):
    before = []
    with pytest.raises(KeyboardInterrupt):
        train(killed_after(2, before))
    assert train(discount=0.9)[0]["time/rollout"] != before[0]["time/rollout"]


def test_a_checkpoint_is_keyed_by_its_inputs_and_a_damaged_one_is_named(tmp_path):
    def checkpoint(content):
        (tmp_path / "input").write_text(content)
        return Checkpoint(tmp_path, Path(train_rom.__file__), [], [tmp_path / "input"])

    checkpoint("a").save_if_due(lambda: {"done": 3})
    assert (checkpoint("a").load(), checkpoint("b").load()) == ({"done": 3}, None)
    checkpoint("a").path.write_bytes(checkpoint("a").path.read_bytes()[:100])
    with pytest.raises(RomnavError, match="is damaged; delete it"):
        checkpoint("a").load()


def test_a_nan_stops_training_and_names_its_source(train, params, monkeypatch):
    monkeypatch.setitem(vars(params.task.rewards), "time", np.nan)
    with pytest.raises(RomnavError, match="NaN or infinity in the term `reward/time`"):
        train()


@pytest.mark.parametrize("warm_start", [True, False])
def test_imitation_and_plain_ppo_both_learn_to_approach_goals(train, warm_start):
    field = Atlas([Scene(block(Label.GROUND, (-15, -15, -1), (15, 15, 0)))])  # untrained encoders will do here
    curves = train(world=field, warm_start=warm_start, iterations=40, robots=96, steps=16, batches=4)
    assert np.mean([row["reward/progress"] for row in curves[-5:]]) > 0.004  # a fifth of full speed


def test_tempering_keeps_the_order_of_advantages_and_tames_a_fall():
    seen = TensorDict({"state": torch.zeros(200, 1)}, [200])
    gaussian = {"class_name": "GaussianDistribution"}
    actor = MLPModel(seen, {"actor": ["state"]}, "actor", 1, [4], distribution_cfg=gaussian)
    critic = MLPModel(seen, {"critic": ["state"]}, "critic", 1, [4])
    ppo = TemperedPPO(actor, critic, RolloutStorage("rl", 200, 1, seen, [1]))
    ppo.storage.rewards[0, :, 0] = torch.cat([torch.tensor([-100.0]), torch.linspace(-1, 1, 199)])
    with torch.no_grad():
        ppo.compute_returns(seen)
    advantages = ppo.storage.advantages.flatten()
    assert (advantages.diff() > 0).all()
    assert advantages[0].square() / advantages.square().sum() < 0.4  # it would be 0.99


def test_orthogonalising_keeps_directions_and_levels_their_sizes():
    matrix = torch.randn(40, 24, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    in_own_basis = left.T @ orthogonalised(matrix) @ right.T
    torch.testing.assert_close(in_own_basis, torch.diag(in_own_basis.diagonal()), atol=1e-3, rtol=0)
    assert (in_own_basis.diagonal() - 1).abs().max() < 0.35


def test_muon_solves_least_squares():
    torch.manual_seed(0)
    truth, network, inputs = torch.nn.Linear(20, 20), torch.nn.Linear(20, 20), torch.randn(200, 20)
    optimiser = Muon(network, 0.05)
    for step in range(200):
        optimiser.set_rate(0.05 * (1 - step / 200))
        optimiser.zero_grad()
        (network(inputs) - truth(inputs).detach()).square().mean().backward()
        optimiser.step()
    torch.testing.assert_close(network.state_dict(), truth.state_dict(), atol=0.01, rtol=0)


def test_pretraining_improves_held_out_scans(atlas, params, tmp_path):
    torch.manual_seed(0)
    rig, shards = build_rig(params.sensors), [tmp_path / "train.parquet", tmp_path / "held-out.parquet"]
    for seed, shard in enumerate(shards):
        write_shard(shard, scan(atlas, rig, 2048, 0.5, np.random.default_rng(seed))["depth"])
    settings = params.encoders.model_copy(update={"epochs": 20})
    training = Pretraining(Encoder(params.sensors.depth, settings.depth), rig["depth"], settings)
    before = training.assess(shards[1])
    training.fit(shards[:1], Checkpoint(tmp_path, Path(train_rom.__file__), [], []))
    after = training.assess(shards[1])
    assert after["range_error"] < before["range_error"] / 3
    assert after["iou_ground"] > before["iou_ground"] + 0.2
