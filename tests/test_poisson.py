import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import distance_transform_edt
from scipy.optimize import minimize
from scipy.sparse.linalg import spsolve

from romnav.evaluate.peers import poisson_matrix
from romnav.robot.g1 import COMMAND_HIGH, COMMAND_LOW
from romnav.safety.barrier import RADIUS, barrier_of, height
from romnav.safety.poisson import TOLERANCE, solve_poisson
from romnav.safety.projection import ALPHA, ESCAPE, RATE, Caution, project, safe_velocity
from romnav.safety.voxels import CELL, SIDE

BOLD = Caution(RATE, 0.0, 0.0)
seeds = st.integers(0, 2**32)
X, Y = np.indices((SIDE, SIDE))


def posts_and_walls(rng):
    occupied = rng.random((SIDE, SIDE)) < rng.uniform(0, 0.001)
    for x, y, length in rng.integers(SIDE, size=(rng.integers(4), 3)):
        occupied[x, y : y + length] = occupied[y : y + length // 2, x] = True
    return occupied


@given(seeds, st.sampled_from([8, 32, 128]), st.sampled_from([0, 0.002, 0.05, 0.45]))
def test_the_solver_agrees_with_a_sparse_direct_solve(seed, side, blocked):
    free = np.random.default_rng(seed).random((side, side)) >= blocked
    matrix, solution = poisson_matrix(free), solve_poisson(free, TOLERANCE)
    exact = spsolve(matrix, np.ones(free.sum()))
    assert np.sqrt(np.mean((matrix @ solution[free] - 1) ** 2)) <= TOLERANCE
    assert np.abs(solution[free] - exact).max() <= 3 * TOLERANCE * exact.max()
    assert not solution[~free].any()


def test_the_solver_gives_the_discs_paraboloid():
    square = (X - 63.5) ** 2 + (Y - 63.5) ** 2
    solution = solve_poisson(square < 60**2, TOLERANCE)
    # u = (R² − r²)/4. The zeros lie on the first cells outside, so R is up to half a cell more than 60.
    radius = np.sqrt(4 * solution + square)[square < 55**2]
    assert radius.min() > 60 and radius.max() < 60.5


def test_a_grid_with_no_free_cell_solves_to_zero():
    assert not solve_poisson(np.zeros((SIDE, SIDE), bool), TOLERANCE).any()


@given(seeds)
def test_the_barrier_is_positive_exactly_outside_the_inflated_obstacles(seed):
    occupied = posts_and_walls(np.random.default_rng(seed))
    occupied[0, 0] = True
    barrier, distance = barrier_of(occupied), distance_transform_edt(~occupied) * CELL
    from_rim = np.minimum(np.minimum(X, Y), SIDE - 1 - np.maximum(X, Y))
    assert np.array_equal(barrier.potential > 0, (distance > RADIUS) & ((from_rim + 1) * CELL > RADIUS))
    near = (distance < 0.5) & (from_rim > 10)
    assert barrier.clearance[near] == pytest.approx(distance[near] - RADIUS, abs=1e-6)


@pytest.mark.parametrize("limited", [False, True])
def test_the_projection_agrees_with_a_general_solver(limited):
    rng, box = np.random.default_rng(0), list(zip(COMMAND_LOW[:2], COMMAND_HIGH[:2], strict=True))
    for angle in [*np.arange(4) * np.pi / 2, *rng.uniform(-np.pi, np.pi, 150)]:
        wanted, bound, normal = rng.uniform(-1.5, 1.5, 2), rng.uniform(-0.6, ESCAPE), (np.cos(angle), np.sin(angle))
        reference = minimize(
            lambda v, wanted=wanted: np.sum((v - wanted) ** 2),
            np.zeros(2),
            bounds=box if limited else None,
            constraints={"type": "ineq", "fun": lambda v, normal=normal, bound=bound: v @ normal - bound},
            tol=1e-12,
        )
        assert project(tuple(wanted), normal, bound, limited) == pytest.approx(reference.x, abs=1e-5)


@given(seeds)
def test_h_falls_no_faster_than_alpha_allows(seed):
    rng = np.random.default_rng(seed)
    barrier = barrier_of(posts_and_walls(rng))
    for at in rng.uniform(0.5, 5.9, (200, 2)):
        if barrier.clearance[tuple((at // CELL).astype(int))] > 0.15:
            velocity = np.array(safe_velocity(barrier, *at, tuple(rng.uniform(-2, 2, 2)), 0.0, False, BOLD))
            gradient = [
                (height(barrier, *at + step) ** 2 - height(barrier, *at - step) ** 2) / (2 * CELL)
                for step in np.eye(2) * CELL
            ]
            h = height(barrier, *at)
            assert gradient @ velocity / (2 * h) >= -ALPHA * h - 1e-4


@pytest.mark.parametrize("everywhere", [False, True])
def test_with_no_gradient_the_robot_is_free_in_the_open_and_still_inside_an_obstacle(everywhere):
    barrier, middle = barrier_of(np.full((SIDE, SIDE), everywhere)), SIDE * CELL / 2
    assert safe_velocity(barrier, middle, middle, (1.0, 0.1), 0.0, True, BOLD) == ((0, 0) if everywhere else (1, 0.1))
