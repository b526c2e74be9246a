"""The training stages: batches of rendered views, and each model's losses."""
