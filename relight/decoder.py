"""The network that reads geometry from a frozen backbone's features and the photo's pixels."""

from typing import NamedTuple

import torch
from diffusers import ConfigMixin, ModelMixin
from diffusers.configuration_utils import register_to_config
from torch import Tensor, nn

from relight.contrast import BANDS, contrast_bands, tilt
from relight.filters import grey
from relight.geometry import dot, unit
from relight.layers import Down, Residual, Up, frame_grid, resized, stacked
from relight.structure import SHAPES, structure
from relight.trunk import Trunk
from unilight import tone
from unilight.backbone import TAPS
from unilight.layers import Conv


class Reading(NamedTuple):
    # asinh(camera_z * log depth). Near the subject that is distance behind it in canonical units,
    # so shapes come out right whichever field of view is assumed.
    relief: Tensor
    normals: Tensor
    log_shading: Tensor
    roughness: Tensor
    sky_logit: Tensor
    subject: Tensor  # about 1 on the subject, and 0 off it


class GeometryDecoder(ModelMixin, ConfigMixin):
    """With a `trunk_width` it also attends over the frame, and reads relief from fine contrast.

    With `structured` it can take a shadow's outline from the photo and leave the texture under it.
    With `subjects` it tells the subject from its background.
    """

    config_name = "config.json"

    @register_to_config
    def __init__(
        self,
        backbone: str | None,
        backbone_width: int,
        width: int,
        patch_pixels: int,
        trunk_width: int = 0,
        structured: bool = False,
        subjects: bool = False,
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
        self.trunk = Trunk(TAPS * backbone_width, width, trunk_width) if trunk_width else None
        if self.trunk:
            self.contrast = Conv(BANDS, widths[0], gain=0)
            self.tilt = Conv(widths[1], 3 * BANDS, gain=0)
        if structured:
            self.shapes = Conv(SHAPES, widths[0], gain=0)
            self.shape_weights = Conv(widths[1], SHAPES, gain=0)
        self.subject = Conv(TAPS * backbone_width, 1, 1, gain=0) if subjects else None

    def forward(self, photo: Tensor, features: Tensor) -> Reading:
        log_photo = (photo + 0.003).log()
        place = frame_grid(photo).expand(len(photo), -1, -1, -1)
        skips = [self.stem(stacked(log_photo / 2 + 1, 4 * tone.encode(photo) - 2, place))]
        if self.trunk:
            bands = contrast_bands(photo)
            skips[0] = skips[0] + self.contrast(stacked(bands))
        if self.config.structured:
            shapes = structure(photo)
            skips[0] = skips[0] + self.shapes(stacked(shapes))
        for down in self.downs:
            skips.append(down(skips[-1]))  # 1/2, 1/4 and 1/8 of the size
        x = skips.pop()
        if self.trunk:
            coarse, fine = self.trunk(features, x)
            x, skips[-1] = x + resized(coarse, x), skips[-1] + resized(fine, skips[-1])
        x = x + resized(0.3 * self.read(features), x)  # damped, or it drowns the pixels
        context = self.context(x)
        x = self.body(x + resized(context + self.whole(context.mean((2, 3), keepdim=True)), x))
        for up in reversed(self.ups):
            halved, x = x, up(x, skips.pop())
        relief, normals, shading, gate, roughness, sky = (
            self.head(x).float().contiguous().split([1, 3, 3, 1, 1, 1], 1)
        )
        # Where the gate opens, the photo's variation counts as shading, with its edges intact.
        shading = shading + gate.sigmoid() * (log_photo + 1.5)
        if self.config.structured:
            weights = resized(self.shape_weights(halved).float().contiguous(), shapes)
            shading = shading + 0.2 * dot(weights, shapes)
        lean = normals[:, :2]
        if self.trunk:
            lean = lean + 0.05 * tilt(bands, resized(self.tilt(halved).float().contiguous(), bands))
        facing = torch.cat([lean, normals[:, 2:] + 1], 1)
        subject = resized(self.subject(features).float(), sky) if self.subject else 0 * sky
        return Reading(relief, unit(facing), shading, roughness.sigmoid(), 4 * sky, subject)


def log_level(log_shading: Tensor, photo: Tensor) -> Tensor:
    """The grey shading that leaves the same grey albedo. A paint's dark channels hardly count."""
    photo = photo + 0.003
    return (grey(photo) / grey(photo * (-log_shading).exp())).log()
