"""Cast shadows from a depth map: rays marched in screen space, and softened by their penumbra."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.filters import blurred, dilated, surface_blurred
from relight.geometry import Geometry, dot
from relight.layers import frame_grid, resized

STEPS = 28
DISTANT = 1000.0  # in canonical units: where a light stands that has only a direction
# How deep a thing is behind its visible side: the least, and the factor on the root of the distance
# to its outline. That gives it a rounded back, so a pole is thin and a head is thick.
THINNEST, INFLATION = 0.08, 1.2
SPACINGS = (1, 2, 3, 5, 8)  # in half-size pixels: the steps by which that distance is measured
NEAR_STEPS, NEAR_PIXELS = 7, 24
NEAR_SPREAD = 0.1  # in radians, added to the light's, since the relief is only an estimate
NEAR_BIAS = 0.06
NEAR_LIMIT = 0.15  # in canonical units: the most that relief stands out


class Rays(NamedTuple):
    """From each pixel toward the light, as far as they stay beyond the nearest surface."""

    depth: Tensor
    end_depth: Tensor
    travel: Tensor  # across the frame, which spans -1 to 1
    reach: Tensor  # the share of the way to the light

    @classmethod
    def toward(cls, light: Tensor, geometry: Geometry, stride: int) -> Rays:
        depth, points = (
            part[..., ::stride, ::stride] for part in (geometry.depth, geometry.points)
        )
        light_depth = 1 - light[:, 2:] / geometry.camera_z
        nearest = 0.9 * depth.amin((2, 3), keepdim=True)
        reach = ((depth - nearest) / (depth - light_depth).clamp(min=1e-6)).clamp(max=1)
        end = points + reach * (light - points)
        end_depth = 1 - end[:, 2:] / geometry.camera_z
        place = torch.cat([end[:, :1], -end[:, 1:2]], 1) / (geometry.extent * end_depth)
        return cls(depth, end_depth, place - frame_grid(depth), reach)

    def under(self, along: Tensor, fields: Tensor, mode: str) -> tuple[Tensor, ...]:
        """Each channel of `fields` at B x steps x H x W shares of the travel."""
        start = frame_grid(self.depth)
        grid = [torch.addcmul(start[axis], along, self.travel[:, axis, None]) for axis in (0, 1)]
        found = F.grid_sample(fields, torch.stack(grid, -1).flatten(1, 2), mode, "border", False)
        return found.unflatten(2, along.shape[1:3]).unbind(1)

    def depth_at(self, along: Tensor) -> Tensor:
        """Its reciprocal is linear on screen."""
        return torch.addcmul(
            1 / self.depth, along, 1 / self.end_depth - 1 / self.depth
        ).reciprocal_()

    def share_at(self, along: Tensor, ray_depth: Tensor) -> Tensor:
        """The share of the way to the light."""
        return along * ray_depth * (self.reach / self.end_depth)


def _thickness(relief: Tensor) -> Tensor:
    pixel = 2 / max(relief.shape[2:])
    farthest, inside, distance, reached = relief, torch.ones_like(relief), 0 * relief, 0.0
    for spacing in SPACINGS:
        farthest, reached = dilated(farthest, spacing), reached + spacing * pixel
        # A steep surface falls away too, but only in step with the distance.
        inside = inside.minimum((2 - (farthest - relief) / (0.06 + 2 * reached)).clamp(0, 1))
        distance = distance + inside * spacing * pixel
    return THINNEST + INFLATION * distance.sqrt()


def _stagger(like: Tensor) -> Tensor:
    """Neighbouring pixels take staggered steps, which a blur then averages into a finer march."""
    rows, columns = (torch.arange(side, device=like.device) for side in like.shape[2:])
    return (2 * columns + 3 * (rows[:, None] % 2)) % 4 / 4


def _march(rays: Rays, relief: Tensor, camera_z: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Occlusion by solids and by thin shells, and the share of the way at which it occurs."""
    depth, travel = rays.depth, rays.travel
    in_frame = (1 - frame_grid(depth) * travel.sign()) / travel.abs().clamp(min=1e-6)
    steps = (torch.arange(STEPS, device=depth.device)[:, None, None] + 1 - _stagger(depth)) / STEPS
    along = steps.square_() * in_frame.amin(1, keepdim=True).clamp(max=1)
    surface, thickness = rays.under(along, torch.cat([depth, _thickness(relief)], 1), "nearest")
    ray = rays.depth_at(along)
    behind = (ray - surface).mul_(camera_z / depth.sqrt())
    entered, through = (behind / 0.04 - 0.6).clamp_(0, 1), behind / thickness
    solid = (3 - 2 * through).clamp_(0, 1).mul_(entered)
    shell = (2 - 4 * through).clamp_(0, 1).mul_(entered)
    share = dot(solid, rays.share_at(along, ray)) / (solid.sum(1, keepdim=True) + 1e-6)
    return solid.amax(1, keepdim=True), shell.amax(1, keepdim=True), share


