"""The same code on threads, and on a Dask cluster of worker processes on loopback."""

import os
import signal
import threading
import time

import joblib
import numpy as np
import pandas as pd
import pytest

import webmine as wm
from webmine.compendium.experiments import grid
from webmine.parallel import spread


def test_large_work_gets_every_core_unless_told_otherwise():
    def where(part, parts):
        return part, parts, threading.current_thread() is threading.main_thread()

    cores = joblib.cpu_count()
    assert spread(where, work=10) == [(0, 1, True)]
    assert spread(where, work=1e9) == [(part, cores, False) for part in range(cores)]
    with joblib.parallel_config(n_jobs=3):
        assert len(spread(where, work=1e9)) == 3


def test_a_slow_grid_moves_to_processes_and_keeps_its_order(monkeypatch):
    def experiment(case):
        yield {"case": case, "here": os.getpid() == here}

    here, cases = os.getpid(), [(case,) for case in range(5)]
    assert grid(experiment, cases)["here"].all()
    monkeypatch.setattr("webmine.compendium.grids._WORTH_PROCESSES", 0)
    with joblib.parallel_config(n_jobs=2):
        assert grid(experiment, cases).to_dict("list") == {"case": [0, 1, 2, 3, 4], "here": [True, *[False] * 4]}


@pytest.mark.parametrize("kind", [wm.RFSC, wm.LFCMdd])
def test_tiles_on_a_cluster_give_the_same_model(client, sessions, kind):
    one_site = wm.Sessions.from_lists(
        [f"/site{url}" for url in urls] for urls in sessions
    )  # so the median needs a pass
    with joblib.parallel_config(backend="dask"):
        assert os.getpid() not in spread(lambda part, parts: os.getpid(), work=1e9)
        remote = kind(12).fit(one_site)
    np.testing.assert_array_equal(remote.memberships_, kind(12).fit(one_site).memberships_)


def test_a_worker_that_is_killed_midway_changes_nothing(client, sessions, tmp_path, monkeypatch):
    here = os.getpid()

    def die_once(name):
        if os.getpid() != here and not (tmp_path / name).exists():
            (tmp_path / name).touch()
            time.sleep(0.2)
            os.kill(os.getpid(), signal.SIGKILL)

    def experiment(size, train):
        if size == 300:
            die_once("grid")
        yield {"size": size, "centres": wm.RFSC(5).fit(train).medoid_indices_.tolist()}

    def fragile_spread(task, *args, **options):
        def fragile(*arguments):
            if arguments[-2] == 3:
                die_once("tiles")
            return task(*arguments)

        return spread(fragile, *args, **options)

    cases = [(size, sessions[:size]) for size in range(100, 700, 100)]
    expected, centres = grid(experiment, cases), wm.RFSC(12).fit(sessions).medoid_indices_
    monkeypatch.setattr("webmine.similarity.relation.base.spread", fragile_spread)
    with joblib.parallel_config(backend="dask", n_jobs=-1):
        pd.testing.assert_frame_equal(grid(experiment, cases), expected)
        client.wait_for_workers(2, timeout=60)
        np.testing.assert_array_equal(wm.RFSC(12).fit(sessions).medoid_indices_, centres)
    assert {path.name for path in tmp_path.iterdir()} == {"grid", "tiles"}
