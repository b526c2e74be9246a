profile: cpu

profiles:
  cpu:
    assets: {download: true, textures_per_pattern: 40, bodies: 500}
    render:
      long_side: 256
      plain: {first: 1200, scenes: 372, views: 4, samples: 2}
      train: {first: 1200, scenes: 624, views: 4, samples: 2, long_side: 224, neighbour_rate: 0.2}
      validation: {scenes: 48, views: 1, samples: 3}
      test: {scenes: 36, views: 1, samples: 16}
      soft: {first: 1200, scenes: 120, views: 3, samples: 2, long_side: 224}
      soft_validation: {scenes: 18, views: 1, samples: 2}
      soft_test: {scenes: 24, views: 1, samples: 8}
      lamps: {first: 1200, scenes: 300, views: 5, samples: 2, long_side: 208}
      lamps_validation: {scenes: 16, views: 2, samples: 2}
      lamps_test: {scenes: 20, views: 2, samples: 8}
      skin_test: {scenes: 48, views: 1, samples: 4}
    geometry:
      model: {backbone: facebook/dinov2-small, width: 128, patch_pixels: 12, trunk_width: 192}
      first:
        revision: &start efa57da1f7c3e537e2dfb77b9cc97f7efc653bdf
        reuse: 4
        schedule: {steps: 1600, batch: 8, learning_rate: 0.0014, validate_every: 400}
      final:
        reuse: 4
        harsh_rate: 0.22
        emphasis: {depth: 1.5, tint: 2}
        schedule: {steps: 2300, batch: 8, learning_rate: 0.001, validate_every: 1150}
    controls:
      model: {width: 128, layers: 3, heads: 4}
      revision: *start
      shares: {lamps: 2, lights: 7, soft: 1}
      reuse: {lamps: 4, lights: 7, soft: 5}
      schedule: {steps: 2300, batch: 10, learning_rate: 0.0009, validate_every: 1150}

  smoke:
    assets: {download: false, textures_per_pattern: 3, bodies: 0}
    render:
      long_side: 64
      plain: {scenes: 4, views: 2, samples: 2}
      train: {scenes: 4, views: 2, samples: 2}
      validation: {scenes: 2, views: 1, samples: 2}
      test: {scenes: 2, views: 1, samples: 4}
      soft: {scenes: 2, views: 1, samples: 2}
      soft_validation: {scenes: 1, views: 1, samples: 2}
      soft_test: {scenes: 1, views: 1, samples: 2}
      lamps: {scenes: 2, views: 2, samples: 2}
      lamps_validation: {scenes: 1, views: 1, samples: 2}
      lamps_test: {scenes: 1, views: 1, samples: 2}
      skin_test: {scenes: 0, views: 1, samples: 2}
    geometry:
      model: {backbone: null, width: 32, patch_pixels: 9, trunk_width: 32}
      first: &brief
        reuse: 2
        schedule: {steps: 6, batch: 2, learning_rate: 0.002, validate_every: 3}
      final: {<<: *brief, harsh_rate: 0.5}
    controls:
      model: {width: 32, layers: 1, heads: 2}
      shares: {lamps: 64, lights: 48, soft: 48}
      reuse: {lamps: 2, lights: 2, soft: 2}
      schedule: {steps: 6, batch: 5, learning_rate: 0.002, validate_every: 3}
