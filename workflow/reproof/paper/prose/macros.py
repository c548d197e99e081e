"""The macros that prose uses to name numbers, exhibits, studies, claims, labels and works."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from reproof.errors import InputError, located, quoted, unknown
from reproof.keyed import Numbers
from reproof.paper.built import KINDS, BuiltStudy, counts
from reproof.paper.checks.scorecard import as_printed
from reproof.paper.prose.bibliography import Bibliography
from reproof.paper.prose.exercises import Exercise, Exercises
from reproof.paper.prose.scanner import Call, Macro, Passage, expand, read_source
from reproof.paper.templates import TEMPLATES
from reproof.paper.tree import LatexTree, PlacedExhibit, ProseNumber
from reproof.spec.project import Project
from reproof.tables.output.render import table_label
from reproof.typeset.formats import format_number
from reproof.typeset.templating import fill
from reproof.typeset.text import slug, to_latex, to_unicode_latex

CITING = ("cite", "citet", "citep", "citealt", "citealp", "citeauthor", "citeyear", "citeyearpar")
REFERRING = ("ref", "eqref", "autoref", "pageref")
PICTURES = ("", ".pdf", ".png", ".jpg", ".jpeg")
OF_STUDY = "::"
STALE = " \\textbf{[This statement no longer holds.]}"


def section_label(study: str) -> str:
    return f"{slug(study)}:study:section"


def exhibit_label(study: str, kind: str, name: str) -> str:
    return f"{slug(study)}:{kind}:{slug(name)}"


def _own_label(study: str, name: str) -> str:
    return f"{slug(study) or 'paper:own'}:{slug(name)}"


def _unescaped(name: str) -> str:
    return re.sub(r"\\([%&_#$])", r"\1", name)


@dataclass
class Prose:
    """Expands the macros in the user's files, and adds the files to the tree.

    In its methods, `study` is the study whose section is being read, and is empty for paper.tex.
    """

    project: Project
    built: dict[str, BuiltStudy]
    tree: LatexTree
    bibliography: Bibliography
    cites: bool = False
    citation_style: str = "plainnat"
    exercises: Exercises = field(default_factory=Exercises)
    _labels: dict[tuple[str, str], Call] = field(default_factory=dict)
    _references: list[tuple[str, str, Call]] = field(default_factory=list)

    def add(
        self,
        source: Path,
        file: str,
        study: str,
        more: dict[str, Macro] | None = None,
        text: str | None = None,
    ) -> str:
        """Add the user's file `source` to the tree as `file`, and return its \\input command.

        `text` replaces the file's content, and `more` are macros that only this file may use.
        """
        if file in self.tree.texts:
            raise InputError(f"{quoted(source)} is included in the paper twice")
        self.tree.texts[file] = ""
        if source.is_relative_to(self.project.paper):
            self.tree.manifest.origins[file] = source.relative_to(self.project.root).as_posix()
        macros = dict(more or {})
        macros |= {
            "result": Macro(partial(self._result, study)),
            "printed": Macro(partial(self._printed, study)),
            "studyref": Macro(self._study_reference),
            "ifstudy": Macro(partial(self._if_study, macros), passages=2),
            "claim": Macro(partial(self._claim, study, macros), passages=1),
            "exercise": Macro(partial(self._exercise, study), named=False, passages=2),
            "label": Macro(partial(self._label, study)),
            "input": Macro(partial(self._input, study, macros)),
            "include": Macro(partial(self._input, study, macros)),
            "includegraphics": Macro(self._picture),
            "bibliographystyle": Macro(self._citation_style),
            "bibliography": Macro(_bibliography),
            "today": Macro(_today, named=False),
            **{name: Macro(partial(self._reference, study)) for name in REFERRING},
            **{name: Macro(self._citation) for name in (*CITING, "nocite")},
            **{f"show{kind}": Macro(partial(self._show, study, kind)) for kind in KINDS},
            **{f"{kind}ref": Macro(partial(self._exhibit_ref, study, kind)) for kind in KINDS},
        }
        passage = Passage(read_source(source) if text is None else text, 1)
        return self.tree.add(file, expand(passage, source, macros))

    def place(self, study: BuiltStudy, kind: str, name: str) -> str:
        """Add a table or figure to the tree, and return the LaTeX that includes it."""
        stem = f"exhibits/{slug(study.name)}/{kind}-{slug(name)}"
        label = exhibit_label(study.name, kind, name)
        if kind == "table":
            latex = study.exhibit_file(kind, name, "tex").read_text(encoding="utf-8")
            latex = latex.replace(f"\\label{{{table_label(name)}}}", f"\\label{{{label}}}")
        else:
            self.tree.copies[f"{stem}.pdf"] = study.exhibit_file(kind, name, "pdf")
            latex = fill(
                TEMPLATES / "figure.tex",
                file=f"{stem}.pdf",
                label=label,
                **study.exhibits[kind][name],
            )
        # A table that runs over pages would overtake the floats that are waiting.
        barrier = "\n\n\\floatbarrier\n\n" if "\\begin{longtable}" in latex else "\\floatlimit{8}"
        return barrier + self.tree.add(
            f"{stem}.tex", latex, PlacedExhibit(kind, study.name, name, label)
        )

    def unplaced(self, study: BuiltStudy) -> list[tuple[str, str]]:
        """The kind and name of each table or figure that the prose has not shown yet."""
        placed = {exhibit.label for exhibit in self.tree.manifest.exhibits.values()}
        exhibits = [(kind, name) for kind in KINDS for name in study.exhibits[kind]]
        return [each for each in exhibits if exhibit_label(study.name, *each) not in placed]

    def check_references(self) -> None:
        for study, name, call in self._references:
            if (study, name) not in self._labels:
                with located(call.file, f"line {call.line}"):
                    raise unknown("label", name, (n for s, n in self._labels if s == study))

    def _owner(self, study: str, call: Call) -> tuple[str, str]:
        """Split `study::name`. A bare name is this study's, and `::name` is the whole paper's."""
        owner, marked, name = _unescaped(call.argument).partition(OF_STUDY)
        if not marked:
            return study, owner
        if owner and owner not in self.built:
            self._must_exist(owner)
            advice = f"put this inside \\ifstudy{{{owner}}}{{...}}{{...}}"
            raise InputError(f"the study {quoted(owner)} is not in this build; {advice}")
        return owner, name

    def _must_exist(self, study: str) -> None:
        written = (path.stem for path in self.project.paper.glob("sections/*.tex"))
        known = [*self.built, *self.project.study_files(), *written]
        if study not in known:
            raise unknown("study", study, known)

    def _study(self, owner: str, call: Call) -> BuiltStudy:
        if not owner:
            example = f"\\{call.name}{{study{OF_STUDY}{call.argument}}}"
            raise InputError(f"outside a study's section, name the study, as in {example}")
        return self.built[owner]

    def _keyed(self, number: ProseNumber) -> str:
        """Record a number in the manifest, and return the LaTeX that prints it."""
        numbers = self.tree.manifest.numbers
        numbers.append(number)
        return f"\\keyed{{{len(numbers) - 1}}}{{{to_latex(number.shown)}}}"

    def _result(self, study: str, call: Call) -> str:
        owner, key = self._owner(study, call)
        if key.startswith("scorecard/"):
            tally = counts([self.built[owner]] if owner else list(self.built.values()))
            value = Numbers({f"scorecard/{name}": count for name, count in tally.items()})[key]
        else:
            value = self._study(owner, call).numbers[key]
        shown = format_number(value, ",".join(call.options))
        return self._keyed(ProseNumber(owner, key, value, shown))

    def _printed(self, study: str, call: Call) -> str:
        owner, key = self._owner(study, call)
        built = self._study(owner, call)
        if not (checks := built.checks_of(key)):
            raise unknown("published key", key, (check.key for check in built.checks))
        if call.options:
            sources = {check.source: check for check in checks}
            if (source := _unescaped(call.options[0])) not in sources:
                raise unknown("source for this key", source, sources)
            checks = [sources[source]]
        return self._keyed(ProseNumber(owner, key, built.numbers.get(key), as_printed(checks[0])))

    def _exhibit(self, study: str, kind: str, call: Call) -> tuple[BuiltStudy, str]:
        owner, name = self._owner(study, call)
        built = self._study(owner, call)
        if name not in built.exhibits[kind]:
            raise unknown(kind, name, built.exhibits[kind])
        return built, name

    def _show(self, study: str, kind: str, call: Call) -> str:
        built, name = self._exhibit(study, kind, call)
        if built.name != study:
            raise InputError(
                f"a {kind} can be shown only in its own study's section; use \\{kind}ref here"
            )
        if (kind, name) not in self.unplaced(built):
            raise InputError(f"the {kind} {quoted(name)} is already shown; use \\{kind}ref here")
        return self.place(built, kind, name)

    def _exhibit_ref(self, study: str, kind: str, call: Call) -> str:
        built, name = self._exhibit(study, kind, call)
        number = f"\\ref{{{exhibit_label(built.name, kind, name)}}}"
        return number if call.star else f"{kind.capitalize()}~{number}"

    def _study_reference(self, call: Call) -> str:
        study = _unescaped(call.argument)
        if study in self.built:
            return "Section~" * (not call.star) + f"\\ref{{{section_label(study)}}}"
        self._must_exist(study)
        return f"the study \\texttt{{{to_unicode_latex(study)}}}"

    def _if_study(self, macros: dict[str, Macro], call: Call) -> str:
        wanted = (name.strip() for name in _unescaped(call.argument).split(","))
        branch = call.passages[0 if all(name in self.built for name in wanted) else 1]
        return _in_place(branch, call, macros)

    def _claim(self, study: str, macros: dict[str, Macro], call: Call) -> str:
        owner, name = self._owner(study, call)
        claims = {" ".join(each.claim.split()): each for each in self._study(owner, call).claims}
        if name not in claims:
            raise unknown("claim", name, claims)
        return _in_place(call.passages[0], call, macros) + STALE * claims[name].fails

    def _exercise(self, study: str, call: Call) -> str:
        if not study:
            raise InputError("\\exercise can be used only in a study's section, in paper/sections/")
        number, inputs = len(self.exercises.given) + 1, []
        for part, passage in zip(("question", "answer"), call.passages, strict=True):
            # Comment lines keep the text on the line that it has in the user's file.
            text = "%\n" * (passage.line - 1) + passage.text
            inputs.append(self.add(call.file, f"exercises/{part}-{number}.tex", study, text=text))
        self.exercises.given.append(Exercise(number, section_label(study), *inputs))
        return ""

    def _label(self, study: str, call: Call) -> str:
        first = self._labels.setdefault((study, call.argument), call)
        if first is not call:
            raise InputError(f"the label {quoted(call.argument)} is also on line {first.line}")
        return call.rewritten(_own_label(study, call.argument))

    def _reference(self, study: str, call: Call) -> str:
        owner, name = self._owner(study, call)
        self._references.append((owner, name, call))
        return call.rewritten(_own_label(owner, name))

    def _citation(self, call: Call) -> str:
        keys = [key.strip() for key in call.argument.split(",")]
        for key in keys:
            if key not in self.bibliography.works and (call.name, key) != ("nocite", "*"):
                raise unknown("citation", key, self.bibliography.works)
        self.cites = True
        # natbib and pandoc read a bare \cite differently.
        name = call.name if call.name != "cite" else "citep" if call.options else "citet"
        return call.rewritten(",".join(keys), name)

    def _citation_style(self, call: Call) -> str:
        self.citation_style = call.argument
        return ""

    def _own_file(self, name: str, suffixes: Iterable[str]) -> Path:
        """Find a file under paper/. Others are refused, so that the tree is self-contained."""
        for path in (self.project.paper / (name + suffix) for suffix in suffixes):
            if path.is_file() and not Path(name).is_absolute() and ".." not in Path(name).parts:
                return path
        raise InputError(
            f"there is no file {quoted(name)} in paper/; give its path from that folder"
        )

    def _input(self, study: str, macros: dict[str, Macro], call: Call) -> str:
        source = self._own_file(call.argument, (".tex", ""))
        return self.add(source, f"own/{slug(call.argument)}.tex", study, macros)

    def _picture(self, call: Call) -> str:
        source = self._own_file(call.argument, PICTURES)
        stem = source.relative_to(self.project.paper).with_suffix("").as_posix()
        file = f"own/{slug(stem)}{source.suffix.lower()}"
        self.tree.copies[file] = source
        if source.suffix == ".pdf" and source.with_suffix(".svg").is_file():
            self.tree.copies[f"own/{slug(stem)}.svg"] = source.with_suffix(".svg")
        return call.rewritten(file)


def _in_place(passage: Passage, call: Call, macros: dict[str, Macro]) -> str:
    """Expand one argument of a macro, keeping its line number for error messages."""
    skipped = "%\n" * (passage.line - call.line)
    return skipped + "{}" * bool(skipped) + expand(passage, call.file, macros)


def _bibliography(call: Call) -> str:
    raise InputError(
        "write \\showreferences instead of \\bibliography; it reads the .bib files in paper/"
    )


def _today(call: Call) -> str:
    raise InputError("\\today would change the paper from one day to the next; write the date out")
