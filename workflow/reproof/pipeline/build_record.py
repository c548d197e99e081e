"""results/build.json: what a build read and made, for `verify`, `package` and the web page."""

import json
from pathlib import Path
from typing import Any

from reproof.pipeline.planning.plan import Plan
from reproof.pipeline.receipts import Receipt, Receipts
from reproof.spec.project import is_generated_latex

PAPER = "results/paper"
OF_THE_PROJECT = ("results/scorecard.csv", "results/tables.xlsx", "results/build.json")


def build_record(plan: Plan) -> dict[str, Any]:
    """Paths start from the project's root, but for any that lie outside it.

    `reads` has each study's data files, with the other files that its script needs. `derived` has
    what each generated data file is made from. `read` has every source file, those of the studies
    that wait for their data too. `text` has those of them that the paper and the documents
    read. `made` has the results.
    """
    receipts = Receipts(plan.project, plan.fingerprints).upstream(*plan.outputs())

    def opened(prefix: str) -> list[str]:
        files = (f for job, one in receipts.items() if job.startswith(prefix) for f in one.opened)
        return sorted({file for file in files if Path(file).is_file()})

    reads = {name: [*one.reads, *opened(f"results/{name}/")] for name, one in plan.chosen.items()}
    waiting = plan.sources.upstream(file for name in plan.not_run for file in reads[name])
    derived = plan.sources.lineage(plan.data) | plan.sources.made_by_scripts(waiting)
    derived = {file: [*inputs, *opened(file)] for file, inputs in sorted(derived.items())}
    made = [file for output in plan.outputs() for file in _outermost(receipts[output].outputs)]
    return {
        "studies": list(plan.studies),
        "not_run": list(plan.not_run),
        "config": plan.settings,
        "reads": reads,
        "derived": derived,
        "read": _source_files(plan, [*reads.values(), *derived.values()], set(derived)),
        "text": _text_files(plan),
        "made": [*made, *[PAPER] * plan.has_paper, *plan.papers, *OF_THE_PROJECT],
    }


def read_by_documents(plan: Plan) -> list[str]:
    """Every file that TeX read for the project's own documents, the generated ones too."""
    receipts = filter(None, (Receipt.read(plan.project, pdf) for pdf in plan.documents.pdfs))
    files = {file for receipt in receipts for file in receipt.opened}
    return sorted(files - {plan.project.date.as_posix()})


def _text_files(plan: Plan) -> list[str]:
    files = {file for file in read_by_documents(plan) if not is_generated_latex(Path(file))}
    if plan.documents.sources and not plan.config["date"]:
        files.add(plan.project.date.as_posix())
    if plan.has_paper:
        files.update(json.loads(Path(PAPER, "manifest.json").read_bytes())["origins"].values())
    return sorted(files)


def rule_graph(plan: Plan) -> dict[str, list[str]]:
    """Each rule behind the paper, with those whose results it reads and that no other implies."""
    receipts = Receipts(plan.project, plan.fingerprints).upstream(PAPER)
    needs: dict[str, set[str]] = {}
    for output in filter(receipts.__contains__, plan.fingerprints):
        earlier = (receipts[file].rule for file in receipts[output].inputs if file in receipts)
        needs.setdefault(receipts[output].rule, set()).update(earlier)

    def behind(rule: str, seen: set[str]) -> set[str]:
        for other in needs[rule] - seen:
            seen |= behind(other, seen | {other})
        return seen

    def direct(rule: str) -> list[str]:
        others = needs[rule] - {rule}
        return sorted(
            others - {each for other in others for each in behind(other, set()) - {other}}
        )

    return {rule: direct(rule) for rule in needs}


def _source_files(plan: Plan, data: list[list[str]], derived: set[str]) -> list[str]:
    from reproof.spec.source import provenance_path

    project, studies = plan.project, plan.project.study_files()
    named = {Path(f) for files in (*data, plan.sources.own_rules.named_sources()) for f in files}
    paths = {Path("Snakefile"), project.config, *named, *map(provenance_path, named)}
    paths.update(map(Path, _text_files(plan)))
    for name, study in plan.chosen.items():
        paths.update((studies[name], project.published(name), project.prose(name)))
        paths.update(Path(file) for step in study.steps.values() for file in step.declarations)
    files = {path.as_posix() for path in paths if path.is_file()} - derived
    return sorted(file for file in files if not file.startswith("results/"))


def _outermost(outputs: dict[str, Any]) -> list[str]:
    return [file for file in outputs if Path(file).parent.as_posix() not in outputs]
