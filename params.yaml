profile: cpu
scored: weights  # the run's own; "shipped" scores those in the package, with no training

profiles:
  cpu: &cpu
    assets: {download: true, textures_per_pattern: 40, bodies: 500}
    render:
      long_side: 256
      plain: {first: 2000, scenes: 100, views: 4, samples: 2}
      train: {first: 1200, scenes: 352, views: 4, samples: 2, long_side: 224, neighbour_rate: 0.2}
      validation: {scenes: 48, views: 1, samples: 3}
      test: {scenes: 36, views: 1, samples: 16}
      soft: {first: 2000, scenes: 50, views: 3, samples: 2, long_side: 224}
      soft_validation: {scenes: 18, views: 1, samples: 2}
      soft_test: {scenes: 24, views: 1, samples: 8}
      lamps: {first: 2000, scenes: 60, views: 5, samples: 2, long_side: 208}
      lamps_validation: {scenes: 16, views: 2, samples: 2}
      lamps_test: {scenes: 20, views: 2, samples: 8}
      skin_test: {scenes: 48, views: 1, samples: 4}
      panoramas: {first: 200, scenes: 60, views: 5, samples: 2, long_side: 448}
      panoramas_validation: {scenes: 20, views: 1, samples: 2, long_side: 448}
      panoramas_test: {scenes: 42, views: 1, samples: 4, long_side: 512}
      trajectories: {scenes: 16, samples: 4, long_side: 192}
      objects: {scenes: 50, samples: 8, long_side: 160}
    geometry:
      model: {backbone: facebook/dinov2-small, width: 128, patch_pixels: 12, trunk_width: 192, structured: true}
      revision: &start bc49c28cb3c38ec80c1472bf70617fcb55aa0d72
      reuse: 4
      harsh_rate: 0.3
      ground_rate: 0.6
      emphasis: {depth: 1.5, shading: 1.5, shading_slope: 1.7, tint: 2}
      schedule: {steps: 500, batch: 8, learning_rate: 0.0003, validate_every: 250}
    objects: {vgg: vgg16.tv_in1k}
    sampling: {views: 24, steps: [1, 5, 10, 20, 50], guidance: [0.5, 1, 1.5, 2, 3]}
    subject: {views: 1040, pictures: 600, ridge: 0.1}
    controls:
      model: {width: 128, layers: 3, heads: 4}
      revision: *start
      shares: {lamps: 2, lights: 7, soft: 1}
      reuse: {lamps: 4, lights: 7, soft: 5}
      schedule: {steps: 700, batch: 10, learning_rate: 0.0003, validate_every: 700}
    unilight:
      items:
        shading_revision: &shading b5e54dc27af894046f1f76881bf92622a8d7f943
        seed: 1
        real_rounds: 2
        scene_rounds: 1
        scene_views: 600
        moved_to_test: &moved [poly_haven_studio, potsdamer_platz]
      model:
        backbone: facebook/dinov2-small
        text_backbone: sentence-transformers/all-MiniLM-L6-v2
        pictures:
          image: {size: [112, 112], patch_pixels: 12, cells: [9, 9]}
          irradiance: {size: [56, 56], patch_pixels: 14, cells: [6, 6]}
          envmap: {size: [48, 96], patch_pixels: 16, cells: [6, 12]}
        width: 128
        layers: 1
        tuned: false
      revision: *start
      shares: {real: 3, rendered: 4, scene: 2}
      sh_weight: 10
      schedule: {steps: 400, batch: 72, learning_rate: 0.0003, validate_every: 200}
    generator:
      model: {height: 48, widths: [48, 96, 128], layers: 2}
      revision: *start
      shares: {real: 4, rendered: 4, scene: 1}
      reuse: 2
      schedule: {steps: 500, batch: 24, learning_rate: 0.0004, validate_every: 250}
    tune:
      items: 1200
      schedule: {steps: 150, batch: 48, learning_rate: 0.0001, validate_every: 150}
    reference:
      revision: *start
      views: 1040
      reuse: 8
      schedule: {steps: 400, batch: 6, learning_rate: 0.0002, validate_every: 400}
    ablate_hints:
      model: {width: 128, layers: 3, heads: 4}
      reuse: 8
      schedule: {steps: 500, batch: 6, learning_rate: 0.002, validate_every: 500}
    ablate_unilight:
      schedule: {steps: 300, batch: 36, learning_rate: 0.002, validate_every: 300}
      variants: &variants
        default: {}
        seed_1: {schedule: {seed: 1}}
        seed_2: {schedule: {seed: 2}}
        tokens_1: {model: {tokens: 1}}
        tokens_2: {model: {tokens: 2}}
        tokens_4: {model: {tokens: 4}}
        tokens_16: {model: {tokens: 16}}
        no_sh: {sh_weight: 0}
        degree_1: {model: {sh_degree: 1}}
        degree_5: {model: {sh_degree: 5}}

  paper:
    <<: *cpu
    render:
      long_side: 960
      plain: {scenes: 4000, views: 4, samples: 64}
      train: {scenes: 20000, views: 4, samples: 64, neighbour_rate: 0.2}
      validation: {scenes: 200, views: 1, samples: 256}
      test: {scenes: 200, views: 1, samples: 256}
      soft: {scenes: 5000, views: 3, samples: 64}
      soft_validation: {scenes: 50, views: 1, samples: 256}
      soft_test: {scenes: 100, views: 1, samples: 256}
      lamps: {scenes: 10000, views: 5, samples: 64}
      lamps_validation: {scenes: 50, views: 2, samples: 256}
      lamps_test: {scenes: 100, views: 2, samples: 256}
      skin_test: {scenes: 192, views: 1, samples: 256}
      panoramas: {scenes: 2000, views: 5, samples: 64, long_side: 2048}
      panoramas_validation: {scenes: 20, views: 1, samples: 256, long_side: 2048}
      panoramas_test: {scenes: 42, views: 1, samples: 256, long_side: 2048}
      trajectories: {scenes: 50, samples: 256}
      objects: {scenes: 50, samples: 256}
    geometry:
      model: {backbone: facebook/dinov2-base, width: 256, patch_pixels: 16, trunk_width: 384, structured: true}
      reuse: 1
      harsh_rate: 0.3
      ground_rate: 0.6
      emphasis: {depth: 1.5, shading: 1.5, shading_slope: 1.7, tint: 2}
      schedule: {steps: 50000, batch: 8, learning_rate: 0.001, validate_every: 2000}
    controls:
      model: &paper_transformer {width: 2304, layers: 32, heads: 18, working_tokens: 3600}
      shares: {lamps: 64, lights: 48, soft: 48}
      reuse: {lamps: 1, lights: 1, soft: 1}
      schedule: &paper_schedule {steps: 15000, batch: 3, learning_rate: 0.0001, validate_every: 1000}
    reference: {views: null, reuse: 1, schedule: *paper_schedule}
    ablate_hints: {model: *paper_transformer, reuse: 1, schedule: *paper_schedule}
    generator:
      model: {height: 48, widths: [48, 96, 128], layers: 2}
      shares: {real: 4, rendered: 4, scene: 1}
      reuse: 1
      schedule: {steps: 50000, batch: 64, learning_rate: 0.002, validate_every: 5000}
    unilight:
      items:
        shading_revision: *shading
        real_rounds: 8
        scene_rounds: 2
        moved_to_test: *moved
        captioner: OpenGVLab/InternVL3-38B-hf
      model:
        backbone: facebook/dinov2-base
        text_backbone: Qwen/Qwen3-Embedding-0.6B
        pictures:
          image: {size: [512, 512], patch_pixels: 14, cells: [37, 37]}
          irradiance: {size: [512, 512], patch_pixels: 14, cells: [37, 37]}
          envmap: {size: [264, 528], patch_pixels: 14, cells: [19, 38]}
        width: 768
        layers: 0
        tuned: true
      shares: {real: 4, rendered: 4, scene: 1}
      sh_weight: 10
      schedule: &paper_unilight {steps: 20000, batch: 64, learning_rate: 0.00003, validate_every: 1000}
    ablate_unilight: {schedule: *paper_unilight, variants: *variants}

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
      panoramas: {scenes: 2, views: 2, samples: 2}
      panoramas_validation: {scenes: 1, views: 1, samples: 2}
      panoramas_test: {scenes: 1, views: 2, samples: 2}
      trajectories: {scenes: 1, samples: 1}
      objects: {scenes: 1, samples: 1}
    geometry:
      model: {backbone: null, width: 32, patch_pixels: 9, trunk_width: 32, structured: true}
      reuse: 2
      harsh_rate: 0.5
      ground_rate: 1
      emphasis: {tint: 2}
      schedule: {steps: 6, batch: 3, learning_rate: 0.002, validate_every: 3}
    objects: {vgg: null}
    sampling: {views: 1, steps: [1, 2], guidance: [2]}
    subject: {views: 8, pictures: 8, ridge: 0.1}
    controls:
      model: {width: 32, layers: 1, heads: 2}
      shares: {lamps: 64, lights: 48, soft: 48}
      reuse: {lamps: 2, lights: 2, soft: 2}
      schedule: {steps: 6, batch: 5, learning_rate: 0.002, validate_every: 3}
    unilight:
      items: {real_rounds: 1, scene_rounds: 1, moved_to_test: []}
      model:
        backbone: null
        text_backbone: sentence-transformers/all-MiniLM-L6-v2
        pictures:
          image: {size: [32, 32], patch_pixels: 16, cells: [2, 2]}
          irradiance: {size: [16, 16], patch_pixels: 8, cells: [2, 2]}
          envmap: {size: [24, 48], patch_pixels: 12, cells: [3, 6]}
        width: 32
        layers: 1
        tuned: false
      shares: {real: 1, rendered: 1, scene: 1}
      sh_weight: 10
      schedule: {steps: 6, batch: 8, learning_rate: 0.002, validate_every: 3}
    generator:
      model: {height: 24, widths: [16, 16, 32], layers: 1}
      shares: {real: 1, rendered: 1, scene: 1}
      reuse: 2
      schedule: {steps: 4, batch: 8, learning_rate: 0.002, validate_every: 4}
    tune:
      items: 8
      schedule: {steps: 2, batch: 4, learning_rate: 0.0001, validate_every: 2}
    reference:
      views: 8
      reuse: 2
      schedule: {steps: 3, batch: 2, learning_rate: 0.002, validate_every: 3}
    ablate_hints:
      model: {width: 32, layers: 1, heads: 2}
      reuse: 2
      schedule: {steps: 2, batch: 2, learning_rate: 0.002, validate_every: 2}
    ablate_unilight:
      schedule: {steps: 2, batch: 6, learning_rate: 0.002, validate_every: 2}
      variants:
        default: {}
        seed_1: {schedule: {seed: 1}}
        degree_5: {model: {tokens: 1, sh_degree: 5}}
