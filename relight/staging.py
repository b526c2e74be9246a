"""One definite light for a few words.

An embedding gives the mean of every light that fits the words. For "sunset from the left" that is a
broad glow, which only tints a photo, though each of those sunsets has a sun.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from relight.conditions import Conditions
from relight.geometry import dot
from relight.hints import Layer
from unilight import harmonics
from unilight.moments import smooth_maps
from unilight.sphere import directions, mean_radiance

WORDS = (12, 30)  # a text is staged fully up to the first length, and not at all from the second
FOCUS = (0.25, 0.43)  # of the first moment: even light is not staged, and directed light is
KEY_SHARE = 0.85
KEY_SPREAD = 0.12
SIDEWARD = (1.0, 1.0, 0.55)  # a key near the lens's axis shows no side
HINT_KEPT = 0.5  # in stops, where the transformer would hedge
DISTANCE = 3.5  # at which the key falls off across the frame


def staging(sh: Tensor, text: str) -> float:
    """From 0, where the embedding's light is used as it is, to 1."""
    focus = float(sh[0, 1:4].mean(1).norm()) / harmonics.EVEN / 3**0.5
    vagueness = (WORDS[1] - len(text.split())) / (WORDS[1] - WORDS[0])
    directed = (focus - FOCUS[0]) / (FOCUS[1] - FOCUS[0])
    return min(max(vagueness, 0), 1) * min(max(directed, 0), 1)


def staged_map(sh: Tensor, amount: float, height: int) -> Tensor:
    """The map of one light's harmonics, with its power and colour gathered into a key."""
    toward = F.normalize(harmonics.main_direction(sh) * torch.tensor(SIDEWARD))[0]
    cosine = torch.einsum("c,chw->hw", toward, directions(height))
    colour = sh[:, 0, :, None, None].clamp(min=0.05) / harmonics.EVEN
    key = ((cosine - 1) / KEY_SPREAD**2).exp() * colour**1.5
    fill = smooth_maps(sh, height) / colour**amount
    return torch.lerp(fill / mean_radiance(fill), key / mean_radiance(key), KEY_SHARE * amount)


def staged_layer(layer: Layer, conditions: Conditions, toward: Tensor, amount: float) -> Layer:
    """Bolder, and fading away from the key, so that even a flat wall shows its side."""
    assert conditions.reference
    points = conditions.geometry.points
    offset = DISTANCE * toward.to(points).view(1, 3, 1, 1)[:, :2] - points[:, :2].clamp(-2, 2)
    falloff = (DISTANCE**2 / (dot(offset, offset) + (DISTANCE * toward[2]) ** 2 + 1)).clamp(max=2)
    hinted = (conditions.hinted.gain / layer.gain) ** HINT_KEPT
    return layer.times((hinted * (1 + conditions.reference.key_share * (falloff - 1))) ** amount)
