"""Speed, as ratios to a diffusion relighter's work in the same run. Use idle cores."""

import itertools
import statistics
import time
import timeit
from pathlib import Path

import numpy as np
import pytest
import skimage.data
import torch
from PIL import Image

from bench import pace
from relight import Edit, Fixture, Light, Reference

EXAMPLES = Path(__file__).parents[1] / "demo/examples"
KEY = Edit(ambient=0.4, lights=[Light(position=(-1, 0.6, 1))])


@pytest.fixture(scope="module")
def reference_seconds():
    """25 guided steps of an SD 1.5-sized UNet at 512 px, from the time of one."""
    from diffusers import UNet2DConditionModel

    from unilight.devices import fast_dtype

    dtype = fast_dtype(torch.device("cpu"))
    unet = UNet2DConditionModel(cross_attention_dim=768).to(dtype)
    latents, text = torch.randn(2, 4, 64, 64, dtype=dtype), torch.randn(2, 77, 768, dtype=dtype)
    with torch.inference_mode():
        unet(latents[..., :8, :8], 1, text)
        start = time.perf_counter()
        unet(latents, 1, text)
        return 25 * (time.perf_counter() - start)


@pytest.fixture
def speedup(benchmark, reference_seconds):
    def measure(work, rounds):
        benchmark.pedantic(work, rounds=rounds, warmup_rounds=1)
        ratio = reference_seconds / benchmark.stats["median"]
        benchmark.extra_info.update(
            reference_seconds=round(reference_seconds), speedup=round(ratio)
        )
        return ratio

    return measure


def test_first_result(relighter, photo, speedup):
    path = photo(768, 576)
    assert speedup(lambda: relighter.open(path).render(KEY).to_pil(), 5) > 50


def test_moved_light(relighter, photo, speedup):
    scene = relighter.open(photo(768, 576))
    edits = (Edit(lights=[Light(position=(x / 20 - 1, 0.5, 1))]) for x in itertools.count())
    assert speedup(lambda: scene.render(next(edits)).to_pil(), 30) > 600


def test_a_doubled_run_time_is_caught(relighter, photo):
    """Against a record made here, since a quicker machine has slack under the stored one."""
    scene = relighter.open(photo(768, 576))
    edits = (Edit(lights=[Light(position=(x / 40 - 1, 0.5, 1))]) for x in itertools.count())

    def ratio(repeats):
        times = timeit.repeat(lambda: scene.render(next(edits)), number=repeats, repeat=15)
        return statistics.median(times) / pace.reference_seconds()

    usual = ratio(1)
    pace.check(ratio(1), usual)
    with pytest.raises(AssertionError, match="as long as recorded"):
        pace.check(ratio(2), usual)


def test_colour_and_intensity(relighter, photo, speedup):
    scene = relighter.open(photo(768, 576))
    lights = (
        Light(position=(-1, 0.5, 1), color=f"{3000 + 50 * n}K", intensity=1 + n / 50)
        for n in itertools.count()
    )
    assert speedup(lambda: scene.render(Edit(lights=[next(lights)])).to_pil(), 50) > 3000


@pytest.mark.parametrize(
    "kind",
    [{"cone": 40}, {"size": (1, 1.4)}, {"size": (0.5, 2)}, {"sun": True}, {"negative": True}],
    ids=["spot", "softbox", "strip", "sun", "negative"],
)
def test_moved_studio_light(relighter, photo, speedup, kind):
    scene = relighter.open(photo(768, 576))
    lights = (Light(position=(x / 20 - 1, 0.5, 1), **kind) for x in itertools.count())
    assert speedup(lambda: scene.render(Edit(lights=[next(lights)])).to_pil(), 8) > 600


def test_aiming_a_spot(relighter, photo, speedup):
    scene = relighter.open(photo(768, 576))
    lights = (Light(position=(-1, 0.5, 1), cone=40, aim=(x / 50, 0, 0)) for x in itertools.count())
    assert speedup(lambda: scene.render(Edit(lights=[next(lights)])).to_pil(), 30) > 3000


