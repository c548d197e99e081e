"""Verifying a build, comparing two builds, and writing a journal's replication package."""
