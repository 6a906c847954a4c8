import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import webmine as wm

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["WEBMINE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "log-forms").is_dir():
        pytest.skip("needs the reference logs in ../shared, which are not part of the project")
    return folder


@pytest.fixture(scope="session")
def small_log(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "access.log"
    wm.simulate(path, visits=4000, seed=1)
    return path


@pytest.fixture(scope="session")
def sessions(small_log):
    """About 2,700 simulated sessions: enough for several tiles, and for threads."""
    return wm.load_sessions(small_log)


@pytest.fixture
def client():
    """A Dask cluster of two worker processes, with all its ports on loopback."""
    distributed = pytest.importorskip("distributed")
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, **addresses)
    with cluster, distributed.Client(cluster) as client:
        yield client
