"""Turn rendered layers into what a camera would have recorded of them."""

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.transforms.v2.functional import jpeg

from bench.train.batches import Batch
from bench.train.gobos import gobo_light
from relight.filters import blurred
from relight.geometry import canonical_points, centred, dot, unit
from relight.layers import frame_grid
from unilight import tone

PICTURES = ("ambient", "second", "albedo", "lights", "even", "spreads", "fixtures")
GOBO_RATE, FLASH_RATE, VELVET_RATE = 0.2, 0.1, 0.1


def uniform(like: Tensor, low: float = 0.0, high: float = 1.0, channels: int = 1) -> Tensor:
    """One draw for each picture of a batch."""
    return torch.empty(len(like), channels, 1, 1, device=like.device).uniform_(low, high)


def _mean(image: Tensor) -> Tensor:
    return image.mean((2, 3), keepdim=True)


def mirrored(batch: Batch) -> Batch:
    flipped = {
        name: value.flip(-1) if value.ndim >= 4 else value.clone() for name, value in batch.items()
    }
    flipped["normals"][:, 0] *= -1
    if "position" in flipped:
        flipped["position"][..., 0] *= -1
    return flipped


def _recoloured(batch: Batch) -> Batch:
    """Some views turn grey, and some without people swap their colour channels."""
    like = batch["ambient"]
    identity = torch.eye(3, device=like.device)
    swapped = identity[uniform(like, channels=3).flatten(1).argsort(1)]
    mix = torch.where(
        ((uniform(like) < 0.4) & (batch["is_person"] == 0))[..., 0], swapped, identity
    )
    mix = torch.where((uniform(like) < 0.08)[..., 0], 1 / 3, mix)
    return batch | {
        name: torch.einsum("bij,b...jhw->b...ihw", mix, batch[name]).contiguous()
        for name in PICTURES
        if name in batch
    }


def _levelled(pictures: Tensor, chance: float, stops: tuple[float, float]) -> Tensor:
    """Some of B x N lights, each at a random number of stops from the ambient picture's level."""
    flat = pictures.flatten(0, 1)
    strength = (uniform(flat) < chance) * 2 ** uniform(flat, *stops)
    level = _mean(flat.clamp(max=20)).mean(1, keepdim=True) + 0.02
    return (flat * strength * 0.25 / level).view_as(pictures).sum(1)


def present_light(batch: Batch) -> Tensor:
    """Either map, often with lamps or point lights that may outshine it (Eq. 5)."""
    ambient = batch["ambient"].clamp(min=0)
    if "fixtures" in batch:
        return ambient + _levelled(batch["fixtures"], 0.4, (-2, 2))
    if "lights" not in batch:
        return ambient
    ambient = torch.where(uniform(ambient) < 0.5, ambient, batch["second"].clamp(min=0))
    keys = _levelled(batch["lights"], 0.22, (-1.5, 4.5))
    above = torch.cat([uniform(keys, -1, 1), uniform(keys, 0.2, 1, 2)], 1).flatten(1)
    passing = gobo_light(batch, above, 8 * uniform(keys).flatten(1) ** 2)[:, 0]
    return ambient + keys * torch.where(uniform(keys) < GOBO_RATE, passing, 1)


def exposure(light: Tensor, batch: Batch) -> Tensor:
    """RGB gains between metering the light and the picture, with imperfect white balance."""
    solid = 1 - batch["sky"]
    illuminant = (_mean(light.clamp(max=4) * solid) + 1e-4) / (
        _mean(batch["albedo"] * solid) + 1e-4
    )
    brightness = illuminant.mean(1, keepdim=True)
    in_colour = _mean((light[:, :1] - light[:, 2:]).abs()) > 1e-6
    balance = (brightness / illuminant) ** uniform(light, 0.55, 1) * (
        uniform(light, -0.1, 0.1, 3) * in_colour
    ).exp()
    incident, reflected = (
        0.85 / brightness,
        0.22 / (_mean(light.clamp(max=4)).mean(1, keepdim=True) + 1e-4),
    )
    return (
        balance
        * incident
        * (reflected / incident) ** uniform(light, 0, 0.6)
        * (uniform(light, -0.7, 0.4) + uniform(light, -0.4, 0.3)).exp()
    )


