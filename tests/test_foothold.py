import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from romnav.observe.foothold import FOOTHOLD, LANE, follow_step, is_hemmed_in, plan_step

HEEL, TOE = 0.058, 0.143  # m from the ankle


def walk(ground, speed, steps, ankle=-1.0):
    """The ankle's places, if each foot lands as planned."""
    plan, places = np.zeros(1, FOOTHOLD)[0], [ankle]
    for _ in range(steps):
        plan_step(plan, ground(places[-1] + LANE) - ground(places[-1]), -plan["stride"], 0.4 * speed)
        places.append(places[-1] + plan["stride"])
    return np.array(places)


def stairs(rise, run):
    return lambda x: rise * (np.floor(x / run) + 1).clip(0)


@given(st.floats(0.12, 0.18), st.floats(0.27, 0.35), st.sampled_from([1, -1]), st.floats(0.8, 1), st.floats(-1.4, -1))
def test_a_brisk_walk_takes_each_tread_once_with_the_whole_foot(rise, run, way, speed, start):
    ground = stairs(way * rise, run)
    places = walk(ground, speed, 20, start)
    assert np.array_equal(ground(places - HEEL + 0.01), ground(places + TOE - 0.025))
    treads = np.round(ground(places) / (way * rise))
    assert np.array_equal(treads[treads > 0], np.arange(1, treads[-1] + 1)) and treads[-1] >= 13


@pytest.mark.parametrize("speed", [0.15, 0.3, 0.45])
def test_slow_commands_still_climb_at_about_their_speed(speed):
    assert np.ptp(walk(stairs(0.16, 0.3), speed, 60, 0.1)) / 24 == pytest.approx(speed, rel=0.3)


@pytest.mark.parametrize("height", [2.0, -2.0])
def test_feet_stop_short_of_walls_and_drops(height):
    assert walk(lambda x: height * (x > 0), 1.0, 10)[-1] == pytest.approx(-0.3, abs=0.02)


def test_a_foot_is_free_on_a_ramp_and_held_to_its_path_on_stairs():
    plan = np.zeros(1, FOOTHOLD)[0]
    plan_step(plan, 0.27 * LANE, -0.3, 0.3)
    follow_step(plan, 0.27 * LANE, 0.1, 1.0)
    assert (plan["stride"], plan["miss"], is_hemmed_in(plan)) == (0.3, 0, False)

    heights = stairs(0.16, 0.27)(LANE + 0.075) - 0.16
    plan_step(plan, heights, -0.27, 0.3)
    assert is_hemmed_in(plan)
    for foot, progress, miss in [(-0.27, 0.0, 0), (0.0, 0.5, 0), (0.27, 1.0, 0), (0.17, 1.0, -0.1), (0.1, 0.5, 0.1)]:
        follow_step(plan, heights, foot, progress)
        assert plan["miss"] == pytest.approx(miss, abs=0.015)
