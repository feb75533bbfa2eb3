"""The NaVILA client, against a mock server on loopback."""

import base64
import io
import json
import socketserver
import threading
import time
from contextlib import contextmanager, suppress

import numpy as np
import pytest
from PIL import Image

from romnav import RomnavError
from romnav.waypoints.actions import STOP, Action
from romnav.waypoints.navila import Navila, Server, server_at


def framed(answer):
    return len(body := json.dumps(answer).encode()).to_bytes(8, "big") + body


@contextmanager
def mock(*answers, pause=0.0):
    """It sends each of `answers` in turn, a byte at a time. Yields its port and the requests that it got."""
    requests = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            requests.append(json.loads(self.rfile.read(int.from_bytes(self.rfile.read(8), "big"))))
            with suppress(OSError):
                for byte in answers[len(requests) - 1]:
                    self.wfile.write(bytes([byte]))
                    time.sleep(pause)

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1], requests
        finally:
            server.shutdown()


def pictures(request):
    return np.array([Image.open(io.BytesIO(base64.b64decode(image)), formats=["JPEG"]) for image in request["images"]])


def test_the_model_gets_eight_images_from_the_first_to_the_newest():
    with mock(framed("The next action is turn left 30 degree."), framed("I see a sofa.")) as (port, requests):
        model = Navila(Server("127.0.0.1", port, 5), 'Go to the "café".')
        for red in range(10, 230, 10):
            model.see(np.full((16, 32, 3), (red, 0, 0), np.uint8))
            assert red != 20 or model.decide(np.zeros(3)) == Action(0, 30)
        assert model.decide(np.zeros(3)) == STOP
    assert [request["query"] for request in requests] == ['Go to the "café".'] * 2
    assert pictures(requests[0])[:, 0, 0, 0] == pytest.approx([0] * 6 + [10, 20], abs=3)
    assert pictures(requests[1])[:, 0, 0, 0] == pytest.approx(range(10, 230, 30), abs=3)


@pytest.mark.parametrize(
    ("answer", "pause", "cause"),
    [
        (framed("move forward 25 cm"), 0.1, "did not answer within 0.3 s"),  # no byte is late, but the whole is
        (b"", 0, "hung up"),
        (framed("move forward 25 cm")[:-3], 0, "hung up"),
        (b"HTTP/1.1 400", 0, "announces an answer of"),
        ((3).to_bytes(8, "big") + b"{{{", 0, "no answer from"),
    ],
)
def test_a_failing_server_is_an_error_and_no_stop(answer, pause, cause):
    with mock(answer, pause=pause) as (port, _), pytest.raises(RomnavError, match=cause):
        Server("127.0.0.1", port, 0.3 if pause else 5).ask([], "go")


def test_addresses():
    assert server_at("[::1]:54321", 9) == Server("::1", 54321, 9)
    for address in ("localhost", "localhost:port", "localhost:99999", ":80", "tcp://localhost:80"):
        with pytest.raises(RomnavError, match="HOST:PORT"):
            server_at(address, 1)


def test_the_g1_does_as_the_server_says(romnav_json, hall):
    sentences = "move forward 75 cm", "move forward 75 cm", "move forward 50 cm", "What a nice hall."
    with mock(*map(framed, sentences)) as (port, requests):
        result = romnav_json("eval", "waypoints", *hall, "--hazards", 0, "--navila", f"127.0.0.1:{port}")
    assert (result["planner"], result["timeouts"], len(requests)) == ("NaVILA", 0, 4)
    assert result["final_distance"] == pytest.approx(4 - 2, abs=0.3)
    assert requests[0]["query"] == "Walk ahead." and pictures(requests[-1])[-1].std() > 5