def blocked(geometry: Geometry, lights: Tensor) -> Tensor:
    """Hard shadows at the depth's size, for one light per photo."""
    rays = Rays.toward(lights, geometry, 1)
    return _march(rays, geometry.camera_z * geometry.depth.log(), geometry.camera_z)[0]


def _far_occlusion(geometry: Geometry, light: Tensor, radius: Tensor) -> Tensor:
    """Soft, hard, and hard past thin shells, at half size."""
    rays = Rays.toward(light, geometry, 2)
    relief = geometry.camera_z * rays.depth.log()
    solid, shell, share = _march(rays, relief, geometry.camera_z)
    # The radius is padded, because a shadow of uncertain geometry had better be soft than wrong.
    penumbra_pixels = (
        (radius + 0.05) * share / (1.05 - share) / rays.depth * max(relief.shape[2:]) / 2
    )
    hard = surface_blurred(torch.cat([solid, shell, solid * penumbra_pixels], 1), relief, 1)
    soft, weight, penumbra = hard[:, :1], hard[:, :1], hard[:, 2:]
    for spacing in (2, 3, 6, 11):
        wider, weight, penumbra = surface_blurred(
            torch.cat([soft, weight, penumbra], 1), relief, spacing
        ).split(1, 1)
        soft = torch.lerp(soft, wider, (penumbra / (weight + 1e-4) / spacing - 0.5).clamp(0, 1))
    return torch.cat([soft, hard[:, :2]], 1).clamp(max=1)


def _near_occlusion(geometry: Geometry, light: Tensor, radius: Tensor) -> Tensor:
    """By a nose, a chin or a fold: how far the nearby horizon rises over the light's disc."""
    rays, offset = Rays.toward(light, geometry, 1), light - geometry.points
    size = light.new_tensor([rays.depth.shape[3], rays.depth.shape[2]])[:, None, None] / 2
    pixels = dot(rays.travel * size, rays.travel * size).sqrt() + 1e-6
    counts = torch.arange(NEAR_STEPS, device=light.device)[:, None, None]
    steps = ((counts + 3 - _stagger(pixels)) / (NEAR_STEPS + 2)).square()
    along = steps * NEAR_PIXELS / pixels
    # It fades before the last step, where the far march takes over, and on distant things.
    trust = (along < 1) * (2.2 * (1 - steps)).clamp(max=1) * (2.5 - rays.depth).clamp(0, 1)
    along = along.clamp(max=1)
    # A sample that straddles an outline lies on neither surface, and would draw a copy of it.
    step = geometry.camera_z * (dilated(rays.depth, 1) / -dilated(-rays.depth, 1)).log()
    whole = (2 - step / NEAR_LIMIT).clamp(0, 1)
    surface, whole = rays.under(along, torch.cat([rays.depth, whole], 1), "bilinear")
    ray, length = rays.depth_at(along), dot(offset, offset).sqrt() + 1e-6
    # The surface's height over the ray, taken along the line of sight and then across the ray.
    height = (ray - surface).mul_(geometry.camera_z)
    cosine = dot(offset, geometry.toward_camera) / length
    run = rays.share_at(along, ray).mul_(length).addcmul_(height, cosine)
    angle = height * (1 - cosine.square()).clamp(min=0).sqrt() / run.clamp_(min=1e-4)
    covered = angle.sub_(NEAR_BIAS).div_(2 * (radius / length + NEAR_SPREAD)).add_(0.5).clamp_(0, 1)
    # What stands far out is another object, and the ray may pass behind it.
    attached = (2 - height / (NEAR_LIMIT / 2 * rays.depth)).clamp_(0, 1)
    return blurred(covered.mul_(attached).mul_(whole).mul_(trust).amax(1, keepdim=True), 1)


def visibility(geometry: Geometry, light: Tensor, radius: Tensor) -> Tensor:
    """How much of a light each pixel sees: soft, hard, and hard past thin shells."""
    far = resized(_far_occlusion(geometry, light, radius), geometry.depth)
    return 1 - torch.maximum(far, _near_occlusion(geometry, light, radius))
