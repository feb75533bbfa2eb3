"""One simulated G1 that walks to wherever the user clicks."""

import itertools
import time
from collections import deque
from collections.abc import Callable

import numpy as np
import torch
from numpy.lib.recfunctions import require_fields

from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.footage import frames_of
from romnav.navigation.body import EPISODE
from romnav.navigation.humanoid import Humanoid
from romnav.navigation.policy import Policy
from romnav.navigation.shielded import Shielded
from romnav.navigation.task import ARRIVED, Navigation
from romnav.robot import g1
from romnav.safety.shield import PLAIN_WALKER
from romnav.viewer.page import Page
from romnav.world.atlas import Atlas

ONLY, KEPT_STEPS = np.arange(1), 3000
NEAR_FLOOR = 1.0  # m from a click, within which a goal is sought


class Live:
    def __init__(self, page: Page, benchmark: Benchmark, make_body: Callable[..., Humanoid], policy: Policy) -> None:
        """It starts with the benchmark's last episode."""
        trial, rng = benchmark.trials[-1:].copy(), np.random.default_rng(0)
        self._scene, trial["scene"] = benchmark.scenes[trial["scene"][0]], 0
        self._page, self._policy, self._episode = page, policy.eval(), require_fields(trial, EPISODE)
        self._humanoid = make_body(atlas := Atlas([self._scene]), 1, rng)
        self._body = Shielded(self._humanoid, atlas, rng, PLAIN_WALKER)
        self._task = Navigation(atlas, self._body, policy.encoders, rng)
        self._humanoid.watch, self._ticks, self._due = self._keep_time, itertools.count(), 0.0
        self._requests = deque[Callable[[], None]]()  # from the page's threads
        page.set_scene(self._scene, self._scene.nodes["position"][trial["start"][0]])
        page.gui.add_button("Back to the start").on_click(lambda _: self._requests.append(self._restart))
        page.on_click(lambda point: self._requests.append(lambda: self._aim_at(point)))
        self._restart()

    @torch.no_grad()
    def step(self) -> None:
        while self._requests:
            self._requests.popleft()()
        page, task, pose = self._page, self._task, self._body.poses[0]
        self._arrived |= task.goal_distances()[0] < ARRIVED
        state = "Fell" if pose["fallen"] else "Arrived" if self._arrived else "Walking"
        task.advance(self._policy.actor(task.observe(ONLY)).numpy() * (state == "Walking"), ONLY)
        self._route.append(pose["feet"].copy())
        page.show_route(np.array(self._route))
        page.show_senses(self._body.look(0)[0], self._body.filters[0], pose["feet"])
        goal = ", ".join(f"{part:z.1f}" for part in task.journeys["goal"][0])
        page.status.content = f"**{state}**, h = {self._body.barrier[0]:.2f} m\n\nGoal: {goal}. Click to move it."

    def _restart(self) -> None:
        self._task.begin(ONLY, self._episode)
        self._route = deque([self._body.poses["feet"][0].copy()], KEPT_STEPS)
        self._set_out()

    def _aim_at(self, point: np.ndarray) -> None:
        away = np.linalg.norm(self._scene.nodes["position"] - point, axis=1)
        if away.min() < NEAR_FLOOR:
            self._episode["goal"] = away.argmin()
            self._task.redirect(ONLY, self._episode)
            self._set_out()

    def _set_out(self) -> None:
        self._policy.actor.forget(1)
        self._page.show_goal(self._task.journeys["goal"][0])
        self._arrived = False

    def _keep_time(self, robots: np.ndarray) -> None:
        if next(self._ticks) % 2 == 0:
            self._page.show_robot(frames_of(robots)[0])
        self._due = max(self._due + g1.CONTROL_PERIOD, time.monotonic() - 0.1)
        time.sleep(max(self._due - time.monotonic(), 0))
