import json

import pytest
import torch
from safetensors.torch import load_file, save_file

from bench.metrics import fitted_psnr
from bench.stage import resume_or_clear
from bench.train.replay import Replay
from bench.train.start import started
from relight.decoder import GeometryDecoder
from relight.transformer import LightTransformer
from unilight.muon import Muon
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model, save_model


@pytest.fixture(autouse=True)
def denormals_back():
    """Training turns them off for the whole process."""
    yield
    torch.set_flush_denormal(False)


class Doubling:
    def __init__(self, stop_after=None):
        self.calls, self.stop_after = 0, stop_after

    def losses(self, model, batch):
        if self.calls == self.stop_after:
            raise KeyboardInterrupt
        self.calls += 1
        values = torch.randn(batch, 16)
        return {"error": (model(values) - 2 * values).square().mean()}

    def validate(self, model):
        return {"error": (model.weight - 2 * torch.eye(16)).norm().item()}, torch.zeros(3, 8, 8)


def run(folder, task):
    torch.manual_seed(0)
    model = torch.nn.Linear(16, 16)
    model.config = {}
    folder.mkdir(exist_ok=True)
    train(make_accelerator(), model, task, Schedule(60, 64, 0.2, 20), folder, folder / "curves")
    return load_file(folder / "model.safetensors")


def test_a_killed_run_resumes_to_the_same_weights(tmp_path):
    whole = run(tmp_path / "whole", Doubling())
    assert (whole["weight"] - 2 * torch.eye(16)).abs().max() < 0.2
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "killed", Doubling(stop_after=30))
    rest = Doubling()
    torch.testing.assert_close(run(tmp_path / "killed", rest), whole, rtol=0, atol=0)
    assert rest.calls == 40


def test_muon_steps_as_torchs_does():
    torch.manual_seed(0)
    ours, theirs = (torch.zeros(48, 16, requires_grad=True) for _ in range(2))
    optimizers = [
        Muon([ours], weight_decay=0.05),
        torch.optim.Muon([theirs], weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
    ]
    for ours.grad in torch.randn(3, 48, 16):
        theirs.grad = ours.grad.clone()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 0.1
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * theirs.norm()


def test_unfinished_work_is_kept_only_for_the_same_settings(tmp_path):
    resume_or_clear(tmp_path / "run", "a")
    (shard := tmp_path / "run/shard").touch()
    resume_or_clear(tmp_path / "run", "a")
    assert shard.exists()
    resume_or_clear(tmp_path / "run", "b")
    assert not shard.exists()


def test_weights_round_trip_and_wrong_files_are_named(tmp_path):
    path, model = tmp_path / "model.safetensors", LightTransformer(8, 32, 1, 2)
    save_model(model, path)
    loaded = load_model(LightTransformer, path)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), rtol=1e-3, atol=1e-6)
    with pytest.raises(ValueError, match="does not hold a GeometryDecoder"):
        load_model(GeometryDecoder, path)
    save_file({}, path, {"header": json.dumps({"model": "LightTransformer", "version": 99})})
    with pytest.raises(ValueError, match="version 99"):
        load_model(LightTransformer, path)


def test_fitted_psnr_ignores_exposure_only():
    target = torch.rand(1, 3, 16, 16, generator=torch.Generator().manual_seed(0))
    exposed, mirrored = fitted_psnr(
        torch.cat([37 * target, target.flip(3)]), target.repeat(2, 1, 1, 1)
    )
    assert exposed > 60 and mirrored < 20


@pytest.mark.parametrize("reuse", [1, 4])
def test_replay_prepares_one_batch_in_every_few(reuse):
    torch.manual_seed(0)
    replay, batches = Replay(reuse), iter(range(1000))
    drawn = [replay.draw(lambda: next(batches)) for _ in range(200)]
    assert set(drawn) == set(range(200 // reuse))


def test_a_decoder_without_a_trunk_loads_and_grows_one_unchanged(tmp_path):
    torch.manual_seed(0)
    path, config = tmp_path / "model.safetensors", {"backbone_width": 8, "patch_pixels": 12}
    config |= {"backbone": None, "width": 32}
    header = {"model": "GeometryDecoder", "version": 1, "config": config}
    save_file(GeometryDecoder(**config).state_dict(), path, {"header": json.dumps(header)})
    grown = started(GeometryDecoder(**config, trunk_width=32), "geometry", path).eval()
    inputs = torch.rand(1, 3, 48, 64), torch.randn(1, 32, 4, 5)
    torch.testing.assert_close(grown(*inputs), load_model(GeometryDecoder, path)(*inputs))
