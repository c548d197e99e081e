# On every push, GitHub builds the project from its raw data and checks every printed number.
# pyproject.toml must name reproof by a Git URL, since GitHub cannot read a path on your machine.
name: Check

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # Private data are not in the repository, so their studies are named as skipped.
      SETTINGS: skip_private=true
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install reproof
        run: |
          if grep --quiet '^[^#]*"reproof.* @ file:' pyproject.toml; then
            echo '::error file=pyproject.toml::GitHub cannot install reproof from a path on your' \
              'machine. Change its line to "reproof[rd] @ git+https://HOST/OWNER/reproof@COMMIT".'
            exit 1
          fi
          python -m pip install uv
          uv sync
          echo "$PWD/.venv/bin" >> "$GITHUB_PATH"

      # The built-in paper needs no TeX. Add here any other packages that your documents load.
      - name: Install LaTeX, if the project has documents of its own
        run: |
          if grep --quiet '^documents:' config/config.yaml; then
            sudo apt-get update
            sudo apt-get install --yes --no-install-recommends latexmk biber lmodern cm-super \
              texlive-latex-extra texlive-fonts-recommended texlive-publishers texlive-science \
              texlive-bibtex-extra texlive-plain-generic texlive-xetex texlive-luatex
          fi

      - name: Fetch the data that may not be redistributed
        run: snakemake fetch --cores 1 --config "$SETTINGS"

      - name: Build
        run: snakemake --cores all --config "$SETTINGS"

      - name: Check
        run: snakemake check --cores all --config "$SETTINGS" 2>&1 | tee -a "$GITHUB_STEP_SUMMARY"
