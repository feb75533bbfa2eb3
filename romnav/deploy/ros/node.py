"""The navigator as a ROS 2 node. It speaks DDS itself, so it needs no ROS."""

import re
import signal
import socket
import sys
import time
from collections.abc import Mapping
from typing import Any
from xml.sax.saxutils import quoteattr

import psutil
from cyclonedds.core import DDSException, Policy, Qos
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.pub import DataWriter
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

from romnav.core.errors import RomnavError
from romnav.deploy.inputs import STALE_AFTER
from romnav.deploy.navigator import Navigator
from romnav.deploy.ros import messages
from romnav.deploy.ros.decoding import stamp_of
from romnav.deploy.ros.messages import String, Twist, Vector3
from romnav.deploy.ros.relay import KEPT_POSES, TYPES, Relay

STATUS_TOPIC = "/romnav/status"
POLL, REPEAT = 0.005, 0.1  # s between looks for a cloud, and between the watchdog's commands
_CONFIG = """<CycloneDDS><Domain>
<General><Interfaces><NetworkInterface {interface}/></Interfaces><AllowMulticast>{multicast}</AllowMulticast></General>
<Discovery>{discovery}</Discovery>
</Domain></CycloneDDS>"""
_LOCAL_PEERS = """<ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>32</MaxAutoParticipantIndex>
<Peers><Peer address="127.0.0.1"/></Peers>"""


class Node:
    def __init__(self, domain: int, interface: str | None = None) -> None:
        """Without an `interface` it keeps to loopback, whatever CYCLONEDDS_URI says."""
        if interface not in (None, *(names := [name for _, name in socket.if_nameindex()])):
            raise RomnavError(f"there is no network interface {interface!r}; choose from {', '.join(names)}")
        if interface:
            config = _CONFIG.format(interface=f"name={quoteattr(interface)}", multicast="default", discovery="")
        else:
            config = _CONFIG.format(
                interface='address="127.0.0.1" multicast="false"', multicast="false", discovery=_LOCAL_PEERS
            )
        try:
            self._domain, self._participant = Domain(domain, config), DomainParticipant(domain)
        except DDSException as error:
            raise RomnavError(f"cannot join DDS domain {domain} on {interface or 'loopback'}: {error}") from None
        if not interface:
            _confine_sockets()

    def reader(self, name: str, kind: Any, kept: int, reliable: bool = False) -> DataReader[Any]:
        """One that is not `reliable` also hears sensors that publish by best effort."""
        return DataReader(self._participant, self._topic(name, kind), _quality(kept, reliable))

    def writer(self, name: str, kind: Any) -> DataWriter[Any]:
        return DataWriter(self._participant, self._topic(name, kind), _quality(1, True))

    def _topic(self, name: str, kind: Any) -> Topic[Any]:
        if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", name, re.ASCII):
            raise RomnavError(f"{name!r} is not a ROS topic's name")
        return Topic(self._participant, f"rt/{name.removeprefix('/')}", kind)


def _confine_sockets() -> None:
    """Cyclone sends only by its interface, but listens on all, and has no setting for that."""
    for connection in psutil.Process().net_connections("udp"):
        with socket.fromfd(connection.fd, connection.family, connection.type) as listener:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")


def _quality(kept: int, reliable: bool) -> Qos:
    reliability = Policy.Reliability.Reliable(10**8) if reliable else Policy.Reliability.BestEffort  # ns
    return Qos(reliability, Policy.History.KeepLast(kept))


def received(reader: DataReader[Any]) -> list[Any]:
    """Leaves out the notices that a writer has gone."""
    return [sample for sample in reader.take(KEPT_POSES) if sample.sample_info.valid_data]


class _Voice:
    def __init__(self, node: Node, topic: str) -> None:
        self._twists, self._statuses = node.writer(topic, Twist), node.writer(STATUS_TOPIC, String)
        self._status, self.spoke = "", 0.0

    def say(self, status: str, forward: float = 0.0, left: float = 0.0, turn: float = 0.0) -> None:
        self._twists.write(Twist(Vector3(forward, left, 0.0), Vector3(0.0, 0.0, turn)))
        self._statuses.write(String(status))
        if status != self._status:
            print(status, flush=True)
        self._status, self.spoke = status, time.monotonic()


def run_node(node: Node, navigator: Navigator, topics: Mapping[str, str], command_topic: str) -> None:
    """Until it is interrupted. Its last command is zero.

    The relay goes by stamps, so it cannot tell when clouds stop. The watchdog goes by this machine's clock.
    """
    kinds = {role: getattr(messages, name.rpartition("/")[2]) for role, name in TYPES.items()}
    readers = {
        role: node.reader(topics[role], kind, KEPT_POSES if role == "odometry" else 1, reliable=role == "goal")
        for role, kind in kinds.items()
    }
    lidar, relay, voice, heard = readers.pop("points"), Relay(navigator), _Voice(node, command_topic), None
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: sys.exit())
    try:
        while True:
            if clouds := received(lidar):
                heard = time.monotonic()
                for role, reader in readers.items():
                    for message in received(reader):
                        relay.note(role, message)
                relay.note("points", clouds[-1])
                velocity, status = relay.decide(stamp_of(clouds[-1])).command
                voice.say(status, *velocity)
            elif (not heard or time.monotonic() - heard > STALE_AFTER) and time.monotonic() - voice.spoke > REPEAT:
                voice.say("stale points" if heard else "missing points")
            time.sleep(POLL)
    finally:
        voice.say("stopped")
        time.sleep(REPEAT)  # for it to be delivered
