profile: cpu

profiles:
  cpu:
    assets: {download: true, textures_per_pattern: 40, bodies: 500}
    render:
      long_side: 256
      plain: {scenes: 750, views: 4, samples: 3}
      train: {scenes: 600, views: 5, samples: 16}
      validation: {scenes: 48, views: 1, samples: 64}
      test: {scenes: 96, views: 1, samples: 256}
    geometry:
      model: {backbone: facebook/dinov2-small, width: 128, patch_pixels: 12}
      scout: {steps: 240, batch: 4, learning_rate: 0.0015, validate_every: 120}
      final: {steps: 440, batch: 4, learning_rate: 0.0012, validate_every: 220}
    transformer:
      model: {width: 128, layers: 3, heads: 4}
      schedule: {steps: 260, batch: 2, learning_rate: 0.001, validate_every: 130}

  smoke:
    assets: {download: false, textures_per_pattern: 3, bodies: 0}
    render:
      long_side: 64
      plain: {scenes: 4, views: 2, samples: 2}
      train: {scenes: 4, views: 2, samples: 2}
      validation: {scenes: 2, views: 1, samples: 2}
      test: {scenes: 2, views: 1, samples: 4}
    geometry:
      model: {backbone: null, width: 32, patch_pixels: 9}
      scout: {steps: 6, batch: 2, learning_rate: 0.002, validate_every: 3}
      final: {steps: 6, batch: 2, learning_rate: 0.0015, validate_every: 3}
    transformer:
      model: {width: 32, layers: 1, heads: 2}
      schedule: {steps: 6, batch: 2, learning_rate: 0.002, validate_every: 3}
