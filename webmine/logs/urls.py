"""From the URL in a request to the name of a page."""

import re
from collections.abc import Collection
from urllib.parse import parse_qsl, unquote, urlencode

from .views import ROOT

# A fixed list of what is not a page. An allow-list would lose /docs/v1.2 and /people/jo.doe.
_KINDS = {
    "images": "avif bmp cur eps gif heic ico jfif jpe jpeg jpg pbm pgm png ppm psd svg svgz tif tiff webp xbm xpm",
    "media": "aac aif aiff au avi flac flv m3u m3u8 m4a m4s m4v mid mkv mov mp2 mp3 mp4 mpe mpeg mpg oga ogg ogv "
    "opus qt ra ram rm swf ts vtt wav webm wma wmv",
    "styles and scripts": "axd cjs class css jar js less map mjs scss wasm",
    "fonts": "eot otf ttf woff woff2",
    "archives": "7z apk bin bz2 deb dll dmg exe gz hqx iso msi rar rpm sit tar tgz whl xz z zip zst",
    "documents": "doc docx dvi epub odp ods odt pdf pps ppt pptx ps rtf tex txt xls xlsx",
    "data": "atom csv dat ics json log parquet rdf rss sql tsv webmanifest xml yaml yml",
}
NOT_PAGES = frozenset(" ".join(_KINDS.values()).split())

_ORIGIN = re.compile(r"^(?:[a-z][a-z0-9+.-]*://[^/?#]*|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?=/))", re.IGNORECASE)
_ROOT = re.compile(r"/(?:index\.[^/]*)?", re.IGNORECASE)
_SESSION_TOKEN = re.compile(r";[\w.-]+=[^/]*")
# Escapes of letters, digits, -._~ and non-ASCII text spell the same page as the characters (RFC 3986, 6.2.2).
_NEEDLESS_ESCAPES = re.compile(r"(?:%(?:2[DE]|3\d|[46][1-9A-F]|[57][\dA]|5F|7E|[89A-F][\dA-F]))+", re.IGNORECASE)
_WORD = re.compile(r"(?:[\w.@:+-]|%40)+")
_IDENTITY = re.compile(r".+(?:@|%40).+\.[a-z]{2,}|(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)", re.IGNORECASE)


def split_url(url: str) -> tuple[str, str]:
    """The path in one spelling, and the query.

    >>> split_url("http://example.org/%7Ejo//notes.php;jsessionid=7?week=2#top")
    ('/~jo/notes.php', 'week=2')
    """
    path, _, query = url.partition("#")[0].partition("?")
    if not path.startswith("/"):
        path = "/" + _ORIGIN.sub("", path)
    if "%" in path or "\\x" in path:  # servers log raw bytes as \xHH
        path = _NEEDLESS_ESCAPES.sub(_unescape, path.replace("\\x", "%"))
    if ";" in path or "//" in path:
        path = re.sub("//+", "/", _SESSION_TOKEN.sub("", path))
    return path, query


def _unescape(match: re.Match[str]) -> str:
    text = unquote(match[0])
    return match[0].upper() if "\ufffd" in text or not text.isprintable() else text


def is_page(path: str) -> bool:
    _, dot, extension = path.rpartition(".")
    return not (dot and extension.lower() in NOT_PAGES)


def page_name(path: str, query: str, keep_query: Collection[str]) -> str:
    """The path, with those query keys that tell pages apart."""
    if keep_query and (kept := sorted(pair for pair in parse_qsl(query) if pair[0] in keep_query)):
        return f"{path}?{urlencode(kept)}"
    return ROOT if _ROOT.fullmatch(path) else path


def mask_people(pages: list[str], names: Collection[str]) -> list[str]:
    """Replace e-mail addresses, IP addresses and the lower-case `names` inside pages. Pages stay distinct.

    >>> mask_people(["/users/Jo/", "/whois/192.0.2.1", "/jobs"], {"jo"})
    ['/users/hidden-1/', '/whois/hidden-2', '/jobs']
    """
    numbers: dict[str, int] = {}

    def hide(match: re.Match[str]) -> str:
        word = match[0].lower()
        private = word in names or word.rpartition(".")[0] in names or _IDENTITY.search(word)
        return f"hidden-{numbers.setdefault(match[0], len(numbers) + 1)}" if private else match[0]

    return [_WORD.sub(hide, page) for page in pages]
