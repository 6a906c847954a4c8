"""Finding log files, unpacking them, and reading their text in blocks."""

import hashlib
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, cast

from xopen import isal_zlib, xopen, zlib_ng, zstd

from .ledger import LogError

Source = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

MAX_LINE = 1_000_000  # characters
BLOCK = 8_000_000  # characters parsed at a time
PIECE = 1_000_000  # characters read at a time; no more than MAX_LINE, so that only the last line can be too long

#: What reading a damaged, cut or forbidden file may raise.
DAMAGE = (
    *(OSError, EOFError, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError),
    *(library.error for library in (zlib, isal_zlib, zlib_ng) if library),  # xopen takes the fastest that is there
)

_ARCHIVE = re.compile(r"\.(?:zip|tar(?:\.\w+)?|tgz|tbz2?|txz|tzst)$", re.IGNORECASE)
_HIDDEN_MEMBER = re.compile(r"(?:^|/)(?:\.[^./]|__MACOSX/)")


def as_list(source: Source) -> list[str]:
    return [os.fspath(s) for s in ([source] if isinstance(source, str | os.PathLike) else source)]


def find_files(source: Source) -> dict[Path, bool]:
    """Each file of `source` once, and whether it was named itself and not only through its folder."""
    found: dict[Path, bool] = {}
    for name in as_list(source):
        path = Path(name).expanduser()
        if not path.exists():
            raise LogError(f"{name}: there is no such file or folder.")
        if path.is_dir():
            found |= {file: False for file in _walk(path.resolve()) if file not in found}
        else:
            found[path.resolve()] = True
    if not found:
        raise LogError(f"There are no files in {', '.join(as_list(source)) or 'the empty list given'}.")
    return found


def _walk(folder: Path) -> Iterator[Path]:
    """The files under a folder, without hidden ones and without the folders that webmine wrote."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = folder / entry.name
        if entry.name.startswith("."):
            continue
        if entry.is_file():
            yield path.resolve() if entry.is_symlink() else path
        elif entry.is_dir(follow_symlinks=False) and os.access(path, os.R_OK) and not any(path.glob(".webmine-*")):
            yield from _walk(path)


class _Unnamed(io.RawIOBase):
    """A stream without its name, so that xopen goes by the content. A name may mislead, or be the archive's."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._stream.readinto(buffer)


class HashedFile(_Unnamed):
    """A file that can hash what is read from it. It ends where it ended when opened, though a live log grows."""

    def __init__(self, path: Path, *, hashed: bool = True) -> None:
        super().__init__(io.FileIO(path))
        self.path, self._hash = path, hashlib.sha256() if hashed else None
        status = os.fstat(self._stream.fileno())
        self._left = status.st_size if status.st_size or path.is_file() else sys.maxsize  # a pipe has no size

    def __exit__(self, *error: object) -> None:
        self._stream.close()

    def readinto(self, buffer: Any) -> int:
        if not self._left:
            return 0
        count = self._stream.readinto(memoryview(buffer)[: self._left])
        self._left = self._left - count if count else 0
        if self._hash:
            self._hash.update(memoryview(buffer)[:count])
        return count

    def checksum(self) -> str:
        if not self._hash:
            return ""
        while self._left:
            self.read(BLOCK)
        return self._hash.hexdigest()


def joint_checksum(checksums: list[str]) -> str:
    """A single file's SHA-256 or, for several files, that of their checksums."""
    return checksums[0] if len(checksums) == 1 else hashlib.sha256(repr(checksums).encode()).hexdigest()


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def members(file: HashedFile) -> Iterator[tuple[str, IO[bytes]]]:
    """The name and decompressed bytes of the file, or of each file in a zip or tar archive."""
    name = file.path.name
    if not name.lower().endswith(".zip"):
        yield from _untar(name, file)
        return
    try:
        with zipfile.ZipFile(file.path) as archive:
            for entry in archive.infolist():
                if not entry.is_dir() and not _HIDDEN_MEMBER.search(entry.filename):
                    yield from _untar(f"{name}/{entry.filename}", _Unnamed(archive.open(entry)))
    except (RuntimeError, ValueError, IndexError) as error:  # a password, Deflate64, or a broken table of contents
        raise LogError(f"{name} cannot be unpacked ({error}). Unpack it yourself, and give its folder.") from None


def _untar(name: str, raw: _Unnamed) -> Iterator[tuple[str, IO[bytes]]]:
    stream = _decompressed(raw)
    if not is_archive(name) or name.lower().endswith(".zip"):
        yield name, stream
        return
    with tarfile.open(fileobj=stream, mode="r|") as tar:
        for member in tar:
            if member.isfile() and not _HIDDEN_MEMBER.search(member.name):
                yield f"{name}/{member.name}", _decompressed(_Unnamed(tar.extractfile(member)))
    while stream.read(BLOCK):  # a cut shows only at the end
        pass


def _decompressed(raw: _Unnamed) -> IO[bytes]:
    return cast(IO[bytes], xopen(io.BufferedReader(raw), "rb", threads=0))


def explain_damage(name: str, error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{name} cannot be read: {error.strerror}."
    return f"{name} is cut off or damaged ({error}). Copy or download it again."


def blocks(name: str, stream: IO[bytes]) -> Iterator[str]:
    """Runs of whole lines, without their last line end."""
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="backslashreplace")
    while block := text.read(PIECE):
        if not block.endswith("\n"):
            block += text.readline(MAX_LINE + 1)
        block = block.removesuffix("\n")
        if len(block) - block.rfind("\n") - 1 > MAX_LINE:
            raise LogError(f"{name} has a line of over {MAX_LINE:,} characters, the limit.")
        yield block.removeprefix("\ufeff")