def _blurred(image: Tensor, size: int) -> Tensor:
    return F.avg_pool2d(image, size, 1, size // 2, count_include_pad=False)


def recorded(clean: Tensor, depth: Tensor) -> Tensor:
    """Through a lens, a sensor, sharpening and JPEG."""
    background = (
        (1 - 1.15 / depth).clamp(0, 0.4) / 0.4 * (uniform(clean) < 0.3) * uniform(clean, 0.4, 1)
    )
    defocused = _blurred(clean * background, 5) / (_blurred(background, 5) + 1e-6)
    linear = torch.lerp(clean, defocused, background)
    linear = (
        linear + torch.randn_like(linear) * (linear + 0.01).sqrt() * 0.035 * uniform(clean) ** 3
    )
    display = tone.encode(linear)
    display = torch.lerp(display, _blurred(display, 3), uniform(clean, -0.6, 0.7))
    codes = (255 * display).round().clamp(0, 255).byte()
    compressed = max(1, len(codes) // 8)
    codes[:compressed] = jpeg(codes[:compressed].cpu(), int(torch.randint(45, 95, ()))).to(
        codes.device
    )
    return tone.decode(codes / 255)


def with_skin(batch: Batch) -> Batch:
    """Adds `skin`: the parts of a person that have its hue. Some hair and cloth pass too."""
    red, green, blue = (batch["albedo"] + 1e-3).split(1, 1)
    hue = (red / green - 1.7).abs().lt(0.55) & (green / blue - 1.45).abs().lt(0.4)
    skin = (2 * blurred(hue * batch["subject"] * batch["is_person"], 1, 2, 4)).clamp(max=1)
    return batch | {"skin": skin}


def zoomed(batch: Batch) -> Batch:
    """A crop about a face or the subject, at the same size. Lights lose their coordinates."""
    like, interest = batch["ambient"], 1e-3 + 0.05 * batch["subject"] + batch["skin"]
    closest = (1.5 * _mean(batch["subject"])).sqrt()
    scale, place = uniform(like, 0.55, 1.15).maximum(closest).clamp(max=1), frame_grid(like)
    centre = _mean(place * interest) / _mean(interest) + uniform(like, -0.3, 0.3, 2)
    grid = (place * scale + centre.clamp(scale - 1, 1 - scale)).permute(0, 2, 3, 1)
    cropped = {name: value for name, value in batch.items() if name not in ("position", "radius")}
    for name in {*PICTURES, "normals", "roughness", "sky", "subject", "skin", "depth"} & set(batch):
        planes = batch[name].flatten(1, -3)
        cropped[name] = F.grid_sample(
            planes, grid, "nearest" if name == "depth" else "bilinear", "border", False
        ).view(batch[name].shape)
    return cropped | {
        "camera_z": batch["camera_z"] / scale,
        "depth": centred(cropped["depth"].log(), cropped["sky"]).exp(),
    }


def varied(batch: Batch) -> Batch:
    return _recoloured(mirrored(batch) if torch.rand(()) < 0.5 else batch)


def _on_velvet(batch: Batch) -> Batch:
    """Some subjects stand before black, which must not be read as shadow."""
    like, subject = batch["ambient"], batch["subject"].clamp(0, 1)
    chosen = (uniform(like) < VELVET_RATE) & (_mean(subject) > 0.05)
    gain = torch.lerp(uniform(like, -4, -1.5).exp(), like.new_ones(()), subject + batch["sky"])
    gain = torch.where(chosen, gain.clamp(max=1), 1)
    return batch | {
        name: batch[name] * (gain if batch[name].ndim == 4 else gain[:, None])
        for name in PICTURES
        if name in batch
    }


def _flash(batch: Batch, direction: Tensor) -> Tensor:
    """A light so near the lens's axis that its shadows are hidden, at the ambient's level."""
    points = canonical_points(batch["depth"], batch["camera_z"], batch["extent"])
    offset = direction * batch["camera_z"] * 6 ** uniform(points) - points
    facing = dot(batch["normals"], unit(offset)).clamp(min=0)
    picture = batch["albedo"] * (1 - batch["sky"]) * facing * blurred(1 / dot(offset, offset), 1)
    return 0.25 * picture / (_mean(picture).mean(1, keepdim=True) + 1e-9)


def exposed(batch: Batch) -> Batch:
    """Adds `clean`, a picture without a camera's flaws, and `flash`, a direction or zeros."""
    batch = _on_velvet(varied(batch))
    light = present_light(batch)
    aim = [uniform(light, -0.2, 0.2), uniform(light, -0.1, 0.4), torch.ones_like(uniform(light))]
    direction, is_flashed = unit(torch.cat(aim, 1)), uniform(light) < FLASH_RATE
    flashed = _flash(batch, direction) + uniform(light, 0.03, 0.5) * batch["ambient"].clamp(min=0)
    light = torch.where(is_flashed, flashed, light)
    return batch | {"clean": light * exposure(light, batch), "flash": direction * is_flashed}


def photographed(batch: Batch) -> Batch:
    """Adds `photo` to a batch that is exposed."""
    return batch | {"photo": recorded(batch["clean"], batch["depth"])}
