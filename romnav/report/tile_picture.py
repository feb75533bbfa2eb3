"""A picture of one tile: each storey in perspective, over its walkable cells and a geodesic field."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from romnav.report.floor_plan import draw_floor
from romnav.report.scenery import COLOURS, Camera, cut_away
from romnav.world.scene import Scene
from romnav.world.shapes import bounds
from romnav.world.wavefront import geodesics


def draw_tile(path: Path, scene: Scene) -> None:
    position = scene.nodes["position"].astype(float)
    heights, counts = np.unique(position[:, 2].round(2), return_counts=True)
    storeys = heights[counts > counts.max() / 2] if scene.kind == "building" else heights[:1]
    field = geodesics(scene.nodes, np.flatnonzero(scene.standing_room)[0])
    colours = colormaps["viridis_r"](field / field.max())[:, :3] * (1 - 0.15 * (field // 2 % 2))[:, None]

    camera, size = Camera(600, 800), np.ptp(position[:, :2], axis=0).max()
    figure = Figure(figsize=(4.4 * max(len(storeys), 2), 7 if len(storeys) > 1 else 3.8), layout="constrained")
    grid = figure.subplots(2, len(storeys)).T if len(storeys) > 1 else [figure.subplots(1, 2)]
    for (perspective, plan), level in zip(grid, storeys, strict=True):
        shapes = scene.shapes if scene.kind == "outdoor" else cut_away(scene.shapes, level + 0.5)
        lighter = 1 + 0.1 * (bounds(shapes)[1][:, 2] - level).clip(-2, 2)  # with height, so that terraces show
        centre = np.array([*position[:, :2].mean(axis=0), level - 2])
        view = camera.look(
            shapes, COLOURS[shapes["label"]] * lighter[:, None], centre + size * np.array([-0.45, -1.05, 1.1]), centre
        )
        perspective.imshow(view.colour.clip(0, 1))
        perspective.set_title(f"{scene.kind} at {level:.1f} m")
        perspective.axis("off")
        draw_floor(plan, scene, level, colours)
        plan.set_title("geodesic from one corner, in bands of 2 m", fontsize=10)
    figure.savefig(path, dpi=100)
