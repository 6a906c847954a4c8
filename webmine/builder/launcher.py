"""The process that starts a build's kernels: it reads a request from each line, and answers with a process id.

Importing the libraries takes longer than many a chapter runs. So on Linux this process imports them once, and each
kernel is a fork of it. Elsewhere forking is unsafe, and each kernel is a new Python.
"""

import gc
import json
import os
import shutil
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

COMMAND = [sys.executable, "-P", "-m", "webmine.builder.launcher"]
_PRELOADED = "ipykernel.kernelapp ipykernel.debugger matplotlib.backends.backend_agg seaborn scipy.stats"


def serve(scratch: Path, *, fork: bool) -> None:
    if os.name == "posix":
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a kernel that ends leaves no zombie
    if fork:
        _preload()
    try:
        for line in sys.stdin:
            print(_fork(line) if fork else _spawn(line), flush=True)
    finally:  # a build that is killed outright cannot remove its page views itself
        shutil.rmtree(scratch, ignore_errors=True)


def _preload() -> None:
    """Nothing here may start a thread, which a fork would lose."""
    for module in _PRELOADED.split():
        import_module(module)
    from ..compendium import design, experiments  # noqa: F401
    from ..sessions import Sessions
    from ..similarity.relation import dissimilarity

    dissimilarity(Sessions.from_lists([["/a/b", "/c"], ["/a/d"]]))  # numba sets itself up at its first call
    gc.freeze()


def _fork(request: str) -> int:
    if pid := os.fork():
        return pid
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, sys.stdin.fileno())
        os.dup2(nowhere, sys.stdout.fileno())
        sys.modules["numpy"].random.seed()  # or every kernel would draw the same unseeded numbers
        run_kernel(**json.loads(request))
    finally:
        os._exit(1)


def _spawn(request: str) -> int:
    return subprocess.Popen([*COMMAND, "kernel", request], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).pid


def run_kernel(arguments: list[str], env: dict[str, Any], folder: str) -> None:
    """Become a kernel. As in Jupyter, a user's notebook runs in its own `folder`, and can import from there."""
    from ipykernel.kernelapp import IPKernelApp

    gc.set_threshold(50_000)  # figures are made of very many small objects
    os.environ.update(env)
    if folder:
        os.chdir(folder)
        sys.path.insert(0, folder)
    IPKernelApp.launch_instance(arguments)


if __name__ == "__main__":
    if sys.argv[1] == "kernel":
        run_kernel(**json.loads(sys.argv[2]))
    else:
        serve(Path(sys.argv[2]), fork=sys.argv[1] == "fork")
