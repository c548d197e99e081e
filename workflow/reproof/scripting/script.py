"""A Python script of the user's: what it defines and needs, found without running it."""

import ast
import importlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType

from reproof.errors import InputError
from reproof.scripting.faults import faults_in

_folders_on_path: set[Path] = set()


@dataclass(frozen=True)
class ScriptSource:
    """A script's path and its syntax tree."""

    path: Path
    tree: ast.Module

    @classmethod
    def read(cls, path: Path) -> "ScriptSource":
        if not path.is_file():
            raise InputError(f"this needs a function in {path}, but there is no such file")
        try:
            return cls(path, ast.parse(path.read_bytes(), str(path)))
        except SyntaxError as error:
            cause = f"not valid Python: {error.msg}"
            raise InputError(cause, path, f"line {error.lineno}") from None

    @property
    def functions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)}

    @property
    def names(self) -> list[str]:
        """What the script defines, assigns or imports."""
        others = [node for node in self.tree.body if not isinstance(node, ast.FunctionDef)]
        aliases = (part for part in _walk(others) if isinstance(part, ast.alias))
        return [*self.functions, *_names_in(others), *(a.asname or a.name for a in aliases)]

    def used_by(self, functions: Iterable[str]) -> "ScriptSource":
        """The script without the functions that these do not call, directly or indirectly.

        Editing a figure's function then leaves the code of a simulation unchanged.
        """
        defined = self.functions
        reached = [node for node in self.tree.body if not isinstance(node, ast.FunctionDef)]
        wanted = {*functions, *_names_in(reached)}
        while found := [defined.pop(name) for name in sorted(wanted) if name in defined]:
            reached += found
            wanted = set(_names_in(found))
        return ScriptSource(self.path, ast.Module(reached, []))

    @property
    def code(self) -> str:
        """The code in a form that comments and layout do not change."""
        return ast.dump(self.tree)

    @property
    def strings(self) -> list[str]:
        """Every string that is written out in the code. Some may be the paths of files."""
        constants = (node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant))
        return list(dict.fromkeys(value for value in constants if isinstance(value, str)))

    def local_modules(self) -> list["ScriptSource"]:
        """The modules in the script's folder that it imports, directly or through one another."""
        found, pending = {self.path: self}, [self]
        while pending:
            for path in pending.pop()._imported_paths(self.path.parent):
                if path not in found and path.is_file():
                    found[path] = ScriptSource.read(path)
                    pending.append(found[path])
        return [found[path] for path in sorted(found) if path != self.path]

    def run(self) -> ModuleType:
        """Run the script and its local modules afresh, from their source."""
        _import_only_from(self.path.parent.resolve())
        # Python trusts cached bytecode while the source has the same size and timestamp.
        for local in self.local_modules():
            Path(cache_from_source(str(local.path))).unlink(missing_ok=True)
        module = sys.modules[f"_script_{self.path.stem}"] = ModuleType(f"_script_{self.path.stem}")
        module.__file__ = str(self.path)
        with faults_in(self.path):
            exec(compile(self.tree, self.path, "exec"), vars(module))
        return module

    def _imported_paths(self, folder: Path) -> Iterator[Path]:
        """The files that each import would run, if they exist."""
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Import):
                start, modules = folder, [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                start = self.path.parents[node.level - 1] if node.level else folder
                modules = [f"{node.module or ''}.{alias.name}" for alias in node.names]
            else:
                continue
            for module in modules:
                path = start
                for part in filter(None, module.split(".")):
                    path /= part
                    yield from (path.with_name(f"{part}.py"), path / "__init__.py")


def _import_only_from(folder: Path) -> None:
    """Put this folder on the path, and forget what earlier scripts imported from theirs.

    A notebook runs scripts again after an edit, and those of several projects.
    """
    for earlier in _folders_on_path:
        sys.path[:] = [entry for entry in sys.path if entry != str(earlier)]
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(f"{earlier}/"):
                del sys.modules[name]
    _folders_on_path.clear()
    _folders_on_path.add(folder)
    sys.path.append(str(folder))
    importlib.invalidate_caches()


def _walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (part for node in nodes for part in ast.walk(node))


def _names_in(nodes: Iterable[ast.AST]) -> list[str]:
    return [part.id for part in _walk(nodes) if isinstance(part, ast.Name)]
