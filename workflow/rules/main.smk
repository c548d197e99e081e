# The whole workflow, a file for each stage. Data flow from the top of this list to the bottom.

from reproof.pipeline.previous_build import remember_numbers


include: "common.smk"
include: "prepare.smk"
include: "clean.smk"
include: "estimate.smk"
include: "simulate.smk"
include: "numbers.smk"
include: "check.smk"
include: "exhibits.smk"
include: "paper.smk"
include: "documents.smk"
include: "report.smk"


EVERYTHING = [
    *PLAN.outputs(),
    "results/scorecard.csv",
    *BUILT_IN_LATEX,
    *PLAN.papers,
    "results/tables.xlsx",
    "results/build.json",
    REPORT_FILES,
]


rule reproof_results:
    """What reproof's own rules make, without anything else that the Snakefile lists under `all`."""
    input:
        EVERYTHING,


onstart:
    remember_numbers(RUN.project)
    RUN.start()


onsuccess:
    RUN.report_success()


onerror:
    RUN.report_failure()
