"""Describing light: colour, image files, and what its models share."""
