"""Keeping the numbers of the build before, for `reproof diff`.

They lie outside results/, which must not depend on what was built earlier.
"""

from contextlib import suppress

from reproof.pipeline.digests import read_json, write_json
from reproof.spec.project import Project

Snapshot = dict[str, str]
"""The text of each study's numbers.csv."""
FILE = "earlier_numbers.json"


def last_two(project: Project) -> tuple[Snapshot, Snapshot]:
    """The last numbers that differed from those under results/, and those under results/."""
    saved = read_json(project.scratch / FILE) or {"before": {}, "latest": {}}
    # A failed or partial build may leave a study without numbers, which is no change to them.
    now = {name: text for name, text in saved["latest"].items() if name in project.study_files()}
    for name in project.study_files():
        if (file := project.output(name) / "numbers.csv").is_file():
            now[name] = file.read_text("utf-8")
    return saved["before" if now == saved["latest"] else "latest"], now


def remember_numbers(project: Project) -> None:
    """Keep the numbers that a build is about to replace. It never fails the build."""
    with suppress(OSError, UnicodeError):
        before, latest = last_two(project)
        write_json(project.scratch / FILE, {"before": before, "latest": latest})
