"""The stages of UniLight: its items, its training and its scores."""
