"""Reading any supported log into one table of requests, accounting for every line."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from . import files, keys
from .batches import THREADS, Batches
from .columns import factorize, is_among
from .inventory import Inventory
from .ledger import COPY, Ledger
from .parsing import Parser
from .times import settle_day_and_month

if TYPE_CHECKING:
    import pandas as pd

_TEXTS = ["host", "forwarded", "user", "method", "url", "referrer", "agent"]
_MORE_TEXTS = ["site", "content_type", "event", "session"]


@dataclass
class Log:
    """Requests, with the oldest file first. Columns that the log does not have are missing."""

    requests: pl.DataFrame
    ledger: Ledger
    checksum: str
    layouts: list[keys.Layout]
    families: np.ndarray  #: for each number in the column `file`, a number that a log's rotated files share


def read_log(source: files.Source, *, pattern: str | None = None, day_first: bool | None = None) -> "pd.DataFrame":
    """Read access logs into a table with a row for each request. Nothing is cleaned, but copies count once.

    Parameters
    ----------
    source : str, path or list of those
        Files or folders. Format and compression are recognised.
    pattern : str, optional
        For another format: a regular expression with groups named ``host``, ``time`` and ``url``. Groups named
        after the other columns are used too.
    day_first : bool, optional
        Settles dates such as 03/04/2024, where no date in the log does.

    Returns
    -------
    pandas.DataFrame of shape (requests, 14)
        The columns are ``time`` (UTC), ``host`` (the visitor's address or id), ``forwarded``, ``user``, ``method``,
        ``url``, ``referrer``, ``agent``, ``status``, ``size``, ``site``, ``content_type``, ``event`` and ``session``.
        ``attrs["ledger"]`` counts the lines that gave no row.

    Raises
    ------
    LogError
        If no request is found, or a log is damaged.

    Examples
    --------
    >>> import webmine as wm
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> line = '192.0.2.1 - - [13/Feb/2025:09:30:00 +0100] "GET /docs/ HTTP/1.1" 200 512'
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "access.log").write_text(line)
    ...     requests = wm.read_log(folder)
    >>> requests.loc[0, ["time", "host", "url"]].tolist()
    [Timestamp('2025-02-13 08:30:00+0000', tz='UTC'), '192.0.2.1', '/docs/']
    """
    import pandas as pd

    log = read_requests(source, pattern=pattern, day_first=day_first)
    requests = log.requests
    frame = pd.DataFrame({"time": pd.to_datetime(requests["time"].to_numpy(), unit="ms", utc=True)})
    for name in [*_TEXTS, "status", "size", *_MORE_TEXTS]:
        if name in ("status", "size"):
            numbers = requests[name].to_numpy() if name in requests.columns else [None] * len(requests)
            frame[name] = pd.array(numbers, dtype="Int64")
        else:
            frame[name] = pd.Categorical.from_codes(*factorize(requests, name))
    frame.attrs["ledger"] = log.ledger
    return frame


def read_requests(source: files.Source, *, pattern: str | None, day_first: bool | None, hashed: bool = False) -> Log:
    inventory = Inventory(has_pattern=bool(pattern))
    with ThreadPoolExecutor(THREADS) as pool:
        batches = Batches(inventory, Parser(pattern, day_first), pool)
        checksums = [batches.read(path, named, hashed) for path, named in files.find_files(source).items()]
        groups = batches.finish()
    ledger = inventory.ledger()
    groups = [(layout, settle_day_and_month(frame)) for layout, frame in groups]
    requests, layouts, ledger = keys.choose_keys(groups, ledger)
    del groups

    if not requests["line"].is_sorted():
        _sort_by_line(requests)
    if inventory.logs() > 1:
        requests = _oldest_file_first(requests.with_columns(file=inventory.file_of(requests["line"].to_numpy())))
        if requests["time"].null_count() == 0 and (copied := _copied(requests)).any():
            requests, ledger = requests.filter(~copied), ledger.drop({COPY: int(copied.sum())})
    checksum = files.joint_checksum(checksums) if hashed else ""
    return Log(requests.drop("line"), ledger, checksum, layouts, inventory.families())


def _sort_by_line(requests: pl.DataFrame) -> None:
    """In place and a column at a time, so that the table is never held twice."""
    order = requests["line"].arg_sort()
    for number in range(requests.width):
        requests.replace_column(number, requests.to_series(number).gather(order))


def _oldest_file_first(requests: pl.DataFrame) -> pl.DataFrame:
    """Rotated files sort newest first by name; requests in the same second keep their order only oldest first."""
    files = requests.group_by("file").agg(pl.col("time").min(), pl.len()).sort("file")
    files = files.with_columns(start=pl.col("len").cum_sum() - pl.col("len"))
    if files["time"].is_sorted():
        return requests
    places = files.sort("time", "file").select("start", "len")
    return pl.concat([requests.slice(start, length) for start, length in places.iter_rows()], rechunk=False)


def _copied(requests: pl.DataFrame) -> pl.Series:
    """Which requests an earlier file has too. Two servers may log one alike by chance, but not two in a row."""
    same = [name for name in ("host", "session", "site", "url", "status", "event") if name in requests.columns]
    key = pl.col("time").hash()
    for seed, name in enumerate(same):
        key = (key ^ pl.col(name).to_physical().hash(seed)).hash()
    rows = pl.concat(part.select("file", key=key) for part in requests.iter_slices(1_000_000)).with_row_index()
    ordered = np.sort(rows["key"].to_numpy())  # a table of all keys would take several times the memory
    suspects = rows.filter(is_among(rows["key"].to_numpy(), ordered[1:][ordered[1:] == ordered[:-1]]))
    # A request that one file has twice is a copy only as often as an earlier file has it.
    repeat = pl.int_range(pl.len()).over("key", "file")
    suspects = suspects.with_columns(repeat=repeat).filter(~pl.struct("key", "repeat").is_first_distinct())
    seen, file = pl.col("index").is_in(suspects["index"].implode()), pl.col("file")
    rows = rows.select("file", seen=seen)
    beside = [(pl.col("seen").shift(step) & (file.shift(step) == file)).fill_null(False) for step in (1, -1)]
    return rows.select(pl.col("seen") & pl.any_horizontal(*beside, ~file.is_duplicated())).to_series()
