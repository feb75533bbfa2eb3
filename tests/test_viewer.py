"""The viewer, in Chromium."""

import io
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from namespaces import wait_until
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from romnav import RomnavError
from romnav.evaluate.benchmark import make_benchmark
from romnav.evaluate.navigation import Conditions, run_episodes
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.navigation.rom import Rom
from romnav.viewer.playback import first_to_show, verdicts
from romnav.viewer.storeys import storey_levels, storeys_of
from romnav.world.scene import Scene
from romnav.world.shapes import Label, block

PATIENCE = 180_000  # ms; there is no GPU to draw with
QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def test_walls_belong_to_the_floor_that_they_stand_on():
    floors = [block(Label.GROUND, (0, 0, level - 0.2), (6, 6, level)) for level in (0, 3, 6)]
    walls = [block(Label.OBSTACLE, (0, 0, level), (0.1, 6, level + 2.8)) for level in (0, 3)]
    scene = Scene(np.concatenate([*floors, *walls, block(Label.OBSTACLE, (2, 2, 0), (4, 4, 0.8))]))
    np.testing.assert_allclose(levels := storey_levels(scene), [0, 3, 6], atol=0.05)
    assert storeys_of(scene.shapes, levels).tolist() == [0, 1, 2, 0, 1, 0]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Only the second episode, in a room, is short enough for the time limit."""
    file, benchmark = tmp_path_factory.mktemp("recorded") / "expert.parquet", make_benchmark(0, 3)
    write_outcomes(file, run_episodes(benchmark, Rom, None, 0, conditions=Conditions(time_limit=11)))
    return file, benchmark


def test_a_saved_evaluation_holds_its_scenes_and_names_its_failures(recorded):
    outcomes, benchmark = read_outcomes(recorded[0]), recorded[1]
    for shapes, trial in zip(outcomes.shapes, benchmark.trials, strict=True):
        np.testing.assert_array_equal(shapes, benchmark.scenes[trial["scene"]].shapes)
    assert verdicts(outcomes) == ["missed the goal", "succeeded", "missed the goal"]
    assert first_to_show(outcomes, None) == 0
    with pytest.raises(RomnavError, match="from 0 to 2"):
        first_to_show(outcomes, 3)


@contextmanager
def browsing(*arguments):
    """The page must log no error, and ask no other host for anything."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    command = sys.executable, "-m", "romnav", "view", *map(str, arguments), "--port", "18080"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as driver:
        try:
            address = next(found[1] for line in server.stdout if (found := re.match(r"Open (\S+),", line)))
            listening = [each for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]
            assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
            browser = driver.chromium.launch(executable_path=chromium, args=[*QUIET, "--enable-unsafe-swiftshader"])
            page, asked, errors = browser.new_page(viewport={"width": 1000, "height": 640}), [], []
            page.set_default_timeout(PATIENCE)
            expect.set_options(timeout=PATIENCE)
            page.on("request", lambda request: asked.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(address)
            yield page
            assert not errors and {urlsplit(url).hostname for url in asked if url.startswith("http")} == {"127.0.0.1"}
        finally:
            server.kill()


def pixels(page, wanted):
    """How many, left of the panel."""
    shot = page.screenshot()
    return wanted(*np.array(Image.open(io.BytesIO(shot)).convert("RGB"), int)[:, :650].transpose(2, 0, 1)).sum()


def blue(red, green, blue):
    return (blue > red + 110) & (blue > green + 80)


def box(page, title):
    return page.get_by_label(title, exact=True)


@pytest.mark.slow
def test_the_g1_walks_to_a_click_and_layers_can_be_hidden(tmp_path):
    geoms = '<geom type="box" size="5 5 .1" pos="0 0 {}"/>'
    walls = "".join(
        f'<geom type="box" size="{size} 1.4" pos="{at} 1.4"/>' for size, at in ((".1 5", "5 0"), ("5 .1", "0 5"))
    )
    (tmp_path / "a.xml").write_text(
        f"<mujoco><worldbody>{geoms.format(-0.1)}{geoms.format(2.9)}{walls}</worldbody></mujoco>"
    )
    with browsing(tmp_path / "a.xml") as page:
        expect(page.get_by_text("Arrived")).to_be_visible()
        expect(box(page, "Floor at 3.0 m")).not_to_be_checked()
        wait_until(lambda: pixels(page, blue) > 500)
        goal = page.get_by_text("Goal:").inner_text()
        page.mouse.click(500, 320)  # the camera looks at the start
        expect(page.get_by_text("Goal:")).not_to_have_text(goal)
        expect(page.get_by_text("Arrived")).to_be_visible()
        for title in ("LiDAR points", "Floor at 0.0 m", "Barrier h"):
            box(page, title).click()
        wait_until(
            lambda: pixels(page, blue) < 20 and pixels(page, lambda *colour: np.min(colour, axis=0) < 240) < 20000
        )


@pytest.mark.slow
def test_a_failure_is_one_command_from_being_watched(recorded):
    with browsing(recorded[0], "--episode", 2) as page:
        expect(page.get_by_text("Episode 2 missed the goal")).to_be_visible()
        expect(page.get_by_text(re.compile(r"[3-9]\.\d s, no filter"))).to_be_visible()
        wait_until(lambda: pixels(page, blue) > 500)
        box(page, "Episode").first.click()
        page.get_by_role("option", name="1: succeeded").click()
        expect(page.get_by_text("Episode 1 succeeded")).to_be_visible()
