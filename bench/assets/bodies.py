"""Bodies from the Anny model: varied build, face, expression and pose, stored undressed."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import anny
import numpy as np
import torch
from PIL import Image
from scipy.sparse import coo_matrix, csgraph
from scipy.spatial.transform import Rotation
from tqdm import tqdm

from bench.catalog import Asset, split_of

FACE_PARTS = ("nose", "mouth", "chin", "cheek", "eye", "forehead", "head", "ear")
EXPRESSIONS: tuple[dict[str, float], ...] = (
    {},
    {"mouthSmile": 0.6, "cheekSquint": 0.4},
    {"mouthSmile": 1.0, "jawOpen": 0.2, "mouthUpperUp": 0.5, "cheekSquint": 0.6, "eyeSquint": 0.4},
    {"jawOpen": 0.35, "browInnerUp": 0.7, "eyeWide": 0.5},
    {"browDown": 0.7, "mouthFrown": 0.5},
    {"eyeBlink": 0.7, "mouthPucker": 0.3},
)


def _pose(rng: np.random.Generator, bones: list[str]) -> torch.Tensor:
    """Turns in degrees about x (left), y (back) and z (up), from a stance with the arms out."""
    turns = {bone: rng.normal(0, 2.5, 3) for bone in bones if bone.startswith("spine")}
    turns["neck02"], turns["head"] = rng.normal(0, [4, 4, 9]), rng.normal(0, [7, 5, 12])
    seated = rng.random() < 0.12
    for side, sign in (("L", 1), ("R", -1)):
        lowered = rng.normal(32, 5) if rng.random() < 0.8 else rng.uniform(-50, 25)
        elbow = rng.uniform(0, 35) if rng.random() < 0.65 else rng.uniform(-85, 0)
        hip, knee = (-80, 80) if seated else (rng.normal(-3, 10), abs(rng.normal(0, 14)))
        turns[f"upperarm01.{side}"] = np.array([rng.normal(-3, 12), sign * lowered, 0])
        turns[f"lowerarm01.{side}"] = np.array([elbow, 0, sign * rng.uniform(-30, 5)])
        turns[f"upperleg01.{side}"] = np.array([hip, sign * rng.normal(3, 3), 0])
        turns[f"lowerleg01.{side}"] = np.array([knee, 0, 0])
    pose = np.tile(np.eye(4, dtype=np.float32), (len(bones), 1, 1))
    for bone, degrees in turns.items():
        pose[bones.index(bone), :3, :3] = Rotation.from_euler(
            "yxz", degrees[[1, 0, 2]], True
        ).as_matrix()
    return torch.from_numpy(pose)[None]


def _sample(model: Any, rng: np.random.Generator) -> dict[str, torch.Tensor]:
    build = {label: rng.beta(2, 2) for label in model.phenotype_labels}
    build |= dict(zip(("african", "asian", "caucasian"), rng.dirichlet([0.4] * 3), strict=True))
    build |= {"gender": rng.beta(0.4, 0.4), "age": rng.uniform(0.45, 1), "height": rng.beta(6, 8)}
    paired: dict[str, float] = {}
    face = {
        label: paired.setdefault(label.removeprefix("l-").removeprefix("r-"), rng.normal(0, 0.25))
        for label in model.local_change_labels
        if any(part in label for part in FACE_PARTS) and "trans" not in label
    }
    expression, strength = EXPRESSIONS[rng.choice([0, 0, 1, 1, 2, 2, 3, 4, 5])], rng.uniform(0.5, 1)
    actions = {
        label: strength * expression.get(label.removesuffix("Left").removesuffix("Right"), 0.0)
        for label in model.facial_action_labels
    }
    return dict(model(_pose(rng, model.bone_labels), build, face, actions))


def _save_topology(model: Any, path: Path) -> None:
    """What all bodies share: faces, skinning weights, and masks on an average body."""
    faces, average = model.faces.numpy(), model()
    edges = coo_matrix((np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, 1).ravel())))
    uv = np.zeros((faces.max() + 1, 2))
    uv[faces] = model.texture_coordinates[model.face_texture_coordinate_indices].numpy()
    masks = {}
    for name in ("lips", "eyelids", "ears"):
        with (files("anny") / f"data/mpfb2/textures/mpfb_{name}.jpg").open("rb") as file:
            mask = np.asarray(Image.open(file).convert("L"))[::-1] / 255
        masks[name] = mask[tuple((uv[:, ::-1] * (len(mask) - 1)).astype(int).T)]
    np.savez_compressed(
        path,
        faces=faces,
        island=csgraph.connected_components(edges, directed=False)[1],
        average=average["rest_vertices"][0].numpy(),
        average_joints=average["rest_bone_heads"][0].numpy(),
        bones=model.bone_labels,
        bone_indices=model.vertex_bone_indices.numpy(),
        bone_weights=model.vertex_bone_weights.numpy(),
        **masks,
    )


@torch.no_grad()
def make_bodies(folder: Path, count: int) -> list[Asset]:
    (folder / "bodies").mkdir()
    model = anny.Anny(
        local_changes="default", facial_actions="all", phenotypes="all", skinning_method="lbs"
    ).to(dtype=torch.float32)
    _save_topology(model, folder / "bodies/topology.npz")
    assets = []
    for index in tqdm(range(count), desc="bodies"):
        body = {
            key: value[0].numpy()
            for key, value in _sample(model, np.random.default_rng(index)).items()
        }
        file = f"bodies/{index}.npz"
        np.savez_compressed(
            folder / file,
            rest_tenths_mm=np.round(body["rest_vertices"] * 1e4).astype(np.int16).T,
            joints=body["rest_bone_heads"],
            posed_from_rest=body["bone_poses"] @ np.linalg.inv(body["rest_bone_poses"]),
        )
        assets.append(Asset(file, "body", split_of(file), credit="Anny, Apache-2.0 and CC0"))
    return assets
