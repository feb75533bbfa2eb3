"""Hot paths against their peers, on one core. The two take turns, and each keeps its best time."""

import timeit
from collections.abc import Callable
from typing import Any

import mujoco
import numpy as np
import torch
from mujoco.rollout import Rollout
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.transform import Rotation

from romnav.core.jit import set_threads
from romnav.core.seeds import generator
from romnav.evaluate.peers import Embree, link_matrix
from romnav.learn.weights import SHIPPED
from romnav.locomotion.env import WalkerEnv
from romnav.locomotion.settings import WalkerTraining
from romnav.locomotion.walker import Walker
from romnav.navigation.env import NavigationEnv
from romnav.navigation.humanoid import TICKS, Humanoid
from romnav.navigation.policy import load_policy
from romnav.navigation.task import Navigation
from romnav.robot.physics import Physics
from romnav.sensors.lidar import Lidar
from romnav.world.atlas import Atlas
from romnav.world.scene import Scene
from romnav.world.shapes import placed
from romnav.world.tiles.generate import GENERATORS, make_tile
from romnav.world.wavefront import geodesics

Result = dict[str, Any]
