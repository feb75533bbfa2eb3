"""A video of one episode, from a camera that follows the G1."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from romnav.core.progress import progress
from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.footage import FRAME_PERIOD, Footage
from romnav.report.film import captioned, filming
from romnav.report.g1_mesh import G1Mesh
from romnav.report.scenery import COLOURS, Camera, cut_away
from romnav.robot import g1
from romnav.world.shapes import Kind, Label, shape

SPEED_UP = 2
FOLLOW = 3.4  # m behind the robot
TRAIL_COLOUR, GOAL_COLOUR = (0.15, 0.6, 0.3), (0.95, 0.2, 0.2)


def write_video(path: Path, still: Path | None, benchmark: Benchmark, footage: Footage, height: int) -> None:
    """`still` gets the frame at which the robot has made a quarter of its climb."""
    scene = benchmark.scenes[benchmark.trials["scene"][footage.episode]]
    goal, frames = benchmark.ends()[footage.episode, 1], footage.frames
    feet = frames[:, :3].astype(float) - (0, 0, g1.PELVIS_HEIGHT)
    targets = gaussian_filter1d(feet, 2, axis=0) + np.array([0, 0, 0.7])
    yaw = gaussian_filter1d(np.unwrap(2 * np.arctan2(frames[:, 6], frames[:, 3])), 20) + 0.5
    eyes = targets + FOLLOW * np.column_stack([-np.cos(yaw), -np.sin(yaw), np.full(len(yaw), 0.75)])
    trail = np.concatenate(
        [shape(Kind.CAPSULE, Label.OBSTACLE, point, (0.04, 0.04, 0)) for point in feet[::4] + np.array([0, 0, 0.12])]
    )
    flag = shape(Kind.CAPSULE, Label.OBSTACLE, goal + np.array([0, 0, 1.7]), (0.14, 0.14, 0))
    flag = np.concatenate([flag, shape(Kind.CYLINDER, Label.OBSTACLE, goal, (0.5, 0.5, 0.005))])
    showpiece = np.argmax(feet[:, 2] >= feet[0, 2] + np.ptp(feet[:, 2]) / 4)

    camera, robot = Camera(height, height * 16 // 9 // 2 * 2), G1Mesh()
    with filming(path, FRAME_PERIOD / SPEED_UP) as video:
        for index, frame in enumerate(progress(frames, "video", len(frames))):
            shown, walked = cut_away(scene.shapes, targets[index, 2] - 0.7), trail[: max(index // 4 - 1, 0)]
            colours = np.vstack(
                [COLOURS[shown["label"]], np.tile(TRAIL_COLOUR, (len(walked), 1)), GOAL_COLOUR, GOAL_COLOUR]
            )
            view = camera.look(np.concatenate([shown, walked, flag]), colours, eyes[index], targets[index])
            robot.draw(view, frame)
            away, above = np.linalg.norm((goal - feet[index])[:2]), goal[2] - feet[index, 2]
            caption = f"{index * FRAME_PERIOD:4.1f} s (at {SPEED_UP}x)   goal: {away:.1f} m away, {above:+z.1f} m up"
            image = captioned(view.colour, caption)
            video.append_data(np.asarray(image))
            if still and index == showpiece:
                image.save(still)
