"""Views of the real maps, which are the only photographs that training may use.

In a render the one photographic thing is the map behind the scene, which takes no light. Trained on
that alone, the decoder takes every real lawn and hedge for sky.
"""

from pathlib import Path

import OpenEXR
import torch
import torch.nn.functional as F
from torch import Tensor

from bench.catalog import Catalog
from bench.metrics import level
from bench.train.batches import Batch
from bench.train.photograph import painted, recorded, uniform
from relight.filters import grey
from relight.geometry import canonical_points, dot
from relight.layers import frame_grid, resized
from relight.structure import structure
from unilight import tone
from unilight.backbone import Backbone

WIDE = (0.8, 1.4)  # camera distances, of lenses so wide that a 1k map stays sharp
HORIZON = 0.07  # in radians: how far from level the horizon may lie
PROBE_SIZE, PROBE_VIEWS = (144, 192), 3  # of each map


class Scenery:
    """The training split's maps, and a linear probe that tells their sky from their scenery."""

    def __init__(self, assets: Path, backbone: Backbone, patch_pixels: int) -> None:
        maps, device = Catalog.load(assets, "train").of("map"), backbone.model.device
        files = (OpenEXR.File(str(assets / each.file)) for each in maps)
        pixels = (torch.from_numpy(file.channels().popitem()[1].pixels) for file in files)
        planes = [each[..., :3].permute(2, 0, 1).clamp(0, 6e4).half() for each in pixels]
        self._maps = torch.stack(planes).to(device)
        traits = [
            (each.category == "outdoor", "sky" in Path(each.file).stem, "puresky" not in each.file)
            for each in maps
        ]
        self._outdoor, self._open, has_ground = torch.tensor(traits, device=device).T
        self._landed = self._outdoor & has_ground
        self._features = lambda photo: backbone(tone.encode(photo), patch_pixels).float()
        self._probe = self._fitted()

    def _look(self, index: Tensor, like: Tensor, lens: Tensor, pitch: Tensor) -> list[Tensor]:
        """Views at random yaws, shaped as the pictures `like`, and each pixel's elevation."""
        height, width = like.shape[2:]
        x, y = frame_grid(like) / max(height, width)
        x, y = x * width, -y * height
        up, ahead = y * pitch.cos() + lens * pitch.sin(), lens * pitch.cos() - y * pitch.sin()
        elevation = up.atan2(x.hypot(ahead))
        across = (x.atan2(ahead) / torch.pi + 2 * uniform(like)) % 2 - 1
        grid = torch.stack([across, -2 * elevation / torch.pi], -1)[:, 0]
        view = F.grid_sample(self._maps[index].float(), grid, "bilinear", "border", False)
        return [view * level(view), elevation]

    def _photos(self, index: Tensor, like: Tensor) -> Batch:
        """With the labels that need no probe: `sky`, wherever `sky_weight` is 1."""
        view, elevation = self._look(index, like, uniform(like, *WIDE), uniform(like, -0.4, 0.3))
        each = index[:, None, None, None]
        sky = (elevation > HORIZON) & self._open[each]
        ground = (elevation < -HORIZON) & self._landed[each]
        return {
            "photo": recorded(view * uniform(view, -0.7, 0.7).exp(), torch.ones_like(elevation)),
            "sky": sky.float(),
            "sky_weight": (sky | ground | ~self._outdoor[each]).float(),
            "elevation": elevation,
        }

    def _fitted(self) -> Tensor:
        """Ridge regression from features to 1 for open skies, and to -1 for ground and rooms."""
        rows, repeats = [], torch.where(self._open, PROBE_VIEWS, 1)
        for index in torch.repeat_interleave(repeats).split(16):
            views = self._photos(index, index.new_empty(len(index), 1, *PROBE_SIZE))
            features = self._features(views["photo"])
            sky, known = (resized(views[name], features) for name in ("sky", "sky_weight"))
            row = torch.cat([features, 2 * sky - 1], 1) * known * (1 + sky)
            rows.append(row.movedim(1, -1).flatten(0, 2))
        features, wanted = torch.cat(rows).double().tensor_split([-1], 1)
        ridge = 0.3 * len(features) * torch.eye(features.shape[1], device=features.device)
        return torch.linalg.solve(features.T @ features + ridge, features.T @ wanted).float()

    def photos(self, like: Tensor) -> Batch:
        """Mostly of the outdoors. Above the horizon, the probe labels what it is sure of."""
        views = self._photos((1.0 + self._landed).multinomial(len(like), True), like)
        score = resized(dot(self._features(views["photo"]), self._probe[..., None]), like)
        asked = (1 - views["sky_weight"]) * (views["elevation"] > HORIZON)
        sky, solid = asked * (score > 0), asked * (score < -0.6)
        return views | {"sky": views["sky"] + sky, "sky_weight": views["sky_weight"] + sky + solid}

    def _ground(self, like: Tensor, camera_z: Tensor, pitch: Tensor) -> Tensor:
        """A real ground's albedo with its horizon where the view's is. Its own shadows go."""
        lens, index = uniform(like, *WIDE), self._landed.float().multinomial(len(like), True)
        view, _ = self._look(
            index, like, lens, (pitch.tan() * camera_z / lens).atan() - 2 * HORIZON
        )
        paint = view / (structure(view)[:, 1:2] - 1.5).exp()
        return (paint * uniform(like, 0.06, 0.35)).clamp(max=0.9)

    def grounded(self, views: Batch, rate: float) -> Batch:
        """A share `rate` of the floors under open sky, and fewer others, turn into real ground."""
        points = canonical_points(views["depth"], views["camera_z"], views["extent"])
        height, albedo = dot(points, views["up"]) + views["origin_height"], views["albedo"]
        floor = (height.abs() < 0.02 * views["depth"]) & (dot(views["normals"], views["up"]) > 0.8)
        floor = floor * (1 - views["sky"]) * (views["subject"] < 0.5)
        chance = torch.where(views["sky"].mean((2, 3), True) > 0.03, rate, rate / 5)
        # Dividing by a dark floor would blow up its sheen.
        is_pale = ((grey(albedo) - 0.08) * floor).mean((2, 3), True) > 0
        floor = floor * (is_pale & (uniform(albedo) < chance))
        ground = self._ground(albedo, views["camera_z"], -views["up"][:, 2:].clamp(-1, 1).asin())
        gain = 1 + floor * ((ground + 0.01) / (albedo + 0.01) - 1)
        return painted(views, gain)
