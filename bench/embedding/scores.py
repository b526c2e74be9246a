"""Retrieval and direction scores, for training and evaluation alike."""

import csv
from collections.abc import Mapping
from itertools import permutations
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from bench.embedding.pairs import VIEWS
from bench.metrics import interval

Scores = dict[str, float]


def cosines(queries: Tensor, candidates: Tensor) -> Tensor:
    return F.normalize(queries.flatten(1)) @ F.normalize(candidates.flatten(1)).T


def _ranks(similarity: Tensor) -> Tensor:
    """Query i's match is candidate i, and a tie counts against it."""
    return (similarity >= similarity.diagonal()[:, None]).sum(1).double()


def retrieval(similarity: Tensor) -> Scores:
    return rank_scores(_ranks(similarity))


def r1_interval(vectors: Mapping[Any, Tensor]) -> list[float] | None:
    """Of the mean over pairs of modalities, for items that are the VIEWS views of each map."""
    ranks = torch.stack([_ranks(cosines(*pair)) for pair in permutations(vectors.values(), 2)])
    hits = 100 * (ranks == 1).double().mean(0).numpy()
    return interval(hits, [row // VIEWS for row in range(len(hits))], 1)


def rank_scores(ranks: Tensor) -> Scores:
    scores = {f"r{k}": 100 * (ranks <= k).double().mean() for k in (1, 5, 10)}
    scores |= {"mrr": (1 / ranks).mean(), "median_rank": ranks.median(), "mean_rank": ranks.mean()}
    return {name: round(float(value), 3 if name == "mrr" else 1) for name, value in scores.items()}


def mean_scores(rows: list[Scores]) -> Scores:
    return {
        name: round(sum(row[name] for row in rows) / len(rows), 3 if name == "mrr" else 1)
        for name in rows[0]
    }


def pair_table(vectors: Mapping[Any, Tensor]) -> dict[str, Scores]:
    """Every ordered pair of modalities, their mean, and the means with and without text."""
    pairs = {
        f"{query}_to_{wanted}": retrieval(cosines(vectors[query], vectors[wanted]))
        for query, wanted in permutations(vectors, 2)
    }
    groups = {
        "mean": list(pairs.values()),
        "with_text": [row for name, row in pairs.items() if "text" in name],
        "without_text": [row for name, row in pairs.items() if "text" not in name],
    }
    return {name: mean_scores(rows) for name, rows in groups.items() if rows} | pairs


def mean_with(table: dict[str, Scores], modality: str) -> Scores:
    return mean_scores([row for name, row in table.items() if modality in name.split("_to_")])


def median_degrees(directions: Tensor, true: Tensor) -> float:
    return round(float((directions * true).sum(1).clamp(-1, 1).acos().rad2deg().median()), 1)


def free_prompts(split: str) -> tuple[list[str], Tensor]:
    """Prompts that a model wrote without sight of our wording, and the sign of each one's x."""
    with Path(__file__).with_name("prompts.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    signs = [1.0 if row["side"] == "right" else -1.0 for row in rows]
    return [row["prompt"] for row in rows], torch.tensor(signs)


def side_percent(directions: Tensor, signs: Tensor) -> float:
    return round(100 * float((directions[:, 0].cpu() * signs > 0).float().mean()), 1)
