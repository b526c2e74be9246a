"""Train the map generator by flow matching, on every modality's embedding of each item."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from bench.attention import short_attention
from bench.embedding.items import BRIEFS
from bench.embedding.scores import median_degrees
from bench.embedding.stored import Items, tokens_of
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.replay import Replay
from bench.train.start import started
from unilight import harmonics, map_code, tone
from unilight.encoder import LightEncoder
from unilight.generation import MapPipeline, hint_of
from unilight.generator import MapGenerator
from unilight.modalities import MODALITIES
from unilight.sphere import shrunk
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model

SPOT_WEIGHT = 2.0


@dataclass(frozen=True)
class MapTask:
    encoder: LightEncoder
    training: Items
    validation: Items
    shares: dict[str, float]
    replay: Replay[tuple[Tensor, ...]]

    @torch.no_grad()
    def _prepared(self, batch: int, height: int) -> tuple[Tensor, ...]:
        rows, wording = self.training.draw(batch, self.shares), int(torch.randint(BRIEFS + 1, ()))
        parts = torch.tensor(rows).tensor_split(len(MODALITIES))
        tokens = torch.cat(
            [
                tokens_of(self.encoder, self.training, part.tolist(), name, wording)
                for part, name in zip(parts, MODALITIES, strict=True)
            ]
        )
        code = map_code.encoded(shrunk(self.training.stacked("envmap", rows), height))
        hint = hint_of(self.encoder.harmonics(tokens).cpu(), height)
        return code.to(tokens.device), tokens, hint.to(tokens.device)

    def losses(self, model: Any, batch: int) -> dict[str, Tensor]:
        clean, tokens, hint = self.replay.draw(lambda: self._prepared(batch, model.config.height))
        # Where sources go is settled while the noise is still strong.
        sigma = (0.5 + 1.2 * torch.randn(batch, device=clean.device)).sigmoid()
        level = sigma[:, None, None, None]
        noisy = torch.lerp(clean, torch.randn_like(clean), level)
        error = (model(noisy, sigma, tokens, hint) - clean).square() / (level + 0.1)
        return {"soft": error[:, :3].mean(), "sources": SPOT_WEIGHT * error[:, 3:].mean()}

    def validate(self, model: Any) -> tuple[dict[str, float], Tensor]:
        rows, height = self.validation.of("real", "rendered")[::9], model.config.height
        true = shrunk(self.validation.stacked("envmap", rows), height)
        report, sheet = {}, [4 * true]
        for name in ("envmap", "image"):
            tokens = tokens_of(self.encoder, self.validation, rows, name)
            sh = self.encoder.harmonics(tokens).cpu()
            sheet.append(MapPipeline.around(model)(tokens, sh, height, match=False))
            report[f"{name}_degrees"] = median_degrees(
                *(harmonics.main_direction(harmonics.projected(each)) for each in (sheet[-1], true))
            )
        return report, tone.reinhard(torch.cat([torch.cat([*row[::3]], 2) for row in sheet], 1))


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    params, folder = stage.params["generator"], stage.data / "generator"
    encoder_file, accelerator = stage.data / "encoder/model.safetensors", make_accelerator()
    code = [Path(f"unilight/{name}.py") for name in ("generator", "map_code", "moments")]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint(params, Path(__file__), *code, encoder_file))
    encoder = load_model(LightEncoder, encoder_file).to(accelerator.device)
    torch.manual_seed(0)
    model = MapGenerator(token_width=encoder.config.token_width, **params["model"])
    model = started(model, "generator", params.get("revision"))
    sets = (Items(stage.data / "items" / name) for name in ("train", "validation"))
    task = MapTask(encoder, next(sets), next(sets), params["shares"], Replay(params["reuse"]))
    schedule, curves = Schedule(**params["schedule"]), stage.results / folder.name
    with short_attention(accelerator):
        train(accelerator, model, task, schedule, folder, curves)


if __name__ == "__main__":
    main()
