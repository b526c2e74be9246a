"""Pictures of a light, for people."""

import torch
from PIL import Image, ImageDraw
from torch import Tensor

from unilight import harmonics, tone
from unilight.sphere import angles_of, directions, look_up, shrunk


def pil_of(display: Tensor) -> Image.Image:
    """Of 1 x C x H x W values from 0 to 1."""
    return Image.fromarray((255 * display[0].clamp(0, 1)).round().byte().permute(1, 2, 0).numpy())


def ball(side: int) -> tuple[Tensor, Tensor]:
    """The normals of a sphere that fills a square, and its opacity."""
    across = (2 * torch.arange(side) + 1) / side - 1
    x, y = torch.meshgrid(across, -across, indexing="xy")
    inside = 1 - x * x - y * y
    normals = torch.stack([x, y, inside.clamp(min=0).sqrt()])
    return normals, (inside * side / 4).clamp(0, 1)[None, None]


def mirrored(maps: Tensor, side: int) -> Tensor:
    """What a mirror ball shows of each map."""
    normals = ball(side)[0]
    reflected = 2 * normals[2] * normals - torch.tensor([0.0, 0, 1])[:, None, None]
    return look_up(shrunk(maps, min(side, maps.shape[2])), reflected)


def sphere_picture(sh: Tensor, side: int = 192) -> Image.Image:
    """A grey matte ball under 16 x 3 coefficients, seen from the camera, on nothing."""
    normals, opacity = ball(side)
    return pil_of(torch.cat([tone.encode(0.28 * harmonics.shading(sh[None], normals)), opacity], 1))


def mirror_picture(envmap: Tensor, side: int = 192) -> Image.Image:
    return pil_of(torch.cat([tone.reinhard(mirrored(envmap, side)), ball(side)[1]], 1))


def map_picture(sh: Tensor, height: int = 192) -> Image.Image:
    """The coefficients as an environment map, with a cross on the main direction."""
    picture = pil_of(tone.reinhard(0.4 * harmonics.radiance(sh[None], directions(height))))
    azimuth, elevation = (
        float(angle) / torch.pi for angle in angles_of(harmonics.main_direction(sh))
    )
    x, y, arm = height * (1 + azimuth), height * (0.5 - elevation), height / 20
    pen = ImageDraw.Draw(picture)
    for ends in ((x - arm, y, x + arm, y), (x, y - arm, x, y + arm)):
        pen.line(ends, "red", max(1, height // 64))
    return picture
