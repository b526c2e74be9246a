"""From the decoder's readings of a photo to its geometry."""

from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.decoder import GeometryDecoder, Reading, log_level
from relight.distance import far_scenery
from relight.filters import blurred, grey
from relight.geometry import FAR, Geometry, centred, dot, sharpened, unit
from relight.integration import integrated_depth
from relight.sky import sky_as_read
from relight.tidying import flattened, snapped
from unilight import tone
from unilight.backbone import Backbone

FAINT_CAST = 0.25  # in log RGB


def _read(backbone: Backbone, decoder: GeometryDecoder, photo: Tensor) -> tuple[Reading, Tensor]:
    features = backbone(tone.encode(photo), decoder.config.patch_pixels)
    return decoder(photo, features), features


def _read_both_ways(
    backbone: Backbone, decoder: GeometryDecoder, photo: Tensor
) -> tuple[Reading, Tensor]:
    """The mean of the photo's reading and its mirror image's, whose errors differ."""
    both, features = _read(backbone, decoder, torch.cat([photo, photo.flip(3)]))
    mirrored = Reading(*(part[len(photo) :].flip(3) for part in both))
    mirrored.normals[:, 0] *= -1
    means = ((part[: len(photo)] + other) / 2 for part, other in zip(both, mirrored, strict=True))
    return Reading(*means), features[: len(photo)]


def _merged(whole: Reading, close: Reading) -> Reading:
    """Fine shape from the close reading, and broad shape from both."""
    size = whole.relief.shape[2:]
    close = Reading(*(F.interpolate(part, size, mode="bicubic", antialias=True) for part in close))
    mean = Reading(*((a + b) / 2 for a, b in zip(whole, close, strict=True)))
    return mean._replace(normals=close.normals + blurred(mean.normals - close.normals, 1, 2, 4, 8))


def _shading(log_shading: Tensor, photo: Tensor, sky: Tensor) -> Tensor:
    """One colour over the frame. Local or faint tints are mostly paint taken for light."""
    tint, weights = log_shading - grey(log_shading), (1 - sky) * grey(photo).clamp(max=0.5) + 1e-9
    cast = (tint * weights).sum((2, 3), True) / weights.sum((2, 3), True)
    colour = (cast * dot(cast, cast) / (dot(cast, cast) + FAINT_CAST**2)).exp()
    least = (photo / colour).amax(1, keepdim=True).clamp(min=1e-3)  # no albedo passes 1
    return colour * torch.maximum(log_level(log_shading, photo).exp(), least)


@torch.no_grad()
def estimate_geometry(
    backbone: Backbone,
    decoder: GeometryDecoder,
    photo: Tensor,
    camera_z: Tensor,
    extent: Tensor,
    larger: Tensor | None = None,
) -> Geometry:
    """Geometry of linear photos whose sides are multiples of 16.

    A user's photo also comes `larger`, and is read at both sizes and both ways round. Renders in
    training are read once.
    """
    if larger is None:
        reading, features = _read(backbone, decoder, photo)
        reading = snapped(reading, photo)
        sky = sky_as_read(reading.sky_logit)
        beyond = sky > 0.5
    else:
        whole, features = _read_both_ways(backbone, decoder, photo)
        close, finer = _read_both_ways(backbone, decoder, larger)
        reading = snapped(_merged(whole, close), photo)
        with torch.autocast(photo.device.type, enabled=False):
            sky = far_scenery(reading, photo, finer[:, -backbone.width :])
        beyond = sky > 0.95
    features = features[:, -backbone.width :]
    return _geometry(photo, reading, sky, beyond, features, camera_z, extent)


def _geometry(
    photo: Tensor,
    reading: Reading,
    sky: Tensor,
    beyond: Tensor,
    features: Tensor,
    camera_z: Tensor,
    extent: Tensor,
) -> Geometry:
    log_depth = centred(sharpened(reading.relief.clamp(-3, 4).sinh()) / camera_z, sky)
    token_grid = [side // 16 for side in photo.shape[2:]]
    geometry = Geometry(
        photo=photo,
        depth=log_depth.exp().clamp(0.05, FAR).masked_fill(beyond, FAR),
        normals=flattened(unit(reading.normals), reading.relief),
        shading=_shading(reading.log_shading, photo, sky),
        roughness=reading.roughness,
        sky=sky,
        features=F.interpolate(features.float(), token_grid, mode="bilinear", antialias=True),
        camera_z=camera_z,
        extent=extent,
        subject=reading.subject,
        evening=torch.ones_like(sky),
        key=photo.new_zeros(len(photo), 3, 1, 1),
    )
    depth = centred(integrated_depth(geometry).log(), sky).exp()
    return replace(geometry, depth=depth.clamp(0.05, FAR).masked_fill(beyond, FAR))
