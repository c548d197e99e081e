"""Generalised linear models: binary, fractional and count outcomes with one index x'b."""
