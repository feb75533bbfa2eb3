import shutil
import subprocess
import sys

import numpy as np
import pytest

from romnav import RomnavError
from romnav.core import files
from romnav.core.tables import columns_of, read_table, records_of, write_table
from romnav.stages.params import load_params, shared_in


@pytest.fixture
def with_profile(root, tmp_path):
    shutil.copy(root / "params.yaml", tmp_path)
    (tmp_path / "configs").mkdir()

    def load(text, **how):
        (tmp_path / "configs/mine.yaml").write_text(f"profile: mine\n{text}\n", **how)
        return load_params("mine", tmp_path)

    return load


def test_a_profile_changes_only_what_it_states(with_profile, params):
    mine = with_profile("rom:\n  ppo:\n    learning_rate: 1e-3  # é", encoding="utf-8-sig", newline="\r\n")
    assert mine.rom.ppo == params.rom.ppo.model_copy(update={"learning_rate": 0.001})


def test_the_tops_settings_reach_every_section_that_has_none_of_its_own(with_profile):
    mine = with_profile("physics: isaaclab\ndevice: cuda\nworkers:\nevaluate: {physics: {engine: mujoco}}")
    shared = shared_in(mine.model_dump(exclude={"evaluate"}))
    assert shared == {"physics": ["isaaclab"] * 7, "device": ["cuda"] * 8, "workers": [1] * 8}
    assert mine.evaluate.physics.engine == "mujoco"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rom: {ppo: {iteratons: 3}}", "rom.ppo.iteratons: no such setting"),
        ("task: {sampling: {flight_spawns: 1.5}}", "task.sampling.flight_spawns: .* less than or equal to 1"),
        ("task: {rewards: {fall: .nan}}", "task.rewards.fall: .* finite"),
        ("evaluate: {physics: {timestep: 0.003}}", "evaluate.physics.timestep: .* divide the control period"),
        ("kickstart: {ppo: {robots: 7, batches: 2}}", r"kickstart.ppo: .*robots \(7\)"),
        ("sensors: {lidar: {columns: 50}}", "sensors.lidar.columns must be a multiple"),
        ("workers: 5", r"rom.ppo: .*multiple of workers \(5\)"),
        ("physics: physx", "physics: .*'mujoco' or 'isaaclab'"),
        ("rom: [", "cannot read .*mine.yaml"),
    ],
)
def test_a_bad_setting_is_named(with_profile, text, cause):
    with pytest.raises(RomnavError, match=cause):
        with_profile(text)


def test_tables_keep_shapes_and_types_and_refuse_other_files(tmp_path, monkeypatch):
    path, columns = (
        tmp_path / "t.parquet",
        {"image": np.arange(24, dtype="u2").reshape(2, 3, 4), "ok": np.array([True, False])},
    )
    write_table(path, "scans", columns, note=1)
    stored, facts = read_table(path, "scans")
    assert facts == {"note": 1}
    for name, column in columns.items():
        np.testing.assert_array_equal(stored[name], column, strict=True)
    with pytest.raises(RomnavError, match="holds scans, not routes"):
        read_table(path, "routes")
    monkeypatch.setattr(files, "FORMAT_VERSION", 0)
    with pytest.raises(RomnavError, match="has format 1"):
        read_table(path, "scans")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(RomnavError, match="cannot read"):
        read_table(path, "scans")


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="full"), files.atomic(tmp_path / "file") as temporary:
        temporary.write_text("half")
        raise OSError("the disk is full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_cached_kernel_sees_an_edit_to_a_helper_in_another_file(root, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    shutil.copytree(root / "romnav/core", tmp_path / "romnav/core")
    (tmp_path / "romnav/__init__.py").touch()
    (tmp_path / "romnav/outer.py").write_text(
        "from romnav.core.jit import kernel\nfrom romnav.inner import value\n@kernel\ndef f(): return value()"
    )
    printed = []
    for value in (1, 1, 2):
        (tmp_path / "romnav/inner.py").write_text(
            f"from romnav.core.jit import helper\n@helper\ndef value(): return {value}"
        )
        program = "from romnav.outer import f; print(f(), len(f.stats.cache_hits))"
        printed.append(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).strip())
    moved = shutil.copytree(tmp_path / "romnav", tmp_path / "moved/romnav").parent
    printed.append(subprocess.check_output([sys.executable, "-c", program], cwd=moved, text=True).strip())
    assert printed == ["1 0", "1 1", "2 0", "2 1"]


def test_importing_romnav_loads_nothing_heavy():
    program = "import sys, romnav, romnav.cli; print({'torch', 'numba', 'mujoco', 'ray'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_records_within_records_survive_a_table(tmp_path):
    records = np.zeros(3, [("tick", "i8"), ("plan", [("stride", "f8"), ("ends", "f4", 2)])])
    records["tick"], records["plan"]["stride"], records["plan"]["ends"] = (1, 2, 3), 0.3, (4, 5)
    write_table(tmp_path / "table.parquet", "plans", columns_of(records))
    assert np.array_equal(records_of(read_table(tmp_path / "table.parquet", "plans")[0], records.dtype), records)


@pytest.mark.parametrize("profile", ["smoke", "quick", "full", "paper", "walker", "h100"])
def test_every_profile_and_its_sweeps_are_sound(root, profile):
    assert load_params(profile, root).profile == profile
