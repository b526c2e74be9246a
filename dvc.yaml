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
    matrix: {p: ["${profile}"], set: [plain, train, validation, test, soft, soft_validation, soft_test, lamps, lamps_validation, lamps_test, skin_test]}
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

  geometry_first:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.train.geometry ${item.p} first
    deps:
      - bench/train/batches.py
      - bench/train/geometry.py
      - bench/train/geometry_losses.py
      - bench/train/gobos.py
      - bench/train/photograph.py
      - bench/train/replay.py
      - bench/train/start.py
      - relight/contrast.py
      - relight/decoder.py
      - relight/layers.py
      - relight/trunk.py
      - unilight/backbone.py
      - unilight/muon.py
      - unilight/training.py
      - data/${item.p}/views/plain
      - data/${item.p}/views/lamps
      - data/${item.p}/views/soft
      - data/${item.p}/views/train
      - data/${item.p}/views/validation
    params:
      - profiles.${item.p}.geometry.model
      - profiles.${item.p}.geometry.first
    outs:
      - data/${item.p}/geometry_first: {cache: false, persist: true}

  geometry_final:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.train.geometry ${item.p} final
    deps:
      - bench/train/harsh.py
      - data/${item.p}/geometry_first/model.safetensors
    params:
      - profiles.${item.p}.geometry.final
    outs:
      - data/${item.p}/geometry_final: {cache: false, persist: true}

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
      - data/${item.p}/geometry_first/model.safetensors
      - data/${item.p}/views/lamps
      - data/${item.p}/views/lamps_validation
      - data/${item.p}/views/soft
      - data/${item.p}/views/soft_validation
    params:
      - profiles.${item.p}.controls
    outs:
      - data/${item.p}/controls: {cache: false, persist: true}

  evaluate:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.rendered ${item.p}
    deps:
      - bench/evaluate/rendered.py
      - bench/evaluate/scoring.py
      - bench/metrics.py
      - relight/casts.py
      - relight/compositing.py
      - relight/finishing.py
      - relight/passes.py
      - relight/relighter.py
      - relight/scene.py
      - relight/sky.py
      - relight/tidying.py
      - relight/upsampling.py
      - data/${item.p}/geometry_final/model.safetensors
      - data/${item.p}/controls/model.safetensors
      - data/${item.p}/views/test
    metrics:
      - bench/results/${item.p}/rendered.json: {cache: false}
    plots:
      - bench/results/${item.p}/rendered.jpg: {cache: false}

  evaluate_skin:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.skin ${item.p}
    deps:
      - bench/evaluate/skin.py
      - bench/results/${item.p}/rendered.json
      - data/${item.p}/views/skin_test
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
      - relight/finishing.py
      - relight/passes.py
      - relight/relighter.py
      - relight/scene.py
      - relight/sky.py
      - relight/tidying.py
      - relight/upsampling.py
      - data/${item.p}/geometry_final/model.safetensors
      - data/${item.p}/controls/model.safetensors
    metrics:
      - bench/results/${item.p}/captures.json: {cache: false}

  evaluate_depth:
    matrix: {p: ["${profile}"]}
    cmd: python -m bench.evaluate.depth ${item.p}
    deps:
      - bench/evaluate/depth.py
      - bench/metrics.py
      - relight/integration.py
      - relight/relighter.py
      - data/${item.p}/geometry_final/model.safetensors
      - data/${item.p}/controls/model.safetensors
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
      - relight/mask.py
      - relight/finishing.py
      - relight/passes.py
      - relight/relighter.py
      - relight/switching.py
      - relight/mouth.py
      - relight/tidying.py
      - relight/upsampling.py
      - data/${item.p}/geometry_final/model.safetensors
      - data/${item.p}/controls/model.safetensors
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
    metrics:
      - bench/results/${item.p}/lamp_pair.json: {cache: false}

plots:
  - bench/results/${profile}/geometry_final/plots/metrics: {x: step}
  - bench/results/${profile}/controls/plots/metrics: {x: step}
