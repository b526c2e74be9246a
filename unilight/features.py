"""What pretrained backbones make of pictures and words, token by token."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from torch import Tensor, nn

from unilight.backbone import Backbone
from unilight.hub import pretrained
from unilight.modalities import Modality, display_of


def kept_taps(features: Tensor, width: int) -> Tensor:
    """A middle layer, which still sees shading, and the last."""
    return features.unflatten(1, (-1, width))[:, 1::2].flatten(1, 2)


class TextBackbone(nn.Module):
    """A pooled sentence barely tells left from right, so this returns every token."""

    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer  # seconds that photos need not wait

        super().__init__()
        self.model: Any = pretrained(partial(SentenceTransformer, device="cpu"), name)
        self.width = self.model.get_embedding_dimension()
        self.requires_grad_(False).eval()

    def forward(self, texts: Sequence[str]) -> list[Tensor]:
        """Tokens x width for each text."""
        inputs = self.model.preprocess(list(texts))
        if inputs["input_ids"].shape[1] >= self.model.max_seq_length:
            raise ValueError(
                f"the text is too long: the limit is {self.model.max_seq_length - 3} word pieces"
            )
        moved = {
            name: value.to(self.model.device) if isinstance(value, Tensor) else value
            for name, value in inputs.items()
        }
        tokens = self.model(moved)["token_embeddings"]
        return [row[kept] for row, kept in zip(tokens, moved["attention_mask"].bool(), strict=True)]


def features_of(backbone: nn.Module, config: Any, modality: Modality, given: Any) -> Any:
    """B x C x rows x columns for linear pictures, and a list for texts."""
    if modality == "text":
        return backbone(given)
    assert isinstance(backbone, Backbone)
    patch_pixels = config["pictures"][modality]["patch_pixels"]
    return kept_taps(backbone(display_of(modality, given), patch_pixels), backbone.width)
