"""The grid that a config describes, and the steps that Snakemake runs for it."""
