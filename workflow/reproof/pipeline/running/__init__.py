"""A run of Snakemake: starting it, its lock and its progress, and what it clears away."""
