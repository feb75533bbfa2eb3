"""What the page shows: a scene by storeys, the G1, its goal and route, its points and its barrier."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import viser
from matplotlib import colormaps
from matplotlib.colors import TwoSlopeNorm
from scipy.spatial.transform import Rotation

from romnav.report.g1_mesh import G1Mesh
from romnav.report.scenery import COLOURS, Camera
from romnav.report.video import GOAL_COLOUR, TRAIL_COLOUR
from romnav.robot import g1
from romnav.safety.shield import SafetyFilter
from romnav.viewer.storeys import storey_at, storey_levels, storeys_of
from romnav.world.scene import Scene
from romnav.world.shapes import Label
from romnav.world.triangles import triangles_of

BARRIER_SIDE, BARRIER_PIXELS, MOST_POINTS = 6.0, 96, 6000  # m
LAYERS = {"points": "LiDAR points", "barrier": "Barrier h", "route": "Route"}
OVERHEAD = np.array([-4.0, -3.0, 8.0])  # m from the robot to the camera


class Page:
    """Call its methods from one thread."""

    def __init__(self, port: int) -> None:
        self.server = viser.ViserServer("127.0.0.1", port, "romnav", verbose=False)
        self.gui, self._drawn, self._robot = self.server.gui, self.server.scene, G1Mesh()
        self.gui.configure_theme(show_logo=False, show_share_button=False)  # that would open a public tunnel
        self.status = self.gui.add_markdown("")
        self._shown = {name: self.gui.add_checkbox(title, True) for name, title in LAYERS.items()}
        self._following = self.gui.add_checkbox("Hide storeys above the G1", True)
        self._storeys = self.gui.add_folder("Storeys")
        self._layers = {name: self._drawn.add_frame(f"/{name}", show_axes=False) for name in LAYERS}
        self._parts = [
            self._mesh(f"/g1/{number}", part.vertices, part.faces, part.colour)
            for number, part in enumerate(self._robot.parts)
        ]
        self._barrier = self._drawn.add_image(
            "/barrier/image", np.zeros((1, 1, 4), np.uint8), BARRIER_SIDE, BARRIER_SIDE, format="png", cast_shadow=False
        )
        self._groups: list[Any] = []
        self._boxes: list[Any] = []

    def wait_for_visitor(self) -> None:
        while not self.server.get_clients():
            time.sleep(0.1)

    def set_scene(self, scene: Scene, feet: np.ndarray) -> None:
        for handle in (*self._groups, *self._boxes):
            handle.remove()
        self._shapes, self._levels, self._robots_storey = scene.shapes, storey_levels(scene), -1
        self._storey = storeys_of(scene.shapes, self._levels)
        self._groups = [self._drawn.add_frame(f"/storeys/{n}", show_axes=False) for n in range(len(self._levels))]
        with self._storeys:
            self._boxes = [self.gui.add_checkbox(f"Floor at {level:z.1f} m", True) for level in self._levels]
        for storey, label in np.unique(np.c_[self._storey, scene.shapes["label"]], axis=0):
            corners = triangles_of(scene.shapes[(self._storey == storey) & (scene.shapes["label"] == label)]).reshape(
                -1, 3
            )
            faces, opacity = np.arange(len(corners)).reshape(-1, 3), 0.55 if label == Label.OBSTACLE else None
            self._mesh(f"/storeys/{storey}/{label}", corners, faces, COLOURS[label], opacity)
        cameras: list[Any] = [client.camera for client in self.server.get_clients().values()]
        for camera in (self.server.initial_camera, *cameras):
            camera.position, camera.look_at = feet + OVERHEAD, feet

    def on_click(self, callback: Callable[[np.ndarray], None]) -> None:
        """With the point of a visible shape under the pointer. It is called from another thread."""

        def clicked(event: viser.SceneClickEvent) -> None:
            eye, way = np.array(event.ray_origin), np.array(event.ray_direction)
            visible = self._shapes[np.array([box.value for box in self._boxes])[self._storey]]
            view, hits = Camera(1, 1).cast(visible, eye, eye + way + (1e-6, 0, 0))
            if hits[0, 0] >= 0:
                callback(eye + view.ranges[0, 0] * view.rotation[:, 0])

        self._drawn.on_click()(clicked)

    def show_robot(self, frame: np.ndarray) -> None:
        """`frame` is as for `G1Mesh.poses`. Also applies the check boxes."""
        positions, rotations = self._robot.poses(frame)
        storey = storey_at(frame[2] - g1.PELVIS_HEIGHT + 0.5, self._levels)
        with self.server.atomic():
            for part, position, quat in zip(
                self._parts, positions, Rotation.from_matrix(rotations).as_quat(scalar_first=True), strict=True
            ):
                part.position, part.wxyz = position, quat
            for number, (group, box) in enumerate(zip(self._groups, self._boxes, strict=True)):
                if self._following.value and storey != self._robots_storey:
                    box.value = bool(number <= storey)
                group.visible = box.value
            for name, layer in self._layers.items():
                layer.visible = self._shown[name].value
        self._robots_storey = int(storey)

    def show_goal(self, goal: np.ndarray) -> None:
        self._drawn.add_icosphere("/goal", 0.2, color=GOAL_COLOUR, position=goal + (0, 0, 0.2))

    def show_route(self, feet: np.ndarray) -> None:
        segments = np.stack([feet[:-1], feet[1:]], axis=1) + (0, 0, 0.12)
        self._drawn.add_line_segments("/route/line", segments, TRAIL_COLOUR, thickness=0.06)

    def show_senses(self, cloud: np.ndarray, shield: SafetyFilter, feet: np.ndarray) -> None:
        """The barrier is red where it is negative, and fades from yellow to green."""
        points = cloud[:: len(cloud) // MOST_POINTS + 1]
        self._drawn.add_point_cloud("/points/cloud", points, (0.1, 0.2, 0.9), point_size=0.03, precision="float32")
        across = ((np.arange(BARRIER_PIXELS) + 0.5) / BARRIER_PIXELS - 0.5) * BARRIER_SIDE
        heights = shield.barriers(np.dstack(np.meshgrid(across, across)).reshape(-1, 2) + feet[:2])
        image = colormaps["RdYlGn"](TwoSlopeNorm(0, -0.05, 1.0)(heights), 0.6, bytes=True).reshape(
            BARRIER_PIXELS, -1, 4
        )
        image[np.isnan(heights).reshape(image.shape[:2])] = 0
        self._barrier.image, self._barrier.position = image, feet + (0, 0, 0.08)

    def _mesh(
        self, name: str, vertices: np.ndarray, faces: np.ndarray, colour: np.ndarray, opacity: float | None = None
    ) -> Any:
        return self._drawn.add_mesh_simple(
            name, vertices, faces, color=colour, opacity=opacity, flat_shading=True, cast_shadow=False
        )
