"""A process that imports the libraries once for a whole build, and forks a copy for each job.

Importing takes longer than most jobs' work. Each job still has a process of its own, so nothing
that it does can reach another. A job never waits for the imports: it is forked between two of them,
and imports whatever it still lacks.
"""

import atexit
import gc
import json
import os
import pkgutil
import select
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from reproof.pipeline.jobs.fork_client import PYTHON_VARIABLE, SOCKET_VARIABLE, STANDARD_STREAMS
from reproof.process import granted_cores, start_lean

# Each name is a module to import, or a function to call for what it caches.
JOBS = ("reproof.pipeline.jobs.command", "reproof.pipeline.digests:engine_digest")
STUDY = (
    *("reproof.pipeline.jobs.study", "reproof.pipeline.jobs.study:build_validators"),
    *("numpy", "pyarrow.compute", "reproof.data.store"),
)
FITTING = ("pandas", "scipy.special", "scipy.linalg", "formulaic", "reproof.estimate.fitting")
STATSMODELS = ("scipy.optimize", "scipy.stats", "statsmodels.regression.linear_model")
DRAWING = (
    *("matplotlib", "matplotlib.figure", "matplotlib.backends.backend_pdf"),
    *("matplotlib.backends.backend_svg", "reproof.figures.draw", "reproof.figures.layout.finish"),
)
# By the name of a job's output, or a table's style, what is worth importing ahead of the job.
IMPORTS = {
    "data": (*STUDY, "pandas", "reproof.data.clean", "reproof.data.readers.spreadsheets"),
    "estimates": (*STUDY, *FITTING, *STATSMODELS, "reproof.estimate.linear.fit"),
    "robustness": (*STUDY, *FITTING),
    "bootstraps": (*STUDY, *FITTING, "reproof.simulate.bootstrap"),
    "simulations": (*STUDY, "scipy.special", "reproof.simulate.montecarlo"),
    "bands.csv": (*STUDY, "scipy.special", "reproof.pipeline.reuse.bands"),
    "checks.csv": (*STUDY, "reproof.check.review"),
    "tables": (*STUDY, "reproof.tables"),
    "figures": (*STUDY, "reproof.pipeline.reuse.figures", *DRAWING),
    "stargazer": ("reproof.tables.output.stargazer",),
    "paper": ("reproof.pipeline.jobs.project", "reproof.spec.config", "reproof.paper"),
}


class ForkServer:
    """Starts the server, for the jobs that this process starts from now on."""

    def __init__(self) -> None:
        # Only this user can open the folder, and so the socket.
        self.folder = tempfile.mkdtemp(prefix="reproof-")
        address = f"{self.folder}/jobs"
        command = [sys.executable, "-P", "-m", __name__, address]
        theirs, self.ours = os.pipe()
        self.process = subprocess.Popen(command, stdin=theirs)
        os.close(theirs)
        os.environ.update({SOCKET_VARIABLE: address, PYTHON_VARIABLE: sys.prefix})
        atexit.register(self._stop)

    def expect(self, outputs: Iterable[str]) -> None:
        """Have the server import what the jobs with these outputs need."""
        names = {Path(output).name for output in outputs}
        with suppress(BrokenPipeError):
            os.write(self.ours, "".join(f"{name} " for name in IMPORTS if name in names).encode())

    def _stop(self) -> None:
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class _Job(socketserver.StreamRequestHandler):
    """Runs in the forked process, with the client's streams, folder and environment."""

    def handle(self) -> None:
        from reproof.pipeline.jobs.command import main

        _, streams, *_ = socket.recv_fds(self.connection, 1, len(STANDARD_STREAMS))
        for received, standard in zip(streams, STANDARD_STREAMS, strict=True):
            os.dup2(received, standard)
            os.close(received)
        request = json.loads(self.rfile.readline())
        os.chdir(request["folder"])
        os.environ.clear()
        os.environ.update(request["environment"])
        _forget_the_servers_state()
        self.wfile.write(b"\n")
        threading.Thread(target=self._end_with_client, daemon=True).start()
        status = main(request["words"])
        sys.stdout.flush()
        self.wfile.write(bytes([status]))

    def _end_with_client(self) -> None:
        """Snakemake and the user know only the client, and stop a job by stopping that."""
        self.connection.recv(1)
        signal.raise_signal(signal.SIGTERM)


def _forget_the_servers_state() -> None:
    granted_cores.cache_clear()
    tempfile.tempdir = None
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Otherwise, every job's unseeded draws would be the same.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    # Snakemake decides how many jobs run at once.
    max_children = request_queue_size = 4096
    block_on_close = False


def _serve(address: str) -> None:
    """Until Snakemake ends, however it ends, which closes our standard input."""
    start_lean()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    modules = list(JOBS)
    with _Server(address, _Job) as server:
        while True:
            ready = select.select([sys.stdin, server], [], [], 0 if modules else 0.1)[0]
            if sys.stdin in ready:
                if not (expected := os.read(sys.stdin.fileno(), 4096).decode()):
                    return
                modules += (module for name in expected.split() for module in IMPORTS[name])
            elif ready:
                server.handle_request()
            elif modules:
                # The job that needs a broken library will report it.
                with suppress(ImportError):
                    if callable(found := pkgutil.resolve_name(modules.pop(0))):
                        found()
                # A garbage collection in a job would write to these objects, and so copy them.
                gc.freeze()
            server.service_actions()


if __name__ == "__main__":
    # Without a server, as where the socket's path is too long, each job runs by itself.
    with suppress(OSError):
        _serve(sys.argv[1])
    shutil.rmtree(Path(sys.argv[1]).parent, ignore_errors=True)
