import numpy as np
import pytest

from romnav.evaluate.hazards import Trial, corridor_of
from romnav.world.corridors import LENGTH, TERRAINS, WIDTH, make_corridor
from romnav.world.elevation_map import elevation_map, true_heights
from romnav.world.hazards import CLASSES, ITEM, SIZES, Hazard, outside, random_item, solids_of
from romnav.world.passage import has_passage
from romnav.world.shapes import Label, block

FLOOR = block(Label.GROUND, (-3, -3, -1), (12, 3, 0))


def ground_of(corridor):
    return corridor.shapes[corridor.shapes["label"] == Label.GROUND]


@pytest.mark.parametrize("terrain", TERRAINS)
@pytest.mark.parametrize(("level", "count"), [(1, 3), (2, 4), (3, 6)])
def test_hazards_are_of_the_benchmarks_number_size_and_place(terrain, level, count):
    items = corridor_of(Trial(terrain, level, 3), 1).items
    hazards = items[~items["harmless"]]
    assert len(hazards) == count and items["harmless"].any()
    assert np.abs(hazards["centre"][:, 1]).max() <= 0.3
    for item in hazards:
        size, (least, most) = np.r_[2 * item["half"], item["height"]], SIZES[item["kind"]]
        assert np.all(size >= np.subtract(least, 1e-6)) and np.all(size <= np.add(most, 1e-6))
    if terrain in ("stakes", "stonebridge"):
        assert set(hazards["kind"]) <= set(CLASSES["invisible"])
    elif level == 3:
        assert set(hazards["kind"]) == set(Hazard)


@pytest.mark.parametrize(
    ("level", "stake", "stone", "gap"), [(1, 0.35, 0.7, 0.05), (2, 0.3, 0.6, 0.1), (3, 0.25, 0.5, 0.15)]
)
def test_terrains_have_the_benchmarks_dimensions(level, stake, stone, gap):
    rng, xs = np.random.default_rng(level), np.arange(1, LENGTH - 1, 0.005)

    def profile(terrain, y):
        return true_heights(ground_of(make_corridor(terrain, level, rng)), xs, np.array([y]))[:, 0]

    for terrain, top in (("stakes", stake), ("stonebridge", stone)):
        solid = profile(terrain, 0.2) > -0.3
        runs = np.diff(np.flatnonzero(np.diff(solid))) * 0.005
        assert sorted(runs[:2]) == pytest.approx([gap, top], abs=0.006) and np.ptp(runs[::2]) < 0.011
    rises = np.diff(profile("stairs", 0))
    assert rises[np.abs(rises) > 1e-4] == pytest.approx(np.repeat([1, -1], 6) * (0.04 + 0.04 * level), abs=1e-5)
    assert 0.012 * level < np.abs(profile("uneven", 0)).max() <= 0.02 * level


@pytest.mark.parametrize(("length", "width", "passable"), [(0.36, 1.6, True), (0.44, 1.6, False), (2, 1.0, True)])
def test_a_path_exists_if_a_stride_of_60_cm_clears_the_hazard_or_the_feet_fit_beside_it(length, width, passable):
    slab = np.zeros(1, ITEM)
    slab[["centre", "half", "heading", "kind"]] = (
        (4, 0.2 * (width < WIDTH), 0),
        (length / 2, width / 2),
        (1, 0),
        Hazard.PHONE,
    )
    assert has_passage(FLOOR, slab, LENGTH, WIDTH) == passable


def test_a_stains_outline_has_the_area_of_its_ellipse():
    stain, axis = random_item(Hazard.OIL, np.random.default_rng(0)).view(np.recarray)[0], np.arange(-0.3, 0.3, 0.004)
    inside = sum(outside(stain, x, y) < 0 for x in axis for y in axis)
    assert inside * 0.004**2 == pytest.approx(np.pi * stain.half.prod(), rel=0.02)


@pytest.mark.parametrize(("kind", "paper", "slack"), [(Hazard.BOTTLE, 0.033, 0.005), (Hazard.PHONE, 0.006, 0.0015)])
def test_the_elevation_map_shrinks_a_bottle_and_a_phone_as_the_papers_does(kind, paper, slack):
    rng, peaks = np.random.default_rng(0), []
    for _ in range(40):
        shapes = np.concatenate([FLOOR, solids_of(random_item(kind, rng))])
        peaks.append(elevation_map(shapes, rng.uniform(-0.55, -0.5, 2), (21, 21), None).max())
    assert np.mean(peaks) == pytest.approx(paper, abs=slack)
    assert elevation_map(FLOOR, (0, 0), (40, 40), rng).std() == pytest.approx(0.0056, rel=0.05)
