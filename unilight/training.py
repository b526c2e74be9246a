"""The training loop that every model uses: resumable, on accelerate, logged with DVCLive."""

import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from dvclive import Live
from torch import Tensor, nn
from torchvision.transforms.functional import to_pil_image
from tqdm import trange

from unilight.devices import fast_dtype, pick_device
from unilight.muon import Muon
from unilight.weights import save_model

LOG_EVERY = 50


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    learning_rate: float
    validate_every: int
    seed: int = 0

    def rate_at(self, step: int) -> float:
        """A short warm-up, a plateau, and a straight fall to zero over the last 60%."""
        progress = (step + 0.5) / self.steps
        return self.learning_rate * min(progress / 0.02, 1, (1 - progress) / 0.6)


class Task(Protocol):
    """What is particular to one model. Draws come from torch's global generator."""

    def losses(self, model: nn.Module, batch: int) -> dict[str, Tensor]:
        """Weighted terms of one fresh batch. Their sum is minimised."""

    def validate(self, model: nn.Module) -> tuple[dict[str, float], Tensor]:
        """Scores, and a 3 x H x W sheet of sample pictures in display values."""


def make_accelerator() -> Accelerator:
    # Saturated units make denormal gradients, which halve a CPU's speed. Threads inherit this
    # setting, so it comes before any work.
    torch.set_flush_denormal(True)
    halved = fast_dtype(pick_device("auto")) == torch.bfloat16
    return Accelerator(mixed_precision="bf16" if halved else "no")


def _optimizers(model: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the matrices, since it needs far fewer steps, and AdamW for the rest."""
    matrices = [p for p in model.parameters() if p.ndim == 2 and min(p.shape) >= 16]
    others = [p for p in model.parameters() if p.ndim != 2 or min(p.shape) < 16]
    return [
        Muon(matrices, weight_decay=0.05),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def _share_gradients(accelerator: Accelerator, model: nn.Module) -> None:
    """DistributedDataParallel wants one call a step, but tasks make several, to varying parts."""
    for weights in model.parameters():
        if weights.requires_grad:
            own = torch.zeros_like(weights) if weights.grad is None else weights.grad
            weights.grad = accelerator.reduce(own, "mean")


def train(
    accelerator: Accelerator,
    model: nn.Module,
    task: Task,
    schedule: Schedule,
    folder: Path,
    curves: Path,
) -> None:
    """Train to `folder/model.safetensors`, going on from the folder's last checkpoint if any."""
    accelerator.free_memory()  # or checkpoints would hold every model that it has met
    model = accelerator.prepare_model(model, evaluation_mode=True)  # see _share_gradients
    optimizers = accelerator.prepare(*_optimizers(model))
    checkpoints = sorted(folder.glob("checkpoint_*"))
    start = int(checkpoints[-1].name.rpartition("_")[2]) if checkpoints else 0
    if checkpoints:
        accelerator.load_state(str(checkpoints[-1]))
    main = accelerator.is_main_process
    live = Live(str(curves), resume=bool(start), save_dvc_exp=False, dvcyaml=None) if main else None
    recent: dict[str, list[Tensor]] = defaultdict(list)
    for step in trange(
        start + 1, schedule.steps + 1, desc=folder.name, disable=not main, mininterval=2
    ):
        # A resumed run draws the same batches.
        turn = (schedule.seed * schedule.steps + step) * accelerator.num_processes
        set_seed(turn + accelerator.process_index)
        losses = task.losses(model.train(), schedule.batch)
        accelerator.backward(sum(losses.values()))
        if accelerator.num_processes > 1:
            _share_gradients(accelerator, model)
        accelerator.clip_grad_norm_(model.parameters(), 1.0)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = schedule.rate_at(step - 1)
            optimizer.step()
            optimizer.zero_grad()
        if live is None:
            continue
        live.step = step
        for name, loss in losses.items():
            recent[name].append(loss.detach())
        if step % LOG_EVERY == 0:
            for name in losses:
                live.log_metric(f"train/{name}", torch.stack(recent.pop(name)).mean().item())
        if step % schedule.validate_every == 0 or step == schedule.steps:
            _validate_and_save(accelerator, model, task, live, folder)
    if live:
        live.end()


def _validate_and_save(
    accelerator: Accelerator, model: nn.Module, task: Task, live: Live, folder: Path
) -> None:
    bare = accelerator.unwrap_model(model).eval()
    with torch.no_grad():
        set_seed(0)
        scores, sheet = task.validate(bare)
    for name, score in scores.items():
        live.log_metric(f"validation/{name}", score)
    live.make_summary()
    to_pil_image(sheet.float().clamp(0, 1).cpu()).save(
        folder / f"samples_{live.step:07}.jpg", quality=90
    )
    save_model(bare, folder / "model.safetensors")
    older = list(folder.glob("checkpoint_*"))
    accelerator.save_state(str(folder / "unfinished"))
    (folder / "unfinished").rename(folder / f"checkpoint_{live.step:07}")
    for checkpoint in older:
        shutil.rmtree(checkpoint)
