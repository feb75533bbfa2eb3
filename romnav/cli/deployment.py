"""`romnav export`, `romnav replay` and `romnav serve`"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from romnav.cli import options
from romnav.cli.options import Backbone, Json, PolicyFile, WalkerFile
from romnav.core.errors import RomnavError

BundleFolder = Annotated[Path, Option("--bundle", help="What `romnav export` wrote.")]
Topic = Annotated[str, Option(help="A topic.")]
BagTopic = Annotated[str | None, Option(help="A topic, if the bag has several that fit.")]
OverStudent = Annotated[bool, Option("--student", help="The student walks: use the filter's settings for its gait.")]
BUNDLE = Path("bundle")


def _navigator(bundle: Path, student: bool) -> Any:
    from romnav.deploy.navigator import Navigator
    from romnav.safety.shield import PLAIN_WALKER, STEPS_OVER

    return Navigator.load(bundle, STEPS_OVER if student else PLAIN_WALKER)


def export(
    folder: Annotated[Path, Argument(help="A new or empty one.")] = BUNDLE,
    policy: PolicyFile = None,
    walker: WalkerFile = None,
    student: Annotated[Path | None, Option(help="In place of the shipped student.")] = None,
    no_student: Annotated[bool, Option("--no-student", help="Leave it out, and so download no DINOv2.")] = False,
    backbone: Backbone = None,
    as_json: Json = False,
) -> None:
    """Write the policies as a bundle for a robot, and log it to MLflow."""
    if no_student and (student or backbone):
        raise RomnavError("--no-student takes no --student or --backbone")
    from romnav.export.writer import write_bundle
    from romnav.runs.tracking import tracked

    files = options.weights(policy, "rom_nav"), options.weights(walker, "walker")
    made = write_bundle(folder, *files, None if no_student else options.weights(student, "student"), backbone)
    with tracked("romnav-export", "export", made["made_from"]) as run:
        run.attach(folder)
    print(json.dumps(made) if as_json else f"Wrote {folder}; its README.md says how to install it on a robot.")


def replay(
    bag: Annotated[Path, Argument(help="A ROS 1 .bag, a ROS 2 bag's folder, or its .db3 or .mcap file.")],
    bundle: BundleFolder = BUNDLE,
    out: Annotated[Path, Option(help="A folder for commands.csv and commands.png.")] = Path("replay"),
    goal_xyz: Annotated[
        tuple[float, float, float] | None, Option(help="A floor point in the odometry's frame, in place of the bag's.")
    ] = None,
    points: BagTopic = None,
    depth: BagTopic = None,
    odometry: BagTopic = None,
    goal: BagTopic = None,
    student: OverStudent = False,
    as_json: Json = False,
) -> None:
    """Run a bundle over a recording, and write the commands that it would have given."""
    from romnav.core.extras import extra

    extra("rosbags", "ros")
    from romnav.deploy.ros.bags import open_bag, replay_bag
    from romnav.report.commands import write_commands

    with open_bag(bag, {"points": points, "depth": depth, "odometry": odometry, "goal": goal}, goal_xyz) as recording:
        decisions = replay_bag(recording, _navigator(bundle, student), goal_xyz)
    statuses = write_commands(out, decisions)
    lines = [*(f"{count:8} {status}" for status, count in statuses.items()), f"Wrote {out}"]
    print(json.dumps({"commands": len(decisions), "statuses": statuses}) if as_json else "\n".join(lines))


def serve(
    bundle: BundleFolder = BUNDLE,
    interface: Annotated[str | None, Option(help="A network interface, such as eth0, in place of loopback.")] = None,
    domain: Annotated[int, Option(min=0, max=232, envvar="ROS_DOMAIN_ID")] = 0,
    points: Topic = "/livox/lidar",
    depth: Topic = "/depth",
    odometry: Topic = "/odom",
    goal: Topic = "/goal_pose",
    command: Topic = "/cmd_vel",
    student: OverStudent = False,
) -> None:
    """Navigate live, as a ROS 2 node."""
    from romnav.core.extras import extra

    extra("cyclonedds", "ros")
    from romnav.deploy.ros.node import Node, run_node

    node = Node(domain, interface)
    topics = {"points": points, "depth": depth, "odometry": odometry, "goal": goal}
    run_node(node, _navigator(bundle, student), topics, command)
