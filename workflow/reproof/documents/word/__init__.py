"""The paper and its tables as Word files."""
