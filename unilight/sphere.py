"""Equirectangular maps as B x C x H x W: the top row is +y, and the centre column is -z."""

import torch
import torch.nn.functional as F
from torch import Tensor


def _centres(count: int) -> Tensor:
    return (2 * torch.arange(count) + 1) / count - 1


def direction_at(azimuth: Tensor, elevation: Tensor) -> Tensor:
    """Unit vectors on a new first axis. Azimuth turns right from the view direction, in radians."""
    across = elevation.cos()
    parts = across * azimuth.sin(), elevation.sin(), -across * azimuth.cos()
    return torch.stack(torch.broadcast_tensors(*parts))


def angles_of(direction: Tensor) -> tuple[Tensor, Tensor]:
    """The azimuth and elevation of vectors on the first axis."""
    x, y, z = direction
    return x.atan2(-z), y.atan2(x.hypot(z))


def directions(height: int) -> Tensor:
    """3 x H x 2H: where each texel looks."""
    return direction_at(torch.pi * _centres(2 * height), -torch.pi / 2 * _centres(height)[:, None])


def solid_angles(height: int) -> Tensor:
    """H x 1: each texel's, in a map that is 2H wide."""
    return -torch.linspace(0, torch.pi, height + 1).cos().diff()[:, None] * torch.pi / height


def mean_radiance(maps: Tensor) -> Tensor:
    """B x 1 x 1 x 1, over the sphere and the channels."""
    weights = solid_angles(maps.shape[2]).to(maps) / (4 * torch.pi)
    return (maps.mean(1, keepdim=True) * weights).sum((2, 3), keepdim=True)


def look_up(maps: Tensor, toward: Tensor) -> Tensor:
    """The maps' values in 3 x H x W directions."""
    azimuth, elevation = angles_of(toward.to(maps))
    width = maps.shape[3]
    grid = torch.stack([azimuth / torch.pi * width / (width + 2), -2 * elevation / torch.pi], -1)
    wrapped = F.pad(maps, (1, 1, 0, 0), "circular")
    return F.grid_sample(wrapped, grid.expand(len(maps), -1, -1, -1), "bilinear", "border", False)


def rotated(maps: Tensor, map_from_camera: Tensor) -> Tensor:
    """As a panoramic camera with that 3 x 3 rotation sees them."""
    return look_up(maps, torch.einsum("ij,jhw->ihw", map_from_camera, directions(maps.shape[2])))


def turned(maps: Tensor, degrees: float) -> Tensor:
    """After the camera turns right, to the nearest texel."""
    return maps.roll(-round(degrees / 360 * maps.shape[3]), 3)


def yawed(maps: Tensor, degrees: float) -> Tensor:
    """The same between texels too, so that it changes smoothly with the angle."""
    whole, part = divmod(degrees / 360 * maps.shape[3], 1)
    return maps.roll(-int(whole), 3).lerp_(maps.roll(-int(whole) - 1, 3), part)


def shrunk(maps: Tensor, height: int) -> Tensor:
    """Texels are averaged, so that a sun keeps its power."""
    return F.interpolate(maps, (height, 2 * height), mode="bilinear", antialias=True)


def resampled(maps: Tensor, height: int) -> Tensor:
    """At any height, and without a seam."""
    return shrunk(maps, height) if height <= maps.shape[2] else look_up(maps, directions(height))


def front_view(maps: Tensor, side: int) -> Tensor:
    """A square picture with a 90° field of view."""
    x, y = torch.meshgrid(_centres(2 * side), _centres(2 * side), indexing="xy")
    return F.avg_pool2d(look_up(maps, torch.stack([x, -y, -torch.ones_like(x)])), 2)
