# Stages are named by profile, so a smoke run leaves the recorded run's lock entries alone.
# Long stages persist their outputs and resume; each clears them itself when its settings change.
stages:
  assets:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.assets ${item.p}
    deps: [bench/assets, bench/catalog.py]
    params:
      - profiles.${item.p}.assets
    outs:
      - data/${item.p}/assets: {cache: false}

  render:
    matrix: {p: ["${profile}"], set: [plain, train, validation, test, soft, soft_validation, soft_test, lamps, lamps_validation, lamps_test, skin_test, panoramas, panoramas_validation, panoramas_test, trajectories, objects]}
    cmd: python -m bench.render ${item.p} ${item.set}
    deps:
      - bench/render
      - bench/views.py
      - relight/space.py
      - data/${item.p}/assets
    params:
      - profiles.${item.p}.render.long_side
      - profiles.${item.p}.render.${item.set}
    outs:
      - data/${item.p}/views/${item.set}: {cache: false, persist: true}

  own:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.own ${item.p}
    deps: [bench/own.py, bench/pairs.py, data/own]
    outs:
      - data/${item.p}/views/own: {cache: false}

  geometry:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.train.geometry ${item.p}
    deps:
      - bench/train/batches.py
      - bench/train/geometry.py
      - bench/train/geometry_losses.py
      - bench/train/gobos.py
      - bench/train/harsh.py
      - bench/train/photograph.py
      - bench/train/replay.py
      - bench/train/scenery.py
      - bench/train/start.py
      - relight/contrast.py
      - relight/decoder.py
      - relight/layers.py
      - relight/structure.py
      - relight/trunk.py
      - unilight/backbone.py
      - unilight/muon.py
      - unilight/training.py
      - data/${item.p}/views/own
      - data/${item.p}/views/plain
      - data/${item.p}/views/lamps
      - data/${item.p}/views/soft
      - data/${item.p}/views/train
      - data/${item.p}/views/validation
    params:
      - profiles.${item.p}.geometry
    outs:
      - data/${item.p}/geometry: {cache: false, persist: true}

  controls:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.train.controls ${item.p}
    deps:
      - bench/train/cases.py
      - bench/train/controls.py
      - bench/train/lamp_cases.py
      - bench/train/light_cases.py
      - bench/train/soft_cases.py
      - relight/branch.py
      - relight/conditions.py
      - relight/estimation.py
      - relight/filters.py
      - relight/hints.py
      - relight/integration.py
      - relight/key_light.py
      - relight/lamp_hints.py
      - relight/lamps.py
      - relight/quotient.py
      - relight/shadows.py
      - relight/softness.py
      - relight/tidying.py
      - relight/transformer.py
      - data/${item.p}/geometry/model.safetensors
      - data/${item.p}/views/lamps
      - data/${item.p}/views/lamps_validation
      - data/${item.p}/views/own
      - data/${item.p}/views/soft
      - data/${item.p}/views/soft_validation
      - data/${item.p}/views/train
      - data/${item.p}/views/validation
    params:
      - profiles.${item.p}.controls
    outs:
      - data/${item.p}/controls: {cache: false, persist: true}

  blend:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.train.blend ${item.p}
    deps:
      - bench/train/blend.py
      - data/${item.p}/controls/model.safetensors
      - data/${item.p}/geometry/model.safetensors
    params:
      - profiles.${item.p}.controls
      - profiles.${item.p}.geometry
    outs:
      - data/${item.p}/blend: {cache: false}

  subject:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.train.subject ${item.p}
    deps:
      - bench/train/subject.py
      - data/${item.p}/blend
      - data/${item.p}/views/train
    params:
      - profiles.${item.p}.subject
    outs:
      - data/${item.p}/subject: {cache: false}

  evaluate:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.rendered ${item.p}
    deps:
      - bench/evaluate/rendered.py
      - bench/evaluate/scoring.py
      - bench/metrics.py
      - relight/casts.py
      - relight/compositing.py
      - relight/distance.py
      - relight/finishing.py
      - relight/glare.py
      - relight/graph_cut.py
      - relight/moved_key.py
      - relight/old_shadows.py
      - relight/passes.py
      - relight/relighter.py
      - relight/scene.py
      - relight/sky.py
      - relight/surfaces.py
      - relight/tidying.py
      - relight/upsampling.py
      - data/${item.p}/${scored}
      - data/${item.p}/views/test
    metrics:
      - bench/results/${item.p}/rendered.json: {cache: false}
    plots:
      - bench/results/${item.p}/failures.jpg: {cache: false}
      - bench/results/${item.p}/rendered.jpg: {cache: false}

  evaluate_lights:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.lights ${item.p}
    deps:
      - bench/evaluate/lights.py
      - bench/results/${item.p}/rendered.json
      - data/${item.p}/${scored}
      - data/${item.p}/views/test
    metrics:
      - bench/results/${item.p}/lights.json: {cache: false}

  evaluate_position:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.position ${item.p}
    deps:
      - bench/evaluate/position.py
      - bench/results/${item.p}/rendered.json
      - data/${item.p}/views/trajectories
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/position.json: {cache: false}
    plots:
      - bench/results/${item.p}/position.png: {cache: false}

  evaluate_sampling:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.sampling ${item.p}
    deps:
      - bench/evaluate/sampling.py
      - bench/results/${item.p}/rendered.json
      - data/${item.p}/views/validation
      - data/${item.p}/${scored}
    params:
      - profiles.${item.p}.sampling
    metrics:
      - bench/results/${item.p}/sampling.json: {cache: false}
    plots:
      - bench/results/${item.p}/seeds.jpg: {cache: false}

  evaluate_skin:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.skin ${item.p}
    deps:
      - bench/evaluate/skin.py
      - bench/results/${item.p}/rendered.json
      - data/${item.p}/views/skin_test
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/skin.json: {cache: false}

  evaluate_captures:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.captures ${item.p}
    deps:
      - bench/evaluate/captures.py
      - bench/evaluate/scoring.py
      - bench/metrics.py
      - relight/casts.py
      - relight/compositing.py
      - relight/distance.py
      - relight/finishing.py
      - relight/glare.py
      - relight/graph_cut.py
      - relight/moved_key.py
      - relight/old_shadows.py
      - relight/passes.py
      - relight/relighter.py
      - relight/scene.py
      - relight/sky.py
      - relight/surfaces.py
      - relight/tidying.py
      - relight/upsampling.py
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/captures.json: {cache: false}

  evaluate_depth:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.depth ${item.p}
    deps:
      - bench/evaluate/depth.py
      - bench/metrics.py
      - relight/distance.py
      - relight/integration.py
      - relight/relighter.py
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/depth.json: {cache: false}

  evaluate_controls:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.controls ${item.p}
    deps:
      - bench/evaluate/controls.py
      - bench/evaluate/scoring.py
      - bench/metrics.py
      - relight/casts.py
      - relight/compositing.py
      - relight/distance.py
      - relight/mask.py
      - relight/finishing.py
      - relight/glare.py
      - relight/graph_cut.py
      - relight/moved_key.py
      - relight/old_shadows.py
      - relight/passes.py
      - relight/relighter.py
      - relight/switching.py
      - relight/mouth.py
      - relight/surfaces.py
      - relight/tidying.py
      - relight/upsampling.py
      - data/${item.p}/${scored}
      - data/${item.p}/views/lamps_test
      - data/${item.p}/views/soft_test
    metrics:
      - bench/results/${item.p}/controls.json: {cache: false}
    plots:
      - bench/results/${item.p}/controls.jpg: {cache: false}

  evaluate_lamp_pair:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.lamp_pair ${item.p}
    deps:
      - bench/evaluate/lamp_pair.py
      - bench/results/${item.p}/controls.json
      - relight/segmenter.py
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/lamp_pair.json: {cache: false}

  evaluate_pairs:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.pairs ${item.p}
    deps:
      - bench/evaluate/pairs.py
      - bench/pairs.py
      - bench/perceptual.py
      - bench/results/${item.p}/controls.json
      - data/${item.p}/${scored}
    params:
      - profiles.${item.p}.objects
    metrics:
      - bench/results/${item.p}/pairs.json: {cache: false}

  items:
    matrix: {p: ["${profile}"], set: [train, validation, test]}
    cmd: python -m bench.embedding.items ${item.p} ${item.set}
    deps:
      - bench/embedding/captions.py
      - bench/embedding/facts.py
      - bench/embedding/irradiance.py
      - bench/embedding/items.py
      - bench/embedding/pairs.py
      - bench/embedding/vocabulary.py
      - bench/embedding/wording.py
      - unilight/features.py
      - unilight/harmonics.py
      - unilight/sources.py
      - unilight/sphere.py
      - data/${item.p}/assets
      - data/${item.p}/views/${item.set}
      - data/${item.p}/views/panoramas
      - data/${item.p}/views/panoramas_test
      - data/${item.p}/views/panoramas_validation
      - data/${item.p}/views/soft_test
    params:
      - profiles.${item.p}.unilight.items
      - profiles.${item.p}.unilight.model.backbone
      - profiles.${item.p}.unilight.model.pictures
      - profiles.${item.p}.unilight.model.text_backbone
      - profiles.${item.p}.unilight.model.tuned
    outs:
      - data/${item.p}/items/${item.set}: {cache: false, persist: true}

  encoder:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.embedding.train ${item.p}
    deps:
      - bench/embedding/stored.py
      - bench/embedding/train.py
      - unilight/encoder.py
      - data/${item.p}/items/train
      - data/${item.p}/items/validation
    params:
      - profiles.${item.p}.unilight
    outs:
      - data/${item.p}/encoder: {cache: false, persist: true}

  generator:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.maps.train ${item.p}
    deps:
      - bench/maps/train.py
      - unilight/generator.py
      - unilight/layers.py
      - unilight/map_code.py
      - unilight/moments.py
      - data/${item.p}/encoder/model.safetensors
    params:
      - profiles.${item.p}.generator
    outs:
      - data/${item.p}/generator: {cache: false, persist: true}

  tune:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.maps.tune ${item.p}
    deps:
      - bench/maps/estimated.py
      - bench/maps/tune.py
      - unilight/flow.py
      - unilight/generation.py
      - data/${item.p}/generator/model.safetensors
    params:
      - profiles.${item.p}.tune
    outs:
      - data/${item.p}/tune: {cache: false, persist: true}

  reference:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.train.reference ${item.p}
    deps:
      - bench/train/reference.py
      - bench/train/reference_cases.py
      - relight/occlusion.py
      - relight/probe.py
      - relight/reference_hints.py
      - data/${item.p}/blend
      - data/${item.p}/tune/model.safetensors
      - data/${item.p}/views/train
      - data/${item.p}/views/validation
    params:
      - profiles.${item.p}.reference
    outs:
      - data/${item.p}/reference: {cache: false, persist: true}

  bundle:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.bundle ${item.p} weights
    deps:
      - data/${item.p}/generator/model.safetensors
      - data/${item.p}/reference/model.safetensors
      - data/${item.p}/subject/model.safetensors
      - data/${item.p}/tune/model.safetensors
    outs:
      - data/${item.p}/weights: {cache: false}

  shipped:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.bundle ${item.p} shipped
    deps: [relight/weights, unilight/shipped]
    outs:
      - data/${item.p}/shipped: {cache: false}

  evaluate_maps:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.maps.evaluate ${item.p}
    deps:
      - bench/maps/evaluate.py
      - unilight/generation.py
      - data/${item.p}/items/test
      - data/${item.p}/items/train
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/maps.json: {cache: false}
    plots:
      - bench/results/${item.p}/maps.jpg: {cache: false}

  evaluate_reference:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.reference ${item.p}
    deps:
      - bench/evaluate/reference.py
      - bench/metrics.py
      - relight/finishing.py
      - relight/reference_pass.py
      - relight/references.py
      - relight/staging.py
      - data/${item.p}/views/soft_test
      - data/${item.p}/views/test
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/reference.json: {cache: false}
    plots:
      - bench/results/${item.p}/reference.jpg: {cache: false}

  evaluate_objects:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.objects ${item.p}
    deps:
      - bench/evaluate/objects.py
      - bench/perceptual.py
      - bench/results/${item.p}/reference.json
      - bench/results/${item.p}/rendered.json
      - data/${item.p}/views/objects
      - data/${item.p}/${scored}
    params:
      - profiles.${item.p}.objects
    metrics:
      - bench/results/${item.p}/objects.json: {cache: false}
    plots:
      - bench/results/${item.p}/gap.png: {cache: false}
      - bench/results/${item.p}/objects.jpg: {cache: false}

  evaluate_unilight:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.embedding.evaluate ${item.p}
    deps:
      - bench/embedding/baselines.py
      - bench/embedding/evaluate.py
      - bench/embedding/figures.py
      - bench/embedding/prompts.csv
      - bench/embedding/scores.py
      - unilight/model.py
      - data/${item.p}/items/test
      - data/${item.p}/items/train
      - data/${item.p}/${scored}
    metrics:
      - bench/results/${item.p}/unilight/metrics.json: {cache: false}
    plots:
      - bench/results/${item.p}/unilight/harmonics.jpg: {cache: false}
      - bench/results/${item.p}/unilight/pairs.png: {cache: false}
      - bench/results/${item.p}/unilight/rotation.png: {cache: false}

  ablate_hints:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.ablations.hints ${item.p}
    deps:
      - bench/ablations/hints.py
      - bench/evaluate/objects.py
      - bench/perceptual.py
      - bench/train/cases.py
      - bench/train/light_cases.py
      - relight/hints.py
      - relight/transformer.py
      - data/${item.p}/blend
      - data/${item.p}/views/objects
      - data/${item.p}/views/train
    params:
      - profiles.${item.p}.ablate_hints
      - profiles.${item.p}.objects
    outs:
      - data/${item.p}/ablate_hints: {cache: false, persist: true}
    metrics:
      - bench/results/${item.p}/hints.json: {cache: false}

  ablate_unilight:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.ablations.encoder ${item.p}
    deps:
      - bench/ablations/encoder.py
      - bench/embedding/degrees.py
      - bench/embedding/stored.py
      - bench/embedding/train.py
      - unilight/encoder.py
      - data/${item.p}/items/test
      - data/${item.p}/items/train
    params:
      - profiles.${item.p}.ablate_unilight
      - profiles.${item.p}.unilight.model
      - profiles.${item.p}.unilight.sh_weight
      - profiles.${item.p}.unilight.shares
    outs:
      - data/${item.p}/ablate_unilight: {cache: false, persist: true}
    metrics:
      - bench/results/${item.p}/unilight/ablations.json: {cache: false}

  report:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.report ${item.p}
    deps:
      - bench/report
      - bench/results/${item.p}/captures.json
      - bench/results/${item.p}/controls.json
      - bench/results/${item.p}/depth.json
      - bench/results/${item.p}/hints.json
      - bench/results/${item.p}/lamp_pair.json
      - bench/results/${item.p}/lights.json
      - bench/results/${item.p}/maps.json
      - bench/results/${item.p}/objects.json
      - bench/results/${item.p}/pairs.json
      - bench/results/${item.p}/position.json
      - bench/results/${item.p}/reference.json
      - bench/results/${item.p}/rendered.json
      - bench/results/${item.p}/sampling.json
      - bench/results/${item.p}/skin.json
      - bench/results/${item.p}/unilight/ablations.json
      - bench/results/${item.p}/unilight/metrics.json
    outs:
      - bench/results/${item.p}/report.md: {cache: false}
      - demo/reports/${item.p}.html: {cache: false}

plots:
  - bench/results/${profile}/encoder/plots/metrics: {x: step}
  - bench/results/${profile}/generator/plots/metrics: {x: step}
  - bench/results/${profile}/geometry/plots/metrics: {x: step}
  - bench/results/${profile}/controls/plots/metrics: {x: step}
  - bench/results/${profile}/reference/plots/metrics: {x: step}
  - bench/results/${profile}/tune/plots/metrics: {x: step}
