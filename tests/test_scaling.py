"""Past one process, and at the papers' sizes."""

import os
import socket
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import skimage.data
import torch
import yaml
from distributed import Client, LocalCluster

from bench.render.farm import render_set
from bench.train.cases import Cases, flow_losses
from bench.views import View, view_files
from relight import Edit, Light, Relighter
from relight.conditions import Conditions, Lighting, conditions_for
from relight.decoder import GeometryDecoder
from relight.geometry import Geometry
from relight.hints import CUE_CHANNELS, Layer
from relight.transformer import LightTransformer
from unilight.weights import save_model

ROOT = Path(__file__).parents[1]
PAPER = yaml.safe_load((ROOT / "params.yaml").read_text())["profiles"]["paper"]


def test_two_processes_train_one_model(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes=2",
    ]
    script = [f"--main_process_port={port}", ROOT / "tests/two_processes.py", tmp_path]
    on_cpus = os.environ | {"ACCELERATE_USE_CPU": "true", "PYTHONPATH": str(ROOT)}
    subprocess.run([*launch, *script], env=on_cpus, cwd=ROOT, check=True, timeout=300)
    first, second = (torch.load(tmp_path / f"{rank}.pt") for rank in range(2))
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    for part in ("first", "second"):
        assert (first[f"{part}.weight"] - 2 * torch.eye(16)).abs().max() < 0.2
    assert [each.name for each in tmp_path.glob("checkpoint_*")] == ["checkpoint_0000120"]


def test_a_cluster_renders_what_one_machine_does(tmp_path, monkeypatch):
    (tmp_path / "params.yaml").write_text((ROOT / "params.yaml").read_text())
    from_root = os.environ | {"PYTHONPATH": str(ROOT)}
    assets = [sys.executable, "-m", "bench.assets", "smoke"]
    subprocess.run(assets, cwd=tmp_path, env=from_root, check=True)

    def rendered(name):
        params = {"scenes": 2, "views": 1, "samples": 1}
        render_set(tmp_path / "data/smoke/assets", tmp_path / name, "plain", 32, params)
        return [View.read(file).layers["ambient"] for file in view_files(tmp_path / name)]

    monkeypatch.setenv("RELIGHT_WORKERS", "1")
    alone = rendered("alone")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        monkeypatch.setenv("RELIGHT_CLUSTER", cluster.scheduler_address)
        spread = rendered("spread")
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) == len(spread) == 2
    for ours, theirs in zip(alone, spread, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0.02, atol=0.002)


def test_the_papers_transformer_has_2b_weights_and_3600_tokens(monkeypatch):
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # it refuses "meta"
    side, seen = PAPER["render"]["long_side"], []
    with torch.device("meta"):
        model = LightTransformer(768, **PAPER["controls"]["model"], controls=True, quotient=True)
        grey, colour = (torch.ones(1, channels, side, side) for channels in (1, 3))
        features, one = torch.ones(1, 768, side // 16, side // 16), torch.ones(1, 1, 1, 1)
        geometry = Geometry(
            colour, grey, colour, colour, grey, grey, features, one, one, grey, grey, one
        )
        cues, attributes = torch.ones(1, CUE_CHANNELS, side, side), torch.ones(1, 31)
        conditions = Conditions(geometry, attributes, Layer(colour, colour), cues, grey)
        model.blocks.register_forward_hook(lambda _, given, __: seen.append(given[0].shape[1]))
        ratio = model(colour, torch.ones(1), conditions, torch.ones(1, dtype=torch.bool))
    assert model.num_parameters() == pytest.approx(2e9, rel=0.05)
    assert ratio.shape == (1, 3, 960, 960)
    assert seen == [2 * 3600 + 31]  # the target's, the image's and the attributes'


def test_the_papers_path_relights_and_learns_at_a_tiny_size(tmp_path):
    torch.manual_seed(0)
    narrow = {"backbone": None, "width": 32, "trunk_width": 32}
    decoder = GeometryDecoder(backbone_width=16, **PAPER["geometry"]["model"] | narrow)
    model = LightTransformer(
        16,
        **PAPER["controls"]["model"]
        | {"width": 32, "layers": 1, "heads": 1, "working_tokens": 400},
    )
    save_model(decoder, tmp_path / "geometry.safetensors")
    save_model(model, tmp_path / "transformer.safetensors")
    scene = Relighter.load(tmp_path).open(skimage.data.astronaut())
    assert scene.geometry.photo.shape[2:] == (320, 320)
    picture = scene.render(Edit(ambient=0, lights=[Light(position=(0, 0, 2))])).linear
    assert np.isfinite(picture).all() and picture.any()

    ones = torch.ones(1, 1, 3)
    conditions = conditions_for(scene.geometry, Lighting(ones[0], ones, ones, 0.1 * ones[..., 0]))
    sum(flow_losses(model, Cases(conditions, scene.geometry.photo)).values()).backward()
    assert model.head.weight.grad.abs().sum() > 0


def test_the_papers_text_backbone_gives_every_token_at_a_tiny_size(model, tmp_path):
    """Qwen3 is a decoder, and pads on the left."""
    from transformers import Qwen3Config, Qwen3Model

    from unilight.features import TextBackbone

    assert "Qwen3" in PAPER["unilight"]["model"]["text_backbone"]
    tokenizer = model.backbone("text").model.tokenizer
    sizes = {"hidden_size": 16, "intermediate_size": 32, "head_dim": 8, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    Qwen3Model(Qwen3Config(vocab_size=len(tokenizer), **sizes, **heads)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    words = TextBackbone(str(tmp_path))
    words.model.tokenizer.padding_side = "left"
    padded, longer = words(["sun", "a low sun from the left"])
    assert padded.shape == (3, 16) and longer.shape == (8, 16)
    torch.testing.assert_close(padded, words(["sun"])[0], atol=1e-4, rtol=0)
