"""Recordings of ROS 1 and ROS 2."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from romnav.core.errors import RomnavError
from romnav.deploy.inputs import STALE_AFTER
from romnav.deploy.navigator import Navigator
from romnav.deploy.ros.decoding import DEPTH_ENCODINGS, stamp_of
from romnav.deploy.ros.relay import TYPES, Decision, Relay
from romnav.observe.state import PERIOD

MOST_MESSAGES, LARGEST_MESSAGE = 10**8, 2**27  # on the topics that are read; bytes
Recording = Iterator[tuple[str, Any]]  # roles and messages, as they arrived


@contextmanager
def open_bag(path: Path, topics: Mapping[str, str | None], goal: Sequence[float] | None) -> Iterator[Recording]:
    """`topics` has each role's topic, or None for the only one that fits. With a `goal`, the bag's are not read."""
    if not path.exists():
        raise RomnavError(f"there is no bag {path}")
    if goal and topics["goal"]:
        raise RomnavError("give --goal-xyz or --goal, not both")
    with _reading(path):
        reader = AnyReader([path], default_typestore=get_typestore(Stores.ROS2_HUMBLE))  # older bags name no types
        reader.open()
    try:
        with _reading(path):
            if not reader.message_count:
                raise RomnavError(f"{path} has no messages")
            roles = {_topic(reader, role, topic): role for role, topic in topics.items() if role != "goal" or not goal}
        if (count := sum(reader.topics[topic].msgcount for topic in roles)) > MOST_MESSAGES:
            raise RomnavError(f"{path} has {count:,} messages to read; the limit is {MOST_MESSAGES:,}")
        yield _messages(path, reader, roles)
    finally:
        reader.close()


def replay_bag(recording: Recording, navigator: Navigator, goal: Sequence[float] | None) -> list[Decision]:
    """Each cloud brings a decision. Once clouds stop, other sensors' messages do, as a watchdog would."""
    relay, decisions, last_cloud = Relay(navigator, goal), list[Decision](), None
    for role, message in recording:
        relay.note(role, message)
        now = stamp_of(message)
        last_cloud = now if role == "points" else last_cloud
        silent = role != "goal" and last_cloud is not None and now - last_cloud > STALE_AFTER
        if role == "points" or (silent and now - decisions[-1].time >= PERIOD):
            decisions.append(relay.decide(now))
    return decisions


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except RomnavError:
        raise
    except Exception as error:  # rosbags lets those of SQLite, struct and the decompressors through
        raise RomnavError(f"cannot read the bag {path}: {error or type(error).__name__}") from None


def _topic(reader: AnyReader, role: str, wanted: str | None) -> str:
    fitting = [name for name, topic in reader.topics.items() if topic.msgtype == TYPES[role] and topic.msgcount]
    if role == "depth":
        fitting = [name for name in fitting if _first(reader, name).encoding in DEPTH_ENCODINGS]
    if wanted in fitting or (not wanted and len(fitting) == 1):
        return wanted or fitting[0]
    if fitting:
        raise RomnavError(f"--{role} must name one of the bag's topics {', '.join(map(repr, fitting))}")
    hint = {
        "points": "Livox's driver sends one with xfer_format 0",
        "depth": f"It must be encoded as one of {', '.join(DEPTH_ENCODINGS)}",
        "odometry": "It is the pelvis's pose",
        "goal": "Give --goal-xyz in its place",
    }
    raise RomnavError(f"the bag has no {TYPES[role]} for the {role}. {hint[role]}")


def _first(reader: AnyReader, topic: str) -> Any:
    connection, _, raw = next(reader.messages(reader.topics[topic].connections))
    return reader.deserialize(raw, connection.msgtype)


def _messages(path: Path, reader: AnyReader, roles: Mapping[str, str]) -> Recording:
    with _reading(path):
        for connection, _, raw in reader.messages([each for each in reader.connections if each.topic in roles]):
            if len(raw) > LARGEST_MESSAGE:
                raise RomnavError(f"a message on {connection.topic!r} is over {LARGEST_MESSAGE // 2**20} MiB")
            yield roles[connection.topic], reader.deserialize(raw, connection.msgtype)