@pytest.mark.parametrize(("lamp", "change"), [(0, -1), (1, 1)], ids=["off", "on"])
def test_first_result_of_a_fixture(relighter, speedup, lamp, change):
    scene, mask = (
        relighter.open(EXAMPLES / "room.jpg"),
        np.asarray(Image.open(EXAMPLES / f"room_lamp{lamp}.png")),
    )
    fixtures = (Fixture(mask=np.roll(mask, n), change=change) for n in itertools.count())
    assert speedup(lambda: scene.render(Edit(fixtures=[next(fixtures)])).to_pil(), 10) > 600


def test_dimming_a_fixture(relighter, speedup):
    scene, mask = (
        relighter.open(EXAMPLES / "room.jpg"),
        Fixture(mask=EXAMPLES / "room_lamp0.png").mask,
    )
    fixtures = (Fixture(mask=mask, change=-n / 100) for n in itertools.count(1))
    assert speedup(lambda: scene.render(Edit(fixtures=[next(fixtures)])).to_pil(), 50) > 3000


def test_first_result_of_softness(relighter, photo, speedup):
    scene, seeds = relighter.open(photo(768, 576)), itertools.count()
    assert speedup(lambda: scene.render(Edit(softness=1), seed=next(seeds)).to_pil(), 10) > 600


def test_a_generated_map(model, benchmark):
    texts = (f"warm sunset from the left, {number} degrees up" for number in itertools.count())
    benchmark.pedantic(
        lambda: model.generate_envmap(model.embed(text=next(texts))), rounds=8, warmup_rounds=1
    )
    assert benchmark.stats["median"] < 1


def test_a_new_reference(relighter, photo, benchmark):
    """Each round has a scene of its own, which has met no reference yet."""
    path, numbers = photo(768, 576), itertools.count()

    def opened():
        text = f"warm sunset from the left, {next(numbers)} degrees up"
        return (relighter.open(path), Edit(reference=Reference(text=text))), {}

    benchmark.pedantic(
        lambda scene, edit: scene.render(edit).to_pil(), setup=opened, rounds=4, warmup_rounds=1
    )
    assert benchmark.stats["median"] < 0.5


@pytest.mark.parametrize("sky", [False, True], ids=["light", "sky"])
def test_a_turned_reference(relighter, benchmark, sky):
    scene = relighter.open(Image.fromarray(skimage.data.rocket()).resize((768, 576)))
    references = (
        Reference(envmap=EXAMPLES / "lights/envmap/03.exr", rotation=7 * number, sky=sky)
        for number in itertools.count()
    )
    benchmark.pedantic(
        lambda: scene.render(Edit(reference=next(references))).to_pil(), rounds=20, warmup_rounds=1
    )
    assert benchmark.stats["median"] < 0.15


def until_drawn(page, action, *arguments):
    page.evaluate("() => { window.drawn = new Promise((done) => (after.onload = done)); }")
    action(*arguments)
    page.evaluate("async () => { await drawn; await new Promise(requestAnimationFrame); }")


def test_drag_in_the_browser(page, photo, speedup):
    page.set_input_files("#file", photo(768, 576))
    page.wait_for_selector("#message:has-text('Click the photo')")
    page.click("#after")
    page.hover("#handles button")
    page.wait_for_selector("#stage[data-settled=true]")
    page.mouse.down()
    xs = itertools.count(300, 7)

    assert speedup(lambda: until_drawn(page, page.mouse.move, next(xs), 300), 20) > 300


def test_lamp_slider_in_the_browser(page, speedup):
    page.click("#examples [data-name=Room]")
    page.wait_for_selector("#message:has-text('lamps')")
    page.wait_for_selector("#stage[data-settled=true]")
    slider, levels = "#lamps .lamp:first-child [name=level]", itertools.cycle(["0.3", "0.6"])
    assert speedup(lambda: until_drawn(page, page.fill, slider, next(levels)), 20) > 300


def test_rotation_slider_in_the_browser(page, photo, speedup):
    page.set_input_files("#file", photo(768, 576))
    page.wait_for_selector("#message:has-text('Click the photo')")
    page.click("#describe button")
    page.wait_for_selector("#reference")
    page.wait_for_selector("#stage[data-settled=true]")
    slider, turns = "#reference [name=rotation]", map(str, itertools.count(5, 5))
    assert speedup(lambda: until_drawn(page, page.fill, slider, next(turns)), 20) > 300
