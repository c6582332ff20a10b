"""Experiments beside the grid, each a target of the workflow."""
