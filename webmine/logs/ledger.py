"""The account of what happened to every line of a log."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

BLANK = "blank line, header or comment"
UNREADABLE = "unreadable"
OTHER_FILE = "in a file that is no access log"


class LogError(ValueError):
    """The input cannot give sessions; the message says why and what to change."""


class Example(NamedTuple):
    """One unreadable line. It may hold a host, so it is shown at the terminal and never in a book."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Ledger:
    """Lines read = page views kept + lines dropped, by reason.

    >>> Ledger(10).drop({"robot": 3}).kept
    7
    """

    lines_read: int
    dropped: dict[str, int] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()

    @property
    def kept(self) -> int:
        return self.lines_read - sum(self.dropped.values())

    def drop(self, counts: Mapping[str, int]) -> Self:
        """A ledger with more lines dropped."""
        more = {reason: self.dropped.get(reason, 0) + int(n) for reason, n in counts.items() if n}
        return replace(self, dropped=self.dropped | more)

    def rows(self) -> list[tuple[str, int]]:
        """(item, lines) pairs; the first is the sum of the others."""
        dropped = [(f"dropped: {reason}", n) for reason, n in self.dropped.items()]
        return [("lines read", self.lines_read), *dropped, ("page views kept", self.kept)]

    def __str__(self) -> str:
        rows = [f"{n:>12,}  {item}" for item, n in self.rows()]
        return "\n".join(rows + [f"unreadable: {e.file}, line {e.line}: {e.text!r}" for e in self.examples])
