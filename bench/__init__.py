"""The pipeline that makes and scores the weights: one DVC stage per runnable module."""
