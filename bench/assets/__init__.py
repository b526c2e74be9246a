"""The assets stage: maps, textures, furniture and bodies, each assigned to one split."""
