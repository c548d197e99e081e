"""Jobs that are forked from one process behave like processes of their own."""

import os
import pkgutil
import signal
import sys
import time
from itertools import chain
from pathlib import Path

import pytest

from reproof.pipeline.jobs.fork_server import IMPORTS, JOBS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked only on Linux")
SCRIPT = """\
import os
import sys
import time
from pathlib import Path

import numpy as np


def note(results):
    parent = Path(f"/proc/{os.getppid()}/cmdline").read_text()
    seen, sys.seen = hasattr(sys, "seen"), True
    return {"forked": "fork_server" in parent, "seen": seen, "draw": np.random.random()}


def crash(results):
    os.kill(os.getpid(), 9)


def hang(results):
    Path("pids").write_text(f"{os.getpid()} {os.getppid()}")
    time.sleep(120)
"""


def project_of(new_checkout, function, *studies):
    files = {"data/raw/d.csv": "x,y\n1,1\n2,3\n3,2\n"}
    for name in studies:
        study = f"data: data/raw/d.csv\nmodels: {{m: {{formula: y ~ x}}}}\ncomputations: {function}"
        files |= {f"config/studies/{name}.yaml": study, f"workflow/scripts/{name}.py": SCRIPT}
    return new_checkout(files=files)


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@pytest.mark.not_preloaded
def test_jobs_share_no_state_and_no_random_numbers(new_checkout):
    project = project_of(new_checkout, "note", "a", "b")
    project.run("results/a/numbers.csv", "results/b/numbers.csv")
    assert [project.number(study, "forked") for study in "ab"] == [1, 1]
    assert [project.number(study, "seen") for study in "ab"] == [0, 0]
    assert project.number("a", "draw") != project.number("b", "draw")


def test_a_job_that_is_killed_fails_the_build(new_checkout):
    project = project_of(new_checkout, "crash", "a")
    assert "the job was killed" in project.run("results/a/numbers.csv", status=1)


@pytest.mark.not_preloaded
def test_nothing_outlives_an_interrupted_build(new_checkout):
    project = project_of(new_checkout, "hang", "a")
    run, pids = project.start("results/a/numbers.csv", process_group=0), project.root / "pids"
    wait_until(lambda: pids.exists() and pids.read_text())
    os.killpg(run.pid, signal.SIGINT)
    run.communicate()
    assert run.returncode != 0
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))


def test_all_that_the_server_loads_exists():
    for name in {*JOBS, *chain(*IMPORTS.values())}:
        assert pkgutil.resolve_name(name)
