"""Draw the G1's own meshes into a view, with a depth-buffered rasteriser."""

import math
from xml.etree import ElementTree

import mujoco
import numpy as np

from romnav.core.jit import kernel
from romnav.report.scenery import FOCAL, SUN, View
from romnav.robot.model import description, read_urdf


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

    def draw(self, view: View, frame: np.ndarray) -> None:
        """`frame` is the pelvis's position and quaternion, then the 29 joint angles."""
        model, data = self._model, self._data
        data.qpos = frame
        mujoco.mj_kinematics(model, data)
        sun = np.float32(SUN @ view.rotation)
        for geom, mesh in enumerate(model.geom_dataid):
            vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
            faces = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
            turn, shift = (
                data.geom_xmat[geom].reshape(3, 3).T @ view.rotation,
                (data.geom_xpos[geom] - view.eye) @ view.rotation,
            )
            _rasterise(view, vertices @ np.float32(turn) + np.float32(shift), faces, model.geom_rgba[geom], sun)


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
                    view.ranges[v, u], view.colour[v, u] = reach, colour[:3] * light
