"""A scene: labelled shapes, and the walkable graph that derives from them."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from romnav.core.errors import RomnavError
from romnav.world.footing import CELL, RADIUS, find_footing
from romnav.world.graph import link_nodes
from romnav.world.shapes import FLIGHTS, Label, Vector, bounds
from romnav.world.wavefront import geodesics

LEVEL = 0.5  # m. Points further apart in height are on different levels.


class Scene:
    def __init__(self, shapes: np.ndarray, kind: str = "imported", footing: np.ndarray | None = None) -> None:
        self.shapes, self.kind = shapes, kind
        if footing is not None:
            self.footing = footing

    @cached_property
    def footing(self) -> np.ndarray:
        return find_footing(self.shapes)

    @cached_property
    def nodes(self) -> np.ndarray:
        if not len(self.footing):
            raise RomnavError("the scene has no surface that a G1 can stand on; is it in metres, with z up?")
        nodes = link_nodes(self.footing, self.shapes["label"][self.footing["shape"]])
        nodes["clearance"] = geodesics(nodes, np.flatnonzero((nodes["links"] < 0).any(axis=1)))
        return nodes

    @cached_property
    def regions(self) -> np.ndarray:
        """For each node, the number of its connected region."""
        links = self.nodes["links"][:, :2]
        start, way = np.nonzero(links >= 0)
        edges = csr_array((np.ones(len(start), bool), (start, links[start, way])), shape=(len(links),) * 2)
        return connected_components(edges, directed=False)[1]

    @cached_property
    def in_main_region(self) -> np.ndarray:
        """Which nodes episodes may use: not roofs, table tops or the land around a closed building."""
        cells = self.footing["cell"]
        lowest = np.concatenate([[True], (cells[1:] != cells[:-1]).any(axis=1)])
        lowest &= self.nodes["label"] != Label.OBSTACLE
        return self.regions == np.bincount(self.regions, lowest * (self.among_obstacles + 1e-6)).argmax()

    @cached_property
    def among_obstacles(self) -> np.ndarray:
        """Which nodes lie within the plan of all that is built, and not on the open land around it."""
        low, high = (corner[:, :2] for corner in bounds(self.shapes[self.shapes["label"] == Label.OBSTACLE]))
        position = self.nodes["position"][:, :2]
        return ((position > low.min(axis=0, initial=np.inf)) & (position < high.max(axis=0, initial=-np.inf))).all(
            axis=1
        )

    @cached_property
    def standing_room(self) -> np.ndarray:
        """Which nodes are level ground with room to stand, as starts and goals are."""
        return (self.nodes["clearance"] > CELL / 2) & (self._to_flight > 2 * CELL) & self.in_main_region

    @cached_property
    def near_flight(self) -> np.ndarray:
        """Which nodes lie on a stair or ramp, or within a metre's walk of one, and not at an edge."""
        return (self.nodes["clearance"] > CELL / 2) & (self._to_flight <= 1.0) & self.in_main_region

    @cached_property
    def _to_flight(self) -> np.ndarray:
        return geodesics(self.nodes, np.flatnonzero(np.isin(self.nodes["label"], FLIGHTS)), limit=1.0)

    def node_near(self, point: Vector) -> int | None:
        """The node that stands for a floor point; None if the point is inside something, or in the air."""
        try:
            position = np.asarray_chkfinite(point, float).reshape(3)
        except (TypeError, ValueError):
            raise RomnavError(f"a floor point is three finite numbers (x, y, z), not {point!r}") from None
        offset = self.nodes["position"] - position
        near = (np.hypot(offset[:, 0], offset[:, 1]) <= RADIUS + CELL / 2) & (np.abs(offset[:, 2]) <= LEVEL)
        return int(np.where(near, np.linalg.norm(offset, axis=1), np.inf).argmin()) if near.any() else None

    def geodesic(self, start_xyz: Vector, goal_xyz: Vector) -> float:
        """Metres that a G1 must walk between two floor points; inf when it cannot."""
        start, goal = self.node_near(start_xyz), self.node_near(goal_xyz)
        return np.inf if start is None or goal is None else float(geodesics(self.nodes, np.array(goal))[start])
