# What all the rules share.
#
# `reproof job estimate …` calls the function `estimate` in reproof/pipeline/jobs/. Each rule's
# `fingerprint` is a hash of the sections of the study file that it uses, and of the part of the
# study's script. It also changes when one of the job's files is no longer as the job left it.

import re
from pathlib import Path

from reproof.pipeline.running.run import Run

RUN = Run(config, logger)
PLAN = RUN.plan
TABLE_NAMES = sorted(
    {name for one in PLAN.studies.values() for name in one.exhibits["tables"]}
)
BUILT_IN_LATEX = ["results/paper"] * PLAN.has_paper


wildcard_constraints:
    study="|".join(map(re.escape, PLAN.studies)) or "(?!)",


def fingerprint_of(output):
    return lambda wildcards: RUN.parameters[output.format_map(dict(wildcards))]


def declarations_of(step):
    """The study file and the like. An edit to them is ignored unless it changes this step."""

    def files(wildcards):
        paths = PLAN.studies[wildcards.study].steps[step].declarations
        is_valid = RUN.receipts.is_valid(f"results/{wildcards.study}/{step}")
        return [ancient(path) if is_valid else path for path in paths]

    return files


def script_files_of(step):
    """What the study's script imports or opens in this step."""
    return lambda wildcards: PLAN.studies[wildcards.study].steps[step].script_files


def if_planned(output):
    """The output of a step that only some studies have."""

    def files(wildcards):
        has_step = Path(output).name in PLAN.studies[wildcards.study].steps
        return [output.format(study=wildcards.study)] * has_step

    return files


def parts_of(step):
    """The shares of the study's experiments that are large enough for several jobs."""
    return lambda wildcards: [
        f".snakemake/reproof/{wildcards.study}/{step}/{name}/{job}.jsonl"
        for name, jobs in PLAN.studies[wildcards.study].parts[step].items()
        for job in range(jobs)
    ]


def memory_for_study(wildcards, attempt):
    return RUN.memory(PLAN.studies[wildcards.study].data, attempt)


def preparation_files(wildcards):
    prepared = f"data/derived/{wildcards.name}.parquet"
    script = PLAN.sources.preparations[prepared].script
    return {
        "script": ancient(script) if RUN.receipts.is_valid(prepared) else script,
        "data": PLAN.sources.inputs(prepared),
        "descriptions": PLAN.sources.descriptions(prepared),
    }


def memory_for_preparation(wildcards, attempt):
    return RUN.memory(preparation_files(wildcards)["data"], attempt)


def data_of_study(wildcards):
    return PLAN.studies[wildcards.study].data


def published_values(wildcards):
    path = RUN.project.published(wildcards.study)
    return [path.as_posix()] * path.exists()


def exhibit_files(study, kind, *suffixes):
    return [
        f"results/{{study}}/{kind}/{name}.{suffix}"
        for name in PLAN.studies[study].exhibits[kind]
        for suffix in suffixes
    ]


def source_of_document(wildcards):
    return PLAN.documents.pdfs[f"results/paper.documents/{wildcards.name}.pdf"]


def made_for_document(wildcards):
    """The pictures and tables that the user's own rules make, and that the document names."""
    outputs = {str(file) for one in workflow.rules for file in one.output}
    own = sorted(file for file in outputs - set(PLAN.fingerprints) if "{" not in file)
    return list(PLAN.documents.mentioned(source_of_document(wildcards), own))


def prose_files(wildcards):
    return PLAN.prose
