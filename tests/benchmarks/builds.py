"""The book, a sweep and a cluster, in the style of rows.py."""

import io
import os
import re
import subprocess
import tarfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from .rows import WEBMINE, command, departments, run, seconds, simulated


def book(folder):
    """Each version starts from a clean export, with no compiled code, simulated log or stored chapter."""

    def first_build(commit):
        archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[2])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder / commit, filter="data")
        env = os.environ | {"PYTHONPATH": str(folder / commit), "WEBMINE_CACHE": str(folder / f"cache-{commit}")}

        def build():
            words = [*WEBMINE, "build", "-o", f"book-{commit}"]
            subprocess.run(words, cwd=folder, env=env, check=True, capture_output=True)

        return seconds(build, 0), seconds(build, 3)

    (ours, again), (theirs, _) = first_build("HEAD"), first_build("ad03ef6")
    yield "The first build of the default book", "version 0.1", ours, theirs, 2, ""
    yield "Building again with nothing changed", "the first build", again, ours, 8, ""


def sweep(folder):
    """The peer is the shell loop that a sweep replaces."""
    values = ["1.2", "1.5", "2", "3"]
    ours = command(*WEBMINE, "sweep", "6", "--vary", f"m={','.join(values)}", "--fresh", "-o", folder / "sweep")
    builds = [[*WEBMINE, "build", "6", "-p", f"m={m}", "--fresh", "-o", folder / f"m-{m}"] for m in values]
    theirs = seconds(lambda: [run(*build) for build in builds], 0)
    yield "Sweep of chapter 6 over four values", "a build for each", ours, theirs, 2, "nothing cached"


def report(folder):
    """Chapter 10 on a million sessions, from the logs to the page. Memory is that of all its processes together."""
    words = [*WEBMINE, "build", "10", "--data", departments(folder, 16), "--fresh", "-o", folder / "report"]
    start, peak = time.perf_counter(), 0
    build = psutil.Popen(words, stdout=subprocess.DEVNULL)
    while build.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in [build, *build.children(recursive=True)]))
        time.sleep(0.25)
    taken = time.perf_counter() - start
    visits = re.search(r"([\d,]+) (?:sessions|visits)", (folder / "report/notebooks/10_your_site.ipynb").read_text())
    yield f"Chapter 10 on {visits[1]} sessions", "the limit", taken, 180, 1, f"peak {peak / 2**20:,.0f} MB"


def two_workers(folder):
    import joblib
    from distributed import Client, LocalCluster

    import webmine as wm
    from webmine.compendium.experiments import grid, mean_f1

    def experiment(train, test):
        with joblib.parallel_config(backend="threading", n_jobs=1):  # a worker stands for a machine with one core
            yield {"F1": mean_f1(wm.FuzzyHybrid(wm.LFCMdd(200)).fit(train), test, 0)}

    cases, times = [simulated().sample(20_000, random_state=seed) for seed in range(12)], {}
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    for workers in (2, 1):
        with (
            LocalCluster(n_workers=workers, threads_per_worker=1, **loopback) as cluster,
            Client(cluster),
            joblib.parallel_config(backend="dask", n_jobs=-1),
        ):
            times[workers] = seconds(lambda: grid(experiment, cases), 3)
    work = "12 fits and evaluations on 20,000 sessions, two Dask workers"
    yield work, "one worker", times[2], times[1], 1.6, "one core each, on one machine; 2 is the most possible"


ROWS = [book, sweep, report, two_workers]
