"""The shipped encoder, and what it is trained on."""

from random import Random

import cv2
import numpy as np
import pytest
import torch
from PIL import Image

from bench.embedding import scores
from bench.embedding.captions import caption
from bench.embedding.facts import measured
from bench.embedding.pairs import lamp_map
from bench.embedding.wording import Writer
from unilight import UniLight, sphere
from unilight.encoder import LightEncoder
from unilight.features import features_of
from unilight.gamut import display_codes
from unilight.photo import Photo
from unilight.weights import save_model
from unilight.writing import write_picture


def sky(x, y=0.5, z=0.3, color=(1, 1, 1)):
    sun = lamp_map([float(x), y, z], 0.1)[..., None].numpy()
    return (0.1 + sun * np.array(color)).astype(np.float32)


def facts_of(array):
    return measured(torch.from_numpy(array).permute(2, 0, 1)[None], False, False)


def test_an_embedding_has_the_stated_form(model):
    light = model.embed(text="low sun from the left")
    assert light.tokens.shape == (8, 512) and light.sh.shape == (16, 3)
    assert np.linalg.norm(light.direction) == pytest.approx(1, abs=1e-5)
    assert light.similarity(light) == pytest.approx(1, abs=1e-5)
    assert light.similarity(model.embed(text="  Low sun\r\nfrom\u00a0the left ")) > 0.9999


@pytest.mark.parametrize(("side", "other", "x"), [("left", "right", -1), ("right", "left", 1)])
def test_words_and_maps_agree_on_the_side(model, side, other, x):
    near, far = model.embed(envmap=sky(x)), model.embed(envmap=sky(-x))
    assert near.direction @ [x, 0.5, 0.3] / np.linalg.norm([x, 0.5, 0.3]) > np.cos(np.radians(10))
    for text in (f"key light camera-{side}", f"shadows fall to the {other}"):
        light = model.embed(text=text)
        assert light.direction[0] * x > 0.3
        assert light.similarity(near) > light.similarity(far)


@pytest.mark.parametrize("modality", ["image", "irradiance"])
@pytest.mark.parametrize("x", [-1.0, 1.0])
def test_a_lit_ball_shows_its_side(model, modality, x):
    across, down = np.mgrid[-1.4:1.4:160j, -1.4:1.4:160j][::-1]
    inside = 1 - across**2 - down**2
    lit = 0.8 * x * across - 0.3 * down + 0.5 * np.sqrt(inside.clip(0))
    ball = np.where(inside > 0, 0.02 + 0.8 * lit.clip(0), 0.05)
    assert model.embed(**{modality: ball}).direction[0] * x > 0.3


def test_colour_counts(model):
    warm, cold = (model.embed(envmap=sky(1, color=c)) for c in ((1.5, 0.9, 0.4), (0.6, 0.9, 1.6)))
    text = model.embed(text="very warm light from the right")
    assert text.similarity(warm) > text.similarity(cold)
    assert warm.sh[0, 0] > warm.sh[0, 2] and cold.sh[0, 0] < cold.sh[0, 2]


def test_a_maps_scale_format_and_bad_texels_do_not_matter(model, tmp_path):
    clean, spoilt = model.embed(envmap=sky(1)), sky(1)
    spoilt[5, 5], spoilt[60, 20], spoilt[70, 90] = np.nan, -1e6, -np.inf
    spoilt[spoilt == np.nanmax(spoilt)] = np.inf
    write_picture(tmp_path / "a.exr", Photo(spoilt))
    cv2.imwrite(str(tmp_path / "a.hdr"), sky(1)[..., ::-1])
    for source in (1e5 * sky(1), 1e-6 * sky(1), spoilt, tmp_path / "a.exr", tmp_path / "a.hdr"):
        assert model.embed(envmap=source).similarity(clean) > 0.99
    assert model.embed(envmap=Image.fromarray(display_codes(sky(1)))).direction[0] > 0.4


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({}, "exactly one"),
        ({"text": "sun", "envmap": sky(1)}, "exactly one"),
        ({"text": " \n"}, "no words"),
        ({"text": "sun " * 300}, "limit is 1,000"),
        ({"text": "a." * 400}, "too long"),
        ({"envmap": np.ones((64, 64, 3))}, "64 x 64.*twice as wide"),
        ({"envmap": np.zeros((32, 64, 3))}, "black"),
    ],
)
def test_bad_queries_name_their_fault(model, query, message):
    with pytest.raises(ValueError, match=message):
        model.embed(**query)


@pytest.mark.parametrize(
    "picture", [np.zeros((1, 1, 3), np.uint8), np.zeros((9, 400)), np.ones((3, 3))]
)
def test_featureless_pictures_give_finite_answers(model, picture):
    for modality in ("image", "irradiance"):
        assert np.isfinite(model.embed(**{modality: picture}).tokens).all()


def test_facts_and_words_tell_the_true_side():
    facts = facts_of(sky(-1, 0.4, 0, (1.5, 0.9, 0.45)))
    assert facts.main.azimuth == pytest.approx(-90, abs=1)
    assert facts.main.elevation == pytest.approx(21.8, abs=1)
    assert facts.colour == "warm" or facts.colour == "amber"
    writer = Writer(facts, Random(0))
    assert all("left" in writer.full().split(".")[0] for _ in range(30))
    briefs = {writer.brief() for _ in range(200)}
    assert len(briefs) > 190 and not any("{" in text for text in briefs)
    # The other side is named only beside the true one, as that of a weaker light.
    assert all("left" in text or "clock" in text for text in briefs if "from the right" in text)


def test_a_captioner_is_told_the_measured_light():
    def captioner(text, **_):
        *pictures, request = text[0]["content"]
        assert [each["image"].size for each in pictures] == [(16, 16), (192, 96)]
        return [{"generated_text": request["text"]}]

    envmap = torch.from_numpy(sky(1, 1.0, 0.0)).permute(2, 0, 1)[None]
    said = caption(captioner, sphere.front_view(envmap, 16), envmap, facts_of(sky(1, 1.0, 0.0)))
    assert "90 right, 45 up" in said


def test_retrieval_scores_and_ties():
    similarity = torch.tensor([[0.9, 0.1, 0.2], [0.8, 0.5, 0.1], [0.3, 0.3, 0.3]])
    assert scores.retrieval(similarity) == {
        "r1": 33.3, "r5": 100, "r10": 100, "mrr": 0.611, "median_rank": 2, "mean_rank": 2
    }  # fmt: skip


def test_tuned_backbones_learn_and_are_saved(model, tmp_path):
    config = {key: value for key, value in model.encoder.config.items() if key[0] != "_"}
    tuned = LightEncoder(
        **config | {"backbone": None, "backbone_width": 16, "width": 32, "tuned": True}
    )
    for modality, given in (("text", ["sun"]), ("image", torch.rand(1, 3, 112, 112))):
        backbone = tuned.backbones[modality]
        tuned(
            modality, given, features_of(backbone, tuned.config, modality, given)
        ).sum().backward()
        assert any(each.grad is not None and each.grad.any() for each in backbone.parameters())
    torch.optim.SGD(tuned.parameters(), 0.01).step()
    save_model(tuned, tmp_path / "encoder.safetensors")
    words = tuned.eval().backbones["text"](["sun"])
    loaded = UniLight.load(tmp_path).embed(text="sun").tokens
    np.testing.assert_allclose(loaded, tuned("text", ["sun"], words)[0].detach(), atol=0.02)
