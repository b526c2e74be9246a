"""The paper's token-only transformer beside a hinted one, on the point-light benchmark."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import Tensor

from bench.evaluate.objects import Case, cases_in, opener, scored, table
from bench.evaluate.scoring import planes, write_metrics
from bench.perceptual import Judge
from bench.stage import Stage, fingerprint, resume_or_clear
from bench.train.batches import Batch, Views
from bench.train.cases import Cases, Reader
from bench.train.controls import REPLAY_SPACING, ControlsTask, Kind
from bench.train.light_cases import light_cases
from bench.train.replay import Replay
from relight import Edit, Relighter
from relight.conditions import Conditions, Lighting, conditions_for
from relight.hints import Layer
from relight.layers import resized
from relight.pipeline import RelightPipeline
from relight.transformer import LightTransformer
from unilight.training import Schedule, make_accelerator, train
from unilight.weights import load_model


def without_hints(conditions: Conditions) -> Conditions:
    """Only the photo, its features and the attribute tokens are left.

    The picture to correct is the photo, at the hint's mean brightness and colour.
    """
    geometry, photo = conditions.geometry, conditions.geometry.photo
    hinted, given = (x.mean((2, 3), keepdim=True) for x in (conditions.hinted.on(photo), photo))
    zeros = {name: 0 * getattr(geometry, name) for name in ("normals", "roughness", "sky")}
    blind = replace(
        geometry,
        **zeros,
        depth=torch.ones_like(geometry.depth),
        shading=(photo.amax(1, keepdim=True) + 1e-3).expand_as(photo),
    )
    flat = Layer((hinted / (given + 1e-6)).expand_as(photo), 0 * photo)
    return Conditions(blind, conditions.attributes, flat, 0 * conditions.cues, blind.depth)


VARIANTS: dict[str, Callable[[Conditions], Conditions]] = {
    "token_only": without_hints,
    "hinted": lambda conditions: conditions,
}


def _train(stage: Stage, accelerator: Accelerator, read: Reader, name: str, folder: Path) -> None:
    params, views, device = stage.params["ablate_hints"], stage.data / "views", accelerator.device
    sources = [Path(__file__), Path("bench/train"), stage.data / "blend"]
    with accelerator.main_process_first():
        resume_or_clear(folder, fingerprint([params, stage.params["render"]["train"]], *sources))

    def make(read: Reader, batch: Batch) -> Cases:
        cases = light_cases(read, batch)
        return replace(cases, conditions=VARIANTS[name](cases.conditions))

    sets = (Views(device, views / each) for each in ("train", "validation"))
    kind = Kind(make, 1, next(sets), next(sets), Replay(params["reuse"], REPLAY_SPACING))
    torch.manual_seed(0)
    model, task = (
        LightTransformer(read.backbone.width, **params["model"]),
        ControlsTask(read, {"lights": kind}),
    )
    train(accelerator, model, task, Schedule(**params["schedule"]), folder, folder / "curves")


def _methods(relighter: Relighter, root: Path) -> Callable[[Case], dict[str, Tensor]]:
    """Each network's own output, without the product's finishing rules."""
    scene_of, device = opener(relighter), relighter.decoder.device
    pipelines = {
        name: RelightPipeline.around(
            load_model(LightTransformer, root / name / "model.safetensors").to(device)
        )
        for name in VARIANTS
    }

    def pictures(case: Case) -> dict[str, Tensor]:
        scene, light = scene_of(case), case.light
        values = (0, 0, 0), [light.position], [light.power], [light.radius]
        lighting = Lighting(*(scene.geometry.photo.new_tensor([each]) for each in values))
        conditions, photo = (
            conditions_for(scene.geometry, lighting),
            planes(scene.render(Edit()).linear),
        )
        layers = {name: run(VARIANTS[name](conditions)).cpu() for name, run in pipelines.items()}
        return {
            name: photo * resized(layer.gain, photo) + resized(layer.glow, photo)
            for name, layer in layers.items()
        }

    return pictures


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    accelerator, root = make_accelerator(), stage.data / "ablate_hints"
    relighter = Relighter.load(stage.data / "blend", str(accelerator.device))
    decoder = accelerator.prepare_model(relighter.decoder, evaluation_mode=True)
    for name in VARIANTS:
        _train(stage, accelerator, Reader(relighter.backbone, decoder), name, root / name)
    if accelerator.is_main_process:
        cases = list(cases_in(stage.data / "views/objects"))
        scores, _ = scored(cases, _methods(relighter, root), Judge(stage.params["objects"]["vgg"]))
        write_metrics(stage.results / "hints.json", table(scores, cases))


if __name__ == "__main__":
    main()
