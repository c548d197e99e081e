"""Runs the tests' `snakemake` and `reproof` commands without importing the libraries every time.

The tests start hundreds of these commands, and each would spend seconds on imports. This server
imports everything once, and forks a copy of itself for each command. The copy runs the real
program, with the caller's arguments, streams, folder, environment and limits on memory and time.

The copies share their hash seed and their imports, so a test of reproducibility or of signals
must ask for new interpreters, with the mark `not_preloaded`.
"""

import atexit
import gc
import json
import os
import pkgutil
import resource
import runpy
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module

LIBRARIES = (
    *("snakemake.cli", "snakemake.workflow", "snakemake.report.html_reporter", "smart_open"),
    *("snakemake.executors.local", "snakemake_logger_plugin_reproof"),
    *("pandas", "pyarrow.parquet", "pyarrow.csv", "formulaic", "scipy.stats"),
    *("statsmodels.regression.linear_model", "linearmodels.iv"),
    *("matplotlib.backends.backend_pdf", "matplotlib.backends.backend_svg"),
)


@cache
def preload():
    import reproof

    engine = (module.name for module in pkgutil.walk_packages(reproof.__path__, "reproof."))
    for name in (*LIBRARIES, *engine):
        # The command that needs a broken module will report it.
        with suppress(Exception):
            import_module(name)
    gc.freeze()


def startup_settings(environment):
    """The variables that Python reads as it starts, which a fork cannot change."""
    return {k: v for k, v in environment.items() if k.startswith(("PYTHON", "LC_", "LANG"))}


def next_caller(listener):
    """Fork for each caller, and return its connection in the fork. End when pytest does."""
    while sys.stdin not in (ready := select.select([sys.stdin, listener], [], [], 0.05)[0]):
        if ready:
            preload()
            connection, _ = listener.accept()
            if not os.fork():
                listener.close()
                return connection
            connection.close()
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
    sys.exit()


def supervise(command, connection):
    """Send the caller the command's exit status. If the caller is killed, kill the command."""

    def end_with_caller():
        with suppress(OSError):
            connection.recv(1)
            os.kill(command, signal.SIGKILL)

    threading.Thread(target=end_with_caller, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(command, 0)[1])
    with suppress(OSError):
        connection.send(bytes([status if status >= 0 else 128 - status]))
    os._exit(0)


def run(connection):
    """Become the caller's command, or exit at once if it needs an interpreter of its own."""
    _, streams, *_ = socket.recv_fds(connection, 1, 3)
    with connection.makefile() as request:
        words, folder, environment, limits, prefix = json.loads(request.readline())
    if prefix != sys.prefix or startup_settings(environment) != startup_settings(os.environ):
        os._exit(0)
    if command := os.fork():
        supervise(command, connection)
    connection.close()
    for standard, received in enumerate(streams):
        os.dup2(received, standard)
        os.close(received)
    # The old stream objects remember whether the server's streams could seek.
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    for kind, limit in limits:
        resource.setrlimit(kind, limit)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if words[0] == "-m":
        sys.argv = words[1:]
        # runpy warns about running a module that has been imported.
        if not hasattr(sys.modules.get(words[1]), "__path__"):
            sys.modules.pop(words[1], None)
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = words
        runpy.run_path(words[0], run_name="__main__")


def main(listener):
    status = 1

    # This runs after the command's own handlers. Unloading the libraries would take half a second.
    @atexit.register
    def exit_quickly():
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)

    try:
        run(next_caller(listener))
        status = 0
    except SystemExit as ending:
        status = int(ending.code or 0)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))
