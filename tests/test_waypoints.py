"""Waypoint navigation's parts, on a point that lags its commands."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from romnav.robot import g1
from romnav.waypoints.actions import STOP, STRIDES, TURNS, Action, action_in, moved, residual
from romnav.waypoints.conduct import Conduct
from romnav.waypoints.execution import PACE, AntiDeviation, OpenLoop
from romnav.waypoints.scripted import Follower, Replay, plan_for
from romnav.world.routes import distance_to_end, evenly

VOCABULARY = {STOP, *map(Action, STRIDES), *(Action(0, side * turn) for side in (1, -1) for turn in TURNS)}
ROUTE = evenly(np.array([(0.0, 0, 0), (4, 0, 0), (4, 3, 0), (1, 4, 0)]))
ONE = np.zeros(1, int)
poses = st.tuples(st.floats(-9, 9), st.floats(-9, 9), st.floats(-3, 3)).map(np.array)


@pytest.mark.parametrize(
    ("sentence", "action"),
    [
        ("The next action is move forward 75 cm.", Action(75)),
        ("Move forward by 25cm", Action(25)),
        ("The next action is turn left 15 degree.", Action(0, 15)),
        ("TURN RIGHT 45°", Action(0, -45)),
        ("Do not stop here; move forward 50 cm.", STOP),
        ("I think I should stop because I have finished the instruction.", STOP),
        ("move forward 250 cm", STOP),
        ("move forward 25 m", STOP),
        ("turn left 150 degrees", STOP),
        ("turn left", STOP),
        ("", STOP),
    ],
)
def test_a_sentence_names_one_action_or_stops_the_robot(sentence, action):
    assert action_in(sentence) == action


@given(poses, poses)
def test_the_residual_undoes_a_move(pose, move):
    assert residual(pose, moved(pose, move)) == pytest.approx(move, abs=1e-9)


def test_a_move_is_in_the_robots_own_frame():
    assert moved(np.array([1, 2, math.pi / 2]), np.array([3, 1, 0.5])) == pytest.approx([0, 5, math.pi / 2 + 0.5])


@given(st.floats(-3.14, 3.14))
def test_a_plan_speaks_navilas_actions_and_keeps_to_its_route(heading):
    pose, plan = np.array([0, 0, heading]), plan_for(ROUTE, np.array([0, 0, heading]))
    assert set(plan) <= VOCABULARY and plan.index(STOP) == len(plan) - 1
    for action in plan:
        pose = moved(pose, action.move())
        assert np.linalg.norm(ROUTE[:, :2] - pose[:2], axis=1).min() < 0.4
    assert np.linalg.norm(pose[:2] - ROUTE[-1, :2]) < 0.4


def test_the_distance_left_goes_round_corners():
    assert distance_to_end(ROUTE, np.array([2, -1, 0])) == pytest.approx(1 + 2 + 3 + 10**0.5, abs=0.1)


def follow(planner, open_loop, fixed=False, slip=0.0, lag=0.4, frame=(0, 0, 0)):
    """The estimate is exact, but in a `frame` of its own. The point slips to its left, in m/s."""
    pose, frame, velocity = np.zeros((1, 3)), np.array(frame, float), np.zeros(3)
    executor = OpenLoop(1, np.diag(PACE)[::2]) if open_loop else AntiDeviation(moved(frame, pose))
    conduct = Conduct([planner], executor, pose, fixed)
    for _ in range(5000):
        command = conduct.commands(ONE, pose, moved(frame, pose))[0]
        assert np.all(command >= g1.COMMAND_LOW) and np.all(command <= g1.COMMAND_HIGH)
        if conduct.at_rest[0]:
            assert not command.any()
            return pose[0], conduct.missed_by[0, 0] / conduct.finished[0]
        velocity += (command + (0, slip, 0) - velocity) * g1.CONTROL_PERIOD / (lag + g1.CONTROL_PERIOD)
        pose = moved(pose, velocity * g1.CONTROL_PERIOD)
    raise AssertionError("it never stopped")


def test_open_loop_is_exact_on_a_body_that_is():
    end, error = follow(Replay(ROUTE, np.zeros(3)), open_loop=True, fixed=True, lag=0)
    assert error < 1e-9 and np.linalg.norm(end[:2] - ROUTE[-1, :2]) < 0.4


@pytest.mark.parametrize("fixed", [False, True])
def test_anti_deviation_halves_the_error_of_a_body_that_lags_and_slips(fixed):
    (end, closed), (_, opened) = (
        follow((Replay(ROUTE, np.zeros(3)) if fixed else Follower(ROUTE)), open_loop, fixed, slip=0.06)
        for open_loop in (False, True)
    )
    assert closed < opened / 2 and np.linalg.norm(end[:2] - ROUTE[-1, :2]) < 0.6


def test_targets_are_anchored_in_the_estimates_frame():
    (end, _), (other, _) = (follow(Follower(ROUTE), False, frame=frame) for frame in ((0, 0, 0), (30, -7, 2.5)))
    assert other == pytest.approx(end, abs=1e-6)


def test_a_waypoint_that_cannot_be_reached_is_given_up():
    executor, still = AntiDeviation(np.zeros((1, 3))), np.zeros((1, 3))
    executor.begin(ONE, np.array([[0.75, 0, 0]]), np.array([[0.75, 0, 0]]))
    seconds = [executor.step(still)[1][0] for _ in range(400)].index(True) * g1.CONTROL_PERIOD
    assert seconds == pytest.approx(0.75 / 0.5 + 3, abs=0.03)
