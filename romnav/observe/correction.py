"""What is added to a command before the walker's network sees it."""

import numpy as np

CORRECTS = np.repeat([[1, 0, 0], [0, 1, 1]], 3, axis=0)  # the axes that each of `command_terms` may change
_UNDERFOOT = np.s_[:7]  # the heights from 0.3 m behind the pelvis to 0.3 m ahead
_UNEVEN = (0.03, 0.1)  # m of spread in those, over which the correction fades: it holds only for level ground


def command_terms(commands: np.ndarray) -> np.ndarray:
    """What a correction is linear in. A mirror keeps the first three, and flips the others."""
    forward, left, turn = commands.T
    return np.stack([forward, forward * abs(forward), turn**2, left, forward * turn, turn], axis=1)


def correct_commands(seen: np.ndarray, corrections: np.ndarray) -> None:
    """In place, in `gait.observation` records."""
    level = np.interp(np.ptp(seen["around"][:, 1, _UNDERFOOT], axis=1), _UNEVEN, (1, 0))
    seen["command"] += level[:, None] * (command_terms(seen["command"]) @ corrections)
