"""What the user's documents need to compile on Overleaf, and where it goes in the zip."""

import os
from collections.abc import Collection
from pathlib import Path

from reproof.documents.latex_package import numbers_file
from reproof.documents.layout import Documents
from reproof.documents.number_index import only_named
from reproof.errors import InputError
from reproof.spec.project import LATEX_PACKAGE, is_generated_latex
from reproof.typeset.text import slug


def overleaf_files(
    documents: Documents, read: Collection[str], private: Collection[str]
) -> dict[str, bytes]:
    """The files that the documents `read`, by their paths from the folder that holds them all.

    Every study's numbers, tables and figures go in too, so that coauthors can add any. Of a
    `private` study, only those that the documents show do.
    """
    root, paths = documents.project.root, set(map(Path, read))
    if outside := sorted(path for path in paths if path.is_absolute()):
        cause = "this file is outside the project; copy it in, and have the document read the copy"
        raise InputError(cause, outside[0])
    sources = ((root / path).read_bytes() for path in paths if not is_generated_latex(path))
    text, files = b"{".join(sources).decode(errors="replace"), {}
    for folder in (folder / LATEX_PACKAGE for folder in documents.folders):
        if (folder / "index.tex") not in paths:
            continue
        found = (path.relative_to(root) for path in (root / folder).rglob("[!.]*.*"))
        paths.update(path for path in found if path.parent.name not in map(slug, private))
        for numbers in paths & {folder / numbers_file(study) for study in private}:
            files[numbers] = only_named((root / numbers).read_text("utf-8"), text).encode()
    files |= {path: (root / path).read_bytes() for path in paths - files.keys()}
    top = os.path.commonpath([path.parent for path in paths])
    return {path.relative_to(top).as_posix(): content for path, content in files.items()}
