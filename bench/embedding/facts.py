"""What can be measured of a map's light and put into words."""

import colorsys
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from unilight import harmonics
from unilight.sources import dominant_lights
from unilight.sphere import angles_of, directions, front_view, mean_radiance, solid_angles

HUES = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "red")
HUE_EDGES = (0.025, 0.1, 0.19, 0.42, 0.55, 0.7, 0.81, 0.95)
WARMTHS = ("cold", "cool", "neutral", "mild", "warm", "amber")
WARMTH_EDGES = (-0.55, -0.17, 0.12, 0.38, 0.85)  # in the log of red over blue


@dataclass(frozen=True)
class Bearing:
    azimuth: float  # degrees to the right of the view direction
    elevation: float

    @classmethod
    def of(cls, direction: Tensor) -> Bearing:
        return cls(*(float(angle.rad2deg()) for angle in angles_of(direction)))


@dataclass(frozen=True)
class Facts:
    main: Bearing
    focus: float  # the first moment's length: 0 for even light, and 1 for a point
    hardness: float  # the share of the light in its brightest 0.3% of directions
    colour: str
    above: str  # the colour of the upper half, without its sources
    below: str
    brightness: float  # of the view, in stops over the whole map
    glare: tuple[float, float]  # where the view is bright: right and up, from -1 to 1
    others: tuple[tuple[Bearing, str], ...]  # dominant lights away from the main direction
    indoors: bool | None
    night: bool


def colour_name(rgb: np.ndarray) -> str:
    """A hue for coloured light, and a warmth for what is near a black body's."""
    red, green, blue = np.log(rgb + 1e-3 * rgb.max() + 1e-20)
    warmth, greenness = red - blue, green - (0.58 * red + 0.42 * blue)
    if abs(greenness) < 0.17 + 0.1 * abs(warmth) and -1.1 < warmth < 1.9:
        return WARMTHS[np.digitize(warmth, WARMTH_EDGES)]
    return HUES[np.digitize(colorsys.rgb_to_hsv(*rgb)[0], HUE_EDGES)]


def measured(envmap: Tensor, indoors: bool | None, night: bool) -> Facts:
    """Of a 1 x 3 x H x 2H map."""
    envmap, height = envmap / mean_radiance(envmap), envmap.shape[2]
    sh, areas = harmonics.projected(envmap)[0], solid_angles(height).expand(-1, 2 * height)
    main, grey = harmonics.main_direction(sh), envmap[0].mean(0)
    order = grey.flatten().argsort(descending=True)
    peak = order[areas.flatten()[order].cumsum(0) < 0.003 * 4 * torch.pi]
    diffuse = envmap[0] / grey.clamp(min=2) * areas
    upper = directions(height)[1] > 0
    view = front_view(envmap, 16)[0].mean(0) + 1e-3
    share = view.clamp(max=float(3 * view.median()))
    place, share = torch.linspace(-1, 1, 16), share / share.sum()
    return Facts(
        main=Bearing.of(main),
        focus=float(sh[1:4].mean(1).norm() / harmonics.EVEN / 3**0.5),
        hardness=float((grey * areas).flatten()[peak].sum() / (4 * torch.pi)),
        colour=colour_name(sh[0].numpy()),
        above=colour_name(diffuse[:, upper].sum(1).numpy()),
        below=colour_name(diffuse[:, ~upper].sum(1).numpy()),
        brightness=float(view.log2().mean()),
        glare=(float(share.sum(0) @ place), -float(share.sum(1) @ place)),
        others=tuple(
            (Bearing.of(torch.from_numpy(source.direction)), colour_name(source.power))
            for source in dominant_lights(envmap)[:3]
            if source.power.mean() > 0.04 and source.direction @ main.numpy() < 0.7
        ),
        indoors=indoors,
        night=night,
    )
