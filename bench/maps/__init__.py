"""Training and scoring the map generator."""
