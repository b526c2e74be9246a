"""The analytic first guess at a photo under a reference's light."""

import torch
from torch import Tensor

from relight.conditions import Conditions, Lighting, ReferenceCues
from relight.filters import blurred, grey
from relight.geometry import Geometry
from relight.hints import KEY_CUES, Layer, light_hint
from relight.occlusion import soft_visibility
from relight.probe import KEYS, Probe
from relight.shadows import DISTANT
from unilight import harmonics

LEAST_SPREAD = 0.04  # a shadow of uncertain geometry had better be soft than wrong
FAINTEST_KEY = 0.02
BOUNCED = 0.35  # of the soft light that something blocks


def solid_mean(picture: Tensor, geometry: Geometry) -> Tensor:
    solid = 1.001 - geometry.sky
    return (picture * solid).sum((2, 3), keepdim=True) / solid.sum((2, 3), keepdim=True)


def _keys(geometry: Geometry, probe: Probe) -> tuple[Layer, Tensor]:
    """Their light, and their cues, each by its share of the power."""
    layer, cues = Layer(0 * geometry.photo, 0 * geometry.photo), torch.zeros(())
    power = probe.power.to(geometry.photo)[..., None, None]
    shares = (power.mean(2, keepdim=True) + 1e-6) / (power.mean(2, keepdim=True) + 1e-6).sum(
        1, True
    )
    for key in range(KEYS):
        if key and power[:, key].max() < FAINTEST_KEY:
            break
        place, spread = (part[:, key].to(power) for part in (probe.direction, probe.spread))
        hint = light_hint(geometry, DISTANT * place, DISTANT * (spread + LEAST_SPREAD))
        layer = layer.plus(hint.layer.times(DISTANT**2 * power[:, key]))
        own = [hint.cues[:, :1], hint.cues[:, -KEY_CUES, None], hint.cues[:, 1:5]]
        own += [hint.cues[:, 6:10], hint.cues[:, -3:-1], spread[:, None, None, None] + 0 * own[0]]
        cues = cues + shares[:, key] * torch.cat(own, 1)
    return layer, cues


def reference_conditions(geometry: Geometry, open_to: Tensor, probe: Probe) -> Conditions:
    """`open_to` is the geometry's `openness`. The hint holds for solid things, not for sky."""
    keys, key_cues = _keys(geometry, probe)
    rest = probe.rest.to(geometry.photo)
    seen = BOUNCED + (1 - BOUNCED) * soft_visibility(geometry, open_to, rest)
    shaded = zip(harmonics.projected(rest), geometry.normals, strict=True)
    soft = torch.cat([harmonics.shading(sh[None], normals) for sh, normals in shaded])
    soft = (soft + 0.02 * rest.mean((2, 3), keepdim=True) + 1e-4) * seen
    hinted = Layer(keys.gain + soft / geometry.shading, keys.glow)

    def relative(light: Tensor) -> Tensor:
        return (grey(light) / solid_mean(grey(light), geometry) + 0.02).log()

    old, share = relative(geometry.shading), keys.gain / hinted.gain
    gloss = (grey(keys.glow) / (grey(hinted.gain * geometry.photo) + 0.002)).log1p()
    blended = [old - blurred(old, 1, 2, 4, 8), old, 2 * seen.log(), relative(soft), gloss]
    cues = torch.cat([*blended, key_cues, 2 * grey(share) - 1], 1)
    attributes = Lighting.without_lights(rest.new_zeros(len(rest), 3)).attributes()
    gain = (hinted.gain + hinted.glow / (geometry.photo + 0.01)).clamp(min=1e-6).log()
    reference = ReferenceCues(cues, share, probe.tokens.to(rest), solid_mean(gain, geometry) - gain)
    return Conditions(geometry, attributes, hinted, cues[:, :0], None, reference=reference)
