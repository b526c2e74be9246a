"""The models, loaded once. They hold nothing of any photo."""

import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from relight import space
from relight.casts import without_casts
from relight.decoder import GeometryDecoder
from relight.estimation import estimate_geometry
from relight.geometry import FAR, Geometry, centred, unit
from relight.glare import without_glare
from relight.moved_key import with_key
from relight.old_shadows import without_old_shadows
from relight.pipeline import RelightPipeline
from relight.references import References
from relight.scene import Scene
from relight.transformer import LightTransformer
from relight.upsampling import edge_offsets
from unilight.backbone import Backbone
from unilight.devices import fast_dtype, fast_precision, pick_device
from unilight.images import Source, read_photo
from unilight.model import WEIGHTS_NAME, UniLight
from unilight.weights import load_model

SHIPPED_WEIGHTS = Path(__file__).with_name("weights")
CLOSER = 2.25  # the area of a second reading, which finds finer relief
GUIDE_SIDE = 1024  # the size at which light is fitted to the photo's edges
FOV_RANGE = (1.0, 170.0)


def working_size(height: int, width: int, tokens: float) -> tuple[int, int]:
    aspect = min(max(width / height, 1 / 12), 12)
    return 16 * round(math.sqrt(tokens / aspect)), 16 * round(math.sqrt(tokens * aspect))


def _known_map(name: str, values: np.ndarray, channels: int, like: Tensor, aspect: float) -> Tensor:
    array = np.atleast_3d(np.array(values, np.float32))
    if (
        np.ndim(values) < 2
        or array.shape[2:] != (channels,)
        or not array.size
        or abs(array.shape[1] / array.shape[0] / aspect - 1) > 0.05
    ):
        raise ValueError(
            f"{name} must be H x W x {channels} in the photo's aspect, not {np.shape(values)}"
        )
    planes = torch.from_numpy(array).permute(2, 0, 1)[None]
    return F.interpolate(planes, like.shape[2:], mode="nearest-exact").to(like.device)


def _with_known(
    geometry: Geometry, depth: np.ndarray | None, normals: np.ndarray | None, aspect: float
) -> Geometry:
    """Measurements replace estimates, except in their holes."""
    if depth is not None:
        measured = _known_map("depth", depth, 1, geometry.depth, aspect)
        valid = measured.isfinite() & (measured > 0)
        if not valid.any():
            raise ValueError("depth holds no positive, finite value")
        sky = geometry.sky.masked_fill(valid, 0).masked_fill(measured == torch.inf, 1)
        filled = torch.where(
            valid, measured, geometry.depth * (measured / geometry.depth)[valid].median()
        )
        geometry = replace(
            geometry,
            sky=sky,
            depth=centred(filled.log(), sky).exp().clamp(0.05, FAR).masked_fill(sky > 0.5, FAR),
        )
    if normals is not None:
        measured = _known_map("normals", normals, 3, geometry.depth, aspect).nan_to_num(0, 0, 0)
        geometry = replace(
            geometry,
            normals=torch.where(measured.any(1, keepdim=True), unit(measured), geometry.normals),
        )
    return geometry


@dataclass(frozen=True, eq=False, repr=False)
class Relighter:
    backbone: Backbone
    decoder: GeometryDecoder
    pipeline: RelightPipeline
    references: References

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None, device: str = "cpu") -> Relighter:
        """The shipped weights or those in `folder`, on "cpu", "cuda", "mps" or "auto"."""
        weights = SHIPPED_WEIGHTS if folder is None else Path(folder)
        encoder = weights / WEIGHTS_NAME
        return cls.from_files(
            weights / "geometry.safetensors",
            weights / "transformer.safetensors",
            device,
            encoder if encoder.exists() else None,
        )

    @classmethod
    def from_files(
        cls, geometry: Path, transformer: Path, device: str = "cpu", encoder: Path | None = None
    ) -> Relighter:
        """References are read by the shipped UniLight, or by that in `encoder`."""
        target = pick_device(str(device))
        decoder, network = (
            load_model(kind, file).requires_grad_(False).to(target)
            for kind, file in ((GeometryDecoder, geometry), (LightTransformer, transformer))
        )
        return cls(
            Backbone(decoder.config.backbone).to(target, fast_dtype(target)),
            decoder,
            RelightPipeline.around(network),
            References(
                lambda: UniLight(encoder, device) if encoder else UniLight.load(None, device)
            ),
        )

    def open(
        self,
        photo: Source,
        *,
        fov: float | None = None,
        depth: np.ndarray | None = None,
        normals: np.ndarray | None = None,
    ) -> Scene:
        """Read a path, PIL image or array, and work out its shape and present light.

        `fov` is in degrees across the long side. `depth` is along the optical axis in any unit, and
        `normals` are in canonical axes; both may have any size in the photo's aspect.
        """
        low, high = FOV_RANGE
        if fov is not None and not low <= fov <= high:
            raise ValueError(f"fov = {fov}: it must be from {low:g} to {high:g} degrees")
        source, device = read_photo(photo), self.decoder.device
        height, width = source.pixels.shape[:2]
        guide = source.within(GUIDE_SIDE).linear()
        tokens = self.pipeline.transformer.config.working_tokens
        working, larger = (
            F.interpolate(
                guide, working_size(height, width, area * tokens), mode="bilinear", antialias=True
            )
            for area in (1, CLOSER)
        )
        camera_z = space.camera_distance(
            fov or min(max(source.fov_degrees or space.DEFAULT_FOV_DEGREES, low), high)
        )
        lens, extent = (
            torch.tensor(values, device=device).view(1, -1, 1, 1)
            for values in (camera_z, space.frame_extent(height, width))
        )
        with fast_precision(device):
            geometry = estimate_geometry(
                self.backbone, self.decoder, working.to(device), lens, extent, larger.to(device)
            )
        geometry = with_key(without_glare(without_old_shadows(without_casts(geometry))))
        return Scene(
            source,
            _with_known(geometry, depth, normals, width / height),
            edge_offsets(guide, working),
            self.pipeline,
            self.references,
        )
