# `make` sets up .venv and builds the paper. It needs only Python 3.11 or newer.
PYTHON ?= python3
CORES ?= 4
BIN := .venv/bin
READY := .venv/.synced
# Rules of your own find the environment's python.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: all check clean

all: $(READY)
	$(BIN)/snakemake --cores $(CORES)

check: $(READY)
	$(BIN)/snakemake --cores $(CORES) check

clean:
	find results -mindepth 1 ! -path results/README.md -delete
	rm -rf logs .snakemake

# The first run writes uv.lock, with the version of every package. Keep it with the project.
$(READY): pyproject.toml $(wildcard uv.lock) | .uv/bin/uv
	.uv/bin/uv sync --inexact --python .uv/bin/python
	touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet uv
