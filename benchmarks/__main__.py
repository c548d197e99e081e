"""Print the timing tables: `python -m benchmarks [SUITE...]`.

The suites are everyday, features, papers, scale, against_r and against_fixest.
"""

import compileall
import os
import platform
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measure import unit
from benchmarks.projects import ROOT

SUITES = ("everyday", "features", "papers", "scale", "against_r", "against_fixest")

if not set(sys.argv[1:]) <= set(SUITES):
    sys.exit(__doc__)
if hasattr(os, "sched_setaffinity"):
    # The targets are for two cores.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
# An installed package comes compiled, and a checkout may not.
compileall.compile_dir(ROOT / "workflow/reproof", quiet=1)
suites = sys.argv[1:] or SUITES
if len(suites) > 1:
    # A suite may limit threads and take memory, and the processes of the next would inherit both.
    for suite in suites:
        subprocess.run([sys.executable, "-m", "benchmarks", suite], check=True)
else:
    with tempfile.TemporaryDirectory(prefix="reproof-benchmark-") as scratch:
        u = unit()
        import_module(f"benchmarks.{suites[0]}").run(Path(scratch), u)
    machine = f"{platform.system()}, {platform.machine()}"
    print(f"\nU = {u:.2f} s, with Python {platform.python_version()} on {machine}")
