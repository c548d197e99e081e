"""Where a data file comes from: its checksum, downloading it, and whether it may be shared."""
