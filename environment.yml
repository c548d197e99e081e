# The dependencies are listed once, in pyproject.toml. Snakemake is not on conda-forge.
name: reproof
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip>=23.1
  - pip:
      # This builds its pure-Python version where it has no wheel, so that no compiler is needed.
      - immutables --config-settings=--global-option=build_py --config-settings=--build-option=--skip-build
      - --editable .[rd]
