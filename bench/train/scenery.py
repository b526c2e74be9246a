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
from bench.metrics import level, masked_mean
from bench.train.batches import Batch
from bench.train.photograph import PICTURES, recorded, uniform
from relight.filters import grey
from relight.geometry import canonical_points, dot
from relight.layers import frame_grid, resized
from relight.structure import structure
from unilight import tone
from unilight.backbone import Backbone

WIDE = (0.8, 1.4)  # camera distances, of lenses so wide that a 1k map stays sharp
HORIZON = 0.07  # in radians: how far from level the horizon may lie
PROBE_SIZE, PROBE_VIEWS = (144, 192), 2  # of each map


class Scenery:
    """The training split's maps, and a linear probe that tells their sky from their scenery."""

    def __init__(self, assets: Path, backbone: Backbone, patch_pixels: int) -> None:
        maps = Catalog.load(assets, "train").of("map")
        self.device = backbone.model.device
        files = (OpenEXR.File(str(assets / each.file)) for each in maps)
        pixels = (torch.from_numpy(file.channels().popitem()[1].pixels) for file in files)
        self._maps = [each[..., :3].permute(2, 0, 1).clamp(0, 6e4).half() for each in pixels]
        self._outdoor = torch.tensor([each.category == "outdoor" for each in maps])
        self._open = torch.tensor(["sky" in Path(each.file).stem for each in maps])
        self._landed = self._outdoor & torch.tensor(["puresky" not in each.file for each in maps])
        self._probe = self._fitted(backbone, patch_pixels)

    def _look(self, index: int, like: Tensor, camera_z: float, pitch: float) -> tuple[Tensor, ...]:
        """A view at a random yaw, shaped as one picture `like`, and each pixel's elevation."""
        x, y = frame_grid(like) * like.new_tensor(like.shape[:1:-1])[:, None, None]
        x, y = x / max(like.shape[2:]), -y / max(like.shape[2:])
        sine, cosine = like.new_tensor(pitch).sin(), like.new_tensor(pitch).cos()
        up, ahead = y * cosine + camera_z * sine, camera_z * cosine - y * sine
        elevation = up.atan2(x.hypot(ahead))
        across = (x.atan2(ahead) / torch.pi + 2 * torch.rand(())) % 2 - 1
        grid = torch.stack([across, -2 * elevation / torch.pi], -1)[None]
        radiance = self._maps[index][None].to(like.device, torch.float32)
        view = F.grid_sample(radiance, grid, "bilinear", "border", False)
        return view * level(view), elevation[None, None]

    def _photo(self, index: int, like: Tensor) -> Batch:
        """With the labels that need no probe: `sky`, wherever `sky_weight` is 1."""
        lens, pitch = float(uniform(like, *WIDE)), float(uniform(like, -0.4, 0.3))
        view, elevation = self._look(index, like, lens, pitch)
        sky = (elevation > HORIZON) & bool(self._open[index])
        ground = (elevation < -HORIZON) & bool(self._landed[index])
        return {
            "photo": recorded(view * uniform(view, -0.7, 0.7).exp(), torch.ones_like(elevation)),
            "sky": sky.float(),
            "sky_weight": (sky | ground | bool(~self._outdoor[index])).float(),
            "elevation": elevation,
        }

    def _fitted(self, backbone: Backbone, patch_pixels: int) -> Tensor:
        """Ridge regression from features to 1 for open skies, and to -1 for ground and rooms."""
        rows, like = [], torch.empty(1, 1, *PROBE_SIZE, device=self.device)
        for index, is_open in enumerate(self._open.tolist()):
            for _ in range(PROBE_VIEWS if is_open else 1):
                view = self._photo(index, like)
                features = backbone(tone.encode(view["photo"]), patch_pixels).float()
                sky, known = (resized(view[name], features) for name in ("sky", "sky_weight"))
                row = torch.cat([features, 2 * sky - 1], 1) * known * (1 + sky)
                rows.append(row[0].flatten(1).T)
        features, wanted = torch.cat(rows).double().tensor_split([-1], 1)
        ridge = 0.3 * len(features) * torch.eye(features.shape[1], device=self.device)
        return torch.linalg.solve(features.T @ features + ridge, features.T @ wanted).float()

    def photo(self, like: Tensor) -> Batch:
        """A photograph in the shape of one picture, mostly of the outdoors."""
        return self._photo(int((1.0 + self._landed).multinomial(1)), like)

    def labelled(self, view: Batch, features: Tensor) -> Batch:
        """Above the horizon, the probe labels what it is sure of."""
        score = resized(dot(features.float(), self._probe[..., None]), view["sky"])
        asked = (1 - view["sky_weight"]) * (view["elevation"] > HORIZON)
        sky, solid = asked * (score > 0), asked * (score < -0.6)
        return {"sky": view["sky"] + sky, "sky_weight": view["sky_weight"] + sky + solid}

    def _ground(self, like: Tensor, camera_z: float, pitch: Tensor) -> Tensor:
        """A real ground's albedo with its horizon where the view's is. Its own shadows go."""
        lens = float(uniform(like, *WIDE))
        index = int(self._landed.float().multinomial(1))
        wide_pitch = float((pitch.tan() * camera_z / lens).atan()) - 2 * HORIZON
        view, _ = self._look(index, like, lens, wide_pitch)
        paint = view / (structure(view)[:, 1:2] - 1.5).exp()
        return (paint * uniform(like, 0.06, 0.35)).clamp(max=0.9)

    def grounded(self, views: Batch, rate: float) -> Batch:
        """A share `rate` of the floors under open sky, and fewer others, turn into real ground."""
        points = canonical_points(views["depth"], views["camera_z"], views["extent"])
        height = dot(points, views["up"]) + views["origin_height"]
        floor = (height.abs() < 0.02 * views["depth"]) & (dot(views["normals"], views["up"]) > 0.8)
        floor = floor * (1 - views["sky"]) * (views["subject"] < 0.5)
        views = {name: planes.clone() for name, planes in views.items()}
        for row, albedo in enumerate(views["albedo"].split(1)):
            chance = rate if views["sky"][row].mean() > 0.03 else rate / 5
            # Dividing by a dark floor would blow up its sheen.
            if torch.rand(()) < chance and masked_mean(grey(albedo), floor[row]) > 0.08:
                pitch = -views["up"][row, 2].asin()
                ground = self._ground(albedo, float(views["camera_z"][row]), pitch)
                gain = 1 + floor[row] * ((ground + 0.01) / (albedo + 0.01) - 1)[0]
                for name in set(PICTURES) & set(views):
                    views[name][row] *= gain
        return views
