"""Settings for a short process that is ours alone: a command or a Snakemake job."""

import atexit
import gc
import os
from functools import cache

BLAS_THREADS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
M_TOP_PAD, M_MMAP_THRESHOLD = -2, -3
SPARE_HEAP_BYTES, LARGEST_HEAP_ARRAY_BYTES = 64 * 2**20, 32 * 2**20


def start_lean() -> None:
    """Call before numpy is imported."""
    # Imported here, since a job that the fork server runs never gets this far.
    import ctypes
    import platform

    granted_cores()  # before the variable that it reads is overwritten
    # The last bits of a result depend on BLAS's thread count, and its threads would fight the jobs.
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))
    collect_seldom()
    if platform.libc_ver()[0] == "glibc":
        # See mallopt(3). By default, glibc returns each batch's memory to the kernel and asks for
        # it again, which takes a quarter of a simulation's time, and of a large fit's.
        ctypes.CDLL(None).mallopt(M_TOP_PAD, SPARE_HEAP_BYTES)
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_ARRAY_BYTES)


@cache
def granted_cores() -> int:
    """`OMP_NUM_THREADS`, which Snakemake sets to a job's `threads`, or else every usable core."""
    if (granted := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(granted), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_seldom() -> None:
    """Imports make many objects and no garbage, and looking for it takes a fifth of their time."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
