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
    geometry:
      model: {backbone: facebook/dinov2-small, width: 128, patch_pixels: 12}
      scout: {revision: &start f07c4163e976e1115453978cda358de400087e5b}
      final: {steps: 1500, batch: 6, learning_rate: 0.0007, validate_every: 750, reuse: 4, half_size_rate: 0.25}
    transformer: {revision: *start}
    controls:
      reuse: {lamps: 4, lights: 6, soft: 5}
      schedule: {steps: 1000, batch: 10, learning_rate: 0.0009, validate_every: 500}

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
    geometry:
      model: {backbone: null, width: 32, patch_pixels: 9}
      scout: {steps: 6, batch: 2, learning_rate: 0.002, validate_every: 3, reuse: 2, half_size_rate: 0.5}
      final: {steps: 6, batch: 2, learning_rate: 0.0015, validate_every: 3, reuse: 2, half_size_rate: 0.5}
    transformer:
      model: {width: 32, layers: 1, heads: 2}
      reuse: 2
      schedule: {steps: 6, batch: 2, learning_rate: 0.002, validate_every: 3}
    controls:
      reuse: {lamps: 2, lights: 2, soft: 2}
      schedule: {steps: 4, batch: 5, learning_rate: 0.002, validate_every: 2}
