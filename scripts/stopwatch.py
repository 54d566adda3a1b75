"""What a command costs, with all the processes that it starts. Linux only."""

import os
import re
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_EVERY = 0.25  # seconds


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    memory: int  # the peak, in bytes, of the summed proportional set sizes: a shared page counts once
    output: str


def measure(*command: str | Path) -> Cost:
    peak, sampled_cpu, ended = 0, {}, threading.Event()

    def watch(root: psutil.Process) -> None:
        nonlocal peak
        while not ended.wait(SAMPLE_EVERY):
            with suppress(psutil.Error):
                tree = [root, *root.children(recursive=True)]
                sampled_cpu.update({process.pid: sum(process.cpu_times()[:2]) for process in tree})
                peak = max(peak, sum(process.memory_full_info().pss for process in tree))

    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+", encoding="utf-8") as err:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=out, stderr=err) as process:
            watcher = threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True)
            watcher.start()
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            ended.set()
            watcher.join()
        out.seek(0), err.seek(0)
        if status:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{err.read()}")
        # The kernel's total is exact, but lacks any process that its parent did not wait for.
        return Cost(max(usage.ru_utime + usage.ru_stime, sum(sampled_cpu.values())), wall, peak, out.read())


def peak_memory(pid: int) -> int:
    """The most bytes that a running process has had resident."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) << 10


def typical(*command: str | Path, runs: int = 5) -> Cost:
    """Of several runs, the one with the median CPU time."""
    return sorted((measure(*command) for _ in range(runs)), key=lambda cost: cost.cpu)[runs // 2]
