"""The shipped weights against their recorded scores, and proof that a fault would show."""

import json

import torch

from bench import guard
from relight import Relighter
from relight.conditions import Lighting

# By the name's ending. They allow for bfloat16 and for another machine's rounding.
TOLERANCES = {"db": 0.25, "r5": 5.0, "degrees": 1.0}


def drifted(scores):
    recorded = json.loads(guard.RECORD.read_text())
    return {
        name: (recorded[name], score)
        for name, score in scores.items()
        if abs(score - recorded[name]) > TOLERANCES[name.rpartition("_")[2]]
    }


def test_added_lights(relighter):
    assert not drifted(guard.light_scores(relighter))


def test_fixtures_softness_and_references(relighter):
    assert not drifted(guard.edit_scores(relighter))


def test_search_and_maps(model):
    assert not drifted(guard.embedding_scores(model))


def test_perturbed_weights_are_caught():
    torch.manual_seed(0)
    relighter = Relighter.load()
    for weights in relighter.pipeline.transformer.parameters():
        weights += 0.5 * weights.square().mean().sqrt() * torch.randn_like(weights)
    assert "light_db" in drifted(guard.light_scores(relighter))


def test_a_mirrored_light_axis_is_caught(relighter, monkeypatch):
    def mirrored(ambient, position, *rest):
        return Lighting(ambient, position * torch.tensor([-1, 1, 1]), *rest)

    monkeypatch.setattr("relight.passes.Lighting", mirrored)
    assert "light_db" in drifted(guard.light_scores(relighter))
