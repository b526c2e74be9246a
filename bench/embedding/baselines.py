"""What retrieval scores without UniLight."""

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers import CLIPModel, CLIPProcessor

from bench.embedding.scores import Scores, rank_scores
from unilight import tone
from unilight.backbone import Backbone
from unilight.drawing import pil_of
from unilight.modalities import Modality, display_of

CLIP = "openai/clip-vit-base-patch32"
Pictures = dict[Modality, Tensor]


def chance(count: int) -> Scores:
    return rank_scores(torch.arange(1, count + 1).double())


def _centred(vectors: Tensor) -> Tensor:
    """Without what a whole modality shares, which would decide every cosine."""
    return vectors - vectors.mean(0)


def colour_statistics(pictures: Pictures) -> Pictures:
    """The mean and spread of log colour in three bands from top to bottom."""

    def statistics(linear: Tensor) -> Tensor:
        log = (tone.auto_exposed(linear) + 0.01).log()
        bands = torch.cat([log.mean(1, True), log - log.mean(1, True)], 1).tensor_split(3, 2)
        values = torch.cat([each for band in bands for each in torch.std_mean(band, (2, 3))], 1)
        return _centred(values) / (values.std(0) + 1e-6)

    return {name: statistics(linear) for name, linear in pictures.items()}


def frozen_backbone(pictures: Pictures, name: str | None, patch_pixels: dict[str, int]) -> Pictures:
    """The mean of DINOv2's last tokens, at the sizes that UniLight reads."""
    backbone = Backbone(name)

    def pooled(modality: Modality, linear: Tensor) -> Tensor:
        features = backbone(display_of(modality, linear), patch_pixels[modality])
        return features[:, -backbone.width :].mean((2, 3))

    return {
        modality: _centred(torch.cat([pooled(modality, some) for some in linear.split(24)]))
        for modality, linear in pictures.items()
    }


def clip(pictures: Pictures, texts: list[str]) -> Pictures | None:
    """None where the model does not load."""
    try:
        model, processor = CLIPModel.from_pretrained(CLIP), CLIPProcessor.from_pretrained(CLIP)
    except OSError:
        return None

    def seen(modality: Modality, linear: Tensor) -> Tensor:
        display = F.interpolate(display_of(modality, linear), (224, 224), mode="bilinear")
        inputs = processor(images=[pil_of(each[None]) for each in display], return_tensors="pt")
        return model.get_image_features(**inputs).pooler_output

    words = processor(text=texts, return_tensors="pt", padding=True, truncation=True)
    vectors: Pictures = {"text": model.get_text_features(**words).pooler_output}
    return vectors | {
        modality: torch.cat([seen(modality, some) for some in linear.split(24)])
        for modality, linear in pictures.items()
    }
