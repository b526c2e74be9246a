"""Photos with the map that lights each: views of a map itself, and our scenes lit by one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor

from bench.evaluate.scoring import planes
from bench.metrics import level
from bench.views import View
from unilight import tone
from unilight.color import linear_rgb
from unilight.images import read_photo
from unilight.sphere import directions, front_view, rotated, shrunk, solid_angles, turned

VIEWS = 9
GAMMA = 2.2
SCENE_MAP_HEIGHT = 96
OPEN_KINDS = ("people", "studio", "outdoor")  # a room's walls hide most of its map


@dataclass(frozen=True, eq=False)
class Pair:
    image: Tensor  # linear
    envmap: Tensor  # turned to the image's camera
    indoors: bool | None
    night: bool


def light_colour(rng: Random) -> Tensor:
    if rng.random() < 0.25:
        rgb = linear_rgb(f"hsv({rng.randrange(360)},{rng.randrange(30, 80)}%,100%)")
    else:
        rgb = linear_rgb(f"{1e6 / rng.uniform(70, 380):.0f}K")
    colour = torch.tensor(rgb)[:, None, None]
    return colour / colour.mean()


def random_tint(rng: Random) -> Tensor:
    return light_colour(rng) ** (rng.uniform(0.3, 1) if rng.random() < 0.4 else 0)


def varied(pair: Pair, rng: Random) -> Pair:
    """Mirrored and tinted, now and then."""
    tint = random_tint(rng)
    axes = [3] * (rng.random() < 0.5)
    return replace(
        pair, image=(pair.image * tint).flip(axes), envmap=(pair.envmap * tint).flip(axes)
    )


def views_of(
    envmap: Tensor, indoors: bool, night: bool, side: int, rng: Random, augment: bool
) -> Iterator[Pair]:
    """The paper's views, each at a random yaw in its own part of the circle."""
    for index in range(VIEWS):
        facing = turned(envmap, (index + rng.random()) * 360 / VIEWS)
        pair = Pair(front_view(facing, side), facing, indoors, night)
        pair = varied(pair, rng) if augment else pair
        exposed = tone.auto_exposed(pair.image) * 2 ** (rng.uniform(-2, 0.3) if augment else 0)
        yield replace(pair, image=tone.decode(exposed.clamp(0, 1) ** (1 / GAMMA)))


@lru_cache(256)
def _small_map(file: Path) -> Tensor:
    return shrunk(read_photo(file).linear(), SCENE_MAP_HEIGHT)


def as_seen(envmap: Tensor, view: View, yaw_radians: float) -> Tensor:
    """A map of Blender's world, turned to a view's camera."""
    yaw = torch.tensor(yaw_radians)
    sine, cosine = float(yaw.sin()), float(yaw.cos())
    # Blender's maps have +x in the middle and +z on top.
    map_from_world = torch.tensor([[-sine, -cosine, 0], [0, 0, 1], [-cosine, sine, 0]])
    return rotated(envmap, map_from_world @ torch.tensor(view.facts["world_from_camera"])[:3, :3])


def map_of(view: View, layer: str, assets: Path) -> Tensor:
    """The map that lit a view's `ambient` or `second` picture, at its strength there."""
    sky = view.facts[layer]
    return sky["gain"] * as_seen(_small_map(assets / sky["map"]), view, sky["yaw_radians"])


def lamp_map(position: list[float], radius: float) -> Tensor:
    """A disc under which a white surface at the origin has value 1, as in a stored light."""
    place = torch.tensor(position)
    spread = max(0.04, 0.6 * radius / float(place.norm()))
    cosine = torch.einsum("chw,c->hw", directions(SCENE_MAP_HEIGHT), place / place.norm())
    disc = ((cosine - 1) / spread**2).exp()
    return torch.pi * disc / (disc * solid_angles(SCENE_MAP_HEIGHT)).sum()


def _far_lights(view: View) -> list[tuple[int, dict[str, Any]]]:
    lights = enumerate(view.facts["lights"])
    return [(n, light) for n, light in lights if torch.tensor(light["position"]).norm() > 1.2]


def lit_scene(
    view: View, layer: str, assets: Path, rng: Random | None = None, lamp_rate: float = 0.65
) -> Pair:
    """With `rng` it may get added lights, in the picture and the map alike. A room always does."""
    image, envmap = planes(view.layers[layer]).clamp(min=0), map_of(view, layer, assets)
    is_open, night, far = view.facts["kind"] in OPEN_KINDS, False, _far_lights(view)
    if rng and far and (not is_open or rng.random() < lamp_rate):
        ambient = 2 ** rng.uniform(-6, -0.5 if is_open else -3)
        image, envmap, night = ambient * image, ambient * envmap, ambient < 0.04
        for rank, (index, light) in enumerate(
            rng.sample(far, min(len(far), rng.choice([1, 1, 2])))
        ):
            power = light_colour(rng) ** rng.choice([0.3, 1, 1]) * rng.uniform(0.1, 0.7) ** rank
            image = image + power * planes(view.layers[f"light{index}"]).clamp(min=0)
            envmap = envmap + power * lamp_map(light["position"], light["radius"])
    return Pair(image * level(image), envmap, None, night)


def scene_pair(view: View, layer: str, assets: Path, rng: Random | None = None) -> Pair | None:
    """As a photo holds it. None for a room without an added light."""
    if view.facts["kind"] not in OPEN_KINDS and not (rng and _far_lights(view)):
        return None
    pair = lit_scene(view, layer, assets, rng)
    if rng:
        pair = varied(replace(pair, image=pair.image * 2 ** rng.uniform(-1.7, 0.4)), rng)
    return replace(pair, image=pair.image.clamp(max=tone.WHITE))
