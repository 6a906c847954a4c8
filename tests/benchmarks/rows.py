"""What the rows share. A row measures some work beside a peer, and yields (work, peer, ours, theirs, target, note)."""

import statistics
import subprocess
import sys
import time
from functools import cache

import webmine as wm

WEBMINE = [sys.executable, "-m", "webmine"]


def seconds(function, repeats=5):
    """The median of warm runs; with repeats=0, one run."""
    return in_turns(function, repeats=repeats)[0]


def in_turns(*functions, repeats=9):
    """`seconds` for each function. They take turns, so that a slow spell of the machine hits all alike."""
    times = {function: [] for function in functions}
    for _ in range(repeats + 1):
        for function in functions:
            start = time.perf_counter()
            function()
            times[function].append(time.perf_counter() - start)
    return [statistics.median(taken[1:] or taken) for taken in times.values()]


def run(*words):
    subprocess.run(words, check=True, capture_output=True)


def command(*words, repeats=0):
    return seconds(lambda: run(*words), repeats)


def peak_megabytes(code, *arguments):
    """Run code in a new process; return what it prints and its peak resident memory. Linux only."""
    code += "; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    *printed, peak = subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).split()
    return *printed, int(peak) / 1024


@cache
def simulated():
    return wm.load_sessions("simulated")


def departments(folder, count):
    """A folder of logs: several departments on one server, each simulated with its own seed."""
    (logs := folder / "logs").mkdir()
    for seed in range(count):
        wm.simulate(log := logs / f"{seed}.log", seed=seed)
        text = log.read_text().replace("GET /", f"GET /{seed}").replace("2001:db8:", f"2001:db8:{seed}:")
        log.write_text(text.replace(f"GET /{seed} ", "GET / ").replace(f"/{seed}robots", "/robots"))
    return logs
