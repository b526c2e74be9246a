"""What a photo shows at working size: its shape, its present shading and its sky."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.layers import frame_grid

FAR = 60.0  # in multiples of the subject's depth


@dataclass(frozen=True, eq=False)
class Geometry:
    """A batch of photos. Pictures are B x C x H x W."""

    photo: Tensor  # linear
    depth: Tensor  # along the optical axis, in multiples of the subject's depth
    normals: Tensor
    shading: Tensor  # the light now on each surface: photo / albedo
    roughness: Tensor
    sky: Tensor
    features: Tensor  # the backbone's, one per 16 pixels
    camera_z: Tensor  # B x 1 x 1 x 1
    extent: Tensor  # B x 2 x 1 x 1: half the frame's width and height at the subject's depth
    subject: Tensor  # as it was read, which may be nowhere
    evening: Tensor  # the gain that takes cast shadows and highlights out of the present light
    key: Tensor  # B x 3 x 1 x 1: toward the photo's key light, as long as that is sure

    @cached_property
    def albedo(self) -> Tensor:
        return self.photo / self.shading

    @cached_property
    def relief(self) -> Tensor:
        """As the decoder reads it: distance behind the subject, compressed far off."""
        return (self.camera_z * self.depth.log()).asinh()

    @cached_property
    def points(self) -> Tensor:
        return canonical_points(self.depth, self.camera_z, self.extent)

    @cached_property
    def toward_camera(self) -> Tensor:
        return unit(F.pad(self.camera_z, (0, 0, 0, 0, 2, 0)) - self.points)

    @cached_property
    def evened(self) -> Geometry:
        """For added lights: the transformer draws some of any shadow it sees into its answer."""
        return replace(self, photo=self.photo * self.evening, shading=self.shading * self.evening)

    def repeated(self, times: int) -> Geometry:
        """Each photo `times` times in a row."""
        return self._mapped(lambda part: part.repeat_interleave(times, 0))

    def cpu(self) -> Geometry:
        return self._mapped(Tensor.cpu)

    def _mapped(self, change: Callable[[Tensor], Tensor]) -> Geometry:
        return Geometry(*(change(getattr(self, field.name)) for field in fields(self)))


def canonical_points(depth: Tensor, camera_z: Tensor, extent: Tensor) -> Tensor:
    """Each pixel's place in canonical space."""
    x, y = (frame_grid(depth) * extent * depth).split(1, 1)
    return torch.cat([x, -y, camera_z * (1 - depth)], 1)


def dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(1, keepdim=True)


def unit(vectors: Tensor) -> Tensor:
    return vectors * (dot(vectors, vectors) + 1e-12).rsqrt()


def centred(log_depth: Tensor, sky: Tensor) -> Tensor:
    """Shifted so that the subject is at 0: the batched form of `space.subject_depth`."""
    height, width = log_depth.shape[2:]
    solid = log_depth.masked_fill(sky > 0.5, torch.nan)
    middle = solid[..., height // 4 : height - height // 4, width // 4 : width - width // 4]
    near, anywhere = (part.flatten(1).nanmedian(1).values for part in (middle, solid))
    return log_depth - torch.where(near.isnan(), anywhere.nan_to_num(), near)[:, None, None, None]


def sharpened(relief: Tensor) -> Tensor:
    """Snap pixels on a depth edge to its near or far side. Left between, they cast blotches."""
    for _ in range(2):
        far, near = F.max_pool2d(relief, 3, 1, 1), -F.max_pool2d(-relief, 3, 1, 1)
        side = torch.where(far - relief < relief - near, far, near)
        relief = torch.lerp(relief, side, ((far - near) / (1 + near.abs()) / 0.12 - 1).clamp(0, 1))
    return relief
