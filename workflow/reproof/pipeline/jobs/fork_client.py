"""Handing a job to the build's fork server. Every job starts here, so it imports very little."""

import json
import os
import socket
import sys

SOCKET_VARIABLE, PYTHON_VARIABLE = "REPROOF_FORK_SERVER", "REPROOF_FORK_SERVER_PYTHON"
STANDARD_STREAMS = (0, 1, 2)
KILLED = 137


def run_in_fork_server(words: list[str]) -> int | None:
    """The job's exit status, or None if there is no server and the job must run in this process."""
    # A job in a container or in another environment must not use this environment's libraries.
    if os.environ.get(PYTHON_VARIABLE) != sys.prefix or SOCKET_VARIABLE not in os.environ:
        return None
    request = {"words": words, "folder": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(os.environ[SOCKET_VARIABLE])
            socket.send_fds(connection, [b"\n"], STANDARD_STREAMS)
            connection.sendall(json.dumps(request).encode() + b"\n")
            has_started = connection.recv(1)
        except OSError:
            return None
        if not has_started:
            return None
        if status := connection.recv(1):
            return status[0]
    print("reproof: the job was killed, perhaps because memory ran out", file=sys.stderr)
    return KILLED
