"""The line of YAML, and the edit of the published file, that apply a hint."""

import re
from typing import Any

import yaml

from reproof.check.hints.fits import Cell, Edit, PrintedFit
from reproof.spec.model import COVARIANCE_KEYS


def yaml_line(content: dict[str, Any]) -> str:
    """A mapping on one line. A key that is to be left empty gets `~`."""
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 10**6}
    text: str = yaml.safe_dump(content, default_flow_style=True, **style)
    return re.sub(r": null(?=[,}])", ": ~", text).strip()[1:-1]


def written_name(fit: PrintedFit) -> str:
    """The name under `models` in the study file, where `for_each` is not yet expanded."""
    declared = fit.results.study.declared_name(fit.name)
    return declared.partition("@")[0] if fit.results.study.choices(declared) else declared


def remedy(
    fit: PrintedFit, edit: Edit, fixed: list[Cell], needs_own_model: bool
) -> tuple[str, str]:
    """The line for the study file, and the edit of the published file. Either may be empty.

    `needs_own_model` says that other fits share the model's keys, and must keep them.
    """
    study, keys = fit.results.study, [cell.key for cell in fixed]
    if edit.renamed:
        return "", "; ".join(_moved(fit.prefix + key, edit.renamed[key]) for key in keys)
    if edit.explained:
        names = {key: re.sub(r"\W+", "_", f"{fit.prefix}{key}_as_printed") for key in keys}
        rows = (f"set explained_by of {fit.prefix}{key} to {name}" for key, name in names.items())
        values = {name: edit.explained[key] for key, name in names.items()}
        return yaml_line({"values": values}), "; ".join(rows)
    if edit.sample:
        samples = {written_name(fit): {"samples": [*fit.model.samples, edit.sample]}}
        line = "" if edit.sample in fit.model.samples else yaml_line({"models": samples})
        return line, _moved(fit.prefix, f"{fit.name}/{edit.sample}/")
    if needs_own_model:
        declared = study.declared_name(fit.name)
        name = re.sub(r"\W+", "_", f"{fit.name}_{fit.sample}")
        while name in study.models:
            name += "_"
        model = {"extends": declared, "samples": fit.sample} | edit.model
        new = f"{name}{fit.name.removeprefix(declared)}/{fit.sample}/"
        return yaml_line({"models": {name: model}}), _moved(fit.prefix, new)
    # Only `extends` lets one covariance replace another. Beside it, the other must be emptied.
    replaced = COVARIANCE_KEYS if edit.model.keys() & {"vcov", "cluster"} else ()
    emptied = [key for key in replaced if key in fit.model.model_fields_set - edit.model.keys()]
    return yaml_line({"models": {written_name(fit): edit.model | dict.fromkeys(emptied)}}), ""


def _moved(old: str, new: str) -> str:
    return f"replace {old} with {new}"
