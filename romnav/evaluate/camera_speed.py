"""MuJoCo's renderer on OSMesa, as the waist camera's peer. It runs in its own process, as MuJoCo picks its GL once."""

import multiprocessing
import os
import timeit
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from romnav.core.errors import RomnavError
from romnav.observe import waist


def _seconds(shapes: np.ndarray, states: np.ndarray, rounds: int) -> float:
    import mujoco

    from romnav.robot.model import compile_scene, robot_spec

    spec = robot_spec(12, 0.005)
    _, y, z = waist.MOUNT.T
    spec.body("pelvis").add_camera(
        name="waist", pos=waist.OFFSET, xyaxes=[*-y, *z], fovy=np.degrees(waist.DEPTH_VIEW[1])
    )
    spec.visual.quality.offsamples, spec.visual.quality.numslices, spec.visual.quality.numstacks = 0, 8, 4
    model = compile_scene(spec, shapes)
    data, pixels = mujoco.MjData(model), np.empty((*waist.DEPTH_SHAPE, 3), np.uint8)
    depth = np.empty(waist.DEPTH_SHAPE, np.float32)
    with mujoco.Renderer(model, *waist.DEPTH_SHAPE) as renderer:

        def render() -> None:
            for state in states:
                data.qpos = np.r_[state["position_w"], state["quat"], state["joint_angle"][:12]]
                mujoco.mj_kinematics(model, data)
                mujoco.mj_camlight(model, data)
                renderer.update_scene(data, "waist")
                mujoco.mjr_render(renderer._rect, renderer.scene, renderer._mjr_context)
                mujoco.mjr_readPixels(pixels, depth, renderer._rect, renderer._mjr_context)  # both in one pass

        return float(np.median(timeit.repeat(render, number=1, repeat=rounds)))


def mujoco_seconds(shapes: np.ndarray, states: np.ndarray, rounds: int) -> float:
    """For colour and depth from each of `states`, on one thread, with no textures, shadows or anti-aliasing."""
    os.environ |= {"MUJOCO_GL": "osmesa", "LP_NUM_THREADS": "0"}
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
            return other.submit(_seconds, shapes, states, rounds).result()
    except (AttributeError, ImportError, RuntimeError) as error:
        raise RomnavError(f"MuJoCo's software renderer needs OSMesa (Debian: libosmesa6): {error}") from None
    finally:
        del os.environ["MUJOCO_GL"], os.environ["LP_NUM_THREADS"]
