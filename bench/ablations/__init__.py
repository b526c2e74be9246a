"""Variants of the models, each trained from nothing on one short schedule."""
