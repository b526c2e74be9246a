"""Train UniLight's encoder: a contrastive loss over all pairs of modalities, and the SH loss."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from accelerate import Accelerator
from torch import Tensor

from bench.attention import short_attention
from bench.embedding import scores
from bench.embedding.items import BRIEFS
from bench.embedding.stored import Items, tokens_of
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.start import started
from unilight import harmonics, tone
from unilight.backbone import Backbone
from unilight.encoder import LightEncoder
from unilight.features import TextBackbone
from unilight.modalities import MODALITIES
from unilight.sphere import directions
from unilight.training import Schedule, make_accelerator, train

BRIEF_RATE = 0.45
SHARPEST = 100.0
RUN = 3  # views of one place in a batch, which only their light tells apart


def contrast(model: Any, a: Tensor, b: Tensor) -> Tensor:
    logits = model.log_sharpness.exp().clamp(max=SHARPEST) * scores.cosines(a, b)
    own = torch.arange(len(a), device=a.device)
    return (F.cross_entropy(logits, own) + F.cross_entropy(logits.T, own)) / 2


@dataclass(frozen=True)
class EmbeddingTask:
    training: Items
    validation: Items
    shares: dict[str, float]  # of each batch, by the kind of item
    sh_weight: float
    words: TextBackbone

    def losses(self, model: Any, batch: int) -> dict[str, Tensor]:
        rows = self.training.draw(batch, self.shares, RUN)
        wording = int(torch.randint(BRIEFS, ())) + 1 if torch.rand(()) < BRIEF_RATE else 0
        tokens = [tokens_of(model, self.training, rows, name, wording) for name in MODALITIES]
        pairs = [contrast(model, a, b) for a, b in combinations(tokens, 2)]
        true = self.training.harmonics(rows, model.config.sh_degree).to(model.device)
        read = model.harmonics(torch.cat(tokens)).unflatten(0, (len(tokens), batch))
        miss = harmonics.main_direction(read) - harmonics.main_direction(true)
        return {
            "contrast": torch.stack(pairs).mean(),
            "sh": self.sh_weight * ((read - true) / harmonics.EVEN).square().mean(),
            # In the SH loss a soft light's direction is too small to count.
            "direction": 0.25 * self.sh_weight * (miss.square().sum(-1) + 0.01).sqrt().mean(),
        }

    def validate(self, model: Any) -> tuple[dict[str, float], Tensor]:
        items, report, sheet = self.validation, dict[str, float](), []
        for kinds in (("real",), ("scene",), ("real", "rendered")):
            if not (rows := items.of(*kinds)):
                continue
            tokens = {name: tokens_of(model, items, rows, name).cpu() for name in MODALITIES}
            true = items.harmonics(rows)
            read = {name: model.harmonics(tokens[name].to(model.device)).cpu() for name in tokens}
            report |= {
                f"{kinds[-1]}_{name}_degrees": scores.median_degrees(
                    *map(harmonics.main_direction, (read[name], true))
                )
                for name in ("image", "envmap")
            }
            sheet = [
                harmonics.radiance(
                    F.pad(sh[::9][:12], (0, 0, 0, harmonics.COUNT - sh.shape[1])), directions(32)
                )
                for sh in (true, *read.values())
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


def train_encoder(
    accelerator: Accelerator, params: dict[str, Any], items: Path, folder: Path, curves: Path
) -> None:
    sources = [Path(__file__), Path("unilight/encoder.py"), items / "train/fingerprint.txt"]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint(params, *sources))
    words = TextBackbone(params["model"]["text_backbone"]).to(accelerator.device)
    widths = {
        "backbone_width": Backbone(params["model"]["backbone"]).width,
        "text_width": words.width,
    }
    schedule = Schedule(**params["schedule"])
    torch.manual_seed(schedule.seed)
    model = started(LightEncoder(**widths, **params["model"]), "encoder", params.get("revision"))
    task = EmbeddingTask(
        Items(items / "train"),
        Items(items / "validation"),
        params["shares"],
        params["sh_weight"],
        words,
    )
    with short_attention(accelerator):
        train(accelerator, model, task, schedule, folder, curves)


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    folders = stage.data / "items", stage.data / "encoder", stage.results / "encoder"
    train_encoder(make_accelerator(), stage.params["unilight"], *folders)


if __name__ == "__main__":
    main()
