# `make` builds the paper and `make test` checks the code. Both need only Python 3.11 or newer.
PYTHON ?= python3
CORES ?= 4
BIN := .venv/bin
READY := .venv/.synced
TEST_TOOLS := .venv/.synced-with-test-tools
SYNC := .uv/bin/uv sync --frozen --inexact --extra rd --python .uv/bin/python --no-compile-bytecode
# Every job is a new process, and some environments forbid those to save bytecode. The libraries'
# own tests are never imported, and their bytecode would take 80 MB.
COMPILE := $(BIN)/python -m compileall -qq -j 0 -x 'site-packages/.*/tests/'
# Rules of your own find the environment's python.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: all check test lint keys test-cluster benchmark clean

all: $(READY)
	$(BIN)/snakemake --cores $(CORES)

check: $(READY)
	$(BIN)/snakemake --cores $(CORES) check

test: lint
	$(COMPILE) workflow/reproof
	$(BIN)/pytest --numprocesses=auto --dist=loadfile --no-loadscope-reorder

lint: $(TEST_TOOLS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/mypy

# Writes docs/reference/keys.md from the schema.
keys: $(READY)
	$(BIN)/python tools/key_reference.py

# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
test-cluster: $(READY)
	.uv/bin/uv run --frozen --isolated --no-dev --extra slurm python tests/cluster/prove.py

# The comparisons with R need Rscript, with quantreg and did.
benchmark: $(READY)
	$(BIN)/python -m benchmarks $(SUITES)

clean:
	find results -mindepth 1 ! -path results/README.md -delete
	rm -rf logs .snakemake

$(READY): pyproject.toml uv.lock | .uv/bin/uv
	$(SYNC) --no-dev
	-$(COMPILE) .venv/lib workflow/reproof
	touch $@

$(TEST_TOOLS): pyproject.toml uv.lock | .uv/bin/uv
	$(SYNC)
	-$(COMPILE) .venv/lib
	touch $@ $(READY)

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv
