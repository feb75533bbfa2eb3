"""`romnav init`, `romnav demo`, `romnav doctor` and `romnav view`"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from romnav.cli import options
from romnav.cli.options import Engine, Joints, Json, PolicyFile, Seed, WalkerFile
from romnav.core.errors import RomnavError


def init(
    folder: Annotated[Path, Argument(help="A new or empty one.")],
    profile: Annotated[str, Option(help="That of a plain `dvc repro`: quick, smoke, full or paper.")] = "quick",
    as_json: Json = False,
) -> None:
    """Lay out a project of your own, in which `dvc repro` runs."""
    from romnav.project.layout import lay_out

    lay_out(folder, profile)
    print(json.dumps({"folder": str(folder), "profile": profile}) if as_json else f"Now run `dvc repro` in {folder}")


def demo(
    video: Annotated[Path, Argument(help="An .mp4 file.")] = Path("demo.mp4"), seed: Seed = 0, as_json: Json = False
) -> None:
    """Film the shipped policies as they take the G1 to another floor."""
    if video.suffix != ".mp4":
        raise RomnavError(f"the video must be an .mp4 file, not {video}")
    from romnav.project.demo import film_demo

    result = film_demo(video, options.physics(Joints.whole, Engine.mujoco), seed)
    outcome = "reached its goal on another floor in" if result["success"] else "failed after"
    print(json.dumps(result) if as_json else f"The G1 {outcome} {result['time']:.0f} s. The video is {video}")


def doctor(as_json: Json = False) -> None:
    """Say what is installed, what is missing, and how to get it. It fails only if the core is incomplete."""
    from romnav.project.doctor import CORE, examine

    findings = examine()
    lines = [
        f"{name:15} missing {missing}\n{'':15} For {use}: {remedy}" if missing else f"{name:15} ok"
        for name, (use, missing, remedy) in findings.items()
    ]
    print(json.dumps({name: found._asdict() for name, found in findings.items()}) if as_json else "\n".join(lines))
    if any(found.missing for found in findings.values() if found.needed_for == CORE):
        raise Exit(1)


def view(
    file: Annotated[
        Path | None, Argument(help="A scene, or an evaluation's .parquet file. By default, a generated building.")
    ] = None,
    episode: Annotated[int | None, Option(min=0, help="Of the evaluation; by default its first failure.")] = None,
    up: options.Up = None,
    units: options.Units = None,
    policy: PolicyFile = None,
    walker: WalkerFile = None,
    port: Annotated[int, Option(min=1, max=65535, help="On 127.0.0.1; or the next that is free.")] = 8080,
    seed: Seed = 0,
) -> None:
    """Watch the G1 in a browser and click to set its goal, or replay an evaluation's episodes."""
    recorded = file is not None and file.suffix == ".parquet"
    if (episode is not None and not recorded) or ((up or units) and (recorded or not file)):
        raise RomnavError("--episode goes with an evaluation's .parquet file, and --up and --units with a scene")
    if recorded and (policy or walker):
        raise RomnavError("a recorded evaluation takes no --policy or --walker")
    from romnav.evaluate.benchmark import benchmark_in, make_benchmark
    from romnav.evaluate.navigation import g1_for
    from romnav.evaluate.outcomes import read_outcomes
    from romnav.navigation.policy import load_policy
    from romnav.viewer.live import Live
    from romnav.viewer.page import Page
    from romnav.viewer.playback import Playback, first_to_show
    from romnav.world.load import load_scene

    if file and recorded:
        first = first_to_show(outcomes := read_outcomes(file), episode)
        show: Any = Playback(page := Page(port), outcomes, first)
    else:
        benchmark = benchmark_in(load_scene(file, up, units), seed, 2) if file else make_benchmark(seed, 3)
        driver = load_policy(options.weights(policy, "rom_nav"))
        body = g1_for(driver, options.weights(walker, "walker"), options.physics(Joints.whole, Engine.mujoco))
        show = Live(page := Page(port), benchmark, body, driver)
    show.step()  # it compiles
    print(f"Open http://127.0.0.1:{page.server.get_port()}, and end with Ctrl-C", flush=True)
    while True:
        page.wait_for_visitor()
        show.step()
