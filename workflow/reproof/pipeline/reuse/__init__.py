"""Reusing the figures and the refits that an edit has not touched, within a job that reruns."""
