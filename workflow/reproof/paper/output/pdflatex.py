"""Compile the PDF with pdflatex and BibTeX, in as few passes as make the references stable."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from reproof.errors import InputError
from reproof.paper.output import tex
from reproof.paper.tree import MAIN, Manifest

MOST_PASSES = 6
CITED = re.compile(r"\\(?:no)?cite[a-z]*\*?(?:\[[^\]]*\])*\{([^}]*)\}")
# What changes the PDF only if the text refers to a page. The contents have a file of their own.
PAGE_NUMBERS = re.compile(r"^(\\newlabel\{.*?\}\{\{.*?\})\{\d+\}|^\\@writefile.*", re.MULTILINE)


def compile_latex(tree: Path, log: Path, cache: Path) -> bytes:
    """The folder `cache` holds the last build's auxiliary files, with which one pass often does.

    Passes go on until one writes what it read, so the PDF is the same with or without the cache.
    """
    sources = (path for path in tree.rglob("*") if path.suffix in (".tex", ".sty", ".cls"))
    names_pages = any(re.search(b"pageref|varioref", path.read_bytes()) for path in sources)
    # A printed page number can move its own target, so such a paper may have two stable layouts.
    if cache.exists() and not names_pages:
        # The files may need a package that the paper no longer loads.
        with suppress(InputError):
            return _compile(tree, log, cache, names_pages)
    shutil.rmtree(cache, ignore_errors=True)
    return _compile(tree, log, cache, names_pages)


def _compile(tree: Path, log: Path, cache: Path, names_pages: bool) -> bytes:
    manifest = Manifest.read(tree)
    log.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(tree, Path(scratch) / "paper"))
        _run_bibtex(folder, manifest)
        others = {*folder.iterdir(), folder / "paper.log", folder / "paper.pdf"}

        def auxiliary_files() -> dict[Path, str]:
            texts = {path: tex.read_if_written(path) for path in {*folder.iterdir()} - others}
            return texts if names_pages else {p: PAGE_NUMBERS.sub(r"\1", texts[p]) for p in texts}

        for path in cache.glob("*"):
            if folder / path.name not in others:
                shutil.copy(path, folder)
        for _ in range(MOST_PASSES):
            before = auxiliary_files()
            # A pass that only gathers the labels is quicker without its PDF.
            draft = [] if before else ["-draftmode"]
            finished = tex.run(["pdflatex", *tex.OPTIONS, *draft, MAIN], folder)
            transcript = tex.read_if_written(folder / "paper.log")
            log.write_text(transcript, encoding="utf-8")
            if finished.returncode:
                raise _latex_error(transcript or finished.stdout, manifest, log)
            if auxiliary_files() == before:
                break
        else:
            cause = f"the page numbers still change after {MOST_PASSES} runs of pdflatex"
            raise InputError(cause, log)
        if undefined := re.search(r"Warning: ((?:Reference|Citation) \S+) .*undefined", transcript):
            raise InputError(f"{undefined[1]} is undefined", log)
        cache.mkdir(parents=True, exist_ok=True)
        for path in before:
            shutil.copy(path, cache)
        return (folder / "paper.pdf").read_bytes()


def _run_bibtex(folder: Path, manifest: Manifest) -> None:
    """Run BibTeX on citations read from the source, which saves a pass of pdflatex."""
    source = "".join(map(tex.read_if_written, sorted(folder.rglob("*.tex"))))
    source = re.sub(r"(?<!\\)%.*", "", source)
    if not (databases := re.search(r"\\bibliography\{(.*?)\}", source)):
        return
    style = re.findall(r"\\bibliographystyle\{(.*?)\}", source)[0]
    requests = [f"\\citation{{{keys}}}" for keys in CITED.findall(source)]
    requests += [f"\\bibstyle{{{style}}}", f"\\bibdata{{{databases[1]}}}"]
    (folder / "cited.aux").write_text("\n".join(requests) + "\n", encoding="utf-8")
    output = tex.run(["bibtex", "-terse", "cited"], folder).stdout
    if "couldn't open style file" in output:
        cause = f"BibTeX cannot find the style {style}; put {style}.bst in paper/"
        raise manifest.error(cause, MAIN)
    for cause, line, file in tex.BIBTEX_ERROR.findall(output):
        if file.endswith(".bib"):
            raise manifest.error(f"BibTeX: {cause}", file, int(line))
    (folder / "cited.bbl").rename(folder / "paper.bbl")


def _latex_error(transcript: str, manifest: Manifest, log: Path) -> InputError:
    if not (error := tex.first_tex_error(transcript)):
        return InputError("pdflatex failed", log)
    if error.file.endswith(".bbl"):
        cause = f"in an entry of a .bib file, {error.cause}, near: {error.context[-60:]}"
        return InputError(cause, log)
    if error.file:
        return manifest.error(error.cause, error.file, error.line)
    return InputError(error.cause, log)
