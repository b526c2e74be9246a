"""Run by test_scaling.py under `accelerate launch`: each process knows half of the answer."""

import sys
from pathlib import Path

import torch

from unilight.training import Schedule, make_accelerator, train


class Half:
    def __init__(self, rank):
        self.part = ("first", "second")[rank]

    def losses(self, model, batch):
        values = torch.randn(batch, 16)
        return {"error": (model[self.part](values) - 2 * values).square().mean()}

    def validate(self, model):
        return {"norm": model["first"].weight.norm().item()}, torch.zeros(3, 8, 8)


if __name__ == "__main__":
    folder, accelerator = Path(sys.argv[1]), make_accelerator()
    torch.manual_seed(0)
    model = torch.nn.ModuleDict({name: torch.nn.Linear(16, 16) for name in ("first", "second")})
    model.config, rank = {}, accelerator.process_index
    train(accelerator, model, Half(rank), Schedule(120, 64, 0.1, 40), folder, folder / "curves")
    torch.save(model.state_dict(), folder / f"{rank}.pt")
    accelerator.end_training()
