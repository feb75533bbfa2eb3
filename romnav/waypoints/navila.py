"""A client for a user's NaVILA server: one TCP connection for each decision."""

import base64
import json
import socket
import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import cv2
import numpy as np

from romnav.core.errors import RomnavError
from romnav.waypoints.actions import Action, action_in

IMAGES, COLUMNS, IMAGE_TICKS = 8, 512, 25  # in a request; their width; and control periods between two
LONGEST_ANSWER = 2**20  # bytes
_HEADER = 8  # bytes of length, big-endian


class Server(NamedTuple):
    host: str
    port: int
    timeout: float  # s for one decision, from connecting to the answer's last byte

    def ask(self, images: list[str], query: str) -> str:
        request, deadline = json.dumps({"images": images, "query": query}).encode(), time.monotonic() + self.timeout
        try:
            with socket.create_connection((self.host, self.port), self.timeout) as connection:
                _until(deadline, connection).sendall(len(request).to_bytes(_HEADER, "big") + request)
                length = int.from_bytes(_received(connection, _HEADER, deadline), "big")
                if length > LONGEST_ANSWER:
                    raise ValueError(f"it announces an answer of {length:,} bytes")
                return str(json.loads(_received(connection, length, deadline)))
        except TimeoutError:
            raise RomnavError(
                f"the NaVILA server at {self.host}:{self.port} did not answer within {self.timeout:g} s"
            ) from None
        except (OSError, ValueError, RecursionError) as error:
            raise RomnavError(f"no answer from the NaVILA server at {self.host}:{self.port}: {error}") from None


def server_at(address: str, timeout: float) -> Server:
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return Server(parts.hostname, parts.port, timeout)
    raise RomnavError(f"a NaVILA server is given as HOST:PORT, not {address!r}")


def _until(deadline: float, connection: socket.socket) -> socket.socket:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    connection.settimeout(left)
    return connection


def _received(connection: socket.socket, length: int, deadline: float) -> bytes:
    data = b""
    while len(data) < length:
        if not (part := _until(deadline, connection).recv(length - len(data))):
            raise ConnectionError("it hung up")
        data += part
    return data


class Navila:
    """One robot's conversation. The model gets the newest image, and seven spread over all before it."""

    def __init__(self, server: Server, instruction: str) -> None:
        self._server, self._instruction, self._seen, self._black = server, instruction, list[str](), ""

    def see(self, colour: np.ndarray) -> None:
        self._black = self._black or _jpeg(np.zeros_like(colour))
        self._seen.append(_jpeg(colour))

    def decide(self, pose: np.ndarray) -> Action:
        """It ignores the pose."""
        seen = [self._black] * (IMAGES - len(self._seen)) + self._seen
        chosen = np.linspace(0, len(seen) - 1, IMAGES).astype(int)
        return action_in(self._server.ask([seen[index] for index in chosen], self._instruction))


def _jpeg(colour: np.ndarray) -> str:
    return base64.b64encode(cv2.imencode(".jpg", cv2.cvtColor(colour, cv2.COLOR_RGB2BGR))[1].tobytes()).decode()
