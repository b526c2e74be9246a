"""PSNR, SSIM and LPIPS of display pictures, over the frame and over a mask."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torchmetrics.functional.image import structural_similarity_index_measure

from bench.metrics import masked_mean

KEPT = 9  # pictures whose features are remembered
Scores = dict[str, float]


class Judge:
    """LPIPS needs VGG-16, which timm has under `vgg`. Without a name it is left out."""

    def __init__(self, vgg: str | None, kept: int = KEPT) -> None:
        self._lpips, self._kept = None, kept
        if vgg:
            import lpips
            import timm

            self._lpips = lpips.LPIPS(
                pretrained=False, net="vgg", pnet_rand=True, spatial=True, verbose=False
            )
            # The package's own layer weights are in a format that torch no longer opens by default.
            file = Path(lpips.__file__).with_name("weights") / "v0.1/vgg.pth"
            self._lpips.load_state_dict(torch.load(file, "cpu", weights_only=False), strict=False)
            trained = timm.create_model(vgg, pretrained=True).get_submodule("features").parameters()
            for own, given in zip(self._lpips.net.parameters(), trained, strict=True):
                own.data.copy_(given.data)
            # A picture is compared with several others, and its features are most of the cost.
            network, self._seen = self._lpips.net.forward, dict[bytes, object]()
            self._lpips.net.forward = lambda x: self._remembered(network, x)

    def _remembered(self, network: Callable[[Tensor], object], x: Tensor) -> object:
        if (key := x.numpy().tobytes()) not in self._seen:
            self._seen = dict(list(self._seen.items())[-self._kept :]) | {key: network(x)}
        return self._seen[key]

    @torch.no_grad()
    def __call__(self, picture: Tensor, truth: Tensor, mask: Tensor | None = None) -> Scores:
        """Of 1 x 3 x H x W values from 0 to 1."""
        similar = structural_similarity_index_measure(
            picture, truth, data_range=1.0, return_full_image=True
        )
        maps = {"psnr": (picture - truth).square(), "ssim": similar[1]}
        if self._lpips:
            maps["lpips"] = self._lpips(picture, truth, normalize=True)
        scores, regions = {}, {"": torch.ones(1)} | ({} if mask is None else {"_masked": mask})
        for region, weights in regions.items():
            for name, values in maps.items():
                mean = masked_mean(values, weights)
                scores[name + region] = float(
                    -10 * (mean + 1e-10).log10() if name == "psnr" else mean
                )
        return scores
