"""Hands `snakemake` and `reproof` commands to the preloading server (see server.py).

Python imports this file as it starts, because the tests put this folder on PYTHONPATH.
"""

import os
import sys

MODULES = ("snakemake", "reproof.pipeline.jobs.fork_server")
SCRIPTS = ("snakemake", "reproof")


def is_worth_preloading(words):
    if words[:1] == ["-m"]:
        return words[1] in MODULES
    # Other jobs go to the build's own fork server.
    is_forked_job = words[1:2] == ["job"] and words[2:3] != ["prepare"]
    return bool(words) and words[0].rpartition("/")[2] in SCRIPTS and not is_forked_job


def hand_over(address, words):
    """Exit with the command's status. Return if the server declines to run it."""
    import json
    import resource
    import socket

    folder, environment = os.getcwd(), dict(os.environ)  # noqa: PTH109 (pathlib is slow to import)
    limits = [(n, resource.getrlimit(n)) for n in (resource.RLIMIT_DATA, resource.RLIMIT_CPU)]
    request = json.dumps([words, folder, environment, limits, sys.prefix])
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"\n"], [0, 1, 2])
        connection.sendall(request.encode() + b"\n")
        if status := connection.recv(1):
            os._exit(status[0])


words = sys.orig_argv[2:] if sys.orig_argv[1:2] == ["-P"] else sys.orig_argv[1:]
if "REPROOF_TEST_SERVER" in os.environ and is_worth_preloading(words):
    hand_over(os.environ["REPROOF_TEST_SERVER"], words)
