"""Recognising files of ready-made sessions, and joining them into page views. Tables of clicks are read as logs are."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from ..logs import files
from ..logs.ledger import EXCLUDED, Ledger, LogError
from ..logs.urls import path_regex
from ..sessions import ReadyMade
from . import exports, msweb, session_lines
from .clicks import Clicks

_HEAD = 64_000  # bytes from which a file is recognised

Reader = Callable[[str, list[str]], Clicks]


def read_session_files(paths: list[Path], *, day_first: bool | None = None) -> ReadyMade | None:
    """The clicks of the files, in the order given; None unless all of them are session files."""
    readers = {}
    for path in files.find_files(paths):
        if not (reader := _recognise(path, day_first)):
            return None
        readers[path] = reader
    parts, checksums = [], []
    for path, reader in readers.items():
        try:
            with files.HashedFile(path) as file:
                texts = [(name, "\n".join(files.blocks(name, stream))) for name, stream in files.members(file)]
                checksums.append(file.checksum())
        except files.DAMAGE as error:
            raise LogError(files.explain_damage(path.name, error)) from None
        parts += [reader(name, text.split("\n")) for name, text in texts]
    return _join(parts, files.joint_checksum(checksums))


def _recognise(path: Path, day_first: bool | None) -> Reader | None:
    try:
        with files.HashedFile(path) as file:
            start = next((stream.read(_HEAD) for _, stream in files.members(file)), b"")
    except (*files.DAMAGE, LogError):
        return None  # the reader of logs says what is wrong
    head = start.decode("utf-8-sig", errors="replace").splitlines()[:200]
    if exports.is_json_export(head):
        return exports.read_json_export
    if exports.is_csv_export(head):
        return partial(exports.read_csv_export, day_first=day_first)
    if msweb.is_msweb(head):
        return msweb.read_msweb
    if session_lines.is_session_lines(head):
        return session_lines.read_session_lines
    return None


def _join(parts: list[Clicks], checksum: str) -> ReadyMade:
    urls = list(chain.from_iterable(part.pages for part in parts))
    if not urls:
        raise LogError(f"{parts[0].name} is empty: it holds no sessions.")
    pages = sorted(set(urls))
    position = {url: i for i, url in enumerate(pages)}
    lengths = np.concatenate([part.lengths for part in parts]).astype(int)
    times = [time for part in parts for time in part.times]
    seconds = [spent for part in parts for spent in part.seconds]
    timed = len(times) == len(urls)

    dropped = sum((part.dropped for part in parts), Counter())
    examples = tuple(example for part in parts for example in part.examples)[:5]
    forms = " and ".join(dict.fromkeys(part.form for part in parts))
    understood = (f"Ready-made sessions, in {forms}. They are not cut, and each click counts as a line.",)
    return ReadyMade(
        visitor=np.repeat(np.arange(len(lengths)), lengths),
        time=np.array(times) if timed else np.arange(len(urls)),
        page=np.fromiter(map(position.__getitem__, urls), dtype=np.int32, count=len(urls)),
        pages=pages,
        sizes=np.full(len(pages), np.nan),
        ledger=Ledger(len(urls) + dropped.total(), examples=examples, understood=understood).drop(dropped),
        checksum=checksum,
        given=True,
        timed=timed,
        seconds=np.array(seconds) if len(seconds) == len(urls) else None,
        ordered=all(part.ordered for part in parts),
    )


def exclude_pages(views: ReadyMade, exclude: Collection[str], include: Collection[str]) -> ReadyMade:
    """The views without those of pages that match a pattern of `exclude`, and none of `include`."""
    keep = (~_matching(views.pages, exclude) | _matching(views.pages, include))[views.page]
    return replace(
        views,
        visitor=views.visitor[keep],
        time=views.time[keep],
        page=views.page[keep],
        seconds=None if views.seconds is None else views.seconds[keep],
        ledger=views.ledger.drop({EXCLUDED: int(np.sum(~keep))}),
    )


def _matching(pages: list[str], patterns: Collection[str]) -> np.ndarray:
    regex = path_regex(patterns, verbatim=True)
    return np.array([bool(regex and re.search(regex, page)) for page in pages])
