"""Which course each robot gets next, and what its pilot is to do there."""

from typing import Any

import numpy as np

from romnav.locomotion.courses import LEVELS, random_course, yard

UP, DOWN, ROAM = 1, -1, 0
SHARES = {UP: 0.44, DOWN: 0.44, ROAM: 0.12}  # of episodes
DEMOTION = 0.3  # chance after a failure; pushes and walls fell robots at any level
EASIER = (0, 0, 0, 1, 1, 2, 3)  # levels below the top at which its robots keep practising
RESTLESS = 0.7  # share of guarded flights on which the pilot weaves, strays and turns back
DETOURS = 0.16  # the highest chance per command


class Curriculum:
    def __init__(self, robots: int, courses_per_level: int, rng: np.random.Generator) -> None:
        self._rng, self._per_level = rng, courses_per_level
        self.levels = np.zeros((robots, 2), np.int64)  # going up, and going down
        self.courses = [random_course(rng, level) for level in range(LEVELS) for _ in range(courses_per_level)]
        self.courses += [yard(rng, obstacles=int(rng.choice([0, 6, 6, 6]))) for _ in range(courses_per_level)]

    def record(self, robots: np.ndarray, directions: np.ndarray, finished: np.ndarray, failed: np.ndarray) -> None:
        change = np.int64(finished) - (failed & (self._rng.random(len(robots)) < DEMOTION))
        way = (directions == DOWN).astype(int)
        self.levels[robots, way] = (self.levels[robots, way] + change * (directions != ROAM)).clip(0, LEVELS - 1)

    def assign(self, robot: int, pilot: Any) -> tuple[int, tuple[float, float, float], float]:
        """Fill a zeroed PILOT record. Returns the course, and the floor point and yaw at which the robot starts."""
        rng = self._rng
        pilot["direction"] = direction = rng.choice(list(SHARES), p=list(SHARES.values()))
        pilot["jitter"] = rng.uniform(0, 0.25) * (rng.random() < 0.7)
        if direction == ROAM:
            pilot["detour_chance"] = 1.0
            return self._course_at(LEVELS), (0, 0, 0), rng.uniform(-np.pi, np.pi)  # yards follow the last level

        level = self.levels[robot, int(direction == DOWN)]
        scene = self._course_at(level - rng.choice(EASIER) * (level == LEVELS - 1))
        course, gap = self.courses[scene], rng.uniform(0.3, 0.9)
        room = min(course.width / 2 - 0.3, 1.5)
        start, pilot["lane"] = rng.uniform(-room, room, 2)
        pilot["length"], pilot["speed"] = course.length, min(rng.uniform(0.3, 1.4), 1.0)
        askew = rng.uniform(-0.6, 0.6)
        if course.safe_sides and rng.random() < RESTLESS:
            pilot["weave"], pilot["detour_chance"] = room, rng.uniform(0, DETOURS)
            askew = rng.uniform(-2.2, 2.2)
            if course.width < 3 and rng.random() < 0.3:  # from beside the flight's mouth
                start, gap = np.copysign(course.width / 2 + rng.uniform(-0.3, 0.4), start), gap + 0.2
        if direction == DOWN:
            return scene, (course.length + gap, start, course.height), np.pi + askew
        return scene, (-gap, start, 0.0), askew

    def _course_at(self, level: int) -> int:
        return int((level + self._rng.random()) * self._per_level)
