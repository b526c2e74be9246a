"""Train UniLight's encoder: a contrastive loss over all pairs of modalities, and the SH loss."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.embedding import scores
from bench.embedding.items import BRIEFS
from bench.embedding.stored import Items
from bench.stage import Stage, fingerprint, resume_or_clear
from unilight import harmonics, tone
from unilight.backbone import Backbone
from unilight.encoder import LightEncoder
from unilight.features import TextBackbone, features_of
from unilight.modalities import MODALITIES, Modality, without_range
from unilight.sphere import directions
from unilight.training import Schedule, make_accelerator, train

LDR_RATE = 0.15
BRIEF_RATE = 0.45
SHARPEST = 100.0


def _jittered(images: Tensor) -> Tensor:
    """Other exposures, contrasts and grain, so that a stored picture is not learnt by heart."""
    power, gain = torch.rand(2, len(images), 1, 1, 1, device=images.device)
    graded = 0.25 * (4 * images) ** (0.85 + 0.35 * power) * 2 ** (1.2 * gain - 0.7)
    return (graded * (0.05 * torch.randn_like(images[:, :1])).exp()).clamp(max=tone.WHITE)


@dataclass(frozen=True)
class EmbeddingTask:
    training: Items
    validation: Items
    shares: dict[str, float]  # of each batch, by the kind of item
    sh_weight: float
    words: TextBackbone

    def _tokens(
        self, model: Any, items: Items, rows: list[int], modality: Modality, wording: int = 0
    ) -> Tensor:
        given: Any = items.texts(rows, wording) if modality == "text" else None
        is_hdr = None
        if modality != "text":
            given = items.stacked(modality, rows).to(model.device)
        if model.training and modality == "envmap":
            is_hdr = (torch.rand(len(rows), device=model.device) > LDR_RATE).float()
            given = torch.lerp(without_range(given), given, is_hdr[:, None, None, None])
        elif model.training and modality != "text":
            given = _jittered(given)
        if model.config.tuned:
            features = features_of(model.backbones[modality], model.config, modality, given)
        elif modality == "text":
            features = [each.to(model.device) for each in items.texts(rows, wording, True)]
        else:
            features = items.stacked(f"{modality}_features", rows).to(model.device)
        return model(modality, given, features, is_hdr).float()

    def _draw(self, batch: int) -> list[int]:
        kinds = self.training.kinds
        weight = {kind: share / max(1, kinds.count(kind)) for kind, share in self.shares.items()}
        return torch.tensor([weight[kind] for kind in kinds]).multinomial(batch).tolist()

    def losses(self, model: Any, batch: int) -> dict[str, Tensor]:
        rows = self._draw(batch)
        wording = int(torch.randint(BRIEFS, ())) + 1 if torch.rand(()) < BRIEF_RATE else 0
        tokens = [self._tokens(model, self.training, rows, name, wording) for name in MODALITIES]
        sharpness = model.log_sharpness.exp().clamp(max=SHARPEST)
        own, contrast = torch.arange(batch, device=model.device), []
        for a, b in combinations(tokens, 2):
            logits = sharpness * scores.cosines(a, b)
            contrast.append(F.cross_entropy(logits, own) + F.cross_entropy(logits.T, own))
        true = self.training.harmonics(rows).to(model.device)
        read = model.harmonics(torch.cat(tokens)).unflatten(0, (len(tokens), batch))
        miss = harmonics.main_direction(read) - harmonics.main_direction(true)
        return {
            "contrast": torch.stack(contrast).mean() / 2,
            "sh": self.sh_weight * ((read - true) / harmonics.EVEN).square().mean(),
            # In the SH loss a soft light's direction is too small to count.
            "direction": 0.25 * self.sh_weight * (miss.square().sum(-1) + 0.01).sqrt().mean(),
        }

    def validate(self, model: Any) -> tuple[dict[str, float], Tensor]:
        items, report, sheet = self.validation, dict[str, float](), []
        for kinds in (("real",), ("scene",), ("real", "rendered")):
            if not (rows := items.of(*kinds)):
                continue
            tokens = {name: self._tokens(model, items, rows, name).cpu() for name in MODALITIES}
            true = items.harmonics(rows)
            read = {name: model.harmonics(tokens[name].to(model.device)).cpu() for name in tokens}
            report |= {
                f"{kinds[-1]}_{name}_degrees": scores.median_degrees(
                    *map(harmonics.main_direction, (read[name], true))
                )
                for name in ("image", "envmap")
            }
            sheet = [
                harmonics.radiance(sh[::9][:12], directions(32)) for sh in (true, *read.values())
            ]
        table = scores.pair_table(tokens)
        report |= {
            f"r1_{name}": table[name]["r1"] for name in ("mean", "with_text", "image_to_envmap")
        }
        prompts, signs = scores.free_prompts("validation")
        words = model.backbones["text"] if model.config.tuned else self.words
        sh = model.harmonics(model("text", prompts, words(prompts)))
        report["side_percent"] = scores.side_percent(harmonics.main_direction(sh), signs)
        return report, tone.reinhard(torch.cat([torch.cat([*row], 2) for row in sheet], 1))


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, folder, items = stage.params["unilight"], stage.data / "encoder", stage.data / "items"
    accelerator = make_accelerator()
    sources = [Path(__file__), Path("unilight/encoder.py"), items / "train/fingerprint.txt"]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint(params, *sources))
    words = TextBackbone(params["model"]["text_backbone"]).to(accelerator.device)
    widths = {
        "backbone_width": Backbone(params["model"]["backbone"]).width,
        "text_width": words.width,
    }
    torch.manual_seed(0)
    model = LightEncoder(**widths, **params["model"])
    task = EmbeddingTask(
        Items(items / "train"),
        Items(items / "validation"),
        params["shares"],
        params["sh_weight"],
        words,
    )
    train(
        accelerator,
        model,
        task,
        Schedule(**params["schedule"]),
        folder,
        stage.results / folder.name,
    )


if __name__ == "__main__":
    main()
