"""Where the swinging foot should land: on the level stretch of its lane that best fits the commanded stride.

The lane runs through that foot along the heading. Distances on it are from abreast of the standing ankle.
On open ground the stretch is endless, and the foot is free. On stairs it is the middle of the next tread.
"""

from typing import Any

import numpy as np

from romnav.core.jit import helper

LANE = np.linspace(-0.36, 0.7, 54)  # m at which its heights are sampled
EDGE = 0.03  # m between neighbouring samples
HIGHEST_STEP = 0.24  # m, up or down from the standing sole
LONGEST_STRIDE, OPEN = 0.46, 1.0  # m; the second stands for no edge
# m from the ankle to an edge: where the ground beyond it is lower, is higher, and is a wall or a drop.
BEHIND, AHEAD = (0.07, 0.11, 0.15), (0.13, 0.19, 0.3)
OVERSHOOT = 1.5  # how much worse too long a stride is than too short a one

FOOTHOLD = np.dtype(
    [
        ("lifted_from", "f8"),
        ("stride", "f8"),  # the planned landing
        ("near", "f8"),  # the ankle may land from here
        ("far", "f8"),  # to here
        ("rise", "f8"),  # of that stretch above the standing sole
        ("owed", "f8"),  # m that short strides have left, so that slow commands still climb
        ("miss", "f8"),  # m by which the foot is ahead of any path to the stretch, or behind if negative
    ]
)


@helper
def _margin(margins: tuple[float, float, float], change: float) -> float:
    return margins[2] if abs(change) > HIGHEST_STEP else margins[1] if change > 0 else margins[0]


@helper
def choose_stretch(foothold: Any, heights: np.ndarray, wanted: float) -> None:
    """`heights` are those of LANE above the standing sole. With no stretch in reach, the foot is free."""
    foothold.stride, foothold.near, foothold.far, foothold.rise = wanted, -OPEN, OPEN, 0.0
    least, first, near = 9.0, 0, -OPEN
    for last in range(len(LANE)):
        far, change, edge = OPEN, 0.0, OPEN
        if last + 1 < len(LANE):
            change, edge = heights[last + 1] - heights[last], (LANE[last] + LANE[last + 1]) / 2
            if abs(change) < EDGE:
                continue
            far = edge - _margin(AHEAD, change)
        fits, rise = far - near > -0.08, heights[(first + last) // 2]
        if far < near:
            near = far = (near + far) / 2
        stride = min(max(wanted, near), far)
        cost = max(wanted - stride, OVERSHOOT * (stride - wanted))
        if fits and abs(rise) < HIGHEST_STEP and LANE[0] < stride <= LONGEST_STRIDE and cost < least:
            least, foothold.stride, foothold.near, foothold.far, foothold.rise = cost, stride, near, far, rise
        first, near = last + 1, edge + _margin(BEHIND, -change)


@helper
def plan_step(foothold: Any, heights: np.ndarray, foot: float, commanded_stride: float) -> None:
    """At lift-off, with the swinging ankle at `foot`."""
    wanted = min(commanded_stride + foothold.owed * (commanded_stride > 0), 0.4)
    choose_stretch(foothold, heights, wanted)
    foothold.lifted_from, foothold.owed = foot, max(wanted - foothold.stride, 0.0)


@helper
def follow_step(foothold: Any, heights: np.ndarray, foot: float, progress: float) -> None:
    """Keep to the planned stretch as the lane shifts. `progress` runs from 0 to 1 over the swing."""
    choose_stretch(foothold, heights, foothold.stride)
    still_to_go = (1 - progress * progress * (3 - 2 * progress)) * (foothold.stride - foothold.lifted_from)
    landing = foot + still_to_go
    foothold.miss = landing - min(max(landing, foothold.near), foothold.far)


@helper
def is_hemmed_in(foothold: Any) -> bool:
    """Whether edges, and not the command, set the stride."""
    return min(foothold.far - foothold.stride, foothold.stride - foothold.near) < 0.1
