"""The benchmark's statistics, ablations and report."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import skimage.data
import torch
import yaml

from bench.ablations.hints import without_hints
from bench.embedding.degrees import basis_to
from bench.metrics import interval
from bench.report.pages import as_html, as_markdown
from bench.stage import Stage
from relight.conditions import Lighting, conditions_for
from unilight import harmonics
from unilight.sphere import directions, solid_angles

ROOT = Path(__file__).parents[1]
CPU = Stage("cpu", yaml.safe_load((ROOT / "params.yaml").read_text())["profiles"]["cpu"])


def test_an_interval_counts_scenes_and_not_cases():
    values = np.random.default_rng(0).standard_normal(400)
    low, high = interval(values)
    assert high - low == pytest.approx(2 * 1.96 / 20, rel=0.1)
    assert interval(values.repeat(9), np.arange(400).repeat(9)) == [low, high]
    assert interval(values, np.arange(400) % 4) is None


def test_higher_harmonics_extend_ours_and_are_orthonormal():
    basis = basis_to(5, 64)
    torch.testing.assert_close(basis[:16], harmonics.basis(directions(64)), atol=1e-5, rtol=0)
    products = (basis * solid_angles(64)).flatten(1) @ basis.flatten(1).T
    torch.testing.assert_close(products, torch.eye(36), atol=0.005, rtol=0)


def test_without_hints_only_the_tokens_place_a_light(relighter):
    geometry, ones = relighter.open(skimage.data.coffee()).geometry, torch.ones(1, 1, 3)
    left, right = (
        without_hints(
            conditions_for(
                geometry, Lighting(0 * ones[0], torch.tensor([[[x, 0, 1.0]]]), ones, ones[..., 0])
            )
        )
        for x in (-1, 1)
    )
    assert (left.hinted.gain / right.hinted.gain).std((2, 3)).max() < 1e-5
    assert not left.cues.any() and not left.hinted.glow.any() and not left.geometry.normals.any()
    assert left.attributes[0, 3] == -right.attributes[0, 3] != 0


def test_the_report_shows_absent_sets_and_keeps_names_as_text(tmp_path, monkeypatch):
    results = shutil.copytree(ROOT / CPU.results, tmp_path / CPU.results)
    row = {"relative_error": 0.125, "flat_relative_error": 0.5}
    (results / "depth.json").write_text(json.dumps({"<b>a|![](x)": row}))
    (results / "captures.json").write_text(json.dumps({"status": "not run"}))
    monkeypatch.chdir(tmp_path)
    page = as_html(as_markdown(CPU), results)
    assert "<td>&lt;b&gt;a|![](x)</td>\n<td>50.0%</td>\n<td>12.5%</td>" in page
    assert "each light is a target.</p>\n<p>Not run.</p>" in page


def test_the_demo_shows_the_report(page):
    page.click("role=tab[name='Benchmark']")
    page.wait_for_selector("#report h3:has-text('Failures')")
    scores = json.loads((ROOT / CPU.results / "rendered.json").read_text())["all"]
    assert f"{scores['db_over_input']:+.2f}" in page.inner_text("#report table")
    page.wait_for_function(
        "() => [...document.querySelectorAll('#report img')].filter(x => x.naturalWidth).length > 9"
    )
