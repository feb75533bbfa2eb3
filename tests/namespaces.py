"""Machines for tests, in Linux namespaces: they reach no network but their own loopback, and no other process."""

import os
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil
import pytest

WORKER_RAY = Path(__file__).with_name("loopback_ray.py")
LOOPBACK = {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


def addresses_contacted(project, *command):
    """Or listened on. It runs in a network namespace of its own, so that a failure reaches nobody."""
    isolated = "unshare", "--net", "--map-root-user"
    if not all(map(shutil.which, ("unshare", "strace", "ip"))) or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("needs strace, ip and network namespaces")
    with NamedTemporaryFile("r") as calls:
        trace = (
            "strace",
            "-f",
            "--seccomp-bpf",
            "-e",
            "trace=connect,sendto,sendmsg,sendmmsg,bind,listen",
            "-o",
            calls.name,
        )
        project.run(*isolated, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *trace, *command)
        return set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', calls.read()))


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Machine:
    """It has its own processes, and sees empty folders of its own at `private`. It shares the network of `beside`."""

    def __init__(self, environment, private=(), beside=None):
        if os.geteuid() or not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
            pytest.skip("needs root, unshare, nsenter and ip")
        network = ["nsenter", f"--target={beside.init}", "--net", "unshare"] if beside else ["unshare", "--net"]
        mounts = "".join(f"mount -t tmpfs none {shlex.quote(str(folder))}; " for folder in ["/dev/shm", *private])
        boot = f"set -e; ip link set lo up; {mounts} echo up; cat; exit"  # so it ends with this process at the latest
        command = *network, "--pid", "--mount-proc", "--kill-child", "sh", "-c", boot
        self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd="/")
        assert self._holder.stdout.readline()
        self.init, self.environment = psutil.Process(self._holder.pid).children()[0].pid, environment

    def start(self, *command, cwd="/", **variables):
        entering = ["nsenter", f"--target={self.init}", "--net", "--pid", "--mount", f"--wdns={cwd}"]
        output = NamedTemporaryFile("w+")  # noqa: SIM115  Daemons would keep a pipe open.
        process = subprocess.Popen(
            [*entering, *map(str, command)],
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        process.output = lambda: (output.seek(0), output.read())[1]
        return process

    def run(self, *command, fails=False, **options):
        """Its output."""
        process = self.start(*command, **options)
        assert bool(process.wait(900)) == fails, process.output()[-6000:]
        return process.output()

    def processes(self):
        """Those that were started as daemons."""
        return psutil.Process(self.init).children(recursive=True)

    def power_off(self):
        with self._holder:
            self._holder.kill()
