profile: cpu

profiles:
  cpu:
    assets: {download: true, textures_per_pattern: 40, bodies: 500}
    render:
      long_side: 256
      train: {scenes: 1050, views: 6, lit_views: 3, samples: 16}
      validation: {scenes: 48, views: 2, lit_views: 2, samples: 32}
      test: {scenes: 96, views: 2, lit_views: 2, samples: 128}
    geometry:
      model: {backbone: facebook/dinov2-base, width: 256, patch_pixels: 9}
      scout: {steps: 2000, batch: 48, learning_rate: 0.002, validate_every: 1000}
      final: {steps: 6000, batch: 48, learning_rate: 0.0015, validate_every: 1000}
    transformer:
      model: {width: 256, layers: 4, heads: 4}
      schedule: {steps: 6000, batch: 16, learning_rate: 0.002, validate_every: 1000}

  smoke:
    assets: {download: false, textures_per_pattern: 3, bodies: 0}
    render:
      long_side: 64
      train: {scenes: 6, views: 2, lit_views: 1, samples: 2}
      validation: {scenes: 2, views: 1, lit_views: 1, samples: 2}
      test: {scenes: 2, views: 1, lit_views: 1, samples: 4}
    geometry:
      model: {backbone: null, width: 32, patch_pixels: 9}
      scout: {steps: 6, batch: 2, learning_rate: 0.002, validate_every: 3}
      final: {steps: 6, batch: 2, learning_rate: 0.0015, validate_every: 3}
    transformer:
      model: {width: 32, layers: 1, heads: 2}
      schedule: {steps: 6, batch: 2, learning_rate: 0.002, validate_every: 3}
