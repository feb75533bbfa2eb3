"""Make the floors of a mesh or a scan fit to walk on."""

import numpy as np

from romnav.core.jit import kernel
from romnav.world.footing import STEEPEST, STEP
from romnav.world.geometry import distance, local_point
from romnav.world.importing.classify import LEAST_RISE
from romnav.world.scene import Scene
from romnav.world.shapes import Label, bounds
from romnav.world.solids import BUCKET, Solids, gather_solids, members_at

LEAST_THICKNESS = 0.15  # m
REACH = 0.55  # m. Nodes keep a robot's radius and part of a cell from any edge.


def with_trim(scene: Scene) -> Scene:
    """Risers and the edges of floors carry no node. They take the floor's label, so a foot on one is no collision."""
    shapes, (low, high) = scene.shapes.copy(), bounds(scene.shapes)
    shapes["label"] = _labels(gather_solids([shapes]), low[:, 2], high[:, 2], scene.nodes)
    return Scene(shapes, footing=scene.footing)


def with_thick_floors(scene: Scene) -> Scene:
    """A foot sinks a little as it lands, and a thin box would push it out at the far side. Faces stay put."""
    shapes, carriers = scene.shapes.copy(), scene.footing["shape"]
    upward, outward = shapes["rotation"][:, 2, 2], np.ones(len(shapes))
    outward[carriers[upward[carriers] < -STEEPEST]] = -1  # a face that was wound the wrong way
    trodden = (shapes["label"] != Label.OBSTACLE) & (upward * outward > -STEEPEST)
    growth = (LEAST_THICKNESS / 2 - shapes["half"][:, 2]).clip(0) * trodden
    shapes["half"][:, 2] += growth
    shapes["centre"] -= (growth * outward)[:, None] * shapes["rotation"][:, :, 2]
    return Scene(shapes, footing=scene.footing)


@kernel
def _labels(solids: Solids, bottoms: np.ndarray, tops: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    labels = solids.shapes["label"].copy()
    for node in nodes:
        (x, y, z), on_stairs = node.position, node.label == Label.STAIR
        for around in range(9 if node.label != Label.OBSTACLE else 0):
            first, last = members_at(solids, 0, x + (around % 3 - 1) * BUCKET, y + (around // 3 - 1) * BUCKET)
            for index in solids.members[first:last]:
                if labels[index] != Label.OBSTACLE:
                    continue
                shape, above, height = solids.shapes[index], tops[index] - z, tops[index] - bottoms[index]
                point, upward = local_point(shape, node.position), shape.rotation[2, 2]
                if abs(upward) > STEEPEST:  # its plane counts, since a ramp's edge goes on rising
                    above, height = shape.half[2] - point[2] * np.sign(upward), 2 * shape.half[2]
                flush = -STEP < above < (STEP + LEAST_RISE if on_stairs else LEAST_RISE)
                if flush and (on_stairs or height < 1.5 * STEP) and distance(shape, point) < REACH:
                    labels[index] = node.label
    return labels
