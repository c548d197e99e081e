"""Show a study in the terminal and on its page, wait for a save, and show it again."""

import sys
import time
import traceback
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from rich.console import Console

from reproof.display.terminal import plain, screen_width
from reproof.errors import InputError, described
from reproof.spec.project import Project
from reproof.watch.page import empty_page
from reproof.watch.server import PageServer, View
from reproof.watch.session import Session


def watch(study_file: Path, project: Project, port: int, every_check: bool) -> NoReturn:
    # Python would trust the cached bytecode of a module that is saved twice within a second.
    sys.dont_write_bytecode = True
    with PageServer(empty_page(study_file.stem), port) as server:
        print(f"Watching {study_file}, at {server.address}", flush=True)
        session = Session(study_file, project, every_check)
        while True:
            is_finished = _show_update(session, server)
            session.files.wait(for_change=is_finished)


def _show_update(session: Session, server: PageServer) -> bool:
    """Return False if another save cut the update short."""
    console, started = Console(width=screen_width()), time.perf_counter()
    before, ready, error = server.view.parts, dict[str, str](), ""

    def show_progress() -> None:
        waiting = tuple(name for name in before if name not in ready)
        server.show(View("is being updated…", before | ready, waiting))

    show_progress()
    console.clear()
    try:
        with closing(session.update()) as parts:
            for part in parts:
                ready[part.name] = part.html
                show_progress()
                print(part.text, end="", flush=True)
                if session.steps.computed[-1:] == [part.name] and session.files.changed():
                    # Drawing is slow, and the next update makes the rest of this one pointless.
                    return False
    except (InputError, OSError, MemoryError) as fault:
        error = described(fault)
    except (Exception, SystemExit):
        # Neither a fault of ours nor a script's exit() should cost the user the warm session.
        error = traceback.format_exc()
    if error:
        status = "has an error."
        console.print(plain(""), plain(f"reproof: {error}", "bold red"), sep="\n", soft_wrap=True)
    else:
        steps = ", ".join(step.removesuffix(".csv") for step in session.steps.computed)
        status = f"is up to date. Computed in {time.perf_counter() - started:.2f} s: "
        status += f"{steps}." if steps else "only the tables."
    server.show(View(status, ready, error=error))
    lines = ["", f"{session.study_file.stem} {status}", f"{server.address} (Ctrl-C stops)"]
    console.print(plain("\n".join(lines), "dim"), soft_wrap=True)
    return True
