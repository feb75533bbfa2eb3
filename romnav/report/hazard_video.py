"""Two students in the same corridors, side by side, with what their cameras see."""

import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from romnav.core.progress import progress
from romnav.core.seeds import generator
from romnav.evaluate.hazards import Ending, Trial, corridor_of, run_trials
from romnav.evaluate.settings import HazardSettings
from romnav.locomotion.legs import Legs
from romnav.report.film import captioned, filming
from romnav.report.g1_mesh import G1Mesh
from romnav.report.hazard_pictures import Studio
from romnav.robot import g1
from romnav.semantic.student import SeeingLegs, Student
from romnav.sensors.d435 import Cameras

FRAME_TICKS, PAUSE = 5, 8  # control periods in a frame; frames for which an ending is held
EYE = np.array([-1.5, -1.7, 1.9])  # m from the point that is filmed


class Take(NamedTuple):
    poses: np.ndarray  # [frames, trials, 36], as `G1Mesh.draw` takes them
    colours: np.ndarray  # of the waist cameras
    recalled: list[np.ndarray]  # each trial's memory, at its `telling` frame
    telling: np.ndarray  # the frame of each trial that shows most of a hazard
    endings: np.ndarray
    cameras: Cameras


def record(student: Student, trials: list[Trial], settings: HazardSettings) -> Take:
    """Clean runs. The colour images come from cameras of the film's own, so that both students' look alike."""
    poses, colours, cameras, everyone = list[np.ndarray](), [], list[Cameras](), np.arange(len(trials))
    recalled, telling, most = [np.empty(0)] * len(trials), np.zeros(len(trials), int), np.full(len(trials), -1.0)
    ticks = itertools.count()

    def watch(legs: Legs, active: np.ndarray) -> None:
        assert isinstance(legs, SeeingLegs)
        if next(ticks) % FRAME_TICKS:
            return
        cameras[:] = cameras or [Cameras(legs.solids, legs.litter, len(trials), generator(settings.seed, "film"))]
        frames = cameras[0].capture(everyone, legs.scene, legs.robots)
        for trial in np.flatnonzero((shown := frames.hazards[:, 5:-5].sum(axis=(1, 2))) > most):
            recalled[trial], telling[trial], most[trial] = legs.recall(everyone[[trial]])[0], len(poses), shown[trial]
        poses.append(np.hstack([legs.robots[name] for name in ("position_w", "quat", "joint_angle")]))
        colours.append(frames.colours)

    endings = run_trials(student, trials, 0.0, settings, watch)["ending"]
    return Take(np.array(poses), np.array(colours), recalled, telling, endings, cameras[0])


def write_comparison(path: Path, takes: dict[str, Take], trials: list[Trial], seed: int, height: int) -> None:
    robot, cameras = G1Mesh(), next(iter(takes.values())).cameras
    with filming(path, FRAME_TICKS * g1.CONTROL_PERIOD) as video:
        for index, trial in enumerate(progress(trials, "video", len(trials))):
            studio, corridor = Studio(height, height, cameras.looks[[index]], cameras.noise), corridor_of(trial, seed)
            # A robot whose episode has ended is frozen.
            lasts = [
                int((take.poses[:, index] == take.poses[-1, index]).all(axis=1).argmax()) for take in takes.values()
            ]
            for frame in range(max(lasts) + PAUSE):
                panels = []
                for (name, take), last in zip(takes.items(), lasts, strict=True):
                    pose = take.poses[min(frame, last), index]
                    target = np.array([pose[0] + 0.4, 0, pose[2] - 0.4])
                    view = studio.view(*corridor, target + EYE, target)
                    robot.draw(view, pose)
                    ending = f": {Ending(take.endings[index]).name.lower().replace('_', ' ')}" if frame >= last else ""
                    panel = captioned(view.colour, name + ending)
                    inset = Image.fromarray(take.colours[min(frame, last), index]).resize((height // 3, height // 5))
                    panel.paste(inset, (height - inset.width, height - inset.height))
                    panels.append(np.asarray(panel))
                video.append_data(np.hstack(panels))
