"""TokenLight's network: one sequence of image, mask, noisy-target and attribute tokens.

It predicts the clean flow variable, the log ratio of the true picture to the hinted one. A small
convolutional stem and head around the sequence carry edges finer than a token.
"""

import torch
import torch.nn.functional as F
from diffusers import ConfigMixin, ModelMixin
from diffusers.configuration_utils import register_to_config
from torch import Tensor, nn

from relight.branch import Branch
from relight.conditions import (
    CONTROL_ATTRIBUTES,
    LIGHT_ATTRIBUTES,
    REFERENCE_CUES,
    REFERENCE_FILTERS,
    Conditions,
)
from relight.filters import grey
from relight.hints import KEY_CUES, SHADING_CUES
from relight.lamp_hints import LAMP_CUES, LAMP_FILTERS
from relight.layers import Down, Up, frame_grid, resized, stacked
from relight.quotient import Quotient
from relight.softness import SOFTNESS_CUES, SOFTNESS_FILTERS
from unilight.layers import Block, Conv

SCENE_CHANNELS = 10
HINT_CHANNELS = 5 + SHADING_CUES


class FourierEmbedding(nn.Module):
    """Gaussian Fourier features of each input, projected to the model's width."""

    frequencies: Tensor

    def __init__(self, inputs: int, width: int, scale: float) -> None:
        super().__init__()
        # Rounded as the weights file will round them, since a phase is sensitive to it.
        self.register_buffer("frequencies", (scale * torch.randn(32, inputs)).half().float())
        self.project = nn.Linear(64, width)

    def forward(self, values: Tensor) -> Tensor:
        phase = (values[..., None, :] * self.frequencies).sum(-1)
        return self.project(torch.cat([phase.sin(), phase.cos()], -1))


def _scene_planes(conditions: Conditions) -> Tensor:
    geometry = conditions.geometry
    grey_shading = geometry.shading.mean(1, keepdim=True)
    scene = [
        2 * geometry.albedo.sqrt() - 1,
        grey_shading.log() / 2,
        geometry.normals,
        geometry.relief,
        geometry.sky,
        4 * geometry.roughness - 2,
    ]
    return torch.cat(scene, 1)


def _hint_planes(conditions: Conditions) -> Tensor:
    """Free of overall brightness."""
    geometry, hinted = conditions.geometry, conditions.hinted
    light = hinted.gain * geometry.shading
    level = light.mean((1, 2, 3), keepdim=True) + 1e-12
    matte = (light * geometry.albedo)[:, 1:2] + 0.002 * level
    hint = [
        (light / level + 0.01).log() / 2,
        (20 * hinted.glow[:, 1:2] / level).log1p(),
        (hinted.glow[:, 1:2] / matte).log1p(),
        conditions.cues[:, :SHADING_CUES],
    ]
    return torch.cat(hint, 1)


def _own_light(conditions: Conditions) -> Tensor:
    """The hinted light without the added ones, free of overall brightness."""
    light = grey(conditions.hinted.gain * conditions.geometry.shading)
    if conditions.light_share is not None:
        light = light * (1 - conditions.light_share).clamp(min=0)
    return (light / (light.mean((2, 3), keepdim=True) + 1e-12) + 0.01).log() / 2


