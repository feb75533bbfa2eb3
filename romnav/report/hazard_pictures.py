"""Pictures of hazards: what each kind of sensing shows, and what the student looks at."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure

from romnav.core.seeds import generator
from romnav.observe import survey
from romnav.report.scenery import Camera, View
from romnav.semantic.student import Student
from romnav.semantic.vision import Hourglass
from romnav.sensors.looks import random_looks, smooth_noise
from romnav.sensors.shading import shade
from romnav.world.elevation_map import CELL, elevation_map, true_heights
from romnav.world.hazards import Hazard, gather_litter, random_item, solids_of
from romnav.world.shapes import Label, block


class Studio:
    """Views from anywhere, shaded as the waist camera's are."""

    def __init__(self, rows: int, columns: int, look: np.ndarray, noise: np.ndarray) -> None:
        self._camera, self._look, self._noise = Camera(rows, columns), look, noise

    def view(self, shapes: np.ndarray, items: np.ndarray, eye: np.ndarray, target: np.ndarray) -> View:
        view, hits = self._camera.cast(shapes, eye, target)
        images = view.colour[None], np.empty_like(view.ranges)[None], view.ranges[None], hits[None], self._camera.rays
        world = gather_litter([items]), np.zeros(1, int), self._look, self._noise
        shade(0, 1, *images, shapes, eye[None], view.rotation[None], *world)
        heights = eye[2] + view.ranges * (self._camera.rays @ view.rotation[2])
        view.colour[heights < -0.3] *= 0.45  # so that drops and gaps stand out
        return view


def draw_layers(path: Path) -> None:
    """The six hazards, and a mark beside each flat one: in colour, by true height, and in the elevation map."""
    rng = generator(3, "layers")
    items = np.concatenate(
        [random_item(kind, rng) for kind in Hazard] + [random_item(kind, rng, True) for kind in list(Hazard)[3:]]
    )
    items["centre"][:, :2] = [(x, y) for x in (0.6, 0, -0.6) for y in (0.65, 0, -0.65)]
    shapes = np.concatenate([block(Label.GROUND, (-3, -3, -1), (3, 3, 0)), solids_of(items)])
    fine, cells = np.linspace(-1, 1, 400), round(2 / CELL)
    figure = Figure(figsize=(13, 4.4), layout="constrained")
    colour, *others = figure.subplots(1, 3)
    studio = Studio(480, 480, random_looks(rng, np.zeros(1)), smooth_noise(rng))
    colour.imshow(studio.view(shapes, items, np.array([-0.3, 0, 2.4]), np.zeros(3)).colour)
    for axes, heights in zip(
        others, (true_heights(shapes, fine, fine), elevation_map(shapes, (-1, -1), (cells, cells), rng)), strict=True
    ):
        image = axes.imshow(100 * heights[::-1, ::-1], vmin=-1, vmax=12, cmap="magma")
    titles = "solids; phone, water, oil; harmless marks", "true height", "elevation map"
    for axes, title in zip(figure.axes, titles, strict=True):
        axes.set(title=title, xticks=[], yticks=[])
    figure.colorbar(image, label="cm")
    figure.savefig(path, dpi=90)


def grad_cam(network: Hourglass, score: Callable[[], torch.Tensor]) -> np.ndarray:
    """Selvaraju et al. (2017), at the network's last features, for one image; from 0 to 1."""
    kept = []
    with network.last.register_forward_hook(lambda module, inputs, output: kept.append(output)), torch.enable_grad():
        total = score()
        (gradient,) = torch.autograd.grad(total, kept[0])
    heat = (gradient.float().mean((2, 3), keepdim=True) * kept[0].detach().float()).sum(1)[0].relu()
    return (heat / (heat.max() + 1e-12)).numpy()


def draw_attention(path: Path, student: Student, glimpses: list[tuple[np.ndarray, np.ndarray]]) -> None:
    """`glimpses` hold a colour image and what the memory recalled, for each column."""
    assert student.spotter
    spotter, figure = student.spotter, Figure(figsize=(3.2 * len(glimpses), 10.5), layout="constrained")
    grid = figure.subplots(4, len(glimpses), squeeze=False, height_ratios=(1, 1, 1.9, 1.9))
    for (colours, recalled), column in zip(glimpses, grid.T, strict=True):
        planes, features, memory = (
            student.planes(colours[None]),
            student.features(colours[None]),
            student.planes(recalled[None]),
        )
        hazards = grad_cam(spotter.hourglass, lambda: spotter(planes, features).sigmoid().sum())  # noqa: B023
        footing = grad_cam(student.surveyor.hourglass, lambda: (-student.surveyor(memory).gaps).sigmoid().sum())  # noqa: B023
        heights = np.ma.masked_where(recalled[..., 0] == 0, recalled[..., 1])[::-1, ::-1]
        for axes, under in zip(column, (colours, colours, heights, heights), strict=True):
            axes.imshow(under, cmap="gray", vmin=-survey.HEIGHT_LIMIT / 2, vmax=survey.HEIGHT_LIMIT / 2)
            axes.set(xticks=[], yticks=[])
        for axes, heat in ((column[1], hazards), (column[3], footing[::-1, ::-1])):
            axes.imshow(heat, cmap="inferno", alpha=0.6, extent=axes.images[0].get_extent(), interpolation="bilinear")
    for axes, label in zip(
        grid[:, 0], ("colour", "Grad-CAM: hazards", "remembered heights", "Grad-CAM: ground"), strict=True
    ):
        axes.set_ylabel(label)
    figure.savefig(path, dpi=75)
