"""Draw the G1's own meshes into a view, with a depth-buffered rasteriser."""

import math
from typing import NamedTuple
from xml.etree import ElementTree

import mujoco
import numpy as np

from romnav.core.jit import kernel
from romnav.report.scenery import FOCAL, SUN, View
from romnav.robot.model import description, read_urdf


class Part(NamedTuple):
    vertices: np.ndarray
    faces: np.ndarray
    colour: np.ndarray


class G1Mesh:
    def __init__(self) -> None:
        urdf = read_urdf()
        for link in urdf.iter("link"):
            for collision in link.findall("collision"):
                link.remove(collision)
        for mesh in urdf.iter("mesh"):
            mesh.set("filename", str(description() / "meshes" / mesh.attrib["filename"].rsplit("/")[-1]))
        ElementTree.SubElement(
            ElementTree.SubElement(urdf, "mujoco"),
            "compiler",
            discardvisual="false",
            fusestatic="false",
            strippath="false",
        )
        spec = mujoco.MjSpec.from_string(ElementTree.tostring(urdf, encoding="unicode"))
        spec.body("pelvis").add_freejoint()
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)

        model = self._model
        self.parts = [
            Part(
                model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]],
                model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]],
                model.geom_rgba[geom, :3],
            )
            for geom, mesh in enumerate(model.geom_dataid)
        ]

    def poses(self, frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each part's position and rotation. `frame` is the pelvis's position and quaternion, then the 29 angles."""
        self._data.qpos = frame
        mujoco.mj_kinematics(self._model, self._data)
        return self._data.geom_xpos.copy(), self._data.geom_xmat.reshape(-1, 3, 3).copy()

    def draw(self, view: View, frame: np.ndarray) -> None:
        sun = np.float32(SUN @ view.rotation)
        for part, position, rotation in zip(self.parts, *self.poses(frame), strict=True):
            turn, shift = rotation.T @ view.rotation, (position - view.eye) @ view.rotation
            _rasterise(view, part.vertices @ np.float32(turn) + np.float32(shift), part.faces, part.colour, sun)


@kernel
def _rasterise(view: View, points: np.ndarray, faces: np.ndarray, colour: np.ndarray, sun: np.ndarray) -> None:
    """`points` are in the camera's frame, and in front of it."""
    rows, columns = view.ranges.shape
    scale = FOCAL * rows / 2 / points[:, 0]
    us, vs = (columns - 1) / 2 - points[:, 1] * scale, (rows - 1) / 2 - points[:, 2] * scale
    for a, b, c in faces:
        area = (us[b] - us[a]) * (vs[c] - vs[a]) - (us[c] - us[a]) * (vs[b] - vs[a])
        if area >= 0:
            continue  # it faces away
        for v in range(
            max(math.ceil(min(vs[a], vs[b], vs[c])), 0), min(math.floor(max(vs[a], vs[b], vs[c])) + 1, rows)
        ):
            for u in range(
                max(math.ceil(min(us[a], us[b], us[c])), 0), min(math.floor(max(us[a], us[b], us[c])) + 1, columns)
            ):
                near_b = ((u - us[a]) * (vs[c] - vs[a]) - (us[c] - us[a]) * (v - vs[a])) / area
                near_c = ((us[b] - us[a]) * (v - vs[a]) - (u - us[a]) * (vs[b] - vs[a])) / area
                if min(near_b, near_c, 1 - near_b - near_c) < 0:
                    continue
                ab, ac = points[b] - points[a], points[c] - points[a]
                reach = math.sqrt(np.sum((points[a] + near_b * ab + near_c * ac) ** 2))
                if reach < view.ranges[v, u]:
                    normal = np.cross(ab, ac)
                    light = 0.8 + 0.45 * np.sum(normal * sun) / math.sqrt(np.sum(normal**2) + 1e-30)
                    view.ranges[v, u], view.colour[v, u] = reach, colour * light
