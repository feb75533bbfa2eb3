"""The recorded episodes of an evaluation. Poses are as they were; points and h are sensed again from those."""

import time
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.recfunctions import require_fields

from romnav.core.errors import RomnavError
from romnav.core.frames import rotation_of
from romnav.evaluate.outcomes import Outcomes
from romnav.evaluate.waypoint_scores import scores
from romnav.navigation.body import POSE
from romnav.navigation.shielded import Shielded
from romnav.observe.state import PERIOD
from romnav.robot import g1
from romnav.safety.shield import PLAIN_WALKER
from romnav.viewer.page import Page
from romnav.world.atlas import Atlas
from romnav.world.scene import Scene

BETWEEN = 5  # pictures for each recorded step


def verdicts(outcomes: Outcomes) -> list[str]:
    table = outcomes.episodes
    if "ending" in table:
        walks = scores(table)
        success, fell, touched = walks["success"], walks["falls"], walks["intrusions"]
    else:
        success, fell, touched = table["success"], table["fell"], table.get("touched", np.zeros(1, bool))
    failures = {"fell": fell, "missed the goal": ~success, "collided": table["collided"], "touched a hazard": touched}
    return np.select(list(failures.values()), list(failures), "succeeded").tolist()


def first_to_show(outcomes: Outcomes, episode: int | None) -> int:
    """By default, the first failure."""
    if episode is not None and episode >= len(outcomes.routes):
        raise RomnavError(f"there is no episode {episode}; they run from 0 to {len(outcomes.routes) - 1}")
    return int(np.not_equal(verdicts(outcomes), "succeeded").argmax()) if episode is None else episode


class Playback:
    def __init__(self, page: Page, outcomes: Outcomes, episode: int) -> None:
        self._page, self._outcomes, self._shown, self._verdicts = page, outcomes, -1, verdicts(outcomes)
        titles = [f"{number}: {verdict}" for number, verdict in enumerate(self._verdicts)]
        self._choice = page.gui.add_dropdown(
            "Episode", sorted(titles, key=lambda title: "succeeded" in title), initial_value=titles[episode]
        )
        self._playing = page.gui.add_checkbox("Play", True)
        self._step: Any = page.gui.add_slider("Step", min=0, max=1, step=1, initial_value=0)
        self._open(episode)

    def step(self) -> None:
        if (chosen := int(self._choice.value.partition(":")[0])) != self._shown:
            self._open(chosen)
        route, at, page = self._outcomes.routes[chosen], int(self._step.value), self._page
        now, later = route[(at := min(at, len(route) - 1))], route[min(at + self._playing.value, len(route) - 1)]
        started, self._eyes.poses[:] = time.monotonic(), require_fields(route[at : at + 1], POSE)
        cloud, origin = self._eyes.look(0)
        self._eyes.filters[0].update(cloud, now["feet"], origin)
        page.show_senses(cloud, self._eyes.filters[0], now["feet"])
        barrier = "no filter" if np.isnan(now["barrier"]) else f"h = {now['barrier']:.2f} m"
        page.status.content = f"**Episode {chosen} {self._verdicts[chosen]}**\n\n{at * PERIOD:.1f} s, {barrier}"
        first, last = _frame(now), _frame(later)
        last[3:7] *= np.sign(first[3:7] @ last[3:7])
        for share in np.arange(BETWEEN) / BETWEEN:
            page.show_robot(first + share * (last - first))
            time.sleep(max(started + (share + 1 / BETWEEN) * PERIOD - time.monotonic(), 0))
        if self._playing.value and self._step.value == at:
            self._step.value = (at + 1) % len(route)

    def _open(self, episode: int) -> None:
        scene, route = Scene(self._outcomes.shapes[episode]), self._outcomes.routes[episode]
        self._page.set_scene(scene, route["feet"][0])
        self._page.show_goal(self._outcomes.episodes["goal_xyz"][episode])
        self._page.show_route(route["feet"])
        body: Any = SimpleNamespace(poses=(poses := np.zeros(1, POSE)), sensed=poses)
        self._eyes = Shielded(body, Atlas([scene]), np.random.default_rng(0), PLAIN_WALKER)
        self._shown, self._step.value, self._step.max = episode, 0, max(len(route) - 1, 1)


def _frame(step: np.void) -> np.ndarray:
    """The waist and arms are drawn at rest."""
    quat, angles = step["torso_quat"].astype(float), g1.REST.copy()
    angles[: g1.LEG_JOINTS] += step["stride"]
    return np.concatenate([step["torso_position"] - rotation_of(quat) @ g1.TORSO_OFFSET, quat, angles])
