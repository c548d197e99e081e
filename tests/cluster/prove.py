"""Prove the Slurm profile on a real one-node cluster, which this starts on loopback and stops.

    sudo make test-cluster

It needs Debian's slurmctld, slurmd, slurm-client and munge, and a machine with no Slurm of its own.
"""

import filecmp
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
SYSTEM_CONFIGURATION = Path("/etc/slurm/slurm.conf")
PATIENCE_SECONDS = 600
CONFIGURATION = """\
ClusterName=loopback
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
MinJobAge=3600
NodeName={host} NodeAddr=127.0.0.1 CPUs={cores} RealMemory=6000
PartitionName=main Nodes=ALL Default=YES State=UP
"""
STUDY = """\
title: Spread over jobs
data: data/raw/cars.csv
models:
  line:
    formula: dist ~ speed
    bootstrap: {draws: 4000, jobs: 2}
simulations:
  slope:
    grid: {n: [50, 400]}
    replications: 200000
    jobs: 3
"""
SCRIPT = """\
import os

import psutil

from reproof.simulate import ols


def slope(rng, size, n):
    # A job must run in its allocation, and not in a fork of the submitting process.
    parents = [parent.name() for parent in psutil.Process().parents()]
    assert ("SLURM_JOB_ID" in os.environ) == ("slurmstepd" in parents)
    x = rng.normal(size=(size, n))
    return {"slope": ols(x + rng.normal(size=(size, n)), x).coefficient(1, truth=1)}
"""
ON_SLURM = [
    *("--profile", "profiles/slurm", "--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "2"),
]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def wait_for(find, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.2)
    return found


@contextmanager
def running(command, log, **options):
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.STDOUT, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def cluster(folder):
    if SYSTEM_CONFIGURATION.exists():
        sys.exit(f"{SYSTEM_CONFIGURATION} exists, and this will not touch a real cluster")
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
    munge = [f"--{option}={folder}/munge.{suffix}" for option, suffix in files.items()]
    host = socket.gethostname().partition(".")[0]
    with ExitStack() as stack:
        stack.callback(SYSTEM_CONFIGURATION.unlink)
        text = CONFIGURATION.format(host=host, folder=folder, cores=os.cpu_count())
        SYSTEM_CONFIGURATION.write_text(text)
        stack.enter_context(running(["munged", "-F", "--force", *munge], folder / "munge.log"))
        wait_for((folder / "munge.socket").exists, "munged")
        for daemon in ("slurmctld", "slurmd"):
            stack.enter_context(running([daemon, "-D"], folder / f"{daemon}.log"))
        stack.callback(output_of, "scancel", "--partition=main")
        wait_for(lambda: output_of("sinfo", "--noheader", "--format=%t") == "idle", "the node")
        yield


def new_project(folder):
    for name in ("config/studies", "workflow/scripts", "data/raw"):
        (folder / name).mkdir(parents=True)
    shutil.copytree(ROOT / "profiles", folder / "profiles")
    for name in ("Snakefile", "data/raw/cars.csv"):
        shutil.copy(ROOT / name, folder / name)
    (folder / "config/studies/spread.yaml").write_text(STUDY)
    (folder / "workflow/scripts/spread.py").write_text(SCRIPT)
    return folder


def build(folder, *options, meanwhile=lambda: None):
    command, log = [sys.executable, "-m", "snakemake", *options], folder.with_suffix(".log")
    with running(command, log, cwd=new_project(folder)) as process:
        meanwhile()
        if process.wait(PATIENCE_SECONDS):
            sys.exit(log.read_text())
    return folder / "results"


def jobs(*options):
    """Each job's id, state and comment, which names its rule."""
    listed = output_of("squeue", "--noheader", "--format=%i %T %k", *options)
    return [line.split() for line in listed.splitlines()]


def kill_one_job():
    def at_work():
        running_jobs = jobs("--states=RUNNING")
        started = [job for job in running_jobs if "simulate_part" in job[2]]
        return next((job[0] for job in started if is_simulating(job[0])), None)

    def is_simulating(job):
        pids = [row.split()[0] for row in output_of("scontrol", "listpids", job).splitlines()[1:]]
        return pids and "reproof job" in output_of("ps", "-ww", "-o", "args=", "-p", ",".join(pids))

    job = wait_for(at_work, "a simulation to start")
    subprocess.run(["scancel", "--full", "--signal=KILL", job], check=True)
    print(f"killed job {job} as it simulated")


def require_same(first, second, what):
    names = sorted({p.relative_to(top) for top in (first, second) for p in top.rglob("*.*")})
    names = [name for name in names if (first / name).is_file() or (second / name).is_file()]
    same, *others = filecmp.cmpfiles(first, second, names, shallow=False)
    if any(others) or Path("spread/numbers.csv") not in same:
        sys.exit(f"{what}: these differ from the local run's: {others}")
    print(f"{what}: all {len(same)} files equal the local run's, byte for byte")


def main():
    with tempfile.TemporaryDirectory() as name, cluster(folder := Path(name)):
        local = build(folder / "local", "--cores", "2")
        require_same(local, build(folder / "slurm", *ON_SLURM), "on Slurm")
        first = jobs("--states=all")
        parts = sum("_part" in comment for _, _, comment in first)
        print(f"Slurm ran {len(first)} jobs, {parts} of them shares of a simulation or a bootstrap")
        retried = build(folder / "killed", *ON_SLURM, meanwhile=kill_one_job)
        if parts != 5 or len(jobs("--states=all")) != 2 * len(first) + 1:
            sys.exit(
                f"expected five shares, and one job more after the kill: {jobs('--states=all')}"
            )
        require_same(local, retried, "after a kill and a retry")


if __name__ == "__main__":
    main()
