"""Snakemake finds a logger plugin by its package's name: this one is `--logger reproof`."""

from reproof.pipeline.running.progress import LogHandler

__all__ = ["LogHandler"]
