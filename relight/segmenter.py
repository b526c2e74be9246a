"""From a click on a lamp to its mask, with SAM 2.1."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from transformers import Sam2Config, Sam2Model

from relight.edit import Edit
from relight.scene import Scene
from unilight import tone
from unilight.backbone import normalized
from unilight.devices import fast_precision
from unilight.hub import pretrained

SAM = "facebook/sam2.1-hiera-tiny"
LARGEST_LAMP = 0.15  # as a share of the frame; a larger outline is the wall or the furniture


def _picture_half(name: str, **options: bool) -> Sam2Model:
    """The published configuration is the video model's."""
    config = Sam2Config.from_dict(Sam2Config.get_config_dict(name, **options)[0])
    return Sam2Model.from_pretrained(name, config=config, **options)


class Segmenter:
    """Loaded from the Hugging Face Hub by name. It holds nothing of any photo."""

    def __init__(self, device: torch.device | str = "cpu") -> None:
        self._model = pretrained(_picture_half, SAM).to(device).eval()

    @torch.no_grad()
    def open(self, scene: Scene) -> Callable[[float, float], np.ndarray]:
        """The slow step. It gives a quick function from (u, v) to a boolean mask."""
        model, side = self._model, self._model.config.prompt_encoder_config.image_size
        linear = torch.from_numpy(scene.render(Edit(), max_side=side).linear).permute(2, 0, 1)
        display = F.interpolate(tone.encode(linear)[None], (side, side), mode="bilinear")
        with fast_precision(model.device):
            features = model.get_image_embeddings(normalized(display).to(model.device))
        features, size = [level.float() for level in features], linear.shape[1:]

        @torch.no_grad()
        def mask_at(u: float, v: float) -> np.ndarray:
            point = side * features[0].new_tensor([[[[u, v]]]]).clamp(0, 1)
            found = model(image_embeddings=features, input_points=point)
            logits = found.pred_masks[0, 0]
            areas = (logits > 0).float().mean((1, 2))
            merit = found.iou_scores[0, 0] - 10 * (areas - LARGEST_LAMP).relu() - (areas == 0).int()
            best = F.interpolate(logits[merit.argmax()][None, None], size, mode="bilinear")
            return (best[0, 0] > 0).cpu().numpy()

        return mask_at