class LightTransformer(ModelMixin, ConfigMixin):
    """With `controls` it also switches fixtures and softens shadows.

    With `quotient` it weighs the hint's second guess, which suits lights near the photo's key.
    With `token_width`, that of UniLight's tokens, it relights by a reference. With `hedging` it
    then keeps the photo's own shading wherever it would not better it. Photos are read at
    `working_tokens` squares of 16 pixels: 192 makes a 4:3 one 256 x 192.
    """

    config_name = "config.json"

    @register_to_config
    def __init__(
        self,
        backbone_width: int,
        width: int,
        layers: int,
        heads: int,
        controls: bool = False,
        quotient: bool = False,
        token_width: int | None = None,
        hedging: bool = False,
        working_tokens: int = 192,
    ) -> None:
        super().__init__()
        widths = [width // 8, width // 4, width // 2]
        self.stem = Down(SCENE_CHANNELS + HINT_CHANNELS + 3, widths[0])
        self.downs = nn.ModuleList(
            Down(fine, coarse) for fine, coarse in zip(widths, widths[1:], strict=False)
        )
        self.target_tokens = Conv(widths[-1], width, 2, 2)
        self.image_tokens = Conv(backbone_width + SCENE_CHANNELS, width, 1)
        self.place, self.noise_level = (
            FourierEmbedding(2, width, 4.0),
            FourierEmbedding(1, width, 4.0),
        )
        self.attribute = FourierEmbedding(1, width, 2.0)
        self.roles = nn.Parameter(0.5 * torch.randn(1, LIGHT_ATTRIBUTES, width))
        self.blocks = nn.Sequential(
            *(Block(width, heads) for _ in range(layers)), nn.LayerNorm(width)
        )
        self.ups = nn.ModuleList(
            Up(coarse, fine) for fine, coarse in zip(widths, [*widths[1:], width], strict=True)
        )
        self.head = Conv(widths[0], 9, gain=0)
        self.gate = Quotient(widths[0]) if quotient else None
        shared = SCENE_CHANNELS + 4
        if controls:
            self.control_roles = nn.Parameter(0.5 * torch.randn(1, CONTROL_ATTRIBUTES, width))
            self.softness = Branch(shared, SOFTNESS_CUES, SOFTNESS_FILTERS, width, boldness=0.3)
            self.lamp = Branch(shared, LAMP_CUES, LAMP_FILTERS, width, boldness=1.0)
        if token_width:
            parts = 2 + hedging
            self.reference = Branch(shared, REFERENCE_CUES, REFERENCE_FILTERS, width, 0.5, parts)
            self.reference_tokens = nn.Linear(token_width, width)

    def forward(self, noisy: Tensor, sigma: Tensor, conditions: Conditions, keep: Tensor) -> Tensor:
        """`sigma` runs from 1, pure noise, to 0. `keep=False` drops the edit and its hint."""
        kept = keep[:, None, None, None]
        signal = noisy * (1 - sigma[:, None, None, None])  # pure noise would only leave grain
        if conditions.reference:
            return self._by_reference(signal, sigma, conditions, keep)
        scene, hint = _scene_planes(conditions), _hint_planes(conditions)
        wanted = {"softness": conditions.softness_cues, "lamp": conditions.lamp_cues}
        cues = {name: planes for name, planes in wanted.items() if planes is not None}
        if cues and not self.config.controls:
            raise ValueError("these weights only add lights: they know no fixtures or softness")

        skips, grids, pyramids = [], [], {}
        if conditions.light_share is not None:
            skips = [self.stem(stacked(scene, hint * kept, signal))]
            key_cues = conditions.cues[:, -KEY_CUES:] * kept
            if self.gate:
                skips[0] = skips[0] + self.gate.read(stacked(key_cues))
            for down in self.downs:
                skips.append(down(skips[-1]))  # 1/4 and 1/8 of the size
            grids.append(self.target_tokens(skips[-1]))  # B x width x H/16 x W/16
        for name, planes in cues.items():
            inputs = stacked(scene, _own_light(conditions) * kept, signal, planes * kept)
            *pyramids[name], grid = getattr(self, name).encode(inputs)
            grids.append(grid)
        attended = self._attend(grids, scene, sigma, conditions, keep)

        grey_signal, ratio = signal.mean(1, keepdim=True), torch.zeros_like(noisy)
        for name, grid in zip(cues, attended[len(attended) - len(cues) :], strict=True):
            ratio = ratio + getattr(self, name).decode(
                grid, pyramids[name], cues[name], grey_signal
            )
        if conditions.light_share is None:
            return ratio
        x = attended[0]
        for up in reversed(self.ups):
            x = up(x, skips.pop())
        # The head works at half size and gives each pixel a local linear model of finer channels.
        # So it can keep or undo the hint's shadows and highlights, but cannot draw its own texture.
        offset, tint, slopes = resized(self.head(x).float().contiguous(), noisy).split([1, 3, 5], 1)
        fine = torch.cat([hint[:, 1:2], hint[:, 4:6], scene[:, 3:4], grey_signal], 1)
        lights = offset + 0.2 * tint + (slopes * fine).sum(1, keepdim=True)
        if self.gate:
            lights = self.gate(x, lights, key_cues, fine[:, 2:3])
        if not cues:
            return lights
        # The branches correct only the photo's own part of each pixel.
        return (lights.exp() + (1 - conditions.light_share) * ratio.expm1()).clamp(min=0.02).log()

    def _by_reference(
        self, signal: Tensor, sigma: Tensor, conditions: Conditions, keep: Tensor
    ) -> Tensor:
        """The keys and the soft light are corrected apart, so a shadow keeps its own colour."""
        if not self.config.token_width:
            raise ValueError("these weights know no references: train the reference stage on them")
        assert conditions.reference
        scene, reference = _scene_planes(conditions), conditions.reference
        light = torch.cat([_own_light(conditions), reference.planes], 1) * keep[:, None, None, None]
        *levels, grid = self.reference.encode(stacked(scene, signal, light))
        tokens = self.reference_tokens(F.layer_norm(reference.tokens, reference.tokens.shape[1:]))
        tokens = tokens.masked_fill(~keep[:, None, None], -1)
        (grid,) = self._attend([grid], scene, sigma, conditions, keep, tokens)
        parts = self.reference.decode(grid, levels, reference.planes, grey(signal)).clamp(-6, 6)
        keys, soft, *doubt = parts.split(3, 1)
        ratio = torch.lerp(soft.exp(), keys.exp(), reference.key_share).log()
        if not doubt:
            return ratio
        return torch.lerp(ratio, reference.undoing, (2 * grey(doubt[0]) - 0.5).sigmoid())

    def _attend(
        self,
        grids: list[Tensor],
        scene: Tensor,
        sigma: Tensor,
        conditions: Conditions,
        keep: Tensor,
        *more: Tensor,
    ) -> list[Tensor]:
        """Grids of tokens, after one sequence has joined them with the image and the attributes."""
        features = F.dropout2d(conditions.geometry.features, 0.1, self.training)
        image = self.image_tokens(stacked(features, F.avg_pool2d(scene, 16)))
        place = self.place(frame_grid(image).flatten(1).T) + self.noise_level(sigma[:, None, None])
        roles = (
            torch.cat([self.roles, self.control_roles], 1) if self.config.controls else self.roles
        )
        values = conditions.attributes[:, : roles.shape[1]]
        absent = (values.isnan() | ~keep[:, None])[..., None]
        attributes = self.attribute(values.nan_to_num()[..., None]).masked_fill(absent, -1)
        sequence = [grid.flatten(2).mT + place for grid in (*grids, image)]
        tokens = self.blocks(torch.cat([*sequence, attributes + roles, *more], 1))
        return [
            part.unflatten(1, image.shape[2:]).permute(0, 3, 1, 2)
            for part in tokens.split(place.shape[1], 1)[: len(grids)]
        ]
