"""The network that reads geometry from a frozen backbone's features and the photo's pixels."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import torch
import torch.nn.functional as F
from diffusers import ConfigMixin, ModelMixin
from diffusers.configuration_utils import register_to_config
from torch import Tensor, nn

from relight.filters import grey
from relight.geometry import FAR, Geometry, centred, dot, sharpened, unit
from relight.integration import integrated_depth
from relight.layers import Conv, Down, Residual, Up, frame_grid, resized, stacked
from relight.sky import sky_as_read
from unilight import tone
from unilight.backbone import TAPS, Backbone

FAINT_CAST = 0.25  # in log RGB


class Reading(NamedTuple):
    # asinh(camera_z * log depth). Near the subject that is distance behind it in canonical units,
    # so shapes come out right whichever field of view is assumed.
    relief: Tensor
    normals: Tensor
    log_shading: Tensor
    roughness: Tensor
    sky_logit: Tensor

    def merged(self) -> "Reading":
        """The mean of a batch's first half and of its second, the same photos mirrored."""
        halves = [part.chunk(2) for part in self]
        plain, mirrored = Reading(*(a for a, _ in halves)), Reading(*(b.flip(3) for _, b in halves))
        mirrored.normals[:, 0] *= -1
        mean = Reading(*((a + b) / 2 for a, b in zip(plain, mirrored, strict=True)))
        return mean._replace(normals=unit(mean.normals))


class GeometryDecoder(ModelMixin, ConfigMixin):
    config_name = "config.json"

    @register_to_config
    def __init__(
        self, backbone: str | None, backbone_width: int, width: int, patch_pixels: int
    ) -> None:
        super().__init__()
        widths = [width // 8, width // 4, width // 2, width]
        self.stem = nn.Sequential(Conv(8, widths[0]), nn.SiLU(), Conv(widths[0], widths[0]))
        self.downs = nn.ModuleList(
            Down(fine, coarse) for fine, coarse in zip(widths, widths[1:], strict=False)
        )
        self.read = nn.Sequential(Conv(TAPS * backbone_width, width, 1), nn.Dropout2d(0.05))
        self.context = nn.Sequential(nn.AvgPool2d(4, ceil_mode=True), Residual(width))
        self.whole = Conv(width, width, 1, gain=0)
        self.body = Residual(width)
        self.ups = nn.ModuleList(
            Up(coarse, fine) for fine, coarse in zip(widths, widths[1:], strict=False)
        )
        self.head = Conv(widths[0], 10, gain=0.1)

    def forward(self, photo: Tensor, features: Tensor) -> Reading:
        log_photo = (photo + 0.003).log()
        place = frame_grid(photo).expand(len(photo), -1, -1, -1)
        skips = [self.stem(stacked(log_photo / 2 + 1, 4 * tone.encode(photo) - 2, place))]
        for down in self.downs:
            skips.append(down(skips[-1]))  # 1/2, 1/4 and 1/8 of the size
        x = skips.pop()
        x = x + resized(0.3 * self.read(features), x)  # damped, or it drowns the pixels
        context = self.context(x)
        x = self.body(x + resized(context + self.whole(context.mean((2, 3), keepdim=True)), x))
        for up in reversed(self.ups):
            x = up(x, skips.pop())
        relief, normals, shading, gate, roughness, sky = (
            self.head(x).float().contiguous().split([1, 3, 3, 1, 1, 1], 1)
        )
        # Where the gate opens, the photo's variation counts as shading, with its edges intact.
        shading = shading + gate.sigmoid() * (log_photo + 1.5)
        facing = torch.cat([normals[:, :2], normals[:, 2:] + 1], 1)
        return Reading(relief, unit(facing), shading, roughness.sigmoid(), 4 * sky)


def _shading(log_shading: Tensor, photo: Tensor, sky: Tensor) -> Tensor:
    """One colour over the frame. Local or faint tints are mostly paint taken for light."""
    level, weights = grey(log_shading), (1 - sky) * grey(photo).clamp(max=0.5) + 1e-9
    cast = ((log_shading - level) * weights).sum((2, 3), True) / weights.sum((2, 3), True)
    colour = (cast * dot(cast, cast) / (dot(cast, cast) + FAINT_CAST**2)).exp()
    least = (photo / colour).amax(1, keepdim=True).clamp(min=1e-3)  # no albedo passes 1
    return colour * torch.maximum(level.exp(), least)


@torch.no_grad()
def estimate_geometry(
    backbone: Backbone,
    decoder: GeometryDecoder,
    photo: Tensor,
    camera_z: Tensor,
    extent: Tensor,
    find_sky: Callable[[Tensor], Tensor] = sky_as_read,
    both_ways: bool = False,
) -> Geometry:
    """Geometry of linear photos whose sides are multiples of 16.

    `both_ways` also reads their mirror images, whose errors differ.
    """
    shown = torch.cat([photo, photo.flip(3)]) if both_ways else photo
    features = backbone(tone.encode(shown), decoder.config.patch_pixels)
    reading = decoder(shown, features)
    if both_ways:
        reading, features = reading.merged(), features[: len(photo)]
    sky = find_sky(reading.sky_logit)
    log_depth = centred(sharpened(reading.relief.clamp(-3, 4).sinh()) / camera_z, sky)
    token_grid = [side // 16 for side in photo.shape[2:]]
    geometry = Geometry(
        photo=photo,
        depth=log_depth.exp().clamp(0.05, FAR).masked_fill(sky > 0.5, FAR),
        normals=reading.normals,
        shading=_shading(reading.log_shading, photo, sky),
        roughness=reading.roughness,
        sky=sky,
        features=F.interpolate(
            features[:, -backbone.width :].float(), token_grid, mode="bilinear", antialias=True
        ),
        camera_z=camera_z,
        extent=extent,
    )
    depth = centred(integrated_depth(geometry).log(), sky).exp()
    return replace(geometry, depth=depth.clamp(0.05, FAR).masked_fill(sky > 0.5, FAR))
