"""Cast shadows from a depth map: rays marched in screen space, then blurred by their penumbra."""

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.filters import surface_blurred
from relight.geometry import Geometry, dot
from relight.layers import frame_grid, resized

STEPS = 28
THICKNESS = 0.8  # how deep things are taken to be behind their visible side, in canonical units


def _march(
    depth: Tensor, points: Tensor, light: Tensor, geometry: Geometry
) -> tuple[Tensor, Tensor, Tensor]:
    """Occlusion by slabs and by thin shells, and the fraction of the way at which it occurs."""
    camera_z, start = geometry.camera_z, frame_grid(depth)
    light_depth = 1 - light[:, 2:] / camera_z
    # Nothing is nearer than the nearest surface, so the ray may stop there.
    nearest = 0.98 * depth.amin((2, 3), keepdim=True)
    reach = ((depth - nearest) / (depth - light_depth).clamp(min=1e-6)).clamp(max=1)
    end = points + reach * (light - points)
    end_depth = 1 - end[:, 2:] / camera_z
    travel = torch.cat([end[:, :1], -end[:, 1:2]], 1) / (geometry.extent * end_depth) - start
    in_frame = (
        ((1 - start * travel.sign()) / travel.abs().clamp(min=1e-6))
        .amin(1, keepdim=True)
        .clamp(max=1)
    )

    # Neighbouring pixels take staggered steps, which the blur then averages into a finer march.
    rows, columns = (torch.arange(side, device=depth.device) for side in depth.shape[2:])
    stagger = (2 * columns + 3 * (rows[:, None] % 2)) % 4 / 4
    along = (
        (torch.arange(STEPS, device=depth.device)[:, None, None] + 1 - stagger) / STEPS
    ).square_() * in_frame
    grid = torch.stack(
        [torch.addcmul(start[axis], along, travel[:, axis, None]) for axis in (0, 1)], -1
    )
    surface = F.grid_sample(
        depth, grid.flatten(1, 2), "nearest", "border", align_corners=False
    ).view_as(along)
    ray = torch.addcmul(
        1 / depth, along, 1 / end_depth - 1 / depth
    ).reciprocal_()  # 1 / depth is linear on screen
    behind = (ray - surface).mul_(camera_z / depth.sqrt())

    entered = (behind / 0.04 - 0.6).clamp_(0, 1)
    slab = (3 - behind * (2 / THICKNESS)).clamp_(0, 1).mul_(entered)
    shell = (2 - behind * (4 / THICKNESS)).clamp_(0, 1).mul_(entered)
    fraction = dot(slab, along * ray) / (slab.sum(1, keepdim=True) + 1e-6) * reach / end_depth
    return slab.amax(1, keepdim=True), shell.amax(1, keepdim=True), fraction


def visibility(geometry: Geometry, light: Tensor, radius: Tensor) -> Tensor:
    """How much of a light each pixel sees: soft, hard, and hard past thin shells."""
    depth, points = geometry.depth[..., ::2, ::2], geometry.points[..., ::2, ::2]
    slab, shell, fraction = _march(depth, points, light, geometry)
    relief = geometry.camera_z * depth.log()
    # The radius is padded, because a shadow of uncertain geometry had better be soft than wrong.
    penumbra_pixels = (
        (radius + 0.05) * fraction / (1.05 - fraction) / depth * max(depth.shape[2:]) / 2
    )
    hard = surface_blurred(torch.cat([slab, shell, slab * penumbra_pixels], 1), relief, 1)
    soft, weight, penumbra = hard[:, :1], hard[:, :1], hard[:, 2:]
    for spacing in (2, 3, 6, 11):
        wider, weight, penumbra = surface_blurred(
            torch.cat([soft, weight, penumbra], 1), relief, spacing
        ).split(1, 1)
        soft = torch.lerp(soft, wider, (penumbra / (weight + 1e-4) / spacing - 0.5).clamp(0, 1))
    return 1 - resized(torch.cat([soft, hard[:, :2]], 1), geometry.depth).clamp(max=1)
