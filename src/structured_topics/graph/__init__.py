"""Graphs of senses, their partitions, and what the kernels share."""
